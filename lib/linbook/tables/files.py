"""The rows of a CSV, TSV or xlsx file, as text. The contents say which it is, not the name."""

import codecs
import csv
import io
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, tee
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from bs4.dammit import UnicodeDammit

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
MAX_COLUMNS = 5_000
SEPARATORS = "\t;|,"  # a tie goes to the earlier, since commas also turn up inside cells
ZIP_SIGNATURE = b"PK\x03\x04"
SAVE_AGAIN = "Save it as CSV or xlsx."
NAME_ENCODING = "Save the file as UTF-8, or give its `encoding`, such as cp1250 or cp1251."

# A file that is not text is refused below, so the decoder need not complain too.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class RawSheet(NamedTuple):
    """The rows that hold anything, by line number. A text file is one sheet with no name."""

    rows: dict[int, list[str]]
    name: str = ""
    is_hidden: bool = False
    encoding: str = "utf-8"


def read_rows(path: Path, encoding: str | None = None) -> list[RawSheet]:
    """Each sheet that holds anything. A cell keeps its line breaks and its inner spaces.

    Rows may differ in length. A workbook gives its stored values: 31.0 is "31". If the file is
    too large or is no table, the ValueError does not name it.
    """
    data = read_bytes(path)
    if data.startswith(ZIP_SIGNATURE):
        return workbook_sheets(data)
    text, used = to_utf8(data, encoding)
    rows = dict(split_rows(text, find_separator(text)))
    return [RawSheet(rows, encoding=used)] if rows else []


def read_bytes(path: Path) -> bytes:
    """The file's contents, if they are within the limit."""
    _refuse_large(size := path.stat().st_size)
    with path.open("rb") as file:
        data = file.read() if size else file.read(MAX_BYTES + 1)  # a pipe has no size
    _refuse_large(len(data))
    return data


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """A file's text in UTF-8, and the encoding that it had. A byte-order mark always decides."""
    try:
        expected = codecs.lookup(encoding or "cp1252").name
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. {NAME_ENCODING}") from None
    decoded = UnicodeDammit(data, user_encodings=[encoding or "utf-8", expected])
    text, used = decoded.unicode_markup, codecs.lookup(decoded.original_encoding or "utf-8").name
    if text is None or "\0" in text:
        raise ValueError(f"The file is neither text nor an xlsx workbook. {SAVE_AGAIN}")
    if (text and decoded.contains_replacement_characters) or not used.startswith((expected, "utf")):
        raise ValueError(f"The text is not in {encoding or 'UTF-8 or cp1252'}. {NAME_ENCODING}")
    return decoded.markup if used == "utf-8" else text.encode(), used


def find_separator(text: bytes) -> str:
    """The separator that cuts most of the first rows into one number of cells, above one."""
    start = text[:100_000].decode(errors="ignore")

    def agreement(separator: str) -> int:
        sample = csv.reader(io.StringIO(start, newline=None), delimiter=separator)
        widths = Counter(len(row) for row in islice(sample, 100) if any(row[1:]))
        return max(widths.values(), default=0)

    return max(SEPARATORS, key=agreement)


def split_rows(text: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, after the number of the line on which it starts."""
    lines, copies = tee(io.TextIOWrapper(io.BytesIO(text), "utf-8"))
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader, line, n_cells = read(lines), 1, 0
    try:
        for row in reader:
            spanned = list(islice(copies, reader.line_num + 1 - line))
            if len(spanned) > 1:  # a cell may span lines, but stray quotes swallow whole rows
                next(read(map(str.rstrip, spanned), strict=True))
                if all(0 < part.count(separator) == len(row) - 1 for part in spanned):
                    raise csv.Error
            refuse_many(n_cells := n_cells + max(len(row), 1), len(row))
            if _is_filled(row):
                yield line, row
            line += len(spanned)
    except csv.Error:
        raise ValueError(
            f'A quotation mark (") on line {line} is not closed. Close it or remove it.'
        ) from None


def shortest(number: float) -> str:
    """The shortest text that gives the number back."""
    return repr(number).removesuffix(".0")


def workbook_sheets(data: bytes, write_number: Callable[[float], str] = shortest) -> list[RawSheet]:
    """Each sheet of a workbook that holds anything."""
    import python_calamine as calamine

    def as_text(cell: object) -> str:
        if isinstance(cell, float):
            return write_number(cell)
        if isinstance(cell, calamine.CellError):
            return cell.value
        return str(cell).upper() if isinstance(cell, bool) else str(cell)

    sheets = []
    try:
        _refuse_large(sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            height, width = (last + 1 for last in sheet.end or (0, 0))
            refuse_many(
                height * width, width, f"With cells up to row {height}, column {width}, the"
            )
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = enumerate((list(map(as_text, row)) for row in values), start=1)
            if filled := {line: row for line, row in rows if _is_filled(row)}:
                is_hidden = about.visible != calamine.SheetVisibleEnum.Visible
                sheets.append(RawSheet(filled, about.name, is_hidden))
    except (BadZipFile, calamine.CalamineError) as error:
        raise ValueError(f"This is not a readable xlsx workbook ({error}). {SAVE_AGAIN}") from None
    return sheets


def _is_filled(row: list[str]) -> bool:
    return any(map(str.strip, row))


def refuse_many(n_cells: int, n_columns: int, start: str = "The") -> None:
    """Refuse a table that is too large to hold."""
    if n_cells > MAX_CELLS or n_columns > MAX_COLUMNS:
        raise ValueError(
            f"{start} table passes the limit of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns. "
            "Keep fewer rows or columns."
        )


def _refuse_large(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"The file holds more than {MAX_BYTES // 10**6} MB (unpacked, for a workbook), which "
            "is the limit. Keep fewer rows or columns."
        )
