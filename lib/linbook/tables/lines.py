"""Whether the lines of a text are plain rows of a table, found without splitting it into cells."""

import re

import numpy as np
from numpy.typing import NDArray

from linbook.arrays import Indexes

Bytes = NDArray[np.uint8]

NEWLINE, RETURN = b"\n\r"
BLANKS = b'\t\r ,;|"\xc2\xa0'  # C2 A0 is a no-break space
EMPTY_LINE = re.compile(b"\n[" + BLANKS + b"]*\n")
IS_BLANK = np.isin(np.arange(256), [*BLANKS, NEWLINE])
FIRST_BYTES = 6  # of a line, which nearly always show that it is not empty
BLOCK_BYTES = 2**18  # so many stay in the processor's cache for all the checks


def count_plain_rows(text: bytes, start: int, separator: str, width: int) -> int:
    """The lines from byte `start` on, or 0 unless each is one row of this width and is not empty.

    Empty lines at the very end do not count.
    """
    if re.search(rb"\r[^\n]", text[:start]):
        return 0
    end, n_rows = len(text) - len(text[-100:]) + len(text[-100:].rstrip(b"\r\n")), 0
    while start < end:
        stop = text.find(b"\n", start + BLOCK_BYTES, end)
        stop = end if stop < 0 else stop
        block = _Lines(text[start:stop])
        is_odd = block.has_lone_return() or block.has_empty_line()
        if is_odd or not block.has_width(width, separator):
            return 0
        start, n_rows = stop + 1, n_rows + len(block.breaks) - 1
    return n_rows


class _Lines:
    """Whole lines, with a line break before the first and after the last."""

    def __init__(self, text: bytes) -> None:
        self.text = b"".join([b"\n", text, b"\n"])
        self.bytes: Bytes = np.frombuffer(self.text, np.uint8)
        self.breaks: Indexes = np.flatnonzero(self.bytes == NEWLINE)

    def has_lone_return(self) -> bool:
        """A carriage return by itself also ends a line."""
        before_breaks = np.count_nonzero(self.bytes[self.breaks[1:] - 1] == RETURN)
        return bool(np.count_nonzero(self.bytes == RETURN) > before_breaks)

    def has_empty_line(self) -> bool:
        """Whether some line has nothing but separators, spaces and quotes."""
        starts, ends = self.breaks[:-1] + 1, self.breaks[1:]
        places = np.minimum(starts + np.arange(FIRST_BYTES)[:, None], ends)
        may_have = IS_BLANK.take(self.bytes.take(places)).all(axis=0).any()
        return bool(may_have and EMPTY_LINE.search(self.text))

    def has_width(self, width: int, separator: str) -> bool:
        """Whether every line has this many cells, and closes its quotes."""
        mark = separator.encode()
        if b'"' not in self.text:
            is_mark = self.bytes == ord(mark)
            # A count may wrap round in 16 bits, but the total would then be too large.
            counts = np.add.reduceat(is_mark.astype(np.uint16), self.breaks[:-1], dtype=np.uint16)
            return bool(np.all(counts == width - 1) and counts.sum() == np.count_nonzero(is_mark))
        # The separators and quotes are a small outline, in which most lines are alike.
        outline = self.text.translate(None, bytes(set(range(256)) - set(mark + b'"\n')))
        kinds = {line.replace(b'""', b"") for line in set(outline.split(b"\n")[1:-1])}
        return {re.sub(rb'"[^"]*"', b"", line) for line in kinds} == {mark * (width - 1)}
