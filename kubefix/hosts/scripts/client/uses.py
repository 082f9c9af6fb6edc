"""Finds the uses of outdated client classes in a file, grouped by the apiVersion that they stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import libcst as cst

from kubefix.catalog.apis import Api
from kubefix.engine.engine import Engine
from kubefix.engine.routes import Route
from kubefix.engine.scope import Role
from kubefix.hosts.scripts.classes import API_CLASS, api_class, built_in
from kubefix.hosts.scripts.client.flow import argument, flow_of
from kubefix.hosts.scripts.client.library import body_position, client_class, successor_model
from kubefix.syntax.code.names import MODEL_CLASS
from kubefix.syntax.code.python import Python, last_name

_METHOD = re.compile(
    r"(?:create|read|list|patch|replace|delete)_(?:collection_)?(?:namespaced_)?(\w+?)"
    r"(?:_status|_scale|_approval|_rollback|_for_all_namespaces)?(?:_with_http_info)?"
)


class Method(NamedTuple):
    name: str
    position: int
    kind: str
    route: Route | None


@dataclass
class Group:
    """Everything in a file that belongs to one old apiVersion. It moves whole, or not at all."""

    api_version: str
    position: int
    routes: dict[str, Route] = field(default_factory=dict)  # by kind
    names: dict[str, str | None] = field(default_factory=dict)  # each class, with its successor
    methods: list[Method] = field(default_factory=list)
    bodies: dict[cst.CSTNode, str] = field(default_factory=dict)  # each with its kind
    roles: dict[cst.CSTNode, Role] = field(default_factory=dict)  # of the bodies that a method takes
    obstacles: list[tuple[int, str]] = field(default_factory=list)  # what stands in the way, and where


@lru_cache(maxsize=2)
def groups_of(engine: Engine, code: Python) -> list[Group]:
    return list(_Uses(engine, code).groups.values())


class _Uses:
    def __init__(self, engine: Engine, code: Python) -> None:
        self.engine, self.code, self.flow = engine, code, flow_of(code)
        self.groups: dict[str, Group] = {}
        self._imports = dict(self._imported())
        names = [node for node in code.parents if isinstance(node, cst.Name) and self._is_clients(node)]
        for name in names:
            if match := API_CLASS.fullmatch(name.value):
                self._api(name, built_in(engine, match[2], match[1]))
        models = [(name, match) for name in names if (match := MODEL_CLASS.fullmatch(name.value))]
        # The kinds come first, since they tell which API a part belongs to.
        for name, match in sorted(models, key=lambda pair: not built_in(engine, pair[1][2], kind=pair[1][3])):
            self._model(name, *match.groups())

    def _imported(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Each imported name, with its package and its own name there."""
        for node, parent in self.code.parents.items():
            if isinstance(node, cst.ImportAlias):
                module = getattr(parent, "module", None) or node.name
                package = self.code.source(module).partition(".")[0]
                yield node.evaluated_alias or node.evaluated_name.partition(".")[0], (package, last_name(node.name))

    def _is_clients(self, name: cst.Name) -> bool:
        """Other SDKs name their models alike."""
        if not re.search(r"V\d+(?:alpha|beta)\d", name.value):
            return False
        parent = self.code.parents[name]
        first = self.code.source(parent if isinstance(parent, cst.Attribute) else name).partition(".")[0]
        first = (parent.evaluated_alias or first) if isinstance(parent, cst.ImportAlias) else first
        package = self._imports.get(first, ("kubernetes", ""))[0]
        return package.startswith("kubernetes") or API_CLASS.fullmatch(name.value) is not None

    def _constructions(self, name: str) -> list[cst.Call]:
        aliases = {name, *(alias for alias, (_, original) in self._imports.items() if original == name)}
        return [call for alias in sorted(aliases) for call in self.flow.calls_of(alias)]

    def _group(self, api_version: str, node: cst.CSTNode) -> Group:
        group = self.groups.setdefault(api_version, Group(api_version, self.code.span(node)[0]))
        group.position = min(group.position, self.code.span(node)[0])
        return group

    def _obstacle(self, group: Group, node: cst.CSTNode, what: str) -> None:
        group.obstacles.append((self.code.span(node)[0], what))

    def _routes(self, apis: list[Api]) -> dict[Api, Route]:
        return {api: route for api in apis if (route := self.engine.router.route(api.api_version, api.kind))}

    def _api(self, name: cst.Name, apis: list[Api]) -> None:
        routes = {api.kind: route for api, route in self._routes(apis).items()}
        if not routes:
            return
        group = self._group(apis[0].api_version, name)
        parent = self.code.parents[name]
        whole = parent if isinstance(parent, cst.Attribute) and parent.attr is name else name
        is_called = getattr(self.code.parents[whole], "func", None) is whole
        if not is_called and not self.code.enclosing(name, cst.ImportAlias, cst.Annotation):
            self._obstacle(group, name, f"uses {name.value} in another way than to call it")
        if name.value in group.names:
            return
        made = set(self._constructions(name.value))
        for node in self.code.parents:
            if isinstance(node, cst.Name | cst.Attribute | cst.Call) and self._is_value(node):
                self._follow(group, node, made, apis)
        used = {method.kind: method.route for method in group.methods if method.route}
        group.routes |= used or routes
        successors = {api_class(route.destination) for route in group.routes.values() if route.destination}
        group.names[name.value] = min(successors) if len(successors) == 1 else None
        if len(successors) > 1:
            self._obstacle(group, name, f"uses {name.value}, whose methods went to several classes")

    def _is_value(self, node: cst.CSTNode) -> bool:
        parent = self.code.parents[node]
        is_label = node in (getattr(parent, "attr", None), getattr(parent, "keyword", None))
        return not is_label and not isinstance(parent, cst.FunctionDef | cst.ClassDef | cst.ImportAlias | cst.AsName)

    def _follow(self, group: Group, node: cst.CSTNode, made: set[cst.Call], apis: list[Api]) -> None:
        """Notes what an expression does with an instance of an API class, if it may hold one."""
        parent = self.code.parents[node]
        is_callee = getattr(parent, "func", None) is node
        if is_callee or not made.intersection(self.flow.origins(node)):
            return
        if not self.flow.is_followed(node) and self.code.parents.get(parent) not in made:
            self._obstacle(group, node, "hands the API object to code that kubefix cannot see")
        elif isinstance(parent, cst.Attribute) and (match := _METHOD.fullmatch(parent.attr.value)):
            api = next((api for api in apis if api.kind.lower() == match[1].replace("_", "")), None)
            route = self.engine.router.route(api.api_version, api.kind) if api else None
            method = Method(match[0], self.code.span(parent.attr)[0], api.kind if api else "", route)
            group.methods.append(method)
            successor = api_class(route.destination) if route and route.destination else ""
            if hasattr(client_class(successor), method.name):
                self._body(group, parent, method, body_position(successor, method.name), made)
            else:
                self._obstacle(group, parent, f"calls {method.name}, which has no successor for the target")

    def _body(
        self, group: Group, callee: cst.Attribute, method: Method, index: int | None, made: set[cst.Call]
    ) -> None:
        call = self.code.parents[callee]
        body = argument(call, "body", index) if isinstance(call, cst.Call) and call.func is callee else None
        for origin in [] if index is None or "_scale" in method.name else self.flow.origins(body) if body else [None]:
            answered = getattr(getattr(origin, "func", None), "value", None)  # the object whose method gave it
            if origin and self.code.span(origin) in self.code.mappings:
                group.bodies[origin] = method.kind
                is_whole = not method.name.startswith("patch") or group.roles.get(origin) is Role.OBJECT
                group.roles[origin] = Role.OBJECT if is_whole else Role.PATCH
            elif not (isinstance(answered, cst.CSTNode) and made.intersection(self.flow.origins(answered))):
                self._obstacle(group, callee, f"gives {method.name} an object that is not built in this file")

    def _model(self, name: cst.Name, label: str, version: str, rest: str) -> None:
        routes = self._routes(built_in(self.engine, version, label))
        in_play = [api for api in routes if (group := self.groups.get(api.api_version)) and api.kind in group.routes]
        named = [api for api in (*in_play, *routes) if rest in (api.kind, f"{api.kind}List")]
        owners = named[:1] or [*in_play, *(api for api in routes if rest.startswith(api.kind))]
        found = [(api, routes[api], routes[api].destination and successor_model(routes[api], rest)) for api in owners]
        if not found or (not named and not any(new for _, _, new in found) and client_class(name.value)):
            return
        api, route, successor = next((each for each in found if each[2]), found[0])
        group = self._group(api.api_version, name)
        group.routes[api.kind], group.names[name.value] = route, successor or None
        if not successor:
            self._obstacle(group, name, f"uses {name.value}, which has no successor for the target")
        if rest != api.kind:
            return
        for call in self._constructions(name.value):
            group.bodies[call] = api.kind
            if self.code.span(call) not in self.code.mappings:
                self._obstacle(group, call, f"builds {name.value} in a way that kubefix cannot read")
