"""Reads rule files."""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from kubefix.catalog.apis import KUBERNETES, Api, Release, parse_release
from kubefix.rulebook.model import Example, Holder, Rule, Rulebook, Step
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import plain

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the rules inside the package, and a checkout beside it.
BUNDLED = _PACKAGE / "bundled_rules" if (_PACKAGE / "bundled_rules").is_dir() else _PACKAGE.parent / "rules"
_MODIFIERS = {"steps", "if", "unless", "from", "to", "whole"}


@cache
def load_rulebook(folders: tuple[Path, ...] = ()) -> Rulebook:
    """The bundled rules, and those in the user's folders."""
    rules: list[Rule] = []
    apis = list(_built_in_apis())
    holders: list[Holder] = []
    newest = Release(0, 0)
    for folder in (BUNDLED, *folders):
        for path in sorted(folder.rglob("*.yaml")):
            for document in read_yaml(path.read_text("utf-8-sig")):
                data = plain(document.root) or {}
                project = data.get("project", path.stem)
                rules += (_rule(rule, project) for rule in data.get("rules", ()))
                apis += (api for row in data.get("apis", ()) for api in _apis(row, project))
                holders += (Holder(as_tuple(row["api"]), row["kind"], row["path"]) for row in data.get("holders", ()))
                newest = _release(data.get("newest")) or newest
    return Rulebook(rules, apis, holders, newest)


def _built_in_apis() -> Iterator[Api]:
    with (BUNDLED / KUBERNETES / "lifecycle.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            introduced, deprecated, removed = (
                _release(row[column]) for column in ("introduced", "deprecated", "removed")
            )
            successor = f"{row['successor']} {row['successor_kind']}".strip()
            yield Api(row["api"], row["kind"], KUBERNETES, introduced, deprecated, removed, successor, row["use"])


def _apis(row: dict[str, Any], project: str) -> Iterator[Api]:
    introduced, deprecated, removed = (_release(row.get(key)) for key in ("introduced", "deprecated", "removed"))
    for api_version in as_tuple(row["api"]):
        for kind in as_tuple(row["kinds"]):
            yield Api(api_version, kind, project, introduced, deprecated, removed)


def _rule(data: dict[str, Any], project: str) -> Rule:
    example = data.get("example")
    return Rule(
        id=data["id"],
        project=project,
        summary=data["summary"].strip(),
        kinds=as_tuple(data["kinds"]),
        sources=as_tuple(data.get("from")),
        destinations=as_tuple(data.get("to")),
        new_kind=data.get("to-kind", ""),
        groups=as_tuple(data.get("groups")),
        steps=_steps(data),
        advice=data.get("advice", "").strip(),
        old_body=data.get("old-body"),
        complete=data.get("complete"),
        same_object=data.get("same-object", False),
        set_aside_for=_release(data.get("set-aside-for")),
        opt_in=data.get("opt-in", False),
        example=example and Example(example["before"], example.get("after", ""), as_tuple(example.get("options"))),
    )


def _steps(parent: dict[str, Any]) -> tuple[Step, ...]:
    return tuple(_step(data) for data in parent.get("steps", ()))


def _step(data: dict[str, Any]) -> Step:
    # Steps under a condition alone run where they stand.
    verb = next((key for key in data if key not in _MODIFIERS), "each")
    return Step(
        verb=verb,
        argument=data.get(verb, "."),
        steps=_steps(data),
        when=data.get("if"),
        unless=data.get("unless"),
        sources=as_tuple(data.get("from")),
        destinations=as_tuple(data.get("to")),
        whole=data.get("whole", False),
    )


def _release(text: str | None) -> Release | None:
    return parse_release(text) if text else None


def as_tuple(value: Any) -> tuple[Any, ...]:
    """Wherever a rule file takes a list, one item may stand alone."""
    return () if value is None else tuple(value) if isinstance(value, list) else (value,)
