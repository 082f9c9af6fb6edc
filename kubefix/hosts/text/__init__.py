"""Any other text file. It is converted if it holds nothing but manifests, and like every file it is searched."""

import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import UNREADABLE
from kubefix.hosts.manifests.files import plan_manifest
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.plan.search.files import is_manifest, is_searched
from kubefix.workspace.workspace import Workspace

# A backup, or what a test expects.
_COPY = re.compile(r"(?i)\.(?:orig|bak|backup|old|rej|swp|golden|snap|out|output|expected)(?:\.\w+)?\Z|~\Z")


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    return (Unit((path,), _propose) for path in files if is_searched(workspace, path))


def _propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    source = workspace.read(files[0])  # a file that cannot be read is a finding
    if "apiVersion" not in source.text or _COPY.search(source.path.name) or not is_manifest(source.text):
        return Proposal()
    proposal = plan_manifest(engine, source, workspace)
    # Its name makes no promise, so what does not parse is left to the search.
    return Proposal() if any(finding.rule == UNREADABLE for finding in proposal.findings) else proposal


HOST = Host("text", _claim)
