"""The objects that a resource applies, and the resources that install a CRD."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kubefix.catalog.apis import group_of
from kubefix.catalog.known import known_kinds
from kubefix.engine.engine import Engine
from kubefix.engine.objects import api_of
from kubefix.hosts.code.inline import find_manifests
from kubefix.hosts.code.tables import table
from kubefix.hosts.terraform.configuration import Configuration, Instance, Item
from kubefix.hosts.terraform.expressions import Expression, Resolver, whole
from kubefix.hosts.terraform.loads import files_read
from kubefix.hosts.terraform.state import MANIFEST_TYPES
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Mapping, text_at
from kubefix.workspace.workspace import Workspace, absolute

HELM_RELEASE = "helm_release"
_CRD = "CustomResourceDefinition"
_CHART_ENDING = re.compile(r"(?:-(?:operator|controller|crds?|helm|chart))+$")


class Applied(NamedTuple):
    api_version: str
    kind: str
    node: Mapping
    path: Path | None = None  # of the file that the resource reads it from


def applied(engine: Engine, configuration: Configuration, resource: Expression) -> Iterator[Applied]:
    resolver = Resolver(configuration)
    for expression in resolver.reach(resource):
        code = expression.item.file.code
        for inline in find_manifests(engine, code)[0] if code else ():
            if code and inline.is_in(expression.span) and isinstance(root := inline.document.root, Mapping):
                yield Applied(*inline.api_of(code, root), root)
        for path in (resource.instance.root / name for name in files_read(resolver, expression)):
            with suppress(ParseError):
                for root in (each.root for each in read_yaml(_text(configuration.workspace, resource.item, path))):
                    if isinstance(root, Mapping) and all(api_of(root)):
                        yield Applied(*api_of(root), root, absolute(path))


def installer(engine: Engine, configuration: Configuration, user: Instance, needed: Applied) -> Expression | None:
    """What installs the CRD for an object in the same configuration. A manifest counts before a chart."""
    group, kind = group_of(needed.api_version), needed.kind
    if not group or group in engine.catalog.built_in_groups:
        return None
    instances = [each for each in configuration.instances if each.root == user.root] or [user]
    instances.sort(key=lambda each: each.calls != user.calls)
    manifests = filter(None, (_crds(engine, configuration, instance).get((group, kind)) for instance in instances))
    releases = (whole(item, each) for each in instances for item in configuration.resources(each.folder, HELM_RELEASE))
    charts = (each for each in releases if _chart_installs(configuration.workspace, each.item, group, kind))
    return next(chain(manifests, charts), None)


@lru_cache(maxsize=64)
def _crds(engine: Engine, configuration: Configuration, instance: Instance) -> dict[object, Expression]:
    """The resource that applies each CRD, by group and kind."""
    return {
        (text_at(each.node, "spec", "group"), text_at(each.node, "spec", "names", "kind")): resource
        for resource in (whole(item, instance) for item in configuration.resources(instance.folder, *MANIFEST_TYPES))
        for each in applied(engine, configuration, resource)
        if each.kind == _CRD
    }


def _text(workspace: Workspace, reader: Item, path: Path) -> str:
    return workspace.text(path) if "\0" not in str(path) and workspace.reaches(reader.file.folder, path) else ""


def _chart_installs(workspace: Workspace, item: Item, group: str, kind: str) -> bool:
    block, written = item.block, re.search(r'\bchart"?\s*[=:]\s*"(?:\$\{path\.\w+\}/)?([^"\n]+)"', item.text)
    if written and (metadata := _text(workspace, item, item.file.folder / written[1] / "Chart.yaml")):
        paths = (path for path in workspace.files_under(item.file.folder / written[1]) if path.match("*.y*ml"))
        marks = (_CRD, f"group: {group}", f"kind: {kind}")
        if any(all(mark in text for mark in marks) for text in map(workspace.text, paths)):
            return True
        if "dependencies" not in metadata:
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
