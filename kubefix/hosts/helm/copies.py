"""Checks the lists and maps that an up-to-date template copies from a release's values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kubefix.findings import Remark, Safety
from kubefix.hosts.helm.chart import value_at
from kubefix.hosts.helm.document import DocumentPlan
from kubefix.hosts.kustomize.lookup import values_under
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.template.structure import Choices
from kubefix.tree.nodes import Node, build

_Samples = dict[int, Node | None]  # by where the expression starts
# Charts name a helper that passes a value through `tpl` after Bitnami's `common.tplvalues.render`.
_COPIES = re.compile(r"""\bto(Yaml|Json)\b|\binclude +"[^"]*(?i:render|tplvalue)""")
_VALUE = re.compile(r"\.Values((?:\.\w+)+)")
_RANGE = re.compile(r"\brange\b[^}]*?" + _VALUE.pattern)
_FIELD = re.compile(r"[\s({](?:\$\w+)?(?:\.\w+)*\.(\w+)")


class Copy(NamedTuple):
    start: int  # of the expression
    path: ValuePath
    field: str = ""  # of the items under the path, in a loop


def copies_in(plan: DocumentPlan) -> set[Copy]:
    branches, found = plan.branches, set()
    text, first = branches.mask.template.text, branches.start
    for start, end in {(first + e.start, first + e.end) for each in plan.variants for e in each.view.expressions}:
        if not _COPIES.search(text, start, end):
            continue
        if path := branches.defaults.value_path(start, end):
            found.add(Copy(start, path))
        elif len(names := _VALUE.findall(text, start, end)) == 1:
            found.add(Copy(start, tuple(names[0][1:].split("."))))
        elif not names and (field := _FIELD.search(text, start, end)):
            found.update(Copy(start, tuple(n[1:].split(".")), field[1]) for n in _RANGE.findall(text, first, start))
    return found


def misfits(plan: DocumentPlan, copies: set[Copy], values: dict[str, Any]) -> Iterator[Remark]:
    """What the conversions say of the document once it has copied these values."""
    rules = plan.branches.engine.book.rules
    for choices, samples in _renderings(plan, copies, values):
        remarks = plan.branches.variant(choices, samples).remarks
        yield from (r for r in remarks if r.safety is not Safety.NOTE and r.rule in rules and rules[r.rule].sources)


def _renderings(plan: DocumentPlan, copies: set[Copy], values: dict[str, Any]) -> Iterable[tuple[Choices, _Samples]]:
    """Copies in the same branches share one, but each further item of a loop needs its own."""
    found: dict[tuple[int, int], tuple[Choices, _Samples]] = {}
    rounds = Counter[int]()
    for start, path, field in sorted(copies):
        given = value_at(values, path)
        for value in values_under(given, field) if field else [given]:
            if value and isinstance(value, dict | list) and (default := plan.variant_at(start)):
                found.setdefault((id(default), rounds[start]), (default.view.choices, {}))[1][start] = build(value)
                rounds[start] += 1
    return found.values()
