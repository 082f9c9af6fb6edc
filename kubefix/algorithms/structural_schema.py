"""Makes an OpenAPI schema structural, without letting it prune what it kept or accept what it refused."""

from collections.abc import Iterator
from enum import Enum, auto

from kubefix.algorithms.go_regexp import go_refuses
from kubefix.engine.scope import Scope
from kubefix.tree.nodes import SPREAD, Collection, Entry, Mapping, Node, Opaque, Scalar, Sequence, build, plain, text_at
from kubefix.tree.paths import Uncertain

KEEP = "x-kubernetes-preserve-unknown-fields"
INT_OR_STRING = "x-kubernetes-int-or-string"
_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
_INT_THEN_STRING = [{"type": "integer"}, {"type": "string"}]
_STRUCTURE = ("type", "description", "title", "default", "additionalProperties", "nullable")
_DESCRIPTIVE = {"description", "title", "type", "format", "properties", "items", "additionalProperties", "required"}


class _Level(Enum):
    ROOT = auto()
    NESTED = auto()


def structural_schema(node: Node, scope: Scope, keep_unknown: bool) -> Node:
    """`keep_unknown` says that the old definition pruned nothing."""
    return _Repair(scope, keep_unknown).schema(node, _Level.ROOT)


class _Repair:
    def __init__(self, scope: Scope, keep_unknown: bool) -> None:
        self.scope = scope
        self.keep_unknown = keep_unknown

    def schema(self, written: Node, level: _Level = _Level.NESTED) -> Mapping:
        node = _with_shared_type(self._mapping(written))
        fields = {entry.key: entry for entry in node.entries}
        kind = self._type(fields, level)
        self._check_dialect(node)
        self._check_keywords(fields, level)
        node = self._children(node, fields, level)
        if not fields.keys().isdisjoint(_JUNCTORS):
            node = self._junctors(node, kind, level)
        if level is _Level.ROOT and not kind:
            node, kind = _with(node, "type", "object"), "object"
        if kind == "array" and "items" not in fields:
            node = _with(node, "items", {KEEP: True, "nullable": True})
        if not kind and not _is_true(node, INT_OR_STRING) and not _is_true(node, KEEP):
            # Nothing refused a null here, and without `nullable` it would now be dropped.
            node = _with(node if "nullable" in fields else _with(node, "nullable", True), KEEP, True)
        if self.keep_unknown and _is_true(node, "additionalProperties"):
            # Beside the flag, it would still prune inside the values.
            node = _with(node, KEEP, True).without("additionalProperties")
        elif self.keep_unknown and kind == "object" and not isinstance(node.get("additionalProperties"), Mapping):
            node = _with(node, KEEP, True)
        return node

    def _mapping(self, node: Node) -> Mapping:
        if isinstance(node, Opaque):
            raise Uncertain(node)
        if isinstance(node, Scalar) and node.value is None:
            return Mapping()
        if not isinstance(node, Mapping):
            self.scope.manual("A schema here is not a mapping.", "Write one schema for it.", node.start)
        for entry in node.entries:
            if entry.key == SPREAD and isinstance(entry.value, Opaque):
                raise Uncertain(entry.value)
        return node

    def _type(self, fields: dict[str | None, Entry], level: _Level) -> str:
        entry = fields.get("type")
        if entry and isinstance(entry.value, Opaque):
            raise Uncertain(entry.value)
        kind = plain(entry.value) if entry else None
        if entry and kind and kind not in (("object",) if level is _Level.ROOT else _TYPES):
            allowed = "object at the root" if level is _Level.ROOT else ", ".join(_TYPES)
            self.scope.manual(
                f"The schema has the type {kind}, and v1 takes only {allowed}.", "Correct it.", entry.start
            )
        return kind or ""

    def _check_dialect(self, node: Mapping) -> None:
        if dialect := node.entry("$schema"):
            self.scope.manual("v1 refuses `$schema`.", "Remove it, and run kubefix again.", dialect.start)
        if (pattern := node.entry("pattern")) and go_refuses(text_at(pattern.value) or ""):
            message = "v1 refuses a pattern that Go cannot compile, and v1beta1 let no value pass it."
            self.scope.manual(message, "Restate it in Go's syntax for regular expressions.", pattern.start)

    def _check_keywords(self, fields: dict[str | None, Entry], level: _Level) -> None:
        if default := fields.get("default"):
            self.scope.unsafe(
                "A schema `default` was refused in v1beta1, and takes effect in v1.", "Check its value.", default.start
            )
        extra = fields.get("additionalProperties")
        if extra and level is _Level.ROOT and plain(extra.value) is not True:
            self.scope.manual("v1 takes no additionalProperties at the root.", "List the properties.", extra.start)
        if (keys := fields.get("x-kubernetes-list-map-keys")) and "items" in fields:
            items = plain(fields["items"].value)
            if isinstance(items, dict) and isinstance(keys.value, Sequence):
                for key in plain(keys.value):
                    declared = (items.get("properties") or {}).get(key) or {}
                    if key not in (items.get("required") or ()) and "default" not in declared:
                        message = f"The list key {key} must be required or have a default in v1."
                        self.scope.manual(message, "Give it the default that your controller assumes.", keys.start)

    def _children(self, node: Mapping, fields: dict[str | None, Entry], level: _Level) -> Mapping:
        changed = {}
        if (entry := fields.get("properties")) and not isinstance(entry.value, Scalar):
            properties = self._mapping(entry.value)
            repair = self._root_property if level is _Level.ROOT else lambda field: self.schema(field.value)
            repaired = properties.with_entries(field.with_value(repair(field)) for field in properties.entries)
            changed[entry] = entry.with_value(repaired)
        if entry := fields.get("items"):
            changed[entry] = entry.with_value(self.schema(entry.value))
        if (entry := fields.get("additionalProperties")) and not isinstance(entry.value, Scalar):
            changed[entry] = entry.with_value(self.schema(entry.value))
        return node.with_entries(changed.get(entry, entry) for entry in node.entries) if changed else node

    def _root_property(self, field: Entry) -> Node:
        expected = {"apiVersion": "string", "kind": "string", "metadata": "object"}.get(field.key or "")
        if expected is None:
            return self.schema(field.value)
        node = self._mapping(field.value)
        if text_at(node, "type") not in (None, expected):
            self.scope.manual(f"v1 needs the type {expected} for {field.key}.", "Correct it.", field.start)
        node = _with(node, "type", expected)
        return self._metadata(node) if field.key == "metadata" else self.schema(node)

    def _metadata(self, node: Mapping) -> Mapping:
        """v1 lets a schema say nothing about metadata but its name."""
        properties = node.get("properties")
        names = properties if isinstance(properties, Mapping) else Mapping()
        others = [entry for entry in names.entries if entry.key not in ("name", "generateName")]
        keywords = {entry.key for entry in node.entries} - {"type", "properties", "description", "title"}
        if keywords or any(key not in _DESCRIPTIVE for entry in others for key in _keywords(entry.value)):
            self.scope.manual(
                "The schema constrains metadata, which v1 allows only for name and generateName.",
                "Move the constraint to an admission policy, or remove it.",
                node.start,
            )
        if others:
            self.scope.unsafe(
                "v1 lets a schema describe only the name in metadata, so the other properties go.",
                "Check that they only repeated what the server enforces anyway.",
                others[0].start,
            )
        kept = [
            entry.with_value(self.schema(_with(self._mapping(entry.value), "type", "string")))
            for entry in names.entries
            if entry not in others
        ]
        node = node.without("description", "title")
        return node.with_field("properties", names.with_entries(kept)) if kept else node.without("properties")

    def _junctors(self, node: Mapping, kind: str, level: _Level) -> Mapping:
        choices = node.get("anyOf")
        is_int_or_string = False
        if not kind and isinstance(choices, Sequence) and plain(choices) in (_INT_THEN_STRING, _INT_THEN_STRING[::-1]):
            is_int_or_string = True
            if plain(choices) != _INT_THEN_STRING:
                node = node.with_field("anyOf", choices.with_entries(reversed(choices.entries)))
            node = _with(node, INT_OR_STRING, True)
        for entry in node.entries:
            if entry.key in _JUNCTORS and not (is_int_or_string and entry.key == "anyOf"):
                self._check_branches(entry.value, node if level is _Level.ROOT else None, _is_true(node, INT_OR_STRING))
        return node

    def _check_branches(self, node: Node, outer: Node | None, is_int_or_string: bool = False) -> None:
        """Branches may only constrain values. At the root, only of fields that the `outer` schema declares."""
        for branch in [entry.value for entry in node.entries] if isinstance(node, Sequence) else [node]:
            self._check_dialect(self._mapping(branch))
            for entry in self._mapping(branch).entries:
                key = str(entry.key)
                if is_int_or_string and key == "anyOf" and plain(entry.value) == _INT_THEN_STRING:
                    continue
                if key in _STRUCTURE or key.startswith("x-kubernetes-"):
                    self.scope.manual(
                        f"v1 takes no `{key}` inside allOf, anyOf, oneOf or not, and without it more may pass.",
                        f"State the {key} outside, beside the field's other keywords, and remove it here.",
                        entry.start,
                    )
                if key in _JUNCTORS:
                    self._check_branches(entry.value, outer)
                declared = outer.get(key) if isinstance(outer, Mapping) else None
                if key == "items":
                    self._check_field(entry, outer, declared)
                elif key == "properties":
                    for field in self._mapping(entry.value).entries:
                        twin = declared.get(str(field.key)) if isinstance(declared, Mapping) else None
                        self._check_field(field, outer, twin)

    def _check_field(self, field: Entry, outer: Node | None, twin: Node | None) -> None:
        """`twin` is what the `outer` schema declares for a field that a branch constrains."""
        if field.key == "metadata":
            message = "v1 takes no field named metadata inside allOf, anyOf, oneOf or not."
            self.scope.manual(message, "Constrain it outside them.", field.start)
        if outer is not None and twin is None:
            message = f"v1 needs {field.key} declared outside allOf, anyOf, oneOf and not too."
            self.scope.manual(message, "Declare it there.", field.start)
        self._check_branches(field.value, twin)


