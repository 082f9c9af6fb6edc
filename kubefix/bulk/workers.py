"""Runs tasks in parallel, each within a time limit.

A worker leads a session of its own. So it has no terminal on which ssh could prompt, and it can be stopped together
with every program that it started. Workers are forked, and inherit the loaded rules and the cluster's answer.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from multiprocessing.connection import Connection, wait

_TICK_SECONDS = 0.25
_GRACE_SECONDS = 1.0  # for git to remove its lock files


class _Worker:
    def __init__(self, work: Callable[[int], None]) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, other_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, other_end), daemon=True)
        self.process.start()
        other_end.close()
        self.task = 0
        self.deadline = 0.0

    def start(self, task: int, seconds: float) -> None:
        self.task, self.deadline = task, time.monotonic() + seconds
        with suppress(OSError):  # if it has died, the next read tells
            self.pipe.send(task)

    def outcome(self, seconds: float) -> str | None:
        """None while the task runs, and then why it was cut short, if it was."""
        if not self.pipe.poll():
            late = f"It took more than {seconds:g} s. To allow more, raise --timeout."
            return late if time.monotonic() > self.deadline else None
        try:
            self.pipe.recv()
        except (EOFError, OSError):
            return "Its process was killed, perhaps for lack of memory."
        return ""

    def stop(self, is_busy: bool) -> None:
        group = self.process.pid
        assert group is not None
        self.process.terminate()
        self.process.join()
        self.pipe.close()
        with suppress(ProcessLookupError, PermissionError):  # once the group is empty
            os.killpg(group, signal.SIGTERM)
            deadline = time.monotonic() + _GRACE_SECONDS * is_busy
            while time.monotonic() < deadline:
                time.sleep(0.02)
                os.killpg(group, 0)
            os.killpg(group, signal.SIGKILL)


def run_tasks(
    work: Callable[[int], None], tasks: int, processes: int, seconds: float, progress: Callable[[int, int], None]
) -> Generator[tuple[int, str], None, None]:
    """Calls `work` with each number below `tasks`. Yields those that were cut short, and why."""
    waiting = deque(range(tasks))
    busy: list[_Worker] = []
    idle: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < processes:
                busy.append(idle.pop() if idle else _Worker(work))
                busy[-1].start(waiting.popleft(), seconds)
            wait([worker.pipe for worker in busy], _TICK_SECONDS)
            for worker in list(busy):
                if (cause := worker.outcome(seconds)) is None:
                    continue
                busy.remove(worker)
                if cause:
                    worker.stop(is_busy=True)
                    yield worker.task, cause
                else:
                    idle.append(worker)
            progress(tasks - len(waiting) - len(busy), tasks)
    finally:
        for worker in (*busy, *idle):
            worker.stop(worker in busy)


def _serve(work: Callable[[int], None], pipe: Connection) -> None:
    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            work(pipe.recv())
            pipe.send(None)


def _end_with_parent() -> None:
    """Nothing may go on pushing after kubefix was killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.killpg(0, signal.SIGTERM)
