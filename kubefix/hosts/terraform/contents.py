"""The objects that a resource applies, and the resources that install a CRD."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kubefix.catalog.apis import group_of
from kubefix.catalog.known import known_kinds
from kubefix.engine.engine import Engine
from kubefix.hosts.code.conversion import Converter
from kubefix.hosts.code.sites import Site, find_sites
from kubefix.hosts.code.tables import table
from kubefix.hosts.terraform.configuration import Configuration, File, Instance, Item
from kubefix.hosts.terraform.state import MANIFEST_TYPES
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Mapping, text_at
from kubefix.workspace.workspace import DISK

HELM_RELEASE = "helm_release"
_CRD = "CustomResourceDefinition"
_MODULE_PATH = re.compile(r"^\$\{path\.(?:module|root)\}/")
_FILE_CALL = re.compile(r'\b(?:template)?file\(\s*\\?"([^"\\\0]+)')
_CHART_ENDING = re.compile(r"(?:-(?:operator|controller|crds?|helm|chart))+$")


class Applied(NamedTuple):
    api_version: str
    kind: str
    node: Mapping
    path: str = ""  # of the file that the resource reads it from


class Installer(NamedTuple):
    instance: Instance
    item: Item


class Contents:
    def __init__(self, engine: Engine, configuration: Configuration) -> None:
        self.engine, self.configuration = engine, configuration
        self._sites: dict[File, list[Site]] = {}
        self._applied: dict[tuple[File, int], list[Applied]] = {}

    def after(self, edited: Configuration) -> Contents:
        """The contents once some files have changed. What is known of the others carries over."""
        contents = copy(self)
        contents.configuration = edited
        return contents

    def applied(self, item: Item) -> list[Applied]:
        key = item.file, item.block.span[0]
        if key not in self._applied:
            self._applied[key] = list(self._find(item))
        return self._applied[key]

    def _find(self, item: Item) -> Iterator[Applied]:
        for file, span in self.configuration.reach(item):
            if file.reader is None:
                continue
            if file not in self._sites:
                self._sites[file] = find_sites(self.engine, file.reader)[0]
            for site in self._sites[file]:
                if site.is_in(span) and isinstance(root := site.document.root, Mapping):
                    api_version, kind = Converter(file.reader).name_of(site, root)
                    yield Applied(api_version or "", kind or "", root)
            for name in _FILE_CALL.findall(file.text, *span):
                yield from _in_file(file.folder, name)

    def installer(self, consumer: Instance, applied: Applied) -> Installer | None:
        """What installs the CRD for an object in the same configuration. A manifest counts before a chart."""
        group, kind = group_of(applied.api_version), applied.kind
        if not group or group in self.engine.catalog.built_in_groups:
            return None
        instances = [each for each in self.configuration.instances if each.root == consumer.root] or [consumer]
        instances.sort(key=lambda each: each.calls != consumer.calls)
        for instance in instances:
            may_define = any(file.has(_CRD, "file(") for file in self.configuration.module(instance.folder))
            if not may_define:
                continue
            for item in self.configuration.resources(instance.folder, *MANIFEST_TYPES):
                if any(_defines(each, group, kind) for each in self.applied(item)):
                    return Installer(instance, item)
        for instance in instances:
            for item in self.configuration.resources(instance.folder, HELM_RELEASE):
                if _chart_installs(item, group, kind):
                    return Installer(instance, item)
        return None


def _local(folder: Path, name: str) -> Path | None:
    path = folder / _MODULE_PATH.sub("", name)
    return path if DISK.reaches(folder, path) else None


def _in_file(folder: Path, name: str) -> Iterator[Applied]:
    path = _local(folder, name)
    with suppress(ParseError):
        for document in read_yaml(DISK.text(path) if path else ""):
            api_version, kind = text_at(document.root, "apiVersion"), text_at(document.root, "kind")
            if api_version and kind and isinstance(document.root, Mapping):
                yield Applied(api_version, kind, document.root, _MODULE_PATH.sub("", name))


def _defines(applied: Applied, group: str, kind: str) -> bool:
    names = text_at(applied.node, "spec", "group"), text_at(applied.node, "spec", "names", "kind")
    return applied.kind == _CRD and names == (group, kind)


def _chart_installs(item: Item, group: str, kind: str) -> bool:
    block = item.block
    written = re.search(r'\bchart"?\s*[=:]\s*"([^"\n\0]+)"', item.text)
    folder = _local(item.file.folder, written[1]) if written else None
    if folder and (folder / "Chart.yaml").is_file():
        marks = (_CRD, f"group: {group}", f"kind: {kind}")
        if any(
            all(mark in text for mark in marks)
            for text in map(partial(DISK.text, follows_link=False), folder.rglob("*.y*ml"))
        ):
            return True
        if "dependencies" not in DISK.text(folder / "Chart.yaml", follows_link=False):
            return False
    chart = (block.text("chart") or block.text("name") or block.labels[1].replace("_", "-")).rstrip("/")
    name = re.sub(r"(?:-v?\d[\w.-]*)?\.tgz$", "", chart.rpartition("/")[2])
    # A chart with a common name is known by its repository too, as in `istio/base`.
    rows = table("charts").items()
    listed = (row["project"] for key, row in rows if key.split("/")[-1] == name and key.split("/")[0] in item.text)
    names = {name, _CHART_ENDING.sub("", name), *listed}
    known = known_kinds().get((group, kind))
    projects = {known.provider, _CHART_ENDING.sub("", known.provider)} if known else set(group.split(".")[:-1])
    return bool(names & projects)
