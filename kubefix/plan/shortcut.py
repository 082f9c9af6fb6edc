"""Spares YAML documents the work that provably has no result. In any doubt, a document takes the full path."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kubefix.catalog.apis import group_of
from kubefix.engine.conditions import holds
from kubefix.engine.engine import Context, Engine
from kubefix.engine.triggers import Trigger, is_triggered, keys_read, patterns_sought, trigger_of
from kubefix.plan.documents import Rewrite, rewrite_document
from kubefix.rulebook.model import Rule, Step
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.folded import FoldedDocument, can_fold, folder
from kubefix.syntax.yaml.glance import is_well_formed, names_of
from kubefix.tree.nodes import Mapping
from kubefix.tree.paths import Uncertain

_ALWAYS_READ = ("apiVersion", "kind", "metadata", "name", "sops", "mac")


@dataclass(frozen=True)
class _Outlook:
    """What may happen to objects of one apiVersion and kind."""

    converts: bool
    context: Context  # without the field rules
    trigger: Trigger  # of the field rules
    written: str  # the words that a conversion may add
    repairs: tuple[Rule, ...]
    folder: re.Pattern[str] | None
    sought: tuple[re.Pattern[str], ...]  # what a fold could hide


_outlooks: WeakKeyDictionary[Engine, dict[tuple[str, str], _Outlook | None]] = WeakKeyDictionary()


def shortcut(engine: Engine, file: str, start: int, end: int) -> list[Rewrite] | None:
    """The result for the document at a span of a file: none at all, or one. None if it needs the full path."""
    text = file[start:end]
    names = names_of(text) if "patches" not in text else None
    known = _outlooks.setdefault(engine, {})
    if names and names not in known:
        known[names] = _outlook(engine, *names)
    outlook = names and known[names]
    if not outlook or is_triggered(outlook.trigger, text.lower() + outlook.written):
        return None
    if not outlook.converts and not outlook.repairs:
        return [] if is_well_formed(text) else None
    if outlook.folder is None or not can_fold(text) or not is_well_formed(text):
        return None
    if any(pattern.search(text) for pattern in outlook.sought):
        return None
    try:
        document = FoldedDocument(text, start, file, outlook.folder)
        if not outlook.converts:
            return None if any(_old_bodies(engine, outlook, document)) else []
    except (ParseError, Uncertain):
        return None
    rewrite = rewrite_document(engine, document, outlook.context)
    return None if any(visit.migration.is_left for visit in rewrite.visits) else [rewrite]


def _outlook(engine: Engine, api_version: str, kind: str) -> _Outlook | None:
    route = engine.router.route(api_version, kind)
    holds_others = kind.endswith("List") or any(holder.kind == kind for holder in engine.book.holders)
    if holds_others or not (engine.is_quiet(api_version, kind) or (route and route.rule and route.destination)):
        return None
    final, final_kind = (route.destination, route.kind) if route else (api_version, kind)
    rules = [rule for rule in engine.book.field_rules(group_of(final), final_kind) if engine.router.is_on(rule)]
    repairs = tuple(engine.book.repairs(api_version, kind))
    rule = route.rule if route else None
    keys = keys_read(rule.steps, [rule.complete]) if rule else keys_read((), [each.old_body for each in repairs])
    return _Outlook(
        converts=rule is not None,
        context=Context(ignored=frozenset(each.id for each in rules)),
        trigger=trigger_of(step for each in rules for step in each.steps),
        written=f" {final} {rule.steps}".lower() if rule else "",
        repairs=repairs,
        folder=None if keys is None else folder(sorted({*_ALWAYS_READ, *keys})),
        sought=tuple(
            map(
                re.compile,
                patterns_sought(rule.steps if rule else (Step("each", ".", when=r.old_body) for r in repairs)),
            )
        ),
    )


def _old_bodies(engine: Engine, outlook: _Outlook, document: FoldedDocument) -> Iterator[bool]:
    root = document.root
    for rule in outlook.repairs:
        yield not isinstance(root, Mapping) or holds(rule.old_body or [], root, engine.scope(rule, root))
