"""Chooses the Gateway for an Ingress's routes, and finds what it lacks for them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from kubefix.hosts.ingress_nginx.model import (
    GATEWAY_API,
    Data,
    Deployed,
    Ingress,
    NoRoute,
    VirtualHost,
    at,
    covers,
    listed,
    strings,
)
from kubefix.hosts.ingress_nginx.routes import HttpRoute

_PORTS = {"HTTP": 80, "HTTPS": 443}
_NAME_IT = "Name the one to use with --gateway NAMESPACE/NAME."


class Missing(NamedTuple):
    message: str
    next_step: str
    is_certain: bool = True


@dataclass
class Gateways:
    gateways: list[Deployed]
    namespaces: list[Deployed]
    grants: list[Deployed]
    chosen: str | None  # by --gateway

    def for_routes(self, ingress: Ingress, routes: list[HttpRoute]) -> Deployed:
        """Raises `NoRoute`. A Gateway that only --gateway names has no `spec`."""
        if self.chosen:
            namespace, _, name = self.chosen.rpartition("/")
            data = {"metadata": {"name": name, "namespace": namespace}, "spec": at(self._find(namespace, name), "spec")}
            return Deployed(data, ingress.path, ingress.document, ingress.node)
        usable = [variant for each in self.gateways if each.name for variant in _as_built(each, ingress)]
        distinct = list({(each.name, each.namespaces): each for each in usable}.values())
        needs = [(host, route.protocol or "HTTP") for route in routes for host in route.hostnames]
        met = {each: [bool(self._listeners(each, ingress, *need)) for need in needs] for each in distinct}
        fitting = [each for each in distinct if all(met[each])] or [each for each in distinct if any(met[each])]
        if len(fitting or distinct) == 1:
            return (fitting or distinct)[0]
        names = ", ".join(sorted(each.name for each in fitting))
        message = f"Several Gateways fit it: {names}." if fitting else "No Gateway in the files fits it."
        raise NoRoute(message, "several Gateways" if fitting else "no Gateway", next_step=_NAME_IT)

    def parent_of(self, route: Deployed) -> Deployed | None:
        """The Gateway of a route that exists, if the files have it."""
        parent = next(iter(listed(route.data, "spec", "parentRefs")), None)
        namespaces = {at(parent, "namespace")} if at(parent, "namespace") else set(_names(route))
        found = (variant for each in self.gateways for variant in _as_built(each, route))
        return next(
            (each for each in found if each.name == at(parent, "name") and namespaces == set(_names(each))), None
        )

    def _find(self, namespace: str, name: str) -> Data | None:
        found = (data for each in self.gateways for data in each.variants if at(data, "metadata", "name") == name)
        return next((data for data in found if at(data, "metadata", "namespace") in (None, namespace)), None)

    def parents(self, gateway: Deployed, ingress: Ingress, route: HttpRoute) -> list[Data]:
        parent: Data = {"name": gateway.name}
        if gateway.namespaces != ingress.namespaces:
            parent["namespace"] = min(gateway.namespaces) or "default"
        if not route.protocol:
            return [parent]
        if not at(gateway.data, "spec"):
            return [{**parent, "port": _PORTS[route.protocol]}]
        names = (
            str(listener.get("name"))
            for host in route.hostnames
            for listener in self._listeners(gateway, ingress, host, route.protocol) or [_new(host, route.protocol)]
        )
        return [{**parent, "sectionName": name} for name in dict.fromkeys(names)]

    def missing(
        self, gateway: Deployed, ingress: Ingress, routes: list[HttpRoute], servers: dict[str, VirtualHost]
    ) -> Iterator[Missing]:
        is_known, is_near = bool(at(gateway.data, "spec")), self._is_same(gateway, ingress)
        for host, protocol in _needs(routes, servers):
            holders = (ingress, *servers[host].with_tls) if host in servers else (ingress,)
            secrets = (each.secret_for(host) for each in holders if protocol == "HTTPS" and each.is_beside(ingress))
            secret = next(filter(None, secrets), "")
            certificate = {"name": secret} | ({} if is_near else {"namespace": min(ingress.namespaces) or "default"})
            listeners = self._listeners(gateway, ingress, host, protocol)
            references = [each for listener in listeners for each in listed(listener, "tls", "certificateRefs")]
            is_referenced = any(_is_secret(each, secret, ingress, is_near) for each in references)
            where = f"Gateway/{gateway.name}"
            if not listeners:
                listener = _new(host, protocol)
                if protocol == "HTTPS":
                    listener["tls"] = {"certificateRefs": [certificate if secret else {"name": "YOUR-CERTIFICATE"}]}
                if not is_near:
                    label = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": _names(ingress)}
                    selector = {"from": "Selector", "selector": {"matchExpressions": [label]}}
                    listener["allowedRoutes"] = {"namespaces": selector}
                lack = "has no" if is_known else "is not in the files. It needs an"
                message = f"{where} {lack} {protocol} listener for {host or 'any host'} that admits this namespace."
                yield Missing(message, f"Add to its listeners: {_flow(listener)}", is_known)
            elif secret and not is_referenced:
                # A listener for this very host, or for its domain, is likely to have a certificate for it.
                is_certain = not any(each.get("hostname") and at(each, "tls", "certificateRefs") for each in listeners)
                message = f"The listener {listeners[0].get('name')} of {where} does not refer to Secret/{secret}."
                step = f"Unless its certificate covers {host or 'the hosts'}, add to its tls.certificateRefs: "
                yield Missing(message, step + _flow(certificate), is_certain)
                if not is_certain:
                    continue
            if secret and not is_near and not self._is_granted(gateway, ingress, secret):
                message = f"No ReferenceGrant lets {where} read Secret/{secret}."
                yield Missing(message, f"Add: {_flow(_grant(gateway, ingress, secret))}", is_known)

    def _listeners(self, gateway: Deployed, ingress: Ingress, host: str, protocol: str) -> list[Data]:
        """Those that get the host's requests: on each port, the one with the closest hostname."""
        closest: dict[str, Data] = {}
        listeners = [each for each in listed(gateway.data, "spec", "listeners") if at(each, "protocol") == protocol]
        for listener in sorted(listeners, key=lambda each: len(str(each.get("hostname") or "").lstrip("*"))):
            if covers(str(listener.get("hostname") or ""), host):
                closest[str(listener.get("port"))] = listener
        return [each for each in closest.values() if self._admits(each, gateway, ingress)]

    def _admits(self, listener: Data, gateway: Deployed, ingress: Ingress) -> bool:
        kinds = [at(each, "kind") for each in listed(listener, "allowedRoutes", "kinds")]
        allowed = at(listener, "allowedRoutes", "namespaces")
        if kinds and "HTTPRoute" not in kinds:
            return False
        if at(allowed, "from") != "Selector":
            return at(allowed, "from") == "All" or self._is_same(gateway, ingress)
        return all(_selects(at(allowed, "selector"), self._labels(name)) for name in _names(ingress))

    def _labels(self, namespace: str) -> dict[str, str]:
        found = (strings(each.data, "metadata", "labels") for each in self.namespaces if each.name == namespace)
        return {**next(found, {}), "kubernetes.io/metadata.name": namespace}

    @staticmethod
    def _is_same(gateway: Deployed, ingress: Ingress) -> bool:
        return _names(gateway) == _names(ingress)

    def _is_granted(self, gateway: Deployed, ingress: Ingress, secret: str) -> bool:
        return any(
            at(source, "kind") == "Gateway"
            and at(source, "namespace") in _names(gateway)
            and at(target, "kind") == "Secret"
            and at(target, "name") in (None, secret)
            for grant in self.grants
            if grant.is_beside(ingress)
            for source in listed(grant.data, "spec", "from")
            for target in listed(grant.data, "spec", "to")
        )


