"""YAML or JSON inside a string of any language, as documents."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.code.string_template import MARK, STAND_IN, Line, StringTemplate
from kubefix.syntax.code.strings import Effect, Quoted
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import column
from kubefix.syntax.yaml.document import YamlDocument, document_spans
from kubefix.tree.nodes import Collection, Entry, Mapping, Node, Opaque, Scalar, Sequence

_KEY = r"""(?:^[ \t-]*|[{,]\s*)["']?%s["']?\s*:"""
_KEYS = [re.compile(_KEY % key, re.MULTILINE) for key in ("apiVersion", "kind")]
Region = tuple[str, ...]  # the conditions and loops around a place


def holds_manifest(text: str, quoted: Quoted) -> bool:
    if text.find("apiVersion", *quoted.body) < 0:
        return False
    value = quoted.value(text)
    return all(key.search(value) for key in _KEYS)


def embedded_documents(file: ParsedCode, quoted: Quoted) -> Iterator[EmbeddedDocument]:
    """Raises `ParseError` on reaching a document that is broken."""
    template = StringTemplate(file.text, quoted)
    text = "".join(line.text for line in template.lines)
    starts = list(accumulate((len(line.text) for line in template.lines), initial=0))
    for index, (start, end) in enumerate(document_spans(text)):
        lines = template.lines[bisect_right(starts, start) - 1 : bisect_right(starts, end - 1)]
        yield EmbeddedDocument(type(file), template, lines, index)


class EmbeddedDocument:
    """Its nodes have offsets into the evaluated text, which `locate` takes back to the source."""

    def __init__(self, language: type[ParsedCode], template: StringTemplate, lines: list[Line], index: int) -> None:
        self._language, self._template, self._lines, self._index = language, template, lines, index
        self.start, self._end = lines[0].source[0], lines[-1].source[1]
        self.text = template.source[self.start : self._end]
        self._offsets = [offset for line in lines for offset in line.offsets]
        try:
            self._yaml = YamlDocument("".join(line.text for line in lines))
        except ParseError as error:
            raise ParseError(str(error), self.start + self.locate(error.position)) from None
        self.root = self._yaml.root
        for _, entry in self._entries:
            start, end = entry.value.start, entry.value.end
            if isinstance(entry.value, Scalar) and STAND_IN.search(self._yaml.text, start, end):
                entry.value = Opaque(template.as_written(self._yaml.text[start:end]), start, end)

    @property
    def comments(self) -> list[str]:
        return [self._template.as_written(comment) for comment in self._yaml.comments]

    def locate(self, position: int) -> int:
        """The offset into `text` for a node's."""
        return self._offsets[max(0, min(position, len(self._offsets) - 1))] - self.start

    def rewritten(self, root: Node) -> EmbeddedDocument:
        template, (start, end) = self._template, self._template.quoted.span
        if self._yaml.parsed.as_written and len(self._regions) > 1 and _grows(self.root, root):
            raise Unwritable("a field is given in several branches of a condition")
        text = template.spelled(self._lines, self._yaml.rewritten(root).text)
        before, after = template.quoted.escaping.frame
        literal = template.source[start : self.start] + text + template.source[self._end : end]
        index = self._index
        if template.quoted.span == template.quoted.body:  # a heredoc's other documents need not be read again
            literal, index = text, 0
        string = self._language(before + literal + after, 0)
        quoted = next((each for each in string.strings if each.span == (len(before), len(before + literal))), None)
        documents = list(embedded_documents(string, quoted)) if quoted else []
        if index >= len(documents) or documents[index].text != text:
            raise Unwritable("the new text cannot stand in this kind of string")
        result = documents[index]
        if list(self._placed(root)) != list(result._placed(result.root)) or self._hosts() != result._hosts():
            raise Unwritable("the edit would cross a line that the template fills in")
        return result

    @cached_property
    def _entries(self) -> list[tuple[Collection, Entry]]:
        found: list[tuple[Collection, Entry]] = []
        pending, seen = [self.root], set()
        while pending:
            node = pending.pop()
            if isinstance(node, Collection) and node not in seen:
                seen.add(node)
                found += ((node, entry) for entry in node.entries)
                pending += (entry.value for entry in node.entries)
        return found

    @cached_property
    def _regions(self) -> list[tuple[int, Region]]:
        """Each offset at which the text enters or leaves a branch of the template."""
        regions: list[tuple[int, Region]] = [(-1, ())]
        for match in STAND_IN.finditer(self._yaml.text):
            effect, around = self._template.interpolation(match[0]).effect, regions[-1][1]
            branch = () if effect is Effect.CLOSE else (f"{len(regions)}",)
            if effect in (Effect.OPEN, Effect.ELSE, Effect.CLOSE):
                regions.append((match.start(), (around if effect is Effect.OPEN else around[:-1]) + branch))
        return regions

    def _region(self, position: int) -> Region:
        return self._regions[bisect_right(self._regions, position, key=lambda each: each[0]) - 1][1]

    def _placed(self, node: Node, around: Region = ()) -> Iterator[Region]:
        """The branch of each entry. A new one belongs in that of its parent."""
        if not isinstance(node, Collection) or len(self._regions) <= 1:
            return
        for entry in node.entries:
            region = self._region(entry.parsed.start) if entry.parsed else around
            yield region
            yield from self._placed(entry.value, region)

    @property
    def optional(self) -> list[set[Entry]]:
        """The entries of each branch of the template."""
        branches: dict[Region, set[Entry]] = {}
        kind = self.root.entry("kind") if isinstance(self.root, Mapping) else None
        for _, entry in self._entries:
            if (region := self._region(entry.start)) != self._region((kind or self.root).start):
                branches.setdefault(region, set()).add(entry)
        return list(branches.values())

    def _gaps(self) -> Iterator[tuple[int, int]]:
        """The offset and the indentation of each line that an expression fills in."""
        position = 0
        for line in self._lines:
            fills = {self._template.interpolation(each).effect for each in STAND_IN.findall(line.text)}
            if MARK in line.text and fills & {Effect.VALUE, Effect.POSITIONAL} and position > self.root.start:
                yield position, line.indent
            position += len(line.text)

    def _continuation(self) -> list[tuple[int, int]]:
        """A string to which code adds more text ends in a gap."""
        is_last = self._lines[-1] is self._template.lines[-1]
        is_continued = re.compile(r"\s*\+").match(self._template.source, self._template.quoted.span[1])
        return [(len(self._yaml.text), 0)] if is_last and is_continued else []

    def _hosts(self) -> list[str]:
        """The line that each filled-in line continues."""
        above = (self._yaml.text[:position].rstrip().rpartition("\n")[2] for position, _ in self._gaps())
        return [self._template.as_written(line) for line in above]

    @property
    def open_ended(self) -> set[Node]:
        """The collections to which an expression may add entries, and the empty values that it may fill."""
        found: set[Node] = {
            node for node, entry in self._entries if isinstance(node, Mapping) and STAND_IN.search(entry.key or "")
        }
        for position, indent in (*self._gaps(), *self._continuation()):
            node = self.root
            while isinstance(node, Mapping | Sequence) and node.entries and node.entries[0].start < position:
                depth = column(self._yaml.text, node.entries[0].start) - 2 * isinstance(node, Sequence)
                if indent in (0, depth):
                    found.add(node)
                node = [entry for entry in node.entries if entry.start < position][-1].value
            if node.start == node.end or node.start > position:
                found.add(node)
        return found


def _grows(old: Node, new: Node) -> bool:
    """Whether more than the values of the object's own fields changed."""
    if not isinstance(old, Collection) or not isinstance(new, Collection):
        return True
    inner = ([entry.value for entry in node.entries if isinstance(entry.value, Collection)] for node in (old, new))
    return next(inner) != next(inner)
