"""Any other text file. Nothing in it is converted, but like every file it is searched for old APIs."""

from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.plan.search.files import is_searched
from kubefix.workspace.workspace import Workspace


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    return (Unit((path,), _propose) for path in files if is_searched(path))


def _propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    workspace.read(files[0])  # a file that cannot be read is a finding
    return Proposal()


HOST = Host("text", _claim)
