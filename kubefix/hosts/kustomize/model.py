"""Kustomizations, their resources, and the patches and field paths that refer to those."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.engine import Context, Engine, Migration
from kubefix.hosts.kustomize.lookup import shown
from kubefix.plan.directives import read_directives
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, Node, Scalar, text_at


@dataclass(frozen=True)
class Origin:
    """A document of a file, or one inside a string of such a document."""

    path: Path
    document: YamlDocument
    string: Scalar | None = None
    outer: Origin | None = None
    header: YamlDocument | None = None  # a document of comments just above, whose directives count too

    def migrate(self, engine: Engine, node: Mapping, context: Context) -> Migration:
        own = [self.header, self.document] if self.header else [self.document]
        text = "".join(each.text for each in own)
        directives = read_directives(engine, text, lambda: (line for each in own for line in each.comments))
        engine, context = directives.applied_to(engine, context)
        return engine.migrate(node, context)


@dataclass(frozen=True, eq=False)
class ListedResource:
    origin: Origin
    node: Mapping
    owner: Kustomization
    entry: Node | None  # the item of `resources` that names its file


class PatchType(Enum):
    STRATEGIC_MERGE = auto()
    JSON_PATCH = auto()
    REPLACEMENT = auto()  # or a variable, with paths like spec.rules.0.host
    FIELD_SPEC = auto()  # of a transformer, with paths like spec/rules/host


@dataclass(frozen=True, eq=False)
class PatchRef:
    """A patch, which has a `body`, or field `paths`. A patch without a `target` is its own."""

    type: PatchType
    target: Mapping
    origin: Origin  # of the target and the paths
    body: Node | None = None
    body_origin: Origin | None = None
    entry: Node | None = None  # the item of the kustomization's list that brings it in
    paths: tuple[Scalar, ...] = ()
    is_late: bool = True  # it is applied after labels and names
    writes: bool = False  # at its paths
    labels: Node | None = None  # that a field spec writes

    @property
    def kind(self) -> str | None:
        return text_at(self.target, "kind") or None

    @property
    def name(self) -> str | None:
        return text_at(self.target, "name") or text_at(self.target, "metadata", "name")

    @property
    def api(self) -> tuple[str | None, str | None]:
        """The group and the version that it asks for, if it does."""
        if written := text_at(self.target, "apiVersion"):
            return group_of(written), version_of(written)
        return text_at(self.target, "group") or None, text_at(self.target, "version") or None

    def matches(self, api_version: str | None, kind: str, names: frozenset[str]) -> bool:
        """Whether it may apply, to this apiVersion or to any. Label selectors are not asked here."""
        is_api = api_version is None or all(map(fits, self.api, (group_of(api_version), version_of(api_version))))
        return is_api and fits(self.kind, kind) and (self.name in names or any(fits(self.name, n) for n in names))


def fits(pattern: str | None, value: str) -> bool:
    if pattern is None or pattern == value:
        return True
    try:
        # A repeated group could take any time to match, so it is taken to fit.
        return re.search(r"\)[*+{]", pattern) is not None or re.fullmatch(pattern, value) is not None
    except re.error:
        return False


@dataclass(eq=False)
class Kustomization:
    origin: Origin
    root: Mapping
    resources: list[ListedResource] = field(default_factory=list)
    bases: list[Kustomization] = field(default_factory=list)
    components: list[Kustomization] = field(default_factory=list)
    refs: list[PatchRef] = field(default_factory=list)  # in the order in which they apply
    unread: list[Path] = field(default_factory=list)  # broken files, which may hold more patches
    images: list[Node] = field(default_factory=list)
    gitops: Mapping | None = None  # the Flux or Argo CD object that it is part of
    is_certain: bool = True  # that such an object's source is this repository

    @property
    def is_component(self) -> bool:
        return text_at(self.root, "kind") == "Component"

    def __str__(self) -> str:
        if self.gitops:
            return f"the {text_at(self.gitops, 'kind')} in {shown(self.origin.path)}"
        return f"the kustomization in {shown(self.origin.path.parent)}/"
