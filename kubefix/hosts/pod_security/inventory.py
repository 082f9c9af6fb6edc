"""Finds what the files of a repository put into each namespace."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.catalog.apis import group_of
from kubefix.catalog.known import BUNDLED
from kubefix.hosts.kustomize.built import built_resources
from kubefix.hosts.kustomize.layout import RESOURCES, resolve
from kubefix.hosts.kustomize.lookup import NAMES, objects_in, strings
from kubefix.hosts.manifests.reading import read_documents
from kubefix.syntax.document import ParseError
from kubefix.tree.nodes import Mapping, Node, build, plain, text_at
from kubefix.workspace.source import Unreadable
from kubefix.workspace.walk import Found
from kubefix.workspace.workspace import Workspace, absolute

# How a template, a program or a script names the namespace that it installs into.
_NAMED = re.compile(
    r"""(?m)^[^#\n]{0,400}?(?:[nN]amespace["']?[ \t]*[:=][ \t]*"""
    r"""|\b(?:helm|kubectl)\b(?=.{0,400}\b(?:install|upgrade|apply|create|run)\b).{0,400}?\s(?:-n|--namespace)[ =])"""
    r"""["']?([a-z0-9][a-z0-9-]*)"""
)
_PROSE = (".md", ".rst", ".txt", ".adoc", ".html")


class BuiltObject(NamedTuple):
    """An object as one build leaves it."""

    node: Node
    path: Path  # as the run names it
    position: int
    sources: tuple[Path, ...]  # its file, and the kustomization that builds it
    is_built: bool = True  # unless a patch fails

    @property
    def name(self) -> str:
        return f"{text_at(self.node, 'kind')}/{text_at(self.node, 'metadata', 'name') or ''}".rstrip("/")

    def at(self, path: str) -> str:
        return text_at(self.node, *path.split(".")) or ""

    def is_among(self, pattern: str) -> bool:
        return fnmatchcase(f"{group_of(self.at('apiVersion'))}/{self.at('kind')}", pattern)

    def row_of(self, name: str) -> Any:
        return next((row for pattern, row in table()[name].items() if self.is_among(pattern)), None)

    @property
    def pod(self) -> Node | None:
        path, node = self.row_of("pods"), self.node
        for key in filter(None, (path or "").split(".")):
            node = (node.get(key) if isinstance(node, Mapping) else None) or Mapping()
        return node if path else None


@cache
def table() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "pod-security" / "workloads.toml").read_text("utf-8"))


