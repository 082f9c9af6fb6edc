"""Spares documents the work that provably has no result. In any doubt, a document takes the full path."""

from __future__ import annotations

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kubefix.catalog.apis import group_of
from kubefix.engine.conditions import holds
from kubefix.engine.engine import Engine
from kubefix.engine.triggers import Trigger, is_triggered, trigger_of
from kubefix.rulebook.model import Rule, as_tuple
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.glance import is_well_formed, names_of, outline, pruner
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import Mapping
from kubefix.tree.paths import Uncertain, parse_path

NOTHING = frozenset[str]()


@dataclass(frozen=True)
class _Outlook:
    """What may happen to objects of one apiVersion and kind."""

    is_quiet: bool
    field_rules: frozenset[str]
    trigger: Trigger
    written: str  # the words that a conversion may add
    repairs: tuple[Rule, ...]
    pruner: re.Pattern[str] | None  # keeps what the repairs ask about


_outlooks: WeakKeyDictionary[Engine, dict[tuple[str, str], _Outlook | None]] = WeakKeyDictionary()


def idle_rules(engine: Engine, text: str) -> frozenset[str] | None:
    """The rules that can do nothing in a YAML document. None if it is valid and no rule at all can."""
    names = names_of(text) if "patches" not in text else None
    known = _outlooks.setdefault(engine, {})
    if names and names not in known:
        known[names] = _outlook(engine, *names)
    outlook = names and known[names]
    if not outlook or is_triggered(outlook.trigger, text.lower() + outlook.written):
        return NOTHING
    if outlook.is_quiet and not _may_need_repair(engine, outlook, text) and is_well_formed(text):
        return None
    return outlook.field_rules


def _outlook(engine: Engine, api_version: str, kind: str) -> _Outlook | None:
    route, is_quiet = engine.router.route(api_version, kind), engine.is_quiet(api_version, kind)
    holds_others = kind.endswith("List") or any(holder.kind == kind for holder in engine.book.holders)
    if holds_others or not (is_quiet or (route and route.rule and route.destination)):
        return None
    final, final_kind = (route.destination, route.kind) if route else (api_version, kind)
    rules = [rule for rule in engine.book.field_rules(group_of(final), final_kind) if engine.router.is_on(rule)]
    repairs = tuple(engine.book.repairs(api_version, kind))
    paths = [
        parse_path(path) for rule in repairs for each in as_tuple(rule.old_body) for path in each if path[0] != "$"
    ]
    keys = {segment for path in paths for segment in path if isinstance(segment, str)}
    tests = str([rule.old_body for rule in repairs])
    # A wildcard, or a test of what a field holds, may look at any key.
    is_prunable = not re.search(r"\*|\$\.|same-as|repeats|contains|mentions", tests)
    return _Outlook(
        is_quiet,
        frozenset(rule.id for rule in rules),
        trigger_of(step for rule in rules for step in rule.steps),
        f" {final} {route.rule.steps}".lower() if route and route.rule else "",
        repairs,
        pruner(sorted({"apiVersion", "kind", *keys})) if is_prunable else None,
    )


def _may_need_repair(engine: Engine, outlook: _Outlook, text: str) -> bool:
    if not outlook.repairs:
        return False
    try:
        root = Parsed(outline(text, outlook.pruner)).root if outlook.pruner else None
        return not isinstance(root, Mapping) or any(
            holds(rule.old_body or [], root, engine.scope(rule, root)) for rule in outlook.repairs
        )
    except (ParseError, Uncertain):
        return True
