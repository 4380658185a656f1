"""Logistic regression for a whole range of penalties, and the choice of one by cross-validation."""

from numbers import Integral
from typing import Any, Literal, Self

import numpy as np

from linbook.arrays import Array, Indexes
from linbook.estimators import inputs, parameters
from linbook.estimators.folds import make_folds
from linbook.estimators.labels import Labelled, refuse_single_rows
from linbook.estimators.logistic import LogisticRegression, against_first
from linbook.estimators.paths import Path
from linbook.estimators.scaling import scaled_for_penalty, scaling_of
from linbook.estimators.threads import with_one_pool
from linbook.solvers.cross_validation import Curve, grid
from linbook.solvers.folds import Fold
from linbook.solvers.linalg.row_space import shifted_columns
from linbook.solvers.logistic.fit import penalty_range
from linbook.solvers.logistic.likelihood import log_losses


class LogisticRegressionCV(LogisticRegression):
    """`LogisticRegression` with the λ that has the least held-out log loss, refitted to all rows.

    Parameters:
        lams: The penalties to try. By default they are those of `logistic_path`.
        penalty: "l2" for λΣβ², or "l1" for λΣ|β|, which is for two classes.
        cv: A number of folds, which are shuffled by `seed` and share out each class evenly
            (stratified); "loo" to leave out each row in turn; or a scikit-learn splitter or a list
            of (train, test) row positions, used as given.
        rule: "min" for the least loss, or "1se" for the largest λ within one standard error of it.
        seed: For the shuffle.
        fit_intercept: If false, β₀ = 0.
        standardize: Scale the columns inside each fold, by its training rows alone.

    Attributes:
        lam_: The penalty chosen. The attributes of `LogisticRegression` are those of its fit.
        lams_: The penalties tried. Each fold is fitted with λ itself, not rescaled by its size.
        cv_log_loss_: For each, the mean of −log p(own class) over all held-out rows.
            `linbook.figures.cv_curve` plots it.
        cv_se_: The standard deviation of the folds' losses, over the root of their number.

    Examples:
        >>> import linbook as lb
        >>> table = lb.datasets.load("wdbc")
        >>> X, y = table.drop(columns="malignant"), table["malignant"]
        >>> model = lb.LogisticRegressionCV([100, 10, 1], "l1", standardize=True).fit(X, y)
        >>> print(model.lam_, (model.coef_ != 0).sum())
        1.0 16
    """

    def __init__(
        self,
        lams: Any = None,
        penalty: Literal["l2", "l1"] = "l2",
        cv: Any = 10,
        rule: Literal["min", "1se"] = "min",
        seed: int = 0,
        fit_intercept: bool = True,
        standardize: bool = False,
    ) -> None:
        self.lams = lams
        self.penalty = penalty
        self.cv = cv
        self.rule = rule
        self.seed = seed
        self.fit_intercept = fit_intercept
        self.standardize = standardize

    @with_one_pool
    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to a table of inputs X and labels y. `groups` go to a splitter.

        A row of weight w counts as w copies of it in the same fold. The weights are the third
        argument here, but the fourth of `RidgeCV.fit` and `LassoCV.fit`, where `groups` is third.
        `fit(X, y, sample_weight=w)` works for all three.
        """
        data = self._checked(X, y, sample_weight)
        lams, folds = _penalties(self, self.lams, X, data), self._folds(X, data, groups)
        parameters.require_rule(self.rule, len(folds))
        falling, places = _falling(lams)
        losses = np.array([self._held_out_loss(falling, X, data, fold)[places] for fold in folds])
        fold_weights = np.array([data.weights[fold.test].sum() for fold in folds])
        curve = Curve.over_folds(lams, losses, fold_weights)
        lam = float(lams[curve.choose(self.rule == "1se")])
        self._fit_at(lam, X, data)
        self.lam_, (self.lams_, self.cv_log_loss_, self.cv_se_) = lam, curve
        return self

    def _folds(self, X: Any, data: Labelled, groups: Any) -> list[Fold]:
        """The folds, as positions among the rows that count."""
        labels = np.zeros(len(data.kept))
        labels[data.kept] = data.labels
        folds = list(make_folds(self.cv, self.seed, X, labels, data.kept, groups))
        if isinstance(self.cv, Integral):
            folds = _stratified(folds, data.labels)
        for fold in folds:
            absent = np.bincount(data.labels[fold.train], minlength=len(data.classes)) == 0
            if absent.any():
                refuse_single_rows(data, np.bincount(data.labels) == 1)
                raise ValueError(
                    "cv has a fold with no training row of the class "
                    f"{data.classes[absent].tolist()[0]!r}. Give a number of folds, or a "
                    "stratified splitter."
                )
        return folds

    def _held_out_loss(self, lams: Array, X: Any, data: Labelled, fold: Fold) -> Array:
        """The mean log loss of a fold's test rows at each λ."""
        train, test = fold.train, fold.test
        training = data._replace(
            X=data.X[train], labels=data.labels[train], weights=data.weights[train]
        )
        # Log odds are measured from a training row's own, so that xᵀβ and β₀ do not cancel.
        (held_out, shift), losses = shifted_columns(data.X[test], fit_intercept=True), []
        for fit in self._fits(lams, X, training):
            coef, row = against_first(fit.coef), fit.anchor
            at_shift = fit.log_odds[:, row] + coef @ (shift - training.X[row])
            log_odds = np.column_stack([at_shift, coef]) @ held_out.T
            losses.append(log_losses(log_odds, data.labels[test]))
        return np.asarray(np.average(losses, axis=1, weights=data.weights[test]))


