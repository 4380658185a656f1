"""A first guess at the inverse Hessian for L-BFGS, from a sample of the rows."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from linbook.arrays import Array
from linbook.solvers.linalg import cholesky
from linbook.solvers.logistic.likelihood import Likelihood, Point

COLUMNS_PER_STEP = 40  # a Hessian of this many columns costs about as much as one step
SAMPLE_ROWS_A_COLUMN = 32  # with a tenth of all rows, that gains most of a digit at each step
LEAST_SAMPLE = 200  # rows, which cost next to nothing
FIRST_SAMPLE = 4  # how many times smaller the first sample is
CHEAP_SAMPLE = 2  # steps. A sample that costs more is not worth taking before the first step
STEP_OVERHEAD = 300_000  # NumPy's calls in a step take as long as its passes over so many cells
STALE = 1.0  # once the log odds have moved this far on average, the curvature is another
LEAST_CURVATURE = 1e-6  # in a column of size 1, which keeps the preconditioner regular
DAMPING = 1e-10  # of its diagonal, so that rounding cannot make it indefinite
LEAST_PIVOT = 1e-4  # of its diagonal entry. A smaller one keeps few digits in single precision
TINY = float(np.finfo(float).tiny)  # added to a divisor that may have underflowed


class Preconditioner:
    """The Hessian's diagonal, or else a sampled Hessian for each row of the coefficients."""

    def __init__(self, likelihood: Likelihood, ridge: Array, point: Point) -> None:
        (n, d), sizes = likelihood.A.shape, likelihood.sizes
        self.likelihood, self.ridge = likelihood, np.maximum(ridge, LEAST_CURVATURE * sizes**2)
        self.stride = n / (SAMPLE_ROWS_A_COLUMN * d + LEAST_SAMPLE + n / 10)
        self.cost = d / max(self.stride, 1) / COLUMNS_PER_STEP  # of a sample, in steps
        self.diagonal = n * sizes**2 / 4 + self.ridge
        self.roots: list[Array] = []
        # The curvature will soon change, so all classes share one small sample, if it is cheap.
        if self.cost < CHEAP_SAMPLE * (1 + STEP_OVERHEAD / (n * d)):
            curvatures, self.sampled_at = self._curvatures(point), point.log_odds
            root = self._sampled_root(curvatures.mean(axis=0), FIRST_SAMPLE * self.stride)
            self.roots = [root] * len(curvatures)

    def is_stale(self, point: Point) -> bool:
        """Whether it has no sample from near this point, to judge by a thousand rows."""
        if not self.roots:
            return True
        some = np.s_[:, :: 1 + len(self.likelihood.A) // 1000]
        changes = np.abs(point.log_odds[some] - self.sampled_at[some])
        return bool(changes.sum() > STALE * changes.size)

    def sample(self, point: Point) -> None:
        """Take the curvature at this point."""
        self.roots = [self._sampled_root(row, self.stride) for row in self._curvatures(point)]
        self.sampled_at = point.log_odds

    def solve(self, gradient: Array) -> Array:
        """Solve for each row of coefficients by itself, and turn the result into log odds."""
        if not self.roots:
            return np.asarray(gradient / self.diagonal)
        if len(self.roots) == 1:
            return cholesky.solve(self.roots[0], gradient[0])[None]
        first = cholesky.solve(self.roots[0], -gradient.sum(axis=0))
        later = zip(self.roots[1:], gradient, strict=True)
        return np.array([cholesky.solve(R, row) - first for R, row in later])

    def _curvatures(self, point: Point) -> Array:
        """The weight of each row of A in the Hessian of each row of the coefficients."""
        residuals, K = point.residuals, self.likelihood.n_classes
        # A residual's size is wp or w(1 − p). Either gives wp(1 − p), to the digits needed here.
        sizes = np.abs(residuals if K == 2 else np.vstack([residuals.sum(axis=0), residuals]))
        curvatures: Array = sizes * np.abs(1 - sizes / (self.likelihood.weights + TINY))
        # The factor makes up for the terms between classes, exactly so if all are equally likely.
        return curvatures if K == 2 else curvatures * (K / (K - 1))

    def _sampled_root(self, curvatures: Array, stride: float) -> Array:
        """The root from about one row in `stride`, each as likely as its curvature says.

        A sample is right to only a digit or two, so single precision is enough unless some column
        is nearly a combination of others.
        """
        quota = stride * curvatures.mean() + TINY
        drawn = np.floor(curvatures.cumsum() / quota)
        rows = np.flatnonzero(drawn > np.append(0.0, drawn[:-1]))
        weights = np.maximum(curvatures[rows], quota)
        with np.errstate(all="ignore"):  # an overflow makes the pivot NaN
            R, least_pivot = _root(self.likelihood.rounded.A[rows], weights, self.ridge)
        if least_pivot > LEAST_PIVOT:
            return R
        R, least_pivot = _root(self.likelihood.A[rows], weights, self.ridge)
        return R if least_pivot > 0 else np.diag(np.sqrt(self.diagonal))


def _root(sample: Array, weights: Array, ridge: Array) -> tuple[Array, float]:
    """R and its least pivot, from rows that it overwrites and in their precision."""
    sample *= np.sqrt(weights).astype(sample.dtype)[:, None]
    hessian = sample.T @ sample
    diagonal = ((1 + DAMPING) * hessian.diagonal() + ridge).astype(sample.dtype)
    np.fill_diagonal(hessian, diagonal)
    factor: Any = lapack.spotrf if sample.dtype == np.float32 else lapack.dpotrf
    R, failed = factor(hessian.T, overwrite_a=True)
    return R, 0.0 if failed else float(np.min(R.diagonal() ** 2 / diagonal))
