"""Lines up equals signs and trailing comments as `terraform fmt` does, after an edit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from kubefix.syntax.braces import Span
from kubefix.syntax.code.treesitter import TreeSitterCode, descendants
from kubefix.syntax.text import Edit, apply_edits, line_start, next_line, split_lines

_WHOLE = {"string_lit", "quoted_template", "heredoc_template", "comment"}
_DEPTHS = {"{": 1, "[": 1, "(": 1, "}": -1, "]": -1, ")": -1}
_Token = tuple[str, int, int]  # its type, start and end


def realigned(old: TreeSitterCode, new: TreeSitterCode) -> str:
    """The new text. In a file that was not aligned throughout, only the runs of lines that changed are."""
    runs = list(_runs(new))
    if apply_edits(old.text, (edit for run in _runs(old) for edit in run)) != old.text:
        is_padded = any(gap[1] - gap[0] > 1 for line in _lines(old) if (gap := _before_equals(line)))
        kept = set(split_lines(old.text))

        def is_new(edit: Edit) -> bool:
            return new.text[line_start(new.text, edit.start) : next_line(new.text, edit.start)] not in kept

        runs = [run for run in runs if is_padded and any(map(is_new, run))]
    return apply_edits(new.text, (edit for run in runs for edit in run))


def _runs(code: TreeSitterCode) -> Iterator[list[Edit]]:
    """The edits that align each run of neighbouring lines."""
    lines = _lines(code)
    moved: dict[int, int] = {}  # how far each line's end shifts, by its start
    for gaps in (map(_before_equals, lines), (_before_comment(code.text, line) for line in lines)):
        for _, group in groupby(zip(lines, gaps, strict=True), key=lambda pair: pair[1] is None):
            run = [(line_start(code.text, line[0][1]), *gap) for line, gap in group if gap]
            widths = [start - line + moved.get(line, 0) for line, start, _ in run]
            widest, edits = max(widths, default=0), []
            for (line, start, end), width in zip(run, widths, strict=True):
                edits.append(Edit(start, end, " " * (widest - width + 1)))
                moved[line] = len(edits[-1].text) - (end - start)
            yield edits


def _lines(code: TreeSitterCode) -> list[list[_Token]]:
    """A heredoc belongs to the line that opens it. Blank lines have no tokens."""
    lines: list[list[_Token]] = []
    for node in descendants(code.tree, _WHOLE):
        if (node.type in _WHOLE or not node.children) and (start := code.span(node)[0]) >= 0:
            breaks = code.text.count("\n", lines[-1][-1][2], start) if lines else 1
            lines += ([] for _ in range(min(breaks, 2)))
            lines[-1].append((node.type, start, start + len(code.source(node).rstrip())))
    return lines


def _before_equals(line: list[_Token]) -> Span | None:
    index = next((index for index, token in enumerate(line) if token[0] == "=" and index), 0)
    is_closed = index and sum(_DEPTHS.get(token[0], 0) for token in line[index:]) == 0
    return (line[index - 1][2], line[index][1]) if is_closed else None


def _before_comment(text: str, line: list[_Token]) -> Span | None:
    has_comment = len(line) > 1 and line[-1][0] == "comment" and not text.startswith("/*", line[-1][1])
    return (line[-2][2], line[-1][1]) if has_comment else None
