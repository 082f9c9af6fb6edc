"""Gives each document its own entry when `patchesStrategicMerge` becomes `patches`, for a Kustomize that needs it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from kubefix.catalog.apis import parse_release
from kubefix.engine.engine import Engine, Migration
from kubefix.hosts.kustomize.layout import resolve
from kubefix.hosts.kustomize.model import Kustomization, Site
from kubefix.hosts.kustomize.patching import behaviour
from kubefix.plan.documents import Rewrite, withheld
from kubefix.plan.embedded import embedded_documents
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Entry, Mapping, Scalar, Sequence, entries_of, text_at

_FIELD = "patchesStrategicMerge"
_SEPARATOR = re.compile(r"^---[ \t]*", re.MULTILINE)


@dataclass
class Splitter:
    engine: Engine
    kustomizations: list[Kustomization]
    documents: dict[Path, list[YamlDocument]]
    given: set[Path]
    inlined: dict[Site, list[Path]] = field(default_factory=dict)  # the files that new entries replace

    def migrate(
        self,
        site: Site,
        node: Mapping,
        migrate: Callable[[Mapping], Migration],
        rewrites: Callable[[Path, list[YamlDocument]], list[Rewrite]],
    ) -> Migration:
        migration, listed = migrate(node), node.get(_FIELD)
        if not isinstance(listed, Sequence) or migration.node.get(_FIELD):
            return migration
        files = []
        for entry in entries_of(listed):
            path = resolve(site.path.parent, text_at(entry.value))
            documents = self.documents.get(path, []) if path else embedded_documents(entry.value)
            if not self._must_split([each for each in documents if not each.is_empty]):
                continue
            texts = [each.text for each in documents]
            if path:
                results = {each.document: each for each in rewrites(path, documents)}
                if not self._may_inline(site, path, list(results.values())):
                    cause = f"Under `patches`, this Kustomize fails on the several documents of {path.name}."
                    return withheld(node, migration, cause, "Give each document a file, then run kubefix again.")
                texts = [results[each].text if each in results else each.text for each in documents]
                files.append(path)
            first, *rest = map(Scalar, _patches(documents, texts))
            listed = listed.swapping(entry, entry.with_value(first), *(Entry(None, each) for each in rest))
        self.inlined[site] = files
        return migrate(node.with_field(_FIELD, listed))

    def _must_split(self, patches: list[YamlDocument]) -> bool:
        deletes = any(text_at(each.root, "$patch") == "delete" for each in patches)
        fixed_in = parse_release(behaviour()["several-deletes" if deletes else "several-patches"])
        release = self.engine.router.releases("kustomize")[0]
        return len(patches) > 1 and not (release and fixed_in and release >= fixed_in)

    def _may_inline(self, site: Site, path: Path, rewrites: list[Rewrite]) -> bool:
        """Not a file that others use, that is left with findings, or that holds secrets."""
        users = {k.site for k in self.kustomizations for aim in k.aims if aim.body_site and aim.body_site.path == path}
        remarks = [remark for each in rewrites for visit in each.visits for remark in visit.migration.remarks]
        remarks += (remark for each in rewrites for remark in each.remarks)
        is_secret = any(text_at(r.root, "kind") == "Secret" or text_at(r.root, "sops", "mac") for r in rewrites)
        return users == {site} and path in self.given and not is_secret and all(each.fixed for each in remarks)


def _patches(documents: list[YamlDocument], texts: list[str]) -> list[str]:
    """A document of comments alone stays with its neighbour."""
    patches, pending = [], ""
    for document, text in zip(documents, texts, strict=True):
        pending += _SEPARATOR.sub("", text).replace("\r\n", "\n").strip("\n") + "\n"
        if not document.is_empty:
            patches.append(pending.lstrip("\n"))
            pending = ""
    return [*patches[:-1], (patches[-1] + pending).rstrip("\n") + "\n"]
