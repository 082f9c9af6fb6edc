"""Reads rule files."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from zlib import crc32

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, parse_release
from kubefix.catalog.installed.signs import Sign, Via
from kubefix.catalog.known import BUNDLED
from kubefix.rulebook.model import Example, Holder, Rule, Rulebook, RuleFile
from kubefix.rulebook.steps import as_tuple, compile_steps
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import plain

INDEX = BUNDLED / "index.jsonl"  # a row of `index_row` for each bundled file
_DATES = ("introduced", "deprecated", "removed")


def load_rulebook(folders: tuple[Path, ...] = ()) -> Rulebook:
    """The bundled rules, and those in the user's folders. Raises `UsageError` for a faulty one."""
    bundled = _bundled()
    if not folders:
        return Rulebook(bundled)
    from kubefix.rulebook.own import read_own_files  # its validator is slow to import

    files = list(bundled)
    own: list[Rule] = []
    for path, data in read_own_files(folders, Rulebook(bundled)):
        rules = _rules(data, path, is_own=True)
        files.append(_rule_file(_indexed(data, rules), path, partial(tuple, rules)))
        own += rules
    return Rulebook(files, _undated(own, {(api.api_version, api.kind) for file in files for api in file.apis}))


@cache
def _bundled() -> list[RuleFile]:
    """To parse every file would double a small run. One that changed since it was indexed is parsed all the same."""
    index = {row["checksum"]: row for row in map(json.loads, INDEX.read_text("utf-8").splitlines())}
    files = [RuleFile(apis=tuple(_built_in_apis()))]
    for path in sorted(BUNDLED.glob("*/*.yaml")):
        files.append(_rule_file(index.get(_checksum(path)) or index_row(path), path, partial(_bundled_rules, path)))
    return files


def index_row(path: Path) -> dict[str, Any]:
    """A bundled file's tables, and what its rules are found under."""
    return {"checksum": _checksum(path), **_indexed(_bundled_data(path), _bundled_rules(path))}


def _indexed(data: dict[str, Any], rules: Iterable[Rule]) -> dict[str, Any]:
    return {**data, "rules": sorted({key for rule in rules for key in rule.index_keys()})}


def _checksum(path: Path) -> str:
    return f"{path.parent.name}/{path.name} {crc32(path.read_bytes()):08x}"


@cache
def _bundled_data(path: Path) -> Any:
    """A test holds these files to the schema, so a run need not."""
    return plain(next(document for document in read_yaml(path.read_text("utf-8")) if not document.is_empty).root)


@cache
def _bundled_rules(path: Path) -> tuple[Rule, ...]:
    return _rules(_bundled_data(path), path, is_own=False)


def _rules(data: dict[str, Any], path: Path, is_own: bool) -> tuple[Rule, ...]:
    return tuple(_rule(rule, data.get("project", path.stem.lower()), path, is_own) for rule in data.get("rules", ()))


def _rule_file(row: dict[str, Any], path: Path, read_rules: Callable[[], tuple[Rule, ...]]) -> RuleFile:
    return RuleFile(
        read_rules,
        index_keys=frozenset(row["rules"]),
        apis=tuple(api for each in row.get("apis", ()) for api in _apis(each, row.get("project", path.stem.lower()))),
        holders=tuple(Holder(as_tuple(each["api"]), each["kind"], each["path"]) for each in row.get("holders", ())),
        newest=parse_release(row.get("newest", "")),
        signs=tuple(
            sign for each in row.get("releases", ()) for sign in _signs(each, row.get("project", path.stem.lower()))
        ),
    )


def _undated(rules: Iterable[Rule], dated: set[tuple[str, str]]) -> Iterable[Api]:
    """Rows for the APIs that rules name and no version table has."""
    rows: dict[tuple[str, str], Api] = {}
    for rule in rules:
        for kind in rule.kinds:
            new_kind = rule.new_kind or kind
            # Where a table has the kind in one of several destinations, the others lack it.
            if not any((name, new_kind) in dated for name in rule.destinations):
                for name in rule.destinations:
                    rows.setdefault((name, new_kind), Api(name, new_kind, rule.project))
            for name in rule.sources:
                if (name, kind) not in dated:
                    rows[name, kind] = Api(name, kind, rule.project, removed=LATEST if rule.retired else None)
    return rows.values()


def _built_in_apis() -> Iterator[Api]:
    with (BUNDLED / KUBERNETES / "lifecycle.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            introduced, deprecated, removed = (parse_release(row[key]) for key in _DATES)
            successor = f"{row['successor']} {row['successor_kind']}".strip()
            yield Api(row["api"], row["kind"], KUBERNETES, introduced, deprecated, removed, successor, row["use"])


def _apis(row: dict[str, Any], project: str) -> Iterator[Api]:
    introduced, deprecated, removed = (parse_release(row.get(key, "")) for key in _DATES)
    for api_version in as_tuple(row["api"]):
        for kind in as_tuple(row["kinds"]):
            yield Api(api_version, kind, project, introduced, deprecated, removed, use=row.get("use", "stored"))


def _signs(row: dict[str, Any], project: str) -> Iterator[Sign]:
    pairs = ((parse_release(first), parse_release(release)) for first, release in row.get("versions", {}).items())
    versions = tuple((first, release) for first, release in pairs if first and release) if "versions" in row else None
    for via in Via:
        for name in as_tuple(row.get(via)):
            yield Sign(project, via, name, row.get("from", row.get("kind", "")), versions)


def _rule(data: dict[str, Any], project: str, path: Path, is_own: bool) -> Rule:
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
        steps=compile_steps(data.get("steps", ())),
        advice=data.get("advice", "").strip(),
        old_body=data.get("old-body"),
        complete=data.get("complete"),
        same_object=data.get("same-object", False),
        set_aside_for=parse_release(data.get("set-aside-for", "")),
        opt_in=data.get("opt-in", False),
        breaks=data.get("breaks", False),
        example=example and Example(example["before"], example.get("after", ""), as_tuple(example.get("options"))),
        retired=data.get("retired", False),
        path=path,
        is_own=is_own,
    )
