"""Finds the documents in a source file, and what the code around says about each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from kubefix.engine.engine import Context, Engine
from kubefix.engine.routes import Route
from kubefix.findings import Remark
from kubefix.plan.directives import read_directives
from kubefix.plan.model import unreadable_remark
from kubefix.syntax.braces import Span
from kubefix.syntax.code.assembled import AssembledDocument
from kubefix.syntax.code.embedded import EmbeddedDocument, embedded_documents, holds_manifest
from kubefix.syntax.code.literals import LiteralDocument
from kubefix.syntax.code.reader import Reader
from kubefix.syntax.document import ParseError
from kubefix.syntax.text import indentation, line_start, next_line
from kubefix.tree.nodes import Mapping, Node, Opaque, entries_of

_NAMED = r"""\b%s["']?\s*[:=]\s*["'`]?([\w./-]+)"""
_API_VERSION = re.compile(_NAMED % "(?:apiVersion|api_version)" + r"""|["']([\w.-]+/v\d\w*)["']""")
_KIND = re.compile(_NAMED % "kind")
_MOST_PAIRS = 2000


@dataclass
class Site:
    document: LiteralDocument | EmbeddedDocument | AssembledDocument
    span: Span  # of the literal or the string
    context: Context = Context()  # noqa: RUF009 - immutable
    caveat: Callable[[Mapping, Route], Remark | None] | None = None  # why a conversion is unsafe here

    def is_in(self, span: Span) -> bool:
        return span[0] <= self.span[0] and self.span[1] <= span[1]


def find_sites(engine: Engine, reader: Reader) -> tuple[list[Site], list[Remark]]:
    """The documents, the outer ones first, and a remark for each suspect one that cannot be read."""
    strings = {quoted.span: quoted for quoted in reader.strings if holds_manifest(reader.text, quoted)}
    sites: list[Site] = []
    broken: list[Remark] = []
    around: list[Site] = []
    for span in sorted({*reader.objects, *strings}, key=lambda span: (span[0], -span[1])):
        around = [site for site in around if span[0] < site.span[1]]
        if around and not _is_in_expression(around[-1], span):
            continue  # a field of that object, such as a reference to its owner
        try:
            if span in strings:
                new = [Site(document, span) for document in embedded_documents(reader, strings[span])]
            else:
                new = [Site(LiteralDocument.at(reader, span), span)]
        except ParseError as error:
            if is_suspect(engine, strings[span].value(reader.text) if span in strings else reader.text[slice(*span)]):
                broken += excusable(engine, reader, span[0], lambda _, error=error: _unreadable(error))  # type: ignore[misc]
            continue
        sites += new
        around += new[:1]
    return sites, broken


def _unreadable(error: ParseError) -> Remark:
    return replace(
        unreadable_remark(str(error), error.position),
        message=f"A manifest here has an outdated or mistyped API, and cannot be read: {error}.",
        next_step="Convert it by hand, or move it to a file of its own and run kubefix on that.",
    )


def _is_in_expression(outer: Site, span: Span) -> bool:
    if isinstance(outer.document, EmbeddedDocument):
        return True
    start = span[0] - outer.document.start
    return any(node.start <= start < node.end for node in _expressions(outer.document.root))


def _expressions(node: Node) -> Iterator[Opaque]:
    if isinstance(node, Opaque):
        yield node
    for entry in entries_of(node):
        yield from _expressions(entry.value)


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


def directives_above(reader: Reader, position: int) -> list[str]:
    """The `kubefix:` comments on or just above this line, and each less indented line that it stands under."""
    text = reader.text
    found: list[str] = []
    if "kubefix:" not in text:
        return []
    start, depth, is_near = line_start(text, position), len(text), True
    while True:
        indent = len(indentation(text, start + len(text[start : next_line(text, start)]) - 1))
        line = text[start : next_line(text, start)]
        if not reader.is_comment(start + indent):
            is_near = bool(line.strip()) and indent < depth
            if not is_near and not depth:
                return found
            depth = indent if is_near else depth
        if is_near and "kubefix:" in line and reader.is_comment(start + line.index("kubefix:")):
            found.append("# " + line[line.index("kubefix:") :].strip())
        if not start:
            return found
        start = line_start(text, start - 1)


def excusable(engine: Engine, reader: Reader, position: int, make: Callable[[Engine], Remark | None]) -> list[Remark]:
    """A remark about code that is no document, unless an option or a comment turns it off."""
    remark = make(engine)
    if remark is None or not engine.router.is_on(remark.rule):
        return []
    comments = directives_above(reader, position)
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
