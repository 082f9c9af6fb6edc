"""Code fences in Markdown. A page may show an old API on purpose, so only one that the user names is read."""

from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.workspace.workspace import Workspace

_SUFFIXES = (".md", ".markdown", ".mdx")


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    named = workspace.found.named
    return (Unit((path,), _propose) for path in files if named and path in named and path.suffix.lower() in _SUFFIXES)


def _propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    from kubefix.hosts.markdown.fences import convert_fences

    source = workspace.read(files[0])
    text, findings = convert_fences(engine, source)
    return Proposal(findings, source.change(text))


HOST = Host("markdown", _claim)
