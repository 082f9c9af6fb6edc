"""Holds a pod to the Pod Security Standards in rules/pod-security/standards.toml."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from kubefix.catalog.apis import Release, parse_release
from kubefix.catalog.known import BUNDLED
from kubefix.tree.nodes import Node, Scalar, entries_of, plain
from kubefix.tree.paths import Uncertain, parse_path, select

Check = dict[str, Any]


class Fit(NamedTuple):
    rank: int  # of the tightest level that admits the pod, counted from the loosest
    fields: tuple[str, ...] = ()  # that keep it from the next level


@cache
def standards() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "pod-security" / "standards.toml").read_text("utf-8"))


def fit(pod: Node, version: Release) -> Fit:
    """`pod` has `metadata` and `spec`. Raises `Uncertain` if a placeholder decides."""
    levels = standards()["levels"]
    for rank, level in enumerate(levels[1:]):
        failed: list[str] = []
        doubt = None
        for check in (each for each in standards()[level] if _applies(each, pod, version)):
            for field in check["field"]:
                try:
                    failed += _failures(check, field, pod, version)
                except Uncertain as error:
                    doubt = error
        if failed:
            return Fit(rank, tuple(dict.fromkeys(failed)))
        if doubt:
            raise doubt
    return Fit(len(levels) - 1)


def _at(node: Node, path: str) -> list[Node]:
    return [entry.value for entry in select(node, parse_path(path)) if plain(entry.value) is not None]


def _is_reached(text: str | None, version: Release) -> bool:
    release = parse_release(text or "")
    return release is not None and release <= version


def _applies(check: Check, pod: Node, version: Release) -> bool:
    exemption = standards()["exemptions"].get(check.get("exempt"))
    if exemption and _is_reached(exemption["since"], version):
        values = [plain(each) for each in _at(pod, f"spec.{exemption['field']}")]
        if values == [exemption["value"]]:
            return False
    return _is_reached(check.get("since", "1.0"), version) and not _is_reached(check.get("until"), version)


def _failures(check: Check, field: str, pod: Node, version: Release) -> Iterator[str]:
    name = field.removeprefix("securityContext.").replace("[]", "").replace('"', "")
    own = (
        _at(pod, f"{'metadata' if 'metadata' in check['in'] else 'spec'}.{field}")
        if check["in"] != ["container"]
        else []
    )
    containers = [_at(each, field) for each in _at(pod, "spec.*containers[]")] if "container" in check["in"] else []
    if check.get("required") and not own and not all(containers):
        yield f"{name} unset"
    later = [
        value for since, values in check.get("added", {}).items() if _is_reached(since, version) for value in values
    ]
    for node in (*own, *(node for nodes in containers for node in nodes)):
        value = plain(node)
        if "keys" in check:
            yield from (f"{name}.{key}" for key in _keys(node) if key not in (*check["keys"], *later))
        elif not _passes(check, node, later):
            yield (
                f"{name}={str(value).lower() if isinstance(value, bool) else value}"
                if isinstance(node, Scalar)
                else name
            )


def _keys(node: Node) -> list[str]:
    if isinstance(node, Scalar):
        raise Uncertain(node)
    return [entry.key or "" for entry in entries_of(node) if plain(entry.value) is not None]


def _passes(check: Check, node: Node, later: list[Any]) -> bool:
    value = plain(node)
    if "contains" in check and isinstance(value, list) and check["contains"] in value:
        return True
    if "pattern" in check and re.fullmatch(check["pattern"], str(value)):
        return True
    # Text where a number, a boolean or a list belongs is a placeholder too.
    examples = check.get("allowed") or check.get("forbidden") or [check.get("pattern", [])]
    is_misplaced = isinstance(value, str) and not isinstance(examples[0], str)
    items = [entry.value for entry in entries_of(node)] if "contains" in check else [node]
    if is_misplaced or any(isinstance(each, Scalar) and each.is_placeholder for each in items):
        raise Uncertain(node)
    return value not in check["forbidden"] if "forbidden" in check else value in (*check.get("allowed", ()), *later)
