"""How far to go along a step, and whether the fit has then converged."""

import numpy as np

from linbook.arrays import Array
from linbook.solvers.logistic.likelihood import Likelihood, Point
from linbook.solvers.logistic.penalties import L1, L2

GRADIENT_TOLERANCE = 1e-9  # a tenth of the optimality that is promised
STEP_TOLERANCE = 1e-7  # in each row's log odds; the error after such a step is far smaller
SLOPE_LEFT = 0.4  # the strong Wolfe condition: how much of the first slope may remain
MAX_TRIALS = 60  # that many bisections exhaust float64
# These three are changes in a row's log odds.
NEGLIGIBLE = 1e-6  # the slope along so short a step is rounding, and the step is safe
NEARLY_QUADRATIC = 1.0  # up to here the curvature changes little, so an overshoot is safe
SATURATING = 1000.0  # past this every probability is 0 or 1, so a retreat starts from here


def search(
    likelihood: Likelihood, penalty: L1 | L2, point: Point, gradient: Array, step: Array
) -> tuple[Point, Array, bool]:
    """The point where the slope has mostly gone, its gradient, and whether the fit has converged.

    The search watches the slope because, near the minimum, changes in the objective itself are
    lost in rounding.
    """
    change = likelihood.log_odds(step)
    start = point.log_odds.astype(change.dtype, copy=False)
    largest = float(max(change.max(), -change.min()))
    allowed = -SLOPE_LEFT * np.vdot(gradient, step)
    short, length, long = 0.0, 1.0, np.inf
    for _ in range(MAX_TRIALS):
        theta = point.theta + length * step
        log_odds = start + (change if length == 1 else length * change)
        residuals = likelihood.residuals(log_odds)
        slope = float(np.vdot(residuals, change)) + penalty.slope(theta, step)
        too_long = slope > (allowed if length * largest <= NEARLY_QUADRATIC else 0)
        too_short = slope < -allowed and length < penalty.longest_step
        if largest < NEGLIGIBLE or not (too_long or too_short):
            break
        short, long = (short, length) if too_long else (length, long)
        length = min(2 * length, (short + long) / 2, max(SATURATING / largest, 2 * short))
    moved = likelihood.at(theta, log_odds, residuals)
    gradient = penalty.gradient(moved)
    converged = likelihood.optimality(gradient) <= GRADIENT_TOLERANCE and np.all(
        np.abs(change) <= STEP_TOLERANCE * (1 + np.abs(point.log_odds))
    )
    return moved, gradient, bool(converged)
