"""Applies changes to fields that come from `.Values`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import indent

from kubefix.hosts.helm.branches import Variant
from kubefix.hosts.helm.defaults import Defaults
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.masks import INDENT_CALL, OutputAction
from kubefix.syntax.template.merge import conditional
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.template.structure import condition
from kubefix.syntax.text import Edit, line_start, next_line
from kubefix.syntax.yaml.scalars import spell
from kubefix.tree.dump import to_yaml
from kubefix.tree.nodes import Collection, Node, Opaque, Scalar, plain, same


@dataclass
class ValuesEdits:
    edits: set[Edit] = field(default_factory=set)
    choices: dict[str, bool] = field(default_factory=dict)  # under which the new lines are not rendered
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


def edit_values(defaults: Defaults, variants: list[Variant]) -> ValuesEdits:
    from_values = ValuesEdits()
    for variant in variants:
        for before, after in changed_samples(variant):
            start, end = variant.view.start + before.start, variant.view.start + before.end
            if before.is_blank:
                _fill_blank(defaults, start, end, after, from_values)
                continue
            path = defaults.value_path(start, end)
            if path is None or defaults.chart is None:
                raise Unwritable("what a named template or an expression prints here must change too")
            old, new = plain(before.sample) or {}, plain(after)
            if only_adds(old, new):
                _pin(defaults, defaults.mask.outputs_in(start, end)[0], path, old, new, from_values)
            elif defaults.chart.value(path) is None:
                raise Unwritable(f"the value {'.'.join(path)} must change too, and values.yaml does not set it")
            else:
                from_values.values[path] = after
    return from_values


def _fill_blank(defaults: Defaults, start: int, end: int, default: Node, from_values: ValuesEdits) -> None:
    """Writes an old default into the template, for as long as the user's values leave a field empty."""
    template = defaults.mask.template
    text, newline = template.text, template.newline
    first, below = line_start(text, start), next_line(text, end - 1)
    key, operand = text[first:start], defaults.operand(start, end)
    if operand is None or not isinstance(default, Scalar) or not re.fullmatch(r" *\w+: +", key):
        raise Unwritable("an old default belongs where this expression gives nothing")
    scope = template.scope_at(start)
    if operand == "." or template.choices_at(start).get(condition(operand, scope).key):
        return  # this branch is for users who supply the value
    # To a template, zero is as false as nothing.
    code = operand if isinstance(default.value, str) else f'not (eq (toString {operand}) "" "<nil>")'
    asked = condition(code, scope)
    from_values.choices[asked.key] = asked.holds
    lines = conditional(code, text[first:below], key + spell(default.value) + newline, newline)
    from_values.edits.add(Edit(first, below, lines))


def _pin(
    defaults: Defaults,
    output: OutputAction,
    path: ValuePath,
    old: dict[str, object],
    new: dict[str, object],
    from_values: ValuesEdits,
) -> None:
    """Writes old defaults into the template, for as long as the user's values leave them open."""
    template = defaults.mask.template
    text, newline = template.text, template.newline
    scope = template.scope_at(output.start)
    value = template.root_at(output.start) + ".".join(("", "Values", *path))
    is_set = condition(value, "").key
    if not old and template.choices_at(output.start).get(is_set):
        return  # this branch is for users who supply the value
    call = INDENT_CALL.search(text, output.start, output.end)
    if (
        call is None
        or not all(re.fullmatch(r"\w+", key) for key in (*path, *new))
        or not text[output.end - 3].isspace()
    ):
        raise Unwritable(f"an old default belongs in the value {'.'.join(path)}")
    added = {key: item for key, item in new.items() if key not in old}
    margin = " " * int(call[3])
    lines = indent(to_yaml(added) + "\n", margin).replace("\n", newline)
    below = next_line(text, output.end - 1)
    if output.column is None:  # the action leaves its key's line
        start, lead, own = len(text[: output.start].rstrip(" ")), newline, margin + text[output.start : below]
    else:
        start = line_start(text, output.start)
        lead, own = "", text[start:below]
    if not old:
        # An empty value prints `{}`, which no field can follow.
        from_values.choices[is_set] = True
        from_values.edits.add(Edit(start, below, lead + conditional(value, own, lines, newline)))
        return
    code = _leaves_open(value, old, added)
    asked = condition(code, scope)
    from_values.choices[asked.key] = not asked.holds
    from_values.edits.add(Edit(start, below, lead + own + conditional(code, lines, "", newline)))


def _leaves_open(value: str, old: dict[str, object], added: dict[str, object]) -> str:
    """A condition: the user's value has the chart's own words, and none of the added keys."""
    words = {key: item for key, item in old.items() if isinstance(item, str)}
    tests = [f"eq (toString {value}.{key}) {json.dumps(word)}" for key, word in words.items()]
    for key, item in added.items():  # to a template, zero is as false as nothing
        tests.append(f'not (hasKey {value} "{key}")' if isinstance(item, int) else f"not {value}.{key}")
    return tests[0] if len(tests) == 1 else "and " + " ".join(f"({test})" for test in tests)
