"""Namespaces, which `--select pod-security` labels with the level that admits their workloads."""

import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.catalog.apis import Release
from kubefix.engine.engine import Engine
from kubefix.findings import POD_SECURITY, Remark, Safety
from kubefix.plan.guards import says_generated
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.syntax.yaml.document import document_spans
from kubefix.workspace.workspace import Workspace

_FIRST_RELEASE = Release(1, 23)
_KIND = re.compile(r"""^(?: {0,4}"|)kind"?: *["']?Namespace\b""", re.MULTILINE)


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    named = workspace.found.named
    yield Unit(
        tuple(path for path in files if path.name.endswith((".yaml", ".yml", ".json")) or path in named), _propose
    )


def _propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    if not engine.router.is_on(POD_SECURITY):
        return Proposal()
    if POD_SECURITY in engine.settings.select:
        from kubefix.hosts.pod_security.labels import propose

        return propose(engine, workspace, files)
    found = [(path, position) for path in files for position in _unlabelled(path, workspace.text(path))]
    if not found or engine.catalog.target < _FIRST_RELEASE:
        return Proposal()
    count = "1 Namespace has" if len(found) == 1 else f"{len(found)} Namespaces have"
    advice = f"To label each with the level that admits its workloads, pass --select default,{POD_SECURITY}."
    note = Remark(POD_SECURITY, Safety.NOTE, f"{count} no label that enforces a Pod Security level.", advice)
    return Proposal([workspace.read(found[0][0]).finding(note, found[0][1])])


def _unlabelled(path: Path, text: str) -> Iterator[int]:
    """A search, as most runs should not pay for parsing them again."""
    for start, end in document_spans(text) if "Namespace" in text and not says_generated(path, text) else ():
        is_settled = any(word in text[start:end] for word in ("pod-security.kubernetes.io/enforce", "kubefix: ignore"))
        if not is_settled and (kind := _KIND.search(text, start, end)):
            yield kind.start()


HOST = Host(POD_SECURITY, _claim)
