"""Ridge and lasso fits for a whole range of penalties."""

from dataclasses import dataclass
from typing import Any, Literal

from linbook.arrays import Array
from linbook.estimators import inputs, parameters
from linbook.estimators.regressor import as_design
from linbook.estimators.threads import with_one_pool
from linbook.solvers.cross_validation import grid
from linbook.solvers.lasso import fit as lasso
from linbook.solvers.linalg.reduced import Reduced, reduce
from linbook.solvers.linalg.svd import decompose
from linbook.solvers.ridge import fit as ridge


@dataclass(frozen=True, eq=False)
class Path:
    """A fit for each λ: `coefs` has a row for each, and a column for each of `names`."""

    lams: Array
    coefs: Array
    intercepts: Array
    names: list[str]


@with_one_pool
def ridge_path(
    X: Any,
    y: Any,
    lams: Any = None,
    *,
    fit_intercept: bool = True,
    standardize: bool = False,
    sample_weight: Any = None,
) -> Path:
    """`Ridge` at each λ, in the order given. By default they fall from β ≈ 0 to least squares.

    Returns:
        A path, with `lams`, and `coefs` and `intercepts` with a row for each λ. Its `names` label
        the columns of `coefs`.

    Examples:
        >>> import linbook as lb
        >>> path = lb.ridge_path([[-2], [-1], [0], [1], [2]], [-21, -8, 5, -2, 26], lams=[5, 0])
        >>> print(path.coefs.ravel().round(6))
        [ 5. 10.]
    """
    problem = _reduced(X, y, sample_weight, fit_intercept, standardize)
    spectrum = decompose(problem)
    lams = grid(*ridge.penalty_range(spectrum)) if lams is None else parameters.as_penalties(lams)
    return _path(X, problem, lams, ridge.coefficients(spectrum, lams))


@with_one_pool
def lasso_path(
    X: Any,
    y: Any,
    lams: Any = None,
    *,
    fit_intercept: bool = True,
    standardize: bool = False,
    sample_weight: Any = None,
) -> Path:
    """`Lasso` at each λ, in the order given. By default they fall from λ_max.

    Returns:
        A path, as from `ridge_path`.

    Examples:
        >>> import linbook as lb
        >>> path = lb.lasso_path([[-2], [-1], [0], [1], [2]], [-21, -8, 5, -2, 26], lams=[120, 30])
        >>> print(path.coefs.ravel().round(6))
        [0. 7.]
    """
    problem = _reduced(X, y, sample_weight, fit_intercept, standardize)
    lams = grid(*lasso.penalty_range(problem)) if lams is None else parameters.as_penalties(lams)
    return _path(X, problem, lams, lasso.penalised(problem, lams).coefs)


@with_one_pool
def lars_path(
    X: Any,
    y: Any,
    method: Literal["lasso", "lar"] = "lasso",
    *,
    fit_intercept: bool = True,
    standardize: bool = False,
    sample_weight: Any = None,
) -> Path:
    """The knots of the lasso's path from λ_max down to 0. It is straight between them.

    With `method="lar"` a coefficient that reaches zero goes on through it and makes no knot.

    Returns:
        A path, as from `ridge_path`.

    Examples:
        >>> import linbook as lb
        >>> path = lb.lars_path([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1])
        >>> print(path.lams.round(6), path.coefs[1].round(6))
        [6. 2. 0.] [2. 0.]
    """
    parameters.require_choice("method", method, "lasso", "lar")
    problem = _reduced(X, y, sample_weight, fit_intercept, standardize)
    knots, _ = lasso.knots(problem, leaving=method == "lasso")
    return _path(X, problem, knots.lams, knots.in_full(knots.coefs))


def _reduced(X: Any, y: Any, sample_weight: Any, fit_intercept: bool, standardize: bool) -> Reduced:
    design, _ = as_design(X, y, sample_weight, fit_intercept, standardize)
    return reduce(design, standardize)


def _path(X: Any, problem: Reduced, lams: Array, coefs: Array) -> Path:
    names = inputs.names_of(inputs.labels_of(X), coefs.shape[1])
    return Path(lams, *problem.in_original_units(coefs), names)
