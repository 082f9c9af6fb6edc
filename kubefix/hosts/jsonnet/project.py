"""What surrounds a Jsonnet file: the files that import it, and the Kubernetes library that it is built with."""

import re
from pathlib import Path

from kubefix.catalog.apis import Release, parse_release
from kubefix.hosts.code import is_jsonnet
from kubefix.workspace.workspace import Workspace, absolute

_IMPORT = re.compile(r"""\bimport\s*["'](?:[^"'\n]*/)?([^"'/\n]+)["']""")
_LIBRARY = re.compile(r"""k8s-(?:libsonnet|alpha)(?:/|(?:\.git)?"\s*,\s*"subdir"\s*:\s*")(1\.\d+)""")
_KSONNET = re.compile(r"ksonnet\.beta\.\d|ksonnet-lib")
_LAST_KSONNET = Release(1, 14)


class Project:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._importers: dict[Path, dict[str, dict[Path, str]]] = {}  # by repository and imported name

    def importers(self, path: Path) -> dict[Path, str]:
        """With their texts, also through other files. An import goes by its file's name, since -J decides the rest."""
        root = self._workspace.project_of(absolute(path).parent)
        if root not in self._importers:
            self._importers[root] = {}
            for file in (each for each in self._workspace.walk(root) if is_jsonnet(each)):
                for name in _IMPORT.findall(text := self._workspace.text(file)):
                    self._importers[root].setdefault(name, {})[file] = text
        found: dict[Path, str] = {}
        pending = [path]
        while pending:
            new = {k: v for k, v in self._importers[root].get(pending.pop().name, {}).items() if k not in found}
            found |= new
            pending += new
        return {file: text for file, text in found.items() if absolute(file) != absolute(path)}

    def library_release(self, path: Path, text: str) -> Release | None:
        """The oldest that the file imports, or else that the nearest jsonnetfile.json installs."""
        folders = (each for each in absolute(path).parents if self._workspace.reaches(path.parent, each))
        listed = next(filter(None, (self._workspace.text(folder / "jsonnetfile.json") for folder in folders)), "")
        for each in (text, listed):
            if releases := list(filter(None, map(parse_release, _LIBRARY.findall(each)))):
                return min(releases)
            if _KSONNET.search(each):
                return _LAST_KSONNET
        return None
