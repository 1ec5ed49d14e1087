"""Products of matrices at a few given cells, for less than the whole product would cost."""

import numpy as np

from recommender.numeric.arrays import Floats, Rows, Sparse, positions, rows_of, scaled_rows

_BINS = 16  # for terms outside the cells: with a single one, each addition would wait for the last


def sparse_products(cells: Sparse, left: Sparse, right: Sparse, group_of: Rows, groups: int) -> Floats:
    """Groups by the stored cells: `left @ right` there, over only those columns of `left` that are in the group."""
    height, width = cells.shape
    slots = np.tile(cells.nnz + np.arange(width, dtype=np.int32) % _BINS, height)
    slots[positions(cells)] = np.arange(cells.nnz)
    group = group_of[left.indices]
    by_group = np.argsort(group, kind="stable")
    terms = scaled_rows(right, left.indices[by_group], left.data[by_group])
    terms.indices += np.repeat(rows_of(left)[by_group] * width, np.diff(terms.indptr))
    ends = terms.indptr[np.searchsorted(group[by_group], np.arange(groups + 1))]
    unsummed = Sparse((terms.data, slots.take(terms.indices, mode="wrap"), ends), (groups, cells.nnz + _BINS))
    return unsummed.toarray()[:, : cells.nnz]


def dense_products(cells: Sparse, left: Floats, right: Floats, groups: list[slice]) -> Floats:
    """Groups by the stored cells: `left @ right.T` there, over each group of columns."""
    used = np.zeros(len(right), bool)
    used[cells.indices] = True
    right = right.compress(used, axis=0)
    at = rows_of(cells) * len(right) + (np.cumsum(used) - 1).take(cells.indices)
    return np.array([(left[:, columns] @ right[:, columns].T).take(at) for columns in groups])
