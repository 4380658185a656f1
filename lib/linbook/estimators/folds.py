"""The `cv` parameter, as lists of training and test rows."""

from numbers import Integral
from typing import Any

import numpy as np

from linbook.arrays import Indexes, Mask
from linbook.estimators import inputs, parameters
from linbook.solvers.folds import Fold, Folds, LeaveOneOut, as_mask, shuffled

Pair = tuple[Indexes, Indexes]  # training rows and test rows, as a splitter gives them


def make_folds(cv: Any, seed: int, X: Any, y: Any, kept: Mask, groups: Any) -> Folds:
    """A number of shuffled folds, "loo", a scikit-learn splitter, or pairs of row positions.

    X and y have all the user's rows. The folds count only those `kept` for a positive weight.
    """
    inputs.refuse_other_index(X, groups, "X", "groups")
    if groups is not None and not _uses_groups(cv):
        raise ValueError(
            "groups needs a splitter that uses them, such as cv=GroupKFold(5). "
            "If these are weights, pass them by name, as sample_weight."
        )
    n = int(np.count_nonzero(kept))
    if isinstance(cv, str):
        parameters.require_choice("cv", cv, "loo")
        if n < 2:
            raise ValueError(f"cv='loo' needs 2 rows or more, not n_samples={n}.")
        return LeaveOneOut(n)
    if isinstance(cv, Integral):
        parameters.require_count("cv", cv, least=2)
        parameters.require_seed(seed)
        if int(cv) > n:
            raise ValueError(
                f"cv={cv} asks for more folds than the rows (n_samples={n}). Lower it."
            )
        return shuffled(n, int(cv), seed)
    pairs = list(cv.split(X, y, groups)) if hasattr(cv, "split") else cv
    pairs = _checked(pairs, len(kept))
    pairs = pairs if n == len(kept) else _without_zero_weights(pairs, kept)
    return [Fold(test, n, train) for train, test in pairs]


def _uses_groups(cv: Any) -> bool:
    """scikit-learn's splitters say whether they do. Another's is taken on trust."""
    if type(cv).__module__.startswith("sklearn."):
        return bool(cv.get_metadata_routing().consumes("split", ["groups"]))
    return hasattr(cv, "split") and not isinstance(cv, str)


def _checked(pairs: Any, n: int) -> list[Pair]:
    def positions(rows: Any) -> Indexes:
        rows = np.asarray(rows) if len(rows) else np.arange(0)
        is_plain = rows.dtype == np.intp and rows.ndim == 1 and rows.min(initial=0) >= 0
        return np.asarray(rows if is_plain and rows.max(initial=0) < n else np.arange(n)[rows])

    try:
        folds = [(positions(train), positions(test)) for train, test in pairs]
    except (TypeError, IndexError, ValueError):
        raise ValueError(
            "cv must be a number of folds, a scikit-learn splitter or a list of (train, test) "
            f"pairs of row positions below {n}."
        ) from None
    if not folds or not all(len(train) and len(test) for train, test in folds):
        raise ValueError("cv must give at least one fold, each with training rows and test rows.")
    if any(as_mask([test], n).take(train).any() for train, test in folds):
        raise ValueError("cv has a fold that is tested on its own training rows. Keep them apart.")
    return folds


def _without_zero_weights(folds: list[Pair], kept: Mask) -> list[Pair]:
    places = np.cumsum(kept) - 1
    folds = [
        (places[train[kept[train]]], places[test[kept[test]]])
        for train, test in folds
        if kept[test].any()
    ]
    if not folds or not all(len(train) for train, _ in folds):
        raise ValueError(
            "sample_weight is zero in all the training rows of a fold, or in all the test rows. "
            "Use other folds."
        )
    return folds
