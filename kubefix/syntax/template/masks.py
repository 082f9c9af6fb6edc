"""Hides a template's actions from the YAML parser, at equal length."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kubefix.syntax.template.actions import Action, Dialect, Does
from kubefix.syntax.template.evaluate import Evaluator
from kubefix.syntax.template.expressions import Unknown
from kubefix.syntax.template.structure import Block, Choices, Part, Template, Text
from kubefix.syntax.text import Edit, apply_edits, line_start, next_line

INDENT_CALL = re.compile(r"\b(n?)indent(\s+|\s*\(\s*(?:width\s*=\s*)?)(\d{1,3})\b")
_INDENT_THEN_TRIM = re.compile(r"indent\s+\d+\s*\|\s*trim\b")
_SILENT = re.compile(r"\{\{-?\s*((if|else|end|with|range)\b|\$\w+ *:?=|/\*).*?\}\}")
_PRINTED_MARKER = re.compile(r'\}\}---\{\{|"(\\n)?---(\\n)?" *-?\}\}')
_TABS_ALONE = re.compile(r"(?m)^ *\t[ \t]*(?=\r?$)")
_NOT_NEWLINE = re.compile(r"[^\r\n]")
_CONTENT = re.compile(r"^( *)([^\s#].*)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class OutputAction:
    """Where a template prints: an output action, or a block that fits on one line."""

    part: Action | Block
    start: int
    end: int
    column: int | None  # of the whole lines that it prints; None within a line


def blank(text: str) -> str:
    return _NOT_NEWLINE.sub(" ", text)


def _blanked(text: str, parts: Iterable[Part]) -> str:
    return apply_edits(text, (Edit(part.start, part.end, blank(text[part.start : part.end])) for part in parts))


def _prints_marker(text: str, part: Part) -> bool:
    """Whether a line is no more than an action or a block that prints `---`."""
    line = text[line_start(text, part.start) : next_line(text, part.start)].rstrip()
    return line == text[part.start : part.end] and _PRINTED_MARKER.search(line) is not None


def indents_itself(code: str) -> bool:
    """Whether the line's own indentation is no part of what the action prints."""
    return INDENT_CALL.search(code) is not None and not _INDENT_THEN_TRIM.search(code)


