"""The rows to cross-validate, and their folds: shuffled, by group, or forward in time."""

from dataclasses import dataclass, replace

import numpy as np

from linbook.analysis.copies import is_frequency_table, number_rows
from linbook.analysis.data import Data
from linbook.analysis.screening import is_text
from linbook.arrays import Array, Indexes
from linbook.estimators.folds import Pair

N_FOLDS = 5
MOST_OBSERVATIONS = 2_000  # that a frequency table is spread into; beyond it, they carry weights


@dataclass(frozen=True)
class Rows:
    """Rows with one `unit` stay together. Going forward, `unit` also gives their order in time.

    For a classifier, `y` numbers the classes from 0. For a regression, `n_classes` is 0.
    """

    X: Array
    y: Array
    weights: Array | None
    unit: Indexes
    n_classes: int = 0
    goes_forward: bool = False

    def __getitem__(self, rows: Indexes) -> "Rows":
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], weights=weights, unit=self.unit[rows])

    @property
    def all_weights(self) -> Array:
        """The weights, which are 1 if none were given."""
        return np.ones(len(self.y)) if self.weights is None else self.weights

    @property
    def weighting(self) -> dict[str, Array]:
        """The keyword that gives the weights to a `fit`, if there are any."""
        return {} if self.weights is None else {"sample_weight": self.weights}

    def folds(self, seed: int) -> list[Pair]:
        """Up to five. One is left out if it would have too few rows of some class to fit."""
        unit = np.unique(self.unit, return_inverse=True)[1]
        n_units = int(unit.max()) + 1
        if self.goes_forward:  # each block of the later half is predicted from all that came before
            start = (n_units + 1) // 2
            fold = (unit - start) * N_FOLDS // max(n_units - start, 1)
        else:  # deal the shuffled units round the folds, one class after the other
            order = np.random.default_rng(seed).permutation(n_units)
            if self.n_classes:
                usual_class = np.round(np.bincount(unit, self.y) / np.bincount(unit))
                order = order[np.argsort(usual_class[order], kind="stable")]
            fold = (np.argsort(order) % N_FOLDS)[unit]
        folds = [
            (
                np.flatnonzero(fold < k if self.goes_forward else fold != k),
                np.flatnonzero(fold == k),
            )
            for k in range(N_FOLDS)
        ]
        return [(train, test) for train, test in folds if len(test) and self._can_fit(train)]

    def _can_fit(self, train: Indexes) -> bool:
        if not self.n_classes:
            return len(train) >= 2
        counts = np.bincount(self.y[train].astype(np.intp), minlength=self.n_classes)
        return bool(counts.min() >= (1 if self.n_classes == 2 else 2))


def as_rows(data: Data, y: Array, n_classes: int) -> Rows:
    """The data with this coding of the response, in the units that its rows' dependence needs."""
    X, weights, (kind, _, numbers, _) = data.X.to_numpy(), data.weights, data.dependence
    if numbers is not None:
        return Rows(X, y, weights, numbers, n_classes, goes_forward=kind == "forward")
    inputs = (data.inputs[name] for name in sorted(data.inputs.columns, key=str.casefold))
    values = np.column_stack([*(c.cat.codes if is_text(c) else c for c in inputs), y])
    rows = Rows(X, y, weights, number_rows(values), n_classes)
    if weights is None or not is_frequency_table(values, weights):
        return rows
    # Each observation is held out on its own, just as if the file listed them one by one.
    pieces = np.ceil(weights * min(MOST_OBSERVATIONS / weights.sum(), 1)).astype(np.intp)
    order = np.argsort(rows.unit)
    spread = replace(rows, weights=weights / pieces)[np.repeat(order, pieces[order])]
    return replace(spread, unit=np.arange(pieces.sum()))
