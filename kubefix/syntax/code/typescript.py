"""TypeScript and JavaScript."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import tree_sitter_typescript
from tree_sitter import Node as Raw

from kubefix.syntax.braces import Look, Span
from kubefix.syntax.code.parsed import Binding, Member
from kubefix.syntax.code.strings import Escaping, Interpolation, Quoted, backslashed
from kubefix.syntax.code.treesitter import TreeSitterCode, descendants, parts
from kubefix.syntax.code.writer import CodeWriter
from kubefix.tree.nodes import Node, text_at

_WRAPPERS = {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
_FUNCTION = re.compile("(?:arrow_|generator_)?function(?:_declaration|_expression)?|method_definition")
_BLOCKS = {"statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"}
_PATTERNS = {"array_pattern", "object_pattern", "pair_pattern", "rest_pattern", "assignment_pattern"}
# Where a name is bound: the type of the node around it, and its field there.
_BINDERS = {
    "variable_declarator": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "arrow_function": "parameter",
    "for_in_statement": "left",
    "catch_clause": "parameter",
}


class TypeScriptWriter(CodeWriter):
    bare_key = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
    plain_look = Look(False, " ", " ", ",", False, "", ": ")


class TypeScript(TreeSitterCode):
    around_expression = ("(", "\n)")
    grammars = (tree_sitter_typescript.language_typescript, tree_sitter_typescript.language_tsx)
    words = TreeSitterCode.words | {"undefined": None}

    def writer(self, root: Node) -> CodeWriter:
        return TypeScriptWriter(self, root)

    def notice(self, node: Raw) -> None:
        match node.type:
            case "object":
                self.mappings[self.span(node)] = node
            case "string" | "template_string" if quoted := self.quoted(node):
                self.strings.append(quoted)
            case "identifier" | "shorthand_property_identifier" | "shorthand_property_identifier_pattern":
                self._name(node)

    def _name(self, node: Raw) -> None:
        name, parent = self.source(node), node.parent
        assert parent is not None
        if parent.type in _PATTERNS or node.type.endswith("_pattern"):
            self.bind(Binding(name, next(self._scopes(node))))
        elif parent.type in _BINDERS and parent.child_by_field_name(_BINDERS[parent.type]) == node:
            value = parent.child_by_field_name("value") if parent.type == "variable_declarator" else None
            statement = parent.parent and parent.parent.parent
            is_exported = statement is not None and statement.type == "export_statement"
            self.bind(Binding(name, next(self._scopes(node)), value, is_exported))
        elif parent.type.endswith("assignment_expression") and parent.child_by_field_name("left") == node:
            # The variable is declared somewhere around, and is no constant there.
            later = parent.child_by_field_name("right") if parent.type == "assignment_expression" else None
            for scope in self._scopes(node):
                self.bind(Binding(name, scope, later=later))
        else:
            self.uses.setdefault(name, []).append(self.span(node)[0])

    def _scopes(self, node: Raw) -> Iterator[Span]:
        around = node.parent
        while around:
            if around.parent is None or around.type in _BLOCKS or _FUNCTION.fullmatch(around.type):
                yield self.span(around)
            around = around.parent

    def expression(self) -> Raw:
        return parts(parts(self.tree)[0])[0]

    def expression_at(self, span: Span) -> Raw | None:
        return self.tree.named_descendant_for_byte_range(span[0] + self.shift, span[1] + self.shift)

    def arguments(self, callee_end: int) -> list[Raw] | None:
        bracket = self.text.find("(", callee_end)
        found = self.expression_at((bracket, bracket + 1))
        return parts(found) if found and found.type == "arguments" else None

    def made_by(self, raw: Raw) -> tuple[Raw, bool] | None:
        callee = raw.child_by_field_name("function") if raw.type == "call_expression" else None
        method = self.source(callee).rpartition(".")[2] if callee else ""
        given = self.arguments(self.span(callee)[1]) if callee and method in ("map", "apply") else None
        body = given[0].child_by_field_name("body") if given and _FUNCTION.fullmatch(given[0].type) else None
        if body and body.type == "statement_block":
            results = [parts(node) for node in descendants(body) if node.type == "return_statement"]
            body = results[0][0] if len(results) == 1 and results[0] else None
        return (body, method == "map") if body else None

    def branches(self, raw: Raw) -> list[Raw]:
        return parts(raw)[1:] if raw.type == "ternary_expression" else []

    def unwrapped(self, raw: Raw) -> Raw:
        while raw.type in _WRAPPERS or raw.type == "type_assertion":
            raw = parts(raw)[0 if raw.type in _WRAPPERS else -1]
        return raw

    def fields(self, raw: Raw) -> Iterable[Member] | None:
        return map(self._field, parts(raw)) if raw.type == "object" else None

    def _field(self, raw: Raw) -> Member:
        span = self.span(raw)
        if raw.type == "shorthand_property_identifier":
            return Member(self.source(raw), span, span[1], span[0], raw)
        key, value = raw.child_by_field_name("key"), raw.child_by_field_name("value")
        if key is None or value is None or key.type == "computed_property_name":
            return Member.spread(span)
        name = text_at(self.scalar(key)) if key.type == "string" else self.source(key)
        return Member(name, span, self.span(key)[1], self.span(value)[0], value)

    def items(self, raw: Raw) -> Iterable[Member] | None:
        if raw.type != "array":
            return None
        spans = ((item, self.span(item)) for item in parts(raw))
        return (Member.spread(at) if item.type == "spread_element" else Member.item(at, item) for item, at in spans)

    def quoted(self, raw: Raw) -> Quoted | None:
        if raw.type not in ("string", "template_string") or not raw.is_named:
            return None
        start, end = self.span(raw)
        if self.text.endswith("String.raw", 0, start):
            escaping = Escaping(frame=("String.raw", ""))
        else:
            escaping = backslashed(self.text[start]) if raw.type == "string" else backslashed("`", "${")
        interpolations = (
            Interpolation(*self.span(child)) for child in raw.children if child.type == "template_substitution"
        )
        return Quoted.of(self.text, (start, end), (start + 1, end - 1), escaping, interpolations)
