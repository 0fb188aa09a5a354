"""The tables that are timed. Each has rows to fit, and other rows to predict and score."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split

from rfcourse import datasets


class Workload(NamedTuple):
    """A table, split in two, and the size of the forest to grow on it."""

    X: Any
    X_test: Any
    y: Any
    y_test: Any
    n_trees: int
    regression: bool = False


def split(X: Any, y: Any, n_test: int | float, n_trees: int, regression: bool = False) -> Workload:
    """Hold out some rows."""
    return Workload(*train_test_split(X, y, test_size=n_test, random_state=0), n_trees, regression)


def two_classes(n_rows: int, n_trees: int, missing: float = 0.0) -> Workload:
    """Thirty continuous features, ten of them informative, with a share of the values missing."""
    X, y = make_classification(n_rows + 20_000, 30, n_informative=10, random_state=0)
    if missing:
        X[np.random.default_rng(0).random(X.shape) < missing] = np.nan
    return split(X, y, 20_000, n_trees)


def integers(n_rows: int, n_features: int, n_values: int, n_classes: int, n_trees: int) -> Workload:
    """Clusters of unequal sizes, with each feature rounded to one of ``n_values`` integers."""
    shares = np.linspace(1, 3, n_classes)
    X, y = make_classification(
        n_rows + 5000, n_features, n_informative=12, n_redundant=4, n_classes=n_classes,
        weights=list(shares / shares.sum()), class_sep=2, random_state=0,
    )  # fmt: skip
    X = np.floor((X - X.mean(axis=0)) / X.std(axis=0) * n_values / 6 + n_values / 2)
    return split(X.clip(0, n_values - 1), y, 5000, n_trees)


def yes_or_no(n_rows: int, n_trees: int) -> Workload:
    """Sixty letters of four kinds, in 180 columns. Ten of the columns decide among 3 classes."""
    rng = np.random.default_rng(0)
    X = (rng.integers(0, 4, (n_rows + 2000, 60, 1)) == np.arange(3)).reshape(-1, 180) * 1.0
    return split(X, (X[:, 80:100:2] @ rng.normal(size=(10, 3))).argmax(axis=1), 2000, n_trees)


def mostly_zero(n_rows: int, n_features: int, filled: float, n_trees: int) -> Workload:
    """Counts, as of words in documents. A tenth of the columns decide between two classes."""
    rng, shape = np.random.default_rng(0), (n_rows + 1000, n_features)
    X = (rng.random(shape) < filled) * rng.integers(1, 4, shape) * 1.0
    return split(X, X[:, ::10] @ rng.normal(size=X[0, ::10].shape) > 0, 1000, n_trees)


def word_frequencies(n_rows: int, n_words: int, n_trees: int) -> Workload:
    """Tf-idf scores of documents in four classes. A few words are common, and most are rare."""
    rng, shape = np.random.default_rng(0), (n_rows + 1000, n_words)
    share = np.minimum(0.6, 3 / rng.permutation(np.arange(3, n_words + 3)) ** 0.9)
    X = (rng.random(shape) < share) * rng.integers(1, 4, shape) * -np.log(share)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return split(X, (X @ rng.normal(size=(n_words, 4))).argmax(axis=1), 1000, n_trees)


def one_hot(n_rows: int, n_trees: int) -> Workload:
    """A regression on ten features of thirty levels, with a column for each level."""
    rng, n = np.random.default_rng(0), n_rows + 2000
    X = (rng.integers(0, 30, (n, 10, 1)) == np.arange(30)).reshape(n, -1) * 1.0
    return split(X, X @ rng.normal(size=300) + rng.normal(size=n), 2000, n_trees, regression=True)


def numbers_and_one_hot(n_rows: int, n_trees: int) -> Workload:
    """Seven classes, from ten measurements and a column for each of forty levels, mostly rare."""
    rng, n = np.random.default_rng(0), n_rows + 10_000
    numbers, level = rng.normal(size=(n, 10)).round(2), rng.geometric(0.1, n).clip(1, 40) - 1
    scores = numbers @ rng.normal(size=(10, 7)) + 2 * rng.normal(size=(40, 7))[level]
    return split(np.hstack([numbers, np.eye(40)[level]]), scores.argmax(axis=1), 10_000, n_trees)


def few_features(n_features: int) -> Workload:
    """A regression so narrow that a node searches only one or two features."""
    X, y = datasets.make_friedman1(20_000)
    return split(X[:, :n_features].copy(), y, 4000, 20, regression=True)


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "digits": lambda: split(*datasets.load_digits(), 0.3, 100),
    "spambase": lambda: split(*datasets.load_spam(as_frame=False), 1536, 100),
    "two classes": lambda: two_classes(20_000, 20),
    "many rows": lambda: two_classes(100_000, 6),
    "a tenth missing": lambda: two_classes(10_000, 20, missing=0.1),
    "26 classes": lambda: integers(20_000, 16, 16, 26, 25),
    "6 classes": lambda: integers(6400, 36, 100, 6, 40),
    "yes or no": lambda: yes_or_no(3000, 100),
    "Friedman 1": lambda: split(*datasets.make_friedman1(40_000), 20_000, 20, regression=True),
    "few rows": lambda: split(*datasets.make_linear(700), 600, 500, regression=True),
    "Ames": lambda: split(*datasets.load_ames(as_frame=False), 0.3, 100, regression=True),
    "Ames with levels": lambda: split(*datasets.load_ames(), 0.3, 100, regression=True),
}

#: Tables at the extremes: very narrow, with many classes, or sparse.
AWKWARD: dict[str, Callable[[], Workload]] = {
    "one feature a node": lambda: few_features(4),
    "two features a node": lambda: few_features(8),
    "100 classes": lambda: integers(10_000, 20, 10**6, 100, 10),
    "99% zeros": lambda: mostly_zero(3000, 2000, 0.01, 25),
    "word frequencies": lambda: word_frequencies(4000, 3000, 25),
    "one-hot": lambda: one_hot(5000, 10),
    "numbers and one-hot": lambda: numbers_and_one_hot(30_000, 10),
}
