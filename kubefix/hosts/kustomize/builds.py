"""Follows each resource through the kustomizations that use it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from kubefix.engine.objects import api_of
from kubefix.hosts.kustomize.model import Kustomization, ListedResource, PatchRef
from kubefix.tree.nodes import Node, text_at


@dataclass(frozen=True, eq=False)
class Build:
    """A resource as it leaves one kustomization."""

    resource: ListedResource
    kustomization: Kustomization
    base: Build | None  # as it arrives
    refs: tuple[PatchRef, ...]  # of this kustomization, that may apply
    names: frozenset[str]  # a patch may use any that the resource ever had
    old_name: str
    name: str
    is_whole: bool  # not a component's share in another build

    def chain(self) -> Iterator[Build]:
        """This one, and then those below it."""
        build: Build | None = self
        while build:
            yield build
            build = build.base


class Builds:
    def __init__(self, kustomizations: list[Kustomization]) -> None:
        self.kustomizations = kustomizations
        self.by_resource: dict[Node, list[Build]] = defaultdict(list)  # each after its base
        self.by_kustomization: dict[Kustomization, list[Build]] = defaultdict(list)
        self.by_ref: dict[PatchRef, list[Build]] = defaultdict(list)
        self._used = {other for each in kustomizations for other in (*each.bases, *each.components)}
        for each in _bases_first(kustomizations):
            if not (each.is_component and each in self._used):
                self._add(each, [], ())

    def final(self, node: Node) -> list[Build]:
        """A resource's builds by the kustomizations that no other one uses."""
        return [each for each in self.by_resource[node] if each.kustomization not in self._used]

    def _add(self, owner: Kustomization, arriving: list[Build], entered: tuple[Kustomization, ...]) -> list[Build]:
        arriving = arriving + [each for base in owner.bases for each in self.by_kustomization[base]]
        for resource in owner.resources:
            name = text_at(resource.node, "metadata", "name") or ""
            arriving.append(Build(resource, owner, None, (), frozenset({name}), name, name, is_whole=False))
        for component in owner.components:
            if component not in entered:
                arriving = self._add(component, arriving, (*entered, component))
        prefix, suffix = (text_at(owner.root, key) or "" for key in ("namePrefix", "nameSuffix"))
        builds = []
        for base in arriving:
            name = prefix + base.name + suffix
            names = base.names if name in base.names else base.names | {name}
            refs = tuple(ref for ref in owner.refs if ref.matches(*api_of(base.resource.node), names))
            builds.append(build := Build(base.resource, owner, base, refs, names, base.name, name, not entered))
            for index in (self.by_resource[base.resource.node], *(self.by_ref[ref] for ref in refs)):
                index.append(build)
        self.by_kustomization[owner] += builds
        return builds


def _bases_first(kustomizations: list[Kustomization]) -> Iterator[Kustomization]:
    """Without recursion, as a chain of overlays may be long. A cycle ends where it closes."""
    pending, seen = [(each, False) for each in reversed(kustomizations)], set()
    while pending:
        each, is_ready = pending.pop()
        if is_ready:
            yield each
        elif each not in seen:
            seen.add(each)
            pending += [(each, True), *((other, False) for other in (*each.bases, *each.components))]
