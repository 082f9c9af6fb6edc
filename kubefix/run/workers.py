"""Has units decided, on all cores where that pays."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from traceback import extract_tb
from typing import Any, NamedTuple, TypeVar

from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.plan.consumers import Consumers
from kubefix.plan.decide import decide
from kubefix.plan.model import Proposal, Unit, unreadable
from kubefix.workspace.workspace import Workspace

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
INTERNAL_ERROR = "kubefix has a bug"
_FILES_PER_PROCESS = 100  # below this, starting a process costs more than it saves


class Batch(NamedTuple):
    """The units that one `.kubefix.toml` governs."""

    engine: Engine
    workspace: Workspace
    consumers: Consumers
    units: list[Unit]

    def decided(self, unit: Unit) -> Proposal:
        try:
            return decide(self.engine, self.workspace, self.consumers, unit)
        except UsageError:
            raise
        except Exception as error:  # one odd file must not end a run over thousands
            place = extract_tb(error.__traceback__)[-1]
            cause = f"{INTERNAL_ERROR} ({type(error).__name__} at {Path(place.filename).name}:{place.lineno})"
            return unreadable(unit.files[0], cause + ", here or in a file that changes with this one")

    def all_decided(self) -> Iterator[Proposal]:
        files = sum(len(unit.files) for unit in self.units)
        processes = min(self.engine.settings.jobs or processes_for(files), len(self.units))
        if processes > 1:
            self.engine.catalog.installation.read()  # once, and not in each process
        # A chart or a Kustomize tree is as much work as many plain files.
        return in_processes(self.decided, self.units, processes, is_large=lambda unit: len(unit.files) > 1)


def processes_for(files: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, files // _FILES_PER_PROCESS)


def in_processes(
    work: Callable[[_Item], _Result],
    items: Sequence[_Item],
    processes: int,
    is_large: Callable[[_Item], bool] = lambda _: False,
) -> Iterator[_Result]:
    """Like `map`. Each process gets `work` and `items` once, and then shares by index. A large item ends a share."""
    if processes < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ProcessPoolExecutor

    size = max(1, min(64, len(items) // (8 * processes)))
    ends = [end for end, item in enumerate(items, start=1) if is_large(item) or end % size == 0 or end == len(items)]
    with ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(work, items)) as pool:
        for results in pool.map(_work, [0, *ends], ends):
            yield from results


_task: tuple[Callable[[Any], Any], Sequence[Any]]  # in a worker process


def _start_worker(work: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _task
    _task = work, items


def _work(start: int, end: int) -> list[Any]:
    work, items = _task
    return list(map(work, items[start:end]))
