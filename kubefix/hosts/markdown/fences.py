"""Converts the manifests and scripts in a page's code fences."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from markdown_it import MarkdownIt

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.hosts.embedded.documents import convert_string
from kubefix.hosts.embedded.inner import Converted, inner_source, moved
from kubefix.plan.directives import read_directives
from kubefix.plan.search.text import search
from kubefix.syntax.text import split_lines
from kubefix.workspace.source import Source

_CONVERTED = re.compile(r"(?i)\{?\.?(?:ya?ml|json|(?:ba|z)?sh|shell|console|te?xt)\b|$")
_NO_USE = re.compile(r"(?i)diff|patch|log|output")
_DIRECTIVE = re.compile(r"<!--\s*(kubefix:.*?)-->")


class Fence(NamedTuple):
    language: str
    first: int  # the index of its first line of code
    end: int
    prefix: str  # of each line, in a list or a quotation


def convert_fences(engine: Engine, source: Source) -> Converted:
    lines, findings = split_lines(source.text), list[Finding]()
    for fence in reversed(list(_fences(source.text, lines))):
        old = lines[fence.first : fence.end]
        is_blank = [not line.strip(" \t\r\n>") for line in old]
        if not all(blank or line.startswith(fence.prefix) for line, blank in zip(old, is_blank, strict=True)):
            fence = fence._replace(prefix="", language="unevenly indented")
        code = "".join(line[min(len(fence.prefix), len(line.rstrip("\r\n"))) :] for line in old)
        above = "".join(lines[max(0, fence.first - 3) : fence.first - 1])
        text, found = _convert(engine, inner_source(source, code), fence.language, above)
        findings += moved(found, fence.first, len(fence.prefix))
        if text != code:
            blanks = (line for line, blank in zip(old, is_blank, strict=True) if blank)
            new = (fence.prefix + line if line.strip() else next(blanks, line) for line in split_lines(text))
            lines[fence.first : fence.end] = new
    return Converted("".join(lines), findings)


def _fences(text: str, lines: list[str]) -> Iterator[Fence]:
    # MkDocs indents a fence in a tab or a note, where CommonMark would see an indented code block.
    for token in MarkdownIt().disable(["code", "inline"]).parse(text):
        if token.type == "fence" and token.map and not _NO_USE.match(token.info.strip()):
            start, end = token.map
            is_closed = end - start > 1 and token.markup in lines[end - 1]
            prefix = re.sub(r"[^>\s]", " ", lines[start].partition(token.markup)[0])
            yield Fence(token.info.strip(), start + 1, end - is_closed, prefix)


def _convert(engine: Engine, code: Source, language: str, above: str) -> Converted:
    """`above` may hold a comment that excuses the fence."""
    directives = read_directives(engine, above, lambda: ["# " + words for words in _DIRECTIVE.findall(above)])
    engine, context = directives.applied_to(engine)
    text, findings = convert_string(engine, code, 1) if _CONVERTED.match(language) else Converted(code.text, [])
    if any(finding.rule in context.ignored for finding in findings):
        text, findings = code.text, []
    else:
        left = search(engine, code, findings, None if text == code.text else text)
        findings += (finding for finding in left if finding.rule not in context.ignored)
    return Converted(text, findings + [code.finding(replace(each, position=0)) for each in directives.remarks])
