"""A classifier's training data: the rows that count, with their classes numbered from 0."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linbook.arrays import Array, Indexes, Mask
from linbook.estimators import inputs
from linbook.estimators.precision import precision_of
from linbook.estimators.weights import as_weights
from linbook.listing import listing


class Labelled(NamedTuple):
    """The rows whose weight is above 0. `kept` says which of the given rows those are."""

    X: Array
    labels: Indexes  # each row's place in `classes`
    weights: Array
    classes: Any
    kept: Mask
    what: str  # the response's name in a refusal
    precision: Array  # of each column of X as it was stored
    norm: float  # a bound on the length of every column of X


def labelled_data(X: Any, y: Any, sample_weight: Any = None) -> Labelled:
    """Check a user's data. A row of weight 0 is left out, as if it had not been given."""
    column, what = inputs.response_column(y)
    if not len(column):
        raise ValueError(f"{what} has no rows. Give rows of two classes or more.")
    classes, labels = encode(column, what)
    matrix, norm = inputs.finite_matrix(X)
    inputs.refuse_other_length(matrix, labels)
    inputs.refuse_other_index(X, y, "X", "y")
    weights = as_weights(sample_weight, X, len(labels))
    if not (kept := weights > 0).all():
        matrix, weights = matrix[kept], weights[kept]
        what += ", in the rows whose sample_weight is above 0,"
        classes, labels = encode(column[kept], what)
    data = Labelled(matrix, labels, weights, classes, kept, what, precision_of(X, matrix), norm)
    # Two classes may be a worked example on two or three points. Among more, a label that occurs
    # once is nearly always a slip of typing, or a sign that the response is no class at all.
    if len(classes) > 2:
        refuse_single_rows(data, np.bincount(labels, np.maximum(weights, 1.0)) < 2)
    return data


def encode(column: "pd.Series[Any]", what: str) -> tuple[Any, Indexes]:
    """The labels in sorted order, and each row's place among them."""
    if column.dtype.kind in "fc":
        inputs.as_numbers(column, what)
    values = column.to_numpy()
    if values.dtype.kind not in "biuf" or not isinstance(column.dtype, np.dtype):
        inputs.refuse_missing(column, what)
        values = column.infer_objects().to_numpy()
    as_found, found = pd.factorize(values)
    try:
        order = np.argsort(found)
    except TypeError:
        raise ValueError(
            f"{what} mixes kinds of label, such as text and numbers. Use one."
        ) from None
    if len(found) == 1:
        raise ValueError(
            f"{what} has only one class, {found.tolist()[0]!r}. Give rows of two classes or more."
        )
    return found[order], np.argsort(order)[as_found]


def refuse_single_rows(data: Labelled, is_single: Mask) -> None:
    """Refuse these classes, if there are any, for having one row each."""
    if not is_single.any():
        return
    found = f"{data.what} has {len(data.classes)} classes"
    if data.classes.dtype.kind in "iuf" and (np.any(data.classes % 1) or is_single.sum() > 5):
        raise ValueError(f"{found}, and looks continuous. Use a regression.")
    raise ValueError(
        f"{found}, and only one row of {listing(data.classes[is_single].tolist(), most=5)}. "
        "Correct such a label, or merge or drop its class."
    )
