"""The values that are not zero in a table that is mostly zeros, listed feature by feature."""

from typing import NamedTuple

import numpy as np

from rfcourse.core.data import Floats, Ints
from rfcourse.fast.sorting import stable_argsort

SPARSE = 0.07  # the greatest share of nonzero values at which listing them pays
UNUSABLE = 2**40  # a length that no search will choose to read


class Nonzeros(NamedTuple):
    """Feature j's ``values`` begin at ``starts[j]``, sorted, with their ``rows`` beside them.

    The search takes zero for the lowest value. So a feature with levels, or with a negative or
    missing value, has `UNUSABLE` for its length.
    """

    starts: Ints
    lengths: Ints
    rows: Ints
    values: Floats

    def rank(self, n_rows: int) -> tuple[Ints, Ints, Ints, Ints]:
        """Give the table, first bits, masks and tops of `Ranks`, if all lists are usable."""
        features = np.repeat(np.arange(len(self.lengths)), self.lengths)
        new = (np.diff(self.values, prepend=0) != 0) | (np.diff(features, prepend=-1) != 0)
        n_distinct = np.append(0, np.cumsum(new))
        top = 1 + np.diff(n_distinct[self.starts]).astype(np.int32)
        widths = np.frexp(top - 1)[1]  # bit lengths
        first_bit = np.append(0, np.cumsum(widths, dtype=np.int64))
        words = np.zeros((n_rows, first_bit[-1] // 32 + 2), np.uint32)
        word, shift = np.divmod(first_bit[features], 32)
        word += self.rows.astype(np.int64) * words.shape[1]
        ranks = (n_distinct[1:] - n_distinct[self.starts[features]]) << shift  # zero has rank 0
        for half in range(2):  # a rank may run over into the next word
            np.add.at(words.ravel(), word + half, (ranks >> 32 * half).astype(np.uint32))
        return words.view(np.uint8), first_bit, (2**widths - 1).astype(np.int32), top


def list_nonzeros(X: Floats, n_levels: Ints) -> Nonzeros | None:
    """Give the lists, or None if a sample of the rows shows too few zeros."""
    if np.mean(X[:: len(X) // 64 + 1] != 0) > SPARSE:
        return None
    rows, features = np.divmod(np.flatnonzero(X != 0), X.shape[1])
    values, lengths = X[rows, features], np.bincount(features, minlength=X.shape[1])
    order, starts = values.argsort(), np.append(0, np.cumsum(lengths))
    order = order[stable_argsort(features[order], X.shape[1])]
    lengths[features[~(values > 0)]] = lengths[n_levels > 0] = UNUSABLE
    return Nonzeros(starts, lengths, rows[order].astype(np.int32), values[order])
