"""Least squares, ridge, and the fits and experiments that are built on them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn import linear_model
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import linbook as lb
from benchmarks.data import B, L, M, Problem, W, regression, shipped
from benchmarks.peers import glum_errors, held_out_error
from benchmarks.race import Peer, growth, memory, race, threads
from benchmarks.results import Race, Result


def run() -> Iterator[Result]:
    """Every race and budget of this section. Fits that take a millisecond have none."""
    medium, large, wide, broad = map(regression, (M, L, W, B))
    correlated = regression(M, rho=0.99, seed=1)
    others = [
        regression(M, seed=2).in_raw_units(),
        regression((50_000, 10), seed=3),
        regression((2_000, 500), seed=4),
    ]
    gasoline = shipped("gasoline", "octane")

    yield from map(with_standard_errors, (medium, large, correlated), (5, 7, 2))
    yield from map(with_standard_errors, (medium.as_frame(), *others))
    yield from map(with_robust_errors, (medium, large))
    yield least_squares(wide)
    yield from map(ridge, (large, wide, broad))
    yield from map(ridge_folds, (medium, large, wide), (15, 30, 10))
    yield from map(ridge_folds, (correlated, *others, gasoline))
    yield from map(leave_one_out, (medium, large), (20, 40))
    yield from map(leave_one_out, (wide, correlated, *others))
    yield from components(large)
    yield from bias_variance()

    tenth = regression((L[0] // 10, L[1]))
    lams = _penalties(large.X)  # the default grid grows or not, depending on the data
    for name, model in [
        ("least squares", lb.LeastSquares()),
        ("ridge, 10 folds", lb.RidgeCV(lams)),
        ("ridge, leave-one-out", lb.RidgeCV(lams, cv="loo")),
    ]:
        fits = [partial(model.fit, X, y) for _, X, y in (tenth, large, wide)]
        yield growth(name, "up to L", *fits[:2])
        yield memory(name, "L", fits[1], large.X)
        yield memory(name, "W", fits[2], wide.X)
        yield threads(name, "M", partial(model.fit, medium.X, medium.y))


def with_standard_errors(problem: Problem, target: float | None = None) -> Race:
    """The coefficients and their standard errors."""
    name, X, y = problem

    def ours() -> Any:
        model = lb.LeastSquares().fit(X, y)
        return np.append(model.coef_, model.stderr_)

    def by_glum() -> Any:
        model = GeneralizedLinearRegressor(alpha=0, robust=False, expected_information=True)
        model.fit(X, y, store_covariance_matrix=True)
        return np.append(model.coef_, glum_errors(model.std_errors(), len(X)))

    def by_statsmodels(method: str) -> Any:
        fit = sm.OLS(y, sm.add_constant(X)).fit(method=method)
        return np.array([fit.params, fit.bse])[:, 1:].ravel()

    peers = [Peer("glum", by_glum), Peer("statsmodels", partial(by_statsmodels, "qr"))]
    return race("Least squares with standard errors", name, ours, peers, target)


def with_robust_errors(problem: Problem) -> Race:
    """The coefficients and their HC3 errors, with weights."""
    name, X, y = problem
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))

    def ours() -> Any:
        model = lb.LeastSquares(errors="robust").fit(X, y, weights)
        return np.append(model.coef_, model.stderr_)

    def theirs() -> Any:
        fit = sm.WLS(y, sm.add_constant(X), weights).fit(cov_type="HC3")
        return np.array([fit.params, fit.bse])[:, 1:].ravel()

    return race("Weighted least squares with HC3 errors", name, ours, [Peer("statsmodels", theirs)])


def least_squares(problem: Problem, target: float | None = None) -> Race:
    """Against a peer that gives only the coefficients."""
    name, X, y = problem
    peer = Peer("scikit-learn", lambda: linear_model.LinearRegression(tol=1e-12).fit(X, y).coef_)
    return race("Least squares", name, lambda: lb.LeastSquares().fit(X, y).coef_, [peer], target)


def ridge(problem: Problem, target: float | None = None) -> Race:
    """One fit at λ = 1."""
    name, X, y = problem
    peer = Peer("scikit-learn", lambda: linear_model.Ridge(alpha=2).fit(X, y).coef_)
    return race("Ridge, one λ", name, lambda: lb.Ridge(lam=1).fit(X, y).coef_, [peer], target)


def ridge_folds(problem: Problem, target: float | None = None) -> Race:
    """The held-out error at each λ. A response with a column for each makes it one call."""
    name, X, y = problem
    lams = _penalties(X)

    def path(solver: str, X: Any, y: Any) -> tuple[Any, Any]:
        copies = np.tile(y[:, None], len(lams))
        model = linear_model.Ridge(alpha=2 * lams, solver=solver).fit(X, copies)
        return model.coef_, model.intercept_

    peers = [
        Peer(f"`Ridge`, {solver}", partial(held_out_error, partial(path, solver), X, y))
        for solver in ("cholesky", "svd")
    ]
    ours = lb.RidgeCV(lams)
    return race("Ridge, 10 folds × 100 λ", name, lambda: ours.fit(X, y).cv_mse_, peers, target)


def leave_one_out(problem: Problem, target: float | None = None) -> Race:
    """The best λ's error and coefficients."""
    name, X, y = problem
    lams = _penalties(X)

    def ours() -> Any:
        model = lb.RidgeCV(lams, cv="loo").fit(X, y)
        return np.append(model.coef_, model.cv_mse_.min())

    def theirs() -> Any:
        model = linear_model.RidgeCV(2 * lams).fit(X, y)
        return np.append(model.coef_, -model.best_score_)

    return race("Ridge, leave-one-out × 100 λ", name, ours, [Peer("`RidgeCV`", theirs)], target)


