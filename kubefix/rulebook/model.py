"""Rules as the engine sees them. docs/writing-rules.md describes the files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from kubefix.catalog.apis import Api, Release

# Paths with the tests that must all hold there, or a list of such mappings of which one must.
Condition: TypeAlias = dict[str, Any] | list[dict[str, Any]]
ANY_KIND = "*"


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


@dataclass(frozen=True, slots=True)
class Holder:
    """A kind that carries other objects at a path."""

    api_versions: tuple[str, ...]
    kind: str
    path: str


class Rulebook:
    def __init__(self, rules: Iterable[Rule], apis: Iterable[Api], holders: Iterable[Holder], newest: Release) -> None:
        self.holders = tuple(holders)
        self.rules = {rule.id: rule for rule in rules}
        self.apis = tuple(apis)
        self.newest = newest
        self._leaving: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._arriving: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._editing: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.rules.values():
            for kind in rule.kinds:
                for source in rule.sources:
                    self._leaving[source, kind].append(rule)
                for destination in rule.destinations if rule.old_body else ():
                    self._arriving[destination, rule.new_kind or kind].append(rule)
                if not rule.sources:
                    self._editing[kind].append(rule)

    def conversions(self, api_version: str, kind: str) -> list[Rule]:
        return self._leaving.get((api_version, kind), [])

    def repairs(self, api_version: str, kind: str) -> list[Rule]:
        """The rules that can finish an object which has this apiVersion and an older body."""
        return self._arriving.get((api_version, kind), [])

    def field_rules(self, group: str, kind: str) -> list[Rule]:
        rules = self._editing.get(kind, []) + self._editing.get(ANY_KIND, [])
        return [rule for rule in rules if not rule.groups or group in rule.groups]
