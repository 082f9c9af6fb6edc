"""A unit of work: files that must be read, and changed, together."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kubefix.engine.engine import Engine
from kubefix.hosts.manifests.split import Shelf
from kubefix.plan.model import Proposal


@dataclass(frozen=True)
class Unit:
    """`planner` is a module-level function, so that a unit can go to another process."""

    planner: Callable[[Engine, Unit, Shelf], Proposal]
    files: tuple[Path, ...]
    details: Any = None  # for the planner
