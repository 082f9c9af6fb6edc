"""Ingresses and the objects around them, as plain data."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.hosts.ingress_nginx.annotations import BLOCKING, table, with_effect
from kubefix.hosts.kustomize.builds import Build
from kubefix.hosts.kustomize.model import Kustomization
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, text_at

Data = dict[str, Any]
GATEWAY_API = "gateway.networking.k8s.io"
CATCH_ALL = ("/.*", "/(.*)", "/?(.*)", "/()(.*)")
CAPTURES_REST = re.compile(r"\^?(?P<prefix>[-\w/.~]*?)(?P<rest>(\(/\|\$\)|\(\)|/\??)?\(/?\.[*+]\))\$?", re.ASCII)
_BOOLEANS = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}


class NoRoute(Exception):
    """An Ingress gets no route. `causes` are annotations, or a few words, by which the inventory counts."""

    def __init__(self, message: str, *causes: str, next_step: str = "Write its route by hand.") -> None:
        super().__init__(message)
        self.causes = causes
        self.next_step = next_step


def at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def listed(data: Any, *keys: str) -> list[Any]:
    found = at(data, *keys)
    return found if isinstance(found, list) else []


def strings(data: Any, *keys: str) -> dict[str, str]:
    found = at(data, *keys)
    return {str(key): str(value).strip() for key, value in found.items()} if isinstance(found, dict) else {}


@dataclass(eq=False)
class Deployed:
    data: Data
    path: Path
    document: YamlDocument
    node: Mapping
    builds: dict[Build, Any] = field(default_factory=dict)  # what each kustomization that is deployed makes of it

    @property
    def written_name(self) -> str:
        """Before any prefix or suffix."""
        return text_at(self.node, "metadata", "name") or ""

    @cached_property
    def owners(self) -> frozenset[Kustomization]:
        return frozenset(build.kustomization for build in self.builds)

    @property
    def name(self) -> str:
        return str(at(self.data, "metadata", "name") or "")

    @property
    def variants(self) -> list[Data]:
        return [each for each in self.builds.values() if isinstance(each, dict)] or [self.data]

    @cached_property
    def namespaces(self) -> frozenset[str]:
        """One for each overlay. Empty text stands for the one that kubectl is given."""
        return frozenset(str(at(each, "metadata", "namespace") or "") for each in self.variants)

    def is_beside(self, other: Deployed) -> bool:
        """Whether the two may be in one namespace."""
        mine, theirs = ({each or "default" for each in manifest.namespaces} for manifest in (self, other))
        return not mine.isdisjoint(theirs)


class IngressPath(NamedTuple):
    host: str  # empty for any
    path: str
    type: str
    backend: Any


@dataclass(eq=False)
class Ingress(Deployed):
    overlay: Build | None = None  # if `data` is as that one builds it
    obstacle: NoRoute | None = None
    settings: dict[str, str] = field(default_factory=dict)  # the controller's, which are defaults for annotations

    @cached_property
    def annotations(self) -> dict[str, str]:
        return strings(self.data, "metadata", "annotations")

    @property
    def class_name(self) -> str:
        return str(at(self.data, "spec", "ingressClassName") or self.annotations.get("kubernetes.io/ingress.class", ""))

    def get(self, name: str) -> str:
        """The value of one of ingress-nginx's annotations, or its default."""
        if name in table()["need-rules"] and not listed(self.data, "spec", "rules"):
            return ""
        return str(self.annotations.get(table()["prefix"] + name) or self._default(name))

    def _default(self, name: str) -> str:
        return str(self.settings.get(name) or table()["defaults"].get(name, ""))

    def is_on(self, name: str) -> bool:
        """A value that is no boolean counts as the default."""
        value = self.get(name).lower()
        return bool(value) and _BOOLEANS.get(value, self._default(name) == "true")

    def target(self, path: IngressPath) -> str:
        """The `rewrite-target` for a path, in which a group that the path lacks is empty."""
        groups = len(re.findall(r"(?<!\\)\((?!\?[^P<]|\?<[=!])", path.path))
        return re.sub(r"\$([1-9])", lambda found: found[0] * (int(found[1]) <= groups), self.get("rewrite-target"))

    def number(self, name: str) -> int:
        text = self.get(name) or "0"
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise NoRoute(f"{name} is not a number.", name)
        return int(text)

    @property
    def default_backend(self) -> Any:
        return at(self.data, "spec", "defaultBackend") or at(self.data, "spec", "backend")

    @cached_property
    def hosts(self) -> list[str]:
        rules = listed(self.data, "spec", "rules")
        return list(dict.fromkeys(str(at(rule, "host") or "") for rule in rules)) or [""]

    @cached_property
    def paths(self) -> list[IngressPath]:
        return list(self._paths())

    @property
    def all_paths(self) -> list[IngressPath]:
        """The default backend gets what no path of its hosts matches."""
        return self.paths + [
            IngressPath(host, "/", "Prefix", self.default_backend) for host in self.hosts if self.default_backend
        ]

    def _paths(self) -> Iterator[IngressPath]:
        for rule in listed(self.data, "spec", "rules"):
            for each in listed(rule, "http", "paths"):
                path, kind = str(at(each, "path") or "/"), str(at(each, "pathType") or "ImplementationSpecific")
                yield IngressPath(str(at(rule, "host") or ""), path, kind, at(each, "backend"))

    def is_regex(self, path: IngressPath) -> bool:
        """Whether this path makes all of its host's paths regular expressions."""
        return self.is_on("use-regex") or self.get("rewrite-target") not in ("", path.path)

    def secret_for(self, host: str) -> str:
        entries = listed(self.data, "spec", "tls")
        fitting = (each for each in entries if any(covers(str(name), host) for name in listed(each, "hosts") or [""]))
        return str(at(next(fitting, None), "secretName") or "")


