"""The QR factorisation of a design, which every regression starts from. Q is never formed."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from linbook.arrays import Array
from linbook.solvers.linalg.cholesky import CONDITION_LIMIT, cholesky, householder
from linbook.solvers.linalg.design import Design


class QR(NamedTuple):
    """R and Qᵀb, for A = QR. `condition` is as for `Cholesky`, and infinite if it is not known."""

    R: Array
    projected: Array
    condition: float
    solver: str
    gram: Array | None = None  # AᵀA, if R was found from it

    def inverse(self) -> Array:
        """R⁻¹, if the columns of A are independent."""
        # Solved for, so that R·R⁻¹ is nearest to I. Next to collinearity, refinement needs that.
        return np.asarray(lapack.dtrtrs(self.R, np.eye(len(self.R)))[0]) if len(self.R) else self.R


def factor(design: Design, gram: Array | None = None) -> QR:
    """By Cholesky where that is accurate, and else by Householder. Pass ZᵀZ if it is at hand."""
    if not design.is_wide:
        factors = by_cholesky(design.gram if gram is None else gram)
        if factors.condition <= CONDITION_LIMIT:
            return factors
    return by_householder(design)


def by_cholesky(gram: Array) -> QR:
    """From ZᵀZ, which is three times quicker. The caller must check the condition number."""
    (R, condition), projected = cholesky(gram[:-1, :-1]), gram[:-1, -1]
    if condition < np.inf:
        projected = lapack.dtrtrs(R, projected, trans=1)[0]
    return QR(R, projected, condition, "cholesky", gram[:-1, :-1])


def by_householder(design: Design) -> QR:
    """From the rows themselves, which is accurate whatever the columns."""
    rows = (np.sqrt(w)[:, None] * (block - design.shift) for block, w in design.raw_blocks())
    triangle = householder(rows, len(design.shift))[: len(design.shift) - 1]
    return QR(triangle[:, :-1], triangle[:, -1], np.inf, "qr")
