"""Rewrites one patch, target or field path for the conversion of what it aims at."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.engine import Context, Engine
from kubefix.engine.objects import api_of
from kubefix.engine.pointers import escaped, translate
from kubefix.engine.routes import Route
from kubefix.engine.scope import Role
from kubefix.findings import Remark, Safety
from kubefix.hosts.kustomize.fields import DOTTED_WORD, spec_keys
from kubefix.hosts.kustomize.model import Aim, Form
from kubefix.hosts.kustomize.patching import PatchFails, operated, tokens_of, value_at
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar, Sequence, build, plain, same, text_at

Swaps = dict[Node, Node]
_LISTS_IN_A_PATH = 3


class Stuck(Exception):
    """Something that aims at an object cannot follow it. The text says why."""


def swapped(node: Node, swaps: Swaps) -> Node:
    """A tree with nodes replaced, also within their replacements."""
    node = swaps.get(node, node)
    if not isinstance(node, Collection):
        return node
    return node.with_entries([entry.with_value(swapped(entry.value, swaps)) for entry in node.entries])


def follow(engine: Engine, aim: Aim, route: Route, sample: Any, context: Context) -> tuple[Swaps, list[Remark]]:
    """The nodes to replace, and what the rule said. `sample` is the data of an object aimed at, if one is in sight."""
    swaps: Swaps = {}
    remarks: list[Remark] = []
    if aim.form is Form.MERGE and isinstance(aim.body, Mapping):
        swaps[aim.body], remarks = _merge_patch(engine, aim.body, route, context)
    elif isinstance(aim.body, Sequence):
        for entry in aim.body.entries:
            if isinstance(entry.value, Mapping):
                swaps[entry.value] = _operation(engine, entry.value, route, sample, remarks)
                with suppress(PatchFails):
                    sample = operated(sample, [plain(entry.value)])
    for path in aim.paths:
        moved = _spec_path if aim.form is Form.FIELD_SPEC else _dotted_path
        new = moved(engine, str(path.value), route, sample)
        swaps[path] = path if new == path.value else Scalar(new)
    if aim.selector is not aim.body:
        swaps |= _selector(aim.selector, route)
    return {old: new for old, new in swaps.items() if new is not old}, remarks


def _selector(selector: Mapping, route: Route) -> Swaps:
    changes = {
        "apiVersion": (route.source, route.destination),
        "group": (group_of(route.source), group_of(route.destination)),
        "version": (version_of(route.source), version_of(route.destination)),
    }
    swaps: Swaps = {}
    for key, (old, new) in changes.items():
        written, node = text_at(selector, key), selector.get(key)
        if written and node and old != new and not _takes(written, new):
            if written != old:
                raise Stuck(f"the pattern in `{key}` does not match {new}")
            swaps[node] = Scalar(new)
    if (kind := selector.get("kind")) and route.rule and route.rule.new_kind and text_at(kind) in route.rule.kinds:
        swaps[kind] = Scalar(route.kind)
    return swaps


def _takes(pattern: str, value: str) -> bool:
    return pattern in (value, ".*") or value in pattern.strip("()").split("|")


def _merge_patch(engine: Engine, patch: Mapping, route: Route, context: Context) -> tuple[Node, list[Remark]]:
    """Under a `target`, a patch's own apiVersion counts for nothing, and may be any."""
    own_route = engine.router.route(*api_of(patch))
    is_own = own_route is not None and own_route.destination == route.destination
    kind = route.rule.kinds[0] if route.rule and route.rule.new_kind else route.kind
    posing = patch if is_own else patch.with_field("apiVersion", Scalar(route.source)).with_field("kind", Scalar(kind))
    migration = engine.migrate(posing, replace(context, role=Role.PATCH))
    for remark in migration.remarks:
        if remark.safety is Safety.MANUAL:
            raise Stuck(remark.message.removeprefix(route.remark.message).strip().rstrip(".") or "it needs a person")
    result = migration.node
    if not is_own:
        for key in ("apiVersion", "kind"):
            old = patch.get(key)
            result = result.with_field(key, old) if old else result.without(key)
    return patch if same(result, patch) else result, list(migration.remarks)


def _operation(engine: Engine, operation: Mapping, route: Route, sample: Any, remarks: list[Remark]) -> Mapping:
    for key in ("from", "path"):
        pointer = text_at(operation, key)
        if pointer is None:
            continue
        value = operation.get("value") if key == "path" else None
        tokens, present = tokens_of(pointer), _at(sample, tokens_of(pointer))
        if tokens == ["apiVersion"] and text_at(value) == route.source:
            return operation.with_field("value", Scalar(route.destination))
        moved = translate(engine.router, route, tokens, value or present)
        if moved is None:
            raise Stuck(f"{pointer} has no single counterpart in {route.destination}")
        remarks += moved.remarks
        new_tokens, new_value = moved.tokens, moved.value
        before = translate(engine.router, route, tokens, present) if present and value else None
        if before and before.tokens != new_tokens and before.tokens[:-1] == new_tokens[:-1]:
            # The field's name depends on its value, so the patch must replace the one that is there.
            new_tokens, new_value = new_tokens[:-1], build({new_tokens[-1]: new_value})
        if new_tokens != tokens:
            operation = operation.with_field(key, Scalar("/" + "/".join(new_tokens)))
        if value:
            operation = operation.with_field("value", new_value)
    return operation


def _at(sample: Any, tokens: list[str]) -> Node | None:
    try:
        return build(value_at(sample, [("0" if re.fullmatch(r"\*|\[.*\]", token) else token) for token in tokens]))
    except PatchFails:
        return None


def _dotted_path(engine: Engine, path: str, route: Route, sample: Any) -> str:
    """As in `spec.rules.0.host`, `spec.rules[0].host` and `metadata.annotations.[a.b/c]`."""
    written = DOTTED_WORD.findall(path)
    tokens = [word if "=" in word else escaped(word.strip("[]")) for word in written]
    moved = translate(engine.router, route, tokens, _at(sample, tokens))
    if moved is None:
        raise Stuck(f"{path} has no single counterpart in {route.destination}")
    spelling = dict(zip(tokens, written, strict=True))
    words = [spelling.get(token, token) for token in moved.tokens]
    joined = "".join(word if re.fullmatch(r"\[\d+\]", word) else "." + word for word in words)[1:]
    return path if moved.tokens == tokens else joined


def _spec_path(engine: Engine, path: str, route: Route, sample: Any) -> str:
    """Each place where the path could pass through a list is tried."""
    keys = [key.replace("/", "~1") for key in spec_keys(path)]
    for count in range(_LISTS_IN_A_PATH + 1):
        for lists in combinations(range(min(len(keys) - 1, 10)), count):
            tokens = []
            for index, key in enumerate(keys):
                tokens += [key, "0"] if index in lists else [key]
            moved = translate(engine.router, route, tokens, _at(sample, tokens))
            if moved and moved.tokens != tokens:
                return "/".join(token.replace("~1", "\\/") for token in moved.tokens if token != "0")
            if moved is None and _at(sample, tokens):
                raise Stuck(f"{path} has no single counterpart in {route.destination}")
    return path
