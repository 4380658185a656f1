"""Logistic regression and softmax regression, as in chapter 6. Labels are 0, 1, …, K − 1.

    minimise −Σ w·log p(label | x) + λΣβ², or with λΣ|β| for two classes, for weights w > 0.

With two classes β₀ + xᵀβ is the log odds of class 1. With more, each class has its own β₀ and β,
p is proportional to exp(β₀ + xᵀβ), and the coefficients sum to zero over the classes.

`textbook/irls.py` is the iteration that the chapter prints. Hastie, Tibshirani and Friedman (2009),
"The Elements of Statistical Learning", section 4.4.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.linalg import lapack

from linbook.arrays import EPS, Array, Indexes
from linbook.solvers.errors import SeparationError
from linbook.solvers.least_squares.covariance import Covariance, covariance_of
from linbook.solvers.linalg import cholesky
from linbook.solvers.linalg.row_space import row_space, shifted_columns
from linbook.solvers.logistic import lbfgs, newton
from linbook.solvers.logistic.likelihood import Likelihood, Point, coding, margins
from linbook.solvers.logistic.penalties import L1, L2
from linbook.solvers.logistic.proximal_newton import ProximalNewton
from linbook.solvers.logistic.separation import is_separated

FLAT_CURVATURE = 1e-6  # on orthonormal columns, where no curvature is over ½
# How far a path goes down by default: of the least column's norm², and of λ_max in like units.
L2_DEPTH, L1_DEPTH = 1e-6, 1e-4
ABOVE_ROUNDING = 1e-10  # so that every coefficient is exactly zero at the top of an L1 path
LARGEST = float(np.finfo(float).max)
WHITENED_ROWS = 1000  # at a time, to spare memory


@dataclass(frozen=True)
class Solution:
    """A fit. `coef` and `intercept` have one row for two classes, and else a row for each."""

    coef: Array
    intercept: Array
    log_odds: Array  # of each class but the first against the first, at each row of X
    optimality: float
    solver: str

    @property
    def anchor(self) -> int:
        """A row near the boundary. Measured from it, xᵀβ and β₀ do not cancel."""
        return int(np.abs(self.log_odds).max(axis=0).argmin())


@dataclass(frozen=True)
class Unpenalised(Solution):
    """A maximum-likelihood fit, which has standard errors."""

    columns: Covariance
    covariance_root: Array  # of θ, for the orthonormal columns

    def covariance_of(self, contrast: Array) -> Covariance:
        """The covariance of one combination of the rows of θ."""
        by_class = self.covariance_root.reshape(
            len(contrast), self.columns.rank, len(self.covariance_root)
        )
        return replace(self.columns, root=self.columns.root @ np.tensordot(contrast, by_class, 1))


def path(
    X: Array,
    labels: Indexes,
    weights: Array,
    lams: Array,
    penalty: str,
    fit_intercept: bool,
    precision: Array | float = EPS,
) -> Iterator[Solution]:
    """The fit at each of these falling values of λ, each started from the one before."""
    if lams.any():
        penalised = {"l2": _l2_path, "l1": _l1_path}[penalty]
        yield from penalised(X, labels, weights, lams[lams > 0], fit_intercept)
    for _ in lams[lams == 0]:
        yield _maximum_likelihood(X, labels, weights, fit_intercept, precision)


def penalty_range(
    X: Array, labels: Indexes, weights: Array, penalty: str, fit_intercept: bool
) -> tuple[float, float]:
    """From a λ at which β is zero or nearly so, to one that hardly restrains any column."""
    centred = X - X[0] * fit_intercept
    centred -= weights @ centred / weights.sum() * fit_intercept
    norms = np.sqrt(np.einsum("i,ij,ij->j", weights, centred, centred))
    norms[norms <= 4 * EPS * np.sqrt(weights.sum()) * np.abs(X[0])] = 0.0  # only rounding varies
    if penalty == "l2" and norms.any():  # a column's curvature is at most a quarter of its norm²
        return float(10 * norms @ norms), float(L2_DEPTH * norms[norms > 0].min() ** 2)
    slopes = np.abs(weights * (labels - 1 / 2) @ centred)[norms > 0]
    if not slopes.any():
        return 1.0, L1_DEPTH
    norms = norms[norms > 0]
    lowest = L1_DEPTH * (slopes / norms).max() * norms.min()
    return float(slopes.max() * (1 + ABOVE_ROUNDING)), float(lowest)


def _l2_path(
    X: Array, labels: Indexes, weights: Array, lams: Array, fit_intercept: bool
) -> Iterator[Solution]:
    """In the row space of X, which has at most n columns and none that are collinear."""
    space = row_space(X, fit_intercept, ridge=2 * float(lams[-1]) / float(weights.max()))
    sizes = space.norms / np.sqrt(len(X))
    likelihood = Likelihood(space.A, labels, weights / weights.mean(), sizes)
    point, to_coef = likelihood.zero, coding(likelihood.n_classes)
    for lam in lams.tolist():
        ridge = np.full(len(sizes), min(2 * lam / float(weights.mean()), LARGEST))
        ridge[: space.n_ones] = 0.0
        penalty = L2(ridge, to_coef)
        hessian_root = partial(newton.hessian_root, likelihood, penalty)
        point, solver = _minimise(likelihood, penalty, point, hessian_root)
        theta = to_coef @ point.theta
        coef = space.to_columns(theta[:, space.n_ones :])
        intercept = theta[:, : space.n_ones].sum(axis=1) - coef @ space.shift
        optimality = likelihood.optimality(penalty.gradient(point))
        yield Solution(coef, intercept, point.log_odds, optimality, solver)


def _l1_path(
    X: Array, labels: Indexes, weights: Array, lams: Array, fit_intercept: bool
) -> Iterator[Solution]:
    """By the lasso's solver, in the columns of X themselves, since a rotation would change Σ|β|."""
    (A, shift), n_ones = shifted_columns(X, fit_intercept), int(fit_intercept)
    sizes = np.sqrt(np.einsum("ij,ij->j", A, A) / len(A))
    likelihood = Likelihood(A, labels, weights / weights.mean(), sizes)
    theta = np.zeros((1, len(sizes)))  # starts as the fit at λ_max
    theta[:, :n_ones] = np.log(weights @ labels) - np.log(weights @ (1 - labels))
    point, method = likelihood.at(theta), ProximalNewton(likelihood)
    for lam in lams.tolist():
        penalty = L1(np.full(len(sizes), min(lam / float(weights.mean()), LARGEST)))
        penalty.lams[:n_ones] = 0.0
        point = method.minimise(penalty, point)
        coef = point.theta[:, n_ones:]
        intercept = point.theta[:, :n_ones].sum(axis=1) - coef @ shift
        optimality = likelihood.optimality(penalty.gradient(point))
        yield Solution(coef, intercept, point.log_odds, optimality, "proximal-newton")


