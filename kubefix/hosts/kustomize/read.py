"""Reads the files of a Kustomize tree into its model."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.objects import is_object
from kubefix.hosts.kustomize.carriers import PATCHES, Place, carried_by, nodes, objects_in
from kubefix.hosts.kustomize.layout import ALTERATIONS, NAMES, RESOURCES, Overlay, resolve, strings
from kubefix.hosts.kustomize.model import Aim, Form, Kustomization, Resource, Site
from kubefix.plan.embedded import embedded_documents
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar, Sequence, build, plain, text_at


def _mappings(root: Node, *paths: str) -> Iterator[Mapping]:
    return (node for node in nodes(root, *paths) if isinstance(node, Mapping))


def _scalars(root: Node, *paths: str) -> tuple[Scalar, ...]:
    return tuple(node for node in nodes(root, *paths) if isinstance(node, Scalar) and isinstance(node.value, str))


class Reader:
    def __init__(self, documents: dict[Path, list[YamlDocument]]) -> None:
        self._documents = documents
        self.kustomizations: dict[Path, Kustomization] = {}
        for path in documents:
            sites = self._sites(path)
            if path.name in NAMES and sites and isinstance(root := sites[0].document.root, Mapping):
                self.kustomizations[path] = Kustomization(sites[0], root)
        for kustomization in self.kustomizations.values():
            self._fill(kustomization)

    def carried(self, overlays: dict[Place, Overlay]) -> Iterator[Kustomization]:
        """Each carrier as an overlay on each folder that it builds, or on nothing if those are out of sight."""
        for site in (site for path in self._documents for site in self._sites(path)):
            for carrier in (each for node in objects_in(site.document.root) for each in carried_by(node)):
                place = site.path, site.document.start + carrier.settings.start
                overlay, root = overlays.get(place, Overlay([[]], is_certain=True)), _as_kustomization(carrier.settings)
                entries = list(nodes(root, *PATCHES))
                aims = list(self._aims(site, root))
                for paths in overlay.builds:
                    each = Kustomization(site, root, aims=aims, carrier=carrier.node, is_certain=overlay.is_certain)
                    each.images += ((site, image) for image in nodes(root, "images[]"))
                    if set(entries) - {aim.entry for aim in aims} or any(nodes(carrier.node, "spec.templatePatch")):
                        each.unread.append(site.path)
                    for path in paths:
                        self._include(each, path)
                    yield each

    def patch(self, site: Site, entry: Node, is_late: bool = False) -> Iterator[Aim]:
        """The aims of one item of a list of patches."""
        target = entry.get("target") if isinstance(entry, Mapping) else None
        for body_site, body in self._bodies(site, entry):
            if isinstance(target, Mapping) and isinstance(body, Collection):
                form = Form.OPERATIONS if isinstance(body, Sequence) else Form.MERGE
                yield Aim(form, target, site, body, body_site, entry, is_late=is_late)
            elif isinstance(body, Mapping) and is_object(body):
                yield Aim(Form.MERGE, body, body_site, body, body_site, entry)

    def _bodies(self, site: Site, entry: Node) -> list[tuple[Site, Node]]:
        """An item is a patch itself, or else names or holds its patches."""
        source: Node | None = entry
        is_patch = is_object(entry) and text_at(entry, "apiVersion") != "builtin"
        if isinstance(entry, Mapping) and not is_patch:
            source = entry.get("path") or entry.get("patch") or entry.get("jsonOp")
        if isinstance(source, Collection):
            return [(site, source)]
        return [(each, each.document.root) for each in self._file_or_text(site, source)]

    def _sites(self, path: Path | None) -> list[Site]:
        if path is None:
            return []
        return [Site(path, document) for document in self._documents.get(path, []) if not document.is_empty]

    def _file_or_text(self, site: Site, source: Node | None) -> list[Site]:
        if path := resolve(site.path.parent, text_at(source)):
            return self._sites(path)
        if not isinstance(source, Scalar):
            return []
        return [Site(site.path, document, source, site) for document in embedded_documents(source)]

    def _fill(self, kustomization: Kustomization) -> None:
        site, root = kustomization.site, kustomization.root
        for name in strings(root, *RESOURCES):
            self._include(kustomization, resolve(site.path.parent, name))
        kustomization.is_partial |= any(nodes(root, "helmCharts[]", "helmChartInflationGenerator[]", "generators[]"))
        kustomization.images += ((site, image) for image in nodes(root, "images[]", "imageTags[]"))
        for each in (each for source in nodes(root, "transformers[]") for each in self._file_or_text(site, source)):
            kustomization.images += ((each, image) for image in nodes(each.document.root, "imageTag"))
        kustomization.aims += self._aims(site, root)
        paths = (resolve(site.path.parent, name) for name in strings(root, *ALTERATIONS))
        kustomization.unread += (path for path in paths if path and path not in self._documents)

    def _include(self, kustomization: Kustomization, path: Path | None) -> None:
        if path and (other := self.kustomizations.get(path)):
            (kustomization.components if other.is_component else kustomization.bases).append(other)
            return
        kustomization.is_partial |= path not in self._documents
        for site in self._sites(path):
            found = (node for node in objects_in(site.document.root) if not isinstance(node.get("items"), Sequence))
            kustomization.resources += (Resource(site, node, kustomization) for node in found)

    def _aims(self, site: Site, root: Node) -> Iterator[Aim]:
        for entry in nodes(root, "patchesStrategicMerge[]", "patches[]"):
            yield from self.patch(site, entry)
        for entry in nodes(root, "patchesJson6902[]"):
            yield from self.patch(site, entry, is_late=True)
        yield from self._replacements(site, root)
        for variable in _mappings(root, "vars[]"):
            paths = _scalars(variable, "fieldref.fieldpath", "fieldref.fieldPath", "fieldRef.fieldPath")
            yield from (Aim(Form.REFERENCE, each, site, paths=paths) for each in _mappings(variable, "objref"))
        for entry in _mappings(root, "labels[]"):
            yield from _field_specs(site, entry.get("fields"), entry.get("pairs"))
        for source in nodes(root, "configurations[]", "transformers[]"):
            for each in self._file_or_text(site, source):
                yield from self._configuration(each)

    def _configuration(self, site: Site) -> Iterator[Aim]:
        root = site.document.root
        if not is_object(root):
            yield from _field_specs(site, root)
        elif isinstance(root, Mapping) and text_at(root, "apiVersion") == "builtin":
            yield from _field_specs(site, root.get("fieldSpecs"), root.get("labels"))
            yield from self._replacements(site, root)
            yield from self.patch(site, root, is_late=True)

    def _replacements(self, site: Site, root: Node) -> Iterator[Aim]:
        for entry in _mappings(root, "replacements[]"):
            files = self._sites(resolve(site.path.parent, text_at(entry, "path")))
            found = [(each, node) for each in files for node in _mappings(each.document.root, ".", "[]")]
            for home, replacement in found or [(site, entry)]:
                for source in _mappings(replacement, "source"):
                    yield Aim(Form.REFERENCE, source, home, paths=_scalars(source, "fieldPath"))
                for target in _mappings(replacement, "targets[]"):
                    paths = _scalars(target, "fieldPaths[]")
                    for each in _mappings(target, "select"):
                        yield Aim(Form.REFERENCE, each, home, paths=paths, writes=True)
                    yield from (Aim(Form.REFERENCE, each, home) for each in _mappings(target, "reject[]"))


def _as_kustomization(settings: Mapping) -> Mapping:
    """Argo CD can keep its `commonLabels` out of selectors."""
    if plain(settings.get("labelWithoutSelector")) is not True:
        return settings
    labels = {"pairs": settings.get("commonLabels"), "includeTemplates": settings.get("labelIncludeTemplates")}
    return settings.without("commonLabels").with_field("labels", build([labels]))


def _field_specs(site: Site, node: Node | None, labels: Node | None = None) -> Iterator[Aim]:
    if isinstance(node, Mapping) and any(text_at(node, key) for key in ("kind", "group", "version", "path")):
        yield Aim(Form.FIELD_SPEC, node, site, paths=_scalars(node, "path"), writes=True, labels=labels)
    if isinstance(node, Collection):
        for entry in node.entries:
            yield from _field_specs(site, entry.value, labels)
