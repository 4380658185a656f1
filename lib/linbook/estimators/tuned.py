"""Ridge regression and the lasso, with λ chosen by cross-validation."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from linbook.arrays import Array
from linbook.estimators import parameters
from linbook.estimators.folds import make_folds
from linbook.estimators.regressor import as_design
from linbook.estimators.shrinkage import Shrinker
from linbook.estimators.threads import with_one_pool
from linbook.solvers.cross_validation import CrossValidation, Curve, grid, search
from linbook.solvers.lasso import fit as lasso
from linbook.solvers.linalg.svd import decompose
from linbook.solvers.ridge import fit as ridge


class _Tuned(Shrinker):
    def __init__(
        self,
        lams: Any = None,
        cv: Any = 10,
        rule: Literal["min", "1se"] = "min",
        seed: int = 0,
        fit_intercept: bool = True,
        standardize: bool = False,
    ) -> None:
        self.lams = lams
        self.cv = cv
        self.rule = rule
        self.seed = seed
        self.fit_intercept = fit_intercept
        self.standardize = standardize

    def _in_folds(self, X: Any, y: Any, groups: Any, sample_weight: Any) -> CrossValidation:
        design, kept = as_design(X, y, sample_weight, self.fit_intercept, self.standardize)
        folds = make_folds(self.cv, self.seed, X, y, kept, groups)
        parameters.require_rule(self.rule, len(folds))
        return CrossValidation(design, folds, self.standardize)

    def _tune(self, score: Callable[[Array], Curve], default: Callable[[], Array]) -> float:
        if self.lams is None:
            curve = search(score, default())
        else:
            curve = score(parameters.as_penalties(self.lams))
        self.lams_, self.cv_mse_, self.cv_se_ = curve
        return float(curve.lams[curve.choose(self.rule == "1se")])


class RidgeCV(_Tuned):
    """`Ridge` with the λ that predicts held-out rows best, refitted to all the rows.

    It has the attributes of `Ridge` too, and `linbook.figures.cv_curve` plots its own.

    Parameters:
        lams: The penalties to try. By default they are 100 or more that span the data's singular
            values, extended while the best is at an end and going further makes a difference.
        cv: A number of folds; "loo" to leave out each row in turn; or a scikit-learn splitter or
            a list of (train, test) row positions, used as given. Where "loo" has to refit for each
            row (the lasso, `standardize`, or nearly collinear columns), it takes up to 5,000 rows.
        rule: "min" for the least error, or "1se" for the largest λ within one standard error of it.
        seed: Shuffles the rows, when `cv` is a number.
        fit_intercept: If false, β₀ = 0.
        standardize: Scale the columns inside each fold, by its training rows alone.

    Attributes:
        lams_: The penalties tried. Each fold is fitted with λ itself, not rescaled by its size.
        cv_mse_: For each, the mean squared error over all held-out rows, weighted as they are.
        cv_se_: The standard deviation of the folds' errors, over the root of their number.

    Examples:
        >>> import linbook as lb
        >>> model = lb.RidgeCV(lams=[50, 5, 0.5], cv="loo")
        >>> model = model.fit([[-2], [-1], [0], [1], [2]], [-21, -8, 5, -2, 26])
        >>> print(model.lam_, model.cv_mse_.round())
        0.5 [353. 238. 130.]
    """

    @with_one_pool
    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Fit to a table of inputs X and a response y. `groups` go to a splitter.

        A weight of k counts a row k times, and all k are held out together.
        """
        data = self._in_folds(X, y, groups, sample_weight)
        spectrum = decompose(data.whole)
        lam = self._tune(ridge.scorer(data, spectrum), lambda: grid(*ridge.penalty_range(spectrum)))
        self._store_ridge(X, data.design, data.whole, ridge.solve_svd(spectrum, lam))
        return self


class LassoCV(_Tuned):
    """`Lasso` with the λ that predicts held-out rows best, refitted to all the rows.

    The parameters and attributes are those of `RidgeCV`. The default grid runs down from λ_max,
    and on below the path's last knot if some columns are nearly collinear.

    Examples:
        >>> import linbook as lb
        >>> table = lb.datasets.load("diabetes")
        >>> X, y = table.drop(columns="progression"), table["progression"]
        >>> model = lb.LassoCV(rule="1se", standardize=True).fit(X, y)
        >>> X.columns[model.coef_ != 0].tolist()
        ['sex', 'bmi', 'bp', 's3', 's5']
    """

    @with_one_pool
    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Fit to a table of inputs X and a response y. The other arguments are as for `RidgeCV`."""
        data = self._in_folds(X, y, groups, sample_weight)
        problem = data.whole
        lam = self._tune(
            partial(data.curve, lasso.fold_paths),
            lambda: grid(*lasso.penalty_range(problem), past=lasso.below_late_entries(problem)),
        )
        self._store_lasso(X, data.design, problem, lasso.penalised(problem, np.array([lam])))
        return self
