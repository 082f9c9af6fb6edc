"""A class's arguments as an object, and the edits that make them hold the converted one.

The literals that give an expression its value, through a variable, `map`, `apply` or `push`, stand in its place. What
the rules change in them is then written where they are.
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any, NamedTuple

from kubefix.hosts.code.inline import enclosing_call
from kubefix.hosts.scripts.constructs import keys, ports
from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import Binding, ParsedCode
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import Edit, indentation
from kubefix.tree.nodes import (
    SPREAD,
    Collection,
    Entry,
    Mapping,
    Node,
    Opaque,
    Scalar,
    Sequence,
    build,
    entries_of,
    same,
)

_MOST_EXPRESSIONS = 100  # which also ends a variable that holds itself
# The sample for an expression that need not be read. It is not empty, and no rule finds anything in it to change.
UNREAD = build({"matchLabels": {"any": "value"}})
_APPENDS = re.compile(r"\.(?:push|append)(?=\()")
_MUTATES = re.compile(r"(?:[?!]?\.\w+|\[[^\]]*\])+\s*(?:[+|?]*=(?!=)|\()")


class CallStyle(NamedTuple):
    is_pulumi: bool
    is_python: bool


class _Origin(NamedTuple):
    expression: Opaque
    literals: list[Node]
    are_items: bool
    variable: Binding | None = None


class Arguments:
    def __init__(self, code: ParsedCode, written: Node, style: CallStyle) -> None:
        self.code, self._written, self._style = code, written, style
        self._origins: list[_Origin] = []
        self._inlined: dict[Collection | None, tuple[_Origin, Collection]] = {}  # by the node in an expression's place
        self._reads: set[int] = set()  # the uses of variables that the object accounts for
        self._open_ports: set[int] = set()
        self.parts: set[int] = set()  # where its collections start
        self.root = self._read(written, "")

    @property
    def spans(self) -> list[Span]:
        """Of all the literals that make up the object."""
        literals = (self._written, *(each for origin in self._origins for each in origin.literals))
        return [(each.start, each.end) for each in literals]

    def _read(self, node: Node, key: str | None) -> Node:
        if isinstance(node, Opaque):
            return self._value(node, key)
        if not isinstance(node, Collection):
            return node
        self.parts.add(node.start)
        entries = (e.with_key(keys.api_key(e.key)) if _is_field(e, key) and e.key else e for e in node.entries)
        return node.with_entries(
            e.with_value(self._read(e.value, None if key in keys.FREE_FORM and e.key != SPREAD else e.key))
            for e in entries
        )

    def _value(self, expression: Opaque, key: str | None) -> Node:
        is_port = key == "servicePort"
        if is_port and (typed := ports.port_sample(self.code, expression)):
            return expression.with_sample(typed)
        lead = len(expression.text) - len(expression.text.lstrip(".*")) if key == SPREAD else 0
        inner = Opaque(expression.text[lead:], expression.start + lead, expression.end)
        origin = self._origin(inner) if len(self._origins) < _MOST_EXPRESSIONS else None
        origin = origin._replace(expression=expression) if origin else None
        if origin and isinstance(origin.literals[0], Scalar) and not origin.are_items:
            return expression.with_sample(origin.literals[0])
        if is_port and self._style.is_pulumi:
            self._open_ports.add(expression.start)
            return expression.with_sample(ports.NUMBER)
        if origin is None:
            return expression
        self._origins.append(origin)
        self._reads.add(inner.start)
        values = [self._read(each, None if origin.are_items else key) for each in origin.literals]
        value = Sequence(Entry(None, each) for each in values) if origin.are_items else values[0]
        if not isinstance(value, Collection) or (key == SPREAD and isinstance(value, Mapping)):
            return expression
        inlined = type(value)(value.entries, expression.start, expression.end)
        self._inlined[inlined] = origin, value
        return inlined

    def _origin(self, expression: Opaque) -> _Origin | None:
        code = self.code
        if (raw := code.expression_at((expression.start, expression.end))) and (made := code.made_by(raw)):
            return _Origin(expression, [code.read(made[0], 1)], made[1])
        if raw and code.branches(raw) and (found := self._items([raw])):
            return _Origin(expression, found, True)
        bindings = code.bindings_at(expression.text, expression.start)
        if any(each.later for each in bindings) or len(bindings) > 1:
            return self._reassigned(expression)
        if not bindings or bindings[0].value is None:
            return None
        value, appended = code.read(bindings[0].value, 1), []
        if isinstance(value, Opaque) and re.match(rf"{re.escape(expression.text)}\b", value.text):  # a parameter
            return None
        if isinstance(value, Scalar):
            return _Origin(expression, [value], False, bindings[0])
        for start, end in ((use, use + len(expression.text)) for use in code.uses_of(bindings[0])):
            call = _APPENDS.match(code.text, end)
            if call and isinstance(value, Sequence) and (given := code.arguments(call.end())):
                appended += [code.read(each, 1) for each in given]
                self._reads.add(start)
            elif _MUTATES.match(code.text, end) or (start != expression.start and _may_fill(code, start, value)):
                return None
        items = [*(entry.value for entry in entries_of(value)), *appended]
        return _Origin(expression, items if appended else [value], bool(appended), bindings[0])

    def _items(self, lists: list[Any]) -> list[Node] | None:
        """Of all the lists that these expressions may give. None if one gives something else."""
        code, items = self.code, []
        for raw in map(code.unwrapped, lists):
            if branches := code.branches(raw):
                found = self._items(branches)
            elif (made := code.made_by(raw)) and made[1]:
                found = [code.read(made[0], 1)]
            elif isinstance(value := code.read(raw, 1), Sequence):
                found = [entry.value for entry in value.entries]
            else:
                found = [] if isinstance(value, Scalar) and value.value is None else None
            if found is None:
                return None
            items += found
        return items

    def _reassigned(self, expression: Opaque) -> _Origin | None:
        """A list that is set more than once, and that nothing else reads."""
        code, name = self.code, expression.text
        bindings = code.bindings[name]
        declared = [each for each in bindings if not each.later]
        if len({each.scope for each in declared}) != 1 or any(each.is_exported for each in declared):
            return None
        is_bare = len(declared) == 1 and re.search(rf"\b(?:let|var) {re.escape(name)}\s*(?::[^=;\n]*)?;", code.text)
        values = [each.later or each.value for each in bindings if not is_bare or each.later]
        items = self._items(list({code.span(each): each for each in values}.values())) if all(values) else None
        for use in (use for use in code.uses[name] if use != expression.start):
            call = _APPENDS.match(code.text, use + len(name))
            if items is None or not call or not (given := code.arguments(call.end())):
                return None
            items += (code.read(each, 1) for each in given)
        return _Origin(expression, items, True) if items else None

    def edits(self, root: Node) -> list[Edit]:
        """Raises `Unwritable`."""
        found: list[Edit] = []
        self._edit(self._spelled(root, "", self._style.is_python, found), self._written, found)
        edits = sorted(set(found))
        if any(one.end > other.start for one, other in pairwise(edits)):
            raise Unwritable("one literal would have to change in two ways")
        return edits

    def _spelled(self, node: Node, key: str | None, is_snake: bool, edits: list[Edit]) -> Node:
        """In the library's words. Adds the edits for the literals behind its expressions."""
        if isinstance(node, Opaque):
            return self._spelled_expression(node, key)
        if not isinstance(node, Collection):
            return node
        if node.copy_of in self._inlined:
            return self._inlined[node.copy_of][0].expression
        if node.parsed in self._inlined:
            return self._written_back(node, key, is_snake, edits)
        node = type(node)(node.entries) if node.styled_like in self._inlined else node
        port = node.get("number") if isinstance(node, Mapping) else None
        if isinstance(port, Opaque) and port.start in self._open_ports:
            return Opaque(ports.either(port.text, ports.pulumi_name(self.code.text) or "pulumi", self._style.is_python))
        if self._style.is_python and isinstance(node, Mapping) and node.parsed:
            has_keywords = self.code.text[node.end - 1] == ")" and not self.code.text.startswith("dict(", node.start)
            shown = has_keywords or keys.has_snake_keys(node.parsed)
            is_snake = is_snake if shown is None else shown
        entries = []
        for entry in node.entries:
            inner = None if key in keys.FREE_FORM and entry.key != SPREAD else entry.key
            if inner in keys.INT_OR_STRING and not entry.parsed and not self._style.is_pulumi:
                raise Unwritable(f"{inner} needs an IntOrString")
            name, old = entry.key, entry.parsed and entry.parsed.key
            if name and _is_field(entry, key):
                name = (
                    old if old and keys.api_key(old) == name else keys.code_key(name, self._style.is_pulumi, is_snake)
                )
            entries.append(entry.with_value(self._spelled(entry.value, inner, is_snake, edits)).with_key(name))
        return node.with_entries(entries)

    def _spelled_expression(self, node: Opaque, key: str | None) -> Node:
        if key in ("number", "name") and (wrapped := ports.WRAPPED.fullmatch(node.text)):
            return Opaque(wrapped[2])
        if node.sample and node.sample.start < 0 and node.sample not in (ports.NUMBER, ports.NAME, UNREAD):
            if key != "apiVersion":
                raise Unwritable(f"the value of {node.text} must change")
            return node.sample
        return node

    def _written_back(self, node: Collection, key: str | None, is_snake: bool, edits: list[Edit]) -> Opaque:
        (origin, value), count = self._inlined[node.parsed], len(edits)
        assert isinstance(value, Mapping | Sequence)
        values = [entry.value for entry in node.entries] if origin.are_items else [value.with_entries(node.entries)]
        if len(values) != len(origin.literals):
            raise Unwritable(f"the items of {origin.expression.text.split()[0]} must change")
        for each, literal in zip(values, origin.literals, strict=True):
            self._edit(self._spelled(each, None if origin.are_items else key, is_snake, edits), literal, edits)
        variable = origin.variable if len(edits) > count else None
        if variable and (variable.is_exported or not self._reads.issuperset(self.code.uses_of(variable))):
            raise Unwritable(f"{variable.name} must change, and is used elsewhere too")
        return origin.expression

    def _edit(self, node: Node, written: Node, edits: list[Edit]) -> None:
        """As far inside as it can be, so that the literals in other fields can change too."""
        if _agree(node, written):
            return
        old, new = entries_of(written), entries_of(node)
        is_alike = old and [(e.parsed, e.key) for e in new] == [(e, e.key) for e in old]
        pairs = [(a.value, b.value) for a, b in zip(new, old, strict=False) if not _agree(a.value, b.value)]
        if is_alike and all(type(a) is type(b) and not isinstance(a, Opaque) for a, b in pairs):
            for pair in pairs:
                self._edit(*pair, edits)
            return
        code, before = self.code, self.code.text[written.start : written.end]
        text = code.writer(node).write(node, indentation(code.text, written.start), replaced=before)
        self._verify(node, written, text)
        edits.append(Edit(written.start, written.end, text))

    def _verify(self, node: Node, written: Node, text: str) -> None:
        try:
            fragment = type(self.code)(text, 0)
        except ParseError as error:
            raise Unwritable("the edited text does not parse") from error
        if not _agree(node, fragment.read(fragment.expression())):
            raise Unwritable("the edited text does not read back as the converted object")
        if len(fragment.comments) < sum(written.start <= start < written.end for start, _ in self.code.comments):
            raise Unwritable("the edit would lose a comment")
        self._check_names(node, written)

    def _check_names(self, node: Node, written: Node) -> None:
        """An expression that comes from another literal must mean the same in this one."""
        for entry in entries_of(node):
            self._check_names(entry.value, written)
        if isinstance(node, Opaque) and node.start >= 0 and not written.start <= node.start < written.end:
            for name in re.findall(r"\w+", node.text):
                there, here = (self.code.bindings_at(name, place.start) for place in (node, written))
                if there != here or len(here) > 1 or name in ("this", "self"):
                    raise Unwritable(f"{name} may mean something else where it is needed too")