class Inventory:
    """It reads the whole repository, since a workload outside the given paths is refused all the same."""

    def __init__(self, workspace: Workspace) -> None:
        self.namespaces: dict[tuple[Path, int], list[BuiltObject]] = defaultdict(list)  # by file and offset
        self.workloads: dict[str, list[BuiltObject]] = defaultdict(list)  # by namespace, which may be empty
        self.unseen: dict[str, list[str]] = defaultdict(list)  # what else may put pods there
        self.unread: list[Path] = []  # templates, and files that do not parse
        given = {absolute(path): path for path in workspace.found.files}
        roots = {workspace.git_root(folder) for folder in {path.parent for path in given}}
        files = {absolute(path): path for root in roots if root for path in workspace.walk(root)} | given
        self._workspace = workspace.covering(Found(workspace.found.paths, [*files.values()], workspace.found.named))
        self._kustomizations: dict[Path, Node] = {}
        objects = list(self._objects(files))
        for name in table()["system"]:
            self.unseen[name].append("the cluster itself")
        for each in objects:
            self._add(each)
        self._placed: set[BuiltObject] = set()
        for each in objects:
            self._add_installed(each)
        self.workloads[""] = [each for each in self.workloads[""] if each not in self._placed]
        seen: set[tuple[Path, str]] = set()
        for path in self._kustomizations:
            self._add_remote(path, "", seen)

    def _objects(self, files: dict[Path, Path]) -> Iterator[BuiltObject]:
        written = [each for real, path in files.items() for each in self._read(real, path)]
        built = built_resources(self._workspace, frozenset(each.at("kind") for each in written))
        for each in (each for each in written if each.sources[0] not in built.others):
            builds = built.resources.get((each.sources[0], each.position), {})
            if not builds:
                yield each
            for one, data in builds.items():
                own = each._replace(sources=(*each.sources, one.kustomization.origin.path))
                if isinstance(data, dict):
                    if each.is_among("/Namespace") and data["metadata"]["name"] == one.name:  # it takes no prefix
                        data["metadata"]["name"] = each.at("metadata.name")
                    yield own._replace(node=build(data))
                elif data is not None:
                    yield own._replace(is_built=False)

    def _read(self, real: Path, path: Path) -> Iterator[BuiltObject]:
        workspace, roots = self._workspace, []
        text = "" if path.name.endswith(_PROSE) else workspace.text(path)
        charts = (each.parent / "Chart.yaml" for each in real.parents if each.name == "templates")
        is_manifest = path.name.endswith((".yaml", ".yml", ".json", *NAMES)) or path in workspace.found.named
        if text and is_manifest and not any(map(workspace.is_file, charts)):
            with suppress(ParseError, Unreadable):
                roots = [(document.start, document.root) for document in read_documents(workspace.read(path))]
        objects = [(start + node.start, node) for start, root in roots for node in objects_in(root)]
        if path.name in NAMES and roots:
            self._kustomizations[real] = roots[-1][1]
        elif objects:
            yield from (BuiltObject(node, path, position, (real,)) for position, node in objects)
        elif text:
            self.unread.append(path)
            for name in dict.fromkeys(_NAMED.findall(text) if "amespace" in text or " -n" in text else ()):
                self.unseen[name].append(path.name)

    def _add(self, each: BuiltObject) -> None:
        namespace = each.at("metadata.namespace")
        pod = each.pod
        if each.is_among("/Namespace"):
            self.namespaces[each.path, each.position].append(each)
            self.unseen[each.at("metadata.name")] += _injectors(each.node)
        elif pod is not None:
            self.workloads[namespace].append(each)
            self.unseen[namespace] += _injectors(pod)
        elif _may_be_operated(each):
            self.unseen[namespace].append(each.name)

    def _add_installed(self, each: BuiltObject) -> None:
        row = each.row_of("installers") or {}
        namespace = next(filter(None, map(each.at, row.get("namespace", ()))), "")
        if not row or ("path" in row and not namespace):
            return
        path = each.at(row["path"]) if "path" in row else ""
        folder = absolute(self._workspace.project_of(each.sources[0].parent) / path.lstrip("/"))
        is_local = path and self._workspace.is_folder(folder) and not self._workspace.is_file(folder / "Chart.yaml")
        if not is_local:
            self.unseen[namespace].append(each.name)
            return
        moved = list(self.workloads) if row.get("overrides") else [""]
        inside = [one for name in moved if name != namespace for one in self.workloads[name] if _is_in(one, folder)]
        self.workloads[namespace] += inside
        self._placed.update(inside)

    def _add_remote(self, path: Path, namespace: str, seen: set[tuple[Path, str]]) -> None:
        """Charts and remote resources go to the outermost `namespace`, or else to a Namespace beside them."""
        root = self._kustomizations[path]
        namespace = namespace or text_at(root, "namespace") or ""
        if (path, namespace) in seen:
            return
        seen.add((path, namespace))
        files = [resolve(self._workspace, path.parent, name) for name in strings(root, *RESOURCES)]
        for file in files:
            if file in self._kustomizations:
                self._add_remote(file, namespace, seen)
        if None in files or any(strings(root, "helmCharts[].name", "generators[]")):
            listed = (one for each in self.namespaces.values() for one in each if one.sources[0] in files)
            others = (*strings(root, "helmCharts[].namespace"), *(one.at("metadata.name") for one in listed))
            for name in [namespace] if namespace else others:
                self.unseen[name].append(f"the kustomization in {path.parent.name}/")


def _may_be_operated(each: BuiltObject) -> bool:
    is_podless = any(map(each.is_among, table()["podless"])) and not any(map(each.is_among, table()["operated"]))
    return "." in group_of(each.at("apiVersion")) and not is_podless and not each.row_of("installers")


def _is_in(each: BuiltObject, folder: Path) -> bool:
    return any(source.is_relative_to(folder) for source in each.sources)


def _injectors(node: Node) -> Iterator[str]:
    metadata = plain(node.get("metadata")) if isinstance(node, Mapping) else None
    for marks in (metadata.get(key) for key in ("labels", "annotations")) if isinstance(metadata, dict) else ():
        for key in table()["injectors"] if isinstance(marks, dict) else ():
            if str((marks or {}).get(key, False)).lower() not in ("false", "disabled"):
                yield f"the webhook for {key}"
