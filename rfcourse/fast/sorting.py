"""Sorting, with no comparison whose outcome the processor must guess."""

from typing import Any

import numpy as np
from llvmlite.ir import IntType
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.cpython.unsafe.numbers import leading_zeros

from rfcourse.core.data import Ints
from rfcourse.fast.compiler import kernel
from rfcourse.fast.lanes import intrinsic, splat
from rfcourse.fast.memory import after

BLOCK = 8  # keys; two blocks fit in the processor's registers
FEW = 256 * BLOCK  # up to this many keys, a sorting network beats the radix sort
DIGIT_BITS = 11  # the widest digit whose counts stay in the fastest cache


def stable_argsort(keys: Ints, largest: int) -> Ints:
    """Order whole numbers from 0 to ``largest``. In 16 bits or fewer, NumPy uses a radix sort."""
    return keys.astype(np.min_scalar_type(largest)).argsort(kind="stable")


def _merge_exchange(n: int) -> Ints:
    """List the pairs that Batcher's network compares, to sort ``n``, a power of two, or fewer."""
    i, halves, stages = np.arange(n), n >> np.arange(1, n.bit_length()), []
    for p in halves:
        stages += [(i[i & p == 0], p), *((i[i & p == p], q - p) for q in halves if q > p)]
    pairs = np.vstack([np.column_stack([low, low + gap]) for low, gap in stages])
    return pairs[pairs[:, 1] < n].astype(np.uint8)


_pairs = _merge_exchange(FEW // BLOCK)
_networks = [_pairs.compress(_pairs[:, 1] < n, axis=0).ravel() for n in range(FEW // BLOCK + 1)]
NETWORKS, NETWORK_STARTS = np.concatenate(_networks), np.cumsum([0, *map(len, _networks)])


@intrinsic
def _sort_blocks(_: Any, blocks: Any) -> Any:
    """Sort one block, or merge two sorted ones, by a network written out in full."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        starts, steps = unpack_tuple(builder, values[0]), list(map(IntType(32), range(BLOCK)))
        at = [builder.gep(start, [step]) for start in starts for step in steps]
        # The network's last stages merge the even places with the odd ones.
        keys = [builder.load(place) for i in range(BLOCK) for place in at[i::BLOCK]]
        for i, j in _merge_exchange(len(keys)):
            if len(blocks) == 1 or (i + j) % 2:
                a, b, less = keys[i], keys[j], builder.icmp_signed("<", keys[i], keys[j])
                keys[i], keys[j] = builder.select(less, a, b), builder.select(less, b, a)
        for key, place in zip(keys, at, strict=True):
            builder.store(key, place)

    return types.void(blocks), build


@kernel
def sort_by_network(keys: Any, n: int, networks: Any, starts: Any) -> None:
    """Merge a fixed list of pairs of blocks. It suits any keys, so all lanes are sorted at once."""
    for i in range(BLOCK - 1):
        keys[n + i] = splat(2**31 - 1)
    n_blocks = (n + BLOCK - 1) // BLOCK
    for block in range(n_blocks):
        _sort_blocks((after(keys, BLOCK * block),))
    for pair in range(starts[n_blocks], starts[n_blocks + 1], 2):
        _sort_blocks((after(keys, BLOCK * networks[pair]), after(keys, BLOCK * networks[pair + 1])))


@kernel
def sort_by_digit(keys: Any, n: int, out: Any, shift: int, mask: int, buckets: Any) -> None:
    """Sort ``keys`` into ``out`` by one digit, keeping the order of equal digits."""
    for digit in range(mask + 1):
        buckets[digit] = 0
    for i in range(n):
        buckets[keys[i] >> shift & mask] += 1
    start = 0
    for digit in range(mask + 1):
        buckets[digit], start = start, start + buckets[digit]
    for i in range(n):
        key = keys[i]
        place = buckets[key >> shift & mask]
        out[place], buckets[key >> shift & mask] = key, place + 1


@kernel
def radix_sort(keys: Any, n: int, spare: Any, bits: int, buckets: Any) -> Any:
    """Sort by the ``bits`` above the lowest 32, last digit first. Gives where the keys end up."""
    widest = min(bit_length(n), DIGIT_BITS)
    passes = (bits + widest - 1) // widest
    for digit in range(passes):
        width = (bits + passes - 1) // passes
        sort_by_digit(keys, n, spare, 32 + digit * width, (1 << width) - 1, buckets)
        keys, spare = spare, keys
    return keys


@kernel
def bit_length(x: Any) -> int:
    return 64 - leading_zeros(np.int64(x))  # type: ignore[call-arg]
