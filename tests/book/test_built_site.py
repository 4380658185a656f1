"""The built site as files. Building it runs every notebook under nbval."""

import os
import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

import downloads
from contents import CHAPTERS, NOTEBOOKS, PAGES, ROOT, built_pages, cells, text


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def broken_links(site):
    """Links, scripts, styles and frames that lead nowhere, or to a place outside the site."""
    for page in built_pages(site):
        path = site / f"{page}.html"
        for tag in parse(path).select("[href], [src], [data-src], [action]"):
            link = next(
                tag[key] for key in ("href", "src", "data-src", "action") if key in tag.attrs
            )
            address = urlsplit(link)
            if address.scheme:
                continue
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            arrives = target.is_file() and target.is_relative_to(site)
            if not arrives or (address.fragment and unquote(address.fragment) not in ids(target)):
                yield page, link


@cache
def ids(path):
    return {tag["id"] for tag in parse(path).select("[id]")}


def test_every_link_within_the_site_arrives(site):
    assert {*PAGES, "index", "search", "genindex"} <= set(built_pages(site))
    assert list(broken_links(site)) == []


def test_each_kind_of_broken_link_is_found(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (tmp_path / "outside.html").touch()
    good, bad = ["a.html#%C3%A9", "#é"], ["b.html", "#e", "/a.html", "../outside.html"]
    links = "".join(f'<a href="{link}"></a>' for link in good + bad)
    (site / "a.html").write_text(f'<p id="é">{links}<script src="b.js"></script>', "utf-8")
    assert [link for _, link in broken_links(site)] == [*bad, "b.js"]


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_every_figure_has_its_own_alt_text_and_only_theme_colours(site, page):
    article, code = parse(site / f"{page}.html").article, text(page, "code")
    pictures = article.select(".lb-picture")
    assert len(pictures) == code.count("draw.picture(") + code.count("lb.explorers.")
    assert not article.select("img")
    alts = [picture["aria-label"] for picture in pictures]
    assert len(set(alts)) == len(alts)
    assert all(len(alt.split()) >= 15 for alt in alts)
    for picture in pictures:
        assert not re.findall(r"(?:fill|stroke): #\w+", str(picture)), picture["aria-label"]


@pytest.mark.parametrize("page", CHAPTERS)
def test_solution_code_is_folded_and_the_checks_are_left_out(site, page):
    article = parse(site / f"{page}.html").article
    solutions = article.select(".tag_solution")
    assert solutions == article.select("details.solution:not([open]) > .tag_solution")
    assert len(solutions) >= 8
    assert all(cell.select(".cell_output") for cell in solutions)
    assert "lb.quoted" not in article.get_text()


@pytest.mark.parametrize("page", PAGES)
def test_a_page_weighs_under_a_megabyte_and_names_no_path_of_its_builder(site, page):
    html = (site / f"{page}.html").read_bytes()
    assert len(html) < 1_000_000
    assert os.fsencode(ROOT) not in html


@pytest.mark.parametrize("page", CHAPTERS)
def test_a_downloaded_chapter_is_the_books_own_with_one_note_added(site, page):
    downloaded = nbformat.read(downloads.notebook(site, page), as_version=4).cells
    assert [cell for cell in downloaded if cell.id != "how-to-install"] == cells(page)
