"""What the installed `kubernetes` package has in place of its old classes."""

from __future__ import annotations

import inspect
import re
from functools import cache
from typing import Any

from kubefix.catalog.apis import Release, parse_release, version_of
from kubefix.engine.routes import Route
from kubefix.hosts.code.tables import table
from kubefix.hosts.scripts.classes import label_of

_FIRST_ALIGNED = 17  # from here on, the client's major version is the minor one of Kubernetes
_LAG = 4  # before that


def client_class(name: str) -> Any:
    from kubernetes import client

    return getattr(client, name, None)


def successor_model(route: Route, rest: str) -> str | None:
    """The class named `rest` among the parts of the kind that a route leads to."""
    version = version_of(route.destination).capitalize()
    prefixes = (label_of(route.destination).capitalize() + version, version)
    root = next((prefix + route.kind for prefix in prefixes if client_class(prefix + route.kind)), None)
    parts = _parts(root) | {root + "List"} if root else set()
    return next((prefix + rest for prefix in prefixes if prefix + rest in parts), None)


@cache
def _parts(root: str) -> frozenset[str]:
    names = [root]
    for name in names:
        types = " ".join(getattr(client_class(name), "openapi_types", {}).values())
        names += (each for each in dict.fromkeys(re.findall(r"\w*V\d\w+", types)) if each not in names)
    return frozenset(names)


def unknown_arguments(model: str, keywords: list[str]) -> list[str]:
    return [keyword for keyword in keywords if keyword not in client_class(model).openapi_types]


def body_position(api: str, method: str) -> int | None:
    """Where a method takes the object, not counting `self`. None if it takes none."""
    if not method.startswith(("create", "replace", "patch")):
        return None
    names = list(inspect.signature(getattr(client_class(api), method)).parameters)[1:]
    return names.index("body") if "body" in names else None


def least_client(routes: list[Route], models: list[str]) -> int:
    minor = max((parse_release(route.remark.needs) or Release(1, 0)).minor for route in routes)
    renamed = [int(row["least_client"]) for name, row in table("python-client").items() if name in models]
    return max([minor if minor >= _FIRST_ALIGNED else max(1, minor - _LAG), *renamed])
