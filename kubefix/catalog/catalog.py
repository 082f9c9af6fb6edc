"""What the target serves."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, Release, group_of, parse_release, version_of
from kubefix.catalog.crds import Definition
from kubefix.catalog.installed.installation import Installation, Running
from kubefix.catalog.known import Nature, has_nature, known_groups, known_kinds
from kubefix.catalog.listing import Extent, Listing
from kubefix.errors import UsageError, did_you_mean

OLDEST = Release(1, 8)


class Answer(NamedTuple):
    value: bool | None = None  # None where nothing tells
    listing: Listing | None = None  # the evidence, unless a version table gave the answer


@dataclass(frozen=True)
class Catalog:
    apis: dict[tuple[str, str], Api]  # by apiVersion and kind
    newest: Release  # later dates in the table are projections
    targets: dict[str, Release] = field(default_factory=dict)  # by project
    current: Release | None = None
    listings: tuple[Listing, ...] = ()  # from the cluster and from --kinds
    is_target_given: bool = False  # then it, and no listing, decides the built-in APIs
    stated_today: dict[str, Release] = field(default_factory=dict)  # by add-on, from --current
    installation: Installation = field(default_factory=Installation)

    @property
    def target(self) -> Release:
        return self.targets[KUBERNETES]

    @cached_property
    def built_in_groups(self) -> frozenset[str]:
        return frozenset(group_of(api.api_version) for api in self.apis.values() if api.project == KUBERNETES)

    def found(self, project: str) -> Running | None:
        """The release of an add-on that the repository gives, unless `--current` or a cluster says more."""
        if project == KUBERNETES or project in self.stated_today or self._lists_all_versions:
            return None
        return self.installation.read().releases.get(project)

    def today(self, project: str) -> Release | None:
        """The release that runs, as far as the options and the repository tell. It is never past the target."""
        if project == KUBERNETES:
            return self.current
        found = self.found(project)
        release = None if self._lists_all_versions else found.release if found else self.stated_today.get(project)
        return release and min(release, self.targets.get(project, LATEST))

    def target_of(self, project: str) -> Release | None:
        return self.targets.get(project) or self.today(project)

    @cached_property
    def _lists_all_versions(self) -> bool:
        return any(each.has_all_versions and each.extent is not Extent.SOME for each in self.listings)

    def definitions(self, group: str, kind: str) -> list[list[Definition]]:
        """A kind's CRDs by their source, the most telling first: the cluster, `--kinds`, and the repository."""
        if "." not in group or group in self.built_in_groups or has_nature(Nature.TOOL, group, kind):
            return []
        live = []
        for listing in (each for each in self.listings if each.connection):
            from kubefix.catalog.cluster_crds import crd_of

            live += crd_of(listing, group, kind)
        given = [crd for each in self.listings for crd in each.crds if (crd.group, crd.kind) == (group, kind)]
        return list(filter(None, (live, given, self.installation.read().crds.get((group, kind)))))

    def api(self, api_version: str, kind: str) -> Api | None:
        return self.apis.get((api_version, kind))

    def serves(self, api_version: str, kind: str) -> bool | None:
        """None where nothing tells."""
        return self.answer(api_version, kind).value

    def answer(self, api_version: str, kind: str) -> Answer:
        """Whether the target serves an API, and on what evidence."""
        api = self.api(api_version, kind)
        if listings := self._deciding(api):
            needs = self._needs(group_of(api_version), kind)
            listed = _combined(Answer(each.serves(api_version, kind, needs), each) for each in listings)
            if listed.value is not None:
                return listed
            if api and api.project != KUBERNETES and (listing := self._implying(api)):
                return Answer(True, listing)
        target = api and self.target_of(api.project)
        return Answer(api.is_served(target)) if api and target else Answer()

    def lists_kind(self, group: str, kind: str) -> Answer:
        """Whether the cluster has a kind in any version."""
        return _combined(Answer(each.has_kind(group, kind, self._needs(group, kind)), each) for each in self.listings)

    def serves_today(self, api_version: str, kind: str) -> bool:
        """False only for an API that the release which runs today lacks, and that no cluster lists."""
        api = self.api(api_version, kind)
        if api is None or (api.project != KUBERNETES and self.answer(api_version, kind).listing):
            return True
        today = self.today(api.project)
        return today is None or api.is_served(today)

    def first_release(self, api_version: str, kind: str) -> str:
        """The oldest Kubernetes that serves a built-in API. Empty for an add-on's, and for one that all have."""
        api = self.api(api_version, kind)
        return str(api.introduced) if api and api.project == KUBERNETES and (api.introduced or OLDEST) > OLDEST else ""

    def at(self, target: Release) -> Catalog:
        """The catalog for a document that is meant for another release."""
        current = self.current if self.current and self.current <= target else None
        return replace(self, targets={**self.targets, KUBERNETES: target}, current=current, is_target_given=True)

    def _deciding(self, api: Api | None) -> list[Listing]:
        if api and api.use != "stored":
            return []
        if api is None or api.project != KUBERNETES:
            return list(self.listings)
        whole = (each for each in self.listings if each.extent is Extent.ALL and not self.is_target_given)
        return [each for each in whole if each.release in (None, self.target)]

    def _needs(self, group: str, kind: str) -> Extent:
        """The least that a source must list in full before its silence on a kind counts."""
        if group in self.built_in_groups:
            return Extent.ALL
        is_crd = group in known_groups() or any(group in each.groups for each in self.listings if each.resources)
        return Extent.CRDS if is_crd and not has_nature(Nature.AGGREGATED, group, kind) else Extent.ADD_ONS

    def _implying(self, api: Api) -> Listing | None:
        """A source that gives half of a name, where the version table leaves one way to complete it."""
        group = group_of(api.api_version)
        family = [other for other in self.apis.values() if group_of(other.api_version) == group]
        versions = {version_of(other.api_version) for other in family if other.kind == api.kind}
        if known := known_kinds().get((group, api.kind)):
            versions |= known.versions
        debuts = [other.introduced or Release(0, 0) for other in family if other.api_version == api.api_version]
        came_with_version = group not in self.built_in_groups and (api.introduced or Release(0, 0)) == min(debuts)
        for listing in self.listings:
            if len(versions) == 1 and listing.find(group, api.kind):
                return listing
            if came_with_version and api.api_version in listing.api_versions:
                return listing
        return None

    def describe(self) -> str:
        add_ons = {project: release for project, release in self.targets.items() if project != KUBERNETES}
        named = [f"{project} {release}" for project, release in sorted(add_ons.items()) if release != LATEST]
        latest = [project for project, release in sorted(add_ons.items()) if release == LATEST]
        rest = [f"{project} latest" for project in latest] if len(latest) <= 3 else ["latest add-ons"]
        origins = list(dict.fromkeys(listing.origin for listing in self.listings))
        sources = [f"kinds from {' and '.join(origins)}"] if origins else []
        return ", ".join([f"Kubernetes {self.target}", *named, *rest, *sources])


