import re
import shlex

import pytest
from bs4 import BeautifulSoup

from linbook.exams.bank import book_questions
from linbook.exams.papers import Cover, paper_and_key
from linbook.exams.saving import save
from pdf_text import page_texts
from printer import should_print


def pages(path):
    return [" ".join(text.split()) for text in page_texts(path)]


@pytest.mark.skipif(not should_print(), reason="There is no browser to print with.")
def test_papers_are_printed_with_their_keys_and_the_key_says_how_to_repeat_them(exam, tmp_path):
    title = 'Prüfung <1> "A" \\'
    status, printed = exam("paper --chapters 1-2 --minutes 25 --versions 2 --out a --title", title)
    assert status == 0
    files = {path.stem: pages(path) for path in (tmp_path / "a").iterdir()}
    assert sorted(files) == ["key-1", "key-2", "paper-1", "paper-2"]
    seed = re.search(r"--seed (\d+)", printed)[1]
    for version in "12":
        paper, key = files[f"paper-{version}"], " ".join(files[f"key-{version}"])
        for page in paper:
            assert all(words in page for words in (title, f"Version {version}", "Name"))
        assert seed not in "".join(paper)
        assert "likely mistake" in key
        assert "likely mistake" not in "".join(paper)

    first, second = (
        files[name][0].replace("Version 2", "Version 1") for name in ("key-1", "key-2")
    )
    assert first != second
    command = re.search(r"linbook exam (paper .*?) --out DIR", files["key-1"][0].replace("- ", "-"))
    assert exam(" ".join(shlex.split(command[1])), "--title", title, "--out", "b")[0] == 0
    assert {path.stem: pages(path) for path in (tmp_path / "b").iterdir()} == files


def test_the_key_matches_the_paper_and_the_paper_gives_nothing_away():
    drawn = [(q, q.draw(0)) for q in book_questions() if q.chapter == 2]
    cover = Cover("Test", 60, origin="the seed")
    paper, key = (BeautifulSoup(page, "html.parser") for page in paper_and_key(cover, drawn))
    answers = [row.b.text for row in key.select(".summary tbody tr")]
    for (question, variant), answer, section in zip(drawn, answers, paper("section"), strict=True):
        if variant.result:
            assert variant.result.accepts(float(answer.replace("−", "-")))
        else:
            option = section.select(".options li")["abcd".index(answer[1])]
            assert option.text.split()[-1] == variant.options[variant.right].text.split()[-1]
        assert question.title not in section.text
    assert not re.search(r"the seed|Right\.|mistake|\$", paper.body.text)


@pytest.mark.parametrize(
    "command", ["paper --versions 2 --out .", "export --format moodle --out key-2.pdf"]
)
def test_no_file_is_overwritten(exam, tmp_path, command):
    (tmp_path / "key-2.pdf").write_text("last year's")
    status, printed = exam(command)
    assert (status, "key-2.pdf exists" in printed) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["last year's"]


def test_a_file_that_appears_meanwhile_is_kept_and_no_paper_is_left_without_its_key(tmp_path):
    (tmp_path / "key").write_text("theirs")
    with pytest.raises(FileExistsError):
        save({tmp_path / "paper": b"", tmp_path / "key": b""})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]