def components(problem: Problem) -> Iterator[Race]:
    """The fitted values of PCR and PLS with five components."""
    name, X, y = problem

    def fitted(model: Any) -> Any:
        return model.fit(X, y).predict(X)

    exact = "covariance_eigh" if len(X) > X.shape[1] else "full"
    pcr = make_pipeline(PCA(5, svd_solver=exact), linear_model.LinearRegression())
    for ours, theirs in [(lb.PCR(5), pcr), (lb.PLS(5), PLSRegression(5, scale=False))]:
        peer = Peer("scikit-learn", partial(fitted, theirs))
        yield race(type(ours).__name__, name, partial(fitted, ours), [peer])


def bias_variance() -> Iterator[Race]:
    """Chapter 3's experiment, against a loop that expands the inputs only once."""
    x, x_test = np.linspace(-1, 1, 25), np.linspace(-1, 1, 100)
    X, X_test = (PolynomialFeatures(5).fit_transform(v[:, None])[:, 1:] for v in (x, x_test))

    def ours(model: Any) -> Any:
        pipeline = make_pipeline(lb.Polynomial(5), model)
        return lb.bias_variance(pipeline, np.sin, x, x_test, noise=0.3).variance

    def loop(model: Any) -> Any:
        responses = np.sin(x) + 0.3 * np.random.default_rng(0).standard_normal((2000, len(x)))
        return np.var([model.fit(X, y).predict(X_test) for y in responses], axis=0)

    for name, mine, theirs in [
        ("least squares", lb.LeastSquares(), linear_model.LinearRegression()),
        ("ridge", lb.Ridge(lam=1), linear_model.Ridge(alpha=2)),
    ]:
        peer = Peer("a scikit-learn loop", partial(loop, theirs))
        yield race(f"Bias and variance of {name}", "2,000 sets", partial(ours, mine), [peer], 30)


def _penalties(X: Any) -> Any:
    return np.geomspace(10, 1e-5, 100) * len(X) * np.asarray(X).var(axis=0).mean()
