"""Finds the routes that would take the requests of an Ingress that gets none, without its protection."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from kubefix.hosts.ingress_nginx.annotations import PROTECTING, with_effect
from kubefix.hosts.ingress_nginx.model import Ingress, IngressPath, NoRoute, VirtualHost, at, covers
from kubefix.hosts.ingress_nginx.paths import is_literal, stem
from kubefix.hosts.ingress_nginx.protected import ANY, ProtectedIngress
from kubefix.hosts.kustomize.lookup import shown

_OTHER = "another Ingress of the host"


class Shadows:
    def __init__(self, routed: list[Ingress], hosts: dict[str, VirtualHost]) -> None:
        self._hosts = hosts
        # By hostname, and then by the start of the path.
        self._routed: dict[str, dict[str, list[tuple[Ingress, IngressPath]]]] = defaultdict(lambda: defaultdict(list))
        for ingress in routed:
            for path in ingress.all_paths:
                for hostname in hosts[path.host].hostnames:
                    self._routed[hostname][stem(path.path).rstrip("/")].append((ingress, path))
        self._wide = [name for name in self._routed if not name or name.startswith("*")]

    def of_ingress(self, left: Ingress) -> Iterator[tuple[Ingress, NoRoute]]:
        is_protected = bool(with_effect(left.annotations, PROTECTING))
        step = "Write that one's route by hand, under its name, then run kubefix again."
        for path in left.all_paths:
            server = self._hosts[path.host]
            if path not in left.paths and server.has_root:
                continue
            # A Gateway gives a host that has no route to a wildcard, where ingress-nginx never did.
            wide = [name for name in self._wide if is_protected and any(covers(name, it) for it in server.hostnames)]
            for name in dict.fromkeys((*server.hostnames, *wide)):
                is_own = name in server.hostnames
                for ingress, own in self._taking(name, path, server.regex_cause is not None, below=not is_own):
                    is_apart = left.overlay and ingress.overlay and left.node is ingress.node
                    # A route for any host lays nothing open, unless it leads to the protected Service.
                    if not is_apart and (is_own or name or _service(own) == _service(path)):
                        where = path.path if is_own else path.host + path.path
                        message = f"{own.path} would take the requests for {where} of Ingress/{left.name}"
                        yield ingress, NoRoute(f"{message}, which gets none.", _OTHER, next_step=step)

    def of_chart(self, protected: ProtectedIngress) -> Iterator[tuple[Ingress, NoRoute]]:
        place = f"{shown(protected.document.path)}:{protected.document.line}"
        what = f"the Ingress that {place} protects with {', '.join(protected.annotations)}"
        for name in filter(protected.may_have, list(self._routed)):
            step = "Give that one its route first, and then write this one by hand."
            is_known = protected._replace(hosts=protected.hosts - {ANY}).may_have(name)
            if not is_known:
                step = f"If it is for other hosts, say so at {place} with the comment `kubefix: ignore=ingress-nginx`."
            message = f"It may take the requests of {what}" + ("." if is_known else ", whose host is not known.")
            for path in protected.paths:
                start, unknown, _ = path.partition(ANY)
                is_regex = bool(unknown) or not is_literal(start)
                wanted = IngressPath(name, start or "/", "ImplementationSpecific", None)
                for ingress, _own in self._taking(name, wanted, is_regex, below=is_regex):
                    yield ingress, NoRoute(message, "a protected Ingress of a chart", next_step=step)

    def _taking(self, host: str, path: IngressPath, is_regex: bool, below: bool) -> list[tuple[Ingress, IngressPath]]:
        """The paths above this one, and with `below` those under it."""
        routed, start = self._routed.get(host, {}), stem(path.path)
        by_letter = is_regex or path.type != "Prefix"
        starts = [start[:n] for n in range(len(start) + 1) if by_letter or start[n : n + 1] in ("", "/")]
        if below or (is_regex and not is_literal(path.path)):  # it may be the longest for paths below its start too
            starts += [each for each in routed if each.startswith(start)]
        return [each for key in starts for each in routed.get(key, ())]


def _service(path: IngressPath) -> object:
    return at(path.backend, "service", "name") or at(path.backend, "serviceName")
