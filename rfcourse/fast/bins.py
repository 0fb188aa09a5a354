"""Line a node's rows up by rank, in *bins*: those of a histogram, or one for each sorted row.

Bin i has the rank ``bin_ranks[i]``, and its k-th sum is ``histogram[k * n_bins + i]``. A sorted
row stores only its first two sums, and in ``bin_rows`` its place in ``stats``. The sorts
return how many bins they filled.
"""

from numpy import float64, int32, int64

from rfcourse.fast import lanes
from rfcourse.fast.candidates import Candidates
from rfcourse.fast.compiler import kernel
from rfcourse.fast.criterion import Node
from rfcourse.fast.lanes import LANES, astype, in_lane, splat, where
from rfcourse.fast.memory import after, view
from rfcourse.fast.sorting import FEW, bit_length, radix_sort, sort_by_network
from rfcourse.fast.workspace import HISTOGRAM_CELLS, SQUARED_ERROR, Workspace

#: What the bins are: a histogram's, a candidate's sorted rows in each lane, or one's across them.
HISTOGRAM, SORTED, STRETCHES = range(3)


@kernel
def choose_bins(node: Node, n_ranks: int, live: int, by_pairs: bool) -> int:
    """A histogram is worth more cells, the more that a sort would cost for each row."""
    n, n_cells = node.n, n_ranks * (node.n_sums + 1)
    per_row = (3 if by_pairs else node.n_sums) + bit_length(n) - 3
    if n_ranks <= 4 or n_cells <= min(n * per_row, HISTOGRAM_CELLS):
        return HISTOGRAM
    few = min(FEW, 128 * live * live)  # the network's cost is shared by the live lanes
    return SORTED if n <= few and bit_length(n_ranks) + bit_length(n) < 31 else STRETCHES


@kernel
def fill_histogram(work: Workspace, node: Node, drawn: Candidates, n_bins: int) -> None:
    """Add up each sum in a bin for each rank from the lowest. The rows' count is one more sum."""
    ranks, low, both = drawn.ranks, drawn.low, n_bins == 2 and node.n_sums == 2
    if both:
        fill_two_bins(work, node.n, drawn)
    for k in range(2 * both, node.n_sums + (work.min_rows > 1)):
        bins, count = after(work.histogram, k * n_bins), k == node.n_sums
        amounts, first, end = after(work.stats, k > 0), 0, node.n
        if not (work.criterion == SQUARED_ERROR or count):
            first, end = work.class_start[k], work.class_start[k + 1]
        if n_bins <= 3 and not count:  # these fit in registers, so all lanes can add at once
            lowest = middle = highest = splat(0.0)
            for i in range(first, end):
                step, amount = ranks[i] - low, amounts[2 * i]
                lowest += where(step == 0, amount, 0.0)
                middle += where(step == 1, amount, 0.0)
                highest += where(step == 2, amount, 0.0)
            bins[0], bins[1], bins[2] = lowest, middle, highest
            continue
        for i in range(n_bins):
            bins[i] = splat(0.0)
        cells = view(bins, float64)
        for i in range(first, end):
            amount, cell = 1.0 if count else amounts[2 * i], (ranks[i] - low) * LANES
            for lane in range(LANES):
                if lane == LANES // 2 and drawn.live <= lane:
                    break
                cells[in_lane(cell, lane) + lane] += amount


@kernel
def fill_two_bins(work: Workspace, n: int, drawn: Candidates) -> None:
    """Add up both sums in one pass: the case of most random cuts, and of yes-or-no features."""
    a = b = c = d = splat(0.0)
    for i in range(n):
        low, first, second = drawn.ranks[i] == drawn.low, work.stats[2 * i], work.stats[2 * i + 1]
        a, b = a + where(low, first, 0.0), b + where(low, 0.0, first)
        c, d = c + where(low, second, 0.0), d + where(low, 0.0, second)
    work.histogram[0], work.histogram[1], work.histogram[2], work.histogram[3] = a, b, c, d


@kernel
def sort_all_lanes(work: Workspace, n: int, drawn: Candidates) -> int:
    """Sort each lane's rows, by keys of 31 bits that hold a rank and a place in ``work.stats``."""
    keys, shift = work.bin_rows, bit_length(2 * n)
    for i in range(n):
        keys[i] = (drawn.ranks[i] - drawn.low) << shift | 2 * i
    sort_by_network(keys, n, work.networks, work.network_starts)
    for i in range(n):
        work.bin_ranks[i], keys[i] = (keys[i] >> shift) + drawn.low, keys[i] & (1 << shift) - 1
    return weigh_sorted_rows(work, n, drawn.live)


@kernel
def sort_one_lane(work: Workspace, n: int, drawn: Candidates, lane: int) -> int:
    """Sort one lane's rows, and give each lane a stretch, ending on the next one's first row."""
    keys, step = view(work.histogram, int64), (n + LANES - 2) // LANES  # not yet in use
    low, high = in_lane(drawn.low, lane), in_lane(drawn.high, lane)
    for i in range(n):
        keys[i] = (view(drawn.ranks, int32)[i * LANES + lane] - low) << 32 | 2 * i
    keys = radix_sort(keys, n, after(keys, n + LANES), bit_length(high - low), work.buckets)
    for i in range(LANES):  # a row of no weight fills the last stretch
        keys[n + i], work.class_of[n], work.stats[2 * n], work.stats[2 * n + 1] = 2 * n, 0, 0.0, 0.0
    for i in range(step + 1):
        key = lanes.gather(after(keys, i), lanes.lane_numbers() * step, LANES)
        work.bin_ranks[i], work.bin_rows[i] = astype(key >> 32, int32) + low, astype(key, int32)
    return weigh_sorted_rows(work, step + 1, LANES)


@kernel
def weigh_sorted_rows(work: Workspace, n_bins: int, live: int) -> int:
    first, second = work.histogram, after(work.histogram, n_bins)
    for i in range(n_bins):
        first[i], second[i] = lanes.gather_pairs(work.stats, work.bin_rows[i], live)
    return n_bins


@kernel
def count_unlike_pairs(work: Workspace, node: Node, kind: int, n_bins: int, live: int) -> None:
    """Weigh each sorted row's pairs with other classes: the rows before it, and those after it.

    These are its second and third sums. The cost does not grow with the number of classes.
    """
    cells, rows = view(work.histogram, float64), view(work.bin_rows, int32)
    seen, size, before = view(work.sums, float64), n_bins * LANES, 0.0
    for lane in range(live):
        if kind == SORTED and in_lane(work.bin_ranks[0] == work.bin_ranks[n_bins - 1], lane):
            continue  # a constant feature has no cut
        if lane == 0 or kind == SORTED:
            before = 0.0
            for k in range(node.n_sums):
                seen[k] = 0.0
        for at in range(lane, size, LANES):
            k, w = work.class_of[rows[at] >> 1], cells[at] + cells[size + at]
            pairs = w * (before - seen[k])
            cells[at], cells[size + at] = w, pairs
            cells[2 * size + at] = w * (node.weight - in_lane(work.totals[k], 0)) - pairs
            if at < size - LANES:  # the last row is the next stretch's first
                seen[k], before = seen[k] + w, before + w
