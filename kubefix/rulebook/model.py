"""Rules as the engine sees them. docs/writing-rules.md describes the files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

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


class Rulebook:
    """`later` reads the files that most runs never need: by project, when one of its APIs turns up."""

    def __init__(self, files: Iterable[RuleFile], later: dict[str, Callable[[], RuleFile]], undated: Iterable[Api]):
        files, undated = tuple(files), tuple(undated)
        dated = {(api.api_version, api.kind): api for file in files for api in file.apis}
        self.holders = tuple(holder for file in files for holder in file.holders)
        self.newest = max(file.newest for file in files if file.newest)
        self.apis = (*dated.values(), *undated)
        self.undated = frozenset(undated)  # a team's rules name them, and no version table does
        self.versioned = frozenset(api.project for api in dated.values())
        self._dated = dated
        self._later = dict(later)
        self.rules_read: dict[str, Rule] = {}  # so far
        self._leaving: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._arriving: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._editing: dict[str, list[Rule]] = defaultdict(list)
        for file in files:
            self._add(file)

    @property
    def rules(self) -> dict[str, Rule]:
        """Every rule by its id. This reads every file."""
        for project in list(self._later):
            self._add(self._later.pop(project)())
        return self.rules_read

    def conversions(self, api_version: str, kind: str) -> list[Rule]:
        """A team's own rules come first."""
        self._read_pack_of(api_version, kind)
        return sorted(self._leaving.get((api_version, kind), ()), key=lambda rule: not rule.is_own)

    def repairs(self, api_version: str, kind: str) -> list[Rule]:
        """The rules that can finish an object which has this apiVersion and an older body."""
        self._read_pack_of(api_version, kind)
        return self._arriving.get((api_version, kind), [])

    def field_rules(self, group: str, kind: str) -> list[Rule]:
        """The opt-in ones come first, since they fix what others only note. They are there once `rules` was read."""
        rules = self._editing.get(kind, []) + self._editing.get(ANY_KIND, [])
        return sorted((rule for rule in rules if not rule.groups or group in rule.groups), key=lambda r: not r.opt_in)

    def _read_pack_of(self, api_version: str, kind: str) -> None:
        api = self._dated.get((api_version, kind))
        if api and api.project in self._later:
            self._add(self._later.pop(api.project)())

    def _add(self, file: RuleFile) -> None:
        for rule in file.rules:
            self.rules_read[rule.id] = rule
            for kind in rule.kinds:
                for source in rule.sources:
                    self._leaving[source, kind].append(rule)
                if rule.old_body:
                    for destination in rule.destinations:
                        self._arriving[destination, rule.new_kind or kind].append(rule)
                if not rule.sources:
                    self._editing[kind].append(rule)
