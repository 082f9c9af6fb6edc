"""What an API server makes of a custom object under one version's schema: it prunes, defaults and validates."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any

import re2
from jsonschema import Draft4Validator, FormatChecker, ValidationError, validators

from kubefix.catalog.crds import Definition, Malformed
from kubefix.tree.nodes import SPREAD, Mapping, Node, Opaque, Scalar, Sequence, build

Keys = tuple[str | int, ...]
Schema = dict[str, Any]
HIDDEN = "\0hidden"  # stands for the value of an expression or placeholder
_NAMED = 8
_KEEPS = "x-kubernetes-preserve-unknown-fields"
_OF_EVERY_OBJECT = ("apiVersion", "kind", "metadata")
_FORMATS = FormatChecker(("ipv4", "ipv6", "date"))
# The server passes over any format but these.
_UNCHECKED_FORMATS = re2.compile(
    "bsonobjectid|uri|email|hostname|cidr|mac|uuid[345]?|isbn(1[03])?|creditcard|ssn|(hex|rgb)color|byte|duration|k8s-.*"
)


@dataclass
class Stored:
    """An object as the server would keep it, and what stood in the way."""

    data: Any = None
    pruned: list[Keys] = field(default_factory=list)
    invalid: dict[Keys, str] = field(default_factory=dict)  # what the value fails
    with_cel: list[Keys] = field(default_factory=list)
    formats: dict[Keys, str] = field(default_factory=dict)  # that only a server can check
    hidden: dict[Keys, tuple[Node, Schema]] = field(default_factory=dict)


@cache
def schema_of(crd: Definition, version: str) -> Schema | None:
    """Raises `Malformed`."""
    schema: Schema | None = crd.schemas.get(version)
    errors = Draft4Validator(_META_SCHEMA, format_checker=_PATTERNS).iter_errors({} if schema is None else schema)
    if error := next(errors, None):
        raise Malformed(f"in {crd.place}, the schema of {version} is faulty at {listed([tuple(error.absolute_path)])}")
    return schema


def stored(node: Mapping, schema: Schema, is_patch: bool = False) -> Stored:
    """A patch need not be complete, and may hold Kustomize's directives."""
    result = Stored()
    result.data = _Pruner(result, is_patch).value(node, schema | {"x-kubernetes-embedded-resource": True}, ())
    for error in _Validator(schema, format_checker=_FORMATS).iter_errors(result.data):
        keys = tuple(error.absolute_path)
        is_incomplete = is_patch or any(hidden[: len(keys)] == keys for hidden in result.hidden)
        if error.validator == "required":
            missing = (name for name in error.validator_value if name not in error.instance)
            if not is_patch and keys not in result.hidden:
                result.invalid |= {(*keys, name): "is required" for name in missing}
        elif not is_incomplete or (error.instance not in (HIDDEN, None) and error.validator in _OF_ONE_VALUE):
            result.invalid.setdefault(keys, _cause(error))
    return result


def differences(one: Any, other: Any, keys: Keys = ()) -> Iterator[Keys]:
    if isinstance(one, dict) and isinstance(other, dict):
        for key in {**one, **other}:
            yield from differences(one.get(key), other.get(key), (*keys, key))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from differences(pair[0], pair[1], (*keys, index))
    elif one != other:
        yield keys


def misfits(result: Stored) -> str:
    """Clauses on the fields that the server would drop or refuse. Empty if there are none."""
    causes = {**dict.fromkeys(result.pruned, "is unknown"), **result.invalid}
    return _first([f"{listed([keys])} {cause}" for keys, cause in causes.items()], "; ")


def listed(places: list[Keys]) -> str:
    paths = ("".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)[1:] for keys in places)
    return _first([f"`{path}`" if path else "the object" for path in paths], ", ")


def _first(items: list[str], separator: str) -> str:
    return separator.join(items[:_NAMED] + [f"and {len(items) - _NAMED} more"] * (len(items) > _NAMED))


