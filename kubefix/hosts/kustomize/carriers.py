"""Objects of Flux and Argo CD that carry Kustomize settings, and the folders that they apply them to."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.catalog.apis import group_of
from kubefix.engine.objects import api_of, map_objects
from kubefix.hosts.kustomize.patching import behaviour, values_under
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import YamlDocument, document_spans
from kubefix.tree.nodes import Mapping, Node, plain, text_at
from kubefix.tree.paths import parse_path, select
from kubefix.workspace.workspace import DISK

PATCHES = ("patchesStrategicMerge[]", "patches[]", "patchesJson6902[]")
_GROUPS = (b".toolkit.fluxcd.io/", b"argoproj.io/")
_KINDS = re.compile(r"""kind["']?: *["']?(Kustomization|HelmRelease|GitRepository|Application)""")
_SETTINGS = ("patches", "patchesStrategicMerge", "patchesJson6902", "images", "components", "commonLabels")
_PARAMETER = re.compile(r"\{\{(.*?)\}\}|\$\{(.*?)\}")
_HEAD_BYTES = 2**24
Place = tuple[Path, int]  # a file, and an offset in it


class Carrier(NamedTuple):
    node: Mapping
    source: Node  # names the repository and the path
    settings: Mapping

    @property
    def is_for_chart(self) -> bool:
        return bool(_shape(self.node).get("chart"))


class Reach(NamedTuple):
    """Where a carrier's settings apply."""

    carrier: Carrier
    place: Place  # of the settings
    folders: list[Path]
    is_certain: bool  # that its source is this repository


def nodes(root: Node, *paths: str) -> Iterator[Node]:
    return (entry.value for path in paths for entry in select(root, parse_path(path), lenient=True))


def objects_in(root: Node) -> list[Mapping]:
    found: list[Mapping] = []

    def collect(node: Mapping, _: str) -> Mapping:
        found.append(node)
        return node

    map_objects(root, (), collect)
    return found


def carried_by(node: Mapping) -> list[Carrier]:
    shape = _shape(node)
    return [
        Carrier(node, source, settings)
        for source in nodes(node, *shape.get("sources", ()))
        for settings in nodes(source, shape["settings"])
        if isinstance(settings, Mapping) and any(map(settings.entry, _SETTINGS))
    ]


def _shape(node: Mapping) -> dict[str, Any]:
    api_version, kind = api_of(node)
    shape: dict[str, Any] = behaviour()["carriers"].get(f"{kind}.{group_of(api_version)}", {})
    return shape


class GitOps:
    """The Flux and Argo CD objects among some files, which lie under `top`."""

    def __init__(self, files: Iterable[Path], top: Path) -> None:
        self._top = top
        self._is_repository = (top / ".git").exists()
        self._objects = [(path, *found) for path in files for found in _gitops_objects(path)]
        self._named: dict[tuple[str, str | None], list[Mapping]] = defaultdict(list)
        for _, _, node in self._objects:
            self._named[api_of(node)[1], text_at(node, "metadata", "name")].append(node)

    def reaches(self) -> Iterator[Reach]:
        for path, start, node in self._objects:
            path = Path(os.path.realpath(path))
            for carrier in carried_by(node):
                sources = self._sources(carrier)
                folders = {each for source in sources for each in self._folders(path, node, source)}
                if folders:
                    place = path, start + carrier.settings.start
                    yield Reach(carrier, place, sorted(folders), not any(map(self._is_foreign, sources)))

    def _sources(self, carrier: Carrier) -> list[Node]:
        """A carrier that names no path may be a patch for one that does."""
        shape = _shape(carrier.node)
        if any(nodes(carrier.source, shape["path"], "sourceRef", "repoURL")):
            return [carrier.source]
        namesakes = self._named[api_of(carrier.node)[1], text_at(carrier.node, "metadata", "name")]
        return [source for each in namesakes for source in nodes(each, *shape["sources"])]

    def _folders(self, file: Path, node: Mapping, source: Node) -> Iterator[Path]:
        """The path starts from the repository's root, or from a folder that stands for one."""
        shape = _shape(node)
        written = next(map(text_at, nodes(source, shape["path"])), None)
        if written is None and (shape.get("chart") or not any(nodes(source, "sourceRef"))):
            return
        for pattern in _patterns(written or "", plain(node)):
            is_bound = "*" in pattern or self._is_repository
            for root in (each for each in reversed(file.parents) if not is_bound or each.is_relative_to(self._top)):
                if folders := [each for each in _matching(root, pattern) if each.is_relative_to(self._top)]:
                    yield from folders
                    break

    def _is_foreign(self, source: Node) -> bool:
        urls = [text_at(source, "repoURL")]
        for reference in nodes(source, "sourceRef", "chart.spec.sourceRef"):
            kind = text_at(reference, "kind") or "GitRepository"
            if kind != "GitRepository":
                return True
            urls += (text_at(each, "spec", "url") for each in self._named[kind, text_at(reference, "name")])
        names = {_repository(url) for url in urls if url and not _PARAMETER.search(url)}
        return bool(names and self._remotes and names.isdisjoint(self._remotes))

    @cached_property
    def _remotes(self) -> set[str]:
        return set(map(_repository, re.findall(r"(?m)^\s*url\s*=\s*(\S+)", DISK.text(self._top / ".git" / "config"))))


def _repository(url: str) -> str:
    return re.split("[/:]", url.rstrip("/"))[-1].removesuffix(".git").lower()


def _gitops_objects(path: Path) -> Iterator[tuple[int, Mapping]]:
    """Each with the start of its document. Most files are ruled out unparsed."""
    if not path.name.endswith((".yaml", ".yml", ".json")):
        return
    data = b""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        data = file.readall() if os.fstat(file.fileno()).st_size < _HEAD_BYTES else file.read(_HEAD_BYTES)
    text = DISK.text(path) if b"\0" in data or any(group in data for group in _GROUPS) else ""
    for start, end in document_spans(text) if _KINDS.search(text) else ():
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


def _matching(root: Path, pattern: str) -> list[Path]:
    pattern = pattern.strip("/")
    try:
        found = root.glob(pattern) if "*" in pattern else [root / pattern]
        return [Path(os.path.realpath(each)) for each in found if each.is_dir()]
    except (OSError, ValueError):
        return []
