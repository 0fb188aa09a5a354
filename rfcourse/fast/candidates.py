"""Draw a node's features, and read its rows' ranks for `LANES` of them at a time."""

import math
from typing import Any, NamedTuple

from numpy import int32, int64

from rfcourse.core.rng import CUT, FEATURE
from rfcourse.fast import lanes
from rfcourse.fast.compiler import kernel
from rfcourse.fast.criterion import Node
from rfcourse.fast.lanes import LANES, astype, gather, maximum, minimum, splat, where
from rfcourse.fast.levels import find_levels, positions_of
from rfcourse.fast.memory import after, prefetch, view
from rfcourse.fast.rng import uniform
from rfcourse.fast.workspace import AHEAD, Workspace

BELOW, ABOVE, MISSING = range(3)  # the ranks of rows beside a random threshold


class Candidates(NamedTuple):
    """A candidate in each lane. Lanes beyond the ``live`` ones repeat others."""

    numbers: Any
    live: int
    ranks: Any  # of each row
    low: Any  # the lowest rank in the node: -1 for a missing value that counts as lowest
    high: Any
    top: Any  # the rank of any other missing value
    threshold: Any  # if it is drawn at random
    n_found: int  # nonzero values, if only those were read


@kernel
def draw(work: Workspace, node: Node, first: int, end: int) -> int:
    """Make the draws from ``first`` up to ``end``, and list the candidates worth a search.

    Nodes are grown from left to right. So a candidate that is useless in a node, such as a
    constant feature, is useless in every node that starts before that node's rows end.
    """
    for group in range(first // LANES, (end + LANES - 1) // LANES):
        turn = group * LANES + lanes.lane_numbers()
        u = uniform(node.key, FEATURE, turn)
        work.swaps[group] = turn + astype(u * (work.n_open - turn), int32)
    pool, swaps, count = work.pool, view(work.swaps, int32), 0
    for i in range(first, end):
        feature, pool[swaps[i]] = pool[swaps[i]], pool[i]
        for odd in range(2):
            work.candidates[count], work.turn[count] = 2 * feature + odd, i
            count += node.start >= work.useless_until[2 * feature + odd]  # or it is overwritten
    return count


@kernel
def read_dense(work: Workspace, node: Node, places: Any, live: int, ranks: Any) -> Candidates:
    if work.at_random:
        return random_ranks(work, node, places, live, ranks)
    return read_ranks(work, node, places, live, ranks)


@kernel
def read_ranks(work: Workspace, node: Node, places: Any, live: int, ranks: Any) -> Candidates:
    """Copy each row's ranks from the table, for the candidates at some places in the list."""
    numbers = gather(work.candidates, places, live)
    top, levels = gather(work.top, numbers >> 1, live), find_levels(work, numbers >> 1)
    bit, mask = gather(work.first_bit, numbers >> 1, live), gather(work.mask, numbers >> 1, live)
    moved, shift = where(numbers & 1 == 1, top, -1), astype(bit & 7, int32)
    low, high = top, splat(-1)
    for i in range(node.n):
        rank = gather(after(work.table, node.rows[i] * work.row_bytes), bit >> 3, live)
        rank = positions_of(work, rank >> shift & mask, levels, live)
        ranks[i] = rank = where(rank == moved, -1, rank)
        low, high = minimum(rank, low), maximum(rank, high)
    return Candidates(numbers, live, ranks, low, high, top, splat(0.0), 0)


@kernel
def random_ranks(work: Workspace, node: Node, places: Any, live: int, ranks: Any) -> Candidates:
    """As `read_ranks`, with a threshold drawn for each lane, and a rank for each side of it."""
    numbers, values = gather(work.candidates, places, live), work.drawn_from
    columns = astype(numbers >> 1, int64) * work.column_step
    levels, least, greatest = find_levels(work, numbers >> 1), splat(math.inf), splat(-math.inf)
    for i in range(node.n):
        if node.n * work.n_features > 2**17:  # a smaller node's rows are in the cache already
            later = after(work.X, node.rows[i + AHEAD] * work.row_step)
            for lane in range(LANES):
                prefetch(after(later, lanes.in_lane(columns, lane)))
        x = gather(after(work.X, node.rows[i] * work.row_step), columns, live)
        values[i] = x = positions_of(work, x, levels, live)
        least, greatest = minimum(x, least), maximum(x, greatest)
    cut = random_cut(least, greatest, uniform(node.key, CUT, gather(work.turn, places, live)))
    missing, low, high = where(numbers & 1 == 1, -1, MISSING), splat(MISSING), splat(-1)
    for i in range(node.n):
        ranks[i] = rank = where(values[i] > cut, ABOVE, where(values[i] <= cut, BELOW, missing))
        low, high = minimum(rank, low), maximum(rank, high)
    return Candidates(numbers, live, ranks, low, high, splat(MISSING), cut, 0)


@kernel
def random_cut(least: Any, greatest: Any, u: Any) -> Any:
    cut = least * (1 - u) + greatest * u
    otherwise = where(least < greatest, least, math.inf)  # a constant can only part from its gaps
    return where((least <= cut) & (cut < greatest), cut, otherwise)
