"""`rfcourse.core.growing`, step for step, on ranks and in reused memory."""

import math
from collections.abc import Iterable
from itertools import islice
from threading import get_ident
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy import int32, int64, uint64

from rfcourse.core import rng
from rfcourse.core.data import Dataset, Hyperparameters
from rfcourse.core.splitting import TOLERANCE, draw_features, midpoint
from rfcourse.fast.bins import fill_histogram
from rfcourse.fast.candidates import read_dense
from rfcourse.fast.compiler import entry, kernel
from rfcourse.fast.criterion import Node, node_stats
from rfcourse.fast.lanes import LANES, in_lane, lane_numbers
from rfcourse.fast.levels import position_of
from rfcourse.fast.memory import after, prefetch, view
from rfcourse.fast.packing import NO_LEVELS, NODE, SUMMARY, PackedTree, node_at, summary_at
from rfcourse.fast.ranks import Ranks
from rfcourse.fast.rng import fold_in
from rfcourse.fast.sorting import stable_argsort
from rfcourse.fast.sparse import fill_sparse, read_sparse
from rfcourse.fast.splitting import Split, choose_split
from rfcourse.fast.workspace import AHEAD, SQUARED_ERROR, Workspace, make_workspace

kernel(midpoint)
#: Workspaces wait here for a forest's next batch or a booster's next round, while its ranks live.
_idle: WeakKeyDictionary[Ranks, dict[Any, Any]] = WeakKeyDictionary()


