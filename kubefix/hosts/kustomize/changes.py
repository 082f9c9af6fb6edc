"""The changes that families make to the documents of a tree."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from kubefix.hosts.kustomize.carriers import carried_by
from kubefix.hosts.kustomize.checks import with_nulls
from kubefix.hosts.kustomize.families import Family
from kubefix.hosts.kustomize.follow import Swaps, swapped
from kubefix.hosts.kustomize.model import Site
from kubefix.plan.documents import written
from kubefix.plan.embedded import with_roots
from kubefix.tree.dump import to_yaml
from kubefix.tree.nodes import Collection, Entry, Mapping, Node, Scalar, Sequence, build, text_at


@dataclass
class Changes:
    swaps: Swaps = field(default_factory=dict)
    sites: dict[Site, None] = field(default_factory=dict)  # those that change, in order
    dropped: set[Node] = field(default_factory=set)  # items of a kustomization's lists
    patches: dict[Site, list[Node]] = field(default_factory=lambda: defaultdict(list))  # new items of `patches`

    @classmethod
    def of(cls, family: Family) -> Changes:
        changes = cls()
        for node, (resource, migration) in family.migrations.items():
            # A carrier converts last, since that may turn its patches into strings.
            if not carried_by(resource.node):
                changes._swap(resource.site, node, migration.node)
        for follower in family.followers:
            aim = follower.aim
            for old, new in follower.swaps.items():
                site = aim.body_site if aim.body_site and _holds(aim.body, old) else aim.selector_site
                changes._swap(site, old, new)
        for body, (aim, nulls) in family.nulls.items():
            assert aim.body_site is not None
            changes._swap(aim.body_site, body, with_nulls(swapped(body, changes.swaps), nulls))
        for (kustomization, kind, name), nulls in family.new_patches.items():
            versions = (text_at(m.node, "apiVersion") for r, m in family.migrations.values() if r.kind == kind)
            patch = to_yaml({"apiVersion": next(versions), "kind": kind, "metadata": {"name": name}, **nulls})
            changes.patches[kustomization.site].append(build({"target": {"kind": kind, "name": name}, "patch": patch}))
            changes.sites[kustomization.site] = None
        return changes

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(site.path for site in self.sites))

    def add(self, other: Changes) -> None:
        self.swaps |= other.swaps
        self.sites |= other.sites
        self.dropped |= other.dropped
        for site, patches in other.patches.items():
            self.patches[site] += patches

    def root(self, site: Site) -> Node:
        """A document's new tree. Raises `Unwritable` if a patch in one of its strings cannot be edited."""
        strings: dict[Scalar, list[Site]] = defaultdict(list)
        for inner in self.sites:
            if inner.outer == site and inner.string and not any(_holds(node, inner.string) for node in self.dropped):
                strings[inner.string].append(inner)
        if site not in self.sites and not strings:
            return site.document.root
        texts: Swaps = {
            old: with_roots(old, [(each.document, self.root(each)) for each in sites]) for old, sites in strings.items()
        }
        root = swapped(_without(site.document.root, self.dropped), {**self.swaps, **texts})
        if isinstance(root, Mapping) and self.patches.get(site):
            own = root.get("patches")
            own = own if isinstance(own, Sequence) else Sequence()
            added = (Entry(None, patch) for patch in self.patches[site])
            return root.with_field("patches", own.with_entries((*own.entries, *added)))
        return root

    def verify(self) -> None:
        """Raises `Unwritable`."""
        for site in dict.fromkeys(site.outer or site for site in self.sites):
            written(site.document, self.root(site))

    def _swap(self, site: Site, old: Node, new: Node) -> None:
        if new is not old:
            self.swaps[old] = new
            self.sites[site] = None


def _holds(outer: Node | None, node: Node) -> bool:
    return outer is node or (isinstance(outer, Collection) and any(_holds(e.value, node) for e in outer.entries))


def _without(root: Node, dropped: set[Node]) -> Node:
    """A kustomization without some items of its lists. An emptied list of resources stays, as Kustomize needs one."""
    if not dropped or not isinstance(root, Mapping):
        return root
    entries = []
    for entry in root.entries:
        items = entry.value
        if isinstance(items, Sequence) and items.entries:
            items = items.with_entries(item for item in items.entries if item.value not in dropped)
            if not items.entries and entry.key != "resources":
                continue
        entries.append(entry.with_value(items))
    return root.with_entries(entries)
