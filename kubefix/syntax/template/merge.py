"""Merges the edits that the views of one document ask for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from kubefix.syntax.braces import Span
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.lines import past_blocks
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.structure import Choices
from kubefix.syntax.text import Edit, newline_of, split_lines

_DISAGREEMENT = "its branches need different edits to the same lines"


@dataclass(frozen=True)
class Wish:
    """What one view wants."""

    choices: Choices
    edits: list[Edit]


@dataclass(frozen=True)
class Test:
    """A condition that may be asked again to tell views apart. `position` is where it is known to be valid."""

    key: str
    code: str
    position: int
    is_about_a_value: bool = False  # as opposed to a branch, whose lines are never written twice


def merge(mask: Mask, wishes: list[Wish], tests: list[Test]) -> list[Edit]:
    """Where views disagree, the lines go under one of `tests`."""
    text = mask.template.text
    early = [list(_narrowed(text, wish.edits)) for wish in wishes]
    moved = {edit: _hoisted(mask, edit) for edits in early for edit in edits}
    late = [[moved[edit] for edit in edits] for edits in early]
    merged = []
    for span in sorted({edit[:2] for edit in moved.values()}):
        wanted = _wanted(mask, wishes, late, span)
        if len(wanted) == 1:
            merged.append(Edit(*span, next(iter(wanted))))
            continue
        # Perhaps each view's lines can stay in the branch that they follow.
        places = {edit[:2] for edit, new in moved.items() if new[:2] == span}
        apart = {place: _wanted(mask, wishes, early, place) for place in sorted(places)}
        if all(len(texts) == 1 for texts in apart.values()):
            merged += (Edit(*place, next(iter(texts))) for place, texts in apart.items())
        else:
            merged.append(Edit(*span, _under_test(mask, span, wanted, tests)))
    if any(second.start < first.end for first, second in pairwise(sorted(merged))):
        raise Unwritable(_DISAGREEMENT)
    return merged


def _narrowed(text: str, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Edits without the lines that they leave alone, which differ from view to view."""
    for start, end, new in edits:
        above, (old_lines, new_lines), below = _differing([text[start:end], new])
        if old_lines or new_lines:
            yield Edit(start + len(above), end - len(below), new_lines)


def _differing(texts: list[str]) -> tuple[str, list[str], str]:
    """The lines that all texts start with, the rest of each, and the lines that they end with."""
    lines = [split_lines(text) for text in texts]
    shortest = min(map(len, lines))
    above = next((n for n in range(shortest) if len({each[n] for each in lines}) > 1), shortest)
    below = next((n for n in range(shortest - above) if len({each[-1 - n] for each in lines}) > 1), shortest - above)
    middles = ["".join(each[above : len(each) - below]) for each in lines]
    return "".join(lines[0][:above]), middles, "".join(lines[0][len(lines[0]) - below :])


def _hoisted(mask: Mask, edit: Edit) -> Edit:
    """A new field goes past the conditional ones beside it, so that all views put it in one place."""
    content = edit.text.lstrip(" ")
    if edit.start < edit.end or content.startswith("- "):
        return edit
    position = past_blocks(mask, edit.start, len(edit.text) - len(content), takes_content=False)
    return Edit(position, position, edit.text)


def _wanted(mask: Mask, wishes: list[Wish], edits: list[list[Edit]], span: Span) -> dict[str, list[Choices]]:
    """Each text that some view wants at a span, with the views that want it."""
    wanted = defaultdict(list)
    for wish, own in zip(wishes, edits, strict=True):
        texts = [edit.text for edit in own if edit[:2] == span]
        if texts or mask.template.reaches(span[0], wish.choices):
            wanted["".join(texts) if texts else mask.template.text[span[0] : span[1]]].append(wish.choices)
    return wanted


def _under_test(mask: Mask, span: Span, wanted: dict[str, list[Choices]], tests: list[Test]) -> str:
    reached = mask.template.choices_at(span[0]).items()
    is_insertion = span[0] == span[1]
    for test in tests:
        if len(wanted) != 2 or not (is_insertion or test.is_about_a_value):
            continue
        answers = {text: {choices.get(test.key, True) for choices in views} for text, views in wanted.items()}
        # Outside the conditions around it, a test might read a field of nothing.
        is_valid = mask.template.choices_at(test.position).items() <= reached
        if is_valid and sorted(map(tuple, answers.values())) == [(False,), (True,)]:
            above, (yes, no), below = _differing(sorted(wanted, key=lambda text: answers[text] != {True}))
            return above + conditional(test.code, yes, no, newline_of(mask.template.text)) + below
    raise Unwritable(_DISAGREEMENT)


def conditional(code: str, yes: str, no: str, newline: str) -> str:
    """Whole lines under a new Go template `if`."""
    if not yes:
        code, yes, no = f"not ({code})" if " " in code else f"not {code}", no, ""
    first = no or yes
    margin = first[: len(first) - len(first.lstrip(" "))]
    otherwise = f"{margin}{{{{- else }}}}{newline}{no}" if no else ""
    return f"{margin}{{{{- if {code} }}}}{newline}{yes}{otherwise}{margin}{{{{- end }}}}{newline}"
