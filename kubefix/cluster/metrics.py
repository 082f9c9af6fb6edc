"""Finds the deprecated APIs that clients have called since the API server started."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kubefix.catalog.apis import KUBERNETES, join_api_version, parse_release
from kubefix.catalog.connection import StatusError
from kubefix.cluster.live import LiveCluster, found, preferred_version, refused
from kubefix.findings import REQUESTED_API, Finding, Remark, Safety, Severity

_SAMPLE = re.compile(rb"\napiserver_requested_deprecated_apis\{([^\n}]*)\} 1")
_LABEL = re.compile(r'(\w+)="([^"]*)"')
_AUDIT = "Find the client in the audit log, by the annotation k8s.io/deprecated, and upgrade it."


def requested(cluster: LiveCluster) -> Iterator[Finding]:
    try:
        text = cluster.connection.request("GET", "/metrics", accept="text/plain")
    except StatusError as error:
        yield refused("metrics", "The API server's metrics", error, "get on the non-resource URL /metrics")
        return
    samples = (dict(_LABEL.findall(match[1].decode(errors="replace"))) for match in _SAMPLE.finditer(text))
    keys = ("group", "version", "resource", "removed_release")
    for group, version, plural, removal in sorted({tuple(sample.get(key, "") for key in keys) for sample in samples}):
        api_version = join_api_version(group, version)
        if remark := _remark(cluster, group, api_version, plural, removal):
            yield found(f"metrics/{api_version}/{plural}", remark, api_version=api_version, resource=plural)


def _remark(cluster: LiveCluster, group: str, api_version: str, plural: str, removal: str) -> Remark | None:
    resource = next((each for each in cluster.listing.resources if (each.group, each.plural) == (group, plural)), None)
    router, release = cluster.engine.router, parse_release(removal)
    if resource and (route := router.route(api_version, resource.kind)):
        remark = route.remark
    elif (resource and cluster.engine.book.conversions(api_version, resource.kind)) or not cluster.is_selected(
        KUBERNETES
    ):
        return None  # its rule is off, or it is not yet due
    else:
        is_gone = release is not None and release <= cluster.engine.catalog.target
        message = f"{api_version} is deprecated{f', and is removed in Kubernetes {release}' * bool(release)}."
        remark = Remark(REQUESTED_API, Safety.MANUAL if release else Safety.NOTE, message, breaks_in=removal)
        remark.severity = Severity.REMOVED if is_gone else Severity.DEPRECATED
    message = f"{remark.message} Clients have asked for {plural} in it since the API server started."
    # The garbage collector watches each resource in its preferred version, and kubefix lists it there.
    if resource and preferred_version(resource) == api_version:
        message += " Kubernetes itself does, as the group has no newer version of them."
        return replace(remark, safety=Safety.NOTE, message=message, next_step="")
    safety = Safety.NOTE if remark.safety is Safety.NOTE else Safety.MANUAL
    return replace(remark, safety=safety, message=message, next_step=_AUDIT)
