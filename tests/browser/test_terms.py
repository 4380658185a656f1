"""A term shows the glossary's definition on hover, on a tap and on focus."""

import pytest
from playwright.sync_api import expect

from contents import CHAPTERS


@pytest.fixture(scope="module")
def tab(desktop):
    with desktop.reading(CHAPTERS[-1]) as tab:
        yield tab


def term(tab, key):
    return tab.locator(f'.lb-term[data-key="{key}"]:visible').first


def test_hovering_shows_a_typeset_definition_whose_link_leads_to_the_section(visit):
    tab = visit(CHAPTERS[-1])
    card = tab.locator("#lb-definition")
    expect(card).to_be_hidden()
    term(tab, "l2 penalty").hover()
    expect(card).to_contain_text("L2 norm")
    expect(card.locator("mjx-container").first).to_be_visible()
    card.locator("a").first.click()
    expect(tab.locator("article h1")).to_contain_text("Ridge")
    expect(tab.locator(":target")).to_contain_text("L2 penalty")


def test_a_tap_shows_it_within_the_screen_and_a_tap_elsewhere_hides_it(visit):
    tab = visit(CHAPTERS[-1], phone=True, theme="dark")
    card = tab.locator("#lb-definition")
    term(tab, "overfitting").tap()
    expect(card).to_be_in_viewport(ratio=1)
    tab.locator("article h1").tap()
    expect(card).to_be_hidden()


def test_the_keyboard_opens_and_closes_it(tab):
    card = tab.locator("#lb-definition")
    tab.locator('.lb-term[tabindex="0"]').first.focus()
    expect(card).to_be_visible()
    tab.keyboard.press("Escape")
    expect(card).to_be_hidden()


def test_the_longest_name_is_taken_and_links_headings_and_code_are_left_alone(tab):
    expect(term(tab, "decision boundary")).to_be_visible()
    assert tab.locator(":is(a, h1, h2, h3, code, .math) .lb-term").count() == 0
    cut_short = """(terms) => terms.filter((term) => term.dataset.key === "support vector"
      && term.nextSibling?.textContent.startsWith(" machine")).length"""
    assert tab.locator(".lb-term").evaluate_all(cut_short) == 0