def _maximum_likelihood(
    X: Array, labels: Indexes, weights: Array, fit_intercept: bool, precision: Array | float
) -> Unpenalised:
    """With no penalty. If many β are equally likely, this is the one of least ‖β‖.

    Least squares supplies coordinates in which the columns are orthonormal, so that units,
    offsets and collinearity are all dealt with before the first step.
    """
    columns = covariance_of(X, fit_intercept, precision=precision)
    A, rank = np.empty((len(X), columns.rank)), columns.rank
    for start in range(0, len(X), WHITENED_ROWS):
        A[start : start + WHITENED_ROWS] = columns.whiten(X[start : start + WHITENED_ROWS])
    rounding = float(np.linalg.norm(columns.relations.tolerance[:, None] * columns.root))
    likelihood = Likelihood(A, labels, weights / weights.mean(), np.full(rank, len(X) ** -0.5))
    penalty = L2(np.zeros(rank), coding(likelihood.n_classes))
    covariance_root = np.empty((likelihood.zero.theta.size,) * 2)

    def hessian_root(point: Point) -> Array:
        R = newton.hessian_root(likelihood, penalty, point)
        covariance_root[:], singular = lapack.dtrtri(R)
        is_flat = singular or np.abs(covariance_root).max() > FLAT_CURVATURE**-0.5
        all_right = np.count_nonzero(margins(point.log_odds, labels) > 0) == point.log_odds.size
        if all_right or (is_flat and is_separated(likelihood, point, rounding)):
            raise _separation(likelihood.n_classes)
        return R

    point, solver = _minimise(likelihood, penalty, likelihood.zero, hessian_root)
    shifted = penalty.coding @ point.theta @ columns.root.T
    return Unpenalised(
        coef=(shifted / columns.units)[:, columns.n_ones :],
        intercept=shifted[:, : columns.n_ones].sum(axis=1) - shifted @ columns.shift,
        log_odds=point.log_odds,
        optimality=likelihood.optimality(point.gradient),
        solver=solver,
        columns=columns,
        covariance_root=covariance_root / np.sqrt(weights.mean()),
    )


def _minimise(
    likelihood: Likelihood,
    penalty: L2,
    point: Point,
    hessian_root: Callable[[Point], Array],
) -> tuple[Point, str]:
    """Newton's method, after L-BFGS if the Hessian is costly. Also the name of that route.

    L-BFGS is here for speed: on 5,000 × 100, Newton's method alone takes 3 times as long with
    two classes, and over 20 times as long with ten.
    """
    solver = "newton"
    if not point.theta.size:  # every column is zero, and there is no intercept
        return point, solver
    if len(likelihood.A) * point.theta.size**2 > newton.CHEAP_HESSIAN:
        point, converged = lbfgs.minimise(likelihood, penalty, point)
        if converged:
            return point, "lbfgs"
        point, solver = likelihood.at(point.theta), "lbfgs-newton"

    def step_at(point: Point, gradient: Array) -> Array:
        return -cholesky.solve(hessian_root(point), gradient.ravel()).reshape(gradient.shape)

    return newton.minimise(likelihood, penalty, point, step_at), solver


def _separation(n_classes: int) -> SeparationError:
    return SeparationError(
        f"{'The' if n_classes == 2 else 'Some of the'} classes are separable: a hyperplane between "
        "them has no observation on its wrong side. So the likelihood keeps rising as the "
        "coefficients grow, and has no maximum. Add a penalty with lam > 0, such as lam=1."
    )
