"""A checked exercise in the page, as a new reader meets it."""

import pytest
from playwright.sync_api import expect

from linbook.checking.source import definition, starter
from linbook.exercises.exercise import all_exercises, find

PAGE, NAME = "book/chapters/05-lasso", "soft_threshold"
HEAD = f"def {NAME}(z, t):\n    "
SLOW = 120_000  # Python takes seconds to start, and far longer on a busy machine


class Box:
    def __init__(self, tab):
        self.tab, self.root = tab, tab.locator(f".lb-exercise[data-exercise={NAME}]")
        self.code, self.verdict = self.root.get_by_role("textbox"), self.root.get_by_role("status")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def open(self):
        self.button("Write the code").click()
        expect(self.code).to_be_focused(timeout=SLOW)
        return self

    def write(self, code):
        self.code.press("ControlOrMeta+a")
        self.tab.keyboard.insert_text(code)

    def check(self, code):
        self.write(code)
        self.button("Check").click()
        expect(self.button("Check")).to_be_visible(timeout=SLOW)
        assert self.text() == code
        return self.verdict.inner_text()

    def text(self):
        return "\n".join(self.code.locator(".cm-line").all_text_contents())


@pytest.fixture(scope="module")
def box(desktop):
    with desktop.reading(PAGE) as tab:
        yield Box(tab).open()


def test_a_mistake_is_named_and_the_solution_is_right(box):
    assert "Nothing to check yet" in box.check(starter(find(NAME)))
    wrong = box.check(HEAD + "return np.where(abs(z) > t, z, 0)")
    assert wrong.startswith("✗ Not right yet. This is hard thresholding.")
    assert "The right result is [-2, 0, 0, 0, 1.5]" in wrong
    assert box.check(definition(find(NAME).solve)).startswith("✓ Right.")


def test_every_solution_passes_in_the_pages_python(box):
    solutions = [[name, definition(each.solve)] for name, each in all_exercises().items()]
    outcomes = box.tab.evaluate(
        """(all) => Promise.all(all.map(async (args) => {
          const target = "linbook.exercises.in_page:check";
          return (await linbookPython.call(target, args, { seconds: 100 })).value.outcome;
        }))""",
        solutions,
    )
    assert outcomes == ["right"] * len(solutions)


def test_a_syntax_error_is_marked_on_its_line(box):
    assert "Line 2 gave SyntaxError" in box.check(HEAD + "return z +")
    expect(box.root.locator(".lb-error-line")).to_have_text("return z +")


def test_code_that_fails_is_not_remembered_as_right(box):
    passed = f"linbookProgress.read('item exercise {NAME}').result.latest.right"
    box.check(definition(find(NAME).solve))
    assert box.tab.evaluate(passed)
    box.check(HEAD + "return z +")
    assert not box.tab.evaluate(passed)


def test_output_is_text_and_is_cut_short(box):
    markup = "<img src=x>"
    assert markup in box.check(f"print('{markup}' * 10**5)\nraise ValueError('{markup}')")
    printed = box.root.locator(".lb-printed").inner_text()
    assert printed.startswith(markup)
    assert len(printed) < 21_000
    expect(box.root.locator("img")).to_have_count(0)


def test_a_huge_array_and_a_crash_are_explained_and_python_goes_on(box, desktop):
    hoard = HEAD + "return [np.empty(10**8) for _ in range(99)]"
    assert "ran out of memory" in box.check(hoard)
    assert "Python crashed" in box.check("import os\nos.abort()")
    assert box.check(definition(find(NAME).solve)).startswith("✓ Right.")
    # Pyodide reports its own crash in the console.
    desktop.faults[:] = [fault for fault in desktop.faults if "/pyodide-" not in str(fault)]


def test_an_endless_loop_is_stopped(box, hurry):
    hurry(box.tab, 10)
    verdict = box.check(HEAD + "while True: pass")
    assert "after 10 seconds" in verdict
    assert "a loop that never ends" in verdict
    assert not box.tab.evaluate(f"linbookProgress.read('item exercise {NAME}').result.latest.right")


def test_the_reader_can_stop_it_sooner(box):
    box.write(HEAD + "while True: pass")
    box.button("Check").click()
    box.button("Stop").click()
    expect(box.verdict).to_have_text("The code was stopped.", timeout=SLOW)


def test_stop_does_not_wait_for_python_to_load(box):
    box.tab.evaluate(
        "() => { window.start = linbookPython.start;"
        "linbookPython.start = () => new Promise(() => {}) }"
    )
    box.button("Check").click()
    box.button("Stop").click()
    box.tab.evaluate("() => { linbookPython.start = window.start }")
    expect(box.button("Check")).to_be_visible()


def test_the_keyboard_can_indent_and_is_never_trapped(box):
    box.write("a")
    box.tab.keyboard.press("Tab")
    box.tab.keyboard.press("ArrowRight")  # the theme would turn the page
    assert box.text() == "    a"
    for key in ("Escape", "Tab"):
        box.tab.keyboard.press(key)
    expect(box.button("Check")).to_be_focused()
    box.tab.keyboard.press("Shift+Tab")
    expect(box.code).to_be_focused()
    box.tab.keyboard.press("Tab")
    expect(box.button("Check")).to_be_focused()
    assert box.text() == "    a"


def test_a_reset_can_be_undone(box):
    box.write("mine")
    box.button("Reset").click()
    assert box.text() == starter(find(NAME))
    box.button("Undo the reset").click()
    assert box.text() == "mine"


def test_print_shows_the_starter_code(box):
    box.tab.emulate_media(media="print")
    shown = box.root.inner_text()
    box.tab.emulate_media(media="screen")
    assert shown.startswith(starter(find(NAME)))
    assert "Check" not in shown


def test_on_a_dark_phone_it_waits_to_be_asked_keeps_the_code_and_is_accessible(visit, audit):
    tab = visit(PAGE, phone=True, theme="dark")
    fetched = tab.evaluate("performance.getEntriesByType('resource').map((file) => file.name)")
    assert not [name for name in fetched if "/editor.js" in name or "pyodide" in name]
    code = HEAD + '"""Mine."""\n    print(1)  # a note\n    return z - t * np.sign(z)'
    box = Box(tab).open()
    assert "move past zero" in box.check(code)
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    # Another test audits the rest of the chapter, which takes long.
    tab.locator("article section:not(:has(.lb-exercise))").evaluate_all(
        "(sections) => sections.forEach((section) => section.remove())"
    )
    assert audit(tab) == []

    tab.reload(timeout=SLOW)
    box.root.scroll_into_view_if_needed()
    expect(box.code).to_be_visible(timeout=SLOW)
    assert box.text() == code
    expect(box.verdict).to_contain_text("Your last check did not pass.")


def test_from_a_disk_the_starter_code_stands_in(visit, site):
    root = Box(visit(PAGE, base=f"{site.as_uri()}/")).root
    expect(root).to_contain_text("opened from a disk")
    assert root.locator("pre").inner_text().strip() == starter(find(NAME))
    expect(root.get_by_role("button")).to_have_count(0)