def _with_shared_type(node: Mapping) -> Mapping:
    """A type that every branch of anyOf demands, or that only repeats the schema's own, is stated once, outside."""
    choices = node.get("anyOf")
    if not isinstance(choices, Sequence):
        return node
    kinds = {text_at(entry.value, "type") for entry in choices.entries}
    kind = text_at(node, "type") or (next(iter(kinds)) if len(kinds) == 1 else None)
    if kind is None or kinds - {None} != {kind}:
        return node
    branches = (e.with_value(e.value.without("type")) if isinstance(e.value, Mapping) else e for e in choices.entries)
    return _with(node.with_field("anyOf", choices.with_entries(branches)), "type", kind)


def _keywords(schema: Node) -> Iterator[str | None]:
    if not isinstance(schema, Mapping):
        return
    for entry in schema.entries:
        yield entry.key
        if entry.key in ("items", "additionalProperties"):
            yield from _keywords(entry.value)
        if entry.key != "properties" or not isinstance(entry.value, Mapping):
            continue
        for field in entry.value.entries:
            yield from _keywords(field.value)


def _is_true(node: Mapping, key: str) -> bool:
    value = node.get(key)
    return isinstance(value, Scalar) and value.value is True


def _with(node: Mapping, key: str, value: object) -> Mapping:
    """Sets a keyword. A new one goes next to `type`, or else before the nested schemas."""
    if existing := node.get(key):
        return node if plain(existing) == value else node.with_field(key, build(value))
    entries = node.entries
    index = next((index + 1 for index, entry in enumerate(entries) if entry.key == "type"), None)
    if index is None:
        index = next(
            (index for index, entry in enumerate(entries) if isinstance(entry.value, Collection)), len(entries)
        )
    while index < len(entries) and entries[index].key in ("nullable", KEEP, INT_OR_STRING):
        index += 1
    return node.with_entries((*entries[:index], Entry(key, build(value)), *entries[index:]))
