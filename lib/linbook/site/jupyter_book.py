"""`jupyter-book build --warningiserror`, with the build's own extensions and no banner.

The arguments are the book's folder, the site's folder, the folder of the notebooks' outputs and,
if one will follow, the PDF's name.
"""

import sys
from pathlib import Path

from jupyter_book.config import get_final_config
from jupyter_book.sphinx import build_sphinx

EXTENSIONS = [
    f"linbook.site.{name}"
    for name in ("dropping", "front_page", "incremental", "page_progress", "teaching_links")
]

if __name__ == "__main__":
    book, site, runs = map(Path, sys.argv[1:4])
    settings = {"external_toc_path": "_toc.yml", "latex_individualpages": False}
    configured, _ = get_final_config(
        user_yaml=book / "_config.yml", cli_config=dict(settings), sourcedir=book
    )
    settings["extensions"] = [*configured["extensions"], *EXTENSIONS, "linbook.exams.drills"]
    settings["linbook_runs"] = str(runs)
    settings["linbook_pdf"] = "".join(sys.argv[4:])
    failure = build_sphinx(
        book,
        site,
        noconfig=True,
        path_config=book / "_config.yml",
        confoverrides=settings,
        force_all=True,
        warningiserror=True,
        keep_going=True,
        quiet=True,
    )
    sys.exit(1 if failure else 0)
