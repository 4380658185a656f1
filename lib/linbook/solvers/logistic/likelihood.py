"""The negative log likelihood of K ≥ 2 classes, with its gradient and its Hessian.

θ has a row for each class but the first, and θaᵀ holds their log odds against the first. Two
classes are the case of one row. Arrays have classes along the first axis, and the rows of the data
along the second.
"""

import math
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations_with_replacement

import numpy as np

from linbook.arrays import Array, Indexes, Mask
from linbook.solvers.linalg.design import BLOCK_CELLS

MAX_EXPONENTS = {4: 88.0, 8: 709.0}  # past which exp overflows, by the bytes in a float
SINGLE_SIZES = 1e12  # within this factor of 1, the squares of columns fit in single precision
# Data may be so balanced that the gradient at zero is only rounding. A floor for it, for each row:
LEAST_GRADIENT = 1e-6


@dataclass(frozen=True)
class Point:
    """A value of θ, and what the rows make of it."""

    theta: Array
    log_odds: Array
    residuals: Array  # w(p − y), for the classes of θ
    gradient: Array  # without any penalty

    @cached_property
    def probabilities(self) -> Array:
        """Of all K classes. Only the exact Hessian needs them, so most steps never form them."""
        return softmax(self.log_odds)

    @property
    def variances(self) -> Array:
        """p(1 − p) for each class, with 1 − p summed from the others so that nothing cancels."""
        p = self.probabilities
        return np.asarray(p * np.dot(1 - np.eye(len(p)), p))


