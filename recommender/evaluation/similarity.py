"""The textbook similarities, with none of Hallway's weighting. Each is 0 where nothing is known of either person."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from recommender.numeric.arrays import Floats, Rows, Sparse, holders, rows_of, scaled_rows, with_values

# Things that more than this share of people have are quicker to multiply as a dense matrix.
DENSE_SHARE = 1 / 16
TINY = np.float32(1e-12)

# Takes two lists of people, pair by pair; or a column of readers and None, for readers by everyone.
Similarity = Callable[[Rows, Rows | None], Floats]


class Products:
    """The dot products between the rows of a matrix of people by things."""

    def __init__(self, matrix: Sparse) -> None:
        self._matrix = matrix

    def __call__(self, ones: Rows, others: Rows | None) -> Floats:
        if others is not None:
            return np.asarray(self._matrix[ones].multiply(self._matrix[others]).sum(axis=1), np.float32)
        common, rare, rare_by_thing = self._parts
        own, shape = rare[ones.ravel()], (len(ones), self._matrix.shape[0])
        terms = scaled_rows(rare_by_thing, own.indices, own.data)
        # Leaving the terms to add up in the dense result is four times as quick as a sparse product.
        products: Floats = Sparse((terms.data, terms.indices, terms.indptr[own.indptr]), shape).toarray()
        if common.size:
            products += common[ones.ravel()] @ common.T
        return products

    @cached_property
    def _parts(self) -> tuple[Floats, Sparse, Sparse]:
        sizes = holders(self._matrix)
        is_common = sizes > DENSE_SHARE * self._matrix.shape[0]
        rare = self._matrix[:, np.flatnonzero(~is_common)]
        return self._matrix[:, np.flatnonzero(is_common)].toarray(), rare, sp.csr_array(rare.T)


def cosine(counts: Sparse) -> Similarity:
    lengths = np.sqrt(_sums(counts, 2)).clip(TINY)
    return Products(with_values(counts, counts.data / lengths[rows_of(counts)]))


def pearson(counts: Sparse) -> Similarity:
    """Over all the things that anybody has. Someone who is spread evenly over them correlates with nobody."""
    things = int(np.count_nonzero(holders(counts))) or 1
    means, squares = _sums(counts, 1) / things, _sums(counts, 2)
    scatter = squares - things * means**2
    scales = np.where(scatter > 1e-9 * squares, scatter.clip(TINY) ** -0.5, 0)
    products = Products(with_values(counts, counts.data * scales[rows_of(counts)]))
    shifts = (means * scales * np.sqrt(things)).astype(np.float32)
    return lambda ones, others: products(ones, others) - shifts[ones] * _of(shifts, others)


def jaccard(counts: Sparse) -> Similarity:
    """The size of the intersection over the size of the union."""
    products, sizes = _sets(counts)

    def similarity(ones: Rows, others: Rows | None) -> Floats:
        common = products(ones, others)
        return common / (sizes[ones] + _of(sizes, others) - common)

    return similarity


def dice(counts: Sparse) -> Similarity:
    """The size of the intersection over the mean size of the two sets."""
    products, sizes = _sets(counts)
    return lambda ones, others: 2 * products(ones, others) / (sizes[ones] + _of(sizes, others))


def _sets(counts: Sparse) -> tuple[Products, Floats]:
    # An empty set counts as one thing of its own, which spares dividing by zero.
    return Products(counts.sign()), np.diff(counts.indptr).clip(1).astype(np.float32)


def _sums(counts: Sparse, power: int) -> Floats:
    return np.bincount(rows_of(counts), counts.data.astype(np.float64) ** power, counts.shape[0]).astype(np.float64)


def _of(figures: Floats, others: Rows | None) -> Floats:
    return figures if others is None else figures[others]
