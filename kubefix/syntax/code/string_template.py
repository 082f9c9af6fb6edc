"""The text that a string in code evaluates to, with one stand-in character for each interpolation, and the way back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from kubefix.syntax.braces import Span
from kubefix.syntax.code.strings import QUOTES, Effect, Escape, Interpolation, Quoted
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import leading_spaces, split_lines

_FIRST = 0xF0000  # a private use plane
STAND_IN = re.compile("[\U000f0000-\U0010fffc]")
MARK = "#\U0010fffd"  # opens a line that holds only interpolations, which makes it a comment to YAML
_NO_TEXT = re.compile(rf" *(?:{STAND_IN.pattern}[ \t]*)+\n?")


class Line(NamedTuple):
    text: str  # as YAML sees it
    offsets: list[int]  # into the file, for each character of `text`
    source: Span
    lead: str  # what stands for nothing before it, such as the quotes between two literals
    ending: str  # its line break, as it is written
    indent: int  # its own, which a line of interpolations does not show in `text`


class StringTemplate:
    """Its lines lack the indentation that all of them share."""

    def __init__(self, text: str, quoted: Quoted) -> None:
        self.source = text
        self.quoted = quoted
        lines = self._evaluated()
        if lines and not lines[-1].text.strip(" \t"):
            lines.pop()  # the indentation of the closing quote
        filled = [line.text for line in lines if line.text.strip() and not _NO_TEXT.fullmatch(line.text)]
        margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in filled if not line.lstrip().startswith("#")]
        self.margin = min(margins, key=len, default="")
        self.lines = _marked([self._dedented(line) for line in lines])
        self._ending = _usual([line.ending for line in self.lines if line.ending], "\n")
        self._has_leads = any(line.lead for line in self.lines)

    def interpolation(self, stand_in: str) -> Interpolation:
        return self.quoted.interpolations[ord(stand_in) - _FIRST]

    def as_written(self, text: str) -> str:
        """Text with each stand-in as the expression that it stands for."""
        return STAND_IN.sub(lambda match: self.source[slice(*self.interpolation(match[0])[:2])], text.replace(MARK, ""))

    def _evaluated(self) -> list[Line]:
        quoted = self.quoted
        interpolations = [
            Escape(interpolation.start, interpolation.end, chr(_FIRST + index))
            for index, interpolation in enumerate(quoted.interpolations)
        ]
        characters: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        position = quoted.body[0]
        for start, end, value in (*sorted((*interpolations, *quoted.escapes)), (quoted.body[1], quoted.body[1], "")):
            characters += (STAND_IN.sub("_", self.source[position:start]), value)
            starts += (*range(position, start), *[start] * len(value))
            ends += (*range(position + 1, start + 1), *[end] * len(value))
            position = end
        lines, first = [], 0
        for text in split_lines("".join(characters)):
            last = first + len(text) - 1
            start = ends[first - 1] if first else starts[0]
            ending = self.source[starts[last] : ends[last]] if text.endswith("\n") else ""
            lead = self.source[start : starts[first]]
            lines.append(Line(text, starts[first : last + 1], (start, ends[last]), lead, ending, 0))
            first = last + 1
        return lines

    def _dedented(self, line: Line) -> Line:
        cut = min(len(self.margin), len(line.text) - len(line.text.lstrip(" \t")))
        return line._replace(text=line.text[cut:], offsets=line.offsets[cut:], indent=leading_spaces(line.text[cut:]))

    def spelled(self, old: list[Line], text: str) -> str:
        """The source for `text`, which takes the place of these lines. Lines that stay keep their spelling."""
        before, after = [line.text for line in old], split_lines(text)
        if self._positional("".join(before)) != self._positional(text):
            raise Unwritable("the edit would change the order of the string's placeholders")
        parts: list[tuple[str, str]] = []  # each line's lead, and the rest of it
        for action, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
            if action == "equal":
                parts += ((line.lead, self.source[slice(*line.source)][len(line.lead) :]) for line in old[start:end])
                continue
            for index in range(new_start, new_end):
                lead = self._lead(after[index], old[-1] if index == len(after) - 1 else None) if index else old[0].lead
                parts.append((lead, self._spelled_line(after[index], lead)))
        if len(parts) > 1 and parts[-1][0].endswith(QUOTES) and parts[-1][0][-1:] != old[-1].lead[-1:]:
            parts[-1] = (lead := self._lead(after[-1], old[-1]), self._spelled_line(after[-1], lead))
        return "".join(self._with_matching_quotes(parts))

    def _positional(self, text: str) -> list[str]:
        return [each for each in STAND_IN.findall(text) if self.interpolation(each).effect is Effect.POSITIONAL]

    def _lead(self, text: str, last: Line | None) -> str:
        """What usually opens such a line. The `last` one's quote must stay, since the text after it closes that."""
        if not self._has_leads:
            return ""
        leads = [line for line in self.lines[1:] if last is None or line.lead[-1:] == last.lead[-1:]]
        alike = [line for line in leads if bool(STAND_IN.search(line.text)) == bool(STAND_IN.search(text))]
        return _usual([line.lead for line in alike or leads], "")

    def _spelled_line(self, text: str, lead: str) -> str:
        if MARK in text:
            raise Unwritable("the edit would move a line that an expression fills in")
        ending = self._ending if text.endswith("\n") else ""
        escaping = self.quoted.escaping.within(lead[-1]) if lead.endswith(QUOTES) else self.quoted.escaping
        content = self.as_written(escaping.spell(text.removesuffix("\n")))
        return (content and self.margin + content) + ending

    def _with_matching_quotes(self, parts: list[tuple[str, str]]) -> Iterator[str]:
        """In a row of literals, a line's lead closes the literal of the line above."""
        quote = self.source[self.quoted.body[0] - 1]
        for index, (lead, rest) in enumerate(parts):
            is_seam = lead.startswith(QUOTES) and not lead.startswith(lead[0] * 3)
            yield (quote + lead[1:] if is_seam and index else lead) + rest
            quote = lead[-1] if is_seam else quote


def _usual(spellings: list[str], default: str) -> str:
    return Counter(spellings).most_common(1)[0][0] if spellings else default


def _marked(lines: list[Line]) -> list[Line]:
    """Makes a comment of each line of interpolations, indented so that it does not end a block scalar around it."""
    depths = [line.indent if line.text.strip() and not _NO_TEXT.fullmatch(line.text) else None for line in lines]
    marked = list(lines)
    for index, line in enumerate(lines):
        if _NO_TEXT.fullmatch(line.text):
            below = next((depth for depth in depths[index:] if depth is not None), 0)
            prefix = " " * below + MARK
            offsets = [line.offsets[line.indent]] * len(prefix) + line.offsets[line.indent :]
            marked[index] = line._replace(text=prefix + line.text[line.indent :], offsets=offsets)
    return marked
