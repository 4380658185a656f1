"""Least squares on independent columns, refined until rounding no longer shows.

These are the corrected semi-normal equations of Björck (1996).
"""

import math
from dataclasses import dataclass

import numpy as np

from linbook.arrays import EPS, Array
from linbook.solvers.linalg import double_double
from linbook.solvers.linalg.design import Design
from linbook.solvers.linalg.qr import QR

TOLERANCE = 1e-12  # the relative error allowed in each coefficient
CHEAP_CELLS = 2_000  # up to this size a doubled step costs less than checking the input
MAX_DOUBLED_STEPS = 10  # two are usual; more only within a few digits of collinearity


@dataclass(frozen=True)
class Refined:
    """The minimiser of ‖b − Aθ‖, with the design's shift undone."""

    coefs: Array  # the intercept first, if there is one
    rss: float
    doubled_steps: int


def solve(design: Design, factors: QR, r_inverse: Array) -> Refined:
    """Solve Rθ = Qᵀb, then correct θ by (RᵀR)⁻¹Aᵀ(b − Aθ).

    One correction in float64 is always made. Those in doubled precision cost several times
    as much, and are made only while the estimated error is over the tolerance. They stall at an
    error of about (EPS·condition)², far below what rounding the data has already done.
    """
    theta, sizes = r_inverse @ factors.projected, []
    gradient, rss = _gradient(design, theta)
    for doubled_steps in range(MAX_DOUBLED_STEPS + 1):
        explained = gradient @ r_inverse
        step = r_inverse @ explained
        rss = max(rss - float(explained @ explained), 0.0)
        coefs = _unshifted(design, theta) + _unshift(design, step)
        if doubled_steps:
            error = np.abs(_unshift(design, step))
        else:
            error = _rounding_error(design, r_inverse, theta, rss)
        sizes.append(np.linalg.norm(step * design.norms[:-1]))
        stalled = doubled_steps > 2 and sizes[-1] >= sizes[-3] / 2
        if stalled or np.all(error <= _allowed(design, coefs, rss)):
            break
        theta = theta + step
        gradient, rss = _doubled_gradient(design, theta)
    return Refined(coefs, rss, doubled_steps)


def _gradient(design: Design, theta: Array) -> tuple[Array, float]:
    """Aᵀr and rᵀr for the residual r = b − Aθ."""
    intercept, coef = theta[: design.n_ones].sum(), theta[design.n_ones :]
    along_ones, along_X, rss = 0.0, np.zeros_like(coef), 0.0
    for ones, X, y in design.blocks():
        residual = y - X @ coef - intercept * ones
        along_ones += residual.dot(ones)
        along_X += residual @ X
        rss += residual.dot(residual)
    return np.append([along_ones] * design.n_ones, along_X), float(rss)


def _doubled_gradient(design: Design, theta: Array) -> tuple[Array, float]:
    """The same, with the shift, r, Wr and AᵀWr all carried in doubled precision."""
    combination, rss = np.append(-theta, 1.0), 0.0
    parts: list[Array] = []
    for rows, weights in design.raw_blocks():
        block = double_double.Matrix(rows, design.shift)
        residual, residual_low = block.times(combination)
        weighted, weighted_low = double_double.two_product(weights, residual)
        parts += block.transposed_times(weighted, weighted_low + weights * residual_low)
        rss += float(weighted @ residual)
    return double_double.total(np.array(parts))[0][:-1], rss


def _unshifted(design: Design, theta: Array) -> Array:
    """θ for the columns as they were given. Only the intercept changes, and its terms cancel."""
    if not design.n_ones:
        return theta
    terms = np.concatenate(double_double.two_product(design.shift[1:-1], -theta[1:]))
    return np.append(math.fsum([theta[0], design.shift[-1], *terms.tolist()]), theta[1:])


def _unshift(design: Design, steps: Array) -> Array:
    """What a change in θ, or a column of them, does to the coefficients as they were given."""
    changes = steps.copy()
    changes[: design.n_ones] -= design.shift[:-1] @ steps
    return changes


def _rounding_error(design: Design, r_inverse: Array, theta: Array, rss: float) -> Array:
    """How far from exact each coefficient may be after a correction in float64.

    Rounding in r = b − Aθ is magnified by the condition number. Rounding in Aᵀr is magnified by
    its square, and grows with the residual: a poor fit loses digits that a close one keeps.
    """
    norms, b_norm = design.norms[:-1], design.norms[-1]
    b = np.sqrt(design.weights) * (design.y - design.shift[-1])
    largest_row = np.abs(b).max() / b_norm if b_norm else 0.0
    in_residual = EPS * largest_row * (b_norm + np.abs(theta) @ norms)
    if in_residual > TOLERANCE * np.sqrt(rss):  # so close a fit that its RSS is rounding error
        return np.full(len(theta), np.inf)
    root = _unshift(design, r_inverse)
    from_residual = in_residual * np.linalg.norm(root, axis=1)
    from_gradient = EPS * np.sqrt(rss) * np.linalg.norm(root @ r_inverse.T * norms, axis=1)
    return np.asarray(from_residual + from_gradient)


def _allowed(design: Design, coefs: Array, rss: float) -> Array:
    """The error allowed in each coefficient.

    In a large table, where a doubled step is slow, one that is lost in the noise and is smaller
    than another is not held to its own size. Rounding the data would change those digits anyway.
    """
    norms = design.norms[:-1]
    largest = np.max(np.abs(coefs) * norms, initial=0.0)
    noise = np.sqrt(rss / design.n_rows) if design.X.size > CHEAP_CELLS else 0.0
    floor = min(noise, largest) + EPS * largest
    return TOLERANCE * np.maximum(np.abs(coefs), floor / norms)
