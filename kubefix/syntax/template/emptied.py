"""Takes out the branches that a fix leaves with nothing in them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from kubefix.syntax.template.actions import Dialect
from kubefix.syntax.template.structure import Block, Template
from kubefix.syntax.text import Edit, apply_edits, line_start, next_line

_ACTS = re.compile(r"\b(required|fail|set|unset|merge\w*)\b|\$\w+ *=")  # a condition that does more than ask


def without_empty_branches(template: Template, blocks: Iterable[Block], edits: list[Edit]) -> list[Edit]:
    edits = sorted(edits, key=lambda edit: edit[:2])
    for block in reversed(list(blocks)) if any(not edit.text for edit in edits) else ():  # the inner ones first
        if more := _removals(template, block, edits):
            edits = sorted(edits + more, key=lambda edit: edit[:2])
    return edits


def _removals(template: Template, block: Block, edits: list[Edit]) -> list[Edit]:
    text, actions = template.text, [branch.action for branch in block.branches]
    spans = [*((each.start, each.end) for each in actions), (block.branches[-1].end, block.end)]
    lines = [Edit(line_start(text, start), next_line(text, end - 1), "") for start, end in spans]
    inside = edits[bisect_left(edits, (lines[0].start,)) : bisect_left(edits, (lines[-1].end,))]
    is_alone = all(text[a:b].strip() == text[slice(*span)] for (a, b, _), span in zip(lines, spans, strict=True))
    if not inside or not is_alone or any(_ACTS.search(each.code) for each in actions):
        return []
    is_empty = []
    for above, below in pairwise(lines):
        own = [Edit(a - above.end, b - above.end, new) for a, b, new in inside if above.end <= a and b <= below.start]
        inside = inside[len(own) :]
        is_empty.append(not apply_edits(text[above.end : below.start], own).strip())
    if inside:
        return []
    if all(is_empty):
        return lines
    if is_empty[-1] and text[lines[-2].end : lines[-1].start].strip():
        return [lines[-2]]
    is_plain_else = len(actions) == 2 and not actions[1].word and block.word != "range" and ":=" not in actions[0].code
    if is_empty[0] and is_plain_else and template.dialect is Dialect.GO and text[lines[0].end : lines[1].start].strip():
        code, start = actions[0].code, text.index(block.word, block.start)
        negation = f"if not ({code})" if " " in code else f"if not {code}"
        return [Edit(start, text.index(code, start + len(block.word)) + len(code), negation), lines[1]]
    return []
