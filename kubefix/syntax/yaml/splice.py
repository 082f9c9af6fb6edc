"""Turns laid-out pieces into edits: what keeps its order is edited where it stands, and the rest moves."""

from bisect import bisect_left
from collections.abc import Iterator

from kubefix.syntax.text import Edit, next_line
from kubefix.syntax.yaml.block import BlockWriter, Piece
from kubefix.syntax.yaml.literals import BLOCK_SCALAR
from kubefix.tree.nodes import NOWHERE


def splice(layout: BlockWriter, start: int, end: int, taken: list[Piece] | None = None) -> list[Edit]:
    """The edits that put the pieces in place of the lines from `start` to `end`.

    Source lines that no piece stands for are dropped, but not their comments, unless `taken` to another file.
    """
    pieces = layout.pieces
    staying = _longest_run(pieces)
    moved = [piece for index, piece in enumerate(pieces) if piece.start != NOWHERE and index not in staying]
    carried = sorted((piece.start, piece.end) for piece in moved + (taken or []) if piece.start != NOWHERE)
    edits: list[Edit] = []
    pending: list[Piece] = []
    position = start
    above = Piece("")
    for index, piece in enumerate(pieces):
        if index not in staying:
            pending.append(piece)
            continue
        # New parents go right above their first child, and anything else right below what precedes it.
        first = _first_parent(pending, piece)
        pending, parents = pending[:first], pending[first:]
        edits += _insertion(position, pending)
        edits += _cleared(layout, position, piece.start, carried, pending[-1] if pending else above)
        text = "".join(parent.text for parent in parents) + piece.text
        if text != layout.text[piece.start : piece.end]:
            edits.append(Edit(piece.start, piece.end, text))
        pending, position, above = [], piece.end, piece
    edits += _insertion(position, pending)
    return edits + list(_cleared(layout, position, end, carried, pending[-1] if pending else above))


def _first_parent(pending: list[Piece], child: Piece) -> int:
    """The index of the outermost new piece that this one stands under."""
    first, column = len(pending), child.column
    for index, piece in reversed(list(enumerate(pending))):
        if piece.column < column:
            if not piece.text.rstrip().endswith(":"):
                break
            first, column = index, piece.column
    return first


def _insertion(position: int, pieces: list[Piece]) -> list[Edit]:
    return [Edit(position, position, "".join(piece.text for piece in pieces))] if pieces else []


def _longest_run(pieces: list[Piece]) -> set[int]:
    """The indexes of as many pieces as possible that are still in the order of the source."""
    starts: list[int] = []
    lasts: list[int] = []
    before: dict[int, int] = {}
    for index, piece in enumerate(pieces):
        if piece.start == NOWHERE:
            continue
        length = bisect_left(starts, piece.start)
        if length < len(starts) and starts[length] == piece.start:
            continue
        before[index] = lasts[length - 1] if length else NOWHERE
        starts[length : length + 1] = [piece.start]
        lasts[length : length + 1] = [index]
    run = set()
    index = lasts[-1] if lasts else NOWHERE
    while index != NOWHERE:
        run.add(index)
        index = before[index]
    return run


def _cleared(
    layout: BlockWriter, position: int, end: int, carried: list[tuple[int, int]], above: Piece
) -> Iterator[Edit]:
    """Removes the fields between two pieces that stay. The comments of dropped fields remain."""
    text, view, comments = layout.text, layout.lines.view, layout.parsed.comments
    while position < end:
        index = bisect_left(carried, (position + 1,))
        if index and position < carried[index - 1][1]:
            line_end = min(end, carried[index - 1][1])
            yield Edit(position, line_end, "")
        else:
            line_end = next_line(text, position)
            index = bisect_left(comments, (position,))
            comment = min(comments[index][0], line_end) if index < len(comments) else line_end
            content = view[position:comment]
            if comment < line_end:
                indent = content[: len(content) - len(content.lstrip())]
                if BLOCK_SCALAR.search(above.text):  # which would take in a comment that stands deeper
                    indent = indent[: max(0, above.column - 2)]
                if indent != content:
                    yield Edit(position, comment, indent)
            elif content.strip():
                yield Edit(position, line_end, "")
        position = line_end
