"""Reads the Ingresses of a run, and the objects around them, as they are deployed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kubefix.engine.engine import Engine
from kubefix.findings import INGRESS_NGINX
from kubefix.hosts.ingress_nginx.annotations import row_of, table
from kubefix.hosts.ingress_nginx.model import GATEWAY_API, Deployed, Ingress, NoRoute, at, strings
from kubefix.hosts.ingress_nginx.protected import ProtectedIngress, protected_ingresses
from kubefix.hosts.kustomize.builds import Build
from kubefix.hosts.kustomize.built import built_resources
from kubefix.hosts.kustomize.lookup import NAMES, objects_in, values_under
from kubefix.hosts.manifests.reading import read_documents
from kubefix.plan.directives import read_directives
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import plain
from kubefix.workspace.source import Unreadable
from kubefix.workspace.workspace import Workspace, absolute

_GROUPS = {
    **dict.fromkeys(("Ingress", "IngressClass"), ("networking.k8s.io", "extensions")),
    **dict.fromkeys(("Gateway", "HTTPRoute", "ReferenceGrant"), (GATEWAY_API,)),
    **dict.fromkeys(("Service", "Namespace", "ConfigMap"), ("",)),
}
_WORTH_PARSING = re.compile(
    r"""nginx|\bkind["']?: *["']?(Ingress|Gateway|HTTPRoute|ReferenceGrant|Service\b|Namespace)"""
)
_BY_OUTPUT = "Convert the output: kustomize build DIR | kubefix rewrite - --select ingress-nginx"


@dataclass
class ObjectsAround:
    by_kind: dict[str, list[Deployed]] = field(default_factory=lambda: defaultdict(list))
    ingresses: list[Ingress] = field(default_factory=list)  # of ingress-nginx
    templates: dict[Path, bool] = field(default_factory=dict)  # files to search, and whether their Ingresses were read
    excused: set[YamlDocument] = field(default_factory=set)
    protected: list[ProtectedIngress] = field(default_factory=list)  # in charts and values
    protections: list[tuple[Path, str]] = field(default_factory=list)  # in the controller's own settings


def read_objects(engine: Engine, workspace: Workspace) -> ObjectsAround:
    """Also from the rest of the repository, since another Ingress of the same host changes what one does."""
    given = {absolute(path): path for path in workspace.found.files}
    roots = {workspace.git_root(folder) for folder in {path.parent for path in given}}
    around = {absolute(path): path for root in roots if root for path in workspace.walk(root)}
    built, objects = built_resources(workspace, frozenset(_GROUPS)), ObjectsAround()
    settings: dict[str, str] = {}
    for real, path in (around | given).items():
        is_manifest = path.name.endswith((".yaml", ".yml", ".json")) or path in workspace.found.named
        if not is_manifest or real in built.others or not _WORTH_PARSING.search(text := workspace.text(path)):
            continue
        in_chart = (workspace.is_file(each.parent / "Chart.yaml") for each in real.parents if each.name == "templates")
        count = len(objects.by_kind["Ingress"])
        with suppress(ParseError, Unreadable):
            documents = [] if any(in_chart) or path.name in NAMES else list(read_documents(workspace.read(path)))
            objects.excused.update(_excused(engine, documents))
            for document in documents:
                for key, value in _controller_settings(plain(document.root)) if "nginx" in text else ():
                    if key in table()["global-protections"] and value not in ("", "false", "0"):
                        objects.protections.append((path, key))
                    if key in (winning := table()["global-settings"]) and settings.get(key) != winning[key]:
                        settings[key] = value
                for node in objects_in(document.root):
                    data, builds = plain(node), built.resources.get((real, document.start + node.start), {})
                    if str(data["apiVersion"]).rpartition("/")[0] in _GROUPS.get(str(data["kind"]), ()):
                        objects.by_kind[data["kind"]].append(Deployed(data, path, document, node, builds))
        if real in given and path.name not in NAMES:
            objects.templates[path] = len(objects.by_kind["Ingress"]) > count
    classes = {each.name: each.data for each in objects.by_kind["IngressClass"]}
    variants = (variant for each in objects.by_kind["Ingress"] for variant in _variants(each))
    objects.ingresses = [replace(each, settings=settings) for each in variants if _is_nginx(each, classes)]
    if objects.ingresses:
        files = [real if workspace.is_file(real) else path for real, path in (around | given).items()]
        objects.protected += protected_ingresses(workspace, files, set(built.others))
    return objects


def _excused(engine: Engine, documents: list[YamlDocument]) -> Iterator[YamlDocument]:
    """A directive may stand in a document of comments just above."""
    is_excused = False
    for document in documents:
        is_excused |= INGRESS_NGINX in read_directives(engine, document.text, document.comments.copy).ignored
        if is_excused:
            yield document
        is_excused &= document.is_empty


def _variants(written: Deployed) -> Iterator[Ingress]:
    """An Ingress that overlays change gets routes in each of them, since their patches would not reach a shared one."""
    whole = Ingress(written.data, written.path, written.document, written.node, written.builds)
    if all(_routing(data) == _routing(whole.data) and not _unread(build) for build, data in whole.builds.items()):
        yield whole
        return
    for build, data in whole.builds.items():
        owner = build.kustomization
        if data is None:
            continue
        variant = replace(
            whole, data=data if isinstance(data, dict) else whole.data, builds={build: data}, overlay=build
        )
        hits_routes = any(ref.body and not ref.kind for ref in build.refs)
        is_unknown = not isinstance(data, dict) or _unread(build) or "-written" in str(_routing(data))
        if is_unknown or hits_routes or owner.gitops:
            message = f"A route cannot follow what {owner} does to it."
            variant.obstacle = NoRoute(message, "an overlay", next_step=_BY_OUTPUT)
        yield variant


def _unread(build: Build) -> bool:
    return any(each.kustomization.unread for each in build.chain())


def _routing(data: Any) -> object:
    annotations = strings(data, "metadata", "annotations")
    own = {key: value for key, value in annotations.items() if row_of(key) or key.endswith("ingress.class")}
    return at(data, "metadata", "name"), own, _without_nulls(at(data, "spec"))


def _without_nulls(data: Any) -> Any:
    return {k: _without_nulls(v) for k, v in data.items() if v is not None} if isinstance(data, dict) else data


def _is_nginx(ingress: Ingress, classes: dict[str, Any]) -> bool:
    has_annotation = any(key.startswith(table()["prefix"]) for key in ingress.annotations)
    if ingress.class_name in classes:
        return bool(at(classes[ingress.class_name], "spec", "controller") == table()["controller"])
    if ingress.class_name:
        return "nginx" in ingress.class_name or (
            has_annotation and not re.match(table()["other-classes"], ingress.class_name)
        )
    return has_annotation or any(
        at(each, "spec", "controller") == table()["controller"]
        and strings(each, "metadata", "annotations").get("ingressclass.kubernetes.io/is-default-class") == "true"
        for each in classes.values()
    )


def _controller_settings(data: Any) -> Iterator[tuple[str, str]]:
    """In the controller's ConfigMap, or in the values of its chart."""
    configs = [at(each, "config") for each in values_under(data, "controller")]
    if at(data, "kind") == "ConfigMap" and "nginx" in str(at(data, "metadata")):
        configs.append(at(data, "data"))
    defaults = {key: table()["defaults"].get(key, "") for key in table()["global-settings"]}
    return ((key, value.lower()) for each in configs if each for key, value in (defaults | strings(each)).items())
