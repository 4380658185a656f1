"""Each route is taken where it should be, and all of them meet the optimality conditions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import exact
import linbook as lb
from linbook.solvers.cross_validation import CrossValidation
from linbook.solvers.ridge import fit as ridge
from linbook.solvers.ridge import leave_one_out
from problems import correlated, drawn


@pytest.mark.parametrize(("spread", "solver"), [(10, "eigh"), (1e5, "svd"), (1e15, "jacobi")])
def test_each_route_keeps_nine_digits_where_it_is_used(spread, solver):
    X, y = correlated((20, 4), 0.5)
    X *= spread ** np.array([0.3, 0, 1, 0.6])
    single, tuned = lb.Ridge(1e-3).fit(X, y), lb.RidgeCV([1e-3]).fit(X, y)
    assert (single.solver_, tuned.solver_) == ("cholesky", solver)
    assert_allclose([single.coef_, tuned.coef_], [exact.ridge(X, y, 1e-3)] * 2, rtol=1e-9)
    assert_allclose(single.df_, tuned.df_, rtol=1e-12)


@pytest.mark.parametrize("lam", [1e-3, 1e20, 1e300])
@pytest.mark.parametrize("shape", [(20, 4), (4, 20)])
def test_the_routes_agree_however_large_the_penalty(shape, lam):
    X, y = correlated(shape, 0.5)
    single, tuned = lb.Ridge(lam).fit(X, y), lb.RidgeCV([lam], cv=2).fit(X, y)
    assert_allclose([single.df_, *single.coef_], [tuned.df_, *tuned.coef_], rtol=1e-10)


def test_optimality_conditions_on_drawn_problems():
    solvers = set()
    for seed in range(300):
        X, y, w, options = drawn(seed)
        lam = 10 ** np.random.default_rng(seed).uniform(-3, 2)
        model = lb.Ridge(lam, **options).fit(X, y, w)
        centred = X - np.average(X, axis=0, weights=w)
        scale = np.average(centred**2, axis=0, weights=w) ** (model.standardize / 2)
        columns = (centred if model.fit_intercept else X) / scale
        gradient = 2 * lam * model.coef_ * scale - w * (y - model.predict(X)) @ columns
        assert np.all(np.abs(gradient) <= 1e-9 * np.sqrt(w @ columns**2 * (w @ y**2))), seed
        solvers.add(model.solver_)
    assert solvers == {"cholesky", "eigh", "svd", "jacobi"}


def test_leave_one_out_refits_nothing(monkeypatch):
    monkeypatch.delattr(CrossValidation, "curve")
    X, y = correlated((6000, 3), 0.5)
    assert_allclose(lb.RidgeCV([0], cv="loo").fit(X, y).cv_mse_, 1, rtol=0.1)


@pytest.mark.parametrize(
    ("p", "flat_in", "n_refits"), [(10, "all rows", 0), (10, "two rows", 7), (8, "all rows", 9)]
)
def test_leave_one_out_with_a_flat_direction_refits_only_rows_that_need_it(
    p, flat_in, n_refits, monkeypatch
):
    refits, refitted = [], leave_one_out._refitted
    monkeypatch.setattr(leave_one_out, "_refitted", lambda *a: refits.append(1) or refitted(*a))
    X, y = correlated((9, p), 0.5)
    flat = (-1.0) ** np.arange(9) * (np.arange(9) < {"all rows": 9, "two rows": 2}[flat_in])
    flat = (flat - flat.mean()) / np.linalg.norm(flat - flat.mean())
    X -= (1 - 1e-4) * np.outer(flat, flat @ X)
    lams, errors = [1e-12, 1e-3], []
    for row in range(len(y)):
        A, b = np.delete(X, row, axis=0), np.delete(y, row)
        coefs = np.array([exact.ridge(A, b, lam) for lam in lams])
        errors.append(y[row] - b.mean() - coefs @ (X[row] - A.mean(axis=0)))
    tuned = lb.RidgeCV(lams, cv="loo").fit(X, y)
    assert_allclose(tuned.cv_mse_, np.mean(np.square(errors), axis=0), rtol=1e-10)
    assert (tuned.solver_, len(refits)) == ("svd", n_refits)


def test_wide_folds_are_fitted_with_fewer_columns_than_there_are_rows(monkeypatch):
    widths, path = [], ridge._fold_path
    monkeypatch.setattr(
        ridge, "_fold_path", lambda fold, lams: widths.append(len(fold.norms)) or path(fold, lams)
    )
    lb.RidgeCV([1], cv=3).fit(*correlated((12, 100), 0.5))
    assert widths == [11] * 3


@pytest.mark.parametrize("shape", [(90, 30), (45, 60)])
def test_a_fold_needs_no_singular_vectors_unless_its_units_are_mixed(shape, monkeypatch):
    (X, y), lams, calls, decompose = correlated(shape, 0.5), [0.1, 30], [], ridge.decompose
    monkeypatch.setattr(ridge, "decompose", lambda fold: calls.append(1) or decompose(fold))
    folds = [(np.arange(10, len(y)), np.arange(10))]
    for units, n_calls in [(1, 0), (np.geomspace(1, 1e12, shape[1]), 1)]:
        fits = [lb.Ridge(lam).fit(X[10:] * units, y[10:]) for lam in lams]
        expected = [np.mean((y[:10] - fit.predict(X[:10] * units)) ** 2) for fit in fits]
        calls.clear()
        assert_allclose(lb.RidgeCV(lams, folds).fit(X * units, y).cv_mse_, expected, rtol=1e-8)
        assert len(calls) == n_calls