def unread(node: Node, expression: Node, under: list[str]) -> Node:
    """The tree in which this expression need not be read, if it stands under one of the keys, or they are `*`."""
    if isinstance(node, Opaque) and node is expression and "*" in under:
        return node.with_sample(UNREAD)
    if not isinstance(node, Collection):
        return node
    return node.with_entries(
        e.with_value(unread(e.value, expression, ["*"] if e.key in under else under)) for e in node.entries
    )


def _may_fill(code: ParsedCode, use: int, value: Node) -> bool:
    """A function that gets a list or an empty mapping is likely to add to it, and a merge certainly does."""
    call = enclosing_call(code.text, use)
    name = code.text[slice(*call)] if call else ""
    is_open = isinstance(value, Sequence) or not entries_of(value)
    return bool(re.search("assign|merge", name) or (is_open and re.search(r"(?:\A|\.)[a-z_]\w*\Z", name)))


def _is_field(entry: Entry, parent: str | None) -> bool:
    return entry.key != SPREAD and parent not in keys.FREE_FORM


def _agree(node: Node, written: Node) -> bool:
    """A new expression agrees with whatever it parses to, and a keyword with its name in camel case."""
    if isinstance(node, Opaque) and node.start < 0:
        return not isinstance(written, Opaque) or same(node, written)
    if not isinstance(node, Collection) or type(node) is not type(written):
        return same(node, written)
    mine, theirs = node.entries, entries_of(written)
    return len(mine) == len(theirs) and all(
        keys.api_key(a.key or "") == keys.api_key(b.key or "") and _agree(a.value, b.value)
        for a, b in zip(mine, theirs, strict=True)
    )
