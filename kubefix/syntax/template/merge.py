"""Merges the edits that the views of one document ask for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

from kubefix.syntax.braces import Span
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.lines import past_blocks
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.structure import Choices
from kubefix.syntax.text import Edit, apply_edits, leading_spaces, split_lines

_DISAGREEMENT = "its branches need different edits to the same lines"
_BARE_KEY = re.compile(r" *\w+: *\r?\n")
_MOST_NESTED_TESTS = 2
TextsWanted = dict[str, list[Choices]]  # each text that some view wants at one place, with the views that want it


@dataclass(frozen=True)
class BranchEdits:
    """What one view wants."""

    choices: Choices
    edits: list[Edit]


@dataclass(frozen=True)
class IfTest:
    """A condition that may be asked again to tell views apart. `position` is where it is known to be valid."""

    key: str
    code: str
    position: int
    is_about_a_value: bool = False  # as opposed to a branch, whose lines are never written twice
    item: Span | None = None  # all that it may decide, if it was tried together with others


def merge(mask: Mask, branches: list[BranchEdits], tests: list[IfTest]) -> list[Edit]:
    """Where views disagree, the lines go under one of `tests`."""
    text = mask.template.text
    early = [[part for edit in _narrowed(text, branch.edits) for part in _by_depth(edit)] for branch in branches]
    moved = {edit: _hoisted(mask, edit) for edits in early for edit in edits}
    late = [_by_span(moved[edit] for edit in edits) for edits in early]
    origins = defaultdict(set)
    for edit, new in moved.items():
        origins[new[:2]].add(edit[:2])
    merged, unmoved = [], list(map(_by_span, early))
    for span, places in sorted(origins.items()):
        wanted = _wanted(mask, branches, late, span)
        if len(wanted) == 1:
            merged.append(Edit(*span, next(iter(wanted))))
            continue
        if wanted.keys() == {"", text[slice(*span)]} and _BARE_KEY.fullmatch(text, *span):
            # Some views empty a mapping, and so drop its key. That stays if other branches have fields under it.
            merged += [Edit(*span, "")] if _loses_all_fields(mask, span, list(moved.values())) else []
            continue
        # Perhaps each view's lines can stay in the branch that they follow.
        apart = {place: _wanted(mask, branches, unmoved, place) for place in sorted(places)}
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


def _by_depth(edit: Edit) -> Iterator[Edit]:
    """An insertion is cut where it returns to an outer mapping, whose fields may belong in another branch."""
    run: list[str] = []
    for line in split_lines(edit.text):
        is_field = line.strip() and not line.lstrip().startswith(("{", "#"))
        if edit.start == edit.end and run and is_field and leading_spaces(line) < leading_spaces(run[0]):
            yield Edit(edit.start, edit.end, "".join(run))
            run = []
        run.append(line)
    yield Edit(edit.start, edit.end, "".join(run))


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
    if edit.start < edit.end or edit.text.lstrip(" ").startswith("- "):
        return edit
    position = past_blocks(mask, edit.start, leading_spaces(edit.text), takes_content=False)
    return Edit(position, position, edit.text)


def _by_span(edits: Iterable[Edit]) -> dict[Span, str]:
    texts: dict[Span, str] = defaultdict(str)
    for start, end, text in edits:
        texts[start, end] += text
    return texts


def _wanted(mask: Mask, branches: list[BranchEdits], edits: list[dict[Span, str]], span: Span) -> TextsWanted:
    wanted = defaultdict(list)
    for branch, own in zip(branches, edits, strict=True):
        if span in own or mask.template.reaches(span[0], branch.choices):
            wanted[own.get(span, mask.template.text[span[0] : span[1]])].append(branch.choices)
    return wanted


def _loses_all_fields(mask: Mask, key: Span, edits: list[Edit]) -> bool:
    end = past_blocks(mask, key[1], leading_spaces(mask.text[slice(*key)]) + 1, takes_content=True)
    lines = re.compile(r"(?m)^ *[^\s#]").finditer(mask.text, key[1], end)
    return all(any(edit.start <= line.start() < edit.end and not edit.text for edit in edits) for line in lines)


def _under_test(mask: Mask, span: Span, wanted: TextsWanted, tests: list[IfTest]) -> str:
    start, end = span
    near = (test for test in tests if test.item is None or (test.item[0] < end and start <= test.item[1]))
    reached = mask.template.choices_at(start).items()
    # Outside the conditions around it, a test might read a field of nothing.
    valid = [test for test in near if mask.template.choices_at(test.position).items() <= reached]
    causes = _causes(wanted, {test.key for test in valid})
    usable = [test for test in valid if test.key in causes and (start == end or test.is_about_a_value)]
    for depth in range(1, _MOST_NESTED_TESTS + 1):
        if (text := _told_apart(wanted, usable, depth, mask.template.newline)) is not None:
            return text
    raise Unwritable(_DISAGREEMENT)


def _causes(wanted: TextsWanted, among: set[str]) -> set[str]:
    """The conditions that make views want different texts. Others may tell the same views apart by chance."""
    refusals = [{frozenset(k for k in among if not view.get(k, True)) for view in views} for views in wanted.values()]
    differences = {one ^ other for ones, others in combinations(refusals, 2) for one in ones for other in others}
    least: list[frozenset[str]] = []
    for keys in sorted(differences, key=len):
        if not any(smaller <= keys for smaller in least):
            least.append(keys)
    return {key for keys in least for key in keys}


def _told_apart(wanted: TextsWanted, tests: list[IfTest], depth: int, newline: str) -> str | None:
    """Lines that give each view its text, under at most `depth` nested tests."""
    if len(wanted) == 1:
        return next(iter(wanted))
    if not depth:
        return None
    for test in tests:
        sides = [_answering(wanted, test, answer) for answer in (True, False)]
        texts = [_told_apart(side, tests, depth - 1, newline) for side in sides if side]
        if len(texts) == 2 and texts[0] is not None and texts[1] is not None:
            above, (yes, no), below = _differing([texts[0], texts[1]])
            return above + conditional(test.code, yes, no, newline) + below
    return None


def _answering(wanted: TextsWanted, test: IfTest, answer: bool) -> TextsWanted:
    kept = {text: [view for view in views if view.get(test.key, True) == answer] for text, views in wanted.items()}
    return {text: views for text, views in kept.items() if views}


def conditional(code: str, yes: str, no: str, newline: str) -> str:
    """Whole lines under a new Go template `if`."""
    if not yes:
        code, yes, no = f"not ({code})" if " " in code else f"not {code}", no, ""
    margin = " " * leading_spaces(no or yes)
    otherwise = f"{margin}{{{{- else }}}}{newline}{no}" if no else ""
    return f"{margin}{{{{- if {code} }}}}{newline}{yes}{otherwise}{margin}{{{{- end }}}}{newline}"


def edited(text: str, edits: list[Edit]) -> str:
    """Writers work as if the last line had an end."""
    newline = "\r\n" if "\r\n" in text else "\n"
    ending = "" if text.endswith("\n") else newline
    end = len(text + ending)
    edits = [Edit(end, end, edit.text) if edit.start >= len(text) else edit for edit in edits]
    return apply_edits(text + ending, edits).removesuffix(ending)
