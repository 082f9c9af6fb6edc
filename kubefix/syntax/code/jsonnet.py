"""Jsonnet."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import tree_sitter_jsonnet
from tree_sitter import Node as Raw

from kubefix.syntax.braces import Look
from kubefix.syntax.code.parsed import Binding, Member
from kubefix.syntax.code.strings import Escaping, Quoted, backslashed
from kubefix.syntax.code.treesitter import TreeSitterCode
from kubefix.syntax.code.writer import CodeWriter
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import line_start, next_line
from kubefix.tree.nodes import Collection, Mapping, Node, Opaque, entries_of

_KEYWORDS = "assert|else|error|false|for|function|if|import(?:str|bin)?|in|local|null|tailstrict|then|self|super|true"


class _Chain(NamedTuple):
    """An expression such as `a.b(c)`, whose parts the grammar gives side by side."""

    start_byte: int
    end_byte: int
    type: str = "chain"


class JsonnetWriter(CodeWriter):
    bare_key = re.compile(rf"(?!(?:{_KEYWORDS})$)[A-Za-z_]\w*", re.ASCII)
    plain_look = Look(False, " ", " ", ",", False, "", ": ")


class Jsonnet(TreeSitterCode):
    around_expression = ("(", "\n)")
    grammars = (tree_sitter_jsonnet.language,)

    def writer(self, root: Node) -> CodeWriter:
        old = root.parsed if isinstance(root, Collection) else None
        before = _bound(old) if old else {}
        if any(not owners <= before.get(text, set()) for text, owners in _bound(root).items()):
            raise Unwritable("an expression would move out of the object that gives `self` or a local its meaning")
        return JsonnetWriter(self, root)

    def notice(self, node: Raw) -> None:
        parent, (start, end) = node.parent, self.span(node)
        if node.type.endswith("_comment"):
            self.comments.append((start, start + len(self.source(node).rstrip())))
        elif node.type == "object" and self.fields(node) is not None:
            self.mappings[start, end] = node
        elif node.type == "string_block" and not re.search(r"%[^(]", self.source(node)):
            body = next_line(self.text, start), line_start(self.text, end - 1)
            self.strings.append(Quoted.of(self.text, (start, end), body, Escaping()))
        elif node.type == "ident_ref":
            self.uses.setdefault(self.source(node), []).append(start)
        elif node.type == "ident" and parent and parent.type in ("bind", "param", "for_spec"):
            is_constant = parent.type == "bind" and parent.children[1].type == "="
            value = _expression(parent.children[2:]) if is_constant else None
            self.bind(Binding(self.source(node), self.span(_scope(parent)), value))

    def unwrapped(self, raw: Raw) -> Raw | _Chain:
        inner = _expression(raw.children[1:-1]) if raw.type == "parened" else raw
        return self.unwrapped(inner) if isinstance(inner, Raw) and inner.type == "parened" else inner

    def fields(self, raw: Raw) -> Iterable[Member] | None:
        if raw.type != "object" or any(child.type == "for_spec" for child in raw.children):
            return None
        return (self._member(child.children[0]) for child in raw.children if child.type == "member")

    def _member(self, raw: Raw) -> Member:
        span, children = self.span(raw), _code(raw.children)
        types = [child.type for child in children]
        if raw.type != "field" or "params" in types or self.source(children[types.index("visibility")]) == "::":
            # A local, an assertion, a method or a hidden field is no data, so it gets a key that no rule reads.
            label = " ".join(re.findall(r"\w+", self.source(raw))[: 1 + (raw.type == "member_local")])
            return Member(f"{label}::", span, span[0], span[0], _Chain(*raw.byte_range))
        name = children[0].children[0]
        key = self.scalar(name) if name.type == "string" else None
        if "+" in types or not (key or name.type == "ident"):  # what it is merged with is not in sight
            return Member.spread(span)
        value = _expression(children[2:])
        return Member(
            str(key.value) if key else self.source(name), span, self.span(name)[1], self.span(value)[0], value
        )

    def items(self, raw: Raw) -> Iterable[Member] | None:
        if raw.type != "array" or any(child.type == "for_spec" for child in raw.children):
            return None
        runs: list[list[Raw]] = [[]]
        for child in _code(raw.children[1:-1]):
            runs += [[]] if child.type == "," else []
            runs[-1] += [] if child.type == "," else [child]
        return (Member.item(self.span(item), item) for item in map(_expression, filter(None, runs)))

    def quoted(self, raw: Raw) -> Quoted | None:
        start, end = self.span(raw)
        is_string = raw.type == "string"
        return (
            Quoted.of(self.text, (start, end), (start + 1, end - 1), backslashed(self.text[start]))
            if is_string
            else None
        )

    def span(self, raw: Raw | _Chain) -> tuple[int, int]:
        return raw.start_byte - self.shift, raw.end_byte - self.shift


def _code(nodes: list[Raw]) -> list[Raw]:
    return [node for node in nodes if not node.type.endswith("_comment")]


def _expression(nodes: list[Raw]) -> Raw | _Chain:
    code = _code(nodes)
    return code[0] if len(code) == 1 else _Chain(code[0].start_byte, code[-1].end_byte)


def _scope(binder: Raw) -> Raw:
    """The expression, the object or the function in which a name is bound."""
    around = binder.parent or binder
    while around.type in ("params", "member_local", "member") and around.parent:
        around = around.parent
    return around


def _bound(root: Node) -> dict[str, set[Mapping | None]]:
    """For each expression that depends on where it stands, the objects that it stands in."""
    found: dict[str, set[Mapping | None]] = defaultdict(set)
    # The outermost object's own locals are in scope everywhere.
    inner = (
        each.text for entry in entries_of(root) for _, each in _expressions(entry.value) if each is not entry.value
    )
    names = ("self", "super", *(name for text in inner for name in re.findall(r"\Alocal\s+(\w+)", text)))
    pattern = re.compile(rf"(?<![\w.])(?:{'|'.join(names)})\b")
    for owner, expression in _expressions(root):
        if pattern.search(expression.text):
            found[expression.text].add(owner)
    return found


def _expressions(node: Node, owner: Mapping | None = None) -> Iterator[tuple[Mapping | None, Opaque]]:
    if isinstance(node, Opaque):
        yield owner, node
    for entry in entries_of(node):
        yield from _expressions(entry.value, node.parsed if isinstance(node, Mapping) else owner)