def _combined(answers: Iterable[Answer]) -> Answer:
    """Sources add up: what one of them lists is served."""
    return max(
        (answer for answer in answers if answer.value is not None), key=lambda a: bool(a.value), default=Answer()
    )


def build_catalog(
    apis: Iterable[Api],
    newest: Release,
    targets: Iterable[str],
    current: Iterable[str],
    listings: Iterable[Listing] = (),
) -> Catalog:
    """A catalog for the values of `--target` and `--current`, both of which default to the cluster's release."""
    listings, targets = tuple(listings), tuple(targets)
    running = [listing.release for listing in listings if listing.release]
    table = {(api.api_version, api.kind): api for api in apis}
    everything = {api.project: LATEST for api in table.values()} | {KUBERNETES: newest} if "latest" in targets else {}
    given = everything | _by_project("--target", (each for each in targets if each != "latest"), table, newest)
    stated = _by_project("--current", current, table, newest)
    goals = {KUBERNETES: max(running, default=newest)} | given
    for project, release in stated.items():
        if release > goals.get(project, LATEST):
            name = f"{project}=" * (project != KUBERNETES)
            raise UsageError(
                f"--current {name}{release} is newer than the target, {goals[project]}. kubefix never downgrades."
            )
    today = stated.pop(KUBERNETES, None) or (min(*running, goals[KUBERNETES]) if running else None)
    return Catalog(table, newest, goals, today, listings, KUBERNETES in given, stated)


def _by_project(
    option: str, values: Iterable[str], table: dict[tuple[str, str], Api], newest: Release
) -> dict[str, Release]:
    chosen = {}
    for value in values:
        project, _, version = value.rpartition("=")
        project, projects = project.strip().lower() or KUBERNETES, {api.project for api in table.values()}
        if project == KUBERNETES:
            furthest = max(api.removed or newest for api in table.values() if api.project == KUBERNETES)
            chosen[project] = _kubernetes_release(option, version, newest, furthest)
        elif project not in projects:
            raise UsageError(f"{option} {value}: no rule pack is named {project!r}.{did_you_mean(project, projects)}")
        elif release := parse_release(version):
            chosen[project] = release
        else:
            raise UsageError(f"{option} {value}: {version!r} is not a release such as 2.10, or latest.")
    return chosen


def _kubernetes_release(option: str, text: str, newest: Release, furthest: Release) -> Release:
    release = newest if text == "latest" else parse_release(text)
    if release is None or not OLDEST <= release <= furthest:
        add_on = "For an add-on, write NAME=VERSION."
        raise UsageError(f"{option} {text}: give a Kubernetes release from {OLDEST} to {newest}. {add_on}")
    return release