class Likelihood:
    """−Σ w·log p(label | a), for labels 0, 1, … and weights w > 0 whose mean is 1.

    `sizes` are the root mean squares of the columns of A.
    """

    def __init__(self, A: Array, labels: Indexes, weights: Array, sizes: Array) -> None:
        self.A, self.labels, self.weights = A, labels, weights
        self.sizes, self.n_classes = sizes + np.finfo(float).tiny, int(labels.max()) + 1
        self._own = 1.0 * (labels == np.arange(1, self.n_classes)[:, None])
        self._other = 1 - self._own
        self.zero = self.at(np.zeros((self.n_classes - 1, A.shape[1])), np.zeros_like(self._own))
        at_zero = np.abs(self.zero.gradient / self.sizes).max(initial=LEAST_GRADIENT * len(A))
        self.gradient_scale = at_zero * self.sizes

    def on_columns(self, columns: Mask) -> "Likelihood":
        """The same function of fewer coefficients, with the others held at zero."""
        part = copy(self)
        vars(part).pop("rounded", None)
        part.A, part.sizes = self.A[:, columns], self.sizes[columns]
        part.gradient_scale = self.gradient_scale[columns]
        return part

    @cached_property
    def rounded(self) -> "Likelihood":
        """The same function in single precision, which is twice as quick, if its numbers fit."""
        rounded = copy(self)
        if 1 / SINGLE_SIZES < self.sizes.min() <= self.sizes.max() < SINGLE_SIZES:
            for name in ("A", "weights", "_own", "_other"):
                setattr(rounded, name, getattr(self, name).astype(np.float32))
        return rounded

    def log_odds(self, theta: Array) -> Array:
        """θaᵀ for each row, or its change in a step."""
        return theta.astype(self.A.dtype, copy=False) @ self.A.T

    def at(
        self, theta: Array, log_odds: Array | None = None, residuals: Array | None = None
    ) -> Point:
        """The point θ. Its log odds and residuals are worked out unless they are given."""
        log_odds = self.log_odds(theta) if log_odds is None else log_odds
        residuals = self.residuals(log_odds) if residuals is None else residuals
        return Point(theta, log_odds, residuals, residuals @ self.A)

    def residuals(self, log_odds: Array) -> Array:
        """w(p − y). The own class's 1 − p is summed from the others, so that nothing cancels."""
        odds = _odds(log_odds)
        total = reduce(np.add, odds, 1.0)
        odds *= self._other
        # Of two classes, the only other is the first, whose odds are 1.
        odds -= self._own if len(odds) == 1 else self._own * (1 + odds.sum(axis=0))
        odds /= total
        odds *= self.weights
        return odds

    def optimality(self, gradient: Array) -> float:
        """The largest slope over that at θ = 0, with the columns scaled alike."""
        return float(np.abs(gradient / self.gradient_scale).max(initial=0.0))

    def hessian(self, point: Point) -> Array:
        """Σ w(diag(p) − ppᵀ) ⊗ aaᵀ, for θ laid out row after row."""
        p, variances = point.probabilities[1:], point.variances[1:]
        m, d = len(p), self.A.shape[1]
        hessian = np.zeros((m, d, m, d))
        for j, k in combinations_with_replacement(range(m), 2):
            roots = np.sqrt(self.weights * (variances[j] if j == k else p[j] * p[k]))
            gram = sum(B.T @ B for B in (self.A[i] * roots[i, None] for i in self._blocks(d)))
            hessian[j, :, k] = hessian[k, :, j] = gram if j == k else -gram
        return hessian.reshape(m * d, m * d)

    def hessian_rows(self, point: Point) -> Iterator[Array]:
        """Blocks of rows whose Gram matrix is the Hessian, for when that has too few digits.

        A root of diag(p) − ppᵀ is diag(√p)(I − 1pᵀ / (1 + √p₀)), where p₀ is the first class's.
        """
        p, root_first = point.probabilities[1:], np.sqrt(point.probabilities[0])
        for k in range(len(p)):
            factors = -p
            factors[k] = root_first + np.delete(point.probabilities, k + 1, axis=0).sum(axis=0)
            factors *= np.sqrt(self.weights * p[k]) / (1 + root_first)
            for rows in self._blocks(len(p) * self.A.shape[1]):
                yield np.hstack([self.A[rows] * factor[rows, None] for factor in factors])

    def _blocks(self, width: int) -> Iterator[slice]:
        height = max(3 * BLOCK_CELLS // width, 4 * width)
        return (slice(start, start + height) for start in range(0, len(self.A), height))


def softmax(log_odds: Array) -> Array:
    """The probabilities of all K classes."""
    odds = np.vstack([np.ones(log_odds.shape[1]), _odds(log_odds)])
    odds /= odds.sum(axis=0)
    return odds


def _odds(log_odds: Array) -> Array:
    """The odds against the first class, scaled down in any row where their sum would overflow."""
    ceiling = MAX_EXPONENTS[log_odds.itemsize] - math.log(len(log_odds))
    if log_odds.max() > ceiling:  # the first class is then as good as impossible either way
        highest = log_odds.max(axis=0)
        # In two steps, since the ceiling would be lost in rounding beside a huge number.
        log_odds = np.where(highest > ceiling, (log_odds - highest) + ceiling, log_odds)
    return np.exp(log_odds)


def margins(log_odds: Array, labels: Indexes) -> Array:
    """The log odds of each row's own class against each of the K classes."""
    scores = np.vstack([np.zeros(len(labels)), log_odds])
    return np.asarray(scores[labels, np.arange(len(labels))] - scores)


def log_losses(log_odds: Array, labels: Indexes) -> Array:
    """−log p of each row's own class."""
    scores = np.vstack([np.zeros(len(labels)), log_odds])
    scores -= scores.max(axis=0)
    is_own = labels == np.arange(len(scores))[:, None]
    # If the own class leads, its term is 1. Leaving that to log1p keeps the digits of a tiny loss.
    return np.asarray(
        np.log1p((np.exp(scores) - is_own).sum(axis=0)) - (scores * is_own).sum(axis=0)
    )


def coding(n_classes: int) -> Array:
    """The matrix that turns θ into the coefficients that are penalised and reported.

    Two classes have θ itself. More have a row each, and adding one vector to every row changes no
    probability. The rows that sum to zero have the least norm, so they are the ones meant.
    """
    return np.eye(1) if n_classes == 2 else np.eye(n_classes)[:, 1:] - 1 / n_classes
