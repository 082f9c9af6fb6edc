"""Reads the files of a tree into kustomizations."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.objects import is_object
from kubefix.hosts.kustomize.gitops import PATCHES, overlays_of
from kubefix.hosts.kustomize.layout import ALTERATIONS, RESOURCES, Tree, resolve
from kubefix.hosts.kustomize.lookup import NAMES, mappings, nodes, objects_in, strings
from kubefix.hosts.kustomize.model import Kustomization, ListedResource, Origin, PatchRef, PatchType
from kubefix.hosts.manifests.reading import read_documents
from kubefix.plan.embedded import embedded_documents
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar, Sequence, build, plain, text_at
from kubefix.workspace.source import Unreadable
from kubefix.workspace.workspace import Workspace


class TreeReader:
    def __init__(self, workspace: Workspace, tree: Tree) -> None:
        self.workspace = workspace
        self.documents: dict[Path, list[YamlDocument]] = {}
        self.errors: dict[Path, ParseError | Unreadable] = {}
        self._by_path: dict[Path | None, Kustomization] = {}
        for path in tree.files:
            try:
                self.documents[path] = list(read_documents(workspace.read(path)))
            except (ParseError, Unreadable) as error:
                self.errors[path] = error
            for origin in self.origins(path)[:1] if path.name in NAMES else ():
                if isinstance(origin.document.root, Mapping):
                    self._by_path[path] = Kustomization(origin, origin.document.root)
        for kustomization in self._by_path.values():
            self._fill(kustomization)
        origins = (origin for path in self.documents for origin in self.origins(path))
        self.kustomizations = [*self._by_path.values(), *(k for origin in origins for k in self._gitops(origin, tree))]

    def origins(self, path: Path | None) -> list[Origin]:
        documents = self.documents.get(path, []) if path else []
        headers = [None, *(each if each.is_empty else None for each in documents)]
        pairs = zip(documents, headers, strict=False)
        return [Origin(path, each, header=header) for each, header in pairs if path and not each.is_empty]

    def file(self, origin: Origin, name: str | None) -> Path | None:
        return resolve(self.workspace, origin.path.parent, name)

    def patches(self, origin: Origin, entry: Node, is_late: bool = False) -> Iterator[PatchRef]:
        """An item of a list of patches is a patch itself, or else names or holds its patches."""
        source: Node | None = entry
        target = entry.get("target") if isinstance(entry, Mapping) else None
        if isinstance(entry, Mapping) and not (is_object(entry) and text_at(entry, "apiVersion") != "builtin"):
            source = entry.get("path") or entry.get("patch") or entry.get("jsonOp")
        bodies = [(each, each.document.root) for each in self._file_or_text(origin, source)]
        for home, body in [(origin, source)] if isinstance(source, Collection) else bodies:
            if isinstance(target, Mapping) and isinstance(body, Collection):
                form = PatchType.JSON_PATCH if isinstance(body, Sequence) else PatchType.STRATEGIC_MERGE
                yield PatchRef(form, target, origin, body, home, entry, is_late=is_late)
            elif isinstance(body, Mapping) and is_object(body):
                yield PatchRef(PatchType.STRATEGIC_MERGE, body, home, body, home, entry, is_late=False)

    def _file_or_text(self, origin: Origin, source: Node | None) -> list[Origin]:
        if not isinstance(source, Scalar):
            return []
        inline = (Origin(origin.path, document, source, origin) for document in embedded_documents(source))
        return self.origins(path) if (path := self.file(origin, text_at(source))) else list(inline)

    def _fill(self, kustomization: Kustomization) -> None:
        origin, root = kustomization.origin, kustomization.root
        for entry in nodes(root, *RESOURCES):
            self._include(kustomization, self.file(origin, text_at(entry)), entry)
        kustomization.images += nodes(root, "images[]", "imageTags[]")
        for each in (each for source in nodes(root, "transformers[]") for each in self._file_or_text(origin, source)):
            kustomization.images += nodes(each.document.root, "imageTag")
        kustomization.refs += self._refs(origin, root)
        paths = (self.file(origin, name) for name in strings(root, *ALTERATIONS))
        kustomization.unread += (path for path in paths if path and path not in self.documents)

    def _gitops(self, origin: Origin, tree: Tree) -> Iterator[Kustomization]:
        """A Flux or Argo CD object is an overlay on each folder that it builds, or on nothing if none is here."""
        for overlay in (each for node in objects_in(origin.document.root) for each in overlays_of(node)):
            root = _as_kustomization(overlay.settings)
            refs = list(self._refs(origin, root))
            builds, is_certain = tree.overlays.get((origin.path, origin.document.start + root.start), ([[]], True))
            is_read = {ref.entry for ref in refs}.issuperset(nodes(root, *PATCHES))
            for paths in builds:
                each = Kustomization(origin, root, refs=refs, gitops=overlay.node, is_certain=is_certain)
                each.images += nodes(root, "images[]")
                each.unread += [origin.path] if not is_read or any(nodes(overlay.node, "spec.templatePatch")) else []
                for path in paths:
                    self._include(each, path, None)
                yield each

    def _include(self, kustomization: Kustomization, path: Path | None, entry: Node | None) -> None:
        if other := self._by_path.get(path):
            (kustomization.components if other.is_component else kustomization.bases).append(other)
            return
        for origin in self.origins(path):
            kustomization.resources += (
                ListedResource(origin, n, kustomization, entry) for n in objects_in(origin.document.root)
            )

    def _refs(self, origin: Origin, root: Node) -> Iterator[PatchRef]:
        for key in PATCHES:
            for entry in nodes(root, key):
                yield from self.patches(origin, entry, is_late=key == "patchesJson6902[]")
        yield from self._replacements(origin, root)
        for variable in mappings(root, "vars[]"):
            paths = _scalars(variable, "fieldref.fieldpath", "fieldref.fieldPath", "fieldRef.fieldPath")
            yield from (
                PatchRef(PatchType.REPLACEMENT, each, origin, paths=paths) for each in mappings(variable, "objref")
            )
        for entry in mappings(root, "labels[]"):
            yield from _field_specs(origin, entry.get("fields"), entry.get("pairs"))
        for source in nodes(root, "configurations[]", "transformers[]"):
            for each in self._file_or_text(origin, source):
                config = each.document.root
                if not is_object(config):
                    yield from _field_specs(each, config)
                elif isinstance(config, Mapping) and text_at(config, "apiVersion") == "builtin":
                    yield from _field_specs(each, config.get("fieldSpecs"), config.get("labels"))
                    yield from self._replacements(each, config)
                    yield from self.patches(each, config, is_late=True)

    def _replacements(self, origin: Origin, root: Node) -> Iterator[PatchRef]:
        for entry in mappings(root, "replacements[]"):
            files = self.origins(self.file(origin, text_at(entry, "path")))
            found = [(each, node) for each in files for node in mappings(each.document.root, ".", "[]")]
            for home, replacement in found or [(origin, entry)]:
                for source in mappings(replacement, "source"):
                    yield PatchRef(PatchType.REPLACEMENT, source, home, paths=_scalars(source, "fieldPath"))
                for target in mappings(replacement, "targets[]"):
                    for each in mappings(target, "select"):
                        yield PatchRef(
                            PatchType.REPLACEMENT, each, home, paths=_scalars(target, "fieldPaths[]"), writes=True
                        )
                    yield from (PatchRef(PatchType.REPLACEMENT, each, home) for each in mappings(target, "reject[]"))


def _scalars(root: Node, *paths: str) -> tuple[Scalar, ...]:
    return tuple(node for node in nodes(root, *paths) if isinstance(node, Scalar) and isinstance(node.value, str))


def _as_kustomization(settings: Mapping) -> Mapping:
    """Argo CD can keep its `commonLabels` out of selectors."""
    if plain(settings.get("labelWithoutSelector")) is not True:
        return settings
    labels = {"pairs": settings.get("commonLabels"), "includeTemplates": settings.get("labelIncludeTemplates")}
    return settings.without("commonLabels").with_field("labels", build([labels]))


def _field_specs(origin: Origin, node: Node | None, labels: Node | None = None) -> Iterator[PatchRef]:
    if isinstance(node, Mapping) and any(text_at(node, key) for key in ("kind", "group", "version", "path")):
        yield PatchRef(PatchType.FIELD_SPEC, node, origin, paths=_scalars(node, "path"), writes=True, labels=labels)
    if isinstance(node, Collection):
        for entry in node.entries:
            yield from _field_specs(origin, entry.value, labels)
