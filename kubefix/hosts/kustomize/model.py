"""The objects of a Kustomize tree, and the things that aim at them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.objects import api_of
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, Node, Scalar, text_at


@dataclass(frozen=True)
class Site:
    """A document of a file, or one inside a string of such a document."""

    path: Path
    document: YamlDocument
    string: Scalar | None = None
    outer: Site | None = None


@dataclass(frozen=True, eq=False)
class Resource:
    site: Site
    node: Mapping
    owner: Kustomization

    @property
    def api(self) -> tuple[str, str]:
        return api_of(self.node)

    @property
    def kind(self) -> str:
        return self.api[1]


class Form(Enum):
    MERGE = auto()  # a strategic merge patch
    OPERATIONS = auto()  # a JSON patch
    REFERENCE = auto()  # a replacement or a variable, with paths like spec.rules.0.host
    FIELD_SPEC = auto()  # of a transformer, with paths like spec/rules/host

    @property
    def is_patch(self) -> bool:
        return self in (Form.MERGE, Form.OPERATIONS)


@dataclass(frozen=True, eq=False)
class Aim:
    """`selector` says which objects it is for: a `target`, or else the patch itself."""

    form: Form
    selector: Mapping
    selector_site: Site
    body: Node | None = None
    body_site: Site | None = None
    entry: Node | None = None  # the item of the kustomization's list that brings it in
    paths: tuple[Scalar, ...] = ()
    is_late: bool = False  # a patch that is applied after labels and names
    writes: bool = False  # at its paths
    labels: Node | None = None  # that a field spec writes

    @property
    def kind(self) -> str | None:
        return text_at(self.selector, "kind") or None

    @property
    def api(self) -> tuple[str | None, str | None]:
        """The group and the version that it asks for, if it does."""
        if written := text_at(self.selector, "apiVersion"):
            return group_of(written), version_of(written)
        return text_at(self.selector, "group") or None, text_at(self.selector, "version") or None

    def matches(self, api_version: str, kind: str, names: frozenset[str]) -> bool:
        """Whether it may apply. Label selectors are not asked here."""
        asked = zip(self.api, (group_of(api_version), version_of(api_version)), strict=True)
        return all(fits(pattern, value) for pattern, value in asked) and self.names(kind, names)

    def names(self, kind: str, names: frozenset[str]) -> bool:
        name = text_at(self.selector, "name") or text_at(self.selector, "metadata", "name")
        return fits(self.kind, kind) and any(fits(name, each) for each in names)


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
    site: Site
    root: Mapping
    resources: list[Resource] = field(default_factory=list)
    bases: list[Kustomization] = field(default_factory=list)
    components: list[Kustomization] = field(default_factory=list)
    aims: list[Aim] = field(default_factory=list)  # in the order in which they apply
    unread: list[Path] = field(default_factory=list)  # broken files, which may hold more aims
    images: list[tuple[Site, Node]] = field(default_factory=list)  # its overrides
    is_partial: bool = False  # some of its resources are out of sight
    carrier: Mapping | None = None  # the Flux or Argo CD object that it is part of
    is_certain: bool = True  # that a carrier's path means this repository

    @property
    def is_component(self) -> bool:
        return text_at(self.root, "kind") == "Component"
