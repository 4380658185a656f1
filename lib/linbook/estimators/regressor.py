"""What the regression estimators share."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import RegressorMixin

from linbook.arrays import Array, Mask
from linbook.estimators import inputs, parameters
from linbook.estimators.linear import LinearModel
from linbook.estimators.precision import precision_of
from linbook.estimators.weights import Rows, as_weights, rows_of
from linbook.solvers.linalg.design import Design
from linbook.solvers.linalg.reduced import Reduced


class Interval(NamedTuple):
    """The two ends of an interval, each with a value for every row."""

    lower: Array
    upper: Array


class LinearRegressor(RegressorMixin, LinearModel):
    """A model that predicts `intercept_` + xᵀ`coef_`."""

    fit_intercept: bool

    def predict(self, X: Any) -> Array:
        """β₀ + xᵀβ for each row of X."""
        return self._scores(inputs.new_data(self, X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on these rows, measured from their mean."""
        response = inputs.training_data(X, y)[1]
        return float(super().score(X, response, as_weights(sample_weight, X, len(response))))

    def _design(self, X: Any, y: Any, sample_weight: Any = None) -> Design:
        standardize = getattr(self, "standardize", False)
        return as_design(X, y, sample_weight, self.fit_intercept, standardize)[0]

    def _store(self, X: Any, rows: Rows, coef: Array, intercept: float, solver: str) -> None:
        """Keep a fit to these rows of X."""
        matrix, response, weights = rows
        self._remember(X, len(response))
        self.coef_, self.intercept_, self.solver_ = coef, intercept, solver
        origin = matrix[weights.argmax()]

        def at_origin() -> float:
            return float(np.average(response - (matrix - origin) @ coef, weights=weights))

        self._anchor_at(origin, np.ptp(response), at_origin)

    def _store_reduced(
        self, X: Any, design: Design, problem: Reduced, coef: Array, solver: str
    ) -> None:
        """Keep a fit to the reduced problem."""
        coef, intercept = problem.in_original_units(coef)
        self._store(X, Rows(design.X, design.y, design.weights), coef, float(intercept), solver)


def as_design(
    X: Any, y: Any, sample_weight: Any, fit_intercept: bool, standardize: bool
) -> tuple[Design, Mask]:
    """The rows of positive weight, checked for a penalised fit, and which rows those are."""
    matrix, norm = inputs.finite_matrix(X)
    rows, kept = rows_of(matrix, X, y, sample_weight)
    parameters.require_flag("fit_intercept", fit_intercept)
    parameters.require_flag("standardize", standardize)
    inputs.refuse_extreme_units(X, rows.X, rows.y, norm)
    return Design(rows.X, rows.y, fit_intercept, rows.weights, precision_of(X, rows.X)), kept
