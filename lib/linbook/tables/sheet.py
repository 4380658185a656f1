"""A table's columns, parsed by pandas: as numbers where that is beyond doubt, else as text."""

import io
import re
import warnings
from collections.abc import Collection
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linbook.arrays import Array, Indexes
from linbook.tables.numbers import GAPS_AMONG_NUMBERS, possible_marks
from linbook.tables.spelling import tidy_all

UNNAMED = "(unnamed)"
GAP_SPELLINGS = {"NaN", *(f(gap) for gap in GAPS_AMONG_NUMBERS for f in (str, str.upper))}
# Before version 3.1, pandas drops the last digits of a long number unless it is told not to.
IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
EXACTLY: dict[str, Any] = {} if IS_EXACT else {"float_precision": "round_trip"}


class Body(NamedTuple):
    """The rows under the header as CSV text of one width, from `offset` on, and their lines."""

    text: bytes
    offset: int
    separator: str
    lines: Indexes


class Column(NamedTuple):
    """Each different cell once, in the order of the file, and each row's position among them."""

    cells: list[str]
    codes: Indexes


class Sheet:
    """Columns under their names. `head` is the first rows, and `titles` the lines above `top`.

    `plain` has the columns that pandas could read as numbers, and `marks` the decimal marks that
    they show. The text of those columns is parsed only if someone asks for it.
    """

    def __init__(
        self,
        body: Body,
        header: list[str],
        head: list[list[str]],
        top: int,
        titles: list[int],
        separator: str | None,
        encoding: str,
    ) -> None:
        self._body, self._width, self.lines = body, len(header), body.lines
        self.titles, self.separator, self.encoding = titles, separator, encoding
        self._text: dict[int, Column] = {}
        columns = list(zip_longest(header, *head, fillvalue=""))[: self._width]
        numbers = self._parse_numbers([column[1:] for column in columns])
        self._parse_text(sorted(set(range(self._width)).difference(numbers, self._text)))
        self._places: dict[str, int] = {}
        for j, name in enumerate(header):
            if not name and j in self._text and self._text[j].cells == [""]:
                continue
            if not name and self._places:  # R and pandas write their row labels first, unnamed
                raise ValueError(
                    f"Column {j + 1} has values but no name on line {top}. "
                    f"Name it or, if line {top} is a title, delete that line."
                )
            if name in self._places:
                raise ValueError(f"Line {top} names two columns {name!r}. Rename or delete one.")
            self._places[name or UNNAMED] = j
        self.names = list(self._places)
        self.plain = {name: numbers[j] for name, j in self._places.items() if j in numbers}

    def column(self, name: str) -> Column:
        """A column as text."""
        if self._places[name] not in self._text:
            self._parse_text([j for j in range(self._width) if j not in self._text])
        return self._text[self._places[name]]

    def distinct(self, name: str, gaps: Collection[str]) -> list[str]:
        """Its cells, each once and in order, without those that are among `gaps` in lower case."""
        cells, longest = self.column(name).cells, max(map(len, gaps))
        return [cell for cell in cells if len(cell) > longest or cell.casefold() not in gaps]

    def spread(self, name: str, values: dict[str, Any] | None = None) -> Any:
        """For each row, its cell, or the value that is given for that cell, or else NaN."""
        cells, codes = self.column(name)
        found = cells if values is None else [values.get(cell, np.nan) for cell in cells]
        return pd.Series(found).array.take(codes)

    def line_of(self, name: str, cell: str) -> int:
        """The first line on which a column has this cell."""
        cells, codes = self.column(name)
        return int(self.lines[np.argmax(codes == cells.index(cell))])

    def place_of(self, name: str, cell: str) -> str:
        """The start of a message about a cell."""
        return f"Column {name!r} has {cell[:60]!r} on line {self.line_of(name, cell)}"

    def _parse_numbers(self, head: list[tuple[str, ...]]) -> dict[int, Array]:
        written = ([c for c in cells if c.casefold() not in GAPS_AMONG_NUMBERS] for cells in head)
        marks = list(map(possible_marks, written))
        mark = "," if marks.count([","]) > marks.count(["."]) else "."
        likely = {j for j, possible in enumerate(marks) if mark in possible}
        table = self._parse(
            dtype={j: _text_type(cells) for j, cells in enumerate(head) if j not in likely},
            na_values=dict.fromkeys(likely, GAP_SPELLINGS),
            decimal=mark,
            **EXACTLY,
        )
        self.marks = {mark} if [mark] in marks else set()
        # Gaps turn whole numbers into floats, and so would the thousands mark of 1.000.
        may_hide_thousands = cache(lambda: f"{mark}000".encode() in self._body.text)
        numbers = {}
        for j, (_, column) in enumerate(table.items()):
            if j not in likely and pd.api.types.is_string_dtype(column):  # not True and False
                self._keep_text(j, column)
            elif column.dtype.kind in "if":
                values = column.to_numpy(np.float64)
                is_sure = column.dtype.kind == "i" or marks[j] == [mark]
                is_sure = is_sure or not (np.any(values > np.floor(values)) or may_hide_thousands())
                if is_sure and np.isfinite(np.fmax.reduce(np.abs(values))):  # not inf, or all gaps
                    numbers[j] = values
        return numbers

    def _parse_text(self, places: list[int]) -> None:
        if places:
            table = self._parse(usecols=places, dtype=object, na_filter=False)
            for j in places:
                self._keep_text(j, table[j])

    def _keep_text(self, place: int, column: "pd.Series[Any]") -> None:
        codes, distinct = pd.factorize(column)
        cells = distinct.tolist()
        if (tidied := tidy_all(cells)) is not cells:
            merged, once = pd.factorize(np.array(tidied, dtype=object))
            cells, codes = once.tolist(), merged[codes]
        self._text[place] = Column(cells, codes)

    def _parse(self, **options: Any) -> pd.DataFrame:
        text = io.BytesIO(self._body.text)
        text.seek(self._body.offset)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table: pd.DataFrame = pd.read_csv(
                text,
                nrows=len(self.lines),
                sep=self._body.separator,
                names=range(self._width),
                # This option slows the parser, and only a quote after a space needs it.
                skipinitialspace=b'"' in self._body.text
                and bool(re.search(b' "', self._body.text)),
                skip_blank_lines=False,
                keep_default_na=False,
                **options,
            )
        return table


def _text_type(head: tuple[str, ...]) -> str:
    """Categories are the quickest to parse, if the cells repeat."""
    return "category" if 2 * len(set(head)) < len(head) else "object"
