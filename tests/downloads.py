"""The files that the built site's links give a reader."""

from bs4 import BeautifulSoup, SoupStrainer


def wheel(site):
    return _linked(site / "book/index.html", "a[download][href$='.whl']")


def notebook(site, page):
    return _linked(site / f"{page}.html", "a.btn-download-source-button")


def _linked(page, selector):
    links = BeautifulSoup(page.read_bytes(), "html.parser", parse_only=SoupStrainer("a"))
    return page.parent / links.select_one(selector)["href"]
