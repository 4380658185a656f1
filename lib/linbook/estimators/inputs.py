"""Turn what a user hands over into finite float64 arrays, or say exactly what is wrong."""

from collections.abc import Sized
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from linbook.arrays import Array
from linbook.estimators.frames import as_pandas
from linbook.listing import listing

NUMERIC_KINDS = "biuf"
LARGEST_NORM = 1e50
FIRST_ROWS = 50  # in which nearly every column has a value that is not zero


class Finite(NamedTuple):
    """Finite numbers, and a bound on their size that came free with the check."""

    values: Array
    norm: float = np.inf  # the root of the sum of their squares, if it was measured


def training_data(X: Any, y: Any) -> tuple[Array, Array]:
    """X as a matrix and y as a vector whose rows belong together."""
    matrix = as_matrix(X)
    return matrix, as_response(y, X, matrix)


def as_response(y: Any, X: Any, matrix: Array) -> Array:
    """y as a vector, with a value for each row of X."""
    plain = _if_finite(y, [y.dtype]) if type(y) is np.ndarray and y.ndim == 1 else None
    response = plain.values if plain else as_numbers(*response_column(y))
    refuse_other_length(matrix, response)
    refuse_other_index(X, y, "X", "y")
    return response


def refuse_other_length(X: Sized, y: Sized) -> None:
    """Refuse a response that is longer or shorter than its inputs."""
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)}. Give one response for each row.")


def refuse_other_index(table: Any, values: Any, table_name: str, name: str) -> None:
    """Refuse pandas objects whose rows are labelled differently."""
    labelled = isinstance(table, pd.DataFrame) and isinstance(values, pd.Series | pd.DataFrame)
    if labelled and not table.index.equals(values.index):
        raise ValueError(
            f"{table_name} and {name} have different pandas indexes, so their rows may not belong "
            f"together. Use {name}.loc[{table_name}.index] to pair them by label, or "
            f"{name}.to_numpy() to pair them by position."
        )


def row_values(values: Any, name: str, X: Any, n_rows: int) -> "pd.Series[Any]":
    """An argument such as `sample_weight`, which has one value for each row of X."""
    column = as_pandas(values)
    column = column if isinstance(column, pd.Series) else _as_array(column, name)
    if column.shape != (n_rows,):
        raise ValueError(
            f"{name} must be a flat list with one value for each of the {n_rows} rows of X, "
            f"but its shape is {column.shape}."
        )
    refuse_other_index(X, values, "X", name)
    return pd.Series(column, copy=False)


def remember_columns(estimator: Any, X: Any) -> None:
    """Record the columns of a fit, so that later input can be held to them."""
    table = _as_table(X)
    estimator._columns, estimator.n_features_in_ = labels_of(table), table.shape[1]
    # What scikit-learn's validate_data would record, in a tenth of its time.
    names = np.array(getattr(_with_uniform_names(table), "columns", []), dtype=object)
    vars(estimator).pop("feature_names_in_", None)
    if pd.api.types.infer_dtype(names, skipna=False) == "string":
        estimator.feature_names_in_ = names


def in_fitted_order(estimator: Any, X: Any) -> Any:
    """New input with its columns matched to those of the fit, by name where both have names."""
    check_is_fitted(estimator)
    fitted, X = estimator._columns, as_pandas(X)
    if fitted is not None and isinstance(X, pd.DataFrame):
        if X.columns.equals(fitted):
            return _as_table(X)
        absent = fitted.difference(X.columns, sort=False)
        extra = X.columns.difference(fitted, sort=False)
        if len(absent):
            raise ValueError(
                f"X lacks columns that the fit used: {listing(list(absent))}. Add them."
            )
        if len(extra):
            raise ValueError(
                f"X has columns that the fit did not use: {listing(list(extra))}. Drop them."
            )
        X = _as_table(X).iloc[:, X.columns.get_indexer(fitted)]
    validate_data(estimator, _with_uniform_names(_as_table(X)), reset=False, skip_check_array=True)
    return X


def new_data(estimator: Any, X: Any) -> Array:
    """New input for a fitted estimator, as a matrix."""
    return as_matrix(in_fitted_order(estimator, X))


def column_names(estimator: Any) -> list[str]:
    """The names of the fitted columns: x0, x1, … if they had none."""
    return names_of(estimator._columns, estimator.n_features_in_)


def labels_of(X: Any) -> Any:
    """A table's column labels, or None for an array."""
    table = as_pandas(X)
    return table.columns if isinstance(table, pd.DataFrame) else None


def row_labels(X: Any, n_rows: int) -> pd.Index:
    """A data frame's index, or else the rows' positions."""
    return X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(n_rows)


def names_of(labels: Any, count: int) -> list[str]:
    """Column labels as text, or x0, x1, … if there are none."""
    return [f"x{j}" for j in range(count)] if labels is None else [str(label) for label in labels]


def refuse_extreme_units(X: Any, matrix: Array, response: Array, norm: float = np.inf) -> None:
    """A penalty multiplies several columns together, and the products must fit in a float.

    A known bound on the matrix's `norm` saves a pass over it.
    """
    with np.errstate(over="ignore"):
        # One value bounds a column's length from below, and all of them bound it from above.
        least = min(np.abs(matrix[:FIRST_ROWS]).max(axis=0).min(), np.abs(response).max())
        if least > 1 / LARGEST_NORM and np.hypot(norm, np.linalg.norm(response)) < LARGEST_NORM:
            return
        norms = np.sqrt(np.append(np.einsum("ij,ij->j", matrix, matrix), response @ response))
    for j in np.flatnonzero((norms < 1 / LARGEST_NORM) | (norms > LARGEST_NORM)).tolist():
        if j == matrix.shape[1]:
            what, values = "The response", response
        else:
            what, values = f"Column {names_of(labels_of(X), j + 1)[j]!r}", matrix[:, j]
        if values.any():
            raise ValueError(
                f"{what} has values of size {np.abs(values).max():.0e}. This model needs sizes "
                f"between {1 / LARGEST_NORM:.0e} and {LARGEST_NORM:.0e}; change the units."
            )