class Mask:
    """`text` shows every branch at once. A `view` shows the chosen ones."""

    def __init__(self, template: Template, evaluator: Evaluator | None) -> None:
        self.template = template
        self.evaluator = evaluator
        self._blocks: list[Block] = []  # those of several lines
        printing = list(self._printing(template.parts))
        hidden = [Text(block.start, block.end) for block in self._blocks if block.word == "define"]
        bare = _blanked(_blanked(_blanked(template.text, template.actions), hidden), printing)
        bare = _TABS_ALONE.sub(lambda line: blank(line[0]), bare)
        markers = [part for part in printing if _prints_marker(template.text, part)]
        bare = apply_edits(bare, (Edit(part.start, part.start + 3, "---") for part in markers))
        printing = [part for part in printing if part not in markers]
        marked = apply_edits(bare, (Edit(part.start, part.start + 1, "x") for part in printing))
        self.outputs = [
            OutputAction(part, part.start, part.end, at)
            for part in printing
            if (at := self._column(part, marked)) != -1
        ]
        self._starts = [output.start for output in self.outputs]
        self._ends = [output.end for output in self.outputs]
        # Outputs within a line are filled first, since the others take their shape from the lines around them.
        outputs = list(enumerate(self.outputs))
        outline = apply_edits(bare, (self._inline(n, output, marked) for n, output in outputs if output.column is None))
        whole_lines = (self._lines(n, output, outline) for n, output in outputs if output.column is not None)
        self.text = apply_edits(outline, whole_lines)

    def view(self, start: int, end: int, choices: Choices) -> str:
        hidden, reached = list[tuple[int, int]](), start
        for block in self.blocks_in(start, end):
            taken = block.taken(choices)
            hidden += ((branch.action.end, branch.end) for branch in block.branches if branch is not taken)
        texts: list[str] = []
        for first, last in sorted(hidden):
            if (first := max(first, reached)) < (last := min(last, end)):
                texts += self.text[reached:first], blank(self.text[first:last])
                reached = last
        return "".join(texts) + self.text[reached:end]

    def blocks_in(self, start: int, end: int) -> list[Block]:
        """Those of several lines that overlap a span, the outer ones first."""
        first, last = (bisect_left(self._blocks, each, key=lambda block: block.start) for each in (start, end))
        around = (block for block, _ in self.template.around(start))
        return [*around, *self._blocks[first:last]]

    def outputs_in(self, start: int, end: int) -> list[OutputAction]:
        return self.outputs[bisect_left(self._ends, start + 1) : bisect_left(self._starts, end)]

    def printed(self, part: Action | Block) -> str | None:
        """What a part prints with the chart's own values."""
        try:
            return self.evaluator.text(self.template, part) if self.evaluator else None
        except Unknown:
            return None

    def least_indent(self, start: int, end: int) -> int:
        """Of the lines with content in this span, in any branch."""
        lines = _CONTENT.finditer(self.text, line_start(self.text, start), end)
        return min((len(line[1]) for line in lines), default=len(self.text))

    def _printing(self, parts: list[Part]) -> Iterator[Action | Block]:
        """The parts that become outputs. The other blocks go to `_blocks`."""
        for part in parts:
            if isinstance(part, Action) and part.does is Does.OUTPUT:
                yield part
            elif isinstance(part, Block):
                yield from self._printing_in(part)

    def _printing_in(self, block: Block) -> Iterator[Action | Block]:
        if block.word == "define":
            self._blocks.append(block)
        elif self._is_within_a_line(block):
            yield block
        else:
            self._blocks.append(block)
            for branch in block.branches:
                yield from self._printing(branch.parts)

    def _is_within_a_line(self, part: Block) -> bool:
        """Whether a block prints part of a line, perhaps because its line breaks are trimmed away."""
        text = self.template.text
        inner = text[part.start : part.end]
        if _SILENT.sub("", text[line_start(text, part.start) : part.start]).strip():
            inner = re.sub(r"(?<!\s)\s+(?=\{\{-)|(?<=-\}\})\s+", "", inner)
        return "\n" not in inner

    def _column(self, part: Action | Block, marked: str) -> int | None:
        """Of the whole lines that a part prints, if it does. -1 if they are no fields or items."""
        start = line_start(marked, part.start)
        if marked[start : part.start].strip() or marked[part.start + 1 : next_line(marked, part.end - 1)].strip():
            return None
        source = self.template.text
        own = len(source[start : part.start]) - len(source[start : part.start].lstrip())
        code = source[part.start : part.end]
        if self.template.dialect is not Dialect.GO:
            return own
        margin = 0 if code.startswith("{{-") else own
        if indents_itself(code):
            starts_a_line, _, width = INDENT_CALL.findall(code)[-1]
            return int(width) if starts_a_line else int(width) + margin
        printed = self.printed(part)
        if printed and (line := _CONTENT.search(" " * margin + printed)):
            return len(line[1])
        # At the margin, it prints whole documents, nothing, or the text of a block scalar.
        return own or -1

    def _inline(self, index: int, output: OutputAction, marked: str) -> Edit:
        code = self.template.text[output.start : output.end]
        line = marked[line_start(marked, output.start) : output.start]
        below = _CONTENT.search(marked, next_line(marked, output.end - 1))
        call = INDENT_CALL.search(code)
        if call and call[1] and line.rstrip().endswith(":") and below and len(below[1]) == int(call[3]) > _indent(line):
            return Edit(output.start, output.end, blank(code))  # it only adds to the fields below
        first, newline, rest = code.partition("\n")
        width = len(first.rstrip("\r"))
        name = f"x{index}".ljust(width, "x")[:width]
        if line.endswith(":") and call:
            name = " " + name[1:]
        return Edit(output.start, output.end, name + first[width:] + newline + blank(rest))

    def _lines(self, index: int, output: OutputAction, outline: str) -> Edit:
        assert output.column is not None
        start = line_start(outline, output.start)
        end = start + len(outline[start : next_line(outline, output.start)].rstrip("\r\n"))
        filler = "- x" if self._is_list(output, outline) else f"x{index}: x"
        return Edit(start, end, (" " * output.column + filler).ljust(end - start, "x")[: end - start])

    def _is_list(self, output: OutputAction, outline: str) -> bool:
        assert output.column is not None
        position = output.start
        while position > 0:
            position = line_start(outline, position - 1)
            above = _CONTENT.match(outline, position)
            if above and len(above[1]) == output.column:
                is_key_of_list = above[2].rstrip().endswith(":") and self._is_adjacent(
                    outline, above.end(), output.start
                )
                return above[2].startswith("-") or (is_key_of_list and not self._prints_fields(output))
            if above and len(above[1]) < output.column:
                break
        below = _CONTENT.search(outline, output.end)
        if below and len(below[1]) == output.column:
            return below[2].startswith("- ")
        return False

    def _is_adjacent(self, outline: str, start: int, end: int) -> bool:
        """Whether nothing is printed between two positions."""
        return not _CONTENT.search(outline, next_line(outline, start), end) and not self.outputs_in(start, end)

    def _prints_fields(self, output: OutputAction) -> bool:
        return (self.printed(output.part) or "").lstrip()[:1] not in ("", "-", "[")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" -"))
