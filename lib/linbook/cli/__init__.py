"""The `linbook` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

from linbook.cli import book, exam, fit, homework, slides
from linbook.startup import start_quickly

NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_last_written: list[str] = []


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, or 2 after one message that says what was wrong."""
    if arguments is None:
        _set_up_process()
    parser = argparse.ArgumentParser(prog="linbook", description="A course book on linear models.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    book.add_commands(commands)
    slides.add_commands(commands)
    fit.add_commands(commands)
    homework.add_commands(commands)
    exam.add_commands(commands)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except (ValueError, OSError) as error:
        print(f"linbook: {_message(error)}", file=sys.stderr)
        if arguments is None:  # a half-written file fails once more, as it is closed at the exit
            sys.unraisablehook = lambda _: None
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _message(error: Exception) -> str:
    """An error of the system is told as "FILE: cause", without its number."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    path = error.filename2 or error.filename
    if not path and error.errno in NO_ROOM:
        path = "".join(_last_written)
    return f"{path}: {error.strerror}." if path else str(error)


def _note_writing(event: str, details: tuple[Any, ...]) -> None:
    """Python's error for a full disk names no file. This covers those that libraries write, too."""
    if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        path = details[0]
        if not isinstance(path, int) and "__pycache__" not in os.fsdecode(path):
            _last_written[:] = [os.fsdecode(path)]


def _set_up_process() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no λ
    sys.addaudithook(_note_writing)
    start_quickly()
    atexit.register(gc.freeze)  # or the exit would search every module for garbage
