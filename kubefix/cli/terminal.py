"""Output that suits where it goes: colour and progress only on a terminal."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from kubefix.errors import UsageError
from kubefix.report.text import printable
from kubefix.run.planner import Progress

_QUIET_SECONDS = 1.0
_SECONDS_PER_FRAME = 0.1


def program_name() -> str:
    """The name for help and completion to use."""
    return "kubectl-fix" if Path(sys.argv[0]).stem == "kubectl-fix" else "kubefix"


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(stream: TextIO, data: str | bytes) -> None:
    """Writes UTF-8 whatever the locale, and bytes as they are."""
    try:
        stream.flush()
        stream.buffer.write(data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data)
        stream.buffer.flush()
    except OSError as error:
        # Python flushes once more on exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has left, such as `head`, wants no more. The run ends with the exit code that it earned.
        if not isinstance(error, BrokenPipeError):
            raise UsageError(f"Cannot write the output: {str(error.strerror).lower()}.") from None


def complain(message: str) -> None:
    emit(sys.stderr, f"kubefix: {printable(message)}\n")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar that appears on standard error once a run has taken a while."""
    next_drawing = time.monotonic() + _QUIET_SECONDS
    updates: list[Progress] = []

    def advance(done: int, total: int) -> None:
        nonlocal next_drawing
        if time.monotonic() < next_drawing:
            return
        next_drawing = time.monotonic() + _SECONDS_PER_FRAME
        if not updates and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import MofNCompleteColumn
            from rich.progress import Progress as Bar

            columns = (*Bar.get_default_columns(), MofNCompleteColumn())
            # No thread refreshes it, because worker processes are forked while it shows.
            bar = stack.enter_context(Bar(*columns, console=Console(stderr=True), transient=True, auto_refresh=False))
            task = bar.add_task(label)
            updates.append(lambda done, total: bar.update(task, completed=done, total=total, refresh=True))
        for update in updates:
            update(done, total)

    with ExitStack() as stack:
        yield advance
