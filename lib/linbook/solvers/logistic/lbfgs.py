"""L-BFGS, which corrects a preconditioner by the steps that it has taken. A step costs O(npK).

Nocedal and Wright (2006), "Numerical Optimization", section 7.2.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas

from linbook.arrays import Array
from linbook.solvers.logistic import line_search
from linbook.solvers.logistic.likelihood import Likelihood, Point
from linbook.solvers.logistic.penalties import L2
from linbook.solvers.logistic.preconditioner import COLUMNS_PER_STEP, Preconditioner

MEMORY = 50  # pairs of a step and its change in the gradient
LEAST_STEPS = 40  # allowed however cheap Newton's method is; 15 are usual for two classes
NEWTON_STEPS = 4  # further steps are allowed until they have cost as much as so many of Newton's
ROUGH_OPTIMALITY = 1e-5  # a gradient of this size still has a digit or two in single precision
LOG_ODDS_ERROR = 1e-6  # the most that the penalty's own curvature may leave possible
THETA_TOLERANCE = 3e-8  # for the last step, relative to θ; the error after it is far smaller
UNDERFLOW = 1e-100  # a step and a change whose product is less cannot be rescaled safely
LEAST_OPTIMALITY = 1e-13  # a smaller gradient is lost in rounding


def minimise(likelihood: Likelihood, penalty: L2, point: Point) -> tuple[Point, bool]:
    """Approach the minimum, and say whether it was surely reached.

    Most of the steps only find the way there, so they are taken in single precision. On a table
    of 10,000 × 1,000, that makes the fit 1.7 times quicker. The log odds are then worked out again
    from θ, and the last steps are in double precision, so the result has none of that rounding.

    A small gradient proves nothing in a direction that is flatter than the preconditioner knows,
    and near separation there are such. So only the penalty's curvature is trusted.
    """
    with np.errstate(all="ignore"):  # a step that overflows is the last, and is not taken
        method, theta = _Method(likelihood, penalty, point), point.theta
        for rough, gradient, _ in method.steps(likelihood.rounded, point):
            theta = rough.theta
            if likelihood.optimality(gradient) < ROUGH_OPTIMALITY:
                break
    # The optimality at which the penalty's curvature alone bounds the error in the log odds.
    scale = (likelihood.gradient_scale * likelihood.sizes).max()
    enough = LOG_ODDS_ERROR * penalty.ridge[-1] / scale
    point = likelihood.at(theta)
    for moved, gradient, converged in method.steps(likelihood, point):
        step, point = moved.theta - point.theta, moved
        if not converged:
            continue
        # Where columns are nearly collinear, θ can move much further than the log odds do.
        step_size, size = (np.abs(each * likelihood.sizes).max() for each in (step, point.theta))
        if step_size <= THETA_TOLERANCE * size and likelihood.optimality(gradient) < enough:
            return point, True
        if enough < LEAST_OPTIMALITY:
            break
    return point, False


class _Method:
    """The preconditioner, and the history of steps that corrects it."""

    def __init__(self, likelihood: Likelihood, penalty: L2, point: Point) -> None:
        self.penalty = penalty
        self.preconditioner = Preconditioner(likelihood, penalty.ridge, point)
        self.history = deque[tuple[Array, Array]](maxlen=MEMORY)
        self.steps_left = LEAST_STEPS + NEWTON_STEPS * point.theta.size // COLUMNS_PER_STEP

    def steps(self, likelihood: Likelihood, point: Point) -> Iterator[tuple[Point, Array, bool]]:
        """What each line search gives, until the steps are used up or show no curvature."""
        penalty, preconditioner, history = self.penalty, self.preconditioner, self.history
        wait = min(1 + preconditioner.cost, MEMORY)  # steps, so samples take under half the time
        gradient = penalty.gradient(point)
        while self.steps_left:
            self.steps_left -= 1
            if len(history) >= wait and preconditioner.is_stale(point):
                preconditioner.sample(point)
                history.clear()
            step = -self._solve(gradient)
            moved, new, converged = line_search.search(likelihood, penalty, point, gradient, step)
            step, change = moved.theta - point.theta, new - gradient
            curvature = np.vdot(step, change)
            if not np.isfinite(curvature):
                return
            if curvature > UNDERFLOW:
                history.append((step / np.sqrt(curvature), change / np.sqrt(curvature)))
            yield moved, new, converged
            if curvature <= UNDERFLOW:
                return
            point, gradient = moved, new

    def _solve(self, gradient: Array) -> Array:
        """H⁻¹·gradient, where H is corrected to take each step to its change in the gradient.

        Each pair is scaled so that its product is 1. The two loops of the usual recursion are then
        two solves with one unit triangle: Byrd, Nocedal and Schnabel (1994).
        """
        precondition, shape = self.preconditioner.solve, gradient.shape
        if not self.history:
            return precondition(gradient)
        steps, changes = np.array(self.history).reshape(-1, 2, gradient.size).swapaxes(0, 1)
        triangle, last_change = steps.dot(changes.T), self.history[-1][1]
        multiples = blas.dtrsv(triangle, steps.dot(gradient.ravel()), diag=1)
        vector = precondition(gradient - multiples.dot(changes).reshape(shape))
        # The last step also says how far the preconditioner is off overall.
        vector /= np.vdot(last_change, precondition(last_change))
        multiples = blas.dtrsv(triangle, multiples - changes.dot(vector.ravel()), trans=1, diag=1)
        return np.asarray(vector + multiples.dot(steps).reshape(shape))
