"""`rfcourse.core.splitting`: of a node's cuts, the first that ties with the best."""

import math
from typing import Any, NamedTuple

from numpy import float64, int32

from rfcourse.core.splitting import TOLERANCE
from rfcourse.fast import bins
from rfcourse.fast.candidates import BELOW, Candidates, draw
from rfcourse.fast.compiler import kernel
from rfcourse.fast.criterion import Node
from rfcourse.fast.lanes import (
    LANES,
    as_bits,
    first_lane,
    in_lane,
    lane_numbers,
    largest,
    minimum,
    where,
)
from rfcourse.fast.memory import after, view
from rfcourse.fast.scanning import scan_weighted
from rfcourse.fast.workspace import GINI, PAIRS, Workspace


class Split(NamedTuple):
    """The rows up to ``rank`` go left. Their ranks are in a lane of a half of ``work.ranks``."""

    gain: float = -math.inf
    candidate: Any = int32(0)
    rank: Any = int32(0)
    half: int = 1
    lane: int = 0
    threshold: float = 0.0  # if it was drawn at random
    any_missing: bool = False


NO_SPLIT = Split()


@kernel
def choose_split(work: Workspace, node: Node, read: Any, fill: Any) -> Split:
    """Search m features, and more until one can be split."""
    perfect = node.impurity * node.weight * (1 - 2.0**-45)  # nothing can beat two pure sides
    best, doubt, swaps = -math.inf, True, view(work.swaps, int32)
    while doubt:  # that a cut passed over earlier ties too: then search again, knowing the best
        split, n_drawn, doubt = NO_SPLIT, 0, False
        while split.gain == -math.inf and n_drawn < work.n_open:
            end = max(n_drawn + 1, work.m)
            if node.n == 2:  # the first feature that parts them is perfect: a few draws may do
                end = min(n_drawn + LANES // 2, work.n_open)
            count, n_drawn, first = draw(work, node, n_drawn, end), end, 0
            while first < count and split.gain < perfect:
                places = minimum(first + lane_numbers(), count - 1)
                ranks = after(work.ranks, (1 - split.half) * work.n_in_bag)
                drawn = read(work, node, places, min(count - first, LANES), ranks)
                split, best, unsure = search(work, node, drawn, fill, split, best)
                first, doubt = first + LANES, doubt | unsure
        for i in range(n_drawn):  # put the pool back as it was
            work.pool[swaps[i]] = work.features[swaps[i]]
    return split


@kernel
def search(
    work: Workspace, node: Node, drawn: Candidates, fill: Any, split: Split, best: Any
) -> Any:
    """Search some candidates. Gives the split, the best gain and any doubt."""
    live, half, end = drawn.live, 1 - split.half, node.start + node.n
    useless = (drawn.low == drawn.high) | (drawn.numbers & 1 == 1) & (drawn.low >= 0)
    for lane in range(LANES - 1, -1, -1):  # so that a live lane has the last word
        work.useless_until[in_lane(drawn.numbers, lane)] = in_lane(where(useless, end, 0), lane)

    n_ranks, doubt = largest(drawn.high - drawn.low) + 1, False
    # Counting pairs subtracts, which rounds too coarsely for a node that is nearly pure.
    by_pairs = work.criterion == GINI and node.n_sums > 3 and node.impurity > 1 / 16
    kind = bins.choose_bins(node, n_ranks, live, by_pairs)
    by_pairs, tie = by_pairs and kind != bins.HISTOGRAM, TOLERANCE * node.impurity * node.weight
    n_bins, n_lanes = n_ranks, LANES if kind == bins.STRETCHES else live  # the rest may lack sums
    for only in range(0 if n_ranks == 1 else live if kind == bins.STRETCHES else 1):
        if kind == bins.HISTOGRAM:
            for i in range(n_bins):
                work.bin_ranks[i] = drawn.low + i
            fill(work, node, drawn, n_bins)
        elif kind == bins.SORTED:
            n_bins = bins.sort_all_lanes(work, node.n, drawn)
        else:
            n_bins = bins.sort_one_lane(work, node.n, drawn, only)
        if by_pairs:
            bins.count_unlike_pairs(work, node, kind, n_bins, n_lanes)
        gains = scan_weighted(work, node, kind, n_bins, PAIRS if by_pairs else work.criterion)
        earlier, most = best, largest(where(lane_numbers() < n_lanes, gains, -math.inf))
        best = max(best, most)
        if split.gain < best - tie <= most:  # the split so far no longer ties with the best
            doubt |= split.gain > -math.inf and earlier >= best - tie
            at = first_lane(gains >= best - tie)
            lane = only if kind == bins.STRETCHES else at
            while view(work.gains, float64)[at] < best - tie:  # and its lowest cut
                at += LANES
            split = describe_cut(work, drawn, at, half, lane)
    return split, best, doubt


@kernel
def describe_cut(work: Workspace, drawn: Candidates, at: int, half: int, lane: int) -> Split:
    gain, rank = view(work.gains, float64)[at], view(work.bin_ranks, int32)[at]
    any_missing = as_bits((drawn.low < 0) | (drawn.high == drawn.top)) >> lane & 1 == 1
    cut = in_lane(drawn.threshold, lane) if rank == BELOW else math.inf  # else only gaps go right
    return Split(gain, in_lane(drawn.numbers, lane), rank, half, lane, cut, any_missing)
