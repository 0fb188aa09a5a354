"""From one seed, both engines choose the same splits, and their values agree to rounding."""

import copy
import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfcourse import datasets
from rfcourse.core import NUMPY, fit_forest
from rfcourse.core.data import Dataset, Hyperparameters
from rfcourse.core.sampling import Sampler
from rfcourse.core.splitting import TOLERANCE
from rfcourse.core.tree import refill
from rfcourse.fast import ENGINE


def assert_alike(fast, plain):
    for name in "feature", "threshold", "missing_left", "left", "n_rows":
        np.testing.assert_array_equal(getattr(fast, name), getattr(plain, name), name, strict=True)
    np.testing.assert_equal(fast.level_order, plain.level_order)
    for name in "value", "impurity", "weight":
        ours, theirs = getattr(fast, name), getattr(plain, name)
        # A mean of zero is rounded on the scale of the spread, and a spread on that of the mean.
        size = np.abs(plain.value) + np.sqrt(plain.impurity) if plain.task == "regression" else 0
        slack = {"value": 1e-12 * size, "impurity": (1e-14 * size) ** 2, "weight": 0}[name]
        assert (np.abs(ours - theirs) <= 1e-9 * np.abs(theirs) + slack).all(), name


def grow_both(data, params, sampler):
    members = range(len(sampler.seeds))
    fast, plain = (engine.fit(data, params, sampler, members) for engine in (ENGINE, NUMPY))
    for pair in zip(fast, plain, strict=True):
        assert_alike(*pair)
    return fast, plain


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@settings(max_examples=120, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**32))
def test_the_trees_their_leaves_and_their_votes_agree(make_problem, criterion, seed):
    data, params, sampler = make_problem(criterion, seed)
    fast, plain = grow_both(data, params, sampler)
    unseen = [np.full_like(data.X[:1], np.nan), np.roll(data.X, 1, axis=0) // 2 % 13 - 1]
    X, unpacked = np.vstack([data.X, *unseen]), list(fast)
    for rows in (X, np.nan_to_num(X, nan=-0.0)):
        np.testing.assert_array_equal(ENGINE.apply(fast, rows), NUMPY.apply(plain, rows))
        for voting in "soft", "hard":
            expected = NUMPY.predict(unpacked, rows, voting)
            np.testing.assert_array_equal(ENGINE.predict(fast, rows, voting), expected)
            np.testing.assert_array_equal(ENGINE.predict(unpacked, rows, voting), expected)


@pytest.mark.parametrize(
    ("load", "criterion"),
    [
        (datasets.load_digits, "gini"),
        (datasets.load_digits, "entropy"),
        (lambda: datasets.load_spam(as_frame=False), "gini"),
        (lambda: datasets.load_ames(as_frame=False), "squared_error"),
        (lambda: datasets.make_twonorm(6000), "gini"),
    ],
)
def test_real_tables_give_the_same_trees(load, criterion):
    X, y = load()
    data = Dataset(X.astype(float), y, 0 if criterion == "squared_error" else int(y.max()) + 1)
    fast, _ = grow_both(data, Hyperparameters(criterion, max_features=6), Sampler(len(y), [0]))
    assert fast[0].n_leaves > 100


@pytest.mark.parametrize("splitter", ["best", "random"])
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("heaviest", [2, 1e25])  # the second is too much for a subtraction
def test_sparse_tables_give_the_same_trees(criterion, splitter, heaviest):
    rng, k = np.random.default_rng(0), 0 if criterion == "squared_error" else 5
    X = (rng.random((600, 80)) < 0.5 / np.arange(1, 81)) * rng.random((600, 80)).round(2)
    y = np.ceil(X[:, 1:20].sum(axis=1) * 4).astype(int) % 5
    params = Hyperparameters(criterion, splitter, max_features=9, max_depth=25)
    sampler = Sampler(600, [0], bootstrap=False, weights=heaviest ** rng.random(600))
    for first in X[:, 0], rng.normal(size=600):  # ranked from the lists, and then from the table
        data = ENGINE.prepare(Dataset(np.column_stack([first, X[:, 1:]]), y, k))
        assert data.ranks.nonzeros
        fast, _ = grow_both(data, params, sampler)
        assert fast[0].n_leaves > 20


def test_a_sparse_search_forgets_the_last_tree():
    rng = np.random.default_rng(0)
    X = (rng.random((300, 20)) < 0.04) * rng.random((300, 20))
    data = ENGINE.prepare(Dataset(X, X.sum(axis=1)))
    assert data.ranks.nonzeros
    sampler = Sampler(300, [0, 1, 2], bootstrap=False, size=200)  # roots of one size
    grow_both(data, Hyperparameters("squared_error", max_depth=1), sampler)


@pytest.mark.parametrize("heaviest", [1, 1e25])
@pytest.mark.parametrize("floor", [0, 0.4])  # the second gives whole lanes of tied rows
def test_many_classes_give_the_same_trees(heaviest, floor):
    (X, y), rng = datasets.make_friedman1(2500), np.random.default_rng(0)
    sampler = Sampler(2500, [0], bootstrap=False, weights=heaviest ** rng.random(2500))
    data = Dataset(np.maximum(X, floor), y.argsort().argsort() // 40, 63)
    grow_both(data, Hyperparameters(max_features=3, max_depth=7), sampler)


def read_ranks(ranks):
    """Decode the table as the kernels do, from the four bytes where each rank starts."""
    n, flat = len(ranks.X), ranks.table.ravel().astype(int)
    start = np.arange(n)[:, None] * ranks.table.shape[1] + ranks.first_bit[:-1] // 8
    words = sum(flat[start + byte] << 8 * byte for byte in range(4))
    return words >> ranks.first_bit[:-1] % 8 & ranks.mask


@pytest.mark.parametrize("filled", [1, 0.05])  # the second is ranked from lists of nonzero values
@pytest.mark.parametrize("order", [1, -1])  # so that the rows must be lengthened, or shortened
def test_each_feature_has_only_the_bits_that_its_ranks_need(order, filled):
    rng, n = np.random.default_rng(0), 40_000
    sizes = np.repeat([1, 2, 3, 9, 999, 10**9], 4)[::order]
    X = rng.integers(0, sizes, (n, 24)) * (rng.random((n, 24)) < filled) / 7
    ranks = ENGINE.prepare(Dataset(X, X[:, 0])).ranks
    assert bool(ranks.nonzeros) == (filled < 1)
    expected = np.column_stack([np.unique(x, return_inverse=True)[1] for x in X.T])
    np.testing.assert_array_equal(read_ranks(ranks), expected)
    assert ranks.first_bit[-1] <= np.log2(expected.max(axis=0) + 1).sum() + 24
    assert ranks.table.shape[1] < 2 * ranks.first_bit[-1] / 8


def test_ranking_never_holds_the_table_twice():
    X = np.random.default_rng(0).random((20_000, 100))
    X[:, 50:] = X[:, 50:] > 0.5
    ENGINE.prepare(Dataset(X[:9], X[:9, 0]))  # which compiles
    tracemalloc.start()
    ENGINE.prepare(Dataset(X, X[:, 0]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2.2 * X.size  # 15 bits are enough for any rank


def test_a_rank_too_wide_for_any_four_bytes_starts_on_a_byte():
    n_levels = np.array([5, 2**28, 5, 2**26, 2**25 - 1, 2**28])
    X = np.random.default_rng(0).integers(0, n_levels, (20_000, 6)) * 1.0
    data = ENGINE.prepare(Dataset(X, (X / n_levels).sum(axis=1), 0, n_levels))
    np.testing.assert_array_equal(read_ranks(data.ranks), X)
    # Levels are a cheap way to such wide ranks. As numbers, they need no ordering.
    ranks = replace(data.ranks, n_levels=np.zeros(6, np.int32))
    data = replace(data, n_levels=ranks.n_levels, ranks=ranks)
    assert ENGINE.prepare(data).ranks is ranks
    fast, _ = grow_both(data, Hyperparameters("squared_error", max_depth=7), Sampler(20_000, [0]))
    assert set(fast[0].feature) == {-1, *range(6)}


@pytest.mark.parametrize("weights", [np.ones(600), 1.01 ** np.arange(600)], ids=["right", "left"])
def test_a_chain_as_deep_as_its_rows(weights):
    data = Dataset(np.arange(600.0)[:, None], np.arange(600) % 2, 2)
    fast, _ = grow_both(data, Hyperparameters(), Sampler(600, [0], False, weights=weights))
    assert fast[0].depth == 599


def test_an_outlier_erases_nothing():
    y = np.append(np.arange(30.0), 1e18)
    X, params = np.arange(31.0)[:, None], Hyperparameters("squared_error")
    fast, _ = grow_both(Dataset(X, y), params, Sampler(31, [0], bootstrap=False))
    np.testing.assert_array_equal(ENGINE.predict(fast, X), y)


def test_new_targets_keep_the_ranks_and_new_features_do_not():
    X, y = datasets.make_friedman1(50)
    X.flags.writeable = False
    prepared = ENGINE.prepare(Dataset(np.asfortranarray(X)[::-1], y[::-1]))
    assert ENGINE.prepare(replace(prepared, y=-y)).ranks is prepared.ranks
    for data in prepared, replace(prepared, y=-y), replace(prepared, X=X[:20], y=y[:20]):
        grow_both(data, Hyperparameters("squared_error"), Sampler(len(data.y), [0]))


@pytest.mark.parametrize("n_rows", [0, 1, 255, 257, 2000])
def test_a_forest_answers_alike_whatever_the_size_of_the_batch(n_rows):
    forest = fit_forest(*datasets.make_twonorm(100), n_trees=7, max_depth=3, engine=ENGINE)
    X = datasets.make_twonorm(2000, random_state=1)[0][:n_rows]
    np.testing.assert_array_equal(forest.predict_proba(X), NUMPY.predict(forest.trees, X))


def test_slices_joins_and_copies_keep_their_trees():
    X, y = datasets.make_twonorm(100)
    trees = fit_forest(X, y, n_trees=6, engine=ENGINE).trees
    leaves = ENGINE.apply(trees, X)
    joined = ENGINE.pack(trees[4:], [trees[1]], trees[::-2])
    copies = pickle.loads(pickle.dumps(joined)), copy.deepcopy(joined), joined
    del trees
    for each in copies:
        np.testing.assert_array_equal(ENGINE.apply(each, X), leaves[:, [4, 5, 1, 5, 3, 1]])


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
def test_packing_a_refilled_tree_changes_nothing(criterion):
    X, y = datasets.make_twonorm(200)
    trees = fit_forest(X, y, n_trees=1, criterion=criterion, engine=ENGINE).trees
    tree = refill(trees[0], ENGINE.apply(trees, -X[:30])[:, 0], y[:30], np.ones(30))
    np.testing.assert_equal(vars(ENGINE.pack([tree])[0]), vars(tree))


def test_a_leaf_stores_only_the_classes_that_it_holds():
    X, y = np.random.default_rng(0).random((2000, 2)), np.arange(2000) // 2
    trees = fit_forest(X, y, n_trees=1, bootstrap=False, max_depth=30, engine=ENGINE).trees
    assert len(pickle.dumps(trees)) < 200 * len(y)  # a share for each class would take 8,000 a node


@pytest.mark.parametrize("n_between", [0, 20])  # so many that the two are searched apart
def test_a_tie_is_measured_from_the_best_of_all_features(n_between):
    # Three cuts each part one row from the rest, and their gains are 0.7 tolerances apart.
    X = np.array([[0, 1], [2, 1], [1, 0], *[[1, 1]] * 7], float)
    X = np.column_stack([X, *[np.arange(10) % 2] * n_between])
    y = np.append(1 - 0.95 * TOLERANCE * np.array([2, 1, 0]), np.zeros(7))
    sampler = Sampler(10, list(range(16)), bootstrap=False)
    fast, _ = grow_both(Dataset(X, y), Hyperparameters("squared_error", max_depth=1), sampler)
    assert {(tree.feature[0], tree.threshold[0]) for tree in fast} == {(0, 1.5), (1, 0.5)}


def test_random_cuts_need_no_ranks_and_a_search_adds_them():
    prepared = ENGINE.prepare(Dataset(*datasets.make_friedman1(50)), "random")
    assert prepared.ranks.table.size == 0
    for splitter in "random", "best":
        grow_both(prepared, Hyperparameters("squared_error", splitter), Sampler(50, [0]))
