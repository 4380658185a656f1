"""Ridge regression's equations for many λ, without the singular vectors.

Reflections turn the Gram matrix into QTQᵀ with T tridiagonal, which is only the first stage of
finding eigenvectors. Adding 2λI leaves Q as it is, and a tridiagonal system is solved in p steps.
The right-hand side goes in as an extra first column, so that Qᵀ turns it onto the first axis.
"""

import numpy as np
from scipy.linalg import lapack

from linbook.arrays import Array
from linbook.solvers.linalg.reduced import Reduced
from linbook.solvers.linalg.svd import EIGH_SPREAD

FEWEST_ROWS = 20  # below this the calls cost more than the arithmetic that they save
WORK_PER_ROW = 8  # sets LAPACK's block size; its usual 32 is slower on a few hundred rows
WORK_FOR_BLOCK = 65 * 64  # dormqr also keeps a block's reflections in its workspace


class Tridiagonal:
    """T by its two diagonals, and Q by its reflections as LAPACK packs them."""

    def __init__(self, problem: Reduced) -> None:
        self.problem, size = problem, len(problem.A) + 1
        bordered = np.zeros((size, size), order="F")
        bordered[1:, 0] = problem.z if problem.is_wide else problem.z @ problem.A
        bordered[1:, 1:] = problem.gram.T
        packed, diagonal, off_diagonal, self.tau, _ = lapack.dsytrd(
            bordered, lower=1, lwork=WORK_PER_ROW * size, overwrite_a=True
        )
        self.right, self.diagonal, self.off_diagonal = (
            off_diagonal[0],
            diagonal[1:],
            off_diagonal[1:],
        )
        self.reflections = packed[1:, :-1]

    def is_accurate(self) -> bool:
        """Whether the singular values are close enough together for a Gram matrix to keep them."""
        largest = self.diagonal.max() + 2 * np.abs(self.off_diagonal).max()  # Gershgorin's bound
        least = max(largest / EIGH_SPREAD**2, self.problem.tolerance @ self.problem.tolerance)
        *_, has_one_below = lapack.dpttrf(self.diagonal - least, self.off_diagonal)
        return not has_one_below

    def solve(self, lams: Array) -> Array:
        """β = (AᵀA + 2λI)⁻¹Aᵀz, which is also Aᵀ(AAᵀ + 2λI)⁻¹z: a row for each λ."""
        # Laid end to end, with zeros between them, the systems for all λ are one long one. It is
        # eliminated from the last row up, which leaves the right-hand side as it is.
        diagonals = self.diagonal[::-1] + 2 * lams[:, None]
        beside = np.zeros_like(diagonals)
        beside[:, :-1] = -self.off_diagonal[::-1]
        pivots, ratios, _ = lapack.dpttrf(diagonals.ravel(), beside.ravel()[:-1], True, True)
        # Each unknown is then a multiple of the one before it.
        ratios = np.append(ratios, 0.0).reshape(diagonals.shape)
        ratios[:, -1] = self.right / pivots.reshape(diagonals.shape)[:, -1]
        rotated, work = ratios.T[::-1].cumprod(axis=0), WORK_PER_ROW * len(lams) + WORK_FOR_BLOCK
        solutions: Array = lapack.dormqr(b"R", b"T", self.reflections, self.tau, rotated.T, work)[0]
        return solutions @ self.problem.A if self.problem.is_wide else solutions
