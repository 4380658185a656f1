"""`linbook init`, `update`, `build`, `serve` and `lab`."""

import argparse
import subprocess
import sys
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from linbook.cli.extras import require_extra


def add_commands(commands: Any) -> None:
    """Add the command that copies the book, and the four that work on it in this folder."""
    init = commands.add_parser("init", help="copy the book into a new folder, ready to publish")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(run=_init)

    update = commands.add_parser(
        "update", help="bring this copy up to the installed release, and keep your edits"
    )
    update.set_defaults(run=_update)

    build = commands.add_parser("build", help="run the notebooks, then build the site")
    build.add_argument(
        "--pdf", action="store_true", help="also print the book (needs Chromium, Chrome or Edge)"
    )
    build.set_defaults(run=_build)

    serve = commands.add_parser("serve", help="open the built site, served to this machine only")
    serve.add_argument("--port", type=int, default=0, help="default: any free port")
    serve.set_defaults(run=_serve)

    lab = commands.add_parser("lab", help="open the notebooks in JupyterLab")
    lab.set_defaults(run=_lab)

    for command in (serve, lab):
        command.add_argument("--no-browser", action="store_true", help="only print the address")


def _init(options: argparse.Namespace) -> None:
    from linbook.packaging import copy_book

    copy_book(options.folder)
    print(f"The book is in {options.folder}. Its README.md says how to build it.")


def _update(options: argparse.Namespace) -> None:
    folder = book_folder()
    require_extra("book", "filelock", "markdown_it", "merge3", "nbformat")
    from linbook.updating.folder import update

    print(update(folder).summary(folder))


def _build(options: argparse.Namespace) -> None:
    folder = book_folder()
    require_extra("book", "filelock", "jupyter_book", "nbval")
    if options.pdf:
        require_extra("book", "playwright", "pikepdf")
    from linbook.site import pdf
    from linbook.site.build import build

    site = build(folder, with_pdf=options.pdf)
    print(f"Built {site / 'index.html'}. Open that file, or run `linbook serve`.")
    if options.pdf:
        print(f"The PDF is {site / pdf.NAME}.")


def _serve(options: argparse.Namespace) -> None:
    from linbook.site.server import serve

    site = book_folder() / "_build" / "html"
    if not (site / "index.html").is_file():
        raise ValueError("The site is not built yet. Run `linbook build` first.")
    with serve(site, options.port) as address, suppress(KeyboardInterrupt):
        print(f"The book is at {address} (Ctrl+C stops the server).", flush=True)
        if not options.no_browser:
            webbrowser.open(address)
        while True:
            time.sleep(3600)  # on Windows, Ctrl+C ends a sleep but not a wait for a thread


def _lab(options: argparse.Namespace) -> None:
    pages = book_folder() / "book"
    require_extra("notebooks", "jupyterlab", "ipywidgets")
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        *(["--no-browser"] if options.no_browser else []),
    ]
    with subprocess.Popen(command, cwd=pages) as lab:
        while lab.returncode is None:
            with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks before it stops
                lab.wait()
    if lab.returncode:
        raise ValueError("JupyterLab stopped with the error above.")


def book_folder() -> Path:
    """The folder of the book that this command was run in."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "_config.yml").is_file() and (folder / "_toc.yml").is_file():
            return folder
    raise ValueError(f"There is no book in {here}. Run this in the folder that holds _config.yml.")
