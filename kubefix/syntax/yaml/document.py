"""YAML and JSON files as documents."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import Edit, apply_edits, indentation, line_start, newline_of, next_line
from kubefix.syntax.yaml.block import BlockWriter, Piece
from kubefix.syntax.yaml.lines import Lines
from kubefix.syntax.yaml.literals import BLOCK_SCALAR
from kubefix.syntax.yaml.masks import as_json
from kubefix.syntax.yaml.parse import Parsed, check_size
from kubefix.syntax.yaml.scalars import spell
from kubefix.syntax.yaml.sharing import as_spelled
from kubefix.syntax.yaml.splice import splice
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar, same

# As in kubectl, a marker at the start of a line ends a document whatever stands before it.
_MARKER = re.compile(r"\n(?=[-.%\ufeff])\ufeff?(?:(?:%[A-Z][^\n]*\n(?:#[^\n]*\n)*){0,9}(---)|\.\.\.)(?=\s|\Z)")
_BYTE_ORDER_MARK = re.compile(r"(?:---[ \t]*\r?\n)?\ufeff")
_WORD = re.compile(r"[\w./-]+")
_SPACE = re.compile(r"\s*")


class YamlDocument:
    def __init__(self, text: str, start: int = 0, neighbours: str = "") -> None:
        self.text = text
        self.start = start
        self._neighbours = neighbours
        try:
            self.parsed = Parsed(text)
        except ParseError as error:
            raise ParseError(str(error), start + error.position) from None
        self.root = self.parsed.root

    @property
    def comments(self) -> list[str]:
        return [self.text[start:end].rstrip() for start, end in self.parsed.comments]

    @property
    def is_empty(self) -> bool:
        return isinstance(self.root, Scalar) and self.root.start == self.root.end

    def rewritten(self, root: Node) -> YamlDocument:
        result = YamlDocument(self._written(root), self.start, self._neighbours)
        if self.text.endswith("\n") or not BLOCK_SCALAR.search(self.text) or same(result.root, root):
            return result
        # A block scalar at the very end of a file has a final line break only if the file does.
        result = YamlDocument(result.text + newline_of(self.text), self.start, self._neighbours)
        if not same(result.root, root):
            raise Unwritable("the file ends inside a block scalar, which tools read differently. Add a final newline")
        return result

    def split(self, root: Node, part: Mapping) -> tuple[str, str]:
        """The text for `root`, and a document of its own for `part`, which was taken out of it with its comments."""
        spelled = as_spelled(part, self.parsed)
        layout = BlockWriter(Lines(self.text, self.text, self._neighbours), self.parsed, spelled)
        assert isinstance(spelled, Mapping)
        if part in self.parsed.in_flow:
            return self._written(root), layout.flow.write(spelled, "") + layout.lines.newline
        layout.collection(spelled, "")
        return self._written(root, layout.pieces), "".join(piece.text for piece in layout.pieces).lstrip("\r\n")

    def _written(self, root: Node, taken: list[Piece] | None = None) -> str:
        lines = Lines(self.text, self.text, self._neighbours)
        return finished(lines, edits_for(lines, self.parsed, root, taken))


def edits_for(lines: Lines, parsed: Parsed, root: Node, taken: list[Piece] | None = None) -> list[Edit]:
    """The edits to `lines.text` that make it hold `root`."""
    if (swaps := _swapped_words(lines, parsed, root)) is not None:
        return swaps
    old, root = parsed.root, as_spelled(root, parsed)
    layout = BlockWriter(lines, parsed, root)
    if not isinstance(old, Collection) or not isinstance(root, Collection):
        raise Unwritable("the document is not a mapping or a list")
    if not layout.is_block(old):
        return [Edit(old.start, old.end, layout.flow.write(root, indentation(lines.text, old.start)))]
    layout.collection(root, " " * layout.column_of(old))
    first = layout.flow.written(old)[0]
    start = line_start(lines.text, first.start if first.key else lines.dash(first.start))
    return splice(layout, start, next_line(lines.text, old.end - 1), taken)


def _swapped_words(lines: Lines, parsed: Parsed, root: Node) -> list[Edit] | None:
    """The edits if only plain words at the top level change, as for most objects. It saves laying the document out."""
    old = parsed.root
    if not isinstance(old, Mapping) or not isinstance(root, Mapping) or len(old.entries) != len(root.entries):
        return None
    if parsed.anchored or parsed.as_written or old in parsed.in_flow:
        return None
    edits = []
    for before, after in zip(old.entries, root.entries, strict=True):
        if after is before:
            continue
        word, new = lines.text[before.value_start : before.end], after.value
        is_swap = after.origin is before and after.key == before.key and isinstance(before.value, Scalar)
        if not (is_swap and isinstance(new, Scalar) and _WORD.fullmatch(word) and _WORD.fullmatch(str(new.value))):
            return None
        start, end = line_start(lines.text, before.value_start), next_line(lines.text, before.end)
        line = lines.text[start : before.value_start] + spell(new.value) + lines.text[before.end : end]
        edits.append(Edit(start, end, line))
    return edits


def finished(lines: Lines, edits: list[Edit]) -> str:
    text = apply_edits(lines.text, edits)
    return text if lines.is_terminated else text.rstrip("\r\n")


def document_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each document of a YAML stream starts and ends. A `---` line belongs to the one that it opens."""
    start = 0
    # A pattern that starts with a character is found much faster. The offset of that one is its line's in `text`.
    for marker in _MARKER.finditer("\n" + text):
        end = marker.start() if marker[1] else next_line(text, marker.start())
        if end > start:
            yield _after_mark(text, start), end
            start = end
    if start < len(text):
        yield _after_mark(text, start), len(text)


def _after_mark(text: str, start: int) -> int:
    """Files that were joined keep their byte order marks."""
    mark = _BYTE_ORDER_MARK.match(text, start)
    return mark.end() if mark else start


def read_yaml(text: str) -> Iterator[YamlDocument]:
    """Every document, empty ones included. Raises `ParseError` on reaching one that is broken."""
    check_size(text)
    for start, end in document_spans(text):
        yield YamlDocument(text[start:end], start, text)


def read_json(text: str) -> Iterator[YamlDocument]:
    """Every value of a JSON file: kubectl takes several in a row."""
    check_size(text)
    try:
        spans = list(_json_spans(text))
    except ParseError:
        spans = list(_json_spans(as_json(text)))
    return (YamlDocument(text[start:end], start, text) for start, end in spans)


def _json_spans(text: str) -> Iterator[tuple[int, int]]:
    decoder = json.JSONDecoder()
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        start = space.end()
        try:
            end = decoder.raw_decode(text, start)[1]
        except json.JSONDecodeError as error:
            raise ParseError(error.msg[0].lower() + error.msg[1:].removesuffix(" at"), error.pos) from None
        except (RecursionError, ValueError):
            raise ParseError("a value is nested too deeply or is too long", start) from None
        yield start, end
