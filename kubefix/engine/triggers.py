"""Derives from a rule's steps the words that a document needs for them to fire, so that most need not be parsed."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from kubefix.engine.conditions import ROOT
from kubefix.rulebook.steps import Condition, Step, all_steps, as_tuple
from kubefix.tree.paths import Glob, Path, parse_path

_NEEDS_A_VALUE = ("matches", "mentions", "at-least", "same-as", "suffix-of", "longer-than", "contains", "repeats")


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
    return _any(
        _all([needed_for(step.when), _any(map(_path, step.reads())), trigger_of(step.steps) if step.steps else ALWAYS])
        for step in steps
    )


def needed_for(condition: Condition | None) -> Trigger:
    if isinstance(condition, list):
        return _any(map(needed_for, condition))
    return _all(_test(path, test) for path, test in (condition or {}).items())


def words_written(steps: Iterable[Step]) -> str | None:
    """What the steps may add to a document, which later rules then meet. None if it may be anything."""
    written = [step.writes() for step in all_steps(steps)]
    return None if None in written else " ".join(word for words in written for word in words or ()).lower()


def _all(parts: Iterable[Trigger]) -> Trigger:
    flat = (each for part in parts for each in (part.parts if isinstance(part, Words) and part.needs_all else [part]))
    # Long words are rare, so they settle it soonest.
    return Words(True, tuple(sorted(dict.fromkeys(flat), key=lambda part: -len(part) if isinstance(part, str) else -6)))


def _any(parts: Iterable[Trigger]) -> Trigger:
    distinct = tuple(dict.fromkeys(parts))
    return ALWAYS if ALWAYS in distinct else distinct[0] if len(distinct) == 1 else Words(False, distinct)


def _path(path: Path) -> Trigger:
    keys = (segment.pattern.split("*") if isinstance(segment, Glob) else [segment] for segment in path)
    return _all(_word(key) for pieces in keys for key in pieces if isinstance(key, str))


def _word(value: Any) -> Trigger:
    """Only text that has one spelling in YAML, short of escapes."""
    return value.lower() if isinstance(value, str) and re.fullmatch(r"[\w./-]+", value, re.ASCII) else ALWAYS


def _test(path: str, test: Any) -> Trigger:
    if path.startswith("$") and not path.startswith(ROOT):
        return _value(test) if path == "$key" else ALWAYS
    if isinstance(test, dict):
        needs_value = test.get("is") not in (None, "absent", "empty") or not test.keys().isdisjoint(_NEEDS_A_VALUE)
    else:
        needs_value = None not in as_tuple(test) and test is not None
    return _all([_path(parse_path(path.removeprefix(ROOT))), _value(test)]) if needs_value else ALWAYS


def _value(test: Any) -> Trigger:
    if not isinstance(test, dict):
        return _any(map(_word, as_tuple(test) or [None]))
    pattern = test.get("mentions") or test.get("matches") or ""
    # Python spells these, and numbers, otherwise than YAML may.
    if pattern and "." not in pattern.replace("\\.", "") and pattern not in ("None", "True", "False"):
        return ALWAYS if pattern.isdecimal() else _word(pattern.replace("\\.", "."))
    return _value(test["contains"]) if "contains" in test else ALWAYS
