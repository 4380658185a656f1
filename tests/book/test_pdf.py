"""The book as a PDF, read back from the file."""

import os
import re
import unicodedata
from functools import cache

import pytest
from bs4 import BeautifulSoup
from pikepdf import Pdf
from pypdfium2 import PdfDocument

from contents import CHAPTERS, PAGES, ROOT
from linbook.cli import main
from linbook.site import browser
from pdf_text import page_texts

MM = 72 / 25.4


@pytest.fixture(scope="module")
def pdf(site):
    if not (site / "linbook.pdf").is_file() and not os.environ.get("CI"):
        pytest.skip("The site was built without --pdf.")
    return Pdf.open(site / "linbook.pdf")


@pytest.fixture(scope="module")
def texts(pdf):
    return page_texts(pdf.filename)


@pytest.fixture(scope="module")
def bookmarks(pdf):
    with PdfDocument(pdf.filename) as document:
        places = [(mark.get_title(), mark.get_dest()) for mark in document.get_toc()]
        return [(title, place.get_index() + 1, place.get_view()[1][1]) for title, place in places]


@cache
def article(site, page):
    html = (site / f"{page}.html").read_text("utf-8")
    content = BeautifulSoup(html[html.index("<article") :], "html.parser").article
    for mark in content.select(".headerlink"):
        mark.decompose()
    return content


def squeezed(text):
    """Without spaces or ligatures, on which a page and its extracted text disagree."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def test_contents_and_bookmarks_give_the_page_of_every_heading(site, texts, bookmarks):
    assert squeezed(article(site, PAGES[0]).h1.get_text()) in squeezed(texts[0])
    marks = iter(bookmarks)
    front = next(number for title, number, _ in bookmarks if title != "Contents")
    contents = squeezed("".join(texts[1 : front - 1]))
    for page in PAGES:
        for heading in article(site, page).select("h1, section > h2"):
            title = heading.get_text()
            if len(title) == 1:  # a letter of the glossary
                continue
            number, top = next((n, top) for name, n, top in marks if name == title)
            assert squeezed(f"{title}{number}") in contents
            assert squeezed(title) in squeezed(texts[number - 1])
            assert top > 35 * MM, f"{title} is stranded at the foot of page {number}"


def test_pages_are_numbered_and_have_no_raw_tex_or_path(site, texts):
    # The manual shows how to type a formula.
    code = squeezed(
        "".join(pre.text for page in PAGES for pre in article(site, page).select("pre"))
    )
    for number, text in enumerate(texts[1:], 2):
        assert str(number) in text.splitlines()[:2]  # the margins are printed first
        for line in re.findall(r".*\\(?:frac|beta|begin).*", text):
            assert squeezed(line) in code, number
        assert str(ROOT) not in text


def test_no_page_is_nearly_empty(texts):
    assert [number for number, text in enumerate(texts, 1) if len(squeezed(text)) < 200] == []


def test_links_stay_in_the_book_or_go_to_the_web(site, pdf):
    links = [each for page in pdf.pages for each in page.get("/Annots", [])]
    inner = [str(link["/Dest"]) for link in links if "/Dest" in link]
    assert len(inner) > sum(len(article(site, page).select("a.internal")) for page in CHAPTERS)
    assert set(inner) <= set(pdf.Root.Dests.keys())
    for address in (str(link["/A"]["/URI"]) for link in links if "/A" in link):
        assert re.match(r"https?://(?!localhost|127\.)", address)


def test_each_pointer_gives_the_page_of_its_answer(site, texts):
    whole = squeezed("".join(texts))
    solutions = [fold for page in PAGES for fold in article(site, page).select("details.solution")]
    numbers = re.findall(r"Solution\s+on\s+page\s+(\d+)", "\n".join(texts))
    for solution, number in zip(solutions, numbers, strict=True):
        title = solution.find_previous(re.compile("^h[23]$")).get_text().partition("\\(")[0]
        assert squeezed(f"Exercise {title}") in squeezed(texts[int(number) - 1])
    questions = sum(len(article(site, page).select("details.right")) for page in PAGES)
    assert whole.count("Answeronpage") == len(re.findall(r"Question\d+:[A-Z]", whole)) == questions


@pytest.mark.parametrize("page", CHAPTERS)
def test_hints_solutions_code_and_explorers_are_printed_in_full(site, texts, page):
    whole, content = squeezed("".join(texts)), article(site, page)
    for paragraph in content.select("details:is(.hint, .solution, .option) > p"):
        longest = max(paragraph.find_all(string=True, recursive=False), key=len, default="")
        assert squeezed(longest)[:20] in whole or squeezed(longest)[-20:] in whole
    for part in content.select("pre:not(.above-input pre), .lb-readout"):
        assert squeezed(max(part.get_text().splitlines(), key=len)) in whole


def test_the_site_offers_the_pdf(site, pdf):
    link = article(site, PAGES[0]).select_one(".lb-teaching-link a")["href"]
    assert ((site / PAGES[0]).parent / link).resolve() == site / "linbook.pdf"


def test_without_a_browser_it_says_so_before_it_builds_anything(tmp_path, monkeypatch, capfd):
    for name in ("_config.yml", "_toc.yml"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(browser, "COMMANDS", ())
    monkeypatch.setattr(browser, "KNOWN_TO_PLAYWRIGHT", ({"executable_path": tmp_path / "none"},))
    assert main(["build", "--pdf"]) == 2
    assert "needs Chromium, Chrome or Edge" in capfd.readouterr().err
    assert not (tmp_path / "_build").exists()
