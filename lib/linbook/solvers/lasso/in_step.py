"""The homotopy for several small problems at once, which then share each call to NumPy.

It is `homotopy.follow` with a row for each problem. A pivot is a sweep, as in `block_pivoting`,
which subtracts vvᵀ/pivot from the table. Only one row of the table is needed at each knot, so we
keep the vectors v and form that row from them.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from linbook.arrays import Array
from linbook.solvers.lasso.gram_form import GramForm
from linbook.solvers.lasso.homotopy import TINY
from linbook.solvers.linalg.reduced import Reduced

FEWEST_PROBLEMS = 5  # with fewer, block pivoting makes fewer calls
MAX_KNOTS_PER_COLUMN = 5  # more means that ties are cycling, and `finish` then takes over


def solve(problems: Sequence[Reduced], lams: Array) -> list[Array]:
    """For each problem, β at each λ > 0."""
    forms = [GramForm(problem, lams) for problem in problems]
    knots, lines, signs = map(np.array, zip(*_follow(forms, float(lams.min())), strict=True))
    knots, paths = np.minimum.accumulate(knots[:-1]), []
    for i, form in enumerate(forms):
        n_above = np.searchsorted(-knots[:, i], -form.lams)
        values = lines[n_above, 0, i] + form.lams[:, None] * lines[n_above, 1, i]
        paths.append(form.finish(values * np.abs(signs[n_above, i])))
    return paths


def _follow(forms: list[GramForm], lowest: float) -> Iterator[tuple[Array, Array, Array]]:
    """The λ of each event, and the lines and signs of `ActiveSet` on the way down to it."""
    grams, units = np.vstack([f.gram for f in forms]), np.array([f.units for f in forms])
    (n, p), signs, bounds = units.shape, np.zeros_like(units), units.copy()
    each, lines = np.arange(n), np.array([[f.correlations for f in forms], signs])
    most, row_starts = MAX_KNOTS_PER_COLUMN * p, p * each
    sweeps, pivots = np.empty((n, most, p)), np.empty((n, most))
    for k in range(most):
        # An inactive column's line meets ±λ·bound. An active one has the bound 0, and meets it
        # only if it ends with the other sign.
        heading = np.sign(lines[0]) - signs
        event_lams = heading * lines[0] / np.maximum(bounds - heading * lines[1], TINY)
        j = event_lams.argmax(axis=1)
        cells = row_starts + j  # where each problem's column j is, in a flattened array
        lams = event_lams.take(cells)
        yield lams, lines, signs.copy()
        if max(lams.tolist()) <= lowest:
            return
        old_signs, unit = signs.take(cells), units.take(cells)
        leaves = np.abs(old_signs)
        new_signs = heading.take(cells) * (1 - leaves)
        signs.put(cells, new_signs)
        bounds.put(cells, unit * leaves)

        multiples = sweeps[each, :k, j] / pivots[:, :k]
        rows = grams.take(cells, axis=0) - (multiples[:, None] @ sweeps[:, :k])[:, 0]
        pivots[:, k] = pivot = rows.take(cells) - 2 * leaves  # a sweep takes 2 from its diagonal
        rows.put(cells, pivot - np.sign(pivot))
        sweeps[:, k] = rows
        # An active column's correlation is λ·sign·unit, which moves into or out of its line.
        line = lines.reshape(2, -1).take(cells, axis=1)
        line[1] -= new_signs * unit
        lines = lines - (line / pivot)[..., None] * rows
        line /= np.abs(pivot)
        line[1] += old_signs * unit
        lines[0].put(cells, line[0])
        lines[1].put(cells, line[1])
