"""Converts the objects that stand inside YAML or JSON text, as structure or in its strings."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import LIST, Visitor
from kubefix.findings import Finding
from kubefix.hosts.embedded.inner import Converted, inner_source, moved
from kubefix.hosts.embedded.objects import Neighbours, migrate_nested
from kubefix.hosts.embedded.shapes import Nesting, Shape, fits, map_nested
from kubefix.plan.causes import cannot_edit
from kubefix.plan.directives import read_directives
from kubefix.plan.documents import rewrite_document, written
from kubefix.plan.guards import Objection
from kubefix.rulebook.model import Holder
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.actions import Dialect, dialect_of
from kubefix.syntax.text import Edit, apply_edits, leading_spaces
from kubefix.syntax.yaml.document import YamlDocument, document_spans, read_json
from kubefix.syntax.yaml.parse import readable
from kubefix.tree.nodes import Mapping, Node, Scalar
from kubefix.workspace.source import Source

MAX_STRING_DEPTH = 8
_KEY = re.compile(r"\b(\w++)\"?:")
_OWN_NAME = re.compile(r"\n(apiVersion|kind): +[\"']?([\w./-]+)")
_API_VERSION = re.compile(r"api_?[vV]ersion\W+([\w./-]+)")
_STARTS_AS_YAML = re.compile(r"""(?:\s++|#.*+)*+(?:---|-\s|[{%]|\[\s*\{|["']?[\w./-]+["']? *:\s)""")


def convert_yaml(engine: Engine, source: Source, depth: int = 0, neighbours: Neighbours = tuple) -> Converted:
    """At `depth` 0 the documents' own objects are left, since the file's host has seen to them."""
    dialect = dialect_of(source.text)
    if dialect is Dialect.YTT:  # its comments are code
        return Converted(source.text, [])
    try:
        documents = _documents(source.text, is_whole=depth > 0)
    except ParseError:
        from kubefix.hosts.embedded.templates import convert_template

        return convert_template(engine, source, dialect, depth > 0) if dialect else Converted(source.text, [])
    edits, findings = [], []
    for header, document in zip((None, *documents), documents, strict=False):
        above = header if header and header.is_empty else None
        text, found = _convert_document(engine, source, document, above, depth, neighbours)
        edits.append(Edit(document.start, document.start + len(document.text), text))
        findings += found
    return Converted(apply_edits(source.text, edits), findings)


def _documents(text: str, is_whole: bool) -> list[YamlDocument]:
    if re.match(r'\s*\{\s*"', text):
        try:
            return list(read_json(text))
        except ParseError:
            pass  # it may be YAML that only starts like JSON
    parts = ((start, text[start:end]) for start, end in document_spans(text))
    is_whole = is_whole or "kubefix:" in text  # a document of comments may excuse the next
    return [YamlDocument(part, start, text) for start, part in parts if is_whole or _may_hold_objects(part)]


def _may_hold_objects(text: str) -> bool:
    own, versions = dict(_OWN_NAME.findall("\n" + text)), _API_VERSION.findall(text)
    if len(own) < 2:
        return bool(versions)
    if own["kind"].endswith(LIST):
        return not all(fits("built-in", each) for each in versions)
    return len(versions) > 1 and (own["kind"] == "Template" or not fits("built-in", own["apiVersion"]))


def _convert_document(
    engine: Engine, source: Source, document: YamlDocument, above: YamlDocument | None, depth: int, others: Neighbours
) -> Converted:
    comments = above.comments if above else []
    directives = read_directives(engine, "".join(comments) + document.text, lambda: comments + document.comments)
    own_engine, context = directives.applied_to(engine)
    root, in_strings = document.root, list[Finding]()
    if not directives.ignores_all:
        root, in_strings = _convert_strings(own_engine, source, document, depth, context.ignored)
    nestings: dict[int, Nesting] = {}

    def find(root: Node, holders: tuple[Holder, ...], visit: Visitor) -> Node:
        def visit_nested(node: Mapping, nesting: Nesting) -> Mapping | None:
            nestings[node.start] = nesting
            return visit(node, "") if depth or nesting.shape is not Shape.DOCUMENT else node

        return map_nested(root, holders, visit_nested)

    def migrate(engine: Engine, node: Mapping, context: Context) -> Migration:
        return migrate_nested(engine, node, context, nestings[node.start], document.text, others)

    rewrite = rewrite_document(engine, document, header=above, migrate=migrate, root=root, find=find)
    return Converted(rewrite.text, list(dict.fromkeys(in_strings + rewrite.findings(source))))


def _convert_strings(
    engine: Engine, source: Source, document: YamlDocument, depth: int, ignored: frozenset[str]
) -> tuple[Node, list[Finding]]:
    findings: list[Finding] = []
    results: dict[Scalar, Scalar] = {}  # an alias leads to the same string again

    def convert(string: Scalar) -> Scalar:
        value = str(string.value)
        if string not in results and "apiVersion" in value and "kind" in value and depth < MAX_STRING_DEPTH:
            text, found = convert_string(engine, inner_source(source, value), depth + 1)
            if gone := _patched_field(document.text, value, text):
                objection = Objection(
                    f"Its document patches `{gone}`, which moves.", "Convert the two together, by hand."
                )
                text, found = value, [objection.worded(each) if each.fixed else each for each in found]
            is_ignored = any(finding.rule in ignored for finding in found)
            findings.extend(() if is_ignored else _outside(found, source, document, string))
            results[string] = string if is_ignored or text == value else Scalar(text)
        return results.get(string, string)

    root = map_nested(document.root, engine.book.holders, lambda node, _: node, convert)
    try:
        changed = (document.text[old.start : old.end] for old, new in results.items() if new is not old)
        if any(readable(text) != text for text in changed):  # the tree has `_` for such a character
            raise Unwritable("the string holds a character that YAML does not allow")
        written(document, root)
    except Unwritable as error:
        objection = Objection(cannot_edit(error), "Make the change by hand.")
        return document.root, [objection.worded(each) if each.fixed else each for each in findings]
    return root, findings


def _patched_field(document: str, old: str, new: str) -> str:
    """A key that the new string lacks, and that a JSON patch around it names, as a post-renderer's may."""
    gone = set(_KEY.findall(old)) - set(_KEY.findall(new))
    return min(gone & _keys_in_pointers(document), default="") if gone else ""


@lru_cache(maxsize=MAX_STRING_DEPTH)
def _keys_in_pointers(text: str) -> set[str]:
    return {key for pointer in re.findall(r"/spec/[\w/-]+", text) for key in pointer.split("/")}


def convert_string(engine: Engine, source: Source, depth: int) -> Converted:
    """Text that may be a manifest, values, or the script of a CI step."""
    if _STARTS_AS_YAML.match(source.text):
        return convert_yaml(engine, source, depth)
    from kubefix.hosts.shell.scripts import convert_script

    return convert_script(engine, source)


def _outside(findings: list[Finding], source: Source, document: YamlDocument, string: Scalar) -> list[Finding]:
    """Only a literal block scalar has its lines where they are written."""
    line = source.line_of(document.start + string.start)
    written = document.text[string.start : string.end].split("\n")
    if not re.match(r"(?:[&!]\S+ +)*\|", written[0]):
        return moved([replace(finding, line=0, column=1) for finding in findings], line)
    pairs = zip(written[1:], str(string.value).split("\n"), strict=False)
    return moved(findings, line, next((leading_spaces(a) - leading_spaces(b) for a, b in pairs if b.strip()), 0))
