"""A downloaded chapter on the downloaded wheel, under a real kernel in `linbook lab`."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

import downloads
from contents import CHAPTERS, ROOT, text

SETTINGS = {
    "@jupyterlab/apputils-extension/notification": '{"fetchNews": "false"}',
    "@jupyterlab/notebook-extension/tracker": '{"windowingMode": "none"}',  # all cells in the DOM
}


@pytest.fixture(scope="module")
def lab(browser, site, tmp_path_factory):
    """JupyterLab on the chapters alone, so that one fails if it needs a file beside it."""
    folder = tmp_path_factory.mktemp("lab")
    (folder / "book/chapters").mkdir(parents=True)
    for page in CHAPTERS:
        shutil.copy(downloads.notebook(site, page), folder / "book/chapters")
    with zipfile.ZipFile(downloads.wheel(site)) as wheel:
        wheel.extractall(folder / "installed")
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, folder)
    for name, settings in SETTINGS.items():
        file = folder / "config/lab/user-settings" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(settings)
    (folder / "config/jupyter_server_config.py").write_text("c.ServerApp.allow_root = True")
    homes = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_RUNTIME_DIR": "runtime"}
    environment = os.environ | {name: str(folder / home) for name, home in homes.items()}
    environment["OMP_NUM_THREADS"] = "1"  # on a busy machine, BLAS threads wait for each other
    environment["PYTHONPATH"] = str(folder / "installed")
    where = [sys.executable, "-c", "import linbook; print(linbook.__file__)"]
    assert "installed" in subprocess.check_output(where, env=environment, text=True)
    command = [sys.executable, "-m", "linbook", "lab", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE) as server:
        matches = (re.search(rb"(http://127\S+/lab)(\?token=\w+)", line) for line in server.stderr)
        yield [part.decode() for part in next(filter(None, matches)).groups()]
        for process in psutil.Process(server.pid).children(recursive=True):
            process.kill()


@pytest.mark.parametrize("page", CHAPTERS)
def test_a_chapter_reads_cleanly_and_its_sliders_are_live(browser, lab, page):
    address, token = lab
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        tab = context.new_page()
        tab.goto(f"{address}/tree/{page.removeprefix('book/')}.ipynb{token}&reset")
        expect(tab.locator(".jp-StatusBar-Widget")).to_contain_text("Idle", timeout=60_000)
        tab.get_by_role("menuitem", name="Run", exact=True).click()
        tab.locator(".lm-Menu [data-command='runmenu:run-all']").click()
        unanswered = tab.locator(".jp-CodeCell", has_text="Nothing to check yet")
        expect(unanswered).to_have_count(
            text(page, "markdown").count("(code, checked)\n"), timeout=240_000
        )
        expect(tab.locator(".jp-StatusBar-Widget")).to_contain_text("Idle")

        solutions = tab.locator(".jp-MarkdownCell:has(details.solution) + .jp-CodeCell")
        assert solutions.count() >= 12
        expect(solutions.locator(".jp-OutputArea-output")).to_have_count(0)
        prose = " ".join(tab.locator(".jp-RenderedMarkdown:visible").all_inner_texts())
        for listing in tab.locator(".jp-RenderedMarkdown:visible pre").all_inner_texts():
            prose = prose.replace(listing.strip(), "")  # R marks its p-values with stars
        assert not re.findall(r".{0,30}(?:\$|\*\*|</?details|</?summary).{0,30}", prose)
        expect(tab.locator("mjx-merror")).to_have_count(0)
        folds = tab.locator(".jp-RenderedMarkdown details > summary")
        assert folds.count() == text(page, "markdown").count("<summary>")

        explorers = tab.locator(".widget-vbox").all()
        assert len(explorers) == text(page, "code").count("lb.explorers.")
        for explorer in explorers:
            layer = explorer.locator(".lb-layer").first
            for slider in explorer.get_by_role("slider").all():
                starts_at_home = float(slider.get_attribute("aria-valuenow")) == 0
                for key in ("End", "Home") if starts_at_home else ("Home", "End"):
                    before = layer.inner_html()
                    slider.press(key)
                    expect(layer).not_to_have_js_property("innerHTML", before)

        playground = tab.locator(".lb-playground")
        expect(playground).to_have_attribute("data-state", "live", timeout=60_000)
        drawing = playground.locator(".lb-paths")
        before = drawing.inner_html()
        playground.locator("[data-action=preset]").nth(1).click()
        expect(drawing).not_to_have_js_property("innerHTML", before, timeout=60_000)
        point = playground.locator(".lb-point").first
        before = point.get_attribute("aria-label")
        point.press("ArrowDown")  # which JupyterLab would take, to select the next cell
        expect(point).not_to_have_attribute("aria-label", before)
        expect(point).to_be_focused()

        # The kernel has answered the sliders, so every cell has had its turn.
        expect(tab.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)
        expect(tab.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
