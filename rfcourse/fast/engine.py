"""The seam. The kernels trust what they are given, so every argument is checked here."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from rfcourse.core.data import MAX_TARGET, Dataset, Floats, Hyperparameters, Ints, as_rows
from rfcourse.core.engine import Engine
from rfcourse.core.sampling import Sampler
from rfcourse.core.tree import Tree
from rfcourse.fast.growing import grow_trees
from rfcourse.fast.packing import PackedForest, join
from rfcourse.fast.ranks import RankedDataset, rank_features
from rfcourse.fast.walking import HARD, LEAVES, MEAN, SOFT, walk

LIMIT = 2**30  # of rows, features, classes and levels


class NumbaEngine(Engine):
    """Grows and walks trees in compiled kernels, which release the GIL."""

    def prepare(self, data: Dataset, splitter: str = "best") -> Any:
        _require(isinstance(data, Dataset), "data must be a Dataset.")
        ranks, needed = getattr(data, "ranks", None), splitter == "best"
        if ranks and ranks.X is data.X and ranks.n_levels is data.n_levels:
            if ranks.table.size or not needed:
                return data
        X = np.require(_numbers(data.X, "X"), requirements="A")
        _require(X.ndim == 2 and 0 < min(X.shape) <= max(X.shape) < LIMIT, "X must be a table.")
        has_missing: Any = np.zeros(X.shape[1], bool)
        if not np.isfinite(X).all():
            _require(not np.isinf(X).any(), "X must hold finite numbers or NaN.")
            has_missing = np.isnan(X).any(axis=0)
        sizes = np.zeros(X.shape[1]) if data.n_levels is None else data.n_levels
        sizes = _numbers(sizes, "n_levels")
        fits = sizes.shape == X.shape[1:] and 0 <= sizes.min() <= sizes.sum() < LIMIT
        _require(fits, "n_levels must count the levels of each feature.")
        n_levels = sizes.astype(np.int32)
        n_levels.flags.writeable = False
        fits = not any(((X[:, j] < 0) | (X[:, j] >= n_levels[j])).any() for j in sizes.nonzero()[0])
        _require(fits, "A categorical feature must hold level numbers below its n_levels.")
        ranks = rank_features(X, n_levels, has_missing, needed)
        return RankedDataset(X, data.y, data.n_classes, n_levels, ranks)

    def fit(
        self, data: Dataset, params: Hyperparameters, sampler: Sampler, members: range
    ) -> Sequence[Tree]:
        _require(isinstance(params, Hyperparameters), "params must be Hyperparameters.")
        ranks = self.prepare(data, params.splitter).ranks
        (n, d), k = ranks.X.shape, data.n_classes
        y: Any = _numbers(data.y, "y")
        limits = params.min_weight_fraction_leaf, params.min_impurity_decrease
        _require(all(isinstance(x, Real) for x in limits), "The least weight and gain are numbers.")
        _require(isinstance(k, Integral) and 0 <= k < LIMIT, "n_classes must be a whole number.")
        suits = (params.criterion == "squared_error") == (k == 0)
        _require(suits, f"criterion={params.criterion!r} does not suit {data.task}.")
        fits = y.shape == (n,) and np.abs(y).max() <= 1e9 * MAX_TARGET  # residuals may pass it
        _require(fits, "y must have a number for each row, at most 1e100 in size.")
        labels = not k or (0 <= y.min() and y.max() < k and (y == np.floor(y)).all())
        _require(labels, "y must hold class numbers from 0, below n_classes.")
        y = y.astype(np.int32) if k else y
        _require(isinstance(sampler, Sampler), "sampler must be a Sampler.")
        _require(isinstance(members, range), "members must be a range.")
        bags = (_bag(sampler, b, n) for b in members)
        trees = grow_trees(Dataset(ranks.X, y, int(k)), ranks, params, bags)
        return PackedForest(tuple(trees), d, int(k))

    def pack(self, *batches: Sequence[Tree]) -> Sequence[Tree]:
        return join(batches)

    def apply(self, trees: Sequence[Tree], X: Floats) -> Ints:
        return walk(*check_walk(trees, X), LEAVES)

    def predict(self, trees: Sequence[Tree], X: Floats, voting: str = "soft") -> Floats:
        _require(voting in ("soft", "hard"), f"voting must be 'soft' or 'hard', not {voting!r}.")
        forest, X = check_walk(trees, X)
        return walk(forest, X, MEAN if not forest._shape[1] else HARD if voting == "hard" else SOFT)


def _require(holds: Any, message: str) -> None:
    if not holds:
        raise ValueError(message)


def _numbers(values: Any, name: str) -> Floats:
    array = np.asarray(values)
    _require(array.dtype.kind in "biuf", f"{name} must hold numbers.")
    return array.astype(float, copy=False)


def _bag(sampler: Sampler, b: int, n_rows: int) -> tuple[Floats, int]:
    _require(0 <= b < len(sampler.seeds), "Each member needs a seed in the sampler.")
    _require(isinstance(sampler.seeds[b], Integral), "A seed must be a whole number.")
    weights = np.ascontiguousarray(_numbers(sampler.counts(b), "A bag"))
    fits = weights.shape == (n_rows,) and 0 <= weights.min() and 0 < weights.max() < np.inf
    _require(fits, "A bag must give each row a finite weight, none negative and not all zero.")
    return weights, int(sampler.seeds[b]) % 2**64


def check_walk(trees: Sequence[Tree], X: Floats) -> tuple[PackedForest, Floats]:
    """Give the trees packed, and ``X`` as C-ordered floats with a column for each feature."""
    forest = trees if isinstance(trees, PackedForest) else join([trees])
    _require(len(forest), "There must be some trees.")
    return forest, np.ascontiguousarray(as_rows(_numbers(X, "X"), forest._shape[0]))
