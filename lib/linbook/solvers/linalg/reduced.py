"""A regression reduced to the few rows that its penalised fits depend on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas

from linbook.arrays import Array
from linbook.solvers.linalg import qr, rank
from linbook.solvers.linalg.design import Design


@dataclass(frozen=True)
class Reduced:
    """With the intercept at its best, RSS = ‖z − Aβ‖² + a constant, for β on the fitted scale.

    A has the columns of X, centred, weighted and divided by `scale`, but at most min(n, p) rows:
    it is a rotation of them. Every length and dot product is as it was, so any solver may use
    (A, z) in place of (X, y), whatever the number of rows.
    """

    A: Array
    z: Array
    shift: Array  # the means of [X, y] are shift + offset, whose sum would round the offset away
    offset: Array
    scale: Array
    norms: Array  # of the columns of A
    tolerance: Array  # how far rounding may have moved each column of A
    condition: float  # as for `Cholesky`; infinite if it is large or not known
    known_gram: Array | None = None  # AᵀA, if A was found from it

    @property
    def x_mean(self) -> Array:
        """The mean of each column of X, or zeros if there is no intercept."""
        return (self.shift + self.offset)[:-1]

    @property
    def is_wide(self) -> bool:
        """Whether A has more columns than rows. If not, it is triangular."""
        return len(self.A) < len(self.norms)

    @cached_property
    def gram(self) -> Array:
        """The smaller of AᵀA and AAᵀ."""
        if self.known_gram is not None:
            return self.known_gram
        return self.A @ self.A.T if self.is_wide else self.A.T @ self.A

    @cached_property
    def relations(self) -> rank.Collinearity:
        """Which columns are combinations of others."""
        return rank.find(self.A, self.tolerance)

    def in_original_units(self, coefs: Array) -> tuple[Array, Array]:
        """The coefficients and the intercept of one fit, or of a row of fits."""
        coefs = coefs / self.scale if np.any(self.scale != 1) else coefs
        return coefs, np.asarray(self.shift[-1] + self.offset[-1] - coefs @ self.x_mean)


def reduce(design: Design, standardize: bool = False, gram: Array | None = None) -> Reduced:
    """The reduced form of a design. Pass ZᵀZ if it is at hand."""
    if not design.is_wide:
        return from_qr(qr.factor(design, gram), design, design.weights, standardize)
    # Nothing is gained by factoring. One reflection gathers the ones into the first row.
    ((ones, X, y),) = design.blocks()
    X, offset = np.require(X, requirements=["C", "OWNDATA"]), np.zeros(X.shape[1] + 1)
    if design.n_ones:
        unit, length = ones / design.total_weight**0.5, design.total_weight**0.5
        offset = np.append(unit @ X, unit @ y) / length
        along = (np.append(X[0], y[0]) + length * offset) / (1 + unit[0])
        X, y = X[1:], y[1:] - unit[1:] * along[-1]
        if len(X):
            X = blas.dger(-1.0, along[:-1], unit[1:], a=X.T, overwrite_a=True).T
    return _scaled(X, y, offset, np.inf, design, design.weights, standardize)


def unreflect(rows: Array, design: Design) -> Array:
    """From the rows of a wide A, or any combinations of its columns, back to the centred rows."""
    if not design.n_ones:
        return rows
    unit = np.sqrt(design.weights / design.total_weight)
    first = -unit[1:] @ rows
    return np.vstack([first, rows + np.outer(unit[1:], first / (1 + unit[0]))])


def from_qr(factors: qr.QR, design: Design, weights: Array, standardize: bool) -> Reduced:
    """The reduced form of the design's rows that have these factors and these weights.

    The first row of R belongs to the ones, and holds the means. The rest is the centred problem.
    """
    (R, projected, condition, _, gram), n_ones = factors, design.n_ones
    offset = np.append(R[0, 1:], projected[0]) / R[0, 0] if n_ones else np.zeros(len(R) + 1)
    A, z = R[n_ones:, n_ones:].copy("K"), projected[n_ones:]
    if gram is not None:
        gram = gram[n_ones:, n_ones:] - R[:n_ones, n_ones:].T.dot(R[:n_ones, n_ones:])
    return _scaled(A, z, offset, condition, design, weights, standardize, gram)


def _scaled(
    A: Array,
    z: Array,
    offset: Array,
    condition: float,
    design: Design,
    weights: Array,
    standardize: bool,
    gram: Array | None = None,
) -> Reduced:
    """Scale A and its `gram` in place, and zero any column that is constant but for rounding."""
    shift, norms = design.shift[design.n_ones :], np.sqrt(np.einsum("ij,ij->j", A, A))
    tolerance = rank.tolerances((shift + offset)[:-1], norms, weights, design.precision)
    if not np.all(norms / condition > rank.CLEAR_MARGIN * tolerance):
        condition, gram = np.inf, None  # a column may be zeroed below
    is_constant, scale = norms <= tolerance, np.ones(len(norms))
    if standardize and design.n_ones:
        scale = np.where(is_constant, 1.0, norms / weights.sum() ** 0.5)
    elif standardize:  # A is not centred, so its lengths are not the sds
        scale = standard_scaling(design.X, weights, design.precision)[1]
    if standardize:
        A /= scale
    if standardize and gram is not None:
        gram /= np.outer(scale, scale)
    A[:, is_constant], norms[is_constant] = 0.0, 0.0
    return Reduced(A, z, shift, offset, scale, norms / scale, tolerance / scale, condition, gram)


def standard_scaling(X: Array, weights: Array, precision: Array) -> tuple[Array, Array]:
    """Each column's mean and population sd, with 1 for the sd of one that is constant."""
    fractions = weights / weights.sum()
    sizes, origin = np.maximum(np.abs(X).max(axis=0), np.finfo(float).tiny), X[fractions.argmax()]
    relative = (X - origin) / sizes  # exactly zero if constant, and safe to square
    middle = fractions @ relative
    relative -= middle
    means, sds = origin + middle * sizes, np.sqrt(fractions @ np.square(relative, out=relative))
    varies = sds > rank.tolerances(means / sizes, sds, fractions, precision)
    return means, np.where(varies, sds * sizes, 1.0)
