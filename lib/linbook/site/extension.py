"""The Sphinx extension that `_config.yml` names."""

import hashlib
import re
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from linbook.site import launch, memory, search, terms, typesetting

FRAMES = re.compile(r'<script type="application/json" class="lb-frames">(.*?)</script>', re.DOTALL)
STATIC = Path(__file__).with_name("static")


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the site's assets and its changes to each page."""
    app.setup_extension("linbook.site.runtime")
    app.setup_extension("linbook.site.downloads")
    app.setup_extension("linbook.site.exercises")
    app.setup_extension("linbook.site.playgrounds")
    app.add_css_file("linbook.css")
    app.add_js_file("explorer.js", loading_method="defer")
    app.add_js_file("accessibility.js", loading_method="defer")
    app.add_js_file("theme.js", loading_method="defer")
    app.add_js_file(terms.FILE, loading_method="defer")
    app.add_js_file("terms.js", loading_method="defer")
    memory.connect(app)
    search.connect(app)
    app.connect("config-inited", _add_assets)
    app.connect("config-inited", launch.check_buttons)
    app.connect("doctree-read", typesetting.typeset)
    app.connect("html-page-context", _move_frames_out)
    app.connect("html-page-context", _drop_unused_scripts, priority=900)
    app.connect("build-finished", _write_redirect, priority=400)
    app.connect("build-finished", _empty_icon_script)
    app.connect("build-finished", terms.write_definitions)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def heading_anchor(title: str) -> str:
    """A heading's anchor as Jupyter writes it, so that one link works there and on the site."""
    return title.replace(" ", "-")


def _add_assets(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(STATIC))


def _write_redirect(app: Sphinx, error: Exception | None) -> None:
    """Jupyter Book's own index.html is a bare redirect, with no title, language or link."""
    front, title = escape(f"{app.config.root_doc}.html"), escape(app.config.html_title)
    if error is None and front != "index.html":
        Path(app.outdir, "index.html").write_text(
            f'<!DOCTYPE html><html lang="{app.config.language}"><meta charset="utf-8">'
            f'<meta http-equiv="refresh" content="0; url={front}"><title>{title}</title>'
            f'<main><h1><a href="{front}">{title}</a></h1></main></html>',
            encoding="utf-8",
        )


def _empty_icon_script(app: Sphinx, error: Exception | None) -> None:
    """The theme has its icons twice: as a font, and as 1.5 MB of script that blocks every page.

    Its layout always names the script, so the file has to stay.
    """
    for file in Path(app.outdir).glob("_static/scripts/fontawesome.js*"):
        if file.suffix == ".js":
            file.write_text("// The icons come from the theme's font.\n", encoding="utf-8")
        elif file.suffix == ".map":
            file.unlink()


def _move_frames_out(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: nodes.document | None
) -> None:
    if "body" in context:
        context["body"] = frames_to_files(
            context["body"], Path(app.outdir), "../" * page.count("/")
        )


def frames_to_files(html: str, site: Path, root: str) -> str:
    """Give each explorer's frames a file, which is fetched only when a reader reaches for it.

    The file is a script, not JSON, because a page opened from disk may not fetch data.
    `root` leads from the page to the top of the site.
    """

    def to_file(frames: re.Match[str]) -> str:
        name = f"_frames/{hashlib.sha256(frames[1].encode()).hexdigest()[:16]}.js"
        file = site / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"document.currentScript.frames = {frames[1]};", encoding="utf-8")
        size = file.stat().st_size  # for the progress bar; a server may give the compressed size
        return f'<span class="lb-frames" hidden data-src="{root}{name}" data-bytes="{size}"></span>'

    return FRAMES.sub(to_file, html)


def _drop_unused_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: nodes.document | None
) -> None:
    """Jupyter Book adds Thebe's scripts twice even when it is off, which is a console error."""
    scripts = context.get("script_files", [])
    scripts[:] = [
        script
        for script in scripts
        if "thebe" not in f"{script.filename}{script.attributes}".lower()
    ]
