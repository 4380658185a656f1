"""axe-core on the built site, and what it cannot see: the keyboard."""

import pytest
from playwright.sync_api import expect

from contents import CHAPTERS, PAGES, built_pages

PLANTED = """() => document.querySelector("article").insertAdjacentHTML("beforeend",
  `<details><summary>Fold</summary><img src="data:,"><p style="color: #333">Dim</p></details>`)"""


@pytest.mark.parametrize("reader", ["desktop", "dark_phone"])
def test_every_page_outside_the_contents_passes(audit, site, reader, request):
    """The listed pages are audited with the other checks of each page, and so are the decks."""
    findings = []
    for page in sorted(set(built_pages(site)) - set(PAGES)):
        if page.startswith("slides/") and page not in {"slides/index", "slides/04-ridge"}:
            continue
        with request.getfixturevalue(reader).reading(page, stay=page == "index") as tab:
            findings += audit(tab)
    assert not findings, "\n".join(findings)


def test_a_chapter_passes_dark_on_a_desktop_and_light_on_a_phone(audit, visit):
    assert audit(visit(CHAPTERS[0], theme="dark")) + audit(visit(CHAPTERS[0], phone=True)) == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_search_and_the_menus_pass_while_open(audit, visit, theme):
    tab = visit("genindex", theme=theme)
    tab.keyboard.press("Control+k")
    expect(tab.locator("#pst-search-dialog")).to_be_visible()
    assert audit(tab) == []
    tab.keyboard.type("Simpson\n")
    expect(tab.locator("ul.search .highlighted").first).to_be_visible(timeout=30_000)
    assert audit(tab) == []

    tab = visit(PAGES[0], theme=theme, phone=True)
    for button in (tab.locator(".primary-toggle"), tab.get_by_label("Download this page")):
        button.tap()
        assert audit(tab) == []
        tab.keyboard.press("Escape")


def test_the_audit_sees_inside_a_fold_and_tells_the_themes_apart(audit, visit):
    for theme, rules in (("light", {"image-alt"}), ("dark", {"image-alt", "color-contrast"})):
        tab = visit(PAGES[0], theme=theme)
        tab.evaluate(PLANTED)
        assert {finding.split()[0] for finding in audit(tab)} == rules


def test_the_audit_sees_each_style_of_code_and_leaves_the_page_as_it_was(audit, visit):
    tab = visit("book/appendix/refresher")
    tab.add_style_tag(content="html[data-theme] .highlight span.n { color: #ccc !important }")
    shown = "[...document.querySelectorAll('pre, mjx-math')].map((part) => part.innerHTML)"
    before = tab.evaluate(shown)
    assert {finding.split()[0] for finding in audit(tab)} == {"color-contrast"}
    assert tab.evaluate(shown) == before


def test_the_icons_are_drawn_without_their_script_and_are_no_part_of_a_name(visit):
    tab = visit(PAGES[1])
    fonts = "[...(await document.fonts.ready)].filter((font) => font.status == 'loaded')"
    assert "Font Awesome" in tab.evaluate(f"async () => {fonts}.map((font) => font.family).join()")
    assert not tab.evaluate("'FontAwesome' in window")
    expect(tab.locator("[class*=fa-]:not([aria-hidden=true])")).to_have_count(0)


def test_the_tab_key_skips_the_menu_and_the_formulas(visit):
    tab = visit(CHAPTERS[0])
    tab.keyboard.press("Tab")
    expect(tab.get_by_text("Skip to main content")).to_be_focused()
    tab.keyboard.press("Enter")
    tab.keyboard.press("Tab")
    expect(tab.locator("main :focus")).to_have_count(1)
    formulas = tab.locator("mjx-container").evaluate_all("(all) => all.map((one) => one.tabIndex)")
    assert set(formulas) == {-1}


def test_each_button_above_a_page_shows_the_focus(visit):
    tab = visit(PAGES[0])
    tab.keyboard.press("Tab")
    buttons = tab.locator(".bd-header-article button:visible").all()
    assert len(buttons) >= 4
    for button in buttons:
        button.focus()
        expect(button).to_have_css("outline-style", "solid")


def test_a_button_keeps_the_focus_when_a_key_presses_it(visit):
    tab = visit(PAGES[0])
    for button in (tab.locator(".theme-switch-button"), tab.locator(".primary-toggle")):
        button.press("Enter")
        expect(button).to_be_focused()
