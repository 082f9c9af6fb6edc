"""An object whose parts are built in several places of a Python file, as one document."""

from __future__ import annotations

import re
from collections.abc import Callable
from collections.abc import Mapping as Names
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import Binding
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, apply_edits, indentation
from kubefix.tree.nodes import Collection, Entry, Mapping, Node, Opaque, Scalar, Sequence, entries_of, same

if TYPE_CHECKING:
    from kubefix.syntax.code.python import Python

_MOST_PARTS = 60  # which also ends a variable that holds itself


class Part(NamedTuple):
    """The literal that an expression stands for."""

    node: Mapping | Sequence
    names: tuple[Binding, ...]  # the variables that hold it on the way
    is_shared: bool  # something else uses it too


Changes = list[tuple[Edit, Node]]  # each literal that changes, and what it must then hold
FindPart = Callable[[Opaque], Part | None]


class AssembledDocument:
    """Its text is the whole file."""

    start = 0

    def __init__(self, file: Python, written: Node, implied: Names[str, str], find: FindPart) -> None:
        self.file, self.text, self._written, self._find = file, file.text, written, find
        self.parts: dict[Collection, tuple[Opaque, Part]] = {}
        self.root = self._inlined(written)
        self._implied = [key for key in implied if isinstance(written, Mapping) and written.entry(key) is None]
        if isinstance(self.root, Mapping):
            added = (Entry(key, Scalar(implied[key])) for key in self._implied)
            self.root = self.root.with_entries((*self.root.entries, *added))

    def _inlined(self, node: Node) -> Node:
        if isinstance(node, Opaque) and len(self.parts) < _MOST_PARTS and (part := self._find(node)):
            self.parts[part.node] = node, part
            node = part.node
        if isinstance(node, Collection):
            return node.with_entries(entry.with_value(self._inlined(entry.value)) for entry in node.entries)
        return node

    def gathered(self, node: Node) -> Node:
        """Another expression of the same file, with the parts in place that only it uses."""

        def find(expression: Opaque) -> Part | None:
            return part if (part := self._find(expression)) and not part.is_shared else None

        return AssembledDocument(self.file, node, {}, find).root

    @property
    def comments(self) -> list[str]:
        spans: list[Span] = [(node.start, node.end) for node in (self._written, *self.parts)]
        inside = (span for span in self.file.comments if any(start <= span[0] < end for start, end in spans))
        return [self.file.text[start:end].rstrip() for start, end in inside]

    def locate(self, position: int) -> int:
        return position or self._written.start

    def edits(self, root: Node) -> list[Edit]:
        return [edit for edit, _ in self._changes(root)]

    def _changes(self, root: Node) -> Changes:
        assert isinstance(root, Mapping)
        changes: Changes = []
        self._edit(root.without(*self._implied), self._written, changes)
        return changes

    def _edit(self, node: Node, written: Node, edits: Changes) -> bool:
        """Whether the literal, or one that it refers to, changes."""
        count = len(edits)
        node = self._outlined(node, edits)
        if not same(node, written):
            self._check_names(node, written)
            text = self.file.writer(node).write(node, indentation(self.text, written.start))
            edits.append((Edit(written.start, written.end, text), node))
        return len(edits) > count

    def _check_names(self, node: Node, written: Node) -> None:
        """An expression that comes from another literal must mean the same in this one."""
        for entry in entries_of(node):
            self._check_names(entry.value, written)
        if isinstance(node, Opaque) and not written.start <= node.start < written.end:
            for name in re.findall(r"\w+", node.text):
                there, here = (self.file.bindings_at(name, place.start) for place in (node, written))
                if there != here or len(here) > 1:
                    raise Unwritable(f"{name} may mean something else where it is needed too")

    def _outlined(self, node: Node, edits: Changes) -> Node:
        """A node with the expressions back in place of the parts that they stand for."""
        if not isinstance(node, Collection):
            return node
        entries = []
        for entry in node.entries:
            value = entry.value
            if isinstance(value, Collection) and value.parsed in self.parts:
                expression, part = self.parts[value.parsed]
                if self._edit(value, part.node, edits) and part.is_shared:
                    raise Unwritable(f"{expression.text} must change, and is used elsewhere too")
                entries.append(entry.with_value(expression))
            elif isinstance(value, Collection) and value.copy_of in self.parts:
                entries.append(entry.with_value(self.parts[value.copy_of][0]))
            else:
                entries.append(entry.with_value(self._outlined(value, edits)))
        return node.with_entries(entries)

    def rewritten(self, root: Node) -> AssembledDocument:
        """Only the literals that change are read again, since a whole file takes long to parse."""
        result, changes = copy(self), self._changes(root)
        result.root, result.text = root, apply_edits(self.text, (edit for edit, _ in changes))
        for edit, node in changes:
            literal = type(self.file)(edit.text, 0)
            if not same(literal.read(literal.expression()), node):
                raise Unwritable("the edited text does not read back as the converted object")
            if len(literal.comments) < sum(edit.start <= start < edit.end for start, _ in self.file.comments):
                raise Unwritable("the edit would lose a comment")
        return result
