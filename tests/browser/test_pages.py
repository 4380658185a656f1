import re

import pytest
from playwright.sync_api import expect

from contents import CHAPTERS, PAGES


@pytest.fixture(scope="module")
def tab(desktop):
    with desktop.reading(CHAPTERS[0]) as tab:
        yield tab


def test_the_root_leads_to_the_front_page_and_next_leads_on(visit, address):
    tab = visit(PAGES[0])
    tab.goto(address)
    expect(tab).to_have_url(f"{address}{PAGES[0]}.html")
    tab.wait_for_load_state()
    tab.locator("a.right-next").click()
    expect(tab).to_have_url(f"{address}{PAGES[1]}.html")


def test_the_menu_opens_on_a_phone(visit):
    tab = visit(PAGES[0], phone=True)
    link = tab.locator(".bd-docs-nav a", has_text="3. Bias and variance")
    expect(link).not_to_be_in_viewport()
    tab.locator(".primary-toggle:visible").tap()
    link.tap()
    expect(tab.locator("article h1")).to_contain_text("Bias and variance")


@pytest.mark.parametrize("phone", [False, True])
def test_search_finds_a_chapter(visit, phone):
    tab = visit(PAGES[0], phone=phone)
    tab.locator(".search-button__button:visible").last.click()
    tab.locator("input[type=search]:visible").fill("Simpson")
    tab.keyboard.press("Enter")
    tab.locator("ul.search a", has_text="Simpson’s paradox").first.click()
    expect(tab).to_have_url(re.compile("01-least-squares"))


def test_the_theme_button_turns_the_figures_dark_with_the_page(tab):
    brightness = """([selector, property]) => {
      const [r, g, b] = getComputedStyle(document.querySelector(selector))[property].match(/\\d+/g);
      return (+r + +g + +b) / 3;
    }"""
    parts = [("body", "backgroundColor"), (".lb-picture text", "fill")]
    paper, ink = (tab.evaluate(brightness, part) for part in parts)
    assert paper - ink > 150
    tab.locator(".theme-switch-button:visible").click()
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
    paper, ink = (tab.evaluate(brightness, part) for part in parts)
    assert ink - paper > 150
    card = tab.locator(".output:has(> .lb-picture)").first
    expect(card).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_solution_opens_by_keyboard(tab):
    fold = tab.locator("details.solution").first
    answer = fold.locator("p").first
    expect(answer).to_be_hidden()
    fold.locator("summary").first.press("Enter")
    expect(answer).to_be_visible()
