"""The decks, as a lecturer drives them."""

import re

import pytest
from playwright.sync_api import expect

from contents import ROOT
from linbook.site.slides.deck import deck_file
from linbook.site.slides.source import lecture_files, read_lecture
from pdf_text import page_texts
from slide_layout import MISFITS, SCREEN, misfits, wait_until_ready

DECKS = [f"slides/{deck_file(read_lecture(path))[:-5]}" for path in lecture_files(ROOT)]
RIDGE = "slides/04-ridge-lecture-9"
PATIENT = {"timeout": 120_000}


@pytest.fixture
def disk(site):
    return f"{site.as_uri()}/"


@pytest.fixture
def ridge(visit):
    def ridge(**look):
        tab = visit(RIDGE, **look)
        wait_until_ready(tab)
        return tab

    return ridge


def go_to(tab, selector):
    """Show the first slide that holds something. Returns its place, from 0, and the slide."""
    place = tab.evaluate(
        "(s) => Reveal.getSlides().findIndex((slide) => slide.querySelector(s))", selector
    )
    assert place >= 0
    tab.evaluate("(place) => Reveal.slide(place, 0, -1)", place)
    return place, tab.locator("section.present")


def expect_slide(tab, place):
    tab.wait_for_function("(place) => Reveal.getIndices().h === place", arg=place, **PATIENT)


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_in_large_type_from_a_disk(visit, disk, deck):
    assert misfits(visit(deck, base=disk)) == {}


def test_each_kind_of_misfit_is_found(ridge):
    tab = ridge()
    tab.set_viewport_size(SCREEN)
    _, slide = go_to(tab, ".lb-picture")
    spoil = f"""<p style="font-size: 12px; height: 900px; flex: none">Small</p>
        <pre>{"wide" * 50}</pre><span class="math">x</span>"""
    slide.locator(".column").evaluate("(column, html) => (column.innerHTML += html)", spoil)
    faults = " ".join(tab.evaluate(MISFITS))
    for fault in ("too tall", "too wide", "small type", "small figure", "bad TeX"):
        assert fault in faults


def test_a_clicker_builds_a_derivation_and_a_reload_keeps_the_step(ridge):
    tab = ridge()
    _, slide = go_to(tab, ".derivation")
    first, second, third = slide.locator(".line").all()
    expect(second).to_be_hidden()
    tab.keyboard.press("PageDown")
    expect(tab).to_have_url(re.compile(r"#/\d+/\d+/0$"), **PATIENT)
    tab.reload()
    wait_until_ready(tab)
    expect(first).to_be_visible()
    expect(second).to_be_visible()
    expect(third).to_be_hidden()
    signs = [line.locator(".math").nth(1).bounding_box()["x"] for line in (first, second)]
    assert signs[0] == signs[1]


def test_a_quiz_waits_for_the_class(ridge):
    tab = ridge()
    _, slide = go_to(tab, ".quiz")
    colours = "(items) => new Set(items.map((item) => getComputedStyle(item).color)).size"
    expect(slide.locator(".answer")).to_be_hidden()
    assert slide.locator(".quiz li").evaluate_all(colours) == 1
    tab.keyboard.press("ArrowRight")
    expect(slide.locator(".answer")).to_be_visible()
    assert slide.locator(".quiz li").evaluate_all(colours) == 2


def test_a_slider_has_the_arrows_until_esc_releases_it(ridge, subfolder):
    tab = ridge(base=subfolder)
    place, slide = go_to(tab, ".lb-explorer")
    slider, readout = slide.locator("input"), slide.locator(".lb-readout")
    before = readout.inner_text()
    slider.press("ArrowRight")
    expect(readout).not_to_have_text(before, **PATIENT)
    expect_slide(tab, place)

    tab.keyboard.press("Escape")
    expect(slider).not_to_be_focused()
    assert not tab.evaluate("Reveal.isOverview()")
    tab.keyboard.press("ArrowRight")
    expect_slide(tab, place + 1)
    tab.keyboard.press("Escape")
    assert tab.evaluate("Reveal.isOverview()")


