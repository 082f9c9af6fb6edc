"""Reads rule files."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, Release, parse_release
from kubefix.catalog.known import BUNDLED
from kubefix.rulebook.model import MODIFIERS, Deferred, Example, Holder, Rule, Rulebook, RuleFile, Step
from kubefix.rulebook.model import as_tuple as as_tuple
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import plain

_PACK_CONVERSIONS, _OPT_IN = "conversions.yaml", "opt-in.yaml"
_NEEDED_AT_ONCE = re.compile(r'\n(apis|holders|newest):|kinds: "\*"')
_KINDS = re.compile(r"(?:kinds|to-kind): (?:&\S+ )?(\[[^\]]*\]|\w+)")


def load_rulebook(folders: tuple[Path, ...] = ()) -> Rulebook:
    """The bundled rules, and those in the user's folders. Raises `UsageError` for a faulty one."""
    files, deferred = _bundled()
    book = Rulebook(files, deferred, ())
    if not folders:
        return book
    from kubefix.rulebook.own import read_own_files  # its validator is slow to import

    own = [_rule_file(data, path, is_own=True) for path, data in read_own_files(folders, book)]
    dated = {(api.api_version, api.kind) for file in (*files, *own) for api in file.apis}
    return Rulebook((*files, *own), deferred, _undated((rule for file in own for rule in file.rules), dated))


@cache
def _bundled() -> tuple[list[RuleFile], list[Deferred]]:
    deferred = {path: _deferred(path) for path in sorted(BUNDLED.glob("*/*.yaml"))}
    files = [_read_bundled(path) for path, later in deferred.items() if later is None]
    return [RuleFile(apis=tuple(_built_in_apis())), *files], list(filter(None, deferred.values()))


def _deferred(path: Path) -> Deferred | None:
    """To parse every file would take a quarter of a small run."""
    read = partial(_read_bundled, path)
    if path.name in (_PACK_CONVERSIONS, _OPT_IN):
        return Deferred(read, project=path.parent.name)
    text = path.read_text("utf-8")
    if _NEEDED_AT_ONCE.search(text):
        return None
    return Deferred(read, kinds=frozenset(re.findall(r"\w+", " ".join(_KINDS.findall(text)))))


@cache
def _read_bundled(path: Path) -> RuleFile:
    """A test holds these files to the schema, so a run need not."""
    documents = (document for document in read_yaml(path.read_text("utf-8")) if not document.is_empty)
    return _rule_file(plain(next(documents).root), path, is_own=False)


def _rule_file(data: dict[str, Any], path: Path, is_own: bool) -> RuleFile:
    project = data.get("project", path.stem.lower())
    return RuleFile(
        rules=tuple(_rule(rule, project, path, is_own) for rule in data.get("rules", ())),
        apis=tuple(api for row in data.get("apis", ()) for api in _apis(row, project)),
        holders=tuple(Holder(as_tuple(row["api"]), row["kind"], row["path"]) for row in data.get("holders", ())),
        newest=_release(data.get("newest")),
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
        steps=_steps(data),
        advice=data.get("advice", "").strip(),
        old_body=data.get("old-body"),
        complete=data.get("complete"),
        same_object=data.get("same-object", False),
        set_aside_for=_release(data.get("set-aside-for")),
        opt_in=data.get("opt-in", False),
        breaks=data.get("breaks", False),
        example=example and Example(example["before"], example.get("after", ""), as_tuple(example.get("options"))),
        retired=data.get("retired", False),
        path=path,
        is_own=is_own,
    )


def _steps(parent: dict[str, Any], key: str = "steps") -> tuple[Step, ...]:
    return tuple(_step(data) for data in parent.get(key, ()))


def _step(data: dict[str, Any]) -> Step:
    # Steps under a condition alone run where they stand.
    verb = next((key for key in data if key not in MODIFIERS), "each")
    return Step(
        verb=verb,
        argument=data.get(verb, "."),
        steps=_steps(data),
        then=_steps(data, "then"),
        when=data.get("if"),
        unless=data.get("unless"),
        sources=as_tuple(data.get("from")),
        destinations=as_tuple(data.get("to")),
        whole=data.get("whole", False),
        since=_release(data.get("since")),
        strict=data.get("strict", False),
    )


def _release(text: str | None) -> Release | None:
    return parse_release(text) if text else None
