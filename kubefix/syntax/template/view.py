"""One document of a template under one choice of branches, as a tree."""

from __future__ import annotations

import re
from collections.abc import Callable

from kubefix.syntax.template.lines import TemplateLines
from kubefix.syntax.template.masks import INDENT_CALL, Mask, OutputAction
from kubefix.syntax.template.structure import Choices, uses_dot
from kubefix.syntax.text import Edit, line_start, next_line
from kubefix.syntax.yaml.document import edits_for
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import SPREAD, Collection, Entry, Node, Opaque, Scalar

# Gets the span in the file of a value with outputs in it, and the key that it stands under.
Defaults = Callable[[int, int, str | None], Node | None]
BLANK = Scalar(None)  # what a defaults gives for a value that is empty until a user sets it
# The parser would take a blanked action that opens a block scalar for its indentation.
_BLANKS_AFTER_HEADER = re.compile(r"([|>][-+]?[ \t]*\r?\n)(\s*\n)")


class View:
    def __init__(self, mask: Mask, start: int, end: int, choices: Choices, defaults: Defaults | None = None) -> None:
        """Raises `ParseError`, with a position within the document."""
        self.mask = mask
        self.start = start
        self.end = end
        self.choices = choices
        self._defaults = defaults
        self._view = mask.view(start, end, choices)
        self._parsed = Parsed(_BLANKS_AFTER_HEADER.sub(lambda blanks: blanks[1] + "\n" * len(blanks[2]), self._view))
        self._shown = {output for output in mask.outputs_in(start, end) if mask.template.reaches(output.start, choices)}
        self.expressions: list[Opaque] = []
        self.root = self._parsed.root
        self._reveal(self.root)

    def edits(self, root: Node) -> list[Edit]:
        """The edits, in the file, that make this view hold `root`."""
        lines = TemplateLines(self.mask, self.start, self.end, self._view)
        edits = edits_for(lines, self._parsed, root)
        return [Edit(self.start + e.start, self.start + e.end, _tidy(e.text, lines.text)) for e in edits]

    def _reveal(self, node: Node) -> None:
        """Turns the placeholders of a freshly parsed tree into expressions."""
        if not isinstance(node, Collection):
            return
        for entry in node.entries:
            outputs = self._outputs(entry.start, entry.end)
            if not outputs or isinstance(entry.value, Opaque):
                continue
            if self._is_spread(entry, outputs[0]):
                self._reveal_spread(entry, outputs[0])
            else:
                self._reveal_entry(entry, outputs)

    def _reveal_spread(self, entry: Entry, output: OutputAction) -> None:
        entry.key = SPREAD
        entry.value = self._expression(output.start - self.start, output.end - self.start, None)
        entry.start = entry.key_end = line_start(self._view, entry.start) + (output.column or 0)
        entry.value_start = entry.value.start

    def _reveal_entry(self, entry: Entry, outputs: list[OutputAction]) -> None:
        if entry.key and outputs[0].start < self.start + entry.key_end:
            entry.key = self._spelling(entry.start, entry.key_end)
        if isinstance(entry.value, Scalar) and (inner := self._outputs(entry.value.start, entry.value.end)):
            entry.value_start = min(entry.value.start, inner[0].start - self.start)
            entry.end = max(entry.end, inner[-1].end - self.start)
        elif len(outputs) == 1 and entry.key and self._is_whole_value(entry, outputs[0]):
            entry.value_start = self._view.index(":", entry.key_end) + 1
            entry.end = outputs[0].end - self.start
        else:
            self._reveal(entry.value)
            return
        entry.value = self._expression(entry.value_start, entry.end, entry.key)

    def _outputs(self, start: int, end: int) -> list[OutputAction]:
        outputs = self.mask.outputs_in(self.start + start, self.start + end)
        return [output for output in outputs if output in self._shown]

    def _is_spread(self, entry: Entry, output: OutputAction) -> bool:
        line = line_start(self._view, entry.start)
        return output.column is not None and line_start(self._view, output.start - self.start) == line

    def _is_whole_value(self, entry: Entry, output: OutputAction) -> bool:
        """Whether a key has nothing under it, in any branch, but the lines that one action prints."""
        if output.column is None or not isinstance(entry.value, Collection) or len(entry.value.entries) > 1:
            return False
        text = self.mask.template.text
        below = next_line(text, output.end - 1)
        lines = TemplateLines(self.mask, self.start, self.end, self._view)
        is_last = not text[below : self.start + lines.boundary(below - self.start, output.column - 1)].strip()
        return is_last and text[self.start + entry.key_end : output.start].strip() == ":"

    def _expression(self, start: int, end: int, key: str | None) -> Opaque:
        sample = self._defaults(self.start + start, self.start + end, key) if self._defaults else None
        expression = Opaque(self._spelling(start, end), start, end, None if sample is BLANK else sample)
        expression.is_blank = sample is BLANK
        self.expressions.append(expression)
        return expression

    def _spelling(self, start: int, end: int) -> str:
        """Text that is equal for two expressions only if they mean the same, wherever they stand."""
        template = self.mask.template
        code = INDENT_CALL.sub("indent", template.text[self.start + start : self.start + end].strip())
        actions = " ".join(re.findall(r"\{\{(.*?)\}\}", code, re.DOTALL))
        return code + (template.scope_at(self.start + start) if uses_dot(actions) else "")


def _tidy(text: str, source: str) -> str:
    """A copied value may start on the next line, or on its key's, where the writer expects otherwise."""
    text = re.sub(r":\r?\n(?= \{\{.*nindent)", ":", text)
    return re.sub(r"(?m)^(.*:) (?=\r?\n)", lambda line: line[0] if line[0].lstrip() + "\n" in source else line[1], text)
