"""Which rows each fit of a cross-validation is trained on, and which it is tested on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linbook.arrays import Indexes, Mask

MAX_REFITS = 5_000  # more would take minutes, where ten folds answer the same question


@dataclass(frozen=True)
class Fold:
    """Some of `n_rows` rows to test on. The rest are fitted, unless others are given."""

    test: Indexes
    n_rows: int
    given_train: Indexes | None = None

    @property
    def train(self) -> Indexes:
        """The rows to fit. A linear regression seldom needs them, since it can subtract."""
        if self.given_train is None:
            return np.flatnonzero(~as_mask([self.test], self.n_rows))
        return self.given_train

    @property
    def uses_every_row(self) -> bool:
        """Whether each row is either fitted or tested, exactly once."""
        return self.given_train is None or is_partition([self.given_train, self.test], self.n_rows)


@dataclass(frozen=True)
class LeaveOneOut:
    """A fold for each row. They are made only when read, since ridge has a formula for them."""

    n_rows: int

    def __len__(self) -> int:
        return self.n_rows

    def __iter__(self) -> Iterator[Fold]:
        if self.n_rows > MAX_REFITS:
            raise ValueError(
                f"cv='loo' must refit here for each row, so it needs 2 to {MAX_REFITS:,} rows, "
                f"not n_samples={self.n_rows}. With more, use a number of folds."
            )
        return (Fold(np.array([row]), self.n_rows) for row in range(self.n_rows))


Folds = Sequence[Fold] | LeaveOneOut


def shuffled(n_rows: int, n_folds: int, seed: int) -> list[Fold]:
    """The folds of scikit-learn's `KFold(n_folds, shuffle=True, random_state=seed)`."""
    order = np.random.RandomState(seed).permutation(n_rows)
    return [Fold(np.sort(test), n_rows) for test in np.array_split(order, n_folds)]


def is_partition(parts: Sequence[Indexes], n_rows: int) -> bool:
    """Whether each row is in exactly one of the parts."""
    return sum(map(len, parts)) == n_rows and bool(as_mask(parts, n_rows).all())


def as_mask(parts: Sequence[Indexes], n_rows: int) -> Mask:
    """Whether each row is in some part."""
    mask = np.zeros(n_rows, bool)
    for part in parts:
        mask[part] = True
    return mask
