"""Finds the CRDs whose `status.storedVersions` will block an upgrade: the server refuses a CRD that drops one."""

import json
from collections.abc import Iterator
from typing import Any

from kubefix.catalog.apis import LATEST, group_of, join_api_version
from kubefix.catalog.known import storage_migrator
from kubefix.cluster.live import LiveCluster, found
from kubefix.findings import STORED_VERSION, Finding, Remark, Safety, Severity


def blocking(cluster: LiveCluster, crd: dict[str, Any]) -> Iterator[Finding]:
    name, spec = crd["metadata"]["name"], crd["spec"]
    versions = {version["name"]: version for version in spec.get("versions") or ()}
    storage = next((name for name, version in versions.items() if version.get("storage")), "")
    for stored in crd.get("status", {}).get("storedVersions") or ():
        api_version = join_api_version(spec["group"], stored)
        if remark := _remark(cluster, api_version, spec["names"]["kind"], versions.get(stored, {})):
            remark.subject = f"CustomResourceDefinition/{name}"
            remark.message = f"status.storedVersions lists {stored}. {remark.message}"
            migrator = storage_migrator(cluster.engine.naming.names.provider(spec["group"], spec["names"]["kind"]))
            remark.next_step = _steps(cluster, name, stored, storage, migrator)
            yield found(f"crds/{name}", remark, api_version=api_version)


def _remark(cluster: LiveCluster, api_version: str, kind: str, version: dict[str, Any]) -> Remark | None:
    catalog = cluster.engine.catalog
    api = catalog.api(api_version, kind)
    if not cluster.is_selected(api.project if api else ""):
        return None
    family = (
        each
        for each in catalog.apis.values()
        if (group_of(each.api_version), each.kind) == (group_of(api_version), kind)
    )
    # A CRD that goes away whole is not upgraded.
    if api and api.removed and any(not each.is_removed(api.removed) for each in family):
        release = f"{api.project} {api.removed}" if api.removed != LATEST else f"A later {api.project}"
        message = f"The cluster will refuse the CRD of {release}, which drops that version."
        if api.project in catalog.targets and api.is_removed(catalog.targets[api.project]):
            return Remark(STORED_VERSION, Safety.MANUAL, message, severity=Severity.REMOVED)
        return Remark(STORED_VERSION, Safety.NOTE if version.get("storage") else Safety.MANUAL, message)
    if version.get("storage"):
        return None
    is_leaving = version.get("deprecated") or not version.get("served")
    message = "The cluster will refuse a CRD that drops that version."
    return Remark(STORED_VERSION, Safety.MANUAL if is_leaving else Safety.NOTE, message)


def _steps(cluster: LiveCluster, crd: str, stored: str, storage: str, migrator: str) -> str:
    if stored == storage:
        return "First upgrade to a release that stores a newer version and still has this one, then check again."
    patch = json.dumps({"status": {"storedVersions": [storage]}}, separators=(",", ":"))
    read, write, tell = (
        cluster.command("kubectl", *words)
        for words in (
            ("get", crd, "-A", "-o", "json"),
            ("replace", "-f", "-"),
            ("patch", "crd", crd, "--subresource=status", "--type=merge", "-p", patch),
        )
    )
    own = f" `{cluster.command(*migrator.split())}` does both." * bool(migrator)
    return f"Write each object again: `{read} | {write}`. If that succeeds, run `{tell}`.{own}"
