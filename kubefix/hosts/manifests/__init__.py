"""YAML and JSON files, and templates of them outside a chart."""

import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.hosts.manifests.files import plan_manifest
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.workspace.workspace import Workspace

_NAME = re.compile(r"\.(json|j2|jinja2?|tftpl|ya?ml(\.(tpl|tmpl|gotmpl|template|in|envsubst))?)\Z", re.IGNORECASE)
_PROGRAM = re.compile(
    r"(?:\.(?:go|rb|java|kts?|groovy|rs|cs|php|lua|ps1|cue|hcl|\w+sonnet|mk)|(?:Make|Docker|Jenkins|Tilt)file)\Z"
)


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    named = {path for path in workspace.found.named if not _PROGRAM.search(path.name)}
    return (Unit((path,), _propose) for path in files if _NAME.search(path.name) or path in named)


def _propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    return plan_manifest(engine, workspace.read(files[0]), workspace)


HOST = Host("manifests", _claim)
