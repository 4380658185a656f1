"""The logistic regression estimator, with standard errors and odds ratios."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from sklearn.utils.validation import check_is_fitted

from linbook.arrays import Array
from linbook.estimators import inputs, parameters
from linbook.estimators.classifier import Classifier, per_score
from linbook.estimators.labels import Labelled, labelled_data
from linbook.estimators.scaling import scaled_for_penalty, scaling_of
from linbook.estimators.summary import Summary
from linbook.estimators.threads import with_one_pool
from linbook.listing import listing
from linbook.solvers.logistic import fit as logistic
from linbook.solvers.logistic.likelihood import coding, log_losses, softmax


class LogisticRegression(Classifier):
    """Minimise −log likelihood + λΣβ², where β₀ + xᵀβ is the log odds of `classes_[1]`.

    With three classes or more it is softmax (multinomial) regression. Each class has its own β₀
    and β, and a probability proportional to exp(β₀ + xᵀβ). The penalty is on all of the β. Only
    differences between classes matter, so each coefficient is made to sum to zero over them.

    At λ = 0, separable classes raise `SeparationError`, and collinear columns get the
    coefficients of least norm, NaN standard errors and a `CollinearityWarning`.

    Parameters:
        lam: λ, which is 0 for maximum likelihood. The intercept is never penalised.
        fit_intercept: If false, β₀ = 0.
        standardize: Apply λ to columns of unit sd. `coef_` is still in the original units.
        penalty: "l2" for λΣβ², or "l1" for λΣ|β|, which sets some coefficients to exactly zero.
            "l1" is for two classes.

    Attributes:
        classes_: The labels, in sorted order.
        coef_: β. With K ≥ 3 classes its shape is (K, p).
        intercept_: β₀, or one for each of K ≥ 3 classes.
        odds_ratios_: The factor by which one more unit of each input multiplies the odds of a
            class against `classes_[0]`. With two classes it is exp(β).
        log_likelihood_: At the fit, without the penalty.
        optimality_: The largest slope of the objective, over that at zero.
        solver_: The route taken: "newton", "lbfgs", "lbfgs-newton" or "proximal-newton".
        stderr_: At λ = 0 only, the standard error of each entry of `coef_`.
        intercept_stderr_: The same for `intercept_`.
        rank_: At λ = 0 only, the number of independent columns, counting the intercept.
        aic_: At λ = 0 only, −2·log likelihood + 2d, for d = (K − 1)·`rank_` parameters.
        bic_: The same with d·log n in place of 2d, where n is the number of rows, as in R.

    Examples:
        >>> import linbook as lb
        >>> model = lb.LogisticRegression().fit([[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1])
        >>> print(f"{model.odds_ratios_[0]:.2f}")
        4.00
        >>> penguins = lb.datasets.load("penguins").dropna()
        >>> model.fit(penguins[["bill_length_mm"]], penguins["species"]).coef_.shape
        (3, 1)
    """

    def __init__(
        self,
        lam: float = 0,
        fit_intercept: bool = True,
        standardize: bool = False,
        penalty: Literal["l2", "l1"] = "l2",
    ) -> None:
        self.lam = lam
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.penalty = penalty

    @with_one_pool
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to a table of inputs X and labels y. A row of weight w counts as w copies of it."""
        parameters.require_number("lam", self.lam, zero_allowed=True)
        self._fit_at(float(self.lam), X, self._checked(X, y, sample_weight))
        return self

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, a column each."""
        return softmax(against_first(np.atleast_2d(self.decision_function(X).T))).T

    def summary(self, level: float = 0.95) -> Summary:
        """Each coefficient with its Wald test, and its odds ratio (OR) with an interval.

        The table is about the odds against `classes_[0]`, as in R's `multinom`. So with three
        classes or more, it has each later row of `coef_` minus the first row.

        A penalised fit is biased on purpose, so its errors, tests and intervals are NaN.
        """
        check_is_fitted(self)
        parameters.require_level(level)
        terms = slice(0 if self.fit_intercept else 1, None)
        scores = np.column_stack([self.intercept_, np.atleast_2d(self.coef_)])
        estimate, stderr = against_first(scores)[:, terms].ravel(), self._errors[:, terms].ravel()
        half_width = -ndtri((1 - level) / 2) * stderr
        columns = {
            "estimate": estimate,
            "std. error": stderr,
            "z": estimate / stderr,
            "p-value": 2 * ndtr(-np.abs(estimate / stderr)),
            "odds ratio": _odds(estimate),
            f"OR {50 - 50 * level:g}%": _odds(estimate - half_width),
            f"OR {50 + 50 * level:g}%": _odds(estimate + half_width),
        }
        first, *later = self.classes_.tolist()
        index: Any = ["(intercept)", *inputs.column_names(self)][terms]
        title = f"Logistic regression: the odds of {later[0]!r} against {first!r}"
        if len(later) > 1:
            index = pd.MultiIndex.from_product([self._score_names()[1:], index])
            title = f"Softmax regression: the odds of each class against {first!r}"
        facts = {"n": self._n_rows, "λ": self._lam, "log likelihood": self.log_likelihood_}
        if not self._lam:
            facts |= {"AIC": self.aic_, "BIC": self.bic_}
        return Summary(title, pd.DataFrame(columns, index=index), facts)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.penalty != "l1"
        return tags

    def _checked(self, X: Any, y: Any, sample_weight: Any) -> Labelled:
        parameters.require_choice("penalty", self.penalty, "l2", "l1")
        parameters.require_flag("fit_intercept", self.fit_intercept)
        parameters.require_flag("standardize", self.standardize)
        data = labelled_data(X, y, sample_weight)
        if self.penalty == "l1" and len(data.classes) > 2:
            raise ValueError(
                f"Only binary classification is supported. With penalty='l1' there must be two "
                f"classes, and {data.what[0].lower()}{data.what[1:]} has {len(data.classes)}: "
                f"{listing(data.classes.tolist(), most=5)}. Use penalty='l2', or merge classes."
            )
        return data

    def _fits(self, lams: Array, X: Any, data: Labelled) -> Iterator[logistic.Solution]:
        """The fit at each of these falling values of λ, in the original units."""
        # With no penalty, scaling could only hide collinearity.
        standardize = self.standardize and bool(lams.any())
        scaling = scaling_of(data, standardize, self.fit_intercept)
        if lams.any():
            data = scaled_for_penalty(X, data, scaling)
        rows = data.X, data.labels, data.weights
        for fit in logistic.path(*rows, lams, self.penalty, self.fit_intercept, data.precision):
            coef, intercept = scaling.in_original_units(fit.coef, fit.intercept)
            yield replace(fit, coef=coef, intercept=intercept)

    def _fit_at(self, lam: float, X: Any, data: Labelled) -> None:
        (fit,) = self._fits(np.array([lam]), X, data)
        self._store(X, data)
        self.coef_, self.intercept_ = per_score(fit.coef), per_score(fit.intercept)
        row, to_scores = fit.anchor, coding(len(data.classes))
        self._anchor_at(data.X[row], 1.0, lambda: per_score(to_scores @ fit.log_odds[:, row]))
        self.odds_ratios_ = _odds(self.coef_ - (self.coef_[0] if len(fit.coef) > 1 else 0))
        self.log_likelihood_ = -float(data.weights @ log_losses(fit.log_odds, data.labels))
        self.optimality_, self.solver_ = fit.optimality, fit.solver
        self._lam, self._errors = lam, np.full((len(fit.log_odds), 1 + data.X.shape[1]), np.nan)
        if isinstance(fit, logistic.Unpenalised):
            self._store_inference(fit, data)
            self._warn_of_ties(fit.columns.tied, fit.columns.n_dependent)

    def _store_inference(self, fit: logistic.Unpenalised, data: Labelled) -> None:
        def errors(contrasts: Array) -> Array:
            origin, each = np.zeros((1, data.X.shape[1])), map(fit.covariance_of, contrasts)
            return np.array([np.append(c.fit_stderr(origin), c.coef_stderr()) for c in each])

        self._errors, of_coef = errors(np.eye(len(fit.log_odds))), errors(coding(len(data.classes)))
        self.stderr_ = per_score(of_coef[:, 1:])
        self.intercept_stderr_ = per_score(of_coef[:, 0])
        self.rank_, n_parameters = fit.columns.rank, len(fit.covariance_root)
        self.aic_ = 2 * n_parameters - 2 * self.log_likelihood_
        self.bic_ = float(np.log(len(data.X))) * n_parameters - 2 * self.log_likelihood_


def against_first(scores: Array) -> Array:
    """From a row for each score to the log odds against the first class."""
    return scores[1:] - scores[0] if len(scores) > 1 else scores


def _odds(log_odds: Array) -> Array:
    with np.errstate(over="ignore"):  # a column in tiny units has a ratio too large for a float
        return np.exp(log_odds)
