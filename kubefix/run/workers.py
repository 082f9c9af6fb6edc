"""Has units decided, on all cores where that pays."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from traceback import extract_tb
from typing import Any, NamedTuple, TypeVar

from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.plan.consumers import Consumers
from kubefix.plan.decide import decide
from kubefix.plan.model import Proposal, Unit, unreadable
from kubefix.workspace.workspace import Workspace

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
        return chain.from_iterable(in_processes(self._decided_at, self._shares(processes), processes, together=1))

    def _shares(self, processes: int) -> list[range]:
        """A chart or a Kustomize tree is as much work as many plain files, so it ends a share."""
        count = len(self.units)
        size = _chunk_size(count, processes)
        ends = [
            at for at, unit in enumerate(self.units, start=1) if len(unit.files) > 1 or at % size == 0 or at == count
        ]
        return list(map(range, [0, *ends], ends))

    def _decided_at(self, indexes: range) -> list[Proposal]:
        return [self.decided(self.units[index]) for index in indexes]


def processes_for(files: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, files // _FILES_PER_PROCESS)


def in_processes(
    work: Callable[[Any], _Result], items: Sequence[Any], processes: int, together: int = 0
) -> Iterator[_Result]:
    """Like `map`. Each process gets `work` only once, as it may be large."""
    if processes < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(work,)) as pool:
        yield from pool.map(_work, items, chunksize=together or _chunk_size(len(items), processes))


def _chunk_size(count: int, processes: int) -> int:
    return max(1, min(64, count // (8 * processes))) if processes > 1 else 1


_task: Callable[[Any], Any]  # in a worker process


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _task
    _task = work


def _work(item: Any) -> Any:
    return _task(item)
