"""Shell scripts. Only their strings, heredocs and variables are read."""

from __future__ import annotations

import re
from dataclasses import replace

import tree_sitter_bash
from tree_sitter import Node as Raw

from kubefix.syntax.braces import BraceWriter, Span
from kubefix.syntax.code.parsed import Binding, Constant
from kubefix.syntax.code.strings import Effect, Escape, Escaping, Interpolation, Quoted
from kubefix.syntax.code.treesitter import TreeSitterCode
from kubefix.syntax.text import Edit, apply_edits, line_start
from kubefix.tree.nodes import Node

_EXPANDED = (("\\", "\\\\"), ("$", "\\$"), ("`", "\\`"))
# What a CI service or a template engine fills in before the shell sees it.
_TEMPLATE = r"\$?\{\{(?:[^{}\n]|\}(?!\}))*+\}\}|\{%[^\n%]*+%\}|%\{[^{}\n]*+\}"
_EXPANSION = rf"\\(?s:.)|{_TEMPLATE}|`[^`]*+`|\$(?:[A-Za-z_]\w*+|[0-9@*#?$!-]|[({{])"
_HEREDOC = re.compile(r"""(?<!<)(<<-?)[ \t]*("[^"\n]+"|'[^'\n]+'|\\?[A-Za-z_!][\w.!-]*)(?=((?:\\\r?\n|.)*\n))""")
_EFFECTS = (
    (r"(?:if|for|range|with)\b", Effect.OPEN),
    (r"(?:else|elif)\b", Effect.ELSE),
    (r"end(?:if|for)?\b", Effect.CLOSE),
)
_READS_CODE = {"source", ".", "eval"}
_SETS_VARIABLES = {"read", "readarray", "mapfile", "getopts", "printf"}


