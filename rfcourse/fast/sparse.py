"""Sparsity-aware search: where most values are zero, read only those that are not."""

from typing import Any

from numpy import float64, int32, uint64

from rfcourse.core.rng import CUT
from rfcourse.fast.bins import fill_histogram
from rfcourse.fast.candidates import Candidates, random_cut, read_dense
from rfcourse.fast.compiler import kernel
from rfcourse.fast.criterion import Node
from rfcourse.fast.lanes import LANES, gather, in_lane, lane_numbers, maximum, splat, where
from rfcourse.fast.memory import after, view
from rfcourse.fast.rng import uniform
from rfcourse.fast.workspace import SQUARED_ERROR, Workspace


@kernel
def read_sparse(work: Workspace, node: Node, places: Any, live: int, ranks: Any) -> Candidates:
    """As `read_dense`, if that is not quicker. ``work.found`` lists the cells that are not 0."""
    numbers, found, values = gather(work.candidates, places, live), work.found, work.found_values
    lengths, cost = gather(work.nonzero_lengths, numbers >> 1, live), 128
    for lane in range(live):
        cost += in_lane(lengths, lane)
    if cost > 10 * node.n:
        return read_dense(work, node, places, live, ranks)
    u = uniform(node.key, CUT, gather(work.turn, places, live)) if work.at_random else splat(0.0)
    origin = node.n << 32 | node.start  # nodes of one size never overlap, so no two share a place
    if work.place[node.rows[0]] != origin:
        for i in range(node.n):
            work.place[node.rows[i]] = origin + i
    for i in range(node.n):
        ranks[i] = splat(0)
    high, cuts, count = splat(0), splat(0.0), 0
    for lane in range(live):
        n, start = 0, work.nonzero_starts[in_lane(numbers, lane) >> 1]
        for entry in range(start, start + in_lane(lengths, lane)):
            i = work.place[work.nonzero_rows[entry]] - origin
            found[count + n], values[n] = i * LANES + lane, work.nonzero_values[entry]
            n += int(uint64(i) < uint64(node.n))  # or the row is another node's, and is overwritten
        rank, last = 0, values[0] if n == node.n else 0.0
        cut = random_cut(splat(last), splat(values[max(n - 1, 0)]), u) if work.at_random else u
        for j in range(n):
            x = values[j]
            rank, last = int(x > in_lane(cut, lane)) if work.at_random else rank + (x > last), x
            view(ranks, int32)[found[count + j]] = rank
        here = lane_numbers() == lane
        high, cuts, count = where(here, rank, high), where(here, cut, cuts), count + n
    return Candidates(numbers, live, ranks, splat(0), high, splat(node.n), cuts, count)


@kernel
def fill_sparse(work: Workspace, node: Node, drawn: Candidates, n_bins: int) -> None:
    """As `fill_histogram`. The lowest bin has whatever the others leave of the node's sums."""
    if not drawn.n_found:
        return fill_histogram(work, node, drawn, n_bins)
    cells, size = view(work.histogram, float64), n_bins * LANES
    n_sums = node.n_sums + (work.min_rows > 1)
    for i in range(n_sums * n_bins):
        work.histogram[i] = splat(0.0)
    for j in range(drawn.n_found):
        i, lane = work.found[j] >> 3, work.found[j] & 7
        cell = after(cells, view(drawn.ranks, int32)[work.found[j]] * LANES + lane)
        cell[0] += work.stats[2 * i]
        cell[max(work.class_of[i], 1) * size] += work.stats[2 * i + 1]
        if n_sums > node.n_sums:
            cell[node.n_sums * size] += 1
    for k in range(n_sums):
        bins = after(work.histogram, k * n_bins)
        rest = work.totals[k] if k < node.n_sums else splat(float(node.n))
        for i in range(1, n_bins):
            rest = rest - bins[i]
        bins[0] = rest if work.criterion == SQUARED_ERROR else maximum(rest, 0.0)
