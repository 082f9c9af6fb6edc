"""Reads CustomResourceDefinitions, alone or in lists."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, Sequence, node_at, plain, text_at

CRD = "CustomResourceDefinition"
_VERSION_NAME = re.compile(r"[a-z](?:[a-z0-9-]*[a-z0-9])?")
_SCHEMA = "openAPIV3Schema"
_DEEPEST = 8
_PROSE = ("description", "title", "example", "externalDocs")


class UnusedSource(NamedTuple):
    """Why something in a file was of no use as a source."""

    path: str
    line: int
    message: str
    next_step: str


class Malformed(Exception):
    """No server would take the CRD. The text says why."""

    def fault(self, path: str, line: int) -> UnusedSource:
        return UnusedSource(
            path, line, f"The CRD is malformed, so it does not count as a source: {self}.", "Correct it."
        )


class Version(NamedTuple):
    name: str
    is_served: bool = True
    is_deprecated: bool = False
    is_storage: bool = False


@dataclass(frozen=True, eq=False)
class Definition:
    group: str
    kind: str
    plural: str
    versions: tuple[Version, ...]
    path: str  # or the cluster
    line: int = 0
    has_webhook: bool = False
    stored: tuple[str, ...] = ()  # the versions that objects in etcd may have
    read_schemas: Callable[[], dict[str, Any]] = dict  # by version; they are large, and seldom needed
    is_template: bool = False  # a chart's values decide part of it

    @property
    def name(self) -> str:
        return f"{self.plural}.{self.group}"

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    @cached_property
    def schemas(self) -> dict[str, Any]:
        return self.read_schemas()

    def version(self, name: str) -> Version | None:
        return next((version for version in self.versions if version.name == name), None)

    def serves(self, name: str) -> bool:
        return any(version.name == name and version.is_served for version in self.versions)

    @property
    def served(self) -> frozenset[str]:
        return frozenset(version.name for version in self.versions if version.is_served)


def definitions(root: Node) -> Iterator[Mapping]:
    kind = text_at(root, "kind") or ""
    if isinstance(root, Mapping) and kind == CRD:
        yield root
    elif kind == f"{CRD}List":  # the server's own list gives its items no kind
        yield from (item for item in _items(root, "items") if isinstance(item, Mapping))
    else:
        for item in _items(root, "items") if kind.endswith("List") else _items(root):
            yield from definitions(item)


def from_json(value: Any, depth: int = _DEEPEST) -> Node:
    """A tree down to the names of versions. A schema stays plain data, inside a scalar."""
    if isinstance(value, dict) and depth:
        return Mapping(Entry(key, from_json(item, 0 if key == _SCHEMA else depth - 1)) for key, item in value.items())
    if isinstance(value, list) and depth:
        return Sequence(Entry(None, from_json(item, depth - 1)) for item in value)
    return Scalar(value)


def names_in(crd: Mapping) -> tuple[str, str, str]:
    """The group, the kind and the plural. Each is empty where it is missing."""
    names = node_at(crd, "spec", "names")
    return text_at(crd, "spec", "group") or "", text_at(names, "kind") or "", text_at(names, "plural") or ""


def read_definition(crd: Mapping, path: str, line: int = 0) -> Definition | None:
    """None for a patch. Raises `Malformed`."""
    group, kind, plural = names_in(crd)
    if not group or not kind:
        if node_at(crd, "spec", "group") and node_at(crd, "spec", "versions"):
            raise Malformed("it lacks a name in `spec.group` or `spec.names.kind`")
        return None
    versions = tuple(map(_version, _versions(crd)))
    if not versions:
        raise Malformed("`spec.versions` is no list of versions")
    if len({version.name for version in versions}) < len(versions):
        raise Malformed("it has a version twice")
    has_webhook = text_at(crd, "spec", "conversion", "strategy") not in (None, "None")
    stored = tuple(filter(None, map(text_at, _items(crd, "status", "storedVersions"))))
    schemas = partial(schemas_of, crd)
    return Definition(group, kind, plural, versions, path, line, has_webhook, stored, schemas)


def schemas_of(crd: Mapping) -> dict[str, Any]:
    """A v1beta1 CRD may have one schema for all versions, and prunes only if it says so."""
    shared = node_at(crd, "spec", "validation", _SCHEMA)
    keeps = _flag(crd.get("spec"), "preserveUnknownFields")
    keeps = (text_at(crd, "apiVersion") or "").endswith("/v1beta1") if keeps is None else keeps
    schemas = {}
    for item in _versions(crd):
        schema = plain(node_at(item, "schema", _SCHEMA) or shared)
        if schema is not None or keeps:
            schemas[text_at(item, "name") or ""] = _reduced(schema or {}, keeps is True)
    return schemas


def _reduced(schema: Any, keeps_unknown: bool) -> Any:
    """Without its prose."""
    if isinstance(schema, list):
        return [_reduced(each, keeps_unknown) for each in schema]
    if not isinstance(schema, dict):
        return schema
    result = {key: value for key, value in schema.items() if key not in _PROSE}
    for key, value in result.items():
        if key == "properties" and isinstance(value, dict):
            result[key] = {name: _reduced(each, keeps_unknown) for name, each in value.items()}
        elif key in ("items", "additionalProperties", "allOf", "anyOf", "oneOf", "not"):
            result[key] = _reduced(value, keeps_unknown)
    return result | {"x-kubernetes-preserve-unknown-fields": True} if keeps_unknown else result


def _versions(crd: Mapping) -> list[Node]:
    only = node_at(crd, "spec", "version")
    return _items(crd, "spec", "versions") or ([Mapping().with_field("name", only)] if only else [])


def _version(item: Node) -> Version:
    name = text_at(item, "name")
    if name is None or not _VERSION_NAME.fullmatch(name):
        raise Malformed(f"{name[:60]!r} is no name for a version" if name else "one of its versions has no name")
    flags = {key: _flag(item, key) for key in ("served", "deprecated", "storage")}
    for key, flag in flags.items():
        if flag is not None and not isinstance(flag, bool):
            raise Malformed(f"`{key}` of {name} is neither true nor false")
    return Version(name, flags["served"] is not False, bool(flags["deprecated"]), bool(flags["storage"]))


def _flag(node: Node | None, key: str) -> object:
    value = node_at(node, key)
    return value.value if isinstance(value, Scalar) else value


def _items(node: Node | None, *keys: str) -> list[Node]:
    node = node_at(node, *keys)
    return [entry.value for entry in node.entries] if isinstance(node, Sequence) else []
