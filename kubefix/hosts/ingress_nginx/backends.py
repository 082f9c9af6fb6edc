"""Turns an Ingress's backends into references to Services, with their canaries and their TLS."""

from typing import Any

from kubefix.hosts.ingress_nginx.filters import HOSTNAME, checked
from kubefix.hosts.ingress_nginx.model import Data, Deployed, Ingress, NoRoute, at, listed

Services = dict[str, list[Deployed]]  # by name


def reference(ingress: Ingress, backend: Any, services: Services, differences: list[str]) -> Data:
    name = at(backend, "service", "name") or at(backend, "serviceName")
    number = at(backend, "service", "port", "number")
    port = number or at(backend, "service", "port", "name") or at(backend, "servicePort")
    if not isinstance(name, str) or not isinstance(port, int | str):
        raise NoRoute("A backend is not a Service with a port.", "a backend that is no Service")
    if any(at(each, "spec", "type") == "ExternalName" for each in _services(ingress, name, services)):
        differences.append(f"Service/{name} is an ExternalName, which most Gateways refuse.")
    is_number = bool(number) or isinstance(port, int)
    # ingress-nginx also takes a port's `targetPort` for it, and a Gateway does not.
    keys = ("port" if is_number else "name", "targetPort")
    numbers = next(filter(None, (_port_fields(ingress, name, services, key, port, "port") for key in keys)), [])
    if is_number and not numbers:
        numbers = [port]
    if len(numbers) != 1:
        raise NoRoute(
            f"An HTTPRoute needs the number of the port {port}, and the files do not settle it for Service/{name}.",
            "a named port",
            next_step="Add the Service to the given paths, or write the number in the Ingress.",
        )
    return {"name": _final_name(ingress, name, services), "port": numbers[0]}


def _final_name(ingress: Ingress, name: str, services: Services) -> str:
    """Kustomize renames the Service in an Ingress, but not in an HTTPRoute."""
    builds = [
        build for each in services.get(name, ()) for build in each.builds if build.kustomization in ingress.owners
    ]
    names = {build.name for build in builds}
    if ingress.overlay and len(names) == 1:
        return names.pop()
    if names - {name} or ingress.name != ingress.written_name:
        raise NoRoute(f"Kustomize may rename Service/{name}, and would not do so in a route.", "an overlay")
    return name


def _services(ingress: Ingress, name: str, services: Services) -> list[Data]:
    near = [each for each in services.get(name, ()) if each.is_beside(ingress)]
    near = [each for each in near if each.owners & ingress.owners or each.path.parent == ingress.path.parent] or near
    built = [data for each in near for build, data in each.builds.items() if build.kustomization in ingress.owners]
    return built or [data for each in near for data in each.variants]


def _port_fields(ingress: Ingress, name: str, services: Services, key: str, value: object, wanted: str) -> list[Any]:
    ports = (port for each in _services(ingress, name, services) for port in listed(each, "spec", "ports"))
    found = (at(port, wanted) for port in ports if at(port, key) == value)
    return list(dict.fromkeys(each for each in found if isinstance(each, int | str)))


def with_canary(main: Data, other: Data, canary: Ingress) -> list[tuple[Data | None, list[Data]]]:
    """The backends for each header match, and last those for all other requests."""
    weight, total = canary.number("canary-weight"), max(100, canary.number("canary-weight-total"))
    shared = [{**main, "weight": max(0, total - weight)}, {**other, "weight": min(weight, total)}] if weight else [main]
    headers: list[tuple[Data | None, list[Data]]] = []
    if name := checked(canary, "canary-by-header", r"[-\w]+"):
        if value := canary.get("canary-by-header-value"):
            headers = [({"name": name, "value": value}, [other])]
        elif pattern := canary.get("canary-by-header-pattern"):
            headers = [({"type": "RegularExpression", "name": name, "value": f".*(?:{pattern}).*"}, [other])]
        else:
            headers = [({"name": name, "value": "always"}, [other])]
            headers += [({"name": name, "value": "never"}, [main])] if weight else []
    return [*headers, (None, shared)]


def tls_policies(
    ingress: Ingress, references: list[Data], services: Services, differences: list[str]
) -> dict[str, Data]:
    """The specs of the BackendTLSPolicies, by Service."""
    protocol = ingress.get("backend-protocol").upper()
    if protocol == "HTTP" or not references:
        return {}
    if protocol != "HTTPS":
        raise NoRoute(f"An HTTPRoute cannot ask for the backend-protocol {protocol}.", "backend-protocol")
    hostname = checked(ingress, "proxy-ssl-name", HOSTNAME)
    namespace, _, secret = ingress.get("proxy-ssl-secret").rpartition("/")
    is_near = not namespace or {each or "default" for each in ingress.namespaces} == {namespace}
    if not (hostname and secret and is_near and ingress.get("proxy-ssl-verify") == "on"):
        raise NoRoute(
            "Gateway API always verifies an HTTPS backend, and needs its name and a CA in this namespace for that.",
            "backend-protocol",
            next_step="Set proxy-ssl-verify, proxy-ssl-name and proxy-ssl-secret, or write a BackendTLSPolicy by hand.",
        )
    differences.append(
        f"The CA is in Secret/{secret}, where some Gateways take only a ConfigMap. "
        "A client certificate in it is not sent: that belongs in the Gateway's spec.tls.backend."
    )
    validation = {"hostname": hostname, "caCertificateRefs": [{"group": "", "kind": "Secret", "name": secret}]}
    policies: dict[str, Data] = {}
    for name, port in dict.fromkeys((each["name"], each["port"]) for each in references):
        sections = _port_fields(ingress, name, services, "port", port, "name")
        target = {"group": "", "kind": "Service", "name": name}
        if len(sections) == 1:
            target["sectionName"] = sections[0]
        else:
            differences.append(f"The BackendTLSPolicy holds for every port of Service/{name}.")
        targets = policies.setdefault(name, {"targetRefs": [], "validation": validation})["targetRefs"]
        targets += [target] if target not in targets else []
    return policies
