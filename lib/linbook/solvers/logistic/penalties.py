"""The two penalties. Each has a multiplier for every column of A, which is 0 for the intercept."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from linbook.arrays import Array
from linbook.solvers.logistic.likelihood import Point


@dataclass(frozen=True)
class L2:
    """½Σ ridge·β², where β = coding @ θ."""

    ridge: Array
    coding: Array
    longest_step: ClassVar[float] = np.inf

    @cached_property
    def between_rows(self) -> Array:
        """The penalty's Hessian over the rows of θ, in a column whose `ridge` is 1."""
        return self.coding.T @ self.coding

    def gradient(self, point: Point) -> Array:
        """The gradient of the whole objective."""
        return point.gradient + self._times_hessian(point.theta)

    def slope(self, theta: Array, step: Array) -> float:
        """The penalty's derivative along the step, at θ."""
        return float(np.vdot(self._times_hessian(theta), step))

    def _times_hessian(self, theta: Array) -> Array:
        return np.asarray(self.between_rows.dot(theta) * self.ridge)


@dataclass(frozen=True)
class L1:
    """Σ lams·|θ|."""

    lams: Array
    longest_step: ClassVar[float] = 1.0  # a step ends on exact zeros, and a longer one passes them

    def gradient(self, point: Point) -> Array:
        """The subgradient of the whole objective that is nearest to zero."""
        at_zero = np.minimum(np.maximum(-point.gradient, -self.lams), self.lams)
        return point.gradient + np.where(point.theta, np.copysign(self.lams, point.theta), at_zero)

    def slope(self, theta: Array, step: Array) -> float:
        """The penalty's derivative along the step, on arriving at θ."""
        return float(np.vdot(np.copysign(self.lams, np.where(theta, theta, -step)), step))
