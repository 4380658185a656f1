"""Find the header among a file's rows, and check that the other rows fit under it."""

import csv
import io
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from linbook.listing import listing
from linbook.tables import files
from linbook.tables.lines import count_plain_rows
from linbook.tables.numbers import GAPS_AMONG_NUMBERS, is_number
from linbook.tables.sheet import Body, Sheet
from linbook.tables.spelling import find, tidy, tidy_all

FIRST_ROWS = 100  # enough to show the table's width and the kind of each column
Rows = dict[int, list[str]]


def lay_out(path: Path, sheet: str | None, encoding: str | None) -> Sheet:
    """The table in a file, under its header."""
    text, separator, body = files.read_bytes(path), None, None
    if text.startswith(files.ZIP_SIGNATURE):
        rows, encoding = _workbook_rows(text, sheet), "utf-8"
    else:
        text, encoding = files.to_utf8(text, encoding)
        separator = files.find_separator(text)
        rows = dict(islice(files.split_rows(text, separator), FIRST_ROWS))
    first = {line: tidy_all(row) for line, row in islice(rows.items(), FIRST_ROWS)}
    width = max((sum(map(bool, row)) for row in first.values()), default=0)
    top = next((line for line, row in first.items() if not _is_title(row, width)), 0)
    titles, head = [line for line in first if line < top], [r for n, r in first.items() if n > top]
    if not head or not width:
        raise ValueError("The file has no rows. It needs a line of names, and data under it.")
    header = first[top]
    if separator:
        if all(len(row) == len(header) for row in head):
            body = _as_saved(text, separator, list(first)[len(titles) + 1], len(header))
        if body is None:
            rows = dict(files.split_rows(text, separator))
            _refuse_misfits(rows, top)
    body = body or _rewritten({n: row for n, row in rows.items() if n > top}, len(header))
    _refuse_numbers_as_names(header, head, top)
    return Sheet(body, header, head, top, titles, separator, encoding)


def _workbook_rows(data: bytes, wanted: str | None) -> Rows:
    sheets = files.workbook_sheets(data, _unambiguous)
    rows = {tidy(sheet.name): sheet.rows for sheet in sheets}
    if wanted is not None:
        return rows[find(wanted, list(rows), "sheet")]
    shown = [tidy(sheet.name) for sheet in sheets if not sheet.is_hidden]
    tables = [name for name in shown if any(sum(map(bool, r)) > 1 for r in rows[name].values())]
    shown = tables or shown  # a sheet of notes has one cell to a row
    if len(shown) > 1:
        raise ValueError(f"The workbook has the sheets {listing(shown)}. Choose one with `sheet`.")
    return rows[shown[0]] if shown else {}


def _unambiguous(number: float) -> str:
    """A fourth decimal shows that the point in a stored 1.234 is no thousands mark."""
    text = files.shortest(number)
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text


def _is_title(row: list[str], width: int) -> bool:
    """Whether it fills too few of the table's columns to be the header."""
    filled = sum(map(bool, row))
    return 2 * filled < width or (filled == 1 and width == 2 and bool(row[0]))


def _as_saved(text: bytes, separator: str, start: int, width: int) -> Body | None:
    """The text from line `start` on, if each line is one row of this width and none is empty."""
    above = sum(map(len, islice(io.BytesIO(text), start - 1)))
    n_rows = count_plain_rows(text, above, separator, width)
    files.refuse_many(n_rows * width, width)
    return Body(text, above, separator, start + np.arange(n_rows)) if n_rows else None


def _rewritten(rows: Rows, width: int) -> Body:
    files.refuse_many(len(rows) * width, width)
    text = io.StringIO()
    csv.writer(text).writerows((row + [""] * width)[:width] for row in rows.values())
    return Body(text.getvalue().encode(), 0, ",", np.array(list(rows)))


def _refuse_misfits(rows: Rows, top: int) -> None:
    """In a text file, a separator too many or too few would put values in the wrong columns."""
    n_names = max(j for j, name in enumerate(rows[top], start=1) if name.strip())
    below = {line: row for line, row in rows.items() if line > top}
    usual = max(Counter(map(len, below.values())).most_common(1)[0][0], len(rows[top]))
    # An empty cell too many is a stray separator, unless it may be a gap that was pushed along.
    ends_in_gaps = not all("".join(row[n_names - 1 :]).strip() for row in below.values())
    for line, row in below.items():
        if len(row) < n_names:
            raise ValueError(
                f"Line {line} has only {len(row)} of the {n_names} cells that line {top} names. "
                "Give it a cell for each column or, if it is a note or a total, delete it."
            )
        if "".join(row[len(rows[top]) :]).strip() or (ends_in_gaps and len(row) > usual):
            raise ValueError(
                f"Line {line} has {len(row)} cells, but line {top} names {n_names} columns. Put "
                "quotes round any cell that holds the separator, such as a number with a comma, "
                "and keep one line of names with no title above it."
            )


def _refuse_numbers_as_names(header: list[str], head: list[list[str]], top: int) -> None:
    over_numbers = [
        name
        for name, *cells in zip(header, *head, strict=False)
        if name.lower() not in GAPS_AMONG_NUMBERS and any(map(is_number, cells))
    ]
    if over_numbers and all(map(is_number, over_numbers)):
        raise ValueError(
            f"Line {top} should be the header, but has numbers such as {over_numbers[0]!r}. "
            "Give every column a name, in one line above the data."
        )
