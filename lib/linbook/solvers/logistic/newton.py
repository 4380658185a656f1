"""Newton's method with the exact Hessian. Without a penalty, its steps are those of IRLS."""

from collections.abc import Callable, Iterator

import numpy as np

from linbook.arrays import EPS, Array
from linbook.solvers.errors import OPTIMALITY_LIMIT, PrecisionError
from linbook.solvers.linalg import cholesky, normal_equations
from linbook.solvers.logistic import line_search
from linbook.solvers.logistic.likelihood import Likelihood, Point
from linbook.solvers.logistic.penalties import L1, L2

CHEAP_HESSIAN = 2e6  # rows × unknowns². Up to here, a step's time is NumPy's overhead
MAX_STEPS = 1000  # ten are usual; a step adds 2 or so to log odds that may need to reach 700


def minimise(
    likelihood: Likelihood, penalty: L1 | L2, point: Point, step_at: Callable[[Point, Array], Array]
) -> Point:
    """Take the steps that `step_at` gives, until they converge or only rounding is left."""
    gradient, last_decrement = penalty.gradient(point), np.inf
    for _ in range(MAX_STEPS):
        step = step_at(point, gradient)
        decrement = -float(np.vdot(step, gradient))  # twice the fall that Newton's method expects
        if not np.isfinite(decrement):
            break
        if decrement >= last_decrement and _is_rounding(likelihood, point, gradient):
            if likelihood.optimality(gradient) > OPTIMALITY_LIMIT:
                break
            return point
        point, gradient, converged = line_search.search(likelihood, penalty, point, gradient, step)
        if converged:
            return point
        last_decrement = decrement
    raise PrecisionError(
        "The maximum of the likelihood cannot be located in float64: the classes are almost "
        "separated, or the columns almost collinear. Use a larger lam."
    )


def hessian_root(likelihood: Likelihood, penalty: L2, point: Point) -> Array:
    """The triangle R for which RᵀR is the Hessian of the whole objective."""

    def rows() -> Iterator[Array]:
        yield np.kron(penalty.coding, np.diag(np.sqrt(penalty.ridge)))
        yield from likelihood.hessian_rows(point)

    hessian, (m, d) = likelihood.hessian(point), point.theta.shape
    diagonals = np.einsum("jiki->jki", hessian.reshape(m, d, m, d))  # a view of each block's
    diagonals += penalty.between_rows[:, :, None] * penalty.ridge
    # Without a penalty R also gives the standard errors, which need more digits than a step does.
    limit = normal_equations.CONDITION_LIMIT if penalty.ridge.any() else cholesky.CONDITION_LIMIT
    return cholesky.cholesky_or_qr(hessian, rows, limit)


def _is_rounding(likelihood: Likelihood, point: Point, gradient: Array) -> bool:
    """Whether the gradient is no larger than the error in its own sums, and in the log odds."""
    sizes, variances = np.abs(likelihood.A), likelihood.weights * point.variances[1:]
    in_log_odds = np.abs(point.theta).sum(axis=0) @ sizes.T
    terms = (np.abs(point.residuals) + variances * in_log_odds) @ sizes
    return bool(np.all(np.abs(gradient) <= 16 * EPS * (terms + np.abs(point.gradient))))
