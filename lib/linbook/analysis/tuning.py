"""Choose a model's settings by cross-validation."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone, is_classifier

import linbook
from linbook.analysis.folds import N_FOLDS, Rows
from linbook.arrays import Array
from linbook.estimators.folds import Pair
from linbook.estimators.linear import CollinearityWarning
from linbook.solvers import subsets
from linbook.solvers.errors import InfeasibleError, PrecisionError

# The simplest fit comes first, so that it wins a tie.
RIDGE_LOGISTIC_LAMS = [10 ** (k / 2) for k in range(8, -7, -1)]
COSTS = [10.0**k for k in range(-3, 4)]
GAMMAS_TIMES_P = [4.0**k for k in range(-3, 4)]  # two standardised rows are about √(2p) apart
COST_WHILE_TUNING_GAMMA = 10.0  # high enough that a narrow kernel can show what it gains
LARGEST_SUBSET, MANY_INPUTS, LARGEST_SUBSET_OF_MANY = 10, 30, 3  # the search is run 30 times over
MOST_COMPONENTS_TRIED = 40

Step = Callable[[], Any]


class Tuning(NamedTuple):
    """The values tried for a setting, the cross-validated loss of each, and the best."""

    setting: str
    values: Array
    losses: Array
    best: float


class TooFewRowsError(ValueError):
    """The rows cannot be split into folds that can each be fitted."""


@dataclass(frozen=True)
class Procedure:
    """A whole way of fitting: an estimator, and the settings to tune, one after the other."""

    estimator: Any
    settings: tuple[str, ...]
    seed: int

    def n_steps(self, rows: Rows) -> int:
        """How often `tuned` reports progress. λ is tuned along a path, in one step."""
        return sum(1 if s == "lam" else N_FOLDS * len(_candidates(s, rows)) for s in self.settings)

    def tuned(self, rows: Rows, step: Step) -> tuple[Any, list[Tuning]]:
        """An unfitted estimator with the settings that cross-validate best on these rows."""
        model, tunings = clone(self.estimator), []
        folds = rows.folds(self.seed) if self.settings else []
        if self.settings and not folds:
            raise TooFewRowsError("There are too few rows to tune on.")
        if self.settings == ("gamma", "C"):
            model.set_params(C=COST_WHILE_TUNING_GAMMA / _typical_weight(rows))
        with warnings.catch_warnings(action="ignore", category=CollinearityWarning):
            for setting in self.settings:
                if setting == "lam":
                    tunings.append(_along_the_path(model, rows, folds))
                    step()
                else:
                    tunings.append(_search(model, setting, rows, folds, step))
                model.set_params(**{setting: tunings[-1].best})
        return model, tunings


def _along_the_path(model: Any, rows: Rows, folds: list[Pair]) -> Tuning:
    path = getattr(linbook, f"{type(model).__name__}CV")(cv=folds, standardize=True)
    if rows.n_classes:
        lams = [lam * _typical_weight(rows) for lam in RIDGE_LOGISTIC_LAMS]
        path.set_params(lams=lams if model.penalty == "l2" else None, penalty=model.penalty)
    path.fit(rows.X, rows.y, **rows.weighting)
    losses = path.cv_log_loss_ if rows.n_classes else path.cv_mse_
    return Tuning("lam", path.lams_, losses, path.lam_)


def _search(model: Any, setting: str, rows: Rows, folds: list[Pair], step: Step) -> Tuning:
    """A value's loss is infinite if some fold cannot be fitted with it."""
    values = _candidates(setting, rows)
    models = [clone(model).set_params(**{setting: value}) for value in values]
    totals, n_tested = np.zeros(len(values)), 0.0
    for train, test in ((rows[train], rows[test]) for train, test in folds):
        n_tested += test.all_weights.sum()
        for k in range(len(values)):
            try:
                if np.isfinite(totals[k]):
                    fitted = models[k].fit(train.X, train.y, **train.weighting)
                    totals[k] += test.all_weights @ errors(scores(fitted, test.X), test)
            except (InfeasibleError, PrecisionError):
                totals[k] = np.inf
            step()
    return Tuning(setting, np.array(values), totals / n_tested, values[int(np.argmin(totals))])


def _candidates(setting: str, rows: Rows) -> list[Any]:
    n, p = rows.X.shape
    if setting == "C":
        return [cost / _typical_weight(rows) for cost in COSTS]
    if setting == "gamma":
        return [gamma / p for gamma in GAMMAS_TIMES_P]
    if setting == "size":
        most = LARGEST_SUBSET if p <= MANY_INPUTS else LARGEST_SUBSET_OF_MANY
        return list(range(min(p, subsets.largest_size(n, p), most) + 1))
    return [0, *np.unique(np.geomspace(1, p, MOST_COMPONENTS_TRIED).round()).astype(int).tolist()]


def _typical_weight(rows: Rows) -> float:
    """The power of ten by which the weights multiply the loss, and so move the best λ or C."""
    return float(10.0 ** np.round(np.log10(rows.all_weights.mean())))


def scores(model: Any, X: Any) -> Array:
    """A regression's predictions, or a classifier's decision function."""
    return np.asarray(model.decision_function(X) if is_classifier(model) else model.predict(X))


def predicted_classes(score: Array) -> Array:
    """The number of each row's class, from the decision function."""
    return np.asarray(score.argmax(axis=1) if score.ndim > 1 else 1 * (score > 0))


def errors(score: Array, rows: Rows) -> Array:
    """Each row's squared error, or 1 if it is misclassified."""
    if rows.n_classes:
        return np.asarray(1.0 * (predicted_classes(score) != rows.y))
    return np.asarray((score - rows.y) ** 2)
