"""Reads the files of a Kustomize tree into its model."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.objects import is_object, map_objects
from kubefix.plan.embedded import embedded_documents
from kubefix.plan.kustomize.layout import NAMES, RESOURCES, resolve, strings
from kubefix.plan.kustomize.model import Aim, Form, Kustomization, Resource, Site
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar, Sequence, text_at
from kubefix.tree.paths import parse_path, select


def nodes(root: Node, *paths: str) -> Iterator[Node]:
    return (entry.value for path in paths for entry in select(root, parse_path(path), lenient=True))


def _mappings(root: Node, *paths: str) -> Iterator[Mapping]:
    return (node for node in nodes(root, *paths) if isinstance(node, Mapping))


def _scalars(root: Node, *paths: str) -> tuple[Scalar, ...]:
    return tuple(node for node in nodes(root, *paths) if isinstance(node, Scalar) and isinstance(node.value, str))


class Reader:
    def __init__(self, documents: dict[Path, list[YamlDocument]]) -> None:
        self._documents = documents
        self.kustomizations: dict[Path, Kustomization] = {}
        for path in documents:
            for site in self._sites(path)[:1] if path.name in NAMES else ():
                if isinstance(site.document.root, Mapping):
                    self.kustomizations[path] = Kustomization(site, site.document.root)
        for kustomization in self.kustomizations.values():
            self._fill(kustomization)

    def patch(self, site: Site, entry: Node, is_late: bool = False) -> Iterator[Aim]:
        """The aims of one item of a list of patches."""
        target = entry.get("target") if isinstance(entry, Mapping) else None
        source = (
            (entry.get("path") or entry.get("patch") or entry.get("jsonOp")) if isinstance(entry, Mapping) else entry
        )
        source = entry if is_object(entry) and text_at(entry, "apiVersion") != "builtin" else source
        bodies = [(each, each.document.root) for each in self._file_or_text(site, source)]
        for body_site, body in [(site, source)] if isinstance(source, Collection) else bodies:
            if isinstance(target, Mapping) and isinstance(body, Collection):
                form = Form.OPERATIONS if isinstance(body, Sequence) else Form.MERGE
                yield Aim(form, target, site, body, body_site, entry, is_late=is_late)
            elif isinstance(body, Mapping) and is_object(body):
                yield Aim(Form.MERGE, body, body_site, body, body_site, entry)

    def _sites(self, path: Path | None) -> list[Site]:
        documents = self._documents.get(path, []) if path else []
        return [Site(path, document) for document in documents if path and not document.is_empty]

    def _file_or_text(self, site: Site, source: Node | None) -> list[Site]:
        if path := resolve(site.path.parent, text_at(source)):
            return self._sites(path)
        return [
            Site(site.path, each, source, site) for each in embedded_documents(source) if isinstance(source, Scalar)
        ]

    def _fill(self, kustomization: Kustomization) -> None:
        site, root = kustomization.site, kustomization.root
        for name in (name for field in RESOURCES for name in strings(root, field)):
            path = resolve(site.path.parent, name)
            if path and (other := self.kustomizations.get(path)):
                (kustomization.components if other.is_component else kustomization.bases).append(other)
            else:
                kustomization.resources += (
                    each for part in self._sites(path) for each in _resources(part, kustomization)
                )
        aims = kustomization.aims
        aims += (
            aim for entry in nodes(root, "patchesStrategicMerge[]", "patches[]") for aim in self.patch(site, entry)
        )
        aims += (aim for entry in nodes(root, "patchesJson6902[]") for aim in self.patch(site, entry, is_late=True))
        aims += self._replacements(site, root)
        for variable in _mappings(root, "vars[]"):
            paths = _scalars(variable, "fieldref.fieldpath", "fieldref.fieldPath", "fieldRef.fieldPath")
            aims += (Aim(Form.FIELDS, each, site, paths=paths) for each in _mappings(variable, "objref"))
        aims += (aim for fields in nodes(root, "labels[].fields") for aim in _field_specs(site, fields))
        for source in nodes(root, "configurations[]", "transformers[]"):
            for each in self._file_or_text(site, source):
                aims += self._configuration(each)

    def _configuration(self, site: Site) -> Iterator[Aim]:
        root = site.document.root
        if not is_object(root):
            yield from _field_specs(site, root)
        elif text_at(root, "apiVersion") == "builtin":
            yield from (aim for specs in nodes(root, "fieldSpecs") for aim in _field_specs(site, specs))
            yield from self._replacements(site, root)
            yield from self.patch(site, root, is_late=True)

    def _replacements(self, site: Site, root: Node) -> Iterator[Aim]:
        for entry in _mappings(root, "replacements[]"):
            files = self._sites(resolve(site.path.parent, text_at(entry, "path")))
            found = [(each, node) for each in files for node in _mappings(each.document.root, ".", "[]")]
            for home, replacement in found or [(site, entry)]:
                for source in _mappings(replacement, "source"):
                    yield Aim(Form.FIELDS, source, home, paths=_scalars(source, "fieldPath"))
                for target in _mappings(replacement, "targets[]"):
                    paths = _scalars(target, "fieldPaths[]")
                    yield from (Aim(Form.FIELDS, each, home, paths=paths) for each in _mappings(target, "select"))
                    yield from (Aim(Form.FIELDS, each, home) for each in _mappings(target, "reject[]"))


def _resources(site: Site, owner: Kustomization) -> list[Resource]:
    found = []

    def collect(node: Mapping, _: str) -> Mapping:
        if not isinstance(node.get("items"), Sequence):
            found.append(Resource(site, node, owner))
        return node

    map_objects(site.document.root, (), collect)
    return found


def _field_specs(site: Site, node: Node) -> Iterator[Aim]:
    if isinstance(node, Mapping) and any(text_at(node, key) for key in ("kind", "group", "version")):
        yield Aim(Form.FIELDS, node, site, paths=_scalars(node, "path"), separator="/")
    for entry in node.entries if isinstance(node, Collection) else ():
        yield from _field_specs(site, entry.value)
