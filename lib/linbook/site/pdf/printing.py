"""Print the manuscript, with its page numbers filled in and its bookmarks added."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from pikepdf import Array, Dictionary, Name, ObjectStreamMode, OutlineItem, Pdf
from playwright.sync_api import Error, Page

from linbook.site.browser import open_browser
from linbook.site.pdf import NAME
from linbook.site.pdf.manuscript import Entry, Manuscript, read_manuscript

NUMBER_PAGES = """(pages) => document.querySelectorAll("[data-page]")
  .forEach((blank) => (blank.textContent = pages[blank.dataset.page]))"""


def check_browser() -> None:
    """Fail now if there is nothing to print with."""
    try:
        with open_browser():
            pass
    except ValueError as error:
        raise ValueError(f"The PDF cannot be printed. {error} Or leave out --pdf.") from None


def write_pdf(book: Path, site: Path) -> None:
    """Print a book's built site into the site's own folder."""
    manuscript = read_manuscript(book, site)
    source = site / "_manuscript.html"
    source.write_text(manuscript.html(), "utf-8")
    try:
        with open_browser() as browser:
            tab = browser.new_page()
            tab.emulate_media(media="print")
            tab.goto(source.resolve().as_uri(), timeout=0)
            tab.evaluate("typeset()")
            # Each blank has the width of any number, so that filling it in moves nothing.
            pages = _pages(_print(tab, tagged=False))
            tab.evaluate(NUMBER_PAGES, pages)
            printed = _print(tab, tagged=True)
    except Error as error:
        raise ValueError(
            f"The browser could not print the PDF, so the site was not built: {error.message}"
        ) from None
    finally:
        source.unlink()
    if _pages(printed) != pages:
        raise ValueError("The PDF's pages moved as they were numbered, so the site was not built.")
    _add_bookmarks(printed, manuscript)
    about = Dictionary(Title=manuscript.title, Author=manuscript.author)
    printed.docinfo = printed.make_indirect(about)
    # The tags for screen readers are many small objects. Packed together, they halve the file.
    printed.save(site / NAME, object_stream_mode=ObjectStreamMode.generate)


def _print(tab: Page, tagged: bool) -> Pdf:
    return Pdf.open(
        BytesIO(tab.pdf(prefer_css_page_size=True, print_background=True, tagged=tagged))
    )


def _pages(pdf: Pdf) -> dict[str, int]:
    """The page, counted from 1, of every anchor to which something links."""
    numbers = {page.obj.objgen: number for number, page in enumerate(pdf.pages, 1)}
    return {
        name.removeprefix("/"): numbers[place[0].objgen] for name, place in pdf.Root.Dests.items()
    }


def _add_bookmarks(pdf: Pdf, manuscript: Manuscript) -> None:
    def bookmarks(entries: list[Entry], is_top: bool) -> Iterator[OutlineItem]:
        for entry in entries:
            if not entry.title:
                yield from bookmarks(entry.children, is_top)
                continue
            page, fit, _, top, _ = pdf.Root.Dests[f"/{entry.anchor or entry.children[0].anchor}"]
            bookmark = OutlineItem(entry.title, Array([page, fit, None, top, None]))
            bookmark.children, bookmark.is_closed = [*bookmarks(entry.children, False)], not is_top
            yield bookmark

    with pdf.open_outline() as outline:
        outline.root.extend(bookmarks([Entry("Contents", "contents"), *manuscript.parts], True))
    pdf.Root.PageMode = Name.UseOutlines
