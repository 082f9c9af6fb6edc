"""Lines up equals signs and trailing comments as `terraform fmt` does, after an edit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from kubefix.syntax.code.sitter import SitterReader
from kubefix.syntax.text import Edit, apply_edits, line_start, next_line, split_lines

_WHOLE = {"string_lit", "quoted_template", "heredoc_template", "comment"}
_DEPTHS = {"{": 1, "[": 1, "(": 1, "}": -1, "]": -1, ")": -1}


class _Token(NamedTuple):
    type: str
    start: int
    end: int


class _Line(NamedTuple):
    """Where a line starts, and the blanks before each of its two aligned cells."""

    start: int
    equals: tuple[int, int] | None
    comment: tuple[int, int] | None


def realigned(old: SitterReader, new: SitterReader) -> str:
    """The new text. In a file that was not aligned throughout, only the runs of lines that changed are."""
    if not any(_runs(old)):
        return apply_edits(new.text, (edit for run in _runs(new) for edit in run))
    old_lines = list(_lines(old))
    if not any(line.equals and line.equals[1] - line.equals[0] > 1 for line in old_lines):
        return new.text
    kept = set(split_lines(old.text))

    def is_new(edit: Edit) -> bool:
        return new.text[line_start(new.text, edit.start) : next_line(new.text, edit.start)] not in kept

    runs = (run for run in _runs(new, keep_idle=True) if any(map(is_new, run)))
    return apply_edits(new.text, (edit for run in runs for edit in run))


def _runs(reader: SitterReader, keep_idle: bool = False) -> Iterator[list[Edit]]:
    """The edits that align each run of neighbouring lines."""
    lines = list(_lines(reader))
    moved: dict[int, int] = {}  # how far each line's end shifts
    for cell in ("equals", "comment"):
        for has_cell, run in groupby(lines, key=lambda line, cell=cell: getattr(line, cell) is not None):  # type: ignore[misc]
            gaps = [(line.start, *getattr(line, cell)) for line in run] if has_cell else []
            widths = [start - line + moved.get(line, 0) for line, start, _ in gaps]
            edits = []
            for (line, start, end), width in zip(gaps, widths, strict=True):
                blanks = " " * (max(widths) - width + 1)
                moved[line] = len(blanks) - (end - start)
                if keep_idle or reader.text[start:end] != blanks:
                    edits.append(Edit(start, end, blanks))
            yield edits


def _lines(reader: SitterReader) -> Iterator[_Line]:
    """A heredoc belongs to the line that opens it. Blank lines come as lines without cells."""
    text = reader.text
    tokens: list[_Token] = []
    for token in _tokens(reader):
        breaks = text.count("\n", tokens[-1].end, token.start) if tokens else 0
        if breaks:
            yield _line(text, tokens)
            tokens = []
        if breaks > 1:
            yield _Line(token.start, None, None)
        tokens.append(token)
    if tokens:
        yield _line(text, tokens)


def _line(text: str, tokens: list[_Token]) -> _Line:
    start, last = line_start(text, tokens[0].start), tokens[-1]
    has_comment = len(tokens) > 1 and last.type == "comment" and not text.startswith("/*", last.start)
    index = next((index for index, token in enumerate(tokens) if token.type == "=" and index), 0)
    is_closed = index and sum(_DEPTHS.get(token.type, 0) for token in tokens[index:]) == 0
    return _Line(
        start,
        (tokens[index - 1].end, tokens[index].start) if is_closed else None,
        (tokens[-2].end, last.start) if has_comment else None,
    )


def _tokens(reader: SitterReader) -> Iterator[_Token]:
    pending = [reader.tree]
    while pending:
        node = pending.pop()
        if node.children and node.type not in _WHOLE:
            pending += reversed(node.children)
        elif (start := reader.span(node)[0]) >= 0:
            yield _Token(node.type, start, start + len(reader.source(node).rstrip()))
