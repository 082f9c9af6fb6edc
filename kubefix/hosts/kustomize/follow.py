"""Rewrites one patch, target or field path for the conversion of its resource."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import combinations
from typing import Any

from jsonpointer import JsonPointerException, resolve_pointer

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.engine import Context, Engine
from kubefix.engine.objects import api_of
from kubefix.engine.pointers import escaped, translate
from kubefix.engine.routes import Route
from kubefix.engine.scope import Role
from kubefix.findings import Remark, Safety
from kubefix.hosts.kustomize.edits import Swaps
from kubefix.hosts.kustomize.lookup import mappings
from kubefix.hosts.kustomize.model import PatchRef, PatchType
from kubefix.hosts.kustomize.patches import PatchFails, json_patched
from kubefix.hosts.kustomize.transformers import DOTTED_WORD, spec_keys
from kubefix.tree.nodes import Mapping, Node, Scalar, build, plain, same, text_at

_LISTS_IN_A_PATH = 3


class CannotFollow(Exception):
    """A patch or a field path has no form for the new API. The text says why."""


def new_body(engine: Engine, ref: PatchRef, route: Route, sample: Any) -> tuple[Swaps, list[Remark]]:
    """The nodes to replace, and what the rule said. `sample` is the patched resource's data, if that is known."""
    swaps: Swaps = {}
    remarks: list[Remark] = []
    if isinstance(ref.body, Mapping):
        swaps[ref.body], remarks = _merge_patch(engine, ref.body, route)
    elif ref.body:
        for operation in mappings(ref.body, "[]"):
            swaps[operation] = _operation(engine, operation, route, sample, remarks)
            with suppress(PatchFails):
                sample = json_patched(sample, [plain(operation)])
    return {old: new for old, new in swaps.items() if new is not old}, remarks


def new_target(engine: Engine, ref: PatchRef, route: Route, sample: Any) -> Swaps:
    moved = _spec_path if ref.type is PatchType.FIELD_SPEC else _dotted_path
    paths = {path: moved(engine, str(path.value), route, sample) for path in ref.paths}
    swaps = {} if ref.target is ref.body else _selector(ref.target, route)
    return swaps | {path: Scalar(new) for path, new in paths.items() if new != path.value}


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
                raise CannotFollow(f"the pattern in `{key}` does not match {new}")
            swaps[node] = Scalar(new)
    if (kind := selector.get("kind")) and route.rule and route.rule.new_kind and text_at(kind) in route.rule.kinds:
        swaps[kind] = Scalar(route.kind)
    return swaps


def _takes(pattern: str, value: str) -> bool:
    return pattern in (value, ".*") or value in pattern.strip("()").split("|")


def _merge_patch(engine: Engine, patch: Mapping, route: Route) -> tuple[Node, list[Remark]]:
    """Under a `target`, a patch's own apiVersion counts for nothing, and may be any."""
    own_route = engine.router.route(*api_of(patch))
    is_own = own_route is not None and own_route.destination == route.destination
    kind = route.rule.kinds[0] if route.rule and route.rule.new_kind else route.kind
    posing = patch if is_own else patch.with_field("apiVersion", Scalar(route.source)).with_field("kind", Scalar(kind))
    migration = engine.migrate(posing, Context(Role.PATCH, field_rules=frozenset()))
    for remark in migration.remarks:
        if remark.safety is Safety.MANUAL:
            raise CannotFollow(
                remark.message.removeprefix(route.remark.message).strip().rstrip(".") or "it needs a person"
            )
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
        tokens = pointer.split("/")[1:]
        present = _at(sample, tokens)
        if tokens == ["apiVersion"] and text_at(value) == route.source:
            return operation.with_field("value", Scalar(route.destination))
        moved = translate(engine.router, route, tokens, value or present)
        if moved is None:
            raise CannotFollow(f"{pointer} has no single counterpart in {route.destination}")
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
    pointer = "".join("/0" if re.fullmatch(r"\*|\[.*\]", token) else f"/{token}" for token in tokens)
    with suppress(JsonPointerException):
        return None if "-" in tokens else build(resolve_pointer(sample, pointer))
    return None


def _dotted_path(engine: Engine, path: str, route: Route, sample: Any) -> str:
    """As in `spec.rules.0.host`, `spec.rules[0].host` and `metadata.annotations.[a.b/c]`."""
    written = DOTTED_WORD.findall(path)
    tokens = [word if "=" in word else escaped(word.strip("[]")) for word in written]
    moved = translate(engine.router, route, tokens, _at(sample, tokens))
    if moved is None:
        raise CannotFollow(f"{path} has no single counterpart in {route.destination}")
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
                raise CannotFollow(f"{path} has no single counterpart in {route.destination}")
    return path
