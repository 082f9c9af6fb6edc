"""Finds the name that a mistyped apiVersion or kind was meant to be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kubefix.catalog.apis import group_of, join_api_version, version_of
from kubefix.catalog.known import Nature, has_nature
from kubefix.catalog.listing import Resource
from kubefix.catalog.names import Names
from kubefix.catalog.slips import (
    GUESS,
    MISTAKE,
    PLAUSIBLE_VERSION,
    SLIP,
    group_cost,
    may_be_chosen,
    one_slip,
    word_cost,
)

_FOR_NO_GROUP = {"", "core", "core.k8s.io", "api", "k8s", "k8s.io", "kubernetes", "kubernetes.io"}
_LAST_VERSION = re.compile(r"v\d+(?:(?:alpha|beta)\d+)?(?=\W*$)")
_CLEAR_LEAD = 0.5


@dataclass(frozen=True)
class Candidate:
    api_version: str
    kind: str
    cost: float
    resource: Resource
    doubt: str = ""  # a sentence on why the likeness is no proof


def suggest(names: Names, api_version: str, kind: str) -> list[Candidate]:
    """Nothing for a name that may be right, one candidate if it wins clearly, and otherwise the best first."""
    group, version = group_of(api_version), version_of(api_version)
    if not group and version in names.groups:
        group, version = version, ""
    if names.is_real_group(group):
        found = list(_within_group(names, group, version, kind))
        if found and not found[0].cost:
            return []
        if group in names.catalog.built_in_groups:
            found += _for_built_in_group(names, group, version, kind, bool(found))
    else:
        found = [_doubted(names, group, each) for each in _in_other_groups(names, group, version, kind)]
    if api_version.count("/") != 1 or not (names.is_real_group(group) or found):
        found += _misplaced_slash(names, api_version, kind)
    is_right = any((each.api_version, each.kind) == (api_version, kind) for each in found)
    return [] if is_right else _ranked(names, found)


def is_listed(names: Names, candidate: Candidate) -> bool:
    """Whether the target is known to have the candidate, as far as its sources can tell."""
    catalog, name = names.catalog, (candidate.api_version, candidate.kind)
    if candidate.resource.is_built_in:
        return True
    served = catalog.serves(*name)
    if served is not None:
        return served
    has_version = version_of(candidate.api_version) in candidate.resource.versions
    if has_version and any(candidate.api_version in listing.api_versions for listing in catalog.listings):
        return True
    return bool(catalog.lists_kind(candidate.resource.group, candidate.kind).value)


def _ranked(names: Names, found: list[Candidate]) -> list[Candidate]:
    def is_absent(candidate: Candidate) -> bool:
        return not is_listed(names, candidate)

    best: dict[tuple[str, str], Candidate] = {}
    newest_first = sorted(found, key=lambda each: (version_of(each.api_version), each.api_version), reverse=True)
    for candidate in sorted(newest_first, key=lambda each: (each.cost, is_absent(each))):
        best.setdefault((candidate.api_version, candidate.kind), candidate)
    ranked = list(best.values())
    close = [each for each in ranked if each.cost < ranked[0].cost + _CLEAR_LEAD]
    return close if not close or is_absent(close[0]) else [each for each in close if not is_absent(each)]


def _within_group(names: Names, group: str, version: str, kind: str) -> Iterator[Candidate]:
    """The group is right. Yields one candidate of no cost if the rest is right too, or may be."""
    resources = names.in_group(group)
    named = next((resource for resource in resources if resource.is_named(kind)), None)
    if named and (version in named.versions or _may_exist(names, named, version)):
        yield Candidate(join_api_version(group, version), kind, 0, named)
    elif named:
        yield from _versioned(names, named, version, kind, 0)
    elif not any(resource.kind == kind for resource in names.with_kind(kind)):
        for resource in resources:
            cost = _kind_cost(kind, resource)
            if cost is not None:
                yield from _versioned(names, resource, version, resource.kind, cost)


def _may_exist(names: Names, resource: Resource, version: str) -> bool:
    """Whether a later or earlier release may have a version that no source gives."""
    if not resource.versions:
        return True
    if not resource.is_built_in:
        return PLAUSIBLE_VERSION.fullmatch(version) is not None
    apis = (names.catalog.api(join_api_version(resource.group, each), resource.kind) for each in resource.versions)
    is_maturing = "v1" not in resource.versions and any(
        api and not api.is_removed(names.catalog.newest) for api in apis
    )
    return is_maturing and PLAUSIBLE_VERSION.fullmatch(version) is not None


def _kind_cost(written: str, resource: Resource) -> float | None:
    if not resource.kind:
        return None
    is_plural = Resource("", "", written.lower()).is_named(resource.kind)
    if resource.is_built_in:
        return word_cost(written, resource.kind) or (MISTAKE if is_plural else None)
    # An add-on's own kinds may differ by as little as an X in front, or a number.
    is_sibling = f"X{resource.kind}" == written or f"X{written}" == resource.kind
    if is_sibling or re.sub(r"\d", "0", written) == re.sub(r"\d", "0", resource.kind):
        return None
    return one_slip(written, resource.kind) or (MISTAKE if is_plural else None)


def _versioned(names: Names, resource: Resource, version: str, kind: str, cost: float) -> Iterator[Candidate]:
    """A resource under the written version, or else under those that it may stand for."""
    costs: dict[str, float | None] = {version: 0}
    if version not in resource.versions and not _may_exist(names, resource, version):
        costs = {each: word_cost(version, each) for each in sorted(resource.versions)}
        if not any(costs.values()) and (not version or PLAUSIBLE_VERSION.fullmatch(version)):
            served = [each for each in costs if names.catalog.serves(join_api_version(resource.group, each), kind)]
            costs = dict.fromkeys(served or costs, GUESS)
    is_refused = resource.is_built_in or names.catalog.serves(join_api_version(resource.group, version), kind) is False
    for each, extra in costs.items():
        if extra is not None and each:
            doubt = "A CRD may name its versions freely." if extra and not is_refused else ""
            if extra == GUESS and len(resource.versions) > 1:
                doubt = "The fields may be those of another version."
            yield Candidate(join_api_version(resource.group, each), kind, cost + extra, resource, doubt)


def _for_built_in_group(names: Names, group: str, version: str, kind: str, has_rivals: bool) -> Iterator[Candidate]:
    """Kubernetes' own groups take no CRDs, so a kind that one of them lacks belongs elsewhere."""
    for candidate in _in_other_groups(names, group, version, kind):
        if not group:
            yield candidate
        elif not has_rivals or names.catalog.serves(candidate.api_version, candidate.kind):
            yield replace(candidate, doubt=f"{group} is a real group, so the fields may have to change too.")


