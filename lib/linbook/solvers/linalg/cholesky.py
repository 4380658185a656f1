"""The triangle R of A = QR: from AᵀA = RᵀR where that is accurate, and from A itself where not.

Forming AᵀA takes a fraction of the time of Householder QR, but squares the condition number: R
has a relative error of about EPS·condition². Golub and Van Loan (2013), section 5.3.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from linbook.arrays import Array

CONDITION_LIMIT = 1e3  # R then keeps ten digits
QR_PANEL = 32  # the number of columns that LAPACK reflects at once


class Cholesky(NamedTuple):
    """The upper triangle with RᵀR = AᵀA, and about the condition number of A.

    The condition number is that with the columns scaled alike, since their units cost no digits.
    It is infinite if the factorisation broke down, and R is then of no use.
    """

    R: Array
    condition: float


def cholesky(gram: Array) -> Cholesky:
    """Factor AᵀA. The caller compares `condition` with its limit before it uses R."""
    R, failed = lapack.dpotrf(gram.T)  # which is in the order that LAPACK wants
    if failed or not len(R):
        return Cholesky(R, np.inf)
    # LAPACK estimates in the 1-norm. For R itself that can be p times too large, and for AᵀA √p.
    units = gram.diagonal() ** -0.5
    one_norm = np.max(units @ np.abs(gram) * units)
    reciprocal = lapack.dpocon(R * units, one_norm)[0]
    return Cholesky(R, float(reciprocal**-0.5) if reciprocal > 0 else np.inf)


def householder(blocks: Iterable[Array], width: int) -> Array:
    """R by Householder QR, from the rows of A a block at a time."""
    R = np.empty((0, width))
    for block in blocks:
        stack = np.vstack([block, R])
        packed, _, _ = lapack.dgeqrt(min(QR_PANEL, *stack.shape), stack)
        R = np.triu(packed[:width])
    return R


def cholesky_or_qr(
    gram: Array, blocks: Callable[[], Iterable[Array]], limit: float = CONDITION_LIMIT
) -> Array:
    """R from `gram` if the condition number is within the limit, and else from `blocks()`."""
    R, condition = cholesky(gram)
    return R if condition <= limit else householder(blocks(), len(gram))


def solve(R: Array, b: Array) -> Array:
    """The x with RᵀRx = b."""
    if b.ndim == 1:  # in a third of the time that LAPACK takes for one column
        trsv = blas.strsv if R.dtype == np.float32 else blas.dtrsv
        return np.asarray(trsv(R, trsv(R, b, trans=1)), float)
    return np.asarray(lapack.dpotrs(R, b)[0])
