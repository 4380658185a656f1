"""The support vector machine estimator."""

from functools import partial
from itertools import combinations
from typing import Any, Literal, Self

import numpy as np

from linbook.arrays import Array
from linbook.estimators import inputs, parameters
from linbook.estimators.classifier import Classifier, per_score
from linbook.estimators.labels import Labelled, labelled_data
from linbook.estimators.scaling import scaled_for_penalty, scaling_of
from linbook.estimators.threads import with_one_pool
from linbook.solvers.errors import InfeasibleError
from linbook.solvers.svm import budget, kernels
from linbook.solvers.svm.duality_gap import Labels
from linbook.solvers.svm.fit import Solution, solve


class SVM(Classifier):
    """Minimise ½‖β‖² + CΣξ, or ½‖β‖² subject to Σξ ≤ budget, where y·f(x) ≥ 1 − ξ and ξ ≥ 0.

    Give `C` or `budget`; with neither, C = 1. The intercept is never penalised. With
    `sample_weight`, each row's ξ is multiplied by its weight in Σξ.

    With three classes or more, one such machine is fitted to each pair of classes, with the same
    `C` or `budget`, and they vote (one against one). Every attribute from `coef_` to `budget_` then
    has a first axis that follows `pairs_`.

    Parameters:
        C: The cost of a unit of slack, above 0.
        budget: The most slack allowed in all. 0 is the hard margin, and a budget that cannot be
            met raises `InfeasibleError`.
        kernel: "linear" for xᵀz, "poly" for (γxᵀz + coef0)^degree or "rbf" for exp(−γ‖x − z‖²).
        gamma: γ, as a number, "scale" for 1 / (p · the variance of all of X) or "auto" for 1 / p.
        degree: The polynomial kernel's power, 1 or more.
        coef0: Its constant, 0 or more.
        standardize: Centre the columns and scale them to unit sd. `coef_` and `intercept_` are
            then in the original units, and all else refers to the scaled problem.

    Attributes:
        classes_: The labels, in sorted order.
        pairs_: For each machine, the labels that it codes −1 and +1.
        coef_: β, for the linear kernel only.
        intercept_: β₀.
        alpha_: Each row's multiplier, between 0 and `C_` times its weight, so that β = Σαyx.
        slack_: Each row's ξ. It is 0 for a row of another class, or of weight 0.
        margin_: 1 / ‖β‖, the distance from the boundary to either side of the margin.
        C_: A cost that gives this fit: ∞ for the hard margin, 0 if the budget allows β = 0.
        budget_: Σξ, the least budget that gives this fit.
        support_: The indexes of the rows with α > 0 in any machine.
        optimality_: The duality gap over the objective, in the cost form; the worst machine's.
        solver_: The route taken: "interior-point" or "smo-newton".

    Examples:
        >>> import linbook as lb
        >>> model = lb.SVM(budget=0).fit([[0], [1], [5], [7]], ["a", "a", "b", "b"])
        >>> print(f"{model.margin_:.1f}", model.support_)
        2.0 [1 2]
    """

    def __init__(
        self,
        C: float | None = None,
        budget: float | None = None,
        kernel: Literal["linear", "poly", "rbf"] = "linear",
        gamma: float | Literal["scale", "auto"] = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        standardize: bool = False,
    ) -> None:
        self.C = C
        self.budget = budget
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.standardize = standardize

    @with_one_pool
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to a table of inputs X and labels y. A row of weight w counts as w copies of it."""
        self._check_parameters()
        data = labelled_data(X, y, sample_weight)
        scaling = scaling_of(data, self.standardize)
        data = scaled_for_penalty(X, data, scaling)
        pairs = np.array(list(combinations(range(len(data.classes)), 2)))
        fits, functions, solvers = zip(*self._solve_each(data, pairs), strict=True)

        self._store(X, data)
        self._scaling, self._functions, self._pairs = scaling, functions, pairs
        self.pairs_ = data.classes[pairs]
        intercept = np.array([f.intercept for f in functions])
        if self.kernel == "linear":
            at_origin = np.concatenate([f(np.zeros((1, data.X.shape[1]))) for f in functions])
            scaled_coef = np.array([f.coef for f in functions])
            coef, intercept = scaling.in_original_units(scaled_coef, at_origin)
            self.coef_ = per_score(coef)
        alpha, slack = np.zeros((2, len(pairs), len(data.kept)))
        for k, (pair, fit) in enumerate(zip(pairs, fits, strict=True)):
            rows = np.flatnonzero(data.kept)[np.isin(data.labels, pair)]
            alpha[k, rows], slack[k, rows] = fit.alpha, fit.slack
        self.intercept_, self.alpha_, self.slack_ = map(per_score, (intercept, alpha, slack))
        self.margin_ = per_score([1 / fit.norm if fit.norm else np.inf for fit in fits])
        self.C_ = per_score([fit.C for fit in fits])
        self.budget_ = per_score(slack[:, data.kept] @ data.weights)
        self.support_ = np.flatnonzero(alpha.any(axis=0))
        self.optimality_ = max(fit.gap for fit in fits)
        self.solver_ = ", ".join(sorted(set(solvers)))
        return self

    def decision_function(self, X: Any) -> Array:
        """f(x) for each row: 0 on the boundary, and ±1 on the two sides of the margin.

        With three classes or more, a column for each class: its number of votes, plus a fraction
        between −⅓ and ⅓ that breaks ties by the sum of its machines' f, as in scikit-learn.
        """
        scores = self.pairwise_scores(X)
        if len(self._pairs) == 1:
            return scores[:, 0]
        negative, positive = np.eye(len(self.classes_))[self._pairs.T]
        votes = (scores > 0) @ positive + (scores <= 0) @ negative
        sums = scores @ (positive - negative)
        return np.asarray(votes + sums / (3 * (1 + np.abs(sums))))

    def pairwise_scores(self, X: Any) -> Array:
        """f(x) for each row, with a column for each of `pairs_`."""
        matrix = inputs.new_data(self, X)
        scaled = self._scaling.apply(matrix)
        return np.column_stack([f(scaled) for f in self._functions])

    def _solve_each(self, data: Labelled, pairs: Any) -> list[Solution]:
        """A refusal is that of the pair which needs the most slack, so that its advice works."""
        if self.budget is None:
            form = partial(budget.at_cost, C=1.0 if self.C is None else float(self.C))
        else:
            form = partial(budget.within_budget, budget=float(self.budget))
        kernel, solutions, refusals = self._make_kernel(data), [], []
        for pair in pairs:
            rows = np.isin(data.labels, pair) if len(pairs) > 1 else slice(None)
            labels = Labels(np.where(data.labels[rows] == pair[1], 1.0, -1.0), data.weights[rows])
            try:
                solutions.append(solve(data.X[rows], labels, kernel, form))
            except InfeasibleError as refusal:
                if len(pairs) > 1:
                    first, second = data.classes[pair].tolist()
                    refusal.args = (f"For {first!r} against {second!r}: {refusal}",)
                refusals.append(refusal)
        if refusals:
            raise max(refusals, key=lambda refusal: refusal.least_budget)
        return solutions

    def _make_kernel(self, data: Labelled) -> kernels.Kernel:
        if self.kernel == "linear":
            return kernels.Linear()
        centre = np.average(data.X, axis=0, weights=data.weights)
        gamma = 1 / len(centre) if isinstance(self.gamma, str) else float(self.gamma)
        if self.gamma == "scale":
            squares = np.mean((data.X - centre.mean()) ** 2, axis=1)
            gamma /= float(np.average(squares, weights=data.weights)) or 1.0
        if self.kernel == "rbf":
            return kernels.Radial(gamma, centre)
        return kernels.Polynomial(gamma, int(self.degree), float(self.coef0))

    def _check_parameters(self) -> None:
        if self.C is not None and self.budget is not None:
            raise ValueError("C and budget are two ways to say the same thing. Give only one.")
        if isinstance(self.C, float) and np.isposinf(self.C):
            raise ValueError("C must be finite. For the hard margin, use budget=0.")
        if self.C is not None:
            parameters.require_number("C", self.C)
        if self.budget is not None:
            parameters.require_number("budget", self.budget, zero_allowed=True)
        parameters.require_choice("kernel", self.kernel, "linear", "poly", "rbf")
        if isinstance(self.gamma, str):
            parameters.require_choice("gamma", self.gamma, "scale", "auto")
        else:
            parameters.require_number("gamma", self.gamma)
        parameters.require_count("degree", self.degree, 1)
        # With a negative coef0 the kernel is no inner product, and the problem is not convex.
        parameters.require_number("coef0", self.coef0, zero_allowed=True)
        parameters.require_flag("standardize", self.standardize)

    def _facts(self) -> dict[str, float]:
        of_one_machine = super()._facts() if len(self._pairs) == 1 else {}
        return {"support vectors": len(self.support_)} | of_one_machine

    def _score_names(self) -> list[str]:
        return [f"{positive} against {negative}" for negative, positive in self.pairs_.tolist()]
