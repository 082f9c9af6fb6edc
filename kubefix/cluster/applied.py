"""Finds the live objects that somebody writes through an outdated API.

The server answers in whichever version it is asked for, so only `managedFields` and kubectl's annotation tell.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from http import HTTPStatus
from typing import Any, NamedTuple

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
    r"kube-(?:apiserver|controller-manager|scheduler)$|kubelet$|api-priority-and-fairness-|k3s$|before-first-apply$"
)
_HELM = re.compile(r"helm|Go-http-client", re.IGNORECASE)
_SHORT_LIVED = "Event"


class Write(NamedTuple):
    manager: str
    api_version: str
    time: str = ""
    is_applied: bool = False


def _write(entry: dict[str, Any]) -> Write:
    return Write(
        entry.get("manager", "unknown"), entry["apiVersion"], entry.get("time") or "", entry.get("operation") == "Apply"
    )


def outdated_resources(cluster: LiveCluster, retiring: Iterable[tuple[str, str]]) -> list[Resource]:
    """Those that have, or once had, an API which is outdated on the target. CRDs tell of those that are `retiring`."""
    stored = (api for api in cluster.engine.book.apis if api.use == "stored" and api.kind != _SHORT_LIVED)
    live = (api for api in stored if api.project != KUBERNETES or api.removed)
    homes = {
        resource
        for api in live
        if (resource := cluster.home(api.api_version, api.kind))
        and cluster.engine.router.route(api.api_version, api.kind)
    }
    homes.update(filter(None, (cluster.listing.find(*names) for names in retiring)))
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
                findings = list(self._judge(name, resource.kind, api_version, item["metadata"]))
                if findings and (uid := item["metadata"].get("uid")) not in self._seen:
                    self._seen.update(filter(None, [uid]))
                    yield from findings
        except StatusError as error:
            if error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):  # then it has no objects
                return
            yield refused(f"objects/{name}", f"The {name}", error, f"list on {name}", namespace=namespace)

    def _is_namespaced(self, api_version: str, resource: Resource) -> bool:
        listed = self._cluster.connection.get(resource_path(api_version, "")).get("resources") or ()
        return any(each["name"] == resource.plural and each["namespaced"] for each in listed)

    def _judge(self, resource: str, kind: str, listed: str, metadata: dict[str, Any]) -> Iterator[Finding]:
        namespace, annotations = metadata.get("namespace"), metadata.get("annotations") or {}
        path = "/".join(filter(None, ("objects", resource, namespace, metadata["name"])))
        release = tuple(annotations.get(f"meta.helm.sh/release-{part}") for part in ("namespace", "name"))
        by_api = defaultdict(list)
        # An object that names no manager still counts, if the cluster has it in no better version.
        for write in self._newest(kind, metadata) or [Write("an unknown client", listed)]:
            # Helm's entry changes only with the object, so its record of the release says more.
            if not _CONTROL_PLANE.match(write.manager) and not (
                release in self._releases and _HELM.search(write.manager)
            ):
                by_api[write.api_version].append(write)
        for api_version, writes in by_api.items():
            # In the core group, it is the version of another kind, which this one is a view of.
            if ("/" in api_version or writes[0].is_applied) and (remark := self._cluster.remark(api_version, kind)):
                remark = replace(self._worded(remark, kind, writes), subject=f"{kind}/{metadata['name']}")
                managers = tuple(write.manager for write in writes)
                yield found(path, remark, namespace=namespace, api_version=api_version, managers=managers)

    def _newest(self, kind: str, metadata: dict[str, Any]) -> list[Write]:
        """One for each manager. Its older entries stay for as long as they own a field."""
        entries = [entry for entry in metadata.get("managedFields") or () if entry.get("apiVersion")]
        writes = sorted(map(_write, entries), key=lambda w: (w.time, not self._cluster.remark(w.api_version, kind)))
        text = (metadata.get("annotations") or {}).get(_LAST_APPLIED, "")
        applied = json_object(text.encode(errors="replace")) or {}
        # Controllers copy the annotation to objects of other kinds. Argo CD and others write it under their own names.
        if applied.get("kind") == kind and isinstance(api_version := applied.get("apiVersion"), str):
            owner = next((_write(each) for each in entries if _LAST_APPLIED in str(each)), Write(_KUBECTL, ""))
            is_taken_over = any(write.is_applied and write.time > owner.time for write in writes)
            writes.append(owner._replace(api_version=api_version, is_applied=not is_taken_over))
        return list({write.manager: write for write in writes}.values())

    def _worded(self, remark: Remark, kind: str, writes: list[Write]) -> Remark:
        who = " and ".join(write.manager + f" on {write.time[:10]}" * bool(write.time) for write in writes)
        api_version, is_applied = writes[0].api_version, any(write.is_applied for write in writes)
        message = f"{remark.message} It was last {'applied' if is_applied else 'written'} through it by {who}."
        if remark.safety is Safety.NOTE:
            return replace(remark, message=message)
        if not is_applied and self._cluster.serves(api_version, kind) is False:  # nothing would ever clear the entry
            step = "That client can no longer use this API. Check that it was upgraded."
            return replace(remark, safety=Safety.NOTE, message=message, next_step=step)
        step = "Run `kubefix rewrite` on its source and apply it again, or upgrade the client that writes it."
        return replace(remark, safety=Safety.MANUAL, message=message, next_step=step)
