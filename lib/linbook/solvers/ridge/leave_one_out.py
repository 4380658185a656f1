"""Ridge regression's error on each row when it is left out, rᵢ / (1 − hᵢ), from a single fit."""

from collections.abc import Iterator

import numpy as np

from linbook.arrays import EPS, Array, Mask
from linbook.solvers.cross_validation import Curve
from linbook.solvers.linalg.design import Design
from linbook.solvers.linalg.reduced import Reduced, reduce
from linbook.solvers.linalg.svd import EIGH_SPREAD, Spectrum, decompose
from linbook.solvers.ridge.rotation import rotated_blocks

NEAR_ONE = 1e-6  # a smaller 1 − hᵢ has lost too many digits


def curve(design: Design, problem: Reduced, spectrum: Spectrum, lams: Array) -> Curve:
    """The leave-one-out error at each λ."""
    return Curve.over_rows(lams, _squared_errors(design, problem, spectrum, lams))


def _squared_errors(
    design: Design, problem: Reduced, spectrum: Spectrum, lams: Array
) -> Iterator[tuple[Array, Array]]:
    """Blocks of rows by λ, with their weights. Rows of leverage near 1 come last.

    Both rᵢ and 1 − hᵢ are summed as their least-squares value plus what shrinking adds, so that
    they keep their digits when the fit nearly interpolates.
    """
    d, g, n_ones = spectrum.d, spectrum.g, design.n_ones
    twice_lams = 2 * np.maximum(lams, EPS**2 * d.min(initial=1.0) ** 2)  # λ = 0 as a limit
    shrinkage = twice_lams / (d[:, None] ** 2 + twice_lams)
    shrunk_away, is_extreme, their_U, if_leverage_is_one = g[:, None] * shrinkage, [], [], []
    for ones, U, y in rotated_blocks(design, problem, spectrum):
        residual, squares, weights = y - U @ g, U * U, ones**2
        complement = 1 - n_ones * weights / design.total_weight - squares @ np.ones(len(d))
        extreme = (complement < NEAR_ONE) | (len(d) + n_ones == design.n_rows)
        residual[extreme], complement[extreme] = 0.0, 0.0
        errors, divisors = U @ shrunk_away, squares @ shrinkage
        errors += residual[:, None]
        divisors += complement[:, None]
        errors /= divisors * ones[:, None] if design.is_weighted else divisors
        errors *= errors
        yield (errors[~extreme], weights[~extreme]) if extreme.any() else (errors, weights)
        is_extreme.append(extreme)
        their_U.append(U[extreme])
        if_leverage_is_one.append(errors[extreme])

    is_extreme_row = np.concatenate(is_extreme)
    rows, others = np.flatnonzero(is_extreme_row), np.flatnonzero(~is_extreme_row)
    if not len(rows):
        return
    # Their formula needs a leverage of exactly 1: each row must take a direction with it, as an
    # outlier does not.
    rank_of_others = len(decompose(reduce(design.with_rows(others))).d) if len(others) else -n_ones
    is_accurate = _keeps_digits(np.concatenate(their_U), d, problem.is_wide)
    is_accurate &= rank_of_others + len(rows) == len(d)
    errors = np.concatenate(if_leverage_is_one)
    for i in np.flatnonzero(~is_accurate):
        errors[i] = _refitted(design, rows[i], lams) ** 2
    yield errors, design.weights[rows]


def _keeps_digits(U: Array, d: Array, is_wide: bool) -> Mask:
    """Whether the formula is accurate for each of these rows of leverage 1.

    It magnifies the rounding of U in a row that has little part in the directions of least d, at
    worst by the square of the spread of d. Only a wide table's U is accurate enough to say which
    rows those are, since it comes from the decomposition itself.
    """
    if not len(d) or d[0] <= EIGH_SPREAD * d[-1]:
        return np.ones(len(U), bool)
    return np.asarray(is_wide & (U**2 @ (d[-1] / d) ** 2 >= EIGH_SPREAD**-2))


def _refitted(design: Design, row: np.intp, lams: Array) -> Array:
    rest = reduce(design.with_rows(np.delete(np.arange(design.n_rows), row)))
    spectrum = decompose(rest)
    centred = np.append(design.X[row], design.y[row]) - rest.shift - rest.offset
    return np.asarray(centred[-1] - spectrum.combine(spectrum.shrunken(lams)) @ centred[:-1])
