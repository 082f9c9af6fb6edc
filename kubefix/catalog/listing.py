"""What one source says that a cluster serves, and what it cannot tell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kubefix.catalog.apis import KUBERNETES, Release, group_of, join_api_version, parse_release, version_of
from kubefix.catalog.crds import Definition, UnusedSource

if TYPE_CHECKING:
    from kubefix.catalog.connection import Connection

LIVE = "the cluster"


class Resource(NamedTuple):
    """One kind of one group. A source may give only the kind or only the plural, and no versions."""

    group: str
    kind: str
    plural: str = ""
    versions: frozenset[str] = frozenset()
    provider: str = ""  # the project that has it, or the file that defines it

    @property
    def is_built_in(self) -> bool:
        return self.provider == KUBERNETES

    def is_named(self, kind: str) -> bool:
        if self.kind:
            return self.kind == kind
        word = kind.lower()
        endings = (("", "s"), ("", "es"), ("y", "ies"), ("s", "s"), ("is", "es"), ("ex", "ices"), ("f", "ves"))
        return any(word.endswith(old) and word.removesuffix(old) + new == self.plural for old, new in endings)


class Extent(Enum):
    """What a source lists in full, so that absence from it means something."""

    SOME = auto()
    CRDS = auto()
    ADD_ONS = auto()  # aggregated APIs too
    ALL = auto()


@dataclass(frozen=True)
class Listing:
    origin: str  # `LIVE`, or a file's name
    extent: Extent
    resources: tuple[Resource, ...] = ()
    has_all_versions: bool = False  # of each resource; `kubectl api-resources` gives the preferred one
    api_versions: frozenset[str] = frozenset()  # from a source that names no kinds
    failed: frozenset[str] = frozenset()  # the apiVersions whose discovery failed
    server_version: str = ""
    crds: tuple[Definition, ...] = ()
    faults: tuple[UnusedSource, ...] = ()
    connection: Connection | None = field(default=None, compare=False)  # to read more, if it is live
    namespace: str = ""  # of the objects that name none, where that is known

    @property
    def is_live(self) -> bool:
        return self.origin == LIVE

    @property
    def title(self) -> str:
        """For the start of a sentence."""
        return self.origin.replace("the ", "The ", 1) if self.origin.startswith("the ") else self.origin

    @property
    def release(self) -> Release | None:
        return parse_release(self.server_version)

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset((*self._by_group, *map(group_of, self.api_versions | self.failed)))

    @cached_property
    def _by_group(self) -> dict[str, list[Resource]]:
        groups = defaultdict(list)
        for resource in self.resources:
            groups[resource.group].append(resource)
        return dict(groups)

    def find(self, group: str, kind: str) -> Resource | None:
        return next((resource for resource in self._by_group.get(group, ()) if resource.is_named(kind)), None)

    def has_kind(self, group: str, kind: str, needs: Extent) -> bool | None:
        """Whether any version is served. `needs` is the least extent of a source that would list it."""
        if self.find(group, kind):
            return True
        if self.extent.value < needs.value or group in map(group_of, self.api_versions | self.failed):
            return None
        # A CRD's plural is its author's choice, so one that starts like the kind may be it.
        stem = kind.lower()[:-3]
        plurals = (resource.plural for resource in self._by_group.get(group, ()) if not resource.kind)
        return None if any(p.startswith(stem) and abs(len(p) - len(kind)) <= 3 for p in plurals) else False

    def serves(self, api_version: str, kind: str, needs: Extent) -> bool | None:
        group = group_of(api_version)
        resource = self.find(group, kind)
        if resource and version_of(api_version) in resource.versions:
            return True
        if api_version in self.failed or api_version in self.api_versions:
            return None
        if resource:
            return False if self.has_all_versions else None
        if self.api_versions or self.has_all_versions:
            return False if self.extent.value >= needs.value else None
        return self.has_kind(group, kind, needs)

    def served(self) -> list[tuple[str, Resource]]:
        """Each resource under each of its apiVersions."""
        return [(join_api_version(r.group, version), r) for r in self.resources for version in r.versions]


def merged(resources: Iterable[Resource]) -> tuple[Resource, ...]:
    """One resource for each kind, with the versions of all its rows."""
    by_name: dict[tuple[str, str], Resource] = {}
    for resource in resources:
        name = resource.group, resource.kind or resource.plural
        first = by_name.setdefault(name, resource)
        by_name[name] = first._replace(versions=first.versions | resource.versions)
    return tuple(by_name[name] for name in sorted(by_name))
