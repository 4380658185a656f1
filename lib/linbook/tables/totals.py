"""Refuse rows that sum up the others, which a fit would take for extreme observations."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np

from linbook.arrays import Array, Indexes
from linbook.tables.columns import Reader

FOOT = 3  # rows: a total, a mean and one more statistic
# A row is refused if an observation would add up as well with less than this chance.
CHANCE, CHANCE_IF_LABELLED = 1e-5, 1e-2
DOUBLING = 2.5  # in a series such as 1, 2, 4, 8, each term is close to the sum of those before it
ROUNDOFF = 1e-12  # of a long sum in float64
LABEL = re.compile(
    r"\n((?:(?:grand|overall|class|column|group|sample|weighted) |sub-?)?(?:totals?|totale|totaal"
    r"|sums?|summe|suma|somme|gesamt|razem|итого|всего|合计|合計|averages?|avg|means?|median"
    r"|mittelwert|moyenne|variance|stdev|(?:std?\.?|standard) (?:dev|deviation|error))"
    r"\.?(?: ?\(.*\))?:?)(?=\n)",
    re.IGNORECASE,
)
SUBTOTAL = re.compile(r".*\b(?:sub-?|grand )total.*|total:? (.+)|(.+) total:?", re.IGNORECASE)
# Beside these labels, "Average" is a rating and "Total" a kind of eclipse or of operation.
RATINGS = {"excellent", "good", "fair", "poor", "bad", "high", "low", "large", "small"}
FELLOW_LEVELS = {"average": {*RATINGS, "above average", "below average"}, "total": {"partial"}}
MOST_LABELS = 10  # to look into, in one column


def refuse_totals(reader: Reader, categories: Collection[str]) -> None:
    """Refuse a row that its label or its numbers show to be a total or a mean."""
    sheet, columns = reader.sheet, []
    for name in filter(reader.holds_numbers, sheet.names):
        with suppress(ValueError):  # if the column is wanted, it is refused later
            columns += [] if name in categories else [reader.numbers.column(name)]
    numbers = _Numbers(columns, len(sheet.lines))
    for name in sheet.names:
        is_text = name not in sheet.plain and name not in categories
        if is_text and (label := _label_of_totals(*sheet.column(name), numbers)):
            raise ValueError(
                f"Line {sheet.line_of(name, label)} is labelled {label!r}, like a totals row. "
                f"Delete each such row or, if they are observations, name {name!r} in `categories`."
            )
    ends = [(i, slice(i), "above") for i in numbers.filled[-FOOT:]]
    for i, others, side in ends + [(i, slice(i + 1, None), "below") for i in numbers.filled[:1]]:
        if numbers.are_summary([i], others, CHANCE):
            raise ValueError(
                f"Line {sheet.lines[i]} holds the sums or means of the rows {side}, like a totals "
                "row. Delete it or, if it is an observation, move it to the middle of the table."
            )


class _Numbers:
    """The table's columns of numbers, and the rows that have any. A footnote has none."""

    def __init__(self, columns: list[Array], n_rows: int) -> None:
        self.columns, self.has_value = columns, [~np.isnan(column) for column in columns]
        self.filled = np.flatnonzero(reduce(np.logical_or, self.has_value, np.full(n_rows, False)))

    def are_summary(self, rows: Any, others: Any, chance: float) -> bool:
        """Whether these rows together hold sums or means of the others, beyond this chance."""
        present = zip(self.columns, self.has_value, strict=True)
        cells = [(c[rows][has[rows]].sum(), c, has) for c, has in present if has[rows].any()]
        together, of_large_sums, n_unexplained = 1.0, 1.0, 0
        for cell, column, has in cells:
            rest = column[others] if has.all() else column[others][has[others]]
            if len(rest) > 1 and (as_sum := _chance_of_sum(cell, rest)) is not None:
                together *= as_sum
                of_large_sums *= as_sum if abs(cell) > DOUBLING * np.abs(rest).max() else 1
            elif len(rest) > 1 and (as_mean := _chance_of_mean(cell, rest)) is not None:
                together *= as_mean
            elif 2 * (n_unexplained := n_unexplained + 1) > len(cells):
                return False
        # A design's centre point is the mean of some columns, and doses may double.
        return (of_large_sums if n_unexplained or len(cells) < 2 else together) < chance


def _label_of_totals(cells: list[str], codes: Indexes, numbers: _Numbers) -> str | None:
    """A label of totals. In the middle of a table, Total may be a firm's name."""
    text = "\n".join(["", *cells, ""])
    if "total" in text.lower():
        known = set(cells)  # a spreadsheet calls the subtotal of North "North Total"
        for match in filter(None, map(SUBTOTAL.fullmatch, cells)):
            if not match.lastindex or match[match.lastindex] in known:
                return match[0]
    labels: list[str] = LABEL.findall(text)[:MOST_LABELS]
    for label in labels:
        rows = np.flatnonzero(codes == cells.index(label))
        is_level = FELLOW_LEVELS.get(label.lower(), set()).intersection(map(str.lower, cells))
        is_at_an_end = rows[0] == 0 or np.count_nonzero(numbers.filled > rows[-1]) < FOOT
        if len(rows) <= FOOT and is_at_an_end and len(cells) > 1 and not is_level:
            return label
        # Elsewhere the numbers must agree: with all the observations, or with the first block.
        observations = ~np.isin(codes, list(map(cells.index, labels)))
        claims = (rows, observations), (rows[:1], slice(rows[0]))
        if any(numbers.are_summary(own, others, CHANCE_IF_LABELLED) for own, others in claims):
            return label
    return None


def _chance_of_sum(cell: float, others: Array) -> float | None:
    """If the cell is their sum, rounded: the chance that an observation is as close to it."""
    gap = abs(others.sum() - cell)
    rounding = max(_last_place(others[:100]) * len(others) ** 0.5, _last_place(cell)) / 2
    if gap > rounding + ROUNDOFF * abs(cell) or cell == 0 or np.count_nonzero(others) < 2:
        return None
    width = 2 * gap + _step(others, cell)
    # The more others there are, the rarer is an observation that lies far beyond them all.
    beyond = min((np.abs(others).max() + width) / abs(cell), 1) ** min(2 * len(others), 8)
    return float(beyond * width / max(others.std(), width))


def _chance_of_mean(cell: float, others: Array) -> float | None:
    """The same for their mean."""
    gap = abs(others.mean() - cell)
    if gap > _last_place(cell) / 2 + ROUNDOFF * abs(cell):
        return None
    width = max(2 * gap, _step(others, cell))
    return float(max(width / max(others.std(), width), np.mean(np.abs(others - cell) <= width)))


def _last_place(values: Any) -> float:
    """One unit in the last decimal place that the values use."""
    scales = 10.0 ** np.arange(10)[:, None]
    is_enough = np.all(np.rint(values * scales) / scales == values, axis=1)
    return float(10.0 ** -np.append(is_enough, True).argmax())


def _step(others: Array, cell: float) -> float:
    """The spacing of the grid that the values lie on, such as 0.1 or 50."""
    unit = _last_place(values := np.append(others[:100], cell))
    return unit * max(math.gcd(*(round(value / unit) for value in values)), 1)
