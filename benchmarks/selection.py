"""The lasso and best subset."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import celer
import numpy as np
import skglm
from sklearn import linear_model

import linbook as lb
from benchmarks.data import B, L, M, Problem, W, regression, shipped
from benchmarks.peers import FOLDS, THRESHOLDS, has_r, held_out_error, in_r
from benchmarks.race import Peer, growth, memory, race, threads
from benchmarks.results import Race, Result

TOLERANCES = (1e-4, 1e-6, 1e-8, 1e-10, 1e-12)
MANY_STEPS = 100_000

# glmnet divides the RSS by the number of rows.
GLMNET = """
fit <- function(X, y) glmnet::glmnet(
  X, y, lambda = lams / length(y), standardize = FALSE, thresh = threshold, maxit = 1e7)
"""
GLMNET_PATH = GLMNET + "as.matrix(fit(X, y)$beta)"
GLMNET_FOLDS = (
    GLMNET
    + """rss <- function(out) colSums((predict(fit(X[!out, ], y[!out]), X[out, ]) - y[out])^2)
rowSums(sapply(unique(fold), function(k) rss(fold == k))) / length(y)"""
)
LEAPS = "leaps::regsubsets(X, y, nvmax = ncol(X), really.big = TRUE)$ress"


def run() -> Iterator[Result]:
    """Every race and budget of this section."""
    medium, large, wide, broad = map(regression, (M, L, W, B))
    others = [
        regression(M, rho=0.99, seed=1),
        regression(M, seed=2).in_raw_units(),
        regression((50_000, 10), seed=3),
        regression((2_000, 500), seed=4),
        regression((100, 1_000), rho=0.9, seed=5),
        shipped("gasoline", "octane"),
    ]
    yield from map(folds, (medium, large, wide), (6, 12, 2))
    yield from map(folds, others)
    yield from map(path, (medium, large, wide), (1, 1, 2))
    yield from map(path, others[3:])
    if has_r("glmnet"):
        yield from (work(broad, 1, only_glmnet=True) for work in (path, folds))
    yield from map(one_fit, (large, wide, broad))

    if has_r("leaps"):
        for rho, seed in [(0.5, 0), (0.9, 1)]:
            yield best_subset(regression((1_000, 30), rho, seed), 2)

    tenth = regression((L[0] // 10, L[1]))
    fits = [partial(lb.LassoCV().fit, X, y) for _, X, y in (tenth, large)]
    yield growth("lasso, 10 folds", "up to L", *fits)
    yield memory("lasso, 10 folds", "L", fits[1], large.X)
    yield threads("lasso, 10 folds", "M", partial(lb.LassoCV().fit, medium.X, medium.y))
    for name, X, y in (wide, broad):
        yield memory("lasso", name, partial(lb.Lasso().fit, X, y), X)


def folds(problem: Problem, target: float | None = None, only_glmnet: bool = False) -> Race:
    """The held-out error at each λ."""
    name, X, y = problem
    lams = _penalties(X, y)

    def by_lasso_cv(tol: float) -> Any:
        alphas = lams / (0.9 * len(y))
        model = linear_model.LassoCV(alphas=alphas, cv=FOLDS, tol=tol, max_iter=MANY_STEPS)
        return model.fit(X, y).mse_path_.mean(axis=1)

    def by_loop(solver: Any, *tol: float) -> Any:
        return held_out_error(lambda X, y: _with_intercepts(solver, X, y, lams, *tol), X, y)

    peers = [Peer("`lars_path`, looped", partial(by_loop, _lars))]
    if _descent_has_a_chance(X):
        # LassoCV scales λ by the training rows, so it solves our problem only for equal folds.
        peers += [
            Peer("`lasso_path`, looped", partial(by_loop, _descent), TOLERANCES)
            if len(y) % 10
            else Peer("`LassoCV`", by_lasso_cv, TOLERANCES)
        ]
    fold = np.zeros(len(y))
    for k, (_, test) in enumerate(FOLDS.split(X)):
        fold[test] = k
    peers = _with_glmnet(peers, only_glmnet, GLMNET_FOLDS, X=X, y=y, lams=lams, fold=fold)
    ours = lb.LassoCV(lams)
    return race("Lasso, 10 folds × 100 λ", name, lambda: ours.fit(X, y).cv_mse_, peers, target)


def path(problem: Problem, target: float | None = None, only_glmnet: bool = False) -> Race:
    """The coefficients at each λ."""
    name, X, y = problem
    lams = _penalties(X, y)

    def by(solver: Any, *tol: float) -> Any:
        return _with_intercepts(solver, np.asarray(X, float), np.asarray(y), lams, *tol)[0].ravel()

    peers = [
        Peer("`lars_path`", partial(by, _lars)),
        Peer("`lasso_path`", partial(by, _descent), TOLERANCES),
    ]
    if len(X) < X.shape[1]:
        peers.append(Peer("celer", partial(by, _celer), TOLERANCES))
    peers = _with_glmnet(peers, only_glmnet, GLMNET_PATH, X=X, y=y, lams=lams)
    ours = partial(lb.lasso_path, X, y, lams)
    return race("Lasso path, 100 λ", name, lambda: ours().coefs.ravel(), peers, target)


def one_fit(problem: Problem, target: float | None = None) -> Race:
    """The coefficients at a twentieth of λ_max."""
    name, X, y = problem
    lam = _penalties(X, y)[0] / 20

    def by(estimator: Any, tol: float) -> Any:
        return estimator(alpha=lam / len(y), tol=tol).fit(X, y).coef_

    descent = partial(linear_model.Lasso, max_iter=MANY_STEPS, precompute=len(X) > X.shape[1])
    peers = [
        Peer("`LassoLars`", lambda: linear_model.LassoLars(lam / len(y)).fit(X, y).coef_),
        Peer("`Lasso`", partial(by, descent), TOLERANCES),
        Peer("skglm", partial(by, skglm.Lasso), TOLERANCES),
        Peer("celer", partial(by, celer.Lasso), TOLERANCES),
    ]
    return race("Lasso, one λ", name, lambda: lb.Lasso(lam).fit(X, y).coef_, peers, target)


def best_subset(problem: Problem, target: float | None = None) -> Race:
    """The least RSS of every size, against R's leaps."""
    name, X, y = problem
    model, peer = lb.BestSubset(X.shape[1]), Peer("leaps", partial(in_r, "leaps", LEAPS, X=X, y=y))
    return race(
        "Best subset, every size", name, lambda: model.fit(X, y).rss_by_size_, [peer], target
    )


