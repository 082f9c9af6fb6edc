"""Finds the manifests in a source file, and what the code around says about each."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from kubefix.engine.engine import Context, Engine
from kubefix.engine.routes import Route
from kubefix.findings import Remark
from kubefix.plan.directives import read_directives
from kubefix.plan.model import unreadable_remark
from kubefix.plan.search.uses import is_table_row
from kubefix.syntax.braces import Span
from kubefix.syntax.code.assembled import AssembledDocument
from kubefix.syntax.code.embedded import EmbeddedDocument, embedded_documents, holds_manifest
from kubefix.syntax.code.literals import LiteralDocument
from kubefix.syntax.code.parsed import OBJECT_KEYS, Constant, ParsedCode
from kubefix.syntax.document import ParseError
from kubefix.syntax.text import indentation, line_start, next_line
from kubefix.tree.nodes import Mapping, Node, Opaque, entries_of, text_at

if TYPE_CHECKING:
    from kubefix.syntax.code.json_expressions import JsonExpression

_NAMED = r"""\b%s["']?\s*[:=]\s*["'`]?([\w./-]+)"""
_API_VERSION = re.compile(_NAMED % "(?:apiVersion|api_version)" + r"""|["']([\w.-]+/v\d\w*)["']""")
_KIND = re.compile(_NAMED % "kind")
_NAME = re.compile(r"""(?:["'`]?\$?\{\s*)?([A-Za-z_$][\w$.-]*)(?:\s*\}["'`]?)?""")
_MOST_PAIRS = 2000


@dataclass(frozen=True)
class InlineManifest:
    document: LiteralDocument | EmbeddedDocument | AssembledDocument | JsonExpression
    span: Span  # of the literal or the string
    context: Context = Context()  # noqa: RUF009 - immutable
    caveat: Callable[[Mapping, Route], Remark | None] | None = None  # why a conversion is unsafe here
    blocker: Callable[[Mapping, Mapping], str] | None = None  # why the old object may not become the new one

    def is_in(self, span: Span) -> bool:
        return span[0] <= self.span[0] and self.span[1] <= span[1]

    def constants(self, code: ParsedCode, node: Node) -> dict[str, Constant]:
        """Those that give an object's apiVersion or kind."""
        fields = ((e.key, e.value) for e in entries_of(node) if e.key in OBJECT_KEYS and isinstance(e.value, Opaque))
        names = ((key, name[1]) for key, value in fields if (name := _NAME.fullmatch(value.text)))
        return {key: constant for key, name in names if (constant := code.constant(name, self.span[0]))}

    def api_of(self, code: ParsedCode, node: Node) -> tuple[str, str]:
        values = {key: constant.value for key, constant in self.constants(code, node).items()}
        api_version, kind = (values.get(key) or text_at(node, key) or "" for key in ("apiVersion", "kind"))
        return api_version, kind


@lru_cache(maxsize=32)
def find_manifests(engine: Engine, code: ParsedCode) -> tuple[list[InlineManifest], list[Remark]]:
    """The documents, the outer ones first, and a remark for each suspect one that cannot be read."""
    strings = {quoted.span: quoted for quoted in code.strings if holds_manifest(code.text, quoted)}
    manifests: list[InlineManifest] = []
    broken: list[Remark] = []
    around: list[InlineManifest] = []
    for span in sorted({*code.objects, *strings, *code.escaped}, key=lambda span: (span[0], -span[1])):
        around = [inline for inline in around if span[0] < inline.span[1]]
        outer = around[-1].document if around else None
        if isinstance(outer, LiteralDocument) and not _is_in_expression(outer.root, span[0] - outer.start):
            continue  # a field of that object, such as a reference to its owner
        try:
            if span in strings:
                new = [InlineManifest(document, span) for document in embedded_documents(code, strings[span])]
            elif span in code.escaped:
                from kubefix.syntax.code.json_expressions import expression_documents

                new = [
                    InlineManifest(d, (d.start, d.start + len(d.text))) for d in expression_documents(code.text, span)
                ]
            else:
                new = [InlineManifest(LiteralDocument.at(code, span), span)]
                if is_table_row([entry.key or "" for entry in entries_of(new[0].document.root)]):
                    continue
        except ParseError as error:
            if is_suspect(engine, strings[span].value(code.text) if span in strings else code.text[slice(*span)]):
                broken += excusable(engine, code, span[0], partial(_unreadable, error))
            continue
        manifests += new
        around += new[:1]
    return manifests, broken


def _unreadable(error: ParseError, _: Engine) -> Remark:
    return replace(
        unreadable_remark(str(error), error.position),
        message=f"A manifest here has an outdated or mistyped API, and cannot be read: {error}.",
        next_step="Convert it by hand, or move it to a file of its own and run kubefix on that.",
    )


def _is_in_expression(node: Node, position: int) -> bool:
    if isinstance(node, Opaque):
        return node.start <= position < node.end
    return any(_is_in_expression(entry.value, position) for entry in entries_of(node))


def is_suspect(engine: Engine, text: str) -> bool:
    """Whether text that does not parse seems to name an API that needs a look."""
    kinds = [(match.start(), match[1]) for match in _KIND.finditer(text)][:_MOST_PAIRS]
    if not kinds:
        return False
    for match in list(_API_VERSION.finditer(text))[:_MOST_PAIRS]:
        api_version = match[1] or match[2]
        nearest = min(kinds, key=lambda kind: abs(kind[0] - match.start()))[1]
        if match[1] and "/" in api_version and not engine.is_quiet(api_version, nearest):
            return True
        if match[2] and any(engine.router.route(api_version, kind) for _, kind in kinds):
            return True
    return False


def directives_above(code: ParsedCode, position: int) -> list[str]:
    """The `kubefix:` comments on or just above this line, and each less indented line that it stands under."""
    text = code.text
    found: list[str] = []
    if "kubefix:" not in text:
        return []
    start, depth, is_near = line_start(text, position), len(text), True
    while True:
        indent = len(indentation(text, start + len(text[start : next_line(text, start)]) - 1))
        line = text[start : next_line(text, start)]
        if not code.is_comment(start + indent):
            is_near = bool(line.strip()) and indent < depth
            if not is_near and not depth:
                return found
            depth = indent if is_near else depth
        if is_near and "kubefix:" in line and code.is_comment(start + line.index("kubefix:")):
            found.append("# " + line[line.index("kubefix:") :].strip())
        if not start:
            return found
        start = line_start(text, start - 1)


def excusable(engine: Engine, code: ParsedCode, position: int, make: Callable[[Engine], Remark | None]) -> list[Remark]:
    """A remark about code that is no document, unless an option or a comment turns it off."""
    remark = make(engine)
    if remark is None or not engine.router.is_on(remark.rule):
        return []
    comments = directives_above(code, position)
    directives = read_directives(engine, "".join(comments), lambda: comments)
    engine, context = directives.applied_to(engine)
    remark = make(engine) if comments else remark
    kept = [remark] if remark and remark.rule not in context.ignored else []
    return [replace(each, position=position) for each in directives.remarks] + kept


def enclosing_call(text: str, position: int) -> Span | None:
    """Where the name stands of the function that takes the expression here as an argument."""
    depth = 0
    for index in range(position - 1, max(-1, position - 5000), -1):
        depth += (text[index] in ")]}") - (text[index] in "([{")
        if depth < 0:
            name = re.search(r"[\w.]+\s*$", text[max(0, index - 200) : index]) if text[index] == "(" else None
            return (index - len(name[0]), index) if name else None
    return None
