import os
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

import axe_audit
from linbook.site.browser import open_browser
from linbook.site.server import serve

# Routing each request through Playwright would do too, but it turns the browser's caches off.
NO_OTHER_HOST = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1400, "height": 900}}

HURRY = """(limit) => {
  const real = setTimeout.bind(window);
  const hurried = (then, wait, ...rest) => real(then, wait === limit ? 1000 : wait, ...rest);
  window.setTimeout = Object.assign(hurried, { real });
}"""

expect.set_options(timeout=60_000)  # other tests may be keeping every core busy


def do_without(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


# Playwright keeps an event loop running while it lives, and the grader needs to start its own.
@pytest.fixture(scope="module")
def browser():
    with ExitStack() as stack:
        try:
            started = stack.enter_context(open_browser(*NO_OTHER_HOST))
        except ValueError as error:
            do_without(str(error))
        yield started


@pytest.fixture(scope="session")
def address(site):
    with serve(site) as address:
        yield address


@pytest.fixture(scope="session")
def subfolder(site):
    """The site below a server's root, where GitHub Pages puts it."""
    with serve(site.parent) as address:
        yield f"{address}{site.name}/"


class Reader:
    """Someone at a screen, who notes each error and each request for anything outside the site."""

    def __init__(self, browser, base, phone=False, theme="light"):
        self.base, self.faults = base, []
        self.context = browser.new_context(color_scheme=theme, **(PHONE if phone else DESKTOP))
        self.context.set_default_timeout(120_000)  # other tests may be keeping every core busy
        self.context.on("request", self._note_request)

    def _note_request(self, request):
        if not request.url.startswith(self.base):
            self.faults.append(f"requested {request.url}")

    def _note_console(self, line):
        # The browser asks every server for an icon, of its own accord.
        if line.type == "error" and not line.location["url"].endswith("/favicon.ico"):
            self.faults.append((line.text, line.location))

    def open(self, page, stay=False):
        tab, url = self.context.new_page(), f"{self.base}{page}.html"
        tab.on("pageerror", self.faults.append)
        tab.on("console", self._note_console)
        if stay:  # on a page that redirects; a browser goes nowhere on "204 No Content"
            tab.route(
                lambda other: other != url and other.endswith(".html"),
                lambda route: route.fulfill(status=204),
            )
        tab.goto(url)
        tab.evaluate("async () => { await window.MathJax?.startup?.promise }")
        return tab

    @contextmanager
    def reading(self, page, stay=False):
        tab = self.open(page, stay)
        yield tab
        tab.close()
        faults, self.faults[:] = self.faults[:], []
        assert not faults, page


@pytest.fixture(scope="module")
def desktop(browser, address):
    return Reader(browser, address)


@pytest.fixture(scope="module")
def dark_phone(browser, address):
    return Reader(browser, address, phone=True, theme="dark")


@pytest.fixture
def hurry():
    """Make a tab's limit of so many seconds run out after one. Any other limit is left as it is."""
    tabs = []

    def hurry(tab, seconds):
        tabs.append(tab)
        tab.evaluate(HURRY, 1000 * seconds)

    yield hurry
    for tab in tabs:
        tab.evaluate("() => { window.setTimeout = setTimeout.real }")


@pytest.fixture
def visit(browser, address):
    """Open a page as a new reader. The test fails if that reader notes a fault."""
    readers = []

    def visit(page, base=address, **look):
        readers.append(Reader(browser, base, **look))
        return readers[-1].open(page)

    yield visit
    for reader in readers:
        reader.context.close()
    assert not [fault for reader in readers for fault in reader.faults]


@pytest.fixture(scope="session")
def audit():
    if not axe_audit.AXE.is_file():
        do_without("The accessibility tests need axe-core. Run: npm ci --prefix tests/browser")
    return axe_audit.findings
