"""Find a browser, to print with or to test the site in."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

COMMANDS = (
    "chromium-headless-shell",  # has no windows to build, so it opens a page in half the time
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
KNOWN_TO_PLAYWRIGHT: tuple[dict[str, Any], ...] = ({}, {"channel": "chrome"}, {"channel": "msedge"})
OLDEST = 131  # the first version that prints in a page's margins


@contextmanager
def open_browser(*arguments: str) -> Iterator[Browser]:
    """Start Chromium, Chrome or Edge with these arguments, or else say how to get one."""
    with sync_playwright() as playwright, _launch(playwright, arguments) as browser:
        yield browser


def _launch(playwright: Playwright, arguments: tuple[str, ...]) -> Browser:
    on_path = [{"executable_path": path} for path in map(shutil.which, COMMANDS) if path]
    faults = ""
    for choice in (*on_path, *KNOWN_TO_PLAYWRIGHT):
        try:
            browser = playwright.chromium.launch(args=arguments, **choice)
        except Error as error:
            if choice in on_path:
                reason = error.message.splitlines()[0]
                faults += f" {choice['executable_path']} did not start ({reason})."
            continue
        if int(browser.version.partition(".")[0]) >= OLDEST:
            return browser
        faults += f" Version {browser.version} is too old."
        browser.close()
    raise ValueError(
        f"This needs Chromium, Chrome or Edge, version {OLDEST} or later, and none was found."
        f"{faults} Install one, or run `python -m playwright install chromium`."
    )