def as_matrix(X: Any) -> Array:
    """A table of finite numbers. It is not copied if it is float64 already."""
    return finite_matrix(X).values


def finite_matrix(X: Any) -> Finite:
    """The same, with its norm."""
    table = _as_table(X)
    dtypes = table.dtypes if isinstance(table, pd.DataFrame) else [table.dtype]
    if matrix := _if_finite(table, dtypes):
        return matrix
    columns = pd.DataFrame(table).items()
    return Finite(np.column_stack([as_numbers(each, f"Column {name!r}") for name, each in columns]))


def as_numbers(column: "pd.Series[Any]", what: str) -> Array:
    """One column as finite numbers. `what` names it in a refusal."""
    if plain := _if_finite(column, [column.dtype]):
        return plain.values
    if column.dtype.kind == "c":
        raise ValueError(f"Complex data not supported. {what} must hold real numbers.")
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        raise ValueError(f"{what} holds dates or times. Convert them to numbers, such as days.")
    if isinstance(column.dtype, pd.CategoricalDtype):
        raise ValueError(f"{what} holds categories. Expand an input with linbook.Indicators.")
    refuse_missing(column, what)
    try:
        numbers = column.to_numpy(dtype=np.float64)
    except OverflowError:
        raise ValueError(
            f"{what} holds a number too large for a float. Change its units."
        ) from None
    except (TypeError, ValueError) as error:
        unread = pd.to_numeric(column, errors="coerce").isna().to_numpy()
        cell = column.iloc[int(unread.argmax())]
        found = f"{what} holds {cell!r} {where(column, unread)}, which is not a number"
        if not isinstance(cell, str):
            raise TypeError(f"{found}: {error}") from None
        raise ValueError(
            f"{found}. Correct it or, if this is an input that names categories, "
            "expand it with linbook.Indicators."
        ) from None
    if not np.isfinite(numbers).all():
        rows = where(column, ~np.isfinite(numbers))
        raise ValueError(f"{what} is not finite (inf or NaN) {rows}. Correct or drop such rows.")
    return numbers


def refuse_missing(column: "pd.Series[Any]", what: str) -> None:
    """Refuse a column that has gaps."""
    missing = column.isna().to_numpy()
    if missing.any():
        raise ValueError(
            f"{what} is missing (NaN) {where(column, missing)}. "
            "Fill in the values, or drop such rows with dropna()."
        )


def _if_finite(values: Any, dtypes: Any) -> Finite | None:
    """The usual case, in one pass. None leaves it to the checks that can name a fault."""
    if not all(isinstance(dtype, np.dtype) and dtype.kind in NUMERIC_KINDS for dtype in dtypes):
        return None
    convert = np.asarray if isinstance(values, np.ndarray) else type(values).to_numpy
    numbers: Array = convert(values, dtype=np.float64)
    flat = numbers.ravel("K")
    with np.errstate(all="ignore"):
        norm = float(flat @ flat) ** 0.5
    return Finite(numbers, norm) if norm < np.inf else None


def _as_table(X: Any) -> Any:
    """A data frame or a two-dimensional array, with at least one row and one column."""
    if sparse.issparse(X):
        raise TypeError("X is sparse, and linbook fits dense data. Pass X.toarray().")
    table = as_pandas(X)
    table = table if isinstance(table, pd.DataFrame) else _as_array(table, "X")
    if table.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns, but its shape is {table.shape}. Reshape your "
            'data: a single input is frame[["name"]] in pandas and x.reshape(-1, 1) in NumPy.'
        )
    if isinstance(table, pd.DataFrame) and table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"X has more than one column named {repeated!r}. Rename or drop one.")
    if not len(table):
        raise ValueError(f"X has no rows (shape={table.shape}). Give it at least one.")
    if not table.shape[1]:
        check_array(np.empty(table.shape))  # refuses in the words that scikit-learn's tools expect
    return table


def _as_array(values: Any, name: str) -> Any:
    if np.ma.is_masked(values):  # np.asarray would uncover the masked cells
        return np.where(values.mask, np.nan, values.data)
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Make them all alike.") from None


def response_column(y: Any) -> tuple["pd.Series[Any]", str]:
    """y as one column, and what to call it in a refusal."""
    if y is None:
        raise ValueError("A fit requires y to be passed, but the target y is None.")
    if isinstance(y := as_pandas(y), pd.Series):
        column = y
    else:
        values = _as_array(y, "y")
        if values.ndim != 1:
            column_or_1d(np.empty(values.shape), warn=True)  # warns of a column, refuses a table
        column = (
            y.iloc[:, 0] if isinstance(y, pd.DataFrame) else pd.Series(values.ravel(), copy=False)
        )
    return column, "The response " + ("y" if column.name is None else repr(column.name))


def _with_uniform_names(X: Any) -> Any:
    """scikit-learn refuses names that mix text and numbers, as pd.concat often leaves them."""
    if isinstance(X, pd.DataFrame) and X.columns.inferred_type.startswith("mixed"):
        return X.set_axis([str(name) for name in X.columns], axis=1)
    return X


def where(column: "pd.Series[Any]", at_fault: Any) -> str:
    """The first row at fault, by its label, and how many more there are."""
    first, count = column.index[at_fault].tolist()[0], int(at_fault.sum())
    return f"in row {first!r}" + (f" and {count - 1} more" if count > 1 else "")
