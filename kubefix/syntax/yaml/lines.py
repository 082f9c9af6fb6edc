"""The lines of a block document: which belong to an entry, how they are indented, and how they shift."""

import re
from functools import lru_cache

from kubefix.syntax.text import leading_spaces, line_start, newline_of, next_line, split_lines

_NESTING = re.compile(
    r"\n( *+(?:- +)*+)[\w\"'][^\n#:]*+:[ \t]*+(?:#.*|\r)?(?=\n(?:[ \t]*+(?:#.*|\r)?\n){0,9}( *+)(- |[\w\"']))"
)
_DASH_LINE = re.compile(r"[ -]*-(?=\s)")
_BEFORE_COLON = re.compile(r"(?:[^:#]|#[^\n]*)*")
_SAMPLE = 20_000  # characters that are enough to tell a document's style


def _surplus(line: str, column: int, distance: int) -> int:
    """The spaces that a line loses when its block moves left. A stray comment must not end up inside the block."""
    if leading_spaces(line) >= column:
        return min(distance, leading_spaces(line))
    return max(0, leading_spaces(line) - max(0, column - distance)) if line.lstrip().startswith("#") else 0


@lru_cache(maxsize=4)
def _usual_steps(text: str) -> tuple[int | None, int | None]:
    """How far a text mostly indents mappings and lists under their keys, where it has any."""
    found = [
        (len(inner) - len(outer), start == "- ") for outer, inner, start in _NESTING.findall("\n" + text[:_SAMPLE])
    ]
    mappings = [step for step, is_list in found if step > 0 and not is_list]
    lists = [step for step, is_list in found if step >= 0 and is_list]
    return _commonest(mappings), _commonest(lists)


def _commonest(steps: list[int]) -> int | None:
    return max(dict.fromkeys(steps), key=steps.count, default=None)


class Lines:
    """`text` is what gets edited, and `view` what was parsed. They differ in a template, at equal length."""

    def __init__(self, text: str, view: str, neighbours: str = "") -> None:
        """`neighbours` is the rest of the file, which shows its style where this document does not."""
        self.newline = newline_of(text if "\n" in text else neighbours[:_SAMPLE])
        self.is_terminated = text.endswith("\n")
        ending = "" if self.is_terminated else self.newline
        self.text = text + ending
        self.view = view + ending
        self._neighbours = neighbours

    @property
    def step(self) -> int:
        """How far a mapping is indented under its key."""
        return self._usual(is_list=False, default=2)

    @property
    def list_step(self) -> int:
        return self._usual(is_list=True, default=0)

    def _usual(self, is_list: bool, default: int) -> int:
        steps = (_usual_steps(text)[is_list] for text in (self.view, self._neighbours))
        return next((step for step in steps if step is not None), default)

    def colon(self, key_end: int) -> int:
        """The offset of the colon that follows a key."""
        gap = _BEFORE_COLON.match(self.view, key_end)
        return gap.end() if gap else key_end

    def dash(self, item_start: int) -> int:
        """The offset of the dash that opens a sequence item."""
        start = line_start(self.view, item_start)
        if (found := self.view.rfind("-", start, item_start)) >= 0:
            return found
        while start:
            start = line_start(self.view, start - 1)
            if match := _DASH_LINE.match(self.view, start):
                return match.end() - 1
        return item_start

    def boundary(self, position: int, column: int = -1) -> int:
        """Where the text ends that belongs to the line before `position`, a line start.

        Comments that are indented deeper than the next field are the tail of what came before them.
        `column` is that of the entry which ends here, if it is a whole one.
        """
        gap = []
        following = 0
        while position < len(self.text):
            end = next_line(self.text, position)
            line = self.text[position:end]
            if line.strip() and not line.lstrip().startswith("#"):
                following = leading_spaces(self.view[position:end]) if self.view[position:end].strip() else len(line)
                break
            gap.append((position, line))
            position = end
        boundary = gap[0][0] if gap else position
        for start, line in gap:
            if line.strip():
                if leading_spaces(line) <= following:
                    break
                boundary = start + len(line)
        return boundary

    def lead(self, start: int, floor: int) -> int:
        """Where the comments and blank lines begin that belong to the line at `start`. `floor` limits the search."""
        position = start
        while position > floor:
            above = line_start(self.text, position - 1)
            line = self.text[above:position].lstrip()
            if above < floor or (line and not line.startswith("#")):
                break
            position = above
        return min(start, self.boundary(position))

    def shifted(self, text: str, column: int, distance: int) -> str:
        """Whole lines, moved sideways. Those that start left of `column` (stray comments) stay."""
        if not distance:
            return text
        if distance > 0:
            return re.sub(rf"(?m)^(?= {{{column}}}[^\r\n])", " " * distance, text)
        return "".join(line[_surplus(line, column, -distance) :] for line in split_lines(text))

    def shifted_value(self, text: str, column: int, distance: int) -> str:
        """Like `shifted`, for all the lines under a key."""
        return self.shifted(text, column, distance)

    def copied(self, start: int, end: int) -> tuple[int, int] | None:
        """The lines to repeat for a copy of the collection at this span, where its nodes do not say it all."""
        return None
