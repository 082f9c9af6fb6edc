"""Finds the objects that a failure is about, in every syntax that a run reads."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePosixPath

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import position_of
from kubefix.explain.model import Failure, Mention, Place
from kubefix.findings import Finding, Remark, Safety
from kubefix.run.planner import make_plan
from kubefix.tree.nodes import Mapping, text_at
from kubefix.workspace.workspace import Workspace

_LOCATED = "located"
_MODULES_AND_KEYS = re.compile(r"\[[^\]]*\]|\bmodule\.[\w-]+(?:\[[^\]]*\])?\.")


class Locator(Engine):
    """Changes nothing, and has each object noted where it stands."""

    def is_quiet(self, api_version: str, kind: str) -> bool:
        return False

    def _examine(self, node: Mapping, api_version: str, kind: str, context: Context) -> Migration:
        facts = json.dumps([api_version, kind, text_at(node, "metadata", "name") or "", context.address])
        return Migration(node, (Remark(_LOCATED, Safety.NOTE, "", facts, position_of(node)),))


def find_objects(engine: Engine, paths: Iterable[Path]) -> list[Place]:
    findings = make_plan(Locator(engine.book, engine.catalog, engine.settings), Workspace(paths)).findings
    return list(dict.fromkeys(Place(f.path, f.line, *json.loads(f.next_step)) for f in findings if f.rule == _LOCATED))


def reported_places(failure: Failure, findings: Iterable[Finding]) -> list[Place]:
    """Where a finding names the API, though no object stands there: in Go, in other text, in a chart's condition."""
    if not (failure.kind and failure.version):
        return []
    api = re.compile(rf"(?<![\w.-]){re.escape(failure.api)}\b")
    named = (each for each in findings if each.safety is not Safety.NOTE and api.search(each.message.split(";")[0]))
    own = (each for each in named if each.subject.partition("/")[0] in ("", failure.kind))
    return list(dict.fromkeys(Place(each.path, each.line, failure.api, failure.kind, "", "") for each in own))


def named_places(failure: Failure, texts: Iterable[tuple[str, str]]) -> list[Place]:
    """Where a policy lists the API as `group/version/Kind`."""
    name = re.compile(rf"^[^#]*(?<![\w./-]){re.escape(f'{failure.api}/{failure.kind}')}\b")
    lines = ((path, number, line) for path, text in texts for number, line in enumerate(text.split("\n"), 1))
    found = ((path, number) for path, number, line in lines if failure.api in line and name.match(line))
    return [Place(path, number, failure.api, failure.kind or "", "", "") for path, number in found]


def is_generated(path: str) -> bool:
    return path.endswith("cdk.tf.json")


def places_of(failure: Failure, mentions: Iterable[Mention], objects: list[Place]) -> list[Place]:
    """The objects that have the failure's API, narrowed by what each mention adds."""
    matching = [place for place in objects if _has_api(place, failure)]
    matching = [place for place in matching if not is_generated(place.path)] or matching
    chosen: set[Place] = set()
    for mention in set(mentions):
        places = matching
        if not (failure.kind or failure.api):  # then only the address tells
            places = [place for place in places if _by_address(mention, place)]
        for score in (_by_address, _by_file, _by_name):
            places = _best(places, partial(score, mention))
        chosen.update(places)
    return [place for place in matching if place in chosen]


def _has_api(place: Place, failure: Failure) -> bool:
    return (
        failure.kind in (None, place.kind)
        and failure.group in (None, group_of(place.api_version))
        and failure.version in (None, version_of(place.api_version))
    )


def _best(places: list[Place], score: Callable[[Place], int]) -> list[Place]:
    scores = list(map(score, places))
    best = max(scores, default=0)
    return [place for place, own in zip(places, scores, strict=True) if own == best]


def _by_address(mention: Mention, place: Place) -> int:
    ours, theirs = (_MODULES_AND_KEYS.sub("", address) for address in (place.address, mention.address))
    return bool(ours) and ours == theirs


def _by_file(mention: Mention, place: Place) -> int:
    """The error comes from another folder or machine, so paths are compared from their ends."""
    ends = (reversed(PurePosixPath(path).parts) for path in (mention.file, place.path))
    return len(list(takewhile(bool, map(eq, *ends))))


def _by_name(mention: Mention, place: Place) -> int:
    """Kustomize and Helm put words around the name in the file."""
    return (place.name == mention.name) + (place.name in mention.name) if place.name else 0
