"""Each route, and the optimality conditions on seeded problems, worked out here from β alone."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from classification_data import TRAITS, several, uneven_weights
from linbook.solvers.lasso import warm_start
from linbook.solvers.logistic import line_search, newton, preconditioner
from linbook.solvers.logistic.fit import path
from linbook.solvers.logistic.likelihood import Likelihood, log_losses
from linbook.solvers.logistic.likelihood import softmax as probabilities


def fit(X, y, lam, penalty="l2", weights=None):
    weights = np.ones(len(y)) if weights is None else weights
    return next(path(X, y, weights, np.array([float(lam)]), penalty, True))


def assert_optimal(solution, X, y, weights, lam, penalty):
    coef, centred = solution.coef, X - X.mean(axis=0)
    scores = X @ coef.T + solution.intercept
    scores = np.c_[np.zeros(len(y)), scores] if len(coef) == 1 else scores
    residuals = weights * (softmax(scores, axis=1) - np.eye(y.max() + 1)[y]).T[-len(coef) :]
    gradient = residuals @ centred
    if penalty == "l2":
        gradient += 2 * lam * coef
    else:
        gradient += np.where(coef, lam * np.sign(coef), -gradient.clip(-lam, lam))
    assert np.all(np.abs(gradient) <= 1e-9 * (weights @ np.abs(centred) + 1))
    assert np.abs(residuals.sum(axis=1)).max() <= 1e-9 * weights.sum()
    assert solution.optimality <= 1e-8


@pytest.mark.parametrize(("penalty", "n_classes"), [("l1", 2), ("l2", 2), ("l2", 3), ("l2", 5)])
@pytest.mark.parametrize("trait", TRAITS)
@pytest.mark.parametrize(("seed", "n", "p"), [(0, 40, 3), (1, 600, 20), (2, 150, 70)])
def test_the_optimality_conditions_hold_along_a_path(seed, n, p, trait, penalty, n_classes):
    X, y = several(trait, seed, n, p, n_classes)
    weights, lams = uneven_weights(len(y), seed), np.array([30, 1, 1e-2])
    for lam, solution in zip(lams, path(X, y, weights, lams, penalty, True), strict=True):
        assert_optimal(solution, X, y, weights, lam, penalty)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(("lam", "solver"), [(1, "lbfgs"), (0, "lbfgs-newton")])
def test_a_large_fit_takes_lbfgs_to_the_same_answer(monkeypatch, lam, solver, n_classes):
    X, y = several(n=3000, p=30, n_classes=n_classes)
    quick = fit(X, y, lam)
    monkeypatch.setattr(newton, "CHEAP_HESSIAN", np.inf)
    plain = fit(X, y, lam)
    assert (quick.solver, plain.solver) == (solver, "newton")
    assert_allclose(quick.coef, plain.coef, atol=1e-8)


def test_lbfgs_is_not_trusted_where_only_a_slight_penalty_holds_classes_together(monkeypatch):
    X, y = several(n=1000, p=20, n_classes=4)
    X[y >= 2, 2] += 10
    found = fit(X, y, 1e-7)
    monkeypatch.setattr(newton, "CHEAP_HESSIAN", np.inf)
    assert found.solver == "lbfgs-newton"
    assert_allclose(found.coef, fit(X, y, 1e-7).coef, atol=1e-6)


@pytest.mark.parametrize(("unit", "share"), [(1, 0.5), (1e-30, 0), (1e30, 0)])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_lbfgs_starts_in_single_precision_if_the_numbers_fit_and_ends_in_double(
    monkeypatch, n_classes, unit, share
):
    sizes, search = [], line_search.search
    monkeypatch.setattr(
        line_search, "search", lambda of, *rest: sizes.append(of.A.itemsize) or search(of, *rest)
    )
    X, y = several(n=3000, p=30, n_classes=n_classes)
    found = fit(X * unit, y, unit**2)
    assert found.solver.startswith("lbfgs")
    assert (sizes[-1], sizes) == (8, sorted(sizes))
    assert sizes.count(4) >= share * len(sizes) if share else 4 not in sizes
    assert_optimal(replace(found, coef=found.coef * unit), X, y, np.ones(len(y)), 1, "l2")
    scores = X @ found.coef.T * unit + found.intercept
    log_odds = scores if n_classes == 2 else scores[:, 1:] - scores[:, :1]
    assert_allclose(found.log_odds.T, log_odds, atol=1e-12)


@pytest.mark.parametrize(("gap", "lam", "size"), [(1, 1, 4), (1e-4, 1e-6, 8), (1, 1e60, 8)])
def test_a_sampled_hessian_is_in_single_precision_only_where_that_will_do(gap, lam, size):
    A, y = several(n=3000, p=30, n_classes=2)
    A[:, 1] = A[:, 0] + gap * A[:, 1]
    likelihood = Likelihood(A, y, np.ones(len(y)), np.ones(30))
    guess = preconditioner.Preconditioner(likelihood, np.full(30, lam), likelihood.zero)
    guess.sample(likelihood.zero)
    assert guess.roots[0].itemsize == size
    exact = A.T @ A / 4 + np.diag(guess.ridge)
    ratios = np.linalg.eigvals([guess.solve(row[None])[0] for row in exact]).real
    assert 0.5 < ratios.min() <= ratios.max() < 2


def test_log_odds_of_any_size_give_probabilities():
    log_odds = np.array([[1e18, 800, -1e300, 1e300], [3.0, 800, 0, 1e300]]) + 1024
    expected = [[0, 0, 0, 0], [1, 0.5, 0, 0.5], [0, 0.5, 1, 0.5]]
    assert_allclose(probabilities(log_odds), expected, atol=1e-300)
    assert np.isfinite(probabilities(np.geomspace(1e15, 1e20, 999)[None])).all()


@pytest.mark.parametrize("seed", range(4))
def test_lbfgs_goes_on_while_the_coefficients_move_though_the_log_odds_do_not(monkeypatch, seed):
    X, y = several(seed=seed, n=3000, p=30, n_classes=2)
    problem = X + 1e5, y, np.ones(len(y)), np.array([1e9]), "l2", False
    found = next(path(*problem))
    monkeypatch.setattr(newton, "CHEAP_HESSIAN", np.inf)
    expected = next(path(*problem)).coef
    assert_allclose(found.coef, expected, rtol=0, atol=2e-8 * np.abs(expected).max())


def test_lbfgs_takes_a_weight_that_underflows():
    X, y = several(n=3000, p=30, n_classes=2)
    found = fit(X, y, 10, weights=np.append(5e-324, np.full(len(y) - 1, 10.0)))
    assert found.solver == "lbfgs"
    assert_allclose(found.coef, fit(X[1:], y[1:], 1).coef, atol=1e-8)


def test_one_heavy_outlier_does_not_make_the_sampled_hessian_indefinite():
    X, y = several(n=300_000, p=8, n_classes=2)
    X[0], weights = 1e4 * np.sqrt(np.arange(1, 9)), np.append(1e9, np.ones(len(y) - 1))
    assert_optimal(fit(X, y, 1e-3, weights=weights), X, y, weights, 1e-3, "l2")


def test_the_l1_fit_gives_the_lasso_only_a_few_of_many_columns(monkeypatch):
    widths, solve = [], warm_start.solve
    monkeypatch.setattr(
        warm_start, "solve", lambda G, *rest: widths.append(len(G)) or solve(G, *rest)
    )
    X, y = several(n=60, p=2000, n_classes=2)
    solution = fit(X, y, 0.5, "l1")
    assert_optimal(solution, X, y, np.ones(60), 0.5, "l1")
    assert solution.solver == "proximal-newton"
    assert 0 < max(widths) < 500


@pytest.mark.parametrize(("penalty", "n_classes"), [("l1", 2), ("l2", 2), ("l2", 3)])
def test_nearly_collinear_columns_keep_their_digits(penalty, n_classes):
    X, y = several("grid", n_classes=n_classes)
    mixing = np.array([[1, 1, 0], [0, 2.0**-26, 0], [0, 0, 1]])  # exact on whole numbers
    found = fit(X @ mixing, y, 1e-30, penalty)
    assert_allclose(found.coef @ mixing.T, fit(X, y, 0).coef, atol=1e-6)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_both_forms_of_the_hessian_are_the_derivative_of_the_gradient(n_classes):
    A, y = several(n_classes=n_classes)
    likelihood = Likelihood(A, y, uneven_weights(len(y)), np.ones(3))
    theta = np.random.default_rng(0).normal(size=(n_classes - 1, 3))

    def at(theta):
        return likelihood.at(theta, theta @ A.T)

    nudges = 1e-6 * np.eye(theta.size).reshape(-1, *theta.shape)
    slopes = [(at(theta + d).gradient - at(theta - d).gradient).ravel() / 2e-6 for d in nudges]
    rows = np.vstack(list(likelihood.hessian_rows(at(theta))))
    assert_allclose(likelihood.hessian(at(theta)), slopes, atol=1e-6)
    assert_allclose(rows.T @ rows, slopes, atol=1e-6)


def test_a_log_loss_keeps_its_digits_at_both_ends():
    losses = log_losses(np.array([[100.0, -1000.0], [0.0, 2000.0]]), np.array([1, 1]))
    assert_allclose(losses, [2 * np.exp(-100), 3000], 1e-14)
