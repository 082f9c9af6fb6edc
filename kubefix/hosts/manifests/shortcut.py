"""Tells from a YAML document's words which rules can fire in it. In any doubt, all can."""

from functools import lru_cache
from typing import NamedTuple

from kubefix.engine.engine import Context, Engine
from kubefix.engine.objects import LIST
from kubefix.engine.triggers import Trigger, is_triggered, needed_for, trigger_of, words_written
from kubefix.syntax.yaml.glance import is_well_formed, names_of


class _Triggers(NamedTuple):
    """Of the rules for one apiVersion and kind."""

    converts: bool
    repairs: list[Trigger]
    written: str | None  # the words that a conversion or a repair may add; None for any
    field_rules: list[tuple[str, Trigger, str | None]]  # in their order, each with the words that it may add


def shortcut(engine: Engine, text: str) -> Context | None:
    """None for a valid document in which no rule can fire."""
    names = names_of(text) if "patches" not in text else None
    triggers = names and _triggers(engine, *names)
    if not triggers:
        return Context()
    words = text.lower()
    may_change = triggers.converts or any(is_triggered(trigger, words) for trigger in triggers.repairs)
    written = triggers.written if may_change else ""
    busy = []
    for rule, trigger, own_words in triggers.field_rules:
        if written is None:
            return Context()
        words, written = words + written, ""
        if is_triggered(trigger, words):
            busy.append(rule)
            written = own_words
    return Context(field_rules=frozenset(busy)) if may_change or busy or not is_well_formed(text) else None


@lru_cache(maxsize=1024)
def _triggers(engine: Engine, api_version: str, kind: str) -> _Triggers | None:
    if kind.endswith(LIST) or any(holder.kind == kind for holder in engine.book.holders):
        return None
    route = engine.router.route(api_version, kind)
    if route and route.rule and route.destination:
        api_version, kind, rules = route.destination, route.kind, [route.rule]
    elif engine.is_quiet(api_version, kind):
        rules = engine.book.repairs(api_version, kind)
    else:
        return None
    written = words_written(step for rule in rules for step in rule.steps)
    return _Triggers(
        converts=route is not None,
        repairs=[needed_for(rule.old_body) for rule in rules],
        written=None if written is None else f" {api_version} {kind} {written} ".lower(),
        field_rules=[
            (rule.id, trigger_of(rule.steps), words_written(rule.steps))
            for rule in engine.router.field_rules(api_version, kind)
        ],
    )
