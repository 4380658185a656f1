"""L-BFGS, preconditioned by Hessians from a sample of the rows. A step costs O(npK).

Nocedal and Wright (2006), "Numerical Optimization", section 7.2.
"""

from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import blas, lapack

from linbook.arrays import Array
from linbook.solvers.linalg import cholesky
from linbook.solvers.logistic import line_search
from linbook.solvers.logistic.likelihood import Likelihood, Point
from linbook.solvers.logistic.penalties import L2

Preconditioner = Callable[[Array], Array]
History = deque[tuple[Array, Array]]

MEMORY = 50  # pairs of a step and its change in the gradient
LEAST_STEPS = 40  # allowed however cheap Newton's method is; 15 are usual for two classes
COLUMNS_PER_STEP = 40  # a Hessian of this many columns costs about as much as one step
NEWTON_STEPS = 4  # further steps are allowed until they have cost as much as so many of Newton's
SAMPLE_ROWS_A_COLUMN = 16  # with a tenth of all rows, that gains most of a digit at each step
LEAST_SAMPLE = 200  # rows, which cost next to nothing
FIRST_SAMPLE = 4  # how many times smaller the first sample is
CHEAP_SAMPLE = 2  # steps. A sample that costs more is not worth taking before the first step
STEP_OVERHEAD = 300_000  # NumPy's calls in a step take as long as its passes over so many cells
STALE = 1.0  # once the log odds have moved this far on average, the curvature is another
LEAST_CURVATURE = 1e-6  # in a column of size 1, which keeps the preconditioner regular
DAMPING = 1e-10  # of its diagonal, so that rounding cannot make it indefinite
SINGLE_PIVOT = 1e-4  # a smaller pivot keeps under two of the digits of single precision
LOG_ODDS_ERROR = 1e-6  # the most that the penalty's own curvature may leave possible
UNDERFLOW = 1e-100  # a step and a change whose product is less cannot be rescaled safely
LEAST_OPTIMALITY = 1e-13  # a smaller gradient is lost in rounding
TINY = float(np.finfo(float).tiny)  # added to a divisor that may have underflowed


