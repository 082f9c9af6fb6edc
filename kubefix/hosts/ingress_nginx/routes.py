"""Works out the HTTPRoutes that answer as one Ingress does."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kubefix.hosts.ingress_nginx.annotations import BLOCKING, with_effect
from kubefix.hosts.ingress_nginx.backends import Services, reference, tls_policies, with_canary
from kubefix.hosts.ingress_nginx.filters import HOSTNAME, checked, own_redirect, proxy_filters, redirect, timeouts
from kubefix.hosts.ingress_nginx.model import Data, Ingress, IngressPath, NoRoute, VirtualHost, listed
from kubefix.hosts.ingress_nginx.paths import matches

_MOST = 16  # rules, and hostnames, in one HTTPRoute
_PLACEHOLDER = re.compile(r"\$\{\w+\}")  # as Flux and envsubst fill in
_REASONS = {
    "protects": "A route would drop the protection of {}.",
    "unsupported": "Standard Gateway API has nothing for {}.",
    "unknown": "kubefix does not know {}, which may protect it.",
}


class HttpRoute(NamedTuple):
    name: str
    hostnames: list[str]  # [""] for any
    protocol: str  # of the listeners that it is for. Empty for both.
    rules: list[Data]


@dataclass
class Translation:
    routes: list[HttpRoute] = field(default_factory=list)
    policies: dict[str, Data] = field(default_factory=dict)  # BackendTLSPolicies, by Service
    canaries: list[Ingress] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)


def refuse_blocking(ingress: Ingress) -> None:
    found = {effect: with_effect(ingress.annotations, [effect]) for effect in BLOCKING}
    if messages := [_REASONS[effect].format(", ".join(names)) for effect, names in found.items() if names]:
        step = "Write its route by hand, with your Gateway's own policy for each of these."
        raise NoRoute(" ".join(messages), *with_effect(ingress.annotations, BLOCKING), next_step=step)


def convert(ingress: Ingress, servers: dict[str, VirtualHost], services: Services) -> Translation:
    """Raises `NoRoute`."""
    refuse_blocking(ingress)
    if not ingress.written_name:
        raise NoRoute("It has no name.", "no name")
    result = Translation()
    wanted: list[HttpRoute] = []
    for host in ingress.hosts:
        if blocked := servers[host].blocked_by:
            message = f"Ingress/{blocked[0].name} sets {', '.join(blocked[1])} for the whole host."
            raise NoRoute(message, *blocked[1])
        wanted += _for_host(ingress, host, servers, services, result)
    if not wanted:
        raise NoRoute(" ".join(result.differences) or "It has no path and no default backend.", "no path")
    for route in wanted:
        for name in route.hostnames:
            if name and not re.fullmatch(rf"(\*\.)?{HOSTNAME}", _PLACEHOLDER.sub("x", name)):
                raise NoRoute(f"An HTTPRoute cannot have the hostname {name}.", "an invalid host")
    result.routes = _named(ingress, wanted)
    references = [each for route in wanted for rule in route.rules for each in rule.get("backendRefs", ())]
    result.policies = tls_policies(ingress, references, services, result.differences)
    if tuning := with_effect(ingress.annotations, ["tuning"]):
        result.differences.append(f"Left out, with no counterpart: {', '.join(tuning)}.")
    if any(re.search(r"cert-?manager|tls-acme", key) for key in ingress.annotations):
        result.differences.append("cert-manager renews the certificate only while the Ingress exists.")
    return result


def _for_host(
    ingress: Ingress, host: str, servers: dict[str, VirtualHost], services: Services, result: Translation
) -> list[HttpRoute]:
    """Their names are only suffixes yet."""
    server, differences = servers[host], result.differences
    paths = [path for path in ingress.paths if path.host == host]
    moved = own_redirect(ingress, differences)
    if (ingress.default_backend and not server.has_root) or (moved and host and not server.paths):
        paths.append(IngressPath(host, "/", "Prefix", ingress.default_backend))
    # ingress-nginx looks a certificate up by the request's host, and so finds none for a rule without one.
    wants_https = ingress.is_on("force-ssl-redirect") or (host and server.with_tls and ingress.is_on("ssl-redirect"))
    is_forced = wants_https and not moved
    rules, all_matches = [], []
    if target := checked(ingress, "app-root", r"/[-\w/.~%]*"):
        all_matches.append({"path": {"type": "Exact", "value": "/"}})
        rules.append({"matches": all_matches[:], "filters": [redirect(302, target, scheme=is_forced and "https")]})
        differences += [] if is_forced else [f"The redirect to {target} names no scheme, and so keeps the request's."]
    for path in paths:
        if others := sorted(server.names.get((path.path, path.type), set()) - {ingress.written_name}):
            differences.append(
                f"Ingress/{others[0]} has the path {path.path} too. The oldest Ingress won, and the oldest route will."
            )
        for match in matches(ingress, path, server, differences):
            where = {"path": {"type": match.type, "value": match.value}}
            all_matches.append(where)
            if moved:
                rules.append({"matches": [where], "filters": [moved]})
                continue
            filters = proxy_filters(ingress, path, match.rewrite, differences)
            for header, backends in _backends(ingress, path, server, services, result):
                rule: Data = {"matches": [where | ({"headers": [header]} if header else {})]}
                rule |= {"filters": filters} if filters else {}
                rules.append(rule | {"backendRefs": backends} | timeouts(ingress, differences))
    if not rules:
        return []
    if not host or host.startswith("*"):
        differences.append(
            f"The route for {host or 'any host'} also gets what the routes of single hosts do not match."
        )
    if host.startswith("*"):
        differences.append(f"The wildcard of {host} matched only one label, and now matches several.")
    if server.with_tls and ingress.settings.get("hsts") != "false":
        differences.append("The header Strict-Transport-Security, which ingress-nginx adds, is not sent.")
    routes = [HttpRoute("", server.hostnames, "HTTPS" if is_forced else "", rules)]
    if is_forced:
        differences.append("The redirect to HTTPS has the code 301 for 308, so a client may repeat a POST as a GET.")
        if not server.with_tls:
            differences.append("If a load balancer ends TLS before the Gateway, that redirect will loop.")
        https = [{"matches": some, "filters": [redirect(301, scheme="https")]} for some in _chunks(all_matches, 8)]
        routes.append(HttpRoute("-redirect", server.hostnames, "HTTP", https))
    elif host and server.with_tls and not moved and ingress.settings.get("ssl-redirect") == "false":
        differences.append("HTTP is not redirected to HTTPS, since the controller's settings turn ssl-redirect off.")
    elif not host and server.with_tls:
        differences.append("HTTP is not redirected to HTTPS, as ingress-nginx does not for a rule without a host.")
    other = host.removeprefix("www.") if host.startswith("www.") else f"www.{host}"
    if host and ingress.is_on("from-to-www-redirect") and other not in servers:
        differences.append(f"The redirect from {other} has the code 301 for 308.")
        routes.append(HttpRoute("-www", [other], "", [{"filters": [redirect(301, hostname=host)]}]))
    return routes


def _backends(
    ingress: Ingress, path: IngressPath, server: VirtualHost, services: Services, result: Translation
) -> list[tuple[Data | None, list[Data]]]:
    main = reference(ingress, path.backend, services, result.differences)
    canaries = server.canaries.get((path.path, path.type), [])
    if ingress.overlay:  # the canary of another overlay is not deployed with this one
        canaries = [each for each in canaries if not each[0].owners or each[0].owners & ingress.owners]
    if not canaries:
        return [(None, [main])]
    (canary, its_path), *more = canaries
    if more or not (canary.owners >= ingress.owners and canary.namespaces >= ingress.namespaces):
        message = f"Its canary Ingress/{canary.name} is one of several, or is in another namespace or overlay."
        raise NoRoute(message, "canary")
    try:
        refuse_blocking(canary)
        backends = with_canary(main, reference(ingress, its_path.backend, services, result.differences), canary)
    except NoRoute as error:
        raise NoRoute(f"Its canary Ingress/{canary.name} does not convert. {error}", *error.causes) from None
    if any(p.backend == path.backend and not server.canaries.get((p.path, p.type)) for _, p in server.paths):
        result.differences.append(f"The canary also served every other path to Service/{main['name']}.")
    result.canaries.append(canary)
    return backends


def _named(ingress: Ingress, wanted: list[HttpRoute]) -> list[HttpRoute]:
    """Hosts with the same rules share a route, and one that is too long is cut up."""
    shared: dict[str, HttpRoute] = {}
    for route in wanted:
        key = repr((route.name, route.protocol, route.rules, route.hostnames == [""]))
        shared.setdefault(key, route._replace(hostnames=[])).hostnames.extend(route.hostnames)
    routes: dict[str, HttpRoute] = {}
    counts: dict[str, int] = {}
    for route in shared.values():
        for hostnames in _chunks(list(dict.fromkeys(route.hostnames))):
            for rules in _chunks(route.rules):
                count = counts[route.name] = counts.get(route.name, 0) + 1
                name = ingress.written_name + route.name + (f"-{count}" if count > 1 else "")
                routes[name] = HttpRoute(name, hostnames, route.protocol, rules)
    return list(routes.values())


def _chunks(items: list[Any], size: int = _MOST) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def features(conversion: Translation) -> set[str]:
    """What it uses that not every release of Gateway API has."""
    rules = [rule for route in conversion.routes for rule in route.rules]
    used = {key for rule in rules for key in rule} | {each["type"] for r in rules for each in listed(r, "filters")}
    return used | ({"BackendTLSPolicy"} if conversion.policies else set())
