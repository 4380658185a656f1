"""The raw rows of a file, which tables and rosters both start from."""

import os
from threading import Thread

import openpyxl
import pytest
from openpyxl.styles import Font

from linbook.tables.files import RawSheet, read_rows


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_keeps_its_cells_and_its_line_numbers(tmp_path, separator, encoding):
    text = 'name~note\r\n\r\nJosé~"-2,  late\r\nbut, good"\r\n~\r\n007~\r\nLi~x\r\n'
    (tmp_path / "list").write_bytes(text.replace("~", separator).encode(encoding))
    (sheet,) = read_rows(tmp_path / "list")
    assert sheet.rows == {
        1: ["name", "note"],
        3: ["José", "-2,  late\nbut, good"],
        6: ["007", ""],
        7: ["Li", "x"],
    }


def test_a_workbook_gives_each_sheet_that_holds_anything(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], [None, "id", "ok"], [None, 31.0, True], [None, 1.234, "#DIV/0!"]]:
        book.active.append(row)
    book.active["XFD1"].font = Font(bold=True)
    book.create_sheet("Empty")
    book.create_sheet("Old").append(["a_x000D_\nb"])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "list")
    assert read_rows(tmp_path / "list") == [
        RawSheet(
            {2: ["", "id", "ok"], 3: ["", "31", "TRUE"], 4: ["", "1.234", "#DIV/0!"]}, "Sheet"
        ),
        RawSheet({1: ["a\r\nb"]}, "Old", is_hidden=True),
    ]


def test_an_open_quote_is_refused_and_an_empty_file_has_no_sheet(tmp_path):
    (tmp_path / "list").write_text('a,b\n"x,1\ny,2\n')
    with pytest.raises(ValueError, match="line 2"):
        read_rows(tmp_path / "list")
    (tmp_path / "list").write_text("")
    assert read_rows(tmp_path / "list") == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="There are no named pipes here.")
def test_a_pipe_is_read_to_its_end(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=pipe.write_text, args=["a,b\n" + "1,2\n" * 50_000], daemon=True).start()
    assert len(read_rows(pipe)[0].rows) == 50_001
