"""Ridge regression: minimise ½RSS + λΣβ², or ½RSS subject to Σβ² ≤ s.

Chapter 4 derives it, after Hoerl and Kennard (1970). It has a formula, so `textbook/` has no
iteration for it. There are two routes:

    cholesky           solve (XᵀX + 2λI)β = Xᵀy for one λ, if the condition number is small
    eigh, svd, jacobi  decompose X = U diag(d) Vᵀ; then β = Σ vₖ dₖ(uₖᵀy) / (dₖ² + 2λ) for any λ

`linalg/svd.py` chooses among the three decompositions, and `scorer` chooses how to cross-validate.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import brentq

from linbook.arrays import EPS, Array
from linbook.solvers.cross_validation import CrossValidation, Curve
from linbook.solvers.folds import LeaveOneOut
from linbook.solvers.linalg import cholesky
from linbook.solvers.linalg.cholesky import CONDITION_LIMIT
from linbook.solvers.linalg.design import Design
from linbook.solvers.linalg.reduced import Reduced
from linbook.solvers.linalg.svd import Spectrum, decompose
from linbook.solvers.ridge import leave_one_out, rotation, tridiagonal

LARGEST_SHIFT = 1e200  # of a diagonal, so that its factor and inverse stay within float64
GRID_SHRINKAGE = 1e3  # the default grid runs from shrinking by this factor to by its reciprocal


class Fit(NamedTuple):
    """β at one λ, its degrees of freedom without the intercept, and the name of its route."""

    lam: float
    coef: Array
    df: float
    solver: str


def penalised(problem: Reduced, lam: float) -> Fit:
    """The fit at one λ. At λ = 0 it is the least-squares fit of least norm."""
    if 0 < lam < LARGEST_SHIFT and (problem.is_wide or problem.condition <= CONDITION_LIMIT):
        R, condition = cholesky.cholesky(problem.gram + 2 * lam * np.eye(len(problem.A)))
        if condition <= CONDITION_LIMIT:
            return _solve_cholesky(problem, lam, R)
    return solve_svd(decompose(problem), lam)


def constrained(problem: Reduced, s: float) -> Fit:
    """The fit at which Σβ² = s, or least squares if that meets the constraint."""
    spectrum = decompose(problem)
    return solve_svd(spectrum, _penalty_for(spectrum, s))


def _solve_cholesky(problem: Reduced, lam: float, R: Array) -> Fit:
    """From RᵀR = AᵀA + 2λI, or AAᵀ + 2λI for wide data. It is twice as quick on 2,000 × 1,000."""
    A, z = problem.A, problem.z
    coef = cholesky.solve(R, z) @ A if problem.is_wide else cholesky.solve(R, z @ A)
    products = lapack.dpotri(R)[0] * problem.gram  # the upper half of the hat matrix's trace
    return Fit(lam, coef, float(2 * products.sum() - products.trace()), "cholesky")


def solve_svd(spectrum: Spectrum, lam: float) -> Fit:
    """Accurate for any columns, and nearly free once the decomposition is at hand."""
    df = float(np.sum(spectrum.d**2 / (spectrum.d**2 + 2 * lam)))
    return Fit(lam, coefficients(spectrum, np.array([lam]))[0], df, spectrum.solver)


def coefficients(spectrum: Spectrum, lams: Array) -> Array:
    """β for each λ, a row each."""
    return spectrum.combine(spectrum.shrunken(lams))


def _penalty_for(spectrum: Spectrum, s: float) -> float:
    """The λ at which Σβ² = s: 0 if least squares meets the constraint, and infinity if s = 0."""

    def length(lam: float) -> float:
        return float(np.linalg.norm(spectrum.shrunken(np.array([lam]))))

    if length(0) <= s**0.5:
        return 0.0
    if s == 0:
        return np.inf
    # At the first of these, λ is lost in rounding. At the second, ‖β‖ is under half of √s.
    ends = [EPS * spectrum.d[-1] ** 2 / 16, np.linalg.norm(spectrum.d * spectrum.g) / s**0.5]
    low, high = np.log(ends)
    log_lam = brentq(lambda t: length(float(np.exp(t))) / s**0.5 - 1, low, high, xtol=1e-14)
    return float(np.exp(log_lam))


def penalty_range(spectrum: Spectrum) -> tuple[float, float]:
    """From a λ that shrinks every direction almost to zero, to one that hardly touches any."""
    d = spectrum.d if len(spectrum.d) else np.ones(1)
    return GRID_SHRINKAGE * d[0] ** 2 / 2, d[-1] ** 2 / 2 / GRID_SHRINKAGE


def scorer(data: CrossValidation, spectrum: Spectrum) -> Callable[[Array], Curve]:
    """The function from penalties to their held-out error. `spectrum` is that of all the rows."""
    design, is_loo = data.design, isinstance(data.folds, LeaveOneOut)
    # Scaling inside each fold changes the penalty from fold to fold, which no rotation can do.
    would_help = (is_loo or design.is_wide) and not data.standardize
    if not (would_help and rotation.is_accurate(data.whole, spectrum)):
        return partial(data.curve, _fold_paths)
    if is_loo:
        return partial(leave_one_out.curve, design, data.whole, spectrum)
    return partial(_with_rotated_columns(data, spectrum).curve, _fold_paths)


def _with_rotated_columns(data: CrossValidation, spectrum: Spectrum) -> CrossValidation:
    """XV for a wide X. No prediction changes, and on 200 × 5,000 it is 3 times quicker."""
    design = data.design
    ((ones, U, _),) = rotation.rotated_blocks(design, data.whole, spectrum)
    narrow = Design(U * spectrum.d / ones[:, None], design.y, bool(design.n_ones), design.weights)
    return CrossValidation(narrow, data.folds, standardize=False)


def _fold_paths(folds: list[Reduced], lams: Array) -> list[Array]:
    return [_fold_path(fold, lams) for fold in folds]


def _fold_path(problem: Reduced, lams: Array) -> Array:
    """β alone needs no singular vectors, and a tridiagonal form is 1.5 times quicker."""
    if len(problem.A) >= tridiagonal.FEWEST_ROWS:
        form = tridiagonal.Tridiagonal(problem)
        if form.is_accurate():
            return form.solve(lams)
    return coefficients(decompose(problem), lams)
