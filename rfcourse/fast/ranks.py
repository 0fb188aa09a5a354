"""Rank each feature once for the whole forest, so that nodes work on small whole numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import int32, int64, uint8, uint32, uint64

from rfcourse.core.data import Bools, Dataset, Floats, Ints
from rfcourse.fast.compiler import entry, kernel
from rfcourse.fast.memory import Bytes, Int32s, Int64s, Reals, Struct, after, view
from rfcourse.fast.nonzeros import Nonzeros, list_nonzeros
from rfcourse.fast.sorting import bit_length

_BLOCK = 2**16  # values ranked in one go: few enough to stay in the processor's cache
_ROWS = 1024  # moved in one go
_UNALIGNED = 25  # bits that lie within four bytes, wherever in the first they start


@dataclass(frozen=True, eq=False)
class Ranks:
    """Each value's place among its feature's distinct values, from 0. Nothing is merged.

    ``table`` has a row of bytes for each row. Feature j's rank starts at ``first_bit[j]``, and has
    only the bits that it needs, those of ``mask[j]``. A level's rank is its number, and a missing
    value's is its feature's ``top``, which is above all others.
    """

    X: Floats
    n_levels: Ints
    table: Ints
    first_bit: Ints
    mask: Ints
    top: Ints
    has_missing: Bools
    nonzeros: Nonzeros | None


@dataclass(frozen=True, eq=False)
class RankedDataset(Dataset):
    """A training set that carries its ranks."""

    ranks: Ranks | None = None


class Block(Struct):
    """The columns of X from ``first`` to ``end``, on their way into the table of ranks."""

    n_rows: int
    first: int
    end: int
    values: Reals
    in_order: Reals
    slots: Int32s  # a hash table, from a value to its rank
    n_levels: Int32s
    top: Int32s
    first_bit: Int64s  # one more than the features: the last is the bits in a row
    mask: Int32s
    table: Bytes
    row_bytes: int


def rank_features(X: Floats, n_levels: Ints, has_missing: Bools, needed: bool) -> Ranks:
    """Rank the columns of a checked ``X``. If that is not ``needed``, the table is empty."""
    (n, d), nonzeros = X.shape, list_nonzeros(X, n_levels)
    if needed and nonzeros and nonzeros.lengths.max() < 2**_UNALIGNED:
        return Ranks(X, n_levels, *nonzeros.rank(n), has_missing, nonzeros)
    first_bit, mask, top = np.zeros(d + 1, int64), np.zeros(d, int32), np.zeros(d, int32)
    block = Block(n_rows=n, n_levels=n_levels, first_bit=first_bit, mask=mask, top=top)
    step, widest = max(2, _BLOCK // n), max(n, int(n_levels.max())).bit_length()
    widest += 7 * (widest > _UNALIGNED)
    block.reserve(values=n * step, in_order=n * step, slots=4 * n)
    # Only the pages that are used take up memory. Even the last rank is read from four bytes.
    room = np.empty((n + 4) * (d * widest // 8 + 1) if needed else 0, uint8)
    table: Ints = np.zeros((n + 4, 0), uint8)
    for first in range(0, d if needed else 0, step):
        end = min(first + step, d)
        if (bits := int(first_bit[first]) + (end - first) * widest) > 8 * table.shape[1]:
            likely = min(int(mask.max()).bit_length() + 2, widest)  # for each column to come
            table = _resize_rows(table, bits + (d - end) * likely, room)
        values, in_order = block.values[: (end - first) * n], block.in_order[: (end - first) * n]
        values.reshape(-1, n)[:] = X[:, first:end].T
        if has_missing[first:end].any():
            np.fmin(values, np.inf, out=values)  # which makes NaN the highest
        in_order[:] = values
        in_order.reshape(-1, n).sort()
        block.set(first=first, end=end, table=table, row_bytes=table.shape[1])
        _rank(block)
    if first_bit[d] < 7 * table.shape[1]:  # so that more rows fit in the processor's cache
        table = _resize_rows(table, int(first_bit[d]), room)
    return Ranks(X, n_levels, table, first_bit, mask, top, has_missing, nonzeros)


def _resize_rows(table: Ints, bits: int, room: Ints) -> Ints:
    """Lengthen or shorten the rows of a table at the start of ``room``, with no second copy."""
    row_bytes, starts = (bits + 7) // 8, range(0, len(table), _ROWS)
    resized = room[: len(table) * row_bytes].reshape(-1, row_bytes)
    for first in reversed(starts) if row_bytes > table.shape[1] else starts:
        rows, to = table[first : first + _ROWS, :row_bytes].copy(), resized[first : first + _ROWS]
        to[:, : rows.shape[1]], to[:, rows.shape[1] :] = rows, 0
    return resized


@kernel
def find_slot(slots: Any, bits: int, distinct: Any, x: Any) -> Any:
    """Give the slot that holds the rank of ``x[0]``, or else the first that is free."""
    code = view(x, uint64)[0] << uint64(1)  # without its sign, since 0 is also -0
    slot = int64((code ^ code >> uint64(32)) * uint64(0x9E3779B97F4A7C15) >> uint64(64 - bits))
    while slots[slot] >= 0 and distinct[slots[slot]] != x[0]:
        slot = slot + 1 & (1 << bits) - 1
    return slot


@entry
def _rank(block: Block) -> int:
    """Fill in some columns, each starting where the last one ends."""
    n, slots = block.n_rows, block.slots
    for j in range(block.first, block.end):
        values, n_levels = after(block.values, (j - block.first) * n), block.n_levels[j]
        distinct, count, last = after(block.in_order, (j - block.first) * n), 0, np.nan
        for i in range(n):
            distinct[count] = x = distinct[i]
            count, last = count + (x != last), x
        bits = bit_length(max(2 * count, min(16 * count, n)))
        for slot in range(1 << bits):
            slots[slot] = -1
        for rank in range(count):
            slots[find_slot(slots, bits, distinct, after(distinct, rank))] = rank
        block.top[j] = n_levels if n_levels else count - (last == np.inf)
        bit, width = block.first_bit[j], bit_length(max(n_levels, count - 1, 1))
        bit += -bit % 8 * (width > _UNALIGNED)
        block.first_bit[j], block.first_bit[j + 1], block.mask[j] = bit, bit + width, ~(-1 << width)
        for i in range(n):
            rank = slots[find_slot(slots, bits, distinct, after(values, i))]
            rank = int(min(values[i], n_levels)) if n_levels else rank
            view(after(block.table, i * block.row_bytes + bit // 8), uint32)[0] |= rank << bit % 8
    return 0
