"""Output that suits where it goes: colour and progress only on a terminal."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

from kubefix.plan.planner import Progress

_QUIET_SECONDS = 1.0


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(stream: TextIO, data: str | bytes) -> None:
    """Writes UTF-8 whatever the locale, and bytes as they are."""
    stream.flush()
    stream.buffer.write(data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data)
    stream.buffer.flush()


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar that appears on standard error once a run has taken a while."""
    started = time.monotonic()
    updates: list[Progress] = []

    def advance(done: int, total: int) -> None:
        if not updates and time.monotonic() - started > _QUIET_SECONDS and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
            task = bar.add_task(label)
            updates.append(lambda done, total: bar.update(task, completed=done, total=total))
        for update in updates:
            update(done, total)

    with ExitStack() as stack:
        yield advance
