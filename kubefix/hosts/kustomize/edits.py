"""The edits to a tree's documents, as nodes that replace others."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from kubefix.hosts.kustomize.model import Kustomization, Origin
from kubefix.plan.embedded import with_roots
from kubefix.tree.nodes import Collection, Node, Scalar

Swaps = dict[Node, Node]
NewPatches = dict[tuple[Kustomization, str, str], Node]  # by the kind and the name that they are for


def swapped(node: Node, swaps: Swaps) -> Node:
    """A tree with nodes replaced, also within their replacements."""
    node = swaps.get(node, node)
    if not isinstance(node, Collection) or not swaps:
        return node
    return node.with_entries([entry.with_value(swapped(entry.value, swaps)) for entry in node.entries])


@dataclass
class Edits:
    swaps: Swaps = field(default_factory=dict)
    # The documents of files that change, each with those of its inline documents that do.
    origins: dict[Origin, set[Origin]] = field(default_factory=lambda: defaultdict(set))

    def replace(self, origin: Origin, swaps: Swaps) -> None:
        if swaps := {old: new for old, new in swaps.items() if new is not old}:
            self.swaps |= swaps
            self.origins[origin.outer or origin].update([origin] if origin.outer else [])

    def add(self, other: Edits) -> None:
        self.swaps |= other.swaps
        for origin, inline in other.origins.items():
            self.origins[origin] |= inline

    def root(self, origin: Origin) -> Node:
        """A document's new tree. Raises `Unwritable` if a patch in one of its strings cannot be edited."""
        if origin not in self.origins:
            return origin.document.root
        strings: dict[Scalar | None, list[Origin]] = defaultdict(list)
        for inner in self.origins[origin]:
            strings[inner.string].append(inner)
        texts: Swaps = {
            old: with_roots(old, [(each.document, swapped(each.document.root, self.swaps)) for each in inline])
            for old, inline in strings.items()
            if old
        }
        return swapped(swapped(origin.document.root, self.swaps), texts)
