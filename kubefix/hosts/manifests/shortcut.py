"""Spares YAML documents the work that provably has no result. In any doubt, a document takes the full path."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

from kubefix.catalog.apis import group_of
from kubefix.engine.conditions import holds
from kubefix.engine.engine import Context, Engine
from kubefix.engine.objects import LIST, NAMES
from kubefix.engine.triggers import Trigger, is_triggered, keys_read, patterns_sought, trigger_of
from kubefix.findings import Safety
from kubefix.plan.documents import Rewrite, rewrite_document
from kubefix.rulebook.model import Rule, Step, all_steps
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.folded import FoldedDocument, can_fold, folder, outline
from kubefix.syntax.yaml.glance import is_well_formed, names_of
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import Mapping
from kubefix.tree.paths import Uncertain

_READ_IN_A_CONVERSION = (*NAMES, "metadata", "name", "sops", "mac")
_OUTLINES_KEPT = 32  # most objects of a kind share one of a few


@dataclass(frozen=True, eq=False)
class _Outlook:
    """What may happen to objects of one apiVersion and kind."""

    converts: bool
    triggers: dict[str, Trigger]  # of the field rules, in the order in which they run
    words: dict[str, str]  # that each of them may write
    written: str  # the words that a conversion may add
    repairs: tuple[Rule, ...]
    old_body: Trigger  # of any of the repairs
    folder: re.Pattern[str] | None
    sought: tuple[re.Pattern[str], ...]  # what a fold could hide


_outlooks: WeakKeyDictionary[Engine, dict[tuple[str, str], _Outlook | None]] = WeakKeyDictionary()


def shortcut(engine: Engine, file: str, start: int, end: int) -> list[Rewrite] | Context:
    """The result for the document at a span of a file: none at all, or one. Or else the context for the full path."""
    text = file[start:end]
    names = names_of(text) if "patches" not in text else None
    known = _outlooks.setdefault(engine, {})
    if names and names not in known:
        known[names] = _outlook(engine, *names)
    outlook = names and known[names]
    if not outlook:
        return Context()
    words = text.lower() + outlook.written
    idle = set()
    for rule, trigger in outlook.triggers.items():
        if is_triggered(trigger, words):
            words += outlook.words[rule]
        else:
            idle.add(rule)
    context = Context(ignored=frozenset(idle))
    if len(idle) < len(outlook.triggers) or not is_well_formed(text):
        return context
    if not outlook.converts and not is_triggered(outlook.old_body, words):
        return []
    if outlook.folder is None or not can_fold(text) or any(pattern.search(text) for pattern in outlook.sought):
        return context
    if not outlook.converts:
        return context if _may_be_half_migrated(engine, outlook, outline(text, outlook.folder)) else []
    try:
        rewrite = rewrite_document(engine, FoldedDocument(text, start, file, outlook.folder), context)
    except ParseError:
        return context
    # The fold itself may be why a fix is manual.
    is_manual = any(remark.safety is Safety.MANUAL for visit in rewrite.visits for remark in visit.migration.remarks)
    return context if is_manual else [rewrite]


def _outlook(engine: Engine, api_version: str, kind: str) -> _Outlook | None:
    route = engine.router.route(api_version, kind)
    holds_others = kind.endswith(LIST) or any(holder.kind == kind for holder in engine.book.holders)
    if holds_others or not (engine.is_quiet(api_version, kind) or (route and route.rule and route.destination)):
        return None
    final, final_kind = (route.destination, route.kind) if route else (api_version, kind)
    field_rules = list(filter(engine.router.is_on, engine.book.field_rules(group_of(final), final_kind)))
    repairs = tuple(engine.book.repairs(api_version, kind))
    rule = route.rule if route else None
    probes = [Step("note", "", when=repair.old_body or []) for repair in repairs]
    steps = rule.steps if rule else probes
    keys = keys_read(steps, [rule.complete] if rule else [])
    return _Outlook(
        converts=rule is not None,
        triggers={each.id: trigger_of(each.steps) for each in field_rules},
        words={each.id: _words_of(each) for each in field_rules},
        written=" ".join((final, *map(_words_of, [rule] if rule else repairs))),
        repairs=repairs,
        old_body=trigger_of(probes),
        folder=keys and folder(keys.opened.union(_READ_IN_A_CONVERSION if rule else NAMES), keys.whole),
        sought=tuple(map(re.compile, patterns_sought(steps))),
    )


def _words_of(rule: Rule) -> str:
    """More than all the words that a rule may write, which later rules then meet."""
    writing = (step for step in all_steps(rule.steps) if step.verb not in ("each", "note", "unsafe", "manual"))
    return " " + str([step.argument for step in writing]).lower()


@lru_cache(maxsize=_OUTLINES_KEPT)
def _may_be_half_migrated(engine: Engine, outlook: _Outlook, text: str) -> bool:
    try:
        root = Parsed(text).root
        return not isinstance(root, Mapping) or any(
            holds(rule.old_body or [], root, engine.scope(rule, root)) for rule in outlook.repairs
        )
    except (ParseError, Uncertain):
        return True
