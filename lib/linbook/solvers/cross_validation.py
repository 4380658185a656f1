"""Held-out error along a path of penalties, and the search for the best (chapters 3 and 4)."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from linbook.arrays import Array, Indexes
from linbook.solvers.folds import Fold, Folds, is_partition
from linbook.solvers.linalg import qr
from linbook.solvers.linalg.cholesky import CONDITION_LIMIT
from linbook.solvers.linalg.design import Design
from linbook.solvers.linalg.reduced import Reduced, from_qr, reduce

GRID_POINTS = 100
MIN_POINTS_PER_DECADE = 5
EXTENSION = 100  # the factor in λ by which a grid grows at a time
MAX_EXTENSIONS = 12
FLAT = 1e-6  # an extension that changes the error by less than this share makes no difference
BATCH_CELLS = 120_000  # folds are fitted together while their problems fit in the cache
SUBTRACTION_LOSS = 10  # the whole may be this many times the training part: one digit is lost
RSS_CANCELLATION = 1e5  # the same for the terms of a held-out RSS, which needs only ten digits


class Curve(NamedTuple):
    """The mean loss over all held-out rows, and its standard error, at each λ."""

    lams: Array
    mse: Array
    se: Array

    @classmethod
    def over_folds(cls, lams: Array, scores: Array, fold_weights: Array) -> "Curve":
        """From each fold's mean loss, a row for each, and the total weight of its test rows."""
        spread = scores.std(axis=0, ddof=1) if len(scores) > 1 else np.full(len(lams), np.nan)
        return cls(lams, fold_weights @ scores / fold_weights.sum(), spread / len(scores) ** 0.5)

    @classmethod
    def over_rows(cls, lams: Array, blocks: Iterable[tuple[Array, Array]]) -> "Curve":
        """The same where each row is a fold, from blocks of scores and weights too many to hold."""
        n, total_weight, sums = 0, 0.0, np.zeros((3, len(lams)))
        for scores, weights in blocks:
            n, total_weight = n + len(scores), total_weight + weights.sum()
            sums[:2] += np.array([weights, np.ones(len(scores))]) @ scores
            sums[2] += np.einsum("ij,ij->j", scores, scores)
        variance = (sums[2] - sums[1] ** 2 / n).clip(0) / (n - 1)
        return cls(lams, sums[0] / total_weight, np.sqrt(variance / n))

    def choose(self, within_one_se: bool = False) -> int:
        """The place of the largest λ whose error is the least, or within one se of the least."""
        best = self.mse.argmin()
        good = self.mse <= self.mse[best] + (self.se[best] if within_one_se else 0.0)
        return int(np.where(good, self.lams, -1.0).argmax())


