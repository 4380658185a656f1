"""A class to grade. Its notebooks hold no code unless asked to, so no kernel starts."""

import csv
import io
import zipfile
from contextlib import nullcontext

import nbformat
import openpyxl
import pytest

from linbook.cli import main
from linbook.homework.grading import autograding
from linbook.homework.running import confinement


def as_bytes(contents):
    if isinstance(contents, nbformat.NotebookNode):
        contents = nbformat.writes(contents)
    return contents.encode() if isinstance(contents, str) else contents


class Course:
    """One assignment's submissions and reports. Problems 1 and 6 are written, for 14 and 12."""

    def __init__(self, instructor, folder, capsys):
        self.instructor, self.folder, self.capsys = instructor, folder, capsys
        self.out, self.source = folder / "out", folder / "in.zip"
        self.marks = self.out / "marks.xlsx"
        self.said = ""

    def essay(self, first="An answer.", code=None):
        notebook = nbformat.read(self.instructor / "hw1.ipynb", as_version=4)
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        answer = next(cell for cell in notebook.cells if cell.source.startswith("**Answer 1."))
        answer.source = f"**Answer 1.**\n\n{first}"
        if code:
            place = next(i for i, c in enumerate(notebook.cells) if c.source.startswith("## 2."))
            notebook.cells.insert(place + 1, nbformat.v4.new_code_cell(code))
        return notebook

    def one_answer(self, first="An answer.", code=None):
        """An essay without the model answer to problem 6."""
        notebook = self.essay(first, code)
        notebook.cells = [c for c in notebook.cells if not c.source.startswith("**Answer 6.")]
        return notebook

    def zipped(self, files):
        contents = io.BytesIO()
        with zipfile.ZipFile(contents, "w") as archive:
            for name, file in files.items():
                archive.writestr(name, as_bytes(file))
        return contents.getvalue()

    def hand_in(self, files):
        """Replace the download. A list of names gives each the same notebook."""
        files = files if isinstance(files, dict) else dict.fromkeys(files, self.essay())
        self.source.write_bytes(self.zipped(files))
        return self

    def run(self, *options, **tables):
        for name, contents in tables.items():
            (self.folder / f"{name}.csv").write_bytes(as_bytes(contents))
            options += (f"--{name}", self.folder / f"{name}.csv")
        options += ("--unconfined",) * bool(confinement.unavailable())
        arguments = [self.instructor, self.source, "--out", self.out, *options]
        status = main(["homework", "grade", *map(str, arguments)])
        self.said = "".join(self.capsys.readouterr())
        return status

    def grade(self, *options, **tables):
        """The rows of grades.csv, by student."""
        assert self.run(*options, **tables) == 0, self.said
        return {row["student"]: row for row in self.table("grades.csv")}

    def refusal(self, *options, **tables):
        """The message. No report may have been written or changed."""

        def reports():
            return {path: path.read_bytes() for path in self.out.glob("[!.]*.*")}

        before = reports()
        assert self.run(*options, **tables) == 2, self.said
        assert reports() == before
        return self.said

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def gradebook(self, by, column):
        return {row[by]: row[column] for row in self.table("gradebook.csv")}

    def labels(self):
        return [cell.value for cell in openpyxl.load_workbook(self.marks)["Marks"]["A"][1:]]

    def enter(self, student, entries):
        """Type under the heading that starts so, or under a new one."""
        book = openpyxl.load_workbook(self.marks)
        sheet, line = book["Marks"], self.labels().index(student) + 2
        for heading, value in entries.items():
            columns = [cell.column for cell in sheet[1] if cell.value.startswith(heading)]
            column = columns[0] if columns else sheet.cell(1, sheet.max_column + 1, heading).column
            sheet.cell(line, column).value = value
        book.save(self.marks)

    def adjust(self, *lines, **rules):
        """Set rules in adjustments.xlsx, and replace its students' lines with these."""
        book = openpyxl.load_workbook(self.out / "adjustments.xlsx")
        for name, value, _ in book["Rules"].rows:
            value.value = rules.pop(name.value.replace(" ", "_"), value.value)
        assert not rules
        sheet = book["Students"]
        sheet.delete_rows(2, sheet.max_row)
        headings = [cell.value.partition(" (")[0].replace(" ", "_") for cell in sheet[1]]
        for number, line in enumerate(lines, 2):
            for heading, value in line.items():
                sheet.cell(number, headings.index(heading) + 1, value)
        book.save(self.out / "adjustments.xlsx")
        return self

    def returned(self):
        """The files of feedback.zip."""
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def page(self, name):
        return (self.out / name).read_text("utf-8")


@pytest.fixture
def course(assigned, tmp_path, capsys, template, monkeypatch):
    """Its runs share one template for their kernels. The `grade` fixture starts its own."""
    monkeypatch.setattr(autograding, "open_template", lambda: nullcontext(template))
    return Course(assigned / "instructor", tmp_path, capsys)
