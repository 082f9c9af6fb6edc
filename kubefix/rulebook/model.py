"""Rules as the engine sees them. docs/writing-rules.md describes the files."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from kubefix.catalog.apis import Api, Release

# Paths with the tests that must all hold there, or a list of such mappings of which one must.
Condition: TypeAlias = dict[str, Any] | list[dict[str, Any]]
ANY_KIND = "*"
# The keys of a step that are not its verb.
MODIFIERS = frozenset({"steps", "then", "if", "unless", "from", "to", "whole", "since", "strict"})


def as_tuple(value: Any) -> tuple[Any, ...]:
    """Wherever a rule file takes a list, one item may stand alone."""
    return () if value is None else tuple(value) if isinstance(value, list) else (value,)


@dataclass(frozen=True, slots=True)
class Step:
    verb: str
    argument: Any
    steps: tuple[Step, ...] = ()
    when: Condition | None = None
    unless: Condition | None = None
    sources: tuple[str, ...] = ()  # only for objects from these apiVersions
    destinations: tuple[str, ...] = ()  # only when converting to these
    whole: bool = False  # a patch replaces these nodes whole, so they take defaults even there
    then: tuple[Step, ...] = ()  # run only if this step changed something
    since: Release | None = None  # only once the rule's project is known to have reached this release
    strict: bool = False  # even in a field rule, an expression in the way leaves the object
    hop: tuple[str, str] | None = None  # the apiVersions between which these steps go, in a chain of rules


def all_steps(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from all_steps((*step.steps, *step.then))


@dataclass(frozen=True, slots=True)
class Example:
    before: str
    after: str = ""
    options: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Rule:
    """With `sources`, a rule moves objects off those APIs. Without, it edits fields in objects of any version."""

    id: str
    project: str
    summary: str
    kinds: tuple[str, ...]
    sources: tuple[str, ...] = ()
    destinations: tuple[str, ...] = ()  # the best first
    new_kind: str = ""
    groups: tuple[str, ...] = ()  # limits a field rule to these API groups
    steps: tuple[Step, ...] = ()
    advice: str = ""  # what to do by hand
    old_body: Condition | None = None  # marks a half-migrated object
    complete: Condition | None = None  # tells an object from a patch for one
    same_object: bool = False  # the new group or kind names the object that the old one did
    set_aside_for: Release | None = None  # the last release for objects that get a file of their own
    opt_in: bool = False
    breaks: bool = False  # what a field rule finds does not work on the target
    example: Example | None = None
    retired: bool = False  # without a version table: no cluster serves the sources any more
    path: Path = Path()  # of its file
    is_own: bool = False  # from --rules


@dataclass(frozen=True, slots=True)
class Holder:
    """A kind that carries other objects at a path."""

    api_versions: tuple[str, ...]
    kind: str
    path: str


@dataclass(frozen=True, slots=True)
class RuleFile:
    rules: tuple[Rule, ...] = ()
    apis: tuple[Api, ...] = ()
    holders: tuple[Holder, ...] = ()
    newest: Release | None = None


class Deferred(NamedTuple):
    """A file that most runs never need. It is read when an API of its project turns up, or one of its kinds."""

    read: Callable[[], RuleFile]
    project: str = ""
    kinds: frozenset[str] = frozenset()


class Rulebook:
    def __init__(self, files: Iterable[RuleFile], deferred: Iterable[Deferred], undated: Iterable[Api]):
        files, undated = tuple(files), tuple(undated)
        dated = {(api.api_version, api.kind): api for file in files for api in file.apis}
        self.holders = tuple(holder for file in files for holder in file.holders)
        self.newest = max(file.newest for file in files if file.newest)
        self.apis = (*dated.values(), *undated)
        self.undated = frozenset(undated)  # a team's rules name them, and no version table does
        self.versioned = frozenset(api.project for api in dated.values())
        self._dated = dated
        self._deferred = list(deferred)
        self._rules: dict[str, Rule] = {}  # so far
        self._leaving: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._arriving: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._editing: dict[str, list[Rule]] = defaultdict(list)
        for file in files:
            self._add(file)

    @property
    def rules(self) -> dict[str, Rule]:
        """Every rule by its id. This reads every file."""
        self._read(lambda _: True)
        return self._rules

    def conversions(self, api_version: str, kind: str) -> list[Rule]:
        """A team's own rules come first."""
        self._read_for(api_version, kind)
        return sorted(self._leaving.get((api_version, kind), []), key=lambda rule: not rule.is_own)

    def repairs(self, api_version: str, kind: str) -> list[Rule]:
        """The rules that can finish an object which has this apiVersion and an older body."""
        self._read_for(api_version, kind)
        return self._arriving.get((api_version, kind), [])

    def field_rules(self, group: str, kind: str) -> list[Rule]:
        """The opt-in ones come first, since they fix what others only note. They are there once `rules` was read."""
        self._read(lambda file: kind in file.kinds)
        rules = (rule for each in (kind, ANY_KIND) for rule in self._editing.get(each, []))
        return sorted((rule for rule in rules if not rule.groups or group in rule.groups), key=lambda r: not r.opt_in)

    def _read_for(self, api_version: str, kind: str) -> None:
        api = self._dated.get((api_version, kind))
        self._read(lambda file: kind in file.kinds or (api is not None and api.project == file.project))

    def _read(self, is_wanted: Callable[[Deferred], bool]) -> None:
        for file in list(filter(is_wanted, self._deferred)):
            self._deferred.remove(file)
            self._add(file.read())

    def _add(self, file: RuleFile) -> None:
        for rule in file.rules:
            self._rules[rule.id] = rule
            for kind in rule.kinds:
                for source in rule.sources:
                    insort(self._leaving[source, kind], rule, key=_place)
                if rule.old_body:
                    for destination in rule.destinations:
                        insort(self._arriving[destination, rule.new_kind or kind], rule, key=_place)
                if not rule.sources:
                    insort(self._editing[kind], rule, key=_place)


def _place(rule: Rule) -> tuple[bool, str]:
    """Bundled rules stand in the order of their files, whichever was read first, and before a team's own."""
    return rule.is_own, "" if rule.is_own else str(rule.path)
