"""The weighted table [1, X, y], shifted to its middle and read a block of rows at a time."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linbook.arrays import EPS, Array, Indexes

BLOCK_CELLS = 40_000  # a block and its temporaries stay in the processor's cache
SAMPLE_ROWS = 500  # enough to find the middle of a column to a twentieth of its sd
NEAR_ZERO = 0.1  # a squared mean under this share of the mean square costs no digits


class Block(NamedTuple):
    """Some rows of Z. `ones` holds the roots of their weights, with or without an intercept."""

    ones: Array
    X: Array
    y: Array


class Design:
    """Z = [A, b] = √W([1, X, y] − shift), never held whole. With no intercept it is √W[X, y].

    The weights are positive. `precision` is the relative rounding error of each column of X as
    it was stored, which is more than EPS for float32.

    The shift stops a column far from zero from looking like the column of ones. It need not be
    the exact mean, because the ones stay in A and take up the difference. If every column is near
    zero already, X is not shifted, and so not copied.
    """

    def __init__(
        self,
        X: Array,
        y: Array,
        fit_intercept: bool,
        weights: Array | None = None,
        precision: Array | float = EPS,
    ) -> None:
        self.X, self.y, self.n_rows, self.n_ones = X, y, len(y), int(fit_intercept)
        self.weights = np.ones(len(y)) if weights is None else weights
        self.is_weighted = weights is not None and bool(np.any(weights != 1))
        self.total_weight = float(self.weights.sum())
        self.precision = np.full(X.shape[1], precision)
        self.shift = np.zeros(self.n_ones + X.shape[1] + 1)
        self.is_wide = len(self.shift) - 1 > self.n_rows  # then ZᵀZ would be larger than Z
        if fit_intercept:
            # With weights, a few rows may decide the middle, so a sample would not find it.
            rows = slice(None, None, 1 if self.is_weighted else 1 + self.n_rows // SAMPLE_ROWS)
            sample, weights = X[rows], self.weights[rows]
            means = weights / weights.sum() @ sample
            self.shift[-1] = (weights * y[rows]).sum() / weights.sum()
            if self.is_wide or self.is_weighted or _is_far_from_zero(sample, means):
                self.shift[1:-1] = means

    def with_rows(self, rows: Indexes) -> "Design":
        """The design of some of the rows, shifted to their own middle."""
        X, y, weights = self.X[rows], self.y[rows], self.weights[rows]
        return Design(X, y, bool(self.n_ones), weights, self.precision)

    def with_columns(self, columns: Indexes) -> "Design":
        """The design of some columns of A, the ones included, shifted just as they are here."""
        kept = columns[self.n_ones :] - self.n_ones
        part = Design(
            self.X[:, kept], self.y, bool(self.n_ones), self.weights, self.precision[kept]
        )
        part.shift = np.append(self.shift[columns], self.shift[-1])
        return part

    def weights_of(self, rows: Indexes | None) -> Array:
        """The weights of some or all of the rows, only for reading."""
        if rows is None:
            return self.weights
        return self.weights[rows] if self.is_weighted else np.ones(len(rows))

    def blocks(self, rows: Indexes | None = None) -> Iterator[Block]:
        """Some or all of the rows of Z. A block is only for reading."""
        which, shift = slice(None) if rows is None else rows, self.shift[self.n_ones : -1]
        ones, y, is_shifted = self.weights_of(rows), self.y[which] - self.shift[-1], shift.any()
        if self.is_weighted:
            ones = np.sqrt(ones)
            y *= ones
        for part in self._slices(len(y)):
            X = self.X[part] if rows is None else self._take(rows[part])
            if is_shifted:
                X = X - shift
            if self.is_weighted:
                X = X * ones[part, None]
            yield Block(ones[part], X, y[part])

    def raw_blocks(self) -> Iterator[tuple[Array, Array]]:
        """The rows of [1, X, y], neither shifted nor weighted, and their weights."""
        for part in self._slices(self.n_rows):
            X, y = self.X[part], self.y[part]
            yield np.column_stack([np.ones((len(y), self.n_ones)), X, y]), self.weights[part]

    def gram_of(self, rows: Indexes | None = None) -> Array:
        """ZᵀZ over some or all of the rows."""
        p = self.X.shape[1]
        inner, edges, corners = np.zeros((p, p)), np.zeros((2, p)), np.zeros((2, 2))
        for ones, X, y in self.blocks(rows):
            outer = np.array([ones, y])
            inner += X.T @ X
            edges += outer @ X
            corners += outer.dot(outer.T)
        gram, ends = np.empty((p + 2, p + 2)), np.s_[:: p + 1]
        gram[1:-1, 1:-1], gram[ends, ends] = inner, corners
        gram[ends, 1:-1], gram[1:-1, ends] = edges, edges.T
        return gram[1 - self.n_ones :, 1 - self.n_ones :]

    @cached_property
    def gram(self) -> Array:
        """ZᵀZ."""
        return self.gram_of()

    @cached_property
    def norms(self) -> Array:
        """The length of each column of Z."""
        if not self.is_wide:
            return np.sqrt(self.gram.diagonal())
        ((ones, X, y),) = self.blocks()
        squares: Array = np.r_[[ones @ ones] * self.n_ones, np.einsum("ij,ij->j", X, X), y @ y]
        return np.sqrt(squares)

    def _take(self, rows: Indexes) -> Array:
        """`take` is quicker than indexing, but copies all of an X that is stored by column."""
        return self.X.take(rows, axis=0) if self.X.flags.c_contiguous else self.X[rows]

    def _slices(self, n_rows: int) -> Iterator[slice]:
        """A block has several times more rows than columns, or its products would be slow."""
        least_height = max(BLOCK_CELLS // len(self.shift), 4 * len(self.shift))
        n_blocks = max(n_rows // least_height, 1)
        height = max(math.ceil(n_rows / n_blocks), 1)
        return (slice(start, start + height) for start in range(0, n_rows, height))


def _is_far_from_zero(sample: Array, means: Array) -> bool:
    return bool(np.any(len(sample) * means**2 >= NEAR_ZERO * np.einsum("ij,ij->j", sample, sample)))
