"""Tells which conditions of a document can be tried at once, so that a long list costs no more tries than a short one.

Rules take the items of a list one by one. So a condition in one item is independent of its like in the next.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kubefix.syntax.braces import Span
from kubefix.syntax.template.structure import Choices
from kubefix.syntax.text import line_start

_LINE = re.compile(r"(?m)^( *)(?:(-)\s|([^\s#][^:\n]*))")
_MOST_FIELDS = 24  # a mapping with more, such as a schema's properties, is as good as a list
_TRIED_ALONE = 4  # so few cost little, and may then also decide what stands outside their items


class Attempt(NamedTuple):
    """Answers to try for the block or the value at a span."""

    start: int
    end: int
    choices: Choices
    reaches: int = -1  # the position that they lead to, if any


@dataclass(eq=False)
class _Line:
    start: int
    end: int  # of all that stands under it
    depth: int
    key: str  # empty for a list item
    parent: _Line | None
    children: int = 0


class Lists:
    def __init__(self, text: str, start: int, end: int) -> None:
        self.items: dict[int, Span] = {}  # for each attempt that shares a batch, all that it may bear on
        self._text = text
        self._lines = [above := _Line(-1, end, -1, "", None)]
        for match in _LINE.finditer(text, start, end):
            depth = 2 * len(match[1]) + bool(match[2])
            while above.parent and above.depth >= depth:
                above.end, above = match.start(), above.parent
            above.children += 1
            self._lines.append(above := _Line(match.start(), end, depth, match[3] or "", above))

    def batches(self, attempts: Iterable[Attempt]) -> Iterator[tuple[Choices, list[int]]]:
        """The choices of the attempts that go together, and the positions that they lead to."""
        alike: dict[object, list[tuple[Attempt, Span]]] = defaultdict(list)
        seen = Counter[object]()
        for attempt in attempts:
            path, item = self.place(attempt.start, attempt.end)
            seen[path, item] += 1
            alike[path, seen[path, item]].append((attempt, item))
        for group in alike.values():
            choices, positions = dict[str, bool](), list[int]()
            for attempt, item in group:
                if len(group) <= _TRIED_ALONE or any(choices.get(k, it) != it for k, it in attempt.choices.items()):
                    yield attempt.choices, [attempt.reaches]
                    continue
                self.items[attempt.start] = item
                choices |= attempt.choices
                positions.append(attempt.reaches)
            if positions:
                yield choices, positions

    def place(self, start: int, end: int) -> tuple[tuple[str, ...], Span]:
        """The keys above the first line of a span, and the innermost item that holds it, or else the document."""
        start = line_start(self._text, start)
        line = self._lines[bisect_left(self._lines, start, hi=len(self._lines) - 1, key=lambda line: line.start)]
        path, items = [], []
        while line.parent:
            is_item = (not line.key or line.parent.children > _MOST_FIELDS) and end <= line.parent.end
            path.append("" if is_item else line.key)
            items += [line] * is_item
            line = line.parent
        item = (*items, line)[0]
        return tuple(path), (item.start, item.end)