def test_a_slider_keeps_no_key_from_a_clicker_or_after_a_drag(ridge):
    tab = ridge()
    place, slide = go_to(tab, ".lb-explorer")
    slider = tab.locator(".lb-explorer input").first
    value = slider.input_value()
    slider.press("PageDown")
    expect_slide(tab, place + 1)
    assert slider.input_value() == value

    go_to(tab, ".lb-explorer")
    box = slider.bounding_box()
    slider.hover()
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] + 50, box["y"] - 100)  # and let go beyond its end
    tab.mouse.up()
    assert slide.locator("input").input_value() != value
    tab.keyboard.press("ArrowRight")
    expect_slide(tab, place + 1)


def test_a_swipe_turns_the_slide_unless_it_is_on_a_slider(ridge):
    tab = ridge(phone=True)
    place, slide = go_to(tab, ".lb-explorer")
    screen = tab.context.new_cdp_session(tab)

    def swipe_right(over):
        box = slide.locator(over).bounding_box()
        y = box["y"] + box["height"] / 2
        for kind, share in (("touchStart", 0.2), ("touchMove", 0.5), ("touchMove", 0.95)):
            point = {"x": box["x"] + share * box["width"], "y": y}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    before = slide.locator(".lb-readout").inner_text()
    swipe_right("input")
    expect(slide.locator(".lb-readout")).not_to_have_text(before, **PATIENT)
    expect_slide(tab, place)
    swipe_right("h2")
    expect_slide(tab, place - 1)


@pytest.mark.parametrize("base", ["address", "disk"])
def test_the_two_windows_stay_together_after_the_projectors_is_reloaded(ridge, base, request):
    tab = ridge(base=request.getfixturevalue(base))
    with tab.expect_popup() as opened:
        tab.keyboard.press("s")
    speaker = opened.value
    notes = speaker.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("Today we define ridge regression", **PATIENT)

    tab.reload()
    wait_until_ready(tab)
    tab.keyboard.press("ArrowRight")
    expect(notes).to_contain_text("Last time we multiplied", **PATIENT)
    expect(notes.locator("math").first).to_be_visible()
    preview = speaker.frame_locator("#current-slide iframe").locator("section.present")
    expect(preview).to_contain_text("Shrinkage can reduce", **PATIENT)
    speaker.keyboard.press("ArrowRight")
    expect_slide(tab, 2)
    expect(notes).to_contain_text("Would a doctor believe", **PATIENT)


def test_a_handout_has_a_page_for_each_slide_with_every_step(ridge):
    tab = ridge()
    count = tab.evaluate("Reveal.getTotalSlides()")
    tab.get_by_role("link", name="Handout").click()
    expect(tab.locator(".pdf-page")).to_have_count(count, **PATIENT)
    pages = page_texts(tab.pdf(prefer_css_page_size=True))
    assert len(pages) == count
    printed = " ".join(" ".join(pages).split())
    assert "added to the diagonal" in printed  # the last step of a derivation
    assert "Would a doctor believe" not in printed  # a note


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_kind_of_slide(ridge, audit, theme):
    tab = ridge()
    if theme == "dark":
        tab.keyboard.press("t")
    expect(tab.locator("html")).to_have_attribute("data-theme", theme)
    findings = audit(tab)
    for kind in (".lb-explorer", ".quiz", ".derivation", ".kind-trap", ".lb-playground"):
        place, _ = go_to(tab, kind)
        tab.evaluate("(place) => Reveal.slide(place, 0, 99)", place)
        findings += audit(tab)
    assert findings == []


def test_a_playground_runs_on_its_slide_and_gives_the_keys_back(ridge, site):
    if not any((site / "_static").rglob("pyodide.mjs")):
        pytest.skip("The site was built without npm, so it has no Python.")
    tab = ridge()
    place, slide = go_to(tab, ".lb-playground")
    points, readout = slide.locator(".lb-point"), slide.locator(".lb-figures")
    count, before = points.count(), readout.inner_text()
    points.nth(3).hover()
    expect(slide.locator(".lb-playground")).to_have_attribute("data-state", "live", **PATIENT)
    box = points.nth(3).bounding_box()
    tab.mouse.down()
    tab.mouse.move(box["x"], box["y"] - 80, steps=3)
    tab.mouse.up()
    expect(readout).not_to_have_text(before, use_inner_text=True, **PATIENT)
    slide.get_by_role("button", name="Remove").click()
    expect(points).to_have_count(count - 1)
    tab.keyboard.press("ArrowRight")
    expect_slide(tab, place + 1)
