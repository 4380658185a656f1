"""`linbook --help`, `linbook fit` and `read_table`, from the file to the answer.

A command is run once and timed by the processor time that it uses, imports included, so that two
can run at a time.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import linbook as lb
from benchmarks.data import Problem, classification, regression, shipped
from benchmarks.race import SAME_PROBLEM, Peer, best_times, gap_between, growth, memory, race
from benchmarks.results import Budget, Race, Result
from linbook.analysis.models import MODELS
from linbook.cli import main

LINBOOK = [sys.executable, "-m", "linbook"]
SCRIPT = [sys.executable, "-P", str(Path(__file__).with_name("fit_script.py"))]
LARGE = (100_000, 20)
READING_TARGET = 0.5  # of the speed of pandas, which checks nothing
CLASSIFIERS = ("least-squares-classifier", "logistic", "logistic-ridge", "logistic-lasso", "svm")
# The script cannot search the command's grid for the L1 logistic, which depends on the fold.
GIVEN = {"bayesian": {"prior_variance": 100, "noise_variance": 4}, "logistic-lasso": {"lam": 1}}
# On a large file the script would take minutes to tune these.
GIVEN_IF_LARGE = GIVEN | {
    "best-subset": {"size": 3},
    "pcr": {"n_components": 10},
    "pls": {"n_components": 3},
    "logistic-ridge": {"lam": 1},
    "svm": {"C": 1},
}


class File(NamedTuple):
    """A problem as a CSV file."""

    name: str
    path: Path


def run() -> Iterator[Result]:
    """Every race and budget of this section."""
    ask_for_help = partial(subprocess.run, [*LINBOOK, "--help"], capture_output=True, check=True)
    yield Budget("Time", "`linbook --help`", best_times(ask_for_help)[0], 0.3)
    one_thread = pd.option_context("mode.max_threads", 1)  # its parser has threads of its own
    with tempfile.TemporaryDirectory() as folder, one_thread:
        save = partial(_save, Path(folder))
        penguins = shipped("penguins", "sex", "year")
        small = save(shipped("penguins", "body_mass_g", "year"))
        small_classes = save(penguins._replace(y=(penguins.y == "male").astype(int)))
        large, large_classes = save(regression(LARGE)), save(classification(LARGE))
        spam = save(shipped("spambase", "spam"))
        tenth = save(regression((LARGE[0] // 10, LARGE[1])))

        fits = [(m, small_classes if m in CLASSIFIERS else small, GIVEN) for m in MODELS]
        for model in MODELS:
            file = spam if model == "svm" else large_classes if model in CLASSIFIERS else large
            fits.append((model, file, GIVEN_IF_LARGE))
        with ThreadPoolExecutor(2) as pool:
            yield from pool.map(lambda fit: _race_script(*fit), fits)

        workbook = File("2,000 × 20, xlsx", Path(folder) / "table.xlsx")
        pd.read_csv(large.path, nrows=2_000).to_excel(workbook.path, index=False)
        for (name, path), read in [
            (small, pd.read_csv),
            (large, pd.read_csv),
            (workbook, pd.read_excel),
        ]:
            peer = Peer(f"pandas `{read.__name__}`", partial(read, path))
            target = READING_TARGET if path == large.path else None
            yield race("`read_table`", name, partial(lb.read_table, path), [peer], target)
        yield _race_mixed_table(large)
        peer = Peer("pandas `read_csv`, on every core", partial(_on_every_core, large.path))
        yield race("`read_table`", large.name, partial(lb.read_table, large.path), [peer])

        lassos = [partial(_fit_here, file, "lasso") for file in (tenth, large)]
        yield growth("`linbook fit`, lasso, imports aside", f"up to {large.name}", *lassos)
        X = np.empty(LARGE)
        yield memory("`linbook fit`, lasso", large.name, lassos[1], X, limit=None)


def _save(folder: Path, problem: Problem) -> File:
    """Distinct rows in the command's own order, which lets the script deal the same folds."""
    table = pd.DataFrame(problem.X).add_prefix("x").assign(y=problem.y).round(6).drop_duplicates()
    inputs = sorted(table.columns[:-1], key=str.casefold)
    path = folder / f"{len(list(folder.iterdir()))}.csv"
    table.sort_values(["y", *reversed(inputs)]).to_csv(path, index=False)
    return File(problem.name, path)


def _on_every_core(path: Path) -> pd.DataFrame:
    with pd.option_context("mode.max_threads", None):
        return pd.read_csv(path)


def _race_mixed_table(numbers: File) -> Race:
    """The same numbers as a European spreadsheet saves them, with gaps and two columns of text."""
    table, rng = pd.read_csv(numbers.path), np.random.default_rng(0)
    table = table.mask(rng.random(table.shape) < 0.03).round(2).iloc[:, 1:]
    for name in ("town", "branch"):
        table[name] = rng.choice(["Genève", "St. Gallen", "Bern"], len(table))
    path = numbers.path.with_name("mixed.csv")
    table.to_csv(path, sep=";", decimal=",", lineterminator="\r\n", index=False)

    def total(read: Callable[..., pd.DataFrame], **options: str) -> Any:
        return read(path, **options)["y"].sum()

    peer = Peer("pandas `read_csv`", partial(total, pd.read_csv, sep=";", decimal=","))
    data = f"{len(table):,} × {table.shape[1]}, with text, gaps and decimal commas"
    return race("`read_table`", data, partial(total, lb.read_table), [peer], READING_TARGET)


def _arguments(file: File, model: str) -> list[str]:
    return ["fit", str(file.path), "--response", "y", "--model", model, "--json"]


def _race_script(model: str, file: File, given: dict[str, Any]) -> Race:
    settings = given.get(model, {})
    options = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    ours, seconds = _timed([*LINBOOK, *_arguments(file, model), *options])
    lam = [str(ours["settings"]["lam"])] if model in ("ridge", "lasso") else []
    theirs, peer_seconds = _timed([*SCRIPT, str(file.path), model, json.dumps(settings), *lam])

    gap = gap_between(np.array(list(ours["coef"].values())), theirs["coef"])
    # Where the grids of λ differ, so do the folds' fits, a little.
    errors_agree = np.isclose(theirs["error"], ours["held_out"]["error"], 1e-2 if lam else 1e-6)
    if gap > SAME_PROBLEM or not errors_agree:
        raise AssertionError(f"For {model} on {file.name} we got {ours}, and the script {theirs}.")
    work = f"`linbook fit`, {model}{', tuned' if ours['tuned'] else ''}"
    return Race(work, file.name, seconds, "pandas and scikit-learn", peer_seconds, gap, 1)


def _timed(command: list[str]) -> tuple[Any, float]:
    """The JSON that a command prints, and its processor time."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise AssertionError(f"{command} failed: {errors.read().decode()}")
        return json.load(output), usage.ru_utime + usage.ru_stime


def _fit_here(file: File, model: str) -> None:
    with redirect_stdout(io.StringIO()):
        if main(_arguments(file, model)):
            raise AssertionError(f"{model} failed on {file.name}.")