def minimise(likelihood: Likelihood, penalty: L2, point: Point) -> tuple[Point, bool]:
    """Approach the minimum, and say whether it was surely reached.

    A small gradient proves nothing in a direction that is flatter than the preconditioner knows,
    and near separation there are such. So only the penalty's curvature is trusted.
    """
    (n, d), sizes = likelihood.A.shape, likelihood.sizes
    # The optimality at which the penalty's curvature alone bounds the error in the log odds.
    enough = LOG_ODDS_ERROR * penalty.ridge[-1] / (likelihood.gradient_scale * sizes).max()
    ridge = np.maximum(penalty.ridge, LEAST_CURVATURE * sizes**2)
    stride = n / (SAMPLE_ROWS_A_COLUMN * d + LEAST_SAMPLE + n / 10)
    sample_cost = d / max(stride, 1) / COLUMNS_PER_STEP  # in steps
    wait = min(1 + sample_cost, MEMORY)  # steps, so that samples take under half the time

    # The curvature will soon change, so all classes share one small sample, if it is cheap.
    precondition: Preconditioner = partial(np.multiply, 1 / (n * sizes**2 / 4 + ridge))
    sampled_at = np.full_like(point.log_odds, np.inf)
    if sample_cost < CHEAP_SAMPLE * (1 + STEP_OVERHEAD / (n * d)):
        curvatures = _curvatures(likelihood, point)
        R = _sampled_root(likelihood.A, curvatures.mean(axis=0), ridge, FIRST_SAMPLE * stride)
        precondition, sampled_at = partial(_by_class, [R] * len(curvatures)), point.log_odds
    gradient, history = penalty.gradient(point), History(maxlen=MEMORY)
    for _ in range(LEAST_STEPS + NEWTON_STEPS * point.theta.size // COLUMNS_PER_STEP):
        if len(history) >= wait and _mean_change(sampled_at, point.log_odds) > STALE:
            curvatures = _curvatures(likelihood, point)
            roots = [_sampled_root(likelihood.A, row, ridge, stride) for row in curvatures]
            precondition, sampled_at = partial(_by_class, roots), point.log_odds
            history.clear()
        step = -_quasi_newton(precondition, history, gradient)
        before, gradient_before = point, gradient
        point, gradient, converged = line_search.search(likelihood, penalty, point, gradient, step)
        step, change = point.theta - before.theta, gradient - gradient_before
        if converged and likelihood.optimality(gradient) < enough:
            return point, True
        curvature = np.vdot(step, change)
        if (converged and enough < LEAST_OPTIMALITY) or not curvature > UNDERFLOW:
            break
        history.append((step / np.sqrt(curvature), change / np.sqrt(curvature)))
    return point, False


def _mean_change(before: Array, after: Array) -> float:
    """Of the log odds, from a thousand rows."""
    some = np.s_[:, :: 1 + before.shape[1] // 1000]
    changes = np.abs(after[some] - before[some])
    return float(changes.sum()) / changes.size


def _curvatures(likelihood: Likelihood, point: Point) -> Array:
    """The weight of each row of A in the Hessian of each row of the coefficients."""
    residuals, K = point.residuals, likelihood.n_classes
    # A residual's size is wp or w(1 − p). Either gives wp(1 − p), to all the digits needed here.
    sizes = np.abs(residuals if K == 2 else np.vstack([residuals.sum(axis=0), residuals]))
    curvatures: Array = sizes * np.abs(1 - sizes / (likelihood.weights + TINY))
    # The factor makes up for the terms between classes, exactly so if all are equally likely.
    return curvatures if K == 2 else curvatures * (K / (K - 1))


def _sampled_root(A: Array, curvatures: Array, ridge: Array, stride: float) -> Array:
    """That Hessian's root from about one row in `stride`, each as likely as its curvature says.

    A sample is right to only a digit or two. So single precision, which takes half the time, loses
    nothing unless some column is nearly a combination of others, or is out of its range.
    """
    quota = stride * curvatures.mean() + TINY
    drawn = np.floor(curvatures.cumsum() / quota)
    rows = np.flatnonzero(drawn > np.append(0.0, drawn[:-1]))
    sample, roots = A[rows], np.sqrt(np.maximum(curvatures[rows], quota))
    with np.errstate(all="ignore"):
        R, least_pivot = _root_in(np.float32, sample, roots, ridge)
    return R if least_pivot > SINGLE_PIVOT else _root_in(np.float64, sample, roots, ridge)[0]


def _root_in(precision: type, rows: Array, roots: Array, ridge: Array) -> tuple[Array, float]:
    """Also the least share of a diagonal entry that the earlier columns leave unexplained."""
    weighted: Array = rows.astype(precision)
    weighted *= roots.astype(precision)[:, None]
    hessian = weighted.T @ weighted
    np.fill_diagonal(hessian, diagonal := (1 + DAMPING) * hessian.diagonal() + ridge)
    R, failed = lapack.get_lapack_funcs("potrf", [hessian])(hessian.T, overwrite_a=True)
    return R.astype(float), 0.0 if failed else float(np.min(R.diagonal() ** 2 / diagonal))


def _by_class(roots: list[Array], gradient: Array) -> Array:
    """Solve for each row of coefficients by itself, and turn the result into log odds."""
    if len(roots) == 1:
        return cholesky.solve(roots[0], gradient[0])[None]
    first = cholesky.solve(roots[0], -gradient.sum(axis=0))
    return np.array(
        [cholesky.solve(R, row) - first for R, row in zip(roots[1:], gradient, strict=True)]
    )


def _quasi_newton(precondition: Preconditioner, history: History, gradient: Array) -> Array:
    """H⁻¹·gradient, where H is corrected to take each step to its change in the gradient.

    Each pair is scaled so that its product is 1. The two loops of the usual recursion are then two
    solves with one unit triangle: Byrd, Nocedal and Schnabel (1994).
    """
    if not history:
        return precondition(gradient)
    steps, changes = np.array(history).reshape(len(history), 2, -1).swapaxes(0, 1)
    triangle, last_change = steps.dot(changes.T), history[-1][1]
    multiples = blas.dtrsv(triangle, steps.dot(gradient.ravel()), diag=1)
    vector = precondition(gradient - multiples.dot(changes).reshape(gradient.shape))
    # The last step also says how far the preconditioner is off overall.
    vector /= np.vdot(last_change, precondition(last_change))
    multiples = blas.dtrsv(triangle, multiples - changes.dot(vector.ravel()), trans=1, diag=1)
    return np.asarray(vector + multiples.dot(steps).reshape(gradient.shape))
