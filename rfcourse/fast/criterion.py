"""`rfcourse.core.criterion`, as costs: a split gains its node's cost less its two sides' costs.

A side's cost comes from its sums: the weight of each class, or the weight and the weighted sum
of residuals. Only the classes that a node holds have a sum, and few nodes hold many.
"""

import math
from typing import Any, NamedTuple

from numpy import int32

from rfcourse.fast.compiler import kernel
from rfcourse.fast.lanes import astype, fma, in_lane, maximum, minimum, reinterpret, splat, where
from rfcourse.fast.workspace import ENTROPY, SQUARED_ERROR, Workspace


class Node(NamedTuple):
    """What the search knows about a node. Its ``n`` rows are the bag's, from ``start`` on."""

    key: int
    rows: Any
    start: int
    n: int
    n_sums: int
    mixed: bool
    weight: float
    mean: float
    impurity: float
    cost: float


@kernel
def node_stats(work: Workspace, key: int, rows: Any, start: int, n: int) -> Node:
    """Summarise a node, and fill ``work.stats`` for its rows."""
    y, weights, stats, total = work.targets, work.weights, work.stats, 0.0
    if work.criterion == SQUARED_ERROR:
        moment, least, greatest = 0.0, math.inf, -math.inf
        for i in range(n):
            stats[2 * i], stats[2 * i + 1] = w, value = weights[rows[i]], y[rows[i]]
            total, moment = total + w, moment + w * value
            least, greatest = min(least, value), max(greatest, value)
        mean, squares, excess = min(max(moment / total, least), greatest), 0.0, 0.0
        for i in range(n):
            residual = stats[2 * i + 1] - mean
            stats[2 * i + 1] = weighted = stats[2 * i] * residual
            squares, excess = squares + weighted * residual, excess + weighted
        cost = -excess * excess / total
        work.totals[0], work.totals[1] = splat(total), splat(excess)
        return Node(key, rows, start, n, 2, least < greatest, total, mean, squares / total, cost)

    label, class_start, sums = work.label, work.class_start, work.totals
    k, unlike_pairs = 0, 0.0  # Gini impurity is the chance that two rows differ in class
    class_start[0] = i = 0
    while i < n:
        value, in_class = work.labels[rows[i]], 0.0
        while i < n and work.labels[rows[i]] == value:
            stats[2 * i + (k > 0)], stats[2 * i + (k == 0)] = w, _ = weights[rows[i]], 0.0
            work.class_of[i], in_class, i = k, in_class + w, i + 1
        label[k], sums[k], class_start[k + 1] = value, splat(in_class), i
        k, unlike_pairs, total = k + 1, unlike_pairs + in_class * total, total + in_class
    cost = 2 * unlike_pairs / total
    if work.criterion == ENTROPY and k > 1:
        cost = in_lane(entropy_cost(splat(total), sums, k), 0)
    return Node(key, rows, start, n, k, k > 1, total, 0.0, cost / total, cost)


@kernel
def entropy_cost(weight: Any, sums: Any, n_sums: int) -> Any:
    """Give weight times entropy. No sum is found by subtraction, which would lose light rows."""
    most, minority, bits = sums[0], splat(0.0), splat(0.0)
    for k in range(1, n_sums):
        most, minority = maximum(most, sums[k]), minority + minimum(most, sums[k])
    for k in range(n_sums):
        bits += sums[k] * log2_ratio(weight, sums[k], minority)
    return bits


@kernel
def log2_ratio(whole: Any, part: Any, minority: Any) -> Any:
    """Give log2(whole / part) in every lane. ``minority`` is the whole less its largest part."""
    # Doubled this often, the part is near the whole, and the series of 2 artanh(s) does the rest.
    doublings = (reinterpret(whole) - reinterpret(part) + (1 << 51)) >> 52
    near = reinterpret(reinterpret(part) + (doublings << 52))
    s = where(doublings == 0, minority, whole - near) / (whole + near)
    s2 = s * s
    s4 = s2 * s2
    even = fma(s4, fma(s4, fma(s4, fma(s4, 1 / 17, 1 / 13), 1 / 9), 1 / 5), 1.0)
    odd = fma(s4, fma(s4, fma(s4, 1 / 15, 1 / 11), 1 / 7), 1 / 3)
    return fma(fma(s2, odd, even), s * (2 / math.log(2)), astype(doublings, int32))
