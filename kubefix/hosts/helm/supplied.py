"""Carries out what the rules changed inside the things that a chart's values supply."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import indent

from kubefix.hosts.helm.samples import Sampler
from kubefix.hosts.helm.variants import Variant
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.masks import INDENT_CALL, Hole
from kubefix.syntax.template.merge import conditional
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.template.structure import condition
from kubefix.syntax.text import Edit, line_start, next_line
from kubefix.syntax.yaml.scalars import spell
from kubefix.tree.dump import to_yaml
from kubefix.tree.nodes import Collection, Node, Opaque, Scalar, plain, same


@dataclass
class Supplied:
    edits: set[Edit] = field(default_factory=set)
    choices: dict[str, bool] = field(default_factory=dict)  # under which the new lines stay out of sight
    values: dict[ValuePath, Node] = field(default_factory=dict)


def changed_samples(variant: Variant) -> Iterator[tuple[Opaque, Node]]:
    """Each expression as it was read, with the sample that the rules made of it. An apiVersion is left out."""
    read = {expression.start: expression for expression in variant.view.expressions}
    pending = [variant.root]
    while pending:
        node = pending.pop()
        if isinstance(node, Opaque) and node.sample is not None and node.start in read:
            before = read[node.start]
            if before.is_blank or (before.sample is not None and not same(before.sample, node.sample)):
                yield before, node.sample
        elif isinstance(node, Collection) and node.parsed is not node:
            pending += (e.value for e in node.entries if not (node is variant.root and e.key == "apiVersion"))


def only_adds(old: object, new: object) -> bool:
    """Whether a map gains defaults and no more. The template then writes them, and the values stay."""
    return isinstance(old, dict) and isinstance(new, dict) and all(new.get(key) == old[key] for key in old)


def carry_out(sampler: Sampler, variants: list[Variant]) -> Supplied:
    supplied = Supplied()
    for variant in variants:
        for before, after in changed_samples(variant):
            start, end = variant.view.start + before.start, variant.view.start + before.end
            if before.is_blank:
                _fill_blank(sampler, start, end, after, supplied)
                continue
            path = sampler.value_path(start, end)
            if path is None or sampler.chart is None:
                raise Unwritable("what a named template or an expression prints here must change too")
            old, new = plain(before.sample) or {}, plain(after)
            if only_adds(old, new):
                _pin(sampler, sampler.mask.holes_in(start, end)[0], path, old, new, supplied)
            elif sampler.chart.value(path) is None:
                raise Unwritable(f"the value {'.'.join(path)} must change too, and values.yaml does not set it")
            else:
                supplied.values[path] = after
    return supplied


def _fill_blank(sampler: Sampler, start: int, end: int, default: Node, supplied: Supplied) -> None:
    """Writes an old default into the template, for as long as the user's values leave a field empty."""
    template = sampler.mask.template
    text, newline = template.text, template.newline
    first, below = line_start(text, start), next_line(text, end - 1)
    key, operand = text[first:start], sampler.operand(start, end)
    if operand is None or not isinstance(default, Scalar) or not re.fullmatch(r" *\w+: +", key):
        raise Unwritable("an old default belongs where this expression gives nothing")
    scope = template.scope_at(start)
    if operand == "." or template.choices_at(start).get(condition(operand, scope).key):
        return  # this branch is for users who supply the value
    # To a template, zero is as false as nothing.
    code = operand if isinstance(default.value, str) else f'not (eq (toString {operand}) "" "<nil>")'
    asked = condition(code, scope)
    supplied.choices[asked.key] = asked.holds
    lines = conditional(code, text[first:below], key + spell(default.value) + newline, newline)
    supplied.edits.add(Edit(first, below, lines))


def _pin(
    sampler: Sampler, hole: Hole, path: ValuePath, old: dict[str, object], new: dict[str, object], supplied: Supplied
) -> None:
    """Writes old defaults into the template, for as long as the user's values leave them open."""
    template = sampler.mask.template
    text, newline = template.text, template.newline
    scope = template.scope_at(hole.start)
    value = template.root_at(hole.start) + ".".join(("", "Values", *path))
    is_set = condition(value, "").key
    if not old and template.choices_at(hole.start).get(is_set):
        return  # this branch is for users who supply the value
    call = INDENT_CALL.search(text, hole.start, hole.end)
    if call is None or not all(re.fullmatch(r"\w+", key) for key in (*path, *new)) or not text[hole.end - 3].isspace():
        raise Unwritable(f"an old default belongs in the value {'.'.join(path)}")
    added = {key: item for key, item in new.items() if key not in old}
    margin = " " * int(call[3])
    lines = indent(to_yaml(added) + "\n", margin).replace("\n", newline)
    below = next_line(text, hole.end - 1)
    if hole.column is None:  # the action leaves its key's line
        start, lead, own = len(text[: hole.start].rstrip(" ")), newline, margin + text[hole.start : below]
    else:
        start = line_start(text, hole.start)
        lead, own = "", text[start:below]
    if not old:
        # An empty value prints `{}`, which no field can follow.
        supplied.choices[is_set] = True
        supplied.edits.add(Edit(start, below, lead + conditional(value, own, lines, newline)))
        return
    code = _leaves_open(value, old, added)
    asked = condition(code, scope)
    supplied.choices[asked.key] = not asked.holds
    supplied.edits.add(Edit(start, below, lead + own + conditional(code, lines, "", newline)))


def _leaves_open(value: str, old: dict[str, object], added: dict[str, object]) -> str:
    """A condition: the user's value has the chart's own words, and none of the added keys."""
    words = {key: item for key, item in old.items() if isinstance(item, str)}
    tests = [f"eq (toString {value}.{key}) {json.dumps(word)}" for key, word in words.items()]
    for key, item in added.items():  # to a template, zero is as false as nothing
        tests.append(f'not (hasKey {value} "{key}")' if isinstance(item, int) else f"not {value}.{key}")
    return tests[0] if len(tests) == 1 else "and " + " ".join(f"({test})" for test in tests)
