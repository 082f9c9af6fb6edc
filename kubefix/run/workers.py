"""Has units decided, on all cores where that pays."""

import os
from collections.abc import Iterator
from pathlib import Path
from traceback import extract_tb
from typing import NamedTuple

from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.plan.consumers import Consumers
from kubefix.plan.decide import decide
from kubefix.plan.model import Proposal, Unit, unreadable
from kubefix.workspace.workspace import Workspace

INTERNAL_ERROR = "kubefix has a bug"
_UNITS_PER_PROCESS = 100  # below this, starting a process costs more than it saves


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
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        count = len(self.units)
        processes = min(self.engine.settings.jobs or min(cores, count // _UNITS_PER_PROCESS), count)
        if processes < 2:
            yield from map(self.decided, self.units)
            return
        from concurrent.futures import ProcessPoolExecutor

        self.engine.catalog.installation.read()  # once, and not in each process
        with ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(self,)) as pool:
            yield from pool.map(_work, range(count), chunksize=max(1, min(64, count // (8 * processes))))


_batch: Batch  # in a worker process


def _start_worker(batch: Batch) -> None:
    global _batch
    _batch = batch


def _work(index: int) -> Proposal:
    return _batch.decided(_batch.units[index])
