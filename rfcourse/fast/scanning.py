"""The gain of every cut in each lane, from running sums over its bins."""

import math
from typing import Any

from rfcourse.fast.bins import HISTOGRAM, STRETCHES
from rfcourse.fast.compiler import kernel
from rfcourse.fast.criterion import Node, entropy_cost
from rfcourse.fast.lanes import LANES, as_bits, in_lane, lane_numbers, maximum, splat, where
from rfcourse.fast.workspace import ENTROPY, GINI, PAIRS, SQUARED_ERROR, Workspace


@kernel
def add_bin(work: Workspace, kind: int, n_bins: int, i: int, n_sums: int) -> tuple[Any, Any]:
    """Add a bin to each class's running sum. Gives their total, and the weight of unlike pairs."""
    sums, unlike_pairs = work.sums, splat(0.0)
    sums[0] = weight = sums[0] + work.histogram[i]
    row, left_over = work.bin_rows[i] >> 1, work.histogram[n_bins + i]
    for k in range(1, n_sums):
        if kind == HISTOGRAM:
            sums[k] = part = sums[k] + work.histogram[k * n_bins + i]
        else:
            found = row < work.class_start[k + 1]  # the node's rows are in order of class
            sums[k] = part = where(found, sums[k] + left_over, sums[k])
            left_over = where(found, 0.0, left_over)
        unlike_pairs, weight = unlike_pairs + part * weight, weight + part
    return weight, unlike_pairs


@kernel
def scan_weighted(work: Workspace, node: Node, kind: int, n_bins: int, criterion: int) -> Any:
    """Fill ``work.gains`` for the cut after each bin, times the node's weight. Gives the best."""
    if criterion == SQUARED_ERROR:  # the commonest cases get copies of their own
        return scan(work, node, kind, n_bins, SQUARED_ERROR, 2)
    if criterion == GINI and node.n_sums == 2:
        return scan(work, node, kind, n_bins, GINI, 2)
    return scan(work, node, kind, n_bins, criterion, 2 if criterion == PAIRS else node.n_sums)


@kernel
def scan(work: Workspace, node: Node, kind: int, n_bins: int, criterion: int, n_sums: int) -> Any:
    gains, sums, ranks, n_cuts = work.gains, work.sums, work.bin_ranks, n_bins - 1
    best, min_weight = splat(-math.inf), work.min_weight
    for leftwards in range(2):  # the left sides from the bottom, then the right from the top
        stride = n_bins << (criterion == PAIRS and leftwards == 1)
        for k in range(n_sums):
            sums[k] = splat(0.0)
        if kind == STRETCHES:  # a lane starts from the sums of the lanes on that side of it
            for cut in range(n_cuts):
                add_bin(work, HISTOGRAM if n_sums == 2 else kind, stride, cut + leftwards, n_sums)
            for k in range(n_sums):
                total, sums[k] = sums[k], splat(0.0)
                for lane in range(LANES):
                    beyond = lane_numbers() < lane if leftwards else lane_numbers() > lane
                    sums[k] += where(beyond, in_lane(total, lane), 0.0)
        first, second = sums[0], sums[1]
        for step in range(n_cuts):
            cut = n_cuts - 1 - step if leftwards else step
            if n_sums == 2:
                first += work.histogram[cut + leftwards]
                second += work.histogram[stride + cut + leftwards]
                side_weight, unlike_pairs = first + second, first * second
                if criterion == ENTROPY:
                    sums[0], sums[1] = first, second
            else:
                side_weight, unlike_pairs = add_bin(work, kind, n_bins, cut + leftwards, n_sums)
            if criterion == SQUARED_ERROR:  # less the squared residuals, which no split changes
                side_weight, cost = first, (0.0 - second) * second / first
            elif criterion == PAIRS:
                side_weight, cost = first, (second + second) / first
            elif criterion == GINI:
                cost = (unlike_pairs + unlike_pairs) / side_weight
            elif as_bits(ranks[cut] < ranks[cut + 1]):
                cost = entropy_cost(side_weight, sums, n_sums)
            else:  # no lane can cut here, which spares the logarithms
                cost = splat(0.0)
            if leftwards:
                gains[cut] = gain = where(side_weight >= min_weight, gains[cut] - cost, -math.inf)
                best = maximum(gain, best)
            else:
                allowed = (ranks[cut] < ranks[cut + 1]) & (side_weight >= min_weight)
                gains[cut] = where(allowed, node.cost - cost, -math.inf)
        if work.min_rows > 1 and not leftwards:
            n_left = lane_numbers() * float(n_cuts * (kind == STRETCHES))
            for cut in range(n_cuts):
                n_left += work.histogram[n_sums * n_bins + cut] if kind == HISTOGRAM else splat(1.0)
                allowed = (work.min_rows <= n_left) & (n_left <= node.n - work.min_rows)
                gains[cut] = where(allowed, gains[cut], -math.inf)
    return best
