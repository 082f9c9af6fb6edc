"""Finds the live objects that somebody writes through an outdated API.

The server answers in whichever version it is asked for, so only `managedFields` and kubectl's annotation tell.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from kubefix.catalog.apis import KUBERNETES
from kubefix.catalog.connection import StatusError, resource_path
from kubefix.catalog.listing import Resource
from kubefix.catalog.transport import json_object
from kubefix.cluster.live import LiveCluster, found, preferred_version, refused, unread
from kubefix.findings import Finding, Remark, Safety

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_KUBECTL = "kubectl-client-side-apply"
# These are upgraded with the cluster.
_CONTROL_PLANE = re.compile(
    r"kube-(?:apiserver|controller-manager|scheduler)$|kubelet$|api-priority-and-fairness-|k3s$"
)
_HELM = re.compile(r"helm|Go-http-client", re.IGNORECASE)
_SHORT_LIVED = "Event"


def outdated_resources(cluster: LiveCluster) -> list[Resource]:
    """Those that have, or once had, an API which is outdated on the target."""
    stored = (api for api in cluster.engine.book.apis if api.use == "stored" and api.kind != _SHORT_LIVED)
    live = (api for api in stored if api.project != KUBERNETES or api.removed)
    homes = {
        resource
        for api in live
        if (resource := cluster.home(api.api_version, api.kind))
        and cluster.engine.router.route(api.api_version, api.kind)
    }
    return sorted(homes, key=lambda resource: (resource.group, resource.kind))


def undiscovered(cluster: LiveCluster) -> Iterator[Finding]:
    known = {api.api_version for api in cluster.engine.book.apis}
    for api_version in sorted(cluster.listing.failed & known):
        yield unread(
            f"objects/{api_version}", f"The objects of {api_version}", "its discovery failed", "Run kubefix again."
        )


class Objects:
    """Reads metadata only."""

    def __init__(self, cluster: LiveCluster, releases: Collection[tuple[str, str]]) -> None:
        self._cluster, self._releases = cluster, releases
        self._seen: set[str] = set()  # two groups may serve one object
        self.count = 0

    def findings(self, resource: Resource) -> Iterator[Finding]:
        api_version, namespace = preferred_version(resource), self._cluster.namespace
        name = f"{resource.plural}.{resource.group}".rstrip(".")
        try:
            if namespace and not self._is_namespaced(api_version, resource):
                return
            for item in self._cluster.connection.items(resource_path(api_version, resource.plural, namespace)):
                self.count += 1
                findings = list(self._judge(name, resource.kind, item["metadata"]))
                if findings and (uid := item["metadata"].get("uid")) not in self._seen:
                    self._seen.update(filter(None, [uid]))
                    yield from findings
        except StatusError as error:
            yield refused(f"objects/{name}", f"The {name}", error, f"list on {name}", namespace=namespace)

    def _is_namespaced(self, api_version: str, resource: Resource) -> bool:
        listed = self._cluster.connection.get(resource_path(api_version, "")).get("resources") or ()
        return any(each["name"] == resource.plural and each["namespaced"] for each in listed)

    def _judge(self, resource: str, kind: str, metadata: dict[str, Any]) -> Iterator[Finding]:
        namespace = metadata.get("namespace")
        path = "/".join(filter(None, ("objects", resource, namespace, metadata["name"])))
        for api_version, entries in self._writes(kind, metadata).items():
            if remark := self._remark(api_version, kind):
                managers = tuple(entry["manager"] for entry in entries)
                remark = replace(self._worded(remark, api_version, kind, entries), subject=f"{kind}/{metadata['name']}")
                yield found(path, remark, namespace=namespace, api_version=api_version, managers=managers)

    def _remark(self, api_version: str, kind: str) -> Remark | None:
        route = self._cluster.engine.router.route(api_version, kind)
        return route.remark if route else None

    def _writes(self, kind: str, metadata: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
        """The newest entry of each manager, by its apiVersion. Older ones stay for as long as they own a field."""
        annotations = metadata.get("annotations") or {}
        entries = sorted(
            (entry for entry in metadata.get("managedFields") or () if entry.get("apiVersion")),
            key=lambda entry: (entry.get("time") or "", not self._remark(entry["apiVersion"], kind)),
        )
        newest = {entry.get("manager", "unknown"): entry for entry in entries}
        applied = (json_object(annotations.get(_LAST_APPLIED, "").encode(errors="replace")) or {}).get("apiVersion")
        if isinstance(applied, str):
            # Argo CD and others write the annotation too, under their own names.
            key = f"f:{_LAST_APPLIED}"
            owners = (e for e in entries if key in e.get("fieldsV1", {}).get("f:metadata", {}).get("f:annotations", {}))
            owner = next(owners, {"manager": _KUBECTL})
            newest[owner.get("manager", "unknown")] = {**owner, "apiVersion": applied, "operation": "Apply"}
        release = tuple(annotations.get(f"meta.helm.sh/release-{part}") for part in ("namespace", "name"))
        writes = defaultdict(list)
        for manager, entry in newest.items():
            # Helm's entry changes only with the object, so its record of the release says more.
            if not _CONTROL_PLANE.match(manager) and not (release in self._releases and _HELM.search(manager)):
                writes[entry["apiVersion"]].append({**entry, "manager": manager})
        return writes

    def _worded(self, remark: Remark, api_version: str, kind: str, entries: list[dict[str, Any]]) -> Remark:
        who = " and ".join(
            each["manager"] + (f" on {each['time'][:10]}" if each.get("time") else "") for each in entries
        )
        is_applied = any(entry.get("operation") == "Apply" for entry in entries)
        message = f"{remark.message} It was last {'applied' if is_applied else 'written'} through it by {who}."
        if remark.safety is Safety.NOTE:
            return replace(remark, message=message)
        if not is_applied and self._cluster.serves(api_version, kind) is False:  # nothing would ever clear the entry
            step = "That client can no longer use this API. Check that it was upgraded."
            return replace(remark, safety=Safety.NOTE, message=message, next_step=step)
        route = self._cluster.engine.router.route(api_version, kind)
        if route and (route.destination or route.held):
            step = "Run `kubefix rewrite` on its source and apply it again, or upgrade the client that writes it."
        else:
            step = f"See `kubefix rules show {remark.rule}`, and remove it from its source."
        return replace(remark, safety=Safety.MANUAL, message=message, next_step=step)
