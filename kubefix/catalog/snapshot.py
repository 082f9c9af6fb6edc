"""The file that `kubefix snapshot` writes. docs/clusters.md describes it."""

import json
from typing import Any

from kubefix.catalog.apis import group_of, version_of
from kubefix.catalog.listing import Extent, Listing, Resource, merged
from kubefix.errors import UsageError

MARK = "kubefix_snapshot"
FORMAT_VERSION = 1


def write_snapshot(listing: Listing) -> str:
    served: dict[str, dict[str, str]] = {}
    for api_version, resource in listing.served():
        served.setdefault(api_version, {})[resource.kind] = resource.plural
    data = {
        MARK: FORMAT_VERSION,
        "kubernetes": listing.server_version,
        "served": served,
        "unavailable": sorted(listing.failed),
    }
    return json.dumps(data, indent=2, sort_keys=True) + "\n"


def read_snapshot(data: dict[str, Any], origin: str) -> Listing:
    version, served, failed = data[MARK], data.get("served"), data.get("unavailable", [])
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UsageError(f"{origin}: snapshot format {version} is newer than this kubefix reads. Upgrade kubefix.")
    is_sound = (
        version == FORMAT_VERSION
        and isinstance(data.get("kubernetes"), str)
        and isinstance(served, dict)
        and all(isinstance(kinds, dict) and _are_texts(kinds.values()) for kinds in served.values())
        and isinstance(failed, list)
        and _are_texts(failed)
    )
    if not is_sound:
        raise UsageError(f"{origin}: the snapshot is damaged. Write it again with `kubefix snapshot`.")
    resources = merged(
        Resource(group_of(api_version), kind, plural, frozenset([version_of(api_version)]))
        for api_version, kinds in data["served"].items()
        for kind, plural in kinds.items()
    )
    return Listing(origin, Extent.ALL, resources, True, failed=frozenset(failed), server_version=data["kubernetes"])


def _are_texts(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)