class CrossValidation:
    """A design in folds. `whole` is the reduced problem of all its rows.

    If the test sets share out the rows, their Gram matrices add up to that of the whole, and a
    training set's is a difference of two. One pass over the data then serves every fit.
    """

    def __init__(self, design: Design, folds: Folds, standardize: bool) -> None:
        self.design, self.folds, self.standardize = design, folds, standardize
        self._test_grams: list[Array] = []
        if len(folds) * len(design.shift) <= design.n_rows:  # their Gram matrices take less room
            tests = [fold.test for fold in folds]
            if is_partition(tests, design.n_rows):
                self._test_grams = [design.gram_of(test) for test in tests]
        self._gram = sum(self._test_grams[1:], self._test_grams[0]) if self._test_grams else None
        self.whole = reduce(design, standardize, self._gram)

    def curve(self, paths: Callable[[list[Reduced], Array], Iterable[Array]], lams: Array) -> Curve:
        """Fit a path to each fold's training rows, centred and scaled by those rows alone."""
        scores, fold_weights, (n, p) = [], [], self.design.X.shape
        splits = (self._split(i, fold) for i, fold in enumerate(self.folds))
        while batch := list(islice(splits, max(1, BATCH_CELLS // (p * min(n, p))))):
            fits = paths([problem for problem, _, _ in batch], lams)
            for (problem, rss, weight), coefs in zip(batch, fits, strict=True):
                scores.append(rss(self._on_design(problem, coefs)) / weight)
                fold_weights.append(weight)
        return Curve.over_folds(lams, np.array(scores), np.array(fold_weights))

    def _split(self, i: int, fold: Fold) -> tuple[Reduced, Callable[[Array], Array], float]:
        """A fold's training problem, the function that gives its test RSS, and its test weight."""
        design, test = self.design, fold.test
        weight = float(design.weights_of(test).sum())
        if design.is_wide:
            problem = reduce(design.with_rows(fold.train), self.standardize)
            return problem, partial(_rss_from_rows, design, test), weight
        gram = self._test_grams[i] if self._test_grams else design.gram_of(test)
        return self._training_problem(fold, gram), partial(_rss, design, test, gram), weight

    def _training_problem(self, fold: Fold, test_gram: Array) -> Reduced:
        """By subtracting the test rows' ZᵀZ from the whole where that is accurate, else afresh."""
        design = self.design
        has_sds = design.n_ones or not self.standardize  # ZᵀZ holds no means without the ones
        if has_sds and fold.uses_every_row:
            whole = design.gram if self._gram is None else self._gram
            gram = whole - test_gram
            if np.all(SUBTRACTION_LOSS * gram.diagonal() >= whole.diagonal()):
                factors = qr.by_cholesky(gram)
                if factors.condition <= CONDITION_LIMIT:
                    n_train = design.n_rows - len(fold.test)  # listing them would take longer
                    weights = design.weights[fold.train] if design.is_weighted else np.ones(n_train)
                    return from_qr(factors, design, weights, self.standardize)
        return reduce(design.with_rows(fold.train), self.standardize)

    def _on_design(self, problem: Reduced, coefs: Array) -> Array:
        """For each fit, the combination of the shifted [1, X, y] that is its error in a row."""
        combinations = np.full((len(coefs), coefs.shape[1] + 2), -1.0)
        coefs = np.divide(coefs, problem.scale, out=combinations[:, 1:-1])
        means = problem.shift - self.design.shift[self.design.n_ones :] + problem.offset
        combinations[:, 0] = means[-1] - coefs @ means[:-1]
        return combinations


def _rss(design: Design, test: Indexes, gram: Array, combinations: Array) -> Array:
    """From ZᵀZ, which is quicker, unless the fit is so close that its terms would cancel."""
    used = combinations[:, 1 - design.n_ones :]
    rss: Array = np.einsum("ij,ij->i", used @ gram, used)
    if np.all(RSS_CANCELLATION * rss > used**2 @ gram.diagonal()):
        return rss
    return _rss_from_rows(design, test, combinations)


def _rss_from_rows(design: Design, test: Indexes, combinations: Array) -> Array:
    errors = (np.column_stack(block) @ combinations.T for block in design.blocks(test))
    return np.asarray(sum(np.einsum("ij,ij->j", block, block) for block in errors))


def grid(highest: float, lowest: float, past: float = np.inf) -> Array:
    """Penalties evenly spaced in their logarithm, from the highest down, and on below `past`."""
    count = max(GRID_POINTS, round(MIN_POINTS_PER_DECADE * np.log10(highest / lowest)))
    lams = np.geomspace(highest, lowest, count)
    ratio = lams[0] / lams[1]
    n_more = np.ceil(np.log(lowest / min(lowest, past)) / np.log(ratio))
    return np.append(lams, lowest / ratio ** np.arange(1, 1 + n_more))


def search(score: Callable[[Array], Curve], lams: Array) -> Curve:
    """Score a falling grid, and extend whichever end is best until that makes no difference."""
    curve, ratio = score(lams), lams[0] / lams[1]
    steps = ratio ** np.arange(1, 1 + np.ceil(np.log(EXTENSION) / np.log(ratio)))
    for _ in range(MAX_EXTENSIONS):
        best = curve.choose()
        if best == 0:
            more = score(curve.lams[0] * steps[::-1])
        elif curve.mse[-1] == curve.mse[best]:
            more = score(curve.lams[-1] / steps)
        else:
            break
        gain = curve.mse[best] - more.mse.min()
        if np.all(np.abs(more.mse - curve.mse[best]) <= FLAT * curve.mse[best]):
            break
        ordered = (more, curve) if best == 0 else (curve, more)
        curve = Curve._make(map(np.concatenate, zip(*ordered, strict=True)))
        if gain <= FLAT**3 * curve.mse.max():  # no better, or an exact fit down to rounding
            break
    return curve
