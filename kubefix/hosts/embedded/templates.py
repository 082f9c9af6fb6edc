"""Converts the objects inside a document that is a template, such as a Helmfile. Their indentation shows them."""

import re
from collections.abc import Iterator
from contextlib import suppress

from kubefix.engine.engine import Engine
from kubefix.findings import UNREADABLE
from kubefix.hosts.embedded.inner import Converted, inner_source, moved
from kubefix.hosts.embedded.shapes import fits, holds_no_object, is_patch_step
from kubefix.hosts.helm.standalone import plan_template
from kubefix.plan.search.outline import Section, Sections
from kubefix.plan.search.uses import is_expectation
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Dialect
from kubefix.syntax.template.structure import Template
from kubefix.syntax.text import Edit, apply_edits, line_start
from kubefix.workspace.source import Source

_API_VERSION = re.compile(r"(?m)^[ -]*apiVersion: *[\"']?([\w./-]*)")
_OPENS_A_VALUE = re.compile(r"[:-](?: +\|[-+]?)?(?: +#.*)?\s*$")
_ANCHOR = re.compile(r"[:-] +[&*]\w")
_MOST_TRAILING_LINES = 20


def convert_template(engine: Engine, source: Source, dialect: Dialect, is_whole: bool) -> Converted:
    """With `is_whole`, the documents' own objects are converted too, and then nothing inside them."""
    text, edits, findings = source.text, [], []
    if is_whole and re.search(r"(?m)^apiVersion:", text):
        return _readable(engine, source, dialect)
    for section in _objects(text) if "kubefix:" not in text else ():
        if end := _balanced_end(text, section, dialect):
            converted = _readable(engine, inner_source(source, text[section.start : end]), dialect)
            edits.append(Edit(section.start, end, converted.text))
            findings += moved(converted.findings, source.line_of(section.start) - 1)
    return Converted(apply_edits(text, edits), findings)


def _readable(engine: Engine, source: Source, dialect: Dialect) -> Converted:
    """What cannot be read is left to the search."""
    converted = Converted.of(source, plan_template(engine, source, dialect))
    return Converted(source.text, []) if any(each.rule == UNREADABLE for each in converted.findings) else converted


def _objects(text: str) -> Iterator[Section]:
    """The innermost ones. An anchor ties an object to the text around it."""
    outline = Sections(text, "")
    versions = {outline.at(match.end())[0]: match[1] for match in _API_VERSION.finditer(text)}
    found = []
    for section in versions:
        _, *around = chain = list(section.chain())
        is_data = any(holds_no_object(each.key) or is_expectation(each.key) for each in chain)
        is_data |= any(is_patch_step(each.fields.get) for each in around)
        is_data |= any(
            fits("built-in", versions[each]) for each in around if each in versions and "kind" in each.fields
        )
        is_nested = (
            _OPENS_A_VALUE.search(text, *section.head)
            and not section.is_quoted
            and {"kind", "metadata"} <= section.fields.keys()
        )
        if is_nested and not is_data and not _ANCHOR.search(text, section.start, section.end):
            found.append(section)
    holders = {each for section in found for each in section.chain() if each is not section}
    return (section for section in found if section not in holders)


def _balanced_end(text: str, section: Section, dialect: Dialect) -> int:
    """Where the object ends without the actions below it that close a block around it, or open one for the next."""
    end = min(section.end, len(text))
    for _ in range(_MOST_TRAILING_LINES):
        with suppress(ParseError):
            Template(text[section.start : end], dialect)
            return end
        end, last = line_start(text, end - 1), end
        if not re.fullmatch(r"\s*(?:#.*|\{[{%].*|%\{.*|<%.*)?\s*", text[end:last]):
            break
    return 0
