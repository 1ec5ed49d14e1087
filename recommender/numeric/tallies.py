"""Count and group integer codes, in a fraction of the memory that a table's `group_by` takes."""

import numpy as np
from numpy.typing import NDArray

from recommender.numeric.arrays import Rows


def tally(codes: Rows, size: int) -> NDArray[np.int64]:
    """How often each code occurs. np.bincount would first copy them all to 64 bits."""
    counts = np.zeros(size, np.int64)
    np.add.at(counts, codes, 1)
    return counts


def runs(codes: Rows) -> tuple[Rows, Rows]:
    """An order that sorts the codes, and where its runs of equal ones begin and end, as a sparse matrix's `indptr`."""
    order = codes.argsort().astype(np.int32)
    codes = codes[order]
    is_end = np.ones(len(codes) + 1, bool)
    is_end[1:-1] = codes[1:] != codes[:-1]
    return order, np.flatnonzero(is_end).astype(np.int32)
