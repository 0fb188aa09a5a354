"""Everything that the growing kernels read and write. One workspace serves many trees."""

from typing import Any

import numpy as np

from rfcourse.core.data import Hyperparameters
from rfcourse.fast.lanes import LANES
from rfcourse.fast.levels import LevelOrder
from rfcourse.fast.memory import Bytes, Int32s, Int64s, IntLanes, RealLanes, Reals, Struct
from rfcourse.fast.packing import NODE_BYTES, SUMMARY_BYTES
from rfcourse.fast.ranks import Ranks
from rfcourse.fast.sorting import DIGIT_BITS, FEW, NETWORK_STARTS, NETWORKS

GINI, ENTROPY, SQUARED_ERROR = range(3)
PAIRS = 3  # Gini impurity, from what each sorted row adds to the unlike pairs of its side
HISTOGRAM_CELLS = 2**14
AHEAD = 32  # how many rows, or splits, before it is needed a part of X is sent for


class Workspace(Struct):
    """A *candidate* is twice a feature's number, plus 1 if its missing values count as lowest."""

    # The table, as in `Ranks`.
    X: Reals
    row_step: int
    column_step: int
    targets: Reals
    labels: Int32s
    n_rows: int
    by_class: Int32s  # the rows, with each class's together
    n_features: int
    table: Bytes
    row_bytes: int
    first_bit: Int64s
    mask: Int32s
    top: Int32s
    has_levels: int
    nonzero_starts: Int64s
    nonzero_lengths: Int64s
    nonzero_rows: Int32s
    nonzero_values: Reals
    # The hyperparameters.
    criterion: int
    at_random: int
    m: int
    max_depth: int
    min_split: int
    min_rows: int
    # The tree's own: its key, its bag, the features open to it, and `PackedTree.positions`.
    key: np.uint64
    weights: Reals
    n_in_bag: int
    min_weight: float  # of a leaf
    min_gain: float
    features: Int32s
    n_open: int
    positions: Int32s
    # What is grown, as in `PackedTree`.
    nodes: Bytes
    summaries: Bytes
    values: Reals
    shares: Reals
    stack: Int64s
    unfinished: Int64s
    # Room for the bag twice. A split moves its node's rows across, keeping each class's together.
    rows: Int32s
    # Two numbers for each of a node's rows. For regression, its weight and weighted residual.
    # Otherwise its weight, which comes first if it is of the node's first class, and 0.
    stats: Reals
    class_of: Int32s  # of each of those rows, among the node's classes; 0 in regression
    # A node's classes: the number of each in y, and its first row. Then the node's sums.
    label: Int64s
    class_start: Int64s
    totals: RealLanes
    # Drawing features.
    pool: Int32s
    swaps: IntLanes
    useless_until: Int32s
    candidates: Int32s
    turn: Int32s
    # Searching, with a candidate in each lane. The ranks of the best so far are kept.
    ranks: IntLanes
    drawn_from: RealLanes
    place: Int64s  # of each row of X: the last node that held it, and where in that node
    found: Int32s  # the cells of the ranks whose values are not zero
    found_values: Reals  # those values, for one lane
    bin_ranks: IntLanes
    bin_rows: IntLanes
    histogram: RealLanes
    sums: RealLanes
    gains: RealLanes
    buckets: Int32s
    networks: Bytes
    network_starts: Int64s


def make_workspace(ranks: Ranks, n_classes: int, params: Hyperparameters, n: int) -> Any:
    """Make room for bags of up to ``n`` distinct rows."""
    X, d, k = ranks.X, len(ranks.top), max(2, min(n, n_classes))
    work: Any = Workspace(
        X=X, row_step=X.strides[0] // 8, column_step=X.strides[1] // 8, n_rows=len(X), n_features=d,
        table=ranks.table, row_bytes=ranks.table.shape[1],
        first_bit=ranks.first_bit, mask=ranks.mask, top=ranks.top,
        criterion=("gini", "entropy", "squared_error").index(params.criterion),
        at_random=params.splitter == "random", m=min(params.max_features or d, d),
        features=np.arange(d, dtype=np.int32), n_open=d, has_levels=int(ranks.n_levels.any()),
        max_depth=n if params.max_depth is None else min(params.max_depth, n),
        min_split=min(max(params.min_samples_split, 2 * params.min_samples_leaf), n + 1),
        min_rows=min(params.min_samples_leaf, n),
        networks=NETWORKS, network_starts=NETWORK_STARTS,
    )  # fmt: skip
    if ranks.nonzeros:
        work.set(**{f"nonzero_{name}": part for name, part in ranks.nonzeros._asdict().items()})
        work.reserve(place=len(X), found=LANES * n + 1, found_values=n + 1)
    bins = max(HISTOGRAM_CELLS // 2, FEW, n // LANES) + LANES
    work.reserve(
        label=k, class_start=k + 1, totals=k, sums=k, pool=d, swaps=d // LANES + 1,
        useless_until=2 * d, candidates=2 * d + 1, turn=2 * d + 1, buckets=1 << DIGIT_BITS,
        rows=2 * n + AHEAD, stats=2 * n + 2, class_of=n + 1, bin_ranks=bins,
        bin_rows=bins, gains=bins, histogram=max(3 * bins, 4 * k + 4), ranks=2 * n,
        drawn_from=n * work.at_random, unfinished=4 * (n + AHEAD), stack=5 * n, values=2 * n,
        shares=3 * n, nodes=2 * n * NODE_BYTES, summaries=2 * n * SUMMARY_BYTES,
    )  # fmt: skip
    work.levels = LevelOrder(X, ranks.n_levels) if ranks.n_levels.any() else None
    work.room = n
    return work