def _with_glmnet(peers: list[Peer], alone: bool, work: str, **arrays: Any) -> list[Peer]:
    """Beside the others at equal accuracy, or alone at its default threshold."""

    def glmnet(threshold: float) -> Any:
        return in_r("glmnet", work, threshold=threshold, **arrays)

    if alone:
        return [Peer("glmnet, at its default", partial(glmnet, THRESHOLDS[0]), stops_short=True)]
    return [*peers, Peer("glmnet", glmnet, THRESHOLDS)] if has_r("glmnet") else peers


def _penalties(X: Any, y: Any) -> Any:
    """From λ_max down to a thousandth of it, or a hundredth for wide data."""
    X, y = np.asarray(X, float), np.asarray(y, float)
    return np.abs((y - y.mean()) @ X).max() * np.logspace(0, -3 if len(X) > X.shape[1] else -2, 100)


def _descent_has_a_chance(X: Any) -> bool:
    """On wide data its single path is many times slower than LARS, and ten would take minutes."""
    return len(X) > X.shape[1]


def _with_intercepts(solver: Any, X: Any, y: Any, lams: Any, *tol: float) -> tuple[Any, Any]:
    x_mean, y_mean = X.mean(axis=0), y.mean()
    coefs = solver(X - x_mean, y - y_mean, lams / len(y), *tol).T
    return coefs, y_mean - coefs @ x_mean


def _descent(X: Any, y: Any, alphas: Any, tol: float) -> Any:
    return linear_model.lasso_path(X, y, alphas=alphas, tol=tol, max_iter=MANY_STEPS)[1]


def _celer(X: Any, y: Any, alphas: Any, tol: float) -> Any:
    return celer.celer_path(X, y, "lasso", alphas=alphas, tol=tol, prune=True)[1]


def _lars(X: Any, y: Any, alphas: Any) -> Any:
    """The exact knots, interpolated to the grid."""
    options = {"method": "lasso", "alpha_min": alphas[-1], "max_iter": MANY_STEPS}
    if len(X) > X.shape[1]:
        knots, _, coefs = linear_model.lars_path_gram(y @ X, X.T @ X, n_samples=len(y), **options)
    else:
        knots, _, coefs = linear_model.lars_path(X, y, **options)
    places = np.interp(alphas, knots[::-1], np.arange(len(knots))[::-1])
    before, share = places.astype(int), places % 1
    return (1 - share) * coefs[:, before] + share * coefs[:, np.minimum(before + 1, len(knots) - 1)]