def _as_built(gateway: Deployed, user: Deployed) -> list[Deployed]:
    """A Gateway that each overlay puts into the namespace of its routes counts as one."""
    if gateway.namespaces == user.namespaces and len({at(each, "metadata", "name") for each in gateway.variants}) == 1:
        return [replace(gateway, data=gateway.variants[0])]
    own = [
        data for build, data in gateway.builds.items() if build.kustomization in user.owners and isinstance(data, dict)
    ]
    return [replace(gateway, data=data, builds={}) for data in own or gateway.variants]


def _needs(routes: list[HttpRoute], servers: dict[str, VirtualHost]) -> list[tuple[str, str]]:
    """The hosts and protocols that need a listener."""
    needs = [(host, route.protocol or "HTTP") for route in routes for host in route.hostnames]
    needs += [(host, "HTTPS") for host, _ in needs if host in servers and servers[host].with_tls]
    return list(dict.fromkeys(needs))


def _names(manifest: Deployed) -> list[str]:
    return sorted({each or "default" for each in manifest.namespaces})


def _is_secret(reference: Data, secret: str, ingress: Ingress, is_near: bool) -> bool:
    namespace = at(reference, "namespace")
    return at(reference, "name") == secret and (namespace in _names(ingress) if namespace else is_near)


def _selects(selector: Data, labels: dict[str, str]) -> bool:
    for term in listed(selector, "matchExpressions"):
        key, operator = str(at(term, "key")), at(term, "operator")
        is_met = labels.get(key) in listed(term, "values") if operator in ("In", "NotIn") else key in labels
        if is_met != (operator in ("In", "Exists")):
            return False
    return strings(selector, "matchLabels").items() <= labels.items()


def _new(host: str, protocol: str) -> Data:
    name = re.sub(r"[^a-z0-9]+", "-", f"{protocol}-{host.replace('*', 'any')}".lower()).strip("-")
    return {"name": name, "protocol": protocol, "port": _PORTS[protocol]} | ({"hostname": host} if host else {})


def _grant(gateway: Deployed, ingress: Ingress, secret: str) -> Data:
    return {
        "apiVersion": f"{GATEWAY_API}/v1beta1",
        "kind": "ReferenceGrant",
        "metadata": {"name": secret, "namespace": _names(ingress)[0]},
        "spec": {
            "from": [{"group": GATEWAY_API, "kind": "Gateway", "namespace": _names(gateway)[0]}],
            "to": [{"group": "", "kind": "Secret", "name": secret}],
        },
    }


def _flow(data: Data) -> str:
    """YAML on one line, as a finding's next step is."""
    return re.sub(r'"(?!(?i:y|n|yes|no|on|off|true|false|null)")([A-Za-z][-\w./]*)"', r"\1", json.dumps(data))