class Shell(TreeSitterCode):
    around_expression = ("", "")
    grammars = (tree_sitter_bash.language,)

    def parse(self, view: str) -> None:
        self._last_include = -1
        self._heredocs: dict[int, Quoted] = {}  # by where the operator stands
        super().parse(self._without_heredocs(re.sub(_TEMPLATE, lambda match: "_" * len(match[0]), view)))
        for use in re.finditer(r"\$\{?[#!]?([A-Za-z_]\w*)", self.text):
            self.uses.setdefault(use[1], []).append(use.start(1))

    def _without_heredocs(self, view: str) -> str:
        """The grammar refuses much that may follow one, such as `<<EOF|kubectl`. So it sees `<____` and no body."""
        edits, position = list[Edit](), 0
        words = set(view.split())
        for opening in _HEREDOC.finditer(view):
            word, tabs = re.sub(r"""["'\\]""", "", opening[2]), r"\t*" * (opening[1] == "<<-")
            line = view[line_start(view, opening.start()) : opening.start()]
            if opening.start() < position or not words.issuperset(word.split()) or re.search(r"(?:^|\s)#", line):
                continue
            start = opening.end() + len(opening[3])
            if closing := re.compile(rf"(?m)^{tabs}{re.escape(word)}\r?$").search(view, start):
                body, position = (start, closing.start()), closing.end()
                escaping = Escaping(_EXPANDED if word == opening[2] else (), frame=(f"cat {opening[0]}\n", f"{word}\n"))
                self._heredocs[opening.start()] = self._text(body, body, escaping)
                edits.append(Edit(*opening.span(), "<".ljust(len(opening[0]), "_")))
                edits.append(Edit(start, position, " " * (position - start)))
        return apply_edits(view, edits)

    def fields(self, raw: Raw) -> None:
        return None

    def items(self, raw: Raw) -> None:
        return None

    def writer(self, root: Node) -> BraceWriter:
        return BraceWriter(self.text, self.comments, root)

    def constant(self, name: str, position: int) -> Constant | None:
        """A file that the script reads later may set it anew."""
        constant = super().constant(name.removeprefix("$"), position)
        return constant if constant and self._last_include < constant.span[0] < position else None

    def notice(self, node: Raw) -> None:
        if node.type == "<" and self.span(node)[0] in self._heredocs:
            self.strings.append(self._heredocs[self.span(node)[0]])
        elif node.type in ("string", "raw_string") and _is_whole_text(node) and (quoted := self.quoted(node)):
            self.strings.append(quoted)
        elif node.type == "variable_name" and node.parent and not node.parent.type.endswith("expansion"):
            self._variable(node, node.parent)
        elif node.type == "command_name" and self.source(node) in _READS_CODE:
            self._last_include = self.span(node)[0]
        elif node.type == "command_name" and self.source(node) in _SETS_VARIABLES and node.parent:
            for word in node.parent.children_by_field_name("argument"):
                self.bind(Binding(self.source(word), (0, len(self.text))))

    def _variable(self, name: Raw, parent: Raw) -> None:
        """It has a value only if it is set at the top level, under no condition."""
        statement = parent.parent if parent.parent and parent.parent.type == "declaration_command" else parent
        is_certain = statement.parent == self.tree and parent.type == "variable_assignment"
        value = parent.child_by_field_name("value") if is_certain and self._is_set(parent) else None
        is_exported = re.match(r"export\b|\w+ +-\w*x", self.source(statement)) is not None
        self.bind(Binding(self.source(name), (0, len(self.text)), value, is_exported))

    def _is_set(self, assignment: Raw) -> bool:
        return any(child.type == "=" for child in assignment.children)

    def quoted(self, raw: Raw) -> Quoted | None:
        start, end = span = self.span(raw)
        if raw.type == "string":
            return self._text(span, (start + 1, end - 1), Escaping((*_EXPANDED, ('"', '\\"')), frame=("echo ", "")))
        if raw.type == "raw_string":
            return self._text(span, (start + 1, end - 1), Escaping(frame=("echo ", "")))
        is_word = raw.type in ("word", "number") and re.fullmatch(r"[\w./-]+", self.source(raw))
        return self._text(span, span, Escaping()) if is_word else None

    def _text(self, span: Span, body: Span, escaping: Escaping) -> Quoted:
        """The grammar misses some expansions in a heredoc, so they are looked for here."""
        pattern = re.compile(_EXPANSION if escaping.spellings else _TEMPLATE)
        interpolations, joins = [], []
        position = body[0]
        while match := pattern.search(self.text, position, body[1]):
            position = _closed(self.text, match.end(), body[1]) if match[0] in ("$(", "${") else match.end()
            if match[0] == "\\\n":
                joins.append(Escape(*match.span(), ""))
            elif not match[0].startswith("\\"):
                interpolations.append(Interpolation(match.start(), position, _effect(match[0])))
        quoted = Quoted.of(self.text, span, body, escaping, interpolations)
        return replace(quoted, escapes=tuple(sorted((*quoted.escapes, *joins))))


def _is_whole_text(string: Raw) -> bool:
    """Not a piece of a longer word, and no format whose arguments go by their order."""
    parent = string.parent
    is_format = parent and parent.type == "command" and (parent.text or b"").startswith(b"printf")
    return not (parent and parent.type == "concatenation") and not (is_format and b"%" in (string.text or b""))


def _closed(text: str, start: int, limit: int) -> int:
    """The end of the expansion whose bracket stands just before `start`."""
    opening, depth = text[start - 1], 1
    brackets = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"|'[^']*+'|""" + ("[()]" if opening == "(" else "[{}]"))
    for token in brackets.finditer(text, start, limit):
        depth += (token[0] == opening) - (token[0] in (")", "}"))
        if not depth:
            return token.end()
    return limit


def _effect(action: str) -> Effect:
    is_template = not action.startswith(("$", "`")) or action.startswith("${{")
    code = action.lstrip("${%~- ") if is_template else ""
    return next((effect for pattern, effect in _EFFECTS if re.match(pattern, code)), Effect.VALUE)
