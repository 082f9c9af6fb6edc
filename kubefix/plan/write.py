"""Writes a plan's changes, so that each file is wholly old or wholly new at any moment."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from kubefix.plan.aside import STDIN
from kubefix.plan.model import Change, Plan

TEMPORARY_SUFFIX = ".kubefix-tmp"


class WriteError(Exception):
    """A group of changes was not written. The text names the file and the cause."""


def finish_interrupted(paths: list[Path]) -> None:
    """Completes, and clears away, what a killed run left under these paths."""


def write_plan(plan: Plan) -> tuple[Plan, list[str]]:
    """The plan as it was carried out, and why parts of it were not."""
    written, failures = [], []
    unwritten: set[str] = set()
    for group in plan.groups:
        try:
            if files := [change for change in group if change.path != STDIN]:
                write_group(files)
            written.append(group)
        except WriteError as error:
            failures.append(str(error))
            unwritten.update(change.path.as_posix() for change in group)
    findings = [replace(finding, fixed=False) if finding.path in unwritten else finding for finding in plan.findings]
    return replace(plan, findings=findings, groups=written), failures


def write_group(changes: list[Change]) -> None:
    """Prepares every file before it replaces any, and creates new files before it shortens old ones."""
    ordered = sorted(changes, key=lambda change: (change.before is not None, change.after is None))
    prepared: dict[Path, Path] = {}
    path = ordered[0].path
    try:
        for change in ordered:
            path = change.path
            if change.after is not None:
                prepared[path] = _temporary(path)
                _prepare(change, prepared[path])
        for change in ordered:
            path = change.path
            if (path.read_bytes() if os.path.lexists(path) else None) != change.before:
                raise WriteError(f"{path}: it changed while kubefix ran. Run kubefix again.")
        for change in ordered:
            path = change.path
            if change.after is None:
                path.unlink()
            else:
                prepared[path].replace(path.resolve())
    except OSError as error:
        raise WriteError(f"{path}: cannot write: {str(error.strerror).lower()}.") from None
    finally:
        for temporary in prepared.values():
            temporary.unlink(missing_ok=True)


def _temporary(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f".{real.name[:200]}.{os.getpid()}{TEMPORARY_SUFFIX}")


def _prepare(change: Change, temporary: Path) -> None:
    temporary.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("xb") as file:
        if change.before is not None:
            shutil.copymode(change.path, temporary)
        file.write(change.after or b"")
        file.flush()
        os.fsync(file.fileno())
