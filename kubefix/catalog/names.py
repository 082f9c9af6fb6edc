"""Every name that is known to exist, from all sources."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property

from kubefix.catalog.apis import group_of, version_of
from kubefix.catalog.catalog import Catalog
from kubefix.catalog.known import Nature, has_nature, known_groups, known_kinds
from kubefix.catalog.listing import Resource, merged
from kubefix.catalog.local import LocalCrds

_PLACEHOLDER = re.compile(r"[$<>{}%@*()\0]|__|\.\.\.|[A-Z]{2}_[A-Z]{2}|^\s*$|.{300}")


class Names:
    def __init__(self, catalog: Catalog, local: LocalCrds) -> None:
        self.catalog = catalog
        self.local = local

    def is_exempt(self, api_version: str, kind: str) -> bool:
        """Whether a name is a placeholder, or of a sort that no table or cluster can vouch for."""
        group = group_of(api_version)
        return (
            any(map(_PLACEHOLDER.search, (api_version, kind)))
            or any(has_nature(nature, group, kind) for nature in (Nature.TOOL, Nature.USER_DEFINED))
            or (kind.endswith("List") and self.find(group, kind.removesuffix("List")) is not None)
        )

    def is_real_group(self, group: str) -> bool:
        return group in self.groups or has_nature(Nature.AGGREGATED, group, "") or group in self.local.groups

    def find(self, group: str, kind: str) -> Resource | None:
        """The kind with every version that a table or a listing gives. The files are not searched."""
        return next((resource for resource in self._by_group.get(group, ()) if resource.is_named(kind)), None)

    def in_group(self, group: str) -> tuple[Resource, ...]:
        local = self.local.in_group(group) if group not in self.catalog.built_in_groups else []
        return merged([*self._by_group.get(group, ()), *local])

    def with_kind(self, kind: str) -> tuple[Resource, ...]:
        """The kind in every group that has it, whatever its letter case."""
        listed = self._by_kind.get(kind.lower(), [])
        plurals = (Resource(r.group, kind, r.plural) for r in self._by_kind.get("", ()) if r.is_named(kind))
        return merged([*listed, *self.local.with_kind(kind), *plurals])

    def provider(self, group: str, kind: str) -> str:
        """The project that has a kind, or that has all the others of its group. Empty if unknown."""
        resource = self.find(group, kind)
        projects = {other.provider for other in self._by_group.get(group, ()) if other.provider}
        return resource.provider if resource and resource.provider else projects.pop() if len(projects) == 1 else ""

    @cached_property
    def groups(self) -> frozenset[str]:
        listed = (group for listing in self.catalog.listings for group in listing.groups)
        return known_groups() | {*listed, *(group_of(api_version) for api_version, _ in self.catalog.apis)}

    @cached_property
    def _resources(self) -> tuple[Resource, ...]:
        tabled = (
            Resource(group_of(api.api_version), api.kind, "", frozenset([version_of(api.api_version)]), api.project)
            for api in self.catalog.apis.values()
            if api.use != "config"
        )
        listed = (resource for listing in self.catalog.listings for resource in listing.resources)
        return merged([*known_kinds().values(), *tabled, *listed])

    @cached_property
    def _by_group(self) -> dict[str, list[Resource]]:
        groups = defaultdict(list)
        for resource in self._resources:
            groups[resource.group].append(resource)
        return groups

    @cached_property
    def _by_kind(self) -> dict[str, list[Resource]]:
        kinds = defaultdict(list)
        for resource in self._resources:
            kinds[resource.kind.lower()].append(resource)
        return kinds
