"""The types of the pipeline: a host claims units, proposes for each, and what is decided makes the plan."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kubefix.engine.engine import Engine
from kubefix.findings import UNREADABLE, Finding, Remark, Safety, Severity
from kubefix.plan.consumers import Loads
from kubefix.plan.inventory import IngressInventory
from kubefix.rulebook.model import Rulebook
from kubefix.workspace.source import Change, Source
from kubefix.workspace.workspace import Workspace


@dataclass
class Proposal:
    """What a host wants for one unit. Its changes are written together or not at all."""

    findings: list[Finding] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    generated: dict[Path, str] = field(default_factory=dict)  # files that bear no notice, and where to fix them
    regenerated: set[Path] = field(default_factory=set)  # generated files whose source gets the same fixes
    understood: set[Path] = field(default_factory=set)  # files that are not searched for what the host passed over
    inventory: IngressInventory | None = None

    def add(self, other: Proposal) -> None:
        self.findings += other.findings
        self.changes += other.changes
        self.generated |= other.generated
        self.regenerated |= other.regenerated
        self.understood |= other.understood


class Unit(NamedTuple):
    """Files that change together. `propose` is a module's function or a `partial` of one, to go to another process.

    It gets the files that it may change: all of them at first, and again without those that a guard protects.
    """

    files: tuple[Path, ...]
    propose: Callable[[Engine, Workspace, tuple[Path, ...]], Proposal]


class Host(NamedTuple):
    """A kind of file that holds manifests."""

    name: str
    claim: Callable[[Workspace, list[Path]], Iterable[Unit]]  # among the files that earlier hosts left
    loads: Loads | None = None  # the manifest files that its own files consume


@dataclass(frozen=True)
class FoundRelease:
    """The release of an add-on that the repository installs."""

    project: str
    release: str  # in words
    path: str
    line: int
    oldest_of_several: bool


@dataclass
class Plan:
    target: str  # in words
    files: int
    findings: list[Finding]
    groups: list[list[Change]]
    skipped: dict[str, int] = field(default_factory=dict)  # what the walk passed over, by its kind
    books: list[Rulebook] = field(default_factory=list)
    releases: list[FoundRelease] = field(default_factory=list)
    read: dict[str, int] = field(default_factory=dict)  # in a cluster, which has no files: how many of each thing
    inventory: IngressInventory | None = None

    @property
    def changes(self) -> list[Change]:
        return [change for group in self.groups for change in group]


def unreadable_remark(cause: str, position: int = 0) -> Remark:
    return Remark(
        UNREADABLE,
        Safety.MANUAL,
        f"The file cannot be read: {cause}.",
        "Correct it, or leave it out with --exclude. Nothing in it was checked.",
        position,
        Severity.REMOVED,
    )


def unreadable(path: Path, cause: str) -> Proposal:
    return Proposal([Source(path, b"").finding(unreadable_remark(cause))])
