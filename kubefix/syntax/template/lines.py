"""Lines of a template, where an entry also owns the blocks that print inside it."""

import re

from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.actions import Dialect
from kubefix.syntax.template.masks import INDENT_CALL, Mask, indents_itself
from kubefix.syntax.template.structure import Block
from kubefix.syntax.text import leading_spaces, line_start, next_line, split_lines
from kubefix.syntax.yaml.lines import Lines


def block_at(mask: Mask, position: int) -> Block | None:
    """The block that the line at this position opens, continues or ends."""
    end = next_line(mask.text, position)
    if mask.text[position:end].strip():
        return None
    for block in mask.blocks_in(position, end):
        if position < block.end <= end or any(position <= branch.action.start < end for branch in block.branches):
            return block
    return None


def past_blocks(mask: Mask, position: int, column: int, takes_content: bool) -> int:
    """The line start after the blocks, from this line on, that print only at `column` or deeper."""
    cursor = position
    while cursor < len(mask.text):
        end = next_line(mask.text, cursor)
        line = mask.text[cursor:end].strip()
        if block := block_at(mask, cursor):
            if not column <= mask.least_indent(block.start, block.end) < len(mask.text):
                break
            position = end = next_line(mask.text, block.end - 1)
        elif line and not line.startswith("#"):
            if not takes_content or mask.least_indent(cursor, end) < column:
                break
            position = end
        cursor = end
    return position


class TemplateLines(Lines):
    def __init__(self, mask: Mask, start: int, end: int, view: str) -> None:
        super().__init__(mask.template.text[start:end], view, mask.text)
        self._mask = mask
        self._start = start

    def boundary(self, position: int, column: int = -1) -> int:
        if column >= 0:
            position = max(position, self._past(position, column + 1))
        return super().boundary(position, column)

    def shifted(self, text: str, column: int, distance: int) -> str:
        if not distance:
            return text
        lines = []
        for index, line in enumerate(split_lines(text)):
            code = line.lstrip()
            is_action = code.startswith("{{")
            has_indent_call = is_action and self._mask.template.dialect is Dialect.GO and indents_itself(code)
            if is_action and not (line.startswith(" " * column) or has_indent_call or _is_control(code)):
                raise Unwritable("a template action prints lines whose indentation kubefix cannot change")
            if not index and not code:  # what is left of a key's line, above its value
                line = " " * (leading_spaces(line) + distance) + line.lstrip(" ")
            elif not has_indent_call or "nindent" in code or not index:
                line = super().shifted(line, column, distance)
            lines.append(_with_shifted_calls(line, distance))
        return "".join(lines)

    def shifted_value(self, text: str, column: int, distance: int) -> str:
        """Lines that cannot move left stay deeper than they need to be."""
        try:
            return self.shifted(text, column, distance)
        except Unwritable:
            if distance > 0:
                raise
            return text

    def copied(self, start: int, end: int) -> tuple[int, int] | None:
        """From below the collection's key, so that the blocks around its first fields come along."""
        first = line_start(self.view, start)
        above = list(re.finditer(r"(?m)^ *[^\s#].*", self.view[:first]))
        if not above or self.view[first:start].strip():
            return None
        key = above[-1]
        if not key[0].partition(" #")[0].rstrip().endswith(":"):
            return None
        colon = key.start() + key[0].index(":")
        has_outputs = self._mask.outputs_in(self._start + colon, self._start + key.end())
        begin = colon + 1 if has_outputs else next_line(self.view, key.start())
        return begin, self._past(next_line(self.view, end - 1), start - first)

    def _past(self, position: int, column: int) -> int:
        return min(
            len(self.text), past_blocks(self._mask, self._start + position, column, takes_content=True) - self._start
        )


def _is_control(code: str) -> bool:
    return re.match(r"\{\{-?\s*(if|else|end|with|range|/\*|\$\w+\s*:?=)", code) is not None


def _with_shifted_calls(line: str, distance: int) -> str:
    """The line with other widths in its calls of `indent` and `nindent`."""

    def shifted(call: re.Match[str]) -> str:
        return f"{call[1]}indent{call[2]}{max(0, int(call[3]) + distance)}"

    return re.sub(r"\{\{.*?\}\}", lambda action: INDENT_CALL.sub(shifted, action[0]), line)
