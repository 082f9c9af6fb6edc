"""The Kustomize settings in Flux and Argo CD objects, and the folders that they apply to."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.catalog.apis import group_of
from kubefix.engine.objects import api_of
from kubefix.hosts.kustomize.lookup import NAMES, behaviour, mappings, nodes, objects_in, strings, values_under
from kubefix.hosts.kustomize.scan import is_resource, scanned
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import YamlDocument, document_spans
from kubefix.tree.nodes import Mapping, Node, plain, text_at
from kubefix.workspace.workspace import Workspace, absolute

PATCHES = ("patchesStrategicMerge[]", "patches[]", "patchesJson6902[]")
_KINDS = re.compile(r"""kind["']?: *["']?(Kustomization|HelmRelease|GitRepository|Application)""")
_SETTINGS = ("patches", "patchesStrategicMerge", "patchesJson6902", "images", "components", "commonLabels")
_PARAMETER = re.compile(r"\{\{(.*?)\}\}|\$\{(.*?)\}")


class Overlay(NamedTuple):
    node: Mapping  # the object
    fields: dict[str, Any]  # where its kind has the source, the path and the settings
    source: Node
    settings: Mapping
    place: tuple[Path, int] = (Path(), 0)  # of the settings
    folders: dict[Path, list[Path]] = {}  # noqa: RUF012 - each with its files, if it has no kustomization
    is_certain: bool = True  # that its source is this repository


def overlays_of(node: Mapping) -> list[Overlay]:
    api_version, kind = api_of(node)
    fields = behaviour()["gitops"].get(f"{kind}.{group_of(api_version)}", {})
    return [
        Overlay(node, fields, source, settings)
        for source in nodes(node, *fields.get("sources", ()))
        for settings in mappings(source, fields["settings"])
        if any(map(settings.entry, _SETTINGS))
    ]


class GitOps:
    """The Flux and Argo CD objects among some files, which lie under `top`."""

    def __init__(self, workspace: Workspace, files: Iterable[Path], top: Path) -> None:
        self._workspace, self._top = workspace, top
        texts = ((path, workspace.text(path)) for path in files if path.name.endswith((".yaml", ".yml", ".json")))
        self._objects = [(absolute(path), *found) for path, text in texts for found in _gitops_objects(text)]
        self._named: dict[tuple[str, str | None], list[Mapping]] = defaultdict(list)
        for _, _, node in self._objects:
            self._named[api_of(node)[1], text_at(node, "metadata", "name")].append(node)

    def overlays(self) -> Iterator[Overlay]:
        """Those whose folders are here."""
        for path, start, node in self._objects:
            for overlay in overlays_of(node):
                sources = [overlay.source]
                if not any(nodes(overlay.source, overlay.fields["path"], "sourceRef", "repoURL")):
                    # It may be a patch for an object that names the path.
                    namesakes = self._named[api_of(node)[1], text_at(node, "metadata", "name")]
                    sources = [source for each in namesakes for source in nodes(each, *overlay.fields["sources"])]
                if folders := dict(sorted(each for s in sources for each in self._built(path, overlay, s))):
                    place, is_certain = (path, start + overlay.settings.start), False not in map(self._is_ours, sources)
                    yield overlay._replace(place=place, folders=folders, is_certain=is_certain)

    def _built(self, file: Path, overlay: Overlay, source: Node) -> Iterator[tuple[Path, list[Path]]]:
        workspace, is_ours = self._workspace, self._is_ours(source)
        for root, folder in self._folders(file, overlay, source):
            # Every repository has a root, so that path is no sign that the source is this one.
            is_in_doubt = folder == absolute(root) and not is_ours
            if is_in_doubt and is_ours is False:
                continue
            if overlay.fields.get("chart") or any(workspace.is_file(folder / name) for name in NAMES):
                yield folder, []
            elif overlay.fields.get("scans"):
                ignores = tuple(text_at(each, "spec", "ignore") or "" for each in self._repositories(source))
                files = list(scanned(workspace, absolute(root), folder, ignores))
                if not is_in_doubt or all(is_resource(workspace, path) for path in files):
                    yield folder, [absolute(path) for path in files if is_resource(workspace, path)]

    def _folders(self, file: Path, overlay: Overlay, source: Node) -> Iterator[tuple[Path, Path]]:
        """Each after where its path starts: the repository's root, or a folder that stands for one."""
        written = next(strings(source, overlay.fields["path"]), "")
        if not written and (overlay.fields.get("chart") or not any(nodes(source, "sourceRef"))):
            return
        for pattern in _patterns(written, plain(overlay.node)):
            is_bound = "*" in pattern or self._workspace.git_root(self._top) == self._top
            roots = (each for each in reversed(file.parents) if not is_bound or each.is_relative_to(self._top))
            found = ([(root, each) for each in self._matching(root, pattern)] for root in roots)
            yield from next(filter(None, found), ())

    def _matching(self, root: Path, pattern: str) -> list[Path]:
        found = [root]
        for name in filter(None, pattern.split("/")):
            children = (c for each in found for c in self._workspace.children(each) if fnmatchcase(c.name, name))
            found = list(children) if "*" in name else [each / name for each in found]
        folders = map(absolute, filter(self._workspace.is_folder, found))
        return [each for each in folders if each.is_relative_to(self._top)]

    def _repositories(self, source: Node) -> list[Mapping]:
        names = strings(source, "sourceRef.name", "chart.spec.sourceRef.name")
        return [each for name in names for each in self._named["GitRepository", name]]

    def _urls(self, source: Node) -> list[str]:
        urls = [text_at(source, "repoURL"), *(text_at(each, "spec", "url") for each in self._repositories(source))]
        return [url for url in urls if url and not _PARAMETER.search(url)]

    def _is_ours(self, source: Node) -> bool | None:
        """Whether the source has the name of one of this repository's remotes. None if that is not known."""
        if set(strings(source, "sourceRef.kind", "chart.spec.sourceRef.kind")) - {"GitRepository"}:
            return False
        names = set(map(_repository, self._urls(source)))
        return not names.isdisjoint(self._remotes) if names and self._remotes else None

    @cached_property
    def _remotes(self) -> set[str]:
        """In a submodule or a linked working tree, `.git` is a file that names the folder."""
        text, folder = self._workspace.text, self._top / ".git"
        if link := re.match(r"gitdir: (.*\S)", text(folder)):
            folder = self._top / link[1]
            folder /= text(folder / "commondir").strip()
        return set(map(_repository, re.findall(r"(?m)^\s*url\s*=\s*(\S+)", text(folder / "config"))))


def _repository(url: str) -> str:
    return re.split("[/:]", url.rstrip("/"))[-1].removesuffix(".git").lower()


def _gitops_objects(text: str) -> Iterator[tuple[int, Mapping]]:
    """Each with the start of its document. Most files are ruled out unparsed."""
    for start, end in document_spans(text) if ".toolkit.fluxcd.io/" in text or "argoproj.io/" in text else ():
        if _KINDS.search(text, start, end) and "openAPIV3Schema" not in text[start:end]:
            with suppress(ParseError):
                yield from ((start, node) for node in objects_in(YamlDocument(text[start:end], start, text).root))


def _patterns(path: str, data: Any) -> list[str]:
    """An ApplicationSet's parameter stands for the values that its generators list, or else for any name."""
    parameter = _PARAMETER.search(path)
    if parameter is None:
        return [path]
    key = (parameter[1] or parameter[2] or "").strip().rpartition(".")[2]
    generators = list(values_under(data, "generators"))
    values = {value for value in values_under(generators, key) if isinstance(value, str)}
    files = {each for listed in values_under(generators, "files") for each in values_under(listed, "path") if each}
    values = {os.path.dirname(value) if value in files else value for value in values}  # noqa: PTH120
    head, tail = path[: parameter.start()], _PARAMETER.sub("*", path[parameter.end() :])
    return [head + _PARAMETER.sub("*", value) + tail for value in sorted(values or {"*"})]