def _in_other_groups(names: Names, group: str, version: str, kind: str) -> Iterator[Candidate]:
    for resource in names.with_kind(kind):
        if resource.group == group or _is_legacy(resource):
            continue
        kind_cost = one_slip(kind, resource.kind) or 0
        cost = group_cost(group, resource.group)
        has_version = version in resource.versions or not resource.versions
        if cost is not None:
            yield from _versioned(names, resource, version, resource.kind, cost + kind_cost)
        elif group.lower() in _FOR_NO_GROUP and has_version:
            yield Candidate(join_api_version(resource.group, version), resource.kind, MISTAKE + kind_cost, resource)
        elif resource.is_built_in and _cannot_be_custom(names, group):
            for candidate in _versioned(names, resource, version, resource.kind, GUESS + kind_cost):
                yield replace(candidate, doubt="Nothing but the kind points there.")


def _is_legacy(resource: Resource) -> bool:
    """An add-on's kind without a group, as in early OpenShift. Nobody means that today."""
    return not resource.group and not resource.is_built_in


def _cannot_be_custom(names: Names, group: str) -> bool:
    """A CRD's group has a dot."""
    return group in names.catalog.built_in_groups or (group.isalnum() and group.islower())


def _misplaced_slash(names: Names, api_version: str, kind: str) -> Iterator[Candidate]:
    """`appsv1`, `apps.v1` and `app/sv1`, whose parts cannot be compared one by one."""
    last = _LAST_VERSION.search(api_version.replace("/", ""))
    for resource in names.with_kind(kind):
        versions = resource.versions | ({last[0]} if last and _may_exist(names, resource, last[0]) else set())
        if resource.kind != kind or _is_legacy(resource):
            continue
        for version in versions:
            name = join_api_version(resource.group, version)
            if one_slip(api_version.strip(), name) is not None:
                yield Candidate(name, kind, SLIP if version in resource.versions else MISTAKE, resource)


def _doubted(names: Names, group: str, candidate: Candidate) -> Candidate:
    """Says where the written group may be a real one that no table has, or a typo of one whose kinds are unknown."""
    real, kind = candidate.resource.group, candidate.kind
    is_chosen = group not in _FOR_NO_GROUP and may_be_chosen(group, candidate.resource)
    if is_chosen or has_nature(Nature.FAMILY, group, kind):
        return replace(candidate, doubt=f"{group} may be a real group: a former name, a sibling or someone's own.")
    if candidate.cost <= SLIP or candidate.resource.is_built_in:
        return candidate
    for other in sorted(names.groups):
        if one_slip(group, other) and other != real and not names.in_group(other):
            return replace(candidate, doubt=f"The real group {other} is closer still.")
    return candidate