class VirtualHost:
    """The Ingresses of one host, which ingress-nginx merges into one `server` block."""

    def __init__(self, host: str, ingresses: list[Ingress], hosts: Container[str]) -> None:
        self.ingresses = [each for each in ingresses if not each.is_on("canary")]
        self.paths = [(each, path) for each in self.ingresses for path in each.paths if path.host == host]
        self.names: dict[tuple[str, str], set[str]] = defaultdict(set)  # of the Ingresses with each path and type
        for each, path in self.paths:
            self.names[path.path, path.type].add(each.written_name)
        self.has_root = any(path.path == "/" and path.type != "Exact" for _, path in self.paths)
        # Any `tls` gives each host of its Ingress a certificate, if only the controller's default one.
        self.with_tls = [each for each in self.ingresses if listed(each.data, "spec", "tls")]
        aliases = (name for each in self.ingresses for name in each.get("server-alias").replace(",", " ").split())
        self.hostnames = list(dict.fromkeys([host, *(name for name in aliases if name not in hosts)])) if host else [""]
        self.regex_cause = next((each for each, path in self.paths if each.is_regex(path)), None)
        # The expressions that become prefixes, by their start.
        prefixes = (p.path for each, p in self.paths if "$" in each.target(p) or p.path in CATCH_ALL)
        self.rewritten_prefixes = {
            path.lstrip("^").partition("(")[0].removesuffix(".*").rstrip("/?") + "/": path
            for path in sorted(prefixes if self.regex_cause else (), key=len)
            if path in CATCH_ALL or CAPTURES_REST.fullmatch(path.replace("\\/", "/"))
        }
        blocks = ((each, with_effect(each.annotations, BLOCKING, whole_host=True)) for each in self.ingresses)
        self.blocked_by = next(((each, names) for each, names in blocks if names), None)
        self.canaries: dict[tuple[str, str], list[tuple[Ingress, IngressPath]]] = defaultdict(list)  # by path and type
        for each in ingresses:
            for path in each.paths if each.is_on("canary") else ():
                self.canaries[path.path, path.type] += [(each, path)] if path.host == host else []


def covers(pattern: str, host: str) -> bool:
    """Whether a listener's or a certificate's hostname takes every request for a host."""
    return pattern in ("", host) or (pattern.startswith("*.") and host.endswith(pattern[1:]))