def grow_trees(data: Dataset, ranks: Ranks, params: Hyperparameters, bags: Iterable[Any]) -> Any:
    """Yield a tree for each bag, which is the rows' weights and a seed, both checked."""
    y, k, idle = np.ascontiguousarray(data.y), data.n_classes, _idle.setdefault(ranks, {})
    by_class = stable_argsort(y * (k > 0), k).astype(np.int32)
    # A feature with no missing value has no use for its second candidate.
    useless = np.outer(~ranks.has_missing, [0, len(y)]).astype(np.int32).ravel()
    work = idle.pop((get_ident(), k, params), None)
    for weights, seed in bags:
        n = int(np.count_nonzero(weights > 0))
        if work is None or n > work.room:
            work = make_workspace(ranks, k, params, min(len(weights), n + n // 16 + 16))
        positions = work.levels.learn(data, weights, seed) if work.levels else NO_LEVELS
        work.set(by_class=by_class, positions=positions, **{"labels" if k else "targets": y})
        if params.feature_sampling == "tree":
            drawn = draw_features(range(work.n_features), rng.fold_in(seed, rng.POOL))
            work.set(features=np.fromiter(islice(drawn, work.m), np.int32), n_open=work.m)
        work.pool[: work.n_open] = work.features
        work.useless_until[: len(useless)] = useless
        total = weights.sum()
        work.set(
            weights=weights, n_in_bag=n, key=rng.fold_in(seed, rng.ROOT),
            min_weight=max(params.min_weight_fraction_leaf * total * (1 - TOLERANCE), 1e-300),
            min_gain=params.min_impurity_decrease * total,
        )  # fmt: skip
        # The sparse search finds sums by subtraction, which would lose very light rows.
        sparse = ranks.nonzeros and weights.max() <= 2**10 * weights[weights > 0].min()
        if sparse:
            work.place[:] = 0  # the last tree's places would pass for this one's
        n_shares, n_nodes = divmod((_grow_sparse if sparse else _grow_dense)(work), 2**32)
        del weights, work.weights  # the tree's arrays and the next bag can have its memory
        nodes = work.nodes[: n_nodes * NODE.itemsize].copy().view(NODE)
        summaries = work.summaries[: n_nodes * SUMMARY.itemsize].copy().view(SUMMARY)
        values = work.values[:n_nodes].copy()
        yield PackedTree(nodes, values, work.shares[:n_shares].copy(), positions, summaries)
    idle[get_ident(), k, params] = work


@entry
def _grow_dense(work: Workspace) -> int:
    return grow(work, read_dense, fill_histogram)


@entry
def _grow_sparse(work: Workspace) -> int:
    return grow(work, read_sparse, fill_sparse)


@kernel
def grow(work: Workspace, read: Any, fill: Any) -> int:
    """Grow a tree. Returns the numbers in its shares << 32 | the number of its nodes."""
    stack, n = work.stack, 0
    for i in range(work.n_rows):
        work.rows[n] = row = work.by_class[i]
        n += work.weights[row] > 0
    push(stack, 0, 0, 0, n, 0, int64(work.key))
    height, n_nodes, n_shares = 1, 1, 0
    while height:
        height -= 1
        top = after(stack, 5 * height)
        at, start, n, depth, key = top[0], top[1], top[2], top[3], top[4]
        rows = after(work.rows, start + (depth & 1) * work.n_in_bag)
        node, summary = node_stats(work, key, rows, start, n), summary_at(work.summaries, at)
        summary.impurity, summary.weight, summary.n_rows = node.impurity, node.weight, n

        question, n_left = node_at(work.nodes, at), 0
        if node.mixed and n >= work.min_split and depth != work.max_depth:
            split = choose_split(work, node, read, fill)
            gain = max(split.gain + TOLERANCE * node.impurity * node.weight, 0.0)
            if split.gain > -math.inf and gain >= work.min_gain:
                question.threshold, question.candidate = split.threshold, split.candidate
                note = after(work.unfinished, 2 * (n_nodes - 1))
                children = after(work.rows, start + (~depth & 1) * work.n_in_bag)
                n_left, note[1], note[2] = partition(work, node, split, children)
                note[0], note[3] = at, split.any_missing
        if 0 < n_left < n:
            question.jump, keys = n_nodes - at, fold_in(key, rng.LEFT, lane_numbers())
            work.values[at] = node.mean if work.criterion == SQUARED_ERROR else math.nan
            middle, n_right = start + n_left, n - n_left
            push(stack, height, n_nodes + 1, middle, n_right, depth + 1, in_lane(keys, rng.RIGHT))
            push(stack, height + 1, n_nodes, start, n_left, depth + 1, in_lane(keys, rng.LEFT))
            height, n_nodes = height + 2, n_nodes + 2
        else:
            question.threshold, question.candidate, question.jump = math.inf, 1, 0
            n_shares = fill_leaf(work, node, at, n_shares)
    for left in range(1, n_nodes, 2):
        finish_question(work, left, after(work.unfinished, 2 * (left - 1)))
    return n_shares << 32 | n_nodes


@kernel
def push(stack: Any, height: int, at: int, start: int, n: int, depth: int, key: int) -> None:
    """Note a node that is still to be grown: its number, its rows, its depth and its key."""
    top = after(stack, 5 * height)
    top[0], top[1], top[2], top[3], top[4] = at, start, n, depth, key


@kernel
def fill_leaf(work: Workspace, node: Node, at: int, n_shares: int) -> int:
    """Write a leaf's value, as `PackedTree` describes. Returns how much of the shares is used."""
    if work.criterion == SQUARED_ERROR or not node.mixed:
        work.values[at] = node.mean if work.criterion == SQUARED_ERROR else work.label[0]
        return n_shares
    run = after(work.shares, n_shares)
    work.values[at], run[0] = -1 - n_shares, node.n_sums
    for k in range(node.n_sums):
        run[2 * k + 1], run[2 * k + 2] = work.label[k], in_lane(work.totals[k], 0) / node.weight
    return n_shares + 2 * node.n_sums + 1


@kernel
def partition(work: Workspace, node: Node, split: Split, children: Any) -> tuple[Any, ...]:
    """Put each row at an end of ``children``. Gives the left's count, and two cells of X."""
    ranks = after(view(after(work.ranks, split.half * work.n_in_bag), int32), split.lane)
    n_left, below, above = 0, uint64(0), uint64(2**63)
    for i in range(node.n):
        row, beyond = node.rows[i], ranks[i * LANES] - split.rank - 1
        children[n_left] = children[n_left + node.n - 1 - i] = row  # one end will keep it
        n_left += beyond < 0
        if not work.at_random:
            distance = uint64(beyond << 32 | row)  # which wraps around to the top if negative
            below, above = max(below, distance), min(above, distance)
    column = (split.candidate >> 1) * work.column_step
    return n_left, column + int32(below) * work.row_step, column + int32(above) * work.row_step


@kernel
def finish_question(work: Workspace, left: int, note: Any) -> None:
    """Set a split's threshold. This is left to the end, when many reads of X can overlap.

    The note holds its node, the cells of X on either side of the cut, and whether any is missing.
    """
    question, any_missing = node_at(work.nodes, note[0]), note[3]
    if not work.at_random:
        prefetch(after(work.X, note[4 * AHEAD + 1]))
        prefetch(after(work.X, note[4 * AHEAD + 2]))
        low, high, j = work.X[note[1]], work.X[note[2]], question.candidate >> 1
        if work.has_levels:
            low, high = position_of(low, j, work.positions), position_of(high, j, work.positions)
        question.threshold = math.inf if math.isnan(high) else midpoint(low, high)
    if not any_missing:  # with none to learn from, a missing value follows the crowd
        on_left, on_right = summary_at(work.summaries, left), summary_at(work.summaries, left + 1)
        question.candidate |= on_left.weight > on_right.weight * (1 + TOLERANCE)
