"""Ingresses of ingress-nginx, for which `--select ingress-nginx` writes HTTPRoutes."""

import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import INGRESS_NGINX, Remark, Safety
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.syntax.yaml.document import document_spans
from kubefix.workspace.workspace import Workspace

_KIND = re.compile(r"""\bkind["']?: *["']?Ingress\b""")
_SIGN = re.compile(
    r"""(?m)^[^#\n]*?(nginx\.ingress\.kubernetes\.io/|(ingress\.class|[cC]lassName)["']?: *["']?[\w-]*nginx)"""
)


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    is_named = workspace.found.named.__contains__
    yield Unit(
        tuple(p for p in files if p.name.endswith((".yaml", ".yml", ".json", "Kustomization")) or is_named(p)), _propose
    )


def _propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    if not engine.router.is_on(INGRESS_NGINX):
        return Proposal()
    if INGRESS_NGINX in engine.settings.select:
        from kubefix.hosts.ingress_nginx.propose import propose

        return propose(engine, workspace, files)
    found = [(path, position) for path in files for position in _ingresses(workspace.text(path))]
    if not found:
        return Proposal()
    count = "1 Ingress is" if len(found) == 1 else f"{len(found)} Ingresses are"
    message = f"{count} for ingress-nginx, which was retired in March 2026."
    note = Remark(INGRESS_NGINX, Safety.NOTE, message, f"To write HTTPRoutes, pass --select default,{INGRESS_NGINX}.")
    return Proposal([workspace.read(found[0][0]).finding(note, found[0][1])])


def _ingresses(text: str) -> Iterator[int]:
    """A search, as most runs should not pay for parsing them again."""
    for start, end in document_spans(text) if "nginx" in text and "Ingress" in text else ():
        if (
            (kind := _KIND.search(text, start, end))
            and _SIGN.search(text[start:end])
            and "kubefix: ignore" not in text[start:end]
        ):
            yield kind.start()


HOST = Host(INGRESS_NGINX, _claim)
