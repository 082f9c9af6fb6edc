"""What became of each repository. Results wait on disk, so that memory does not grow with the fleet."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import Any

from kubefix.bulk.repositories import Shard


class Status(StrEnum):
    READY = "ready"
    FIXED = "fixed"
    NEEDS_PERSON = "needs-person"
    FAILED = "failed"


@dataclass
class Result:
    """An item of `repositories` in the JSON report. docs/reference/reports.md describes it."""

    name: str
    status: str = Status.FAILED
    exit_code: int = 2
    problem: str | None = None
    default_branch: str | None = None
    base: str | None = None
    branch: str | None = None
    pushed: bool = False
    request: str | None = None
    clone: str | None = None
    patch: str | None = None
    summary: dict[str, Any] | None = None
    findings: list[dict[str, Any]] = field(default_factory=list)
    diff: str = ""

    def counted(self, *keys: str) -> int:
        return sum(self.summary[key] for key in keys) if self.summary else 0

    def fail(self, problem: str) -> None:
        self.status, self.exit_code, self.problem = Status.FAILED, 2, problem


@dataclass
class Fleet:
    target: str
    dry_run: bool
    folder: Path  # of the results
    names: list[str]
    shard: Shard | None = None

    def save(self, result: Result) -> None:
        """Whole or not at all, since its process may be killed."""
        path = self._path(result.name)
        path.with_suffix(".new").write_text(json.dumps(vars(result)))
        path.with_suffix(".new").replace(path)

    def load(self, name: str) -> Result:
        path = self._path(name)
        return Result(**json.loads(path.read_text())) if path.exists() else Result(name)

    def __iter__(self) -> Iterator[Result]:
        return map(self.load, sorted(self.names))

    def _path(self, name: str) -> Path:
        return self.folder / f"{sha256(ascii(name).encode()).hexdigest()}.json"
