"""Derives from rules the words that they need and the keys that they read, so that most text need not be parsed."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias

from kubefix.engine.conditions import ROOT
from kubefix.rulebook.model import Condition, Step, all_steps, as_tuple
from kubefix.tree.paths import Glob, parse_path

_NEEDS_A_VALUE = ("matches", "mentions", "at-least", "same-as", "longer-than", "contains", "repeats")
_EDITS = ("each", "move", "drop", "set", "pin", "map", "replace")
_REMARKS = ("note", "unsafe", "manual", "needs")
_LITERAL = re.compile(r"(?:[\w/-]|\\\.)+")


class Words(NamedTuple):
    """All of these parts, or any of them. With no parts, the first always holds and the second never."""

    needs_all: bool
    parts: tuple["Trigger", ...]


Trigger: TypeAlias = str | Words  # words are in lower case
ALWAYS = Words(True, ())


def is_triggered(trigger: Trigger, text: str) -> bool:
    """`text` is in lower case."""
    if isinstance(trigger, str):
        return trigger in text
    for part in trigger.parts:
        if (part in text if isinstance(part, str) else is_triggered(part, text)) != trigger.needs_all:
            return not trigger.needs_all
    return trigger.needs_all


def trigger_of(steps: Iterable[Step]) -> Trigger:
    return _any(_all([_condition(step.when), _verb(step)]) for step in steps)


class Keys(NamedTuple):
    opened: set[str]  # more than all that steps and conditions look under
    whole: set[str]  # those whose every field counts, as for a wildcard or a copy


def keys_read(steps: Iterable[Step], conditions: list[Condition | None]) -> Keys | None:
    """None if these may look under any key without a sign of it."""
    flat = list(all_steps(steps))
    tests = [*conditions, *(step.when for step in flat), *(step.unless for step in flat)]
    if re.search("same-as|repeats", str(tests)) or any(step.verb not in (*_EDITS, *_REMARKS) for step in flat):
        return None
    text = str([tests, [step.argument for step in flat if step.verb in _EDITS]])
    keys = Keys({*re.findall(r"[\w/-]+", text), *re.findall(r'"([^"]+)"', text)}, set())
    parents = [key for condition in conditions for path in _paths(condition) for key in _whole_parents(path, [""])]
    keys.whole.update(parents, _whole_keys(steps, [""]))
    return None if "" in keys.whole else keys


def _whole_keys(steps: Iterable[Step], here: list[str]) -> Iterator[str]:
    """`here` are the keys under which the steps may run. The object itself has the empty key."""
    for step in steps:
        argument = step.argument if isinstance(step.argument, dict) else {}
        own = as_tuple(step.argument) if step.verb in ("each", "drop") else as_tuple(argument.get("path"))
        for path in (*own, *_paths(step.when), *_paths(step.unless)):
            yield from _whole_parents(path, here)
        for path in (argument["copy"], *own) if "copy" in argument else as_tuple(argument.get("from")):
            yield from _last_keys(path, here)
        inside = [key for path in own for key in _last_keys(path, here)] if step.verb == "each" else here
        yield from _whole_keys(step.steps, inside)
        yield from _whole_keys(step.then, here)


def _whole_parents(path: str, here: list[str]) -> list[str]:
    return _last_keys(path, here) if "*" in path else []


def _last_keys(path: str, here: list[str]) -> list[str]:
    """The key before a path's first wildcard, or else its last."""
    segments = takewhile(lambda segment: not isinstance(segment, Glob), parse_path(path.removeprefix(ROOT)))
    return [segment for segment in segments if isinstance(segment, str)][-1:] or (
        [""] if path.startswith(ROOT) else here
    )


def patterns_sought(steps: Iterable[Step]) -> list[str]:
    """What these may look for in the whole text of a mapping or a list."""
    conditions = (each for step in all_steps(steps) for each in (*as_tuple(step.when), *as_tuple(step.unless)))
    tests = (test for condition in conditions for test in condition.values())
    return [pattern for test in tests for pattern in _mentioned(test) if pattern[0] != "^" and pattern[-1] != "$"]


def _mentioned(test: Any) -> list[str]:
    if not isinstance(test, dict) or test.get("is") in ("literal", "string"):
        return []
    return [*as_tuple(test.get("mentions")), *_mentioned(test.get("not")), *_mentioned(test.get("contains"))]


def _paths(condition: Condition | None) -> list[str]:
    return [path for each in as_tuple(condition) for path in each]


def _all(parts: Iterable[Trigger]) -> Trigger:
    flat = (each for part in parts for each in (part.parts if isinstance(part, Words) and part.needs_all else [part]))
    # Long words are rare, so they settle it soonest.
    return Words(True, tuple(sorted(dict.fromkeys(flat), key=lambda part: -len(part) if isinstance(part, str) else -6)))


def _any(parts: Iterable[Trigger]) -> Trigger:
    distinct = tuple(dict.fromkeys(parts))
    return ALWAYS if ALWAYS in distinct else distinct[0] if len(distinct) == 1 else Words(False, distinct)


def _verb(step: Step) -> Trigger:
    match step.verb:
        case "each" | "clone":
            return _all([_any(map(_path, as_tuple(step.argument))), trigger_of(step.steps)])
        case "drop":
            return _any(map(_path, as_tuple(step.argument)))
        case "move":
            return _path(step.argument["from"])
        case "map" | "replace":
            return _path(step.argument["path"])
        case "rename":
            return _any(map(_word, step.argument))
    return ALWAYS


def _path(text: str) -> Trigger:
    path = parse_path(text.removeprefix(ROOT))
    keys = (segment.pattern.split("*") if isinstance(segment, Glob) else [segment] for segment in path)
    return _all(_word(key) for pieces in keys for key in pieces if isinstance(key, str))


def _word(value: Any) -> Trigger:
    """Only text that has one spelling in YAML, short of escapes."""
    return value.lower() if isinstance(value, str) and re.fullmatch(r"[\w./-]+", value, re.ASCII) else ALWAYS


def _condition(condition: Condition | None) -> Trigger:
    if isinstance(condition, list):
        return _any(map(_condition, condition))
    return _all(_test(path, test) for path, test in (condition or {}).items())


def _test(path: str, test: Any) -> Trigger:
    if path.startswith("$") and not path.startswith(ROOT):
        return _value(test) if path == "$key" else ALWAYS
    if isinstance(test, dict):
        needs_value = test.get("is") not in (None, "absent", "empty") or not test.keys().isdisjoint(_NEEDS_A_VALUE)
    else:
        needs_value = None not in as_tuple(test) and test is not None
    return _all([_path(path), _value(test)]) if needs_value else ALWAYS


def _value(test: Any) -> Trigger:
    if not isinstance(test, dict):
        return _any(map(_word, as_tuple(test) or [None]))
    pattern = test.get("mentions") or test.get("matches") or ""
    is_word = _LITERAL.fullmatch(pattern) and pattern not in ("None", "True", "False") and not pattern.isdecimal()
    return _word(pattern.replace("\\", "")) if is_word else _value(test["contains"]) if "contains" in test else ALWAYS
