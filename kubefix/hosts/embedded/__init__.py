"""Objects inside other documents, such as a release's values. This claims no file, but follows another host."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.workspace.source import Unreadable
from kubefix.workspace.workspace import Workspace

# It starts with a literal, which is fast to scan for.
_INNER_API_VERSION = re.compile(r"api(?<=[^\n]api)(?:V|_v)ersion\\?[\"']?[ \t]*:(?! v1\s+fieldPath)")


def after(host: Host) -> Host:
    """The host, with a second pass over the YAML and JSON that it proposes."""
    return host._replace(claim=partial(_claim, host))


def _claim(host: Host, workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    return (Unit(unit.files, partial(_propose, unit)) for unit in host.claim(workspace, files))


def _propose(unit: Unit, engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    proposal = unit.propose(engine, workspace, files)
    for path in files:
        with suppress(Unreadable):  # the host has said so
            if path not in proposal.understood and _INNER_API_VERSION.search(workspace.read(path).text):
                from kubefix.hosts.embedded.files import add_embedded

                add_embedded(engine, workspace, proposal, path, unit.files)
    return proposal
