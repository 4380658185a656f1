"""The `sample_weight` argument, which every estimator that takes it checks here."""

from typing import Any, NamedTuple

import numpy as np

from linbook.arrays import Array, Mask
from linbook.estimators import inputs


class Rows(NamedTuple):
    """A regression's checked inputs, response and weights."""

    X: Array
    y: Array
    weights: Array


def as_weights(sample_weight: Any, X: Any, n_rows: int) -> Array:
    """A finite weight of 0 or more for each row of X, or all ones if none were given.

    The result may be the user's own array, so it is only for reading.
    """
    if sample_weight is None:
        return np.ones(n_rows)
    column = inputs.row_values(sample_weight, "sample_weight", X, n_rows)
    weights = inputs.as_numbers(column, "sample_weight")
    if weights.min() < 0:
        raise ValueError(
            f"sample_weight is negative {inputs.where(column, weights < 0)}. "
            "A weight must be 0 or more."
        )
    if not weights.any():
        raise ValueError("sample_weight is zero in every row. Give some row a weight above 0.")
    if not 1 / inputs.LARGEST_NORM < weights.max() < inputs.LARGEST_NORM:
        raise ValueError(
            f"The largest sample_weight is {weights.max():.0e}. It must be between "
            f"{1 / inputs.LARGEST_NORM:.0e} and {inputs.LARGEST_NORM:.0e}; rescale the weights."
        )
    return weights


def weighted_rows(X: Any, y: Any, sample_weight: Any) -> tuple[Rows, Mask]:
    """A regression's rows of positive weight, and which of the given rows those are."""
    return rows_of(inputs.as_matrix(X), X, y, sample_weight)


def rows_of(matrix: Array, X: Any, y: Any, sample_weight: Any) -> tuple[Rows, Mask]:
    """The same, where X has been checked already."""
    response = inputs.as_response(y, X, matrix)
    rows = Rows(matrix, response, as_weights(sample_weight, X, len(response)))
    kept = rows.weights > 0
    return rows if kept.all() else Rows._make(part[kept] for part in rows), kept
