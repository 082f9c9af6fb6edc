"""Rules as the engine sees them. docs/reference/writing-rules.md describes the files."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kubefix.catalog.apis import Api, Release
from kubefix.catalog.installed.signs import Sign
from kubefix.rulebook.steps import Condition, Step

ANY_KIND = "*"


class Example(NamedTuple):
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

    def index_keys(self) -> Iterator[str]:
        """What `Rulebook` finds this rule under."""
        for kind in self.kinds:
            yield from (f"from {source} {kind}" for source in self.sources)
            yield from (f"to {name} {self.new_kind or kind}" for name in self.destinations if self.old_body)
            if not self.sources:
                yield f"{'opt-in' if self.opt_in else 'fields'} {kind}"


class Holder(NamedTuple):
    """A kind that carries other objects at a path."""

    api_versions: tuple[str, ...]
    kind: str
    path: str


class RuleFile(NamedTuple):
    """Most runs need the rules of only a few files, so each is read when one of its `index_keys` is looked up."""

    read_rules: Callable[[], tuple[Rule, ...]] = tuple
    index_keys: frozenset[str] = frozenset()
    apis: tuple[Api, ...] = ()
    holders: tuple[Holder, ...] = ()
    newest: Release | None = None
    signs: tuple[Sign, ...] = ()


class Rulebook:
    def __init__(self, files: Iterable[RuleFile], undated: Iterable[Api] = ()):
        self._files, undated = tuple(files), tuple(undated)
        dated = {(api.api_version, api.kind): api for file in self._files for api in file.apis}
        self.holders = tuple(holder for file in self._files for holder in file.holders)
        self.signs = tuple(sign for file in self._files for sign in file.signs)
        self.newest = max(file.newest for file in self._files if file.newest)
        self.apis = (*dated.values(), *undated)
        self.undated = frozenset(undated)  # a team's rules name them, and no version table does
        self.versioned = frozenset(api.project for api in dated.values())
        self._found: dict[str, list[Rule]] = {}

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """Every rule by its id. This reads every file."""
        return {rule.id: rule for file in self._files for rule in file.read_rules()}

    def conversions(self, api_version: str, kind: str) -> list[Rule]:
        """A team's own rules come first."""
        return sorted(self._under(f"from {api_version} {kind}"), key=lambda rule: not rule.is_own)

    def repairs(self, api_version: str, kind: str) -> list[Rule]:
        """The rules that can finish an object which has this apiVersion and an older body."""
        return self._under(f"to {api_version} {kind}")

    def field_rules(self, group: str, kind: str, with_opt_in: bool = True) -> list[Rule]:
        """The opt-in ones come first, since they fix what others only note."""
        sections = ("opt-in", "fields") if with_opt_in else ("fields",)
        rules = (rule for section in sections for each in (kind, ANY_KIND) for rule in self._under(f"{section} {each}"))
        return [rule for rule in rules if not rule.groups or group in rule.groups]

    def _under(self, key: str) -> list[Rule]:
        if key not in self._found:
            rules = (rule for file in self._files if key in file.index_keys for rule in file.read_rules())
            self._found[key] = [rule for rule in rules if key in rule.index_keys()]
        return self._found[key]