@with_one_pool
def logistic_path(
    X: Any,
    y: Any,
    lams: Any = None,
    *,
    penalty: Literal["l2", "l1"] = "l2",
    fit_intercept: bool = True,
    standardize: bool = False,
    sample_weight: Any = None,
) -> Path:
    """`LogisticRegression` at each λ, in the order given.

    By default there are 100 or more, which fall from β = 0 (or nearly so, for "l2") until the
    penalty hardly matters.

    Returns:
        A path like that of `ridge_path`, which `linbook.figures.paths` draws. With K ≥ 3 classes,
        `coefs` has the shape (λ, K, p) and `intercepts` the shape (λ, K).

    Examples:
        >>> import linbook as lb
        >>> X, y = [[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1]
        >>> print(lb.logistic_path(X, y, [1, 0.25, 0], penalty="l1").coefs.ravel().round(3))
        [0.    0.673 1.386]
    """
    model = LogisticRegression(0, fit_intercept, standardize, penalty)
    data = model._checked(X, y, sample_weight)
    lams = _penalties(model, lams, X, data)
    falling, places = _falling(lams)
    fits = [(fit.coef, fit.intercept) for fit in model._fits(falling, X, data)]
    coefs, intercepts = (np.array(part)[places] for part in zip(*fits, strict=True))
    if len(data.classes) == 2:
        coefs, intercepts = coefs[:, 0], intercepts[:, 0]
    return Path(lams, coefs, intercepts, inputs.names_of(inputs.labels_of(X), data.X.shape[1]))


def _penalties(model: LogisticRegression, lams: Any, X: Any, data: Labelled) -> Array:
    if lams is not None:
        return parameters.as_penalties(lams)
    scaling = scaling_of(data, model.standardize, model.fit_intercept)
    scaled_for_penalty(X, data, scaling)  # refuses units in which the range would overflow
    rows = data.X / scaling.scale, data.labels, data.weights
    return grid(*penalty_range(*rows, model.penalty, model.fit_intercept))


def _falling(lams: Array) -> tuple[Array, Indexes]:
    """The distinct values from the largest down, and the place of each of `lams` among them."""
    negated, places = np.unique(-lams, return_inverse=True)
    return np.abs(negated), places


def _stratified(folds: list[Fold], labels: Indexes) -> list[Fold]:
    """The same number of folds, with the shuffled rows of each class dealt out in turn."""
    shuffled = np.concatenate([fold.test for fold in folds])
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    dealt = np.argsort(by_class) % len(folds)
    return [Fold(np.flatnonzero(dealt == k), len(labels)) for k in range(len(folds))]
