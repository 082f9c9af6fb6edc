"""Where a CRD, and no pack, says that an object's version must change."""

import re
from typing import NamedTuple

from kubefix.catalog.apis import group_of, join_api_version, version_of
from kubefix.catalog.catalog import Catalog
from kubefix.catalog.crds import Definition
from kubefix.findings import CRD_VERSION, OWN_RULES, Remark, Safety, Severity
from kubefix.rulebook.model import Rule
from kubefix.rulebook.steps import CallAlgorithm, Step

_VERSION = re.compile(r"v(\d{1,4})(?:(alpha|beta)(\d{1,4}))?")
_NO_ORDER = ("", -1, -1)


class VersionChange(NamedTuple):
    remark: Remark
    rule: Rule | None = None
    destination: str = ""


def version_change(catalog: Catalog, api_version: str, kind: str) -> VersionChange | None:
    """The most telling source decides. If it has several CRDs for the kind, the result must suit them all."""
    group, old = group_of(api_version), version_of(api_version)
    sources = catalog.definitions(group, kind)
    crds = sources[0] if sources else []
    retiring = [crd for crd in crds if _retires(crd, old)]
    answer = catalog.answer(api_version, kind)
    if not retiring or (answer.value and answer.listing and not any(crd.serves(old) for crd in crds)):
        return None  # the CRD in the files is not the cluster's
    gone = next((crd for crd in retiring if not crd.serves(old)), None)
    crd = gone or retiring[0]
    where = f"in {crd.place}"
    state = f"is not served by its CRD {where}" if gone else f"is deprecated by its CRD {where}"
    remark = Remark(CRD_VERSION, Safety.SAFE, "", severity=Severity.REMOVED if gone else Severity.DEPRECATED)
    new = _best(catalog, crds, old, is_pressing=gone is not None)
    if new is None:
        remark.safety = Safety.MANUAL if gone else Safety.NOTE
        remark.message = f"{api_version} {state}, and no later version is served everywhere."
        remark.next_step = "Upgrade the CRD, then run kubefix again."
        return VersionChange(remark)
    destination = join_api_version(group, new)
    remark.message = f"{api_version} {state}; {destination} replaces it."
    step = Step(CallAlgorithm("fit-schema", {"sources": sources, "old": old, "new": new}))
    rule = Rule(CRD_VERSION, group, OWN_RULES[CRD_VERSION], (kind,), (api_version,), (destination,), steps=(step,))
    return VersionChange(remark, rule, destination)


def _retires(crd: Definition, name: str) -> bool:
    """A version that the CRD lacks may as well be newer than the CRD, or mistyped."""
    if version := crd.version(name):
        return version.is_deprecated or not version.is_served
    return _rank(name) != _NO_ORDER and any(each.is_served and _is_later(each.name, name) for each in crd.versions)


def _best(catalog: Catalog, crds: list[Definition], old: str, is_pressing: bool) -> str | None:
    """In the order of Kubernetes: stable before beta before alpha, and then the highest number."""

    def is_deprecated(name: str) -> bool:
        return any(version.is_deprecated for crd in crds if (version := crd.version(name)))

    def is_refused(name: str) -> bool:
        answer = catalog.answer(join_api_version(crds[0].group, name), crds[0].kind)
        return answer.listing is not None and answer.value is False

    names = [name for name, *_ in crds[0].versions if name != old and all(crd.serves(name) for crd in crds)]
    is_withdrawn = is_deprecated(old)  # unlike a version that is not served yet
    usable = [
        name
        for name in names
        if not is_refused(name)
        and (is_pressing or not is_deprecated(name))
        and (_is_later(name, old) or is_withdrawn or _rank(name) == _NO_ORDER or _rank(old) == _NO_ORDER)
    ]
    return max(sorted(usable), key=lambda name: (not is_deprecated(name), _rank(name)), default=None)


def _rank(name: str) -> tuple[str, int, int]:
    match = _VERSION.fullmatch(name)
    return (match[2] or "stable", int(match[1]), int(match[3] or 0)) if match else _NO_ORDER


def _is_later(name: str, other: str) -> bool:
    """In time, v2alpha1 comes after v1."""
    (level, major, number), (other_level, other_major, other_number) = _rank(name), _rank(other)
    return (major, level, number) > (other_major, other_level, other_number)
