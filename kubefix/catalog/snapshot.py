"""The file that `kubefix snapshot` writes. docs/reference/clusters.md describes it."""

import json
from collections.abc import Iterable
from typing import Any

from kubefix.catalog.apis import group_of, version_of
from kubefix.catalog.crds import Definition, Version
from kubefix.catalog.listing import Extent, Listing, Resource, merged
from kubefix.errors import UsageError

MARK = "kubefix_snapshot"
FORMAT_VERSION = 2
_FLAGS = ("served", "deprecated", "storage")


def write_snapshot(listing: Listing, crds: Iterable[Definition]) -> str:
    served: dict[str, dict[str, str]] = {}
    for api_version, resource in listing.served():
        served.setdefault(api_version, {})[resource.kind] = resource.plural
    data = {
        MARK: FORMAT_VERSION,
        "kubernetes": listing.server_version,
        "served": served,
        "unavailable": sorted(listing.failed),
    }
    # One line for each CRD: indented, their schemas would be several times as large.
    lines = sorted(f"\n    {json.dumps(crd.name)}: {_compact(_written(crd))}" for crd in crds)
    head = json.dumps(data, indent=2, sort_keys=True).removesuffix("\n}")
    return head + ',\n  "crds": {' + ",".join(lines) + "\n  " * bool(lines) + "}\n}\n"


def _compact(data: object) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def _written(crd: Definition) -> dict[str, Any]:
    versions = {
        name: {**dict(zip(_FLAGS, flags, strict=True)), "schema": crd.schemas.get(name)}
        for name, *flags in crd.versions
    }
    return {"kind": crd.kind, "webhook": crd.has_webhook, "stored": sorted(crd.stored), "versions": versions}


def read_snapshot(data: dict[str, Any], origin: str) -> Listing:
    version, served, failed = data[MARK], data.get("served"), data.get("unavailable", [])
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UsageError(f"{origin}: snapshot format {version} is newer than this kubefix reads. Upgrade kubefix.")
    crds = data.get("crds", {})
    is_sound = (
        version in (1, FORMAT_VERSION)
        and isinstance(data.get("kubernetes"), str)
        and isinstance(served, dict)
        and all(isinstance(kinds, dict) and _are_texts(kinds.values()) for kinds in served.values())
        and isinstance(failed, list)
        and _are_texts(failed)
        and isinstance(crds, dict)
        and all(map(_is_crd, crds.values()))
    )
    if not is_sound:
        raise UsageError(f"{origin}: the snapshot is damaged. Write it again with `kubefix snapshot`.")
    resources = merged(
        Resource(group_of(api_version), kind, plural, frozenset([version_of(api_version)]))
        for api_version, kinds in data["served"].items()
        for kind, plural in kinds.items()
    )
    return Listing(
        origin,
        Extent.ALL,
        resources,
        has_all_versions=True,
        failed=frozenset(failed),
        server_version=data["kubernetes"],
        crds=tuple(_read(name, crd, origin) for name, crd in crds.items()),
    )


def _read(name: str, crd: dict[str, Any], origin: str) -> Definition:
    plural, _, group = name.partition(".")
    versions = tuple(Version(name, *(each[flag] for flag in _FLAGS)) for name, each in crd["versions"].items())
    schemas = {name: each["schema"] for name, each in crd["versions"].items() if each.get("schema")}.copy
    return Definition(group, crd["kind"], plural, versions, origin, 0, crd["webhook"], tuple(crd["stored"]), schemas)


def _is_crd(crd: Any) -> bool:
    types = {"kind": str, "webhook": bool, "stored": list, "versions": dict}
    return (
        isinstance(crd, dict)
        and all(isinstance(crd.get(key), kind) for key, kind in types.items())
        and _are_texts(crd["stored"])
        and all(
            isinstance(each, dict) and all(isinstance(each.get(flag), bool) for flag in _FLAGS)
            for each in crd["versions"].values()
        )
    )


def _are_texts(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)
