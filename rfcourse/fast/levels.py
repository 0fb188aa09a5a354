"""`rfcourse.core.levels`: each tree's order of levels."""

import math
from typing import Any

import numpy as np
from numpy import int32

from rfcourse.core import rng
from rfcourse.core.data import Dataset, Floats, Ints
from rfcourse.fast import lanes
from rfcourse.fast.compiler import entry, kernel
from rfcourse.fast.lanes import LANES, astype, gather, in_lane, lane_numbers, where
from rfcourse.fast.memory import Int32s, Int64s, Reals, Struct, after, three_floats
from rfcourse.fast.rng import fold_in, uniform


@kernel
def position_of(x: float, feature: int, positions: Any) -> float:
    """Give a value as a tree sees it, from `PackedTree.positions`. An unknown level is missing."""
    first, n_levels = positions[feature], positions[feature + 1] - positions[feature]
    known, choices = (0 <= x) & (x < n_levels), three_floats()
    level = in_lane(astype(lanes.minimum(lanes.maximum(lanes.splat(x), 0.0), 2.0**30), int32), 0)
    choices[0], choices[1], choices[2] = x, math.nan, positions[(first + level) * known]
    return choices[(n_levels > 0) + known]  # a branch would often be guessed wrong


@kernel
def find_levels(work: Any, features: Any) -> tuple[Any, Any]:
    """Give where each lane's levels start in ``work.positions``, and how many they are."""
    if not work.has_levels:
        return features, features
    first = gather(work.positions, features, LANES)
    return first, gather(work.positions, features + 1, LANES) - first


@kernel
def positions_of(work: Any, x: Any, levels: tuple[Any, Any], live: int) -> Any:
    """As `position_of` in each lane, but what is not a known level stays as it is."""
    if not work.has_levels:
        return x
    known = (0 <= x) & (x < levels[1])
    at = where(known, levels[0] + astype(x, int32), 0)
    return where(known, gather(work.positions, at, live), x)


class LevelOrder(Struct):
    """Orders the levels for one tree after another."""

    cells: Int32s  # (n_rows, n_features): each row's levels, numbered through all the features
    features: Int64s  # the categorical ones
    n_features: int
    starts: Int64s  # the number of each one's first level; the last stands for a missing value
    key: np.uint64
    rows: Int64s
    y: Reals
    n_rows: int
    scores: Reals
    sums: Reals  # for each level: its rows, their targets and the squares of those
    origin: Reals  # for each feature: a target of a known level, from which all are measured

    def __init__(self, X: Floats, n_levels: Ints) -> None:
        features, starts = np.flatnonzero(n_levels), np.cumsum([0, *n_levels])
        self.feature = np.repeat(np.arange(len(n_levels)), n_levels)
        self.header = starts + len(starts)
        self.within = np.arange(starts[-1]) - starts[self.feature]
        cells = np.empty((len(X), len(features)), np.int32)
        for column, j in zip(cells.T, features, strict=True):
            x = X[:, j]
            column[:] = np.where((0 <= x) & (x < n_levels[j]), starts[j] + x, starts[-1])
        super().__init__(cells=cells, features=features, n_features=len(features))
        self.set(starts=np.unique(starts), scores=np.empty(starts[-1]))
        self.reserve(sums=3 * int(starts[-1]) + 3, origin=len(features))

    def learn(self, data: Dataset, weights: Floats, seed: int) -> Ints:
        """Order the levels from a bag's distinct rows, and give `PackedTree.positions`."""
        rows, k = np.flatnonzero(weights > 0), data.n_classes
        y = data.y[rows]
        if k:
            y = rng.normal(rng.fold_in(seed, rng.CLASSES), np.arange(k, dtype="u8"))[y]
        elif seed % 2:  # a level on a threshold goes left, so left must not always mean low
            y = -y
        self.set(rows=rows, y=y, n_rows=len(rows), key=rng.fold_in(seed, rng.LEVELS))
        self.sums[:] = 0
        _score_levels(self)
        positions = np.concatenate([self.header, self.within], dtype=np.int32)
        positions[len(self.header) :][np.lexsort((self.scores, self.feature))] = self.within
        return positions


@entry
def _score_levels(order: LevelOrder) -> int:
    """Draw each level's effect from its posterior, as `rfcourse.core.levels` does."""
    starts, sums, d = order.starts, order.sums, order.n_features
    for j in range(d):
        for i in range(order.n_rows):
            order.origin[j] = order.y[i]
            if order.cells[order.rows[i] * d + j] < starts[d]:
                break
    for i in range(order.n_rows):
        cells, target = after(order.cells, order.rows[i] * d), order.y[i]
        for j in range(d):
            level, y = after(sums, 3 * cells[j]), target - order.origin[j]
            level[0], level[1], level[2] = level[0] + 1, level[1] + y, level[2] + y * y

    for j in range(d):
        n, total, squares, k, singles, explained, pairs = 0.0, 0.0, 0.0, 0, 0, 0.0, 0.0
        for i in range(starts[j], starts[j + 1]):
            count, part = sums[3 * i], sums[3 * i + 1]
            n, total, squares = n + count, total + part, squares + sums[3 * i + 2]
            explained += part * part / max(count, 1.0)
            k, singles, pairs = k + (count > 0), singles + (count == 1), pairs + count * count
        squares, explained = squares - total * total / n, explained - total * total / n
        within = max((squares - explained) / (n - k), 1e-9 * squares / n)
        chance = within * (1 + 2 * math.sqrt(2 / (k - 1) + 2 / (n - k)))
        between = (explained - (k - 1) * chance) / (n - pairs / n)
        informative = k > 1 and 2 * singles <= n and squares > 0 and between > 0
        key = in_lane(fold_in(order.key, order.features[j], lane_numbers()), 0)
        for i in range(starts[j], starts[j + 1]):
            u = uniform(key, 3 * (i - starts[j]), lane_numbers())
            order.scores[i] = noise = 2 * (in_lane(u, 0) + in_lane(u, 1) + in_lane(u, 2)) - 3
            if informative:
                trust = sums[3 * i] * between / (sums[3 * i] * between + within)
                effect = sums[3 * i + 1] / max(sums[3 * i], 1.0) - total / n
                order.scores[i] = trust * effect + math.sqrt((1 - trust) * between) * noise
    return 0
