"""What Flux builds from a folder that has no kustomization."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.hosts.kustomize.lookup import NAMES, behaviour
from kubefix.workspace.ignores import Patterns, matches, patterns
from kubefix.workspace.workspace import Workspace

_COMPONENT = re.compile(r"""(?m)^["']?kind["']?: *["']?Component\b""")
_KIND = re.compile(r"""(?m)(^|[{,]\s*)[ -]*["']?kind["']? *:""")
_CONTENT = re.compile(r"(?m)^ *(?!---|\.\.\.)[^\s#]")


def scanned(workspace: Workspace, root: Path, folder: Path, ignores: tuple[str, ...]) -> Iterator[Path]:
    """Every YAML file, down to the folders that have a kustomization, less what the source leaves out.

    `ignores` has the `spec.ignore` of each GitRepository that may be the source, whose files start at `root`.
    """
    files = workspace.walk(folder)
    folders = {folder, *folder.parents, *(path.parent for path in files if path.name == ".sourceignore")}
    listed: Patterns = patterns(root, behaviour()["source-ignores"])
    for each in sorted(each for each in folders if each.is_relative_to(root)):
        listed += patterns(each, workspace.text(each / ".sourceignore").splitlines())
    sources = [listed + patterns(root, text.splitlines()) for text in ignores or [""]]
    bases = {path.parent for path in files if path.name in NAMES}
    for path in files:
        is_base = path.name in NAMES
        is_seen = (is_base or path.suffix in (".yaml", ".yml")) and bases.isdisjoint(path.parents[is_base:])
        if is_seen and not all(matches(each, str(path)) for each in sources):
            yield path


def is_resource(workspace: Workspace, path: Path) -> bool:
    """Flux's build fails on a Component, and on YAML that is no manifest."""
    text = workspace.text(path)
    return not _COMPONENT.search(text) if path.name in NAMES else bool(_KIND.search(text) or not _CONTENT.search(text))
