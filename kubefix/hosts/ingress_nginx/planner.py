"""Decides which Ingresses get routes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from kubefix.catalog.apis import parse_release
from kubefix.engine.engine import Engine
from kubefix.hosts.ingress_nginx.annotations import table
from kubefix.hosts.ingress_nginx.backends import Services
from kubefix.hosts.ingress_nginx.gateways import Gateways, Missing
from kubefix.hosts.ingress_nginx.model import GATEWAY_API, Data, Deployed, Ingress, NoRoute, VirtualHost, at, listed
from kubefix.hosts.ingress_nginx.read import ObjectsAround
from kubefix.hosts.ingress_nginx.routes import Translation, convert, features
from kubefix.hosts.ingress_nginx.shadows import Shadows
from kubefix.hosts.kustomize.lookup import shown

_PROJECT = "gateway-api"


@dataclass
class Routed:
    translation: Translation
    gateway: Deployed | None = None
    objects: list[Data] = field(default_factory=list)  # to write
    missing: list[Missing] = field(default_factory=list)
    existing: Deployed | None = None  # a route that the files have already


class RoutePlanner:
    def __init__(self, engine: Engine, objects: ObjectsAround, gateways: Gateways) -> None:
        self._engine, self._objects, self._gateways = engine, objects, gateways
        self._services: Services = defaultdict(list)
        for each in objects.by_kind["Service"]:
            self._services[each.name].append(each)
        self._routes: dict[str, list[Deployed]] = defaultdict(list)
        for each in objects.by_kind["HTTPRoute"]:
            self._routes[each.name].append(each)
        by_host: dict[str, list[Ingress]] = defaultdict(list)
        for ingress in objects.ingresses:
            for host in ingress.hosts:
                by_host[host].append(ingress)
        self._hosts = {host: VirtualHost(host, ingresses, by_host) for host, ingresses in by_host.items()}
        self._classes = {each.class_name or "nginx" for each in objects.ingresses}

    def results(self) -> dict[Ingress, Routed | NoRoute]:
        """For all but the canaries, which are part of other routes."""
        results: dict[Ingress, Routed | NoRoute] = {}
        for ingress in self._objects.ingresses:
            if not ingress.is_on("canary"):
                try:
                    results[ingress] = self._routed(ingress)
                except NoRoute as error:
                    results[ingress] = error
        self._refuse_shadowing(results)
        return results

    def existing(self, ingress: Ingress) -> Deployed | None:
        """A route of the Ingress's name for one of its hosts. Overlays and copies of a folder have one each."""
        for route in self._routes.get(ingress.written_name, ()):
            hostnames = {str(each) for each in listed(route.data, "spec", "hostnames")} or {""}
            is_near = route.owners & ingress.owners if ingress.builds else route.is_beside(ingress)
            if is_near and not hostnames.isdisjoint(ingress.hosts):
                return route
        return None

    def _routed(self, ingress: Ingress) -> Routed:
        if ingress.obstacle:
            raise ingress.obstacle
        translation = convert(ingress, self._hosts, self._services)
        if existing := self.existing(ingress):
            gateway = self._gateways.parent_of(existing)
            lacks = self._gateways.missing(gateway, ingress, translation.routes, self._hosts) if gateway else ()
            return Routed(translation, gateway, missing=list(lacks), existing=existing)
        for path, key in self._objects.protections:
            if key != "global-auth-url" or ingress.get("enable-global-auth") != "false":
                raise NoRoute(
                    f"A route would drop the protection of {key}, which {shown(path)} sets for every Ingress.", key
                )
        for taken in (each for own in translation.routes for each in self._routes.get(own.name, ())):
            if taken.owners & ingress.owners or (taken.path.parent == ingress.path.parent and taken.is_beside(ingress)):
                raise NoRoute(f"HTTPRoute/{taken.name} exists, and is for other hosts.", "a name that is taken")
        self._require_api(translation)
        if len(self._classes) > 1 and ingress.class_name not in ("", "nginx"):
            other = f"Its class {ingress.class_name} is one of several, and may reach other networks than the Gateway."
            if not self._gateways.chosen:
                step = "Run kubefix on the files of each class, and name its Gateway with --gateway NAMESPACE/NAME."
                raise NoRoute(other, "several classes", next_step=step)
            translation.differences.append(other)
        gateway = self._gateways.for_routes(ingress, translation.routes)
        missing = list(self._gateways.missing(gateway, ingress, translation.routes, self._hosts))
        objects = []
        for route in translation.routes:
            spec: Data = {"parentRefs": self._gateways.parents(gateway, ingress, route)}
            spec |= {"hostnames": route.hostnames} if route.hostnames != [""] else {}
            objects.append(_object(ingress, "HTTPRoute", route.name, spec | {"rules": route.rules}))
        for service, spec in translation.policies.items():
            objects.append(_object(ingress, "BackendTLSPolicy", f"{ingress.written_name}-{service}", spec))
        return Routed(translation, gateway, objects, missing)

    def _require_api(self, translation: Translation) -> None:
        step = f"Pass --target {_PROJECT}=VERSION, --kinds FILE or --cluster."
        if not (is_served := self._engine.catalog.serves(f"{GATEWAY_API}/v1", "HTTPRoute")):
            state = "kubefix does not know whether the target serves" if is_served is None else "The target lacks"
            raise NoRoute(
                f"It would convert, but {state[0].lower()}{state[1:]} HTTPRoute in v1.",
                "no Gateway API",
                next_step=step,
            )
        release = self._engine.router.releases(_PROJECT)[0]
        for feature in sorted(features(translation) & table()["needs"].keys()):
            needed = parse_release(table()["needs"][feature])
            if needed and not (release and release >= needed):
                message = f"It needs {feature}, which came with Gateway API {needed}."
                raise NoRoute(
                    message,
                    f"Gateway API before {needed}",
                    next_step=f"Upgrade that, and pass --target {_PROJECT}={needed}.",
                )

    def _refuse_shadowing(self, results: dict[Ingress, Routed | NoRoute]) -> None:
        """A route for `/` would also take the requests for an `/admin` that has none, without its protection."""
        shadows = Shadows([k for k, it in results.items() if isinstance(it, Routed) and not it.existing], self._hosts)
        left = [each for each, result in results.items() if isinstance(result, NoRoute) and not self.existing(each)]
        pending = [*map(shadows.of_chart, self._objects.protected), *map(shadows.of_ingress, left)]
        while pending:
            for ingress, error in pending.pop():
                if isinstance(results[ingress], Routed):
                    results[ingress] = error
                    pending.append(shadows.of_ingress(ingress))


def _object(ingress: Ingress, kind: str, name: str, spec: Data) -> Data:
    kept = {key: value for key in ("namespace", "labels") if (value := at(ingress.data, "metadata", key))}
    return {"apiVersion": f"{GATEWAY_API}/v1", "kind": kind, "metadata": {"name": name, **kept}, "spec": spec}
