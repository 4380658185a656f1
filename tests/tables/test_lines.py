"""The quick look at a text's lines, against the `csv` module's reading of them."""

import csv
import random

import pytest

from linbook.tables import lines

CELLS = ["1", "2.5", "abc", "", " ", "\u00a0", '"a"', '""', '"a,b"', '"a""b"', " " * 9 + "x"]
FAULTS = ["", ",", ",,", " , ,", '"","",""', "1,2", "1,2,3,4", '"1,2",3', '1,"2\n3",4', "1,2\r,3"]


def is_plain(line):
    if "\n" in line or "\r" in line:
        return False
    row = next(csv.reader([line]))
    return len(row) == 3 and any(cell.strip() for cell in row)


@pytest.mark.parametrize("block_bytes", [1, 20, lines.BLOCK_BYTES])
def test_rows_are_counted_only_if_every_line_is_one(monkeypatch, block_bytes):
    monkeypatch.setattr(lines, "BLOCK_BYTES", block_bytes)
    rng, counts = random.Random(0), set()
    for _ in range(600):
        cells = CELLS[: rng.choice([3, 6, len(CELLS)])]
        body = [",".join(rng.choices(cells, k=3)) for _ in range(rng.randint(1, 6))]
        if rng.random() < 0.4:
            body.insert(rng.randrange(len(body)), rng.choice(FAULTS))
        end = rng.choice(["\n", "\r\n"])
        text = end.join(["a,b,c", *body]) + end * rng.randrange(3)
        expected = len(body) if all(map(is_plain, body)) else 0
        assert lines.count_plain_rows(text.encode(), 5 + len(end), ",", 3) == expected, text
        counts.add(expected)
    assert counts == set(range(7))


def test_a_line_with_65536_cells_too_many_is_noticed():
    assert lines.count_plain_rows(b"1,2\n" + b"1," * 65_537 + b"2\n", 0, ",", 2) == 0


def test_a_lone_return_above_the_rows_would_change_their_line_numbers():
    assert lines.count_plain_rows(b"Title\ra,b\n1,2\n3,4\n", 10, ",", 2) == 0