@dataclass
class _Pruner:
    result: Stored
    is_patch: bool

    def value(self, node: Node, schema: Schema, keys: Keys) -> Any:
        if schema.get("x-kubernetes-validations"):
            self.result.with_cel.append(keys)
        if isinstance(node, Opaque) or (isinstance(node, Scalar) and node.is_placeholder):
            self.result.hidden[keys] = node, schema
            return HIDDEN
        if isinstance(node, Scalar):
            if isinstance(node.value, str) and _UNCHECKED_FORMATS.fullmatch(schema.get("format", "")):
                self.result.formats[keys] = schema["format"]
            return node.value
        if spread := next((entry.value for entry in node.entries if entry.key == SPREAD), None):
            self.result.hidden[keys] = spread, schema
        if isinstance(node, Sequence):
            inner = schema.get("items") or {_KEEPS: True}
            items = (entry.value for entry in node.entries if entry.key != SPREAD)
            return [self.value(item, inner, (*keys, index)) for index, item in enumerate(items)]
        return self._mapping(node, schema, keys)

    def _mapping(self, node: Mapping, schema: Schema, keys: Keys) -> dict[str, Any]:
        data = {}
        properties, others = schema.get("properties", {}), schema.get("additionalProperties")
        for entry in node.entries:
            key = str(entry.key)
            inner = properties.get(key, others if isinstance(others, dict) else None)
            is_null = isinstance(entry.value, Scalar) and entry.value.value is None
            if key == SPREAD or (self.is_patch and (key.startswith("$") or is_null)):
                continue
            if key in _OF_EVERY_OBJECT and schema.get("x-kubernetes-embedded-resource"):
                inner = _keeping(inner or {})
            elif inner is None and (schema.get(_KEEPS) or others is True or schema.get("type", "object") != "object"):
                inner = {_KEEPS: True, "nullable": True}
            if inner is None:
                self.result.pruned.append((*keys, key))
            elif not is_null or inner.get("nullable"):
                data[key] = self.value(entry.value, inner, (*keys, key))
        for key, inner in properties.items():
            if key not in data and "default" in inner and (keys or key != "status"):
                data[key] = _Pruner(Stored(), False).value(build(inner["default"]), inner, ())
        return data


def _keeping(schema: Schema) -> Schema:
    return schema | {_KEEPS: True}


def _cause(error: ValidationError) -> str:
    """It never shows the value, which may be a secret."""
    rule = error.validator_value
    if error.validator == "type":
        return f"must be of type {rule}"
    if error.validator == "enum" and isinstance(rule, list):
        return f"must be one of {', '.join(map(str, rule[:8]))}{', …' * (len(rule) > 8)}"
    if error.validator == "x-kubernetes-list-type":
        return "has an item twice"
    return f"fails `{error.validator}`" if isinstance(rule, list | dict) else f"fails `{error.validator}: {rule}`"


@cache
def _compiled(pattern: str) -> Any:
    """The server's own dialect, which takes linear time on any pattern."""
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)


def _pattern(_: Any, pattern: str, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not _compiled(pattern).search(instance.encode(errors="replace").decode()):
        yield ValidationError("pattern")


def _type(validator: Any, name: str, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    is_whole = name == "integer" and isinstance(instance, float) and instance.is_integer()
    if not (validator.is_type(instance, name) or is_whole or (instance is None and schema.get("nullable"))):
        yield ValidationError("type")
    elif schema.get("format") == "int32" and isinstance(instance, int) and not -(2**31) <= instance < 2**31:
        yield ValidationError("format", validator="format", validator_value="int32")


def _int_or_string(_: Any, is_on: bool, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if is_on and type(instance) not in (int, str) and not (instance is None and schema.get("nullable")):
        yield ValidationError("type", validator="type", validator_value="integer or string")


def _list_type(_: Any, name: str, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if name in ("set", "map") and isinstance(instance, list):
        keys = schema.get("x-kubernetes-list-map-keys")
        names = [
            repr([item.get(key) for key in keys] if keys and isinstance(item, dict) else item) for item in instance
        ]
        if len(set(names)) < len(names):
            yield ValidationError("list-type")


@_FORMATS.checks("date-time", ValueError)
def _is_date_time(instance: object) -> bool:
    return not isinstance(instance, str) or datetime.fromisoformat(instance.upper()).tzinfo is not None


_PATTERNS = FormatChecker(())


@_PATTERNS.checks("regex")
def _is_pattern(instance: object) -> bool:
    with suppress(re2.error, UnicodeError):
        return not isinstance(instance, str) or _compiled(instance) is not None
    return False


_OF_ONE_VALUE = ("type", "enum", "pattern", "format", "minimum", "maximum", "minLength", "maxLength", "multipleOf")
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft4Validator,
    {
        "pattern": _pattern,
        "type": _type,
        "x-kubernetes-int-or-string": _int_or_string,
        "x-kubernetes-list-type": _list_type,
    },
)
# A CRD has one type and one schema for items, and no references, which the validator would try to fetch.
_NARROWER = {
    "type": {"enum": ["array", "boolean", "integer", "number", "object", "string"]},
    "items": {"$ref": "#"},
    "required": {"type": "array", "items": {"type": "string"}},
    "enum": {"type": "array"},
    "x-kubernetes-list-map-keys": {"type": "array", "items": {"type": "string"}},
    **{key: {"not": {}} for key in ("$ref", "$schema", "id", "patternProperties", "dependencies")},
}
_META_SCHEMA = {key: value for key, value in Draft4Validator.META_SCHEMA.items() if key not in ("id", "$schema")}
_META_SCHEMA["properties"] = _META_SCHEMA["properties"] | _NARROWER
