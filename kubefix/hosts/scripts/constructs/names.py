"""The names in a file that belong to a class's API: its own, its types', and their imports'."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache

from kubefix.catalog.apis import version_of
from kubefix.engine.engine import Engine
from kubefix.hosts.scripts.classes import PULUMI, TypedClass, built_in, label_of
from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, line_starts

_NAMED_IMPORTS = re.compile(
    r"""(\b(?:import|const)\s*(?:type\s*)?\{)([^{}]*)(\}\s*(?:from\s*|=\s*require\()["'][^"']*(?:k8s|client-node))"""
)


def _pattern(typed: TypedClass) -> re.Pattern[str]:
    """Its group `name` is empty for the path of a module."""
    label, version = label_of(typed.api.api_version), version_of(typed.api.api_version)
    if typed.library != PULUMI:
        return re.compile(rf"\b(?P<name>[A-Z]\w*?){version.title()}(?=(?:Props)?\b)")
    return re.compile(rf"\b{label}(?P<dot>[./]){version}\b(?=(?:\.outputs)?\.(?P<name>[A-Z]\w*)|)")


def renamed(typed: TypedClass, destination: str, text: str) -> str:
    label, version = label_of(destination), version_of(destination)
    new = rf"{label}\g<dot>{version}" if typed.library == PULUMI else r"\g<name>" + version.title() * (version != "v1")
    return _pattern(typed).sub(new, text)


def names_in(code: ParsedCode, typed: TypedClass, spans: list[Span]) -> dict[Span, str]:
    """Each with the name of its class or type. The path of a module has none."""
    found = {}
    for match in (match for span in spans for match in _pattern(typed).finditer(code.text, *span)):
        start, name = match.start(), match["name"] or ""
        is_module = not name and re.search(r"pulumi[/_]kubernetes[/.]\Z", code.text[max(0, start - 20) : start])
        if not code.is_comment(start) and (is_module or (name and not code.is_string(start))):
            found[match.span()] = name
    return found


def shared_names(engine: Engine, code: ParsedCode, typed: TypedClass, in_calls: set[Span]) -> frozenset[Span]:
    """Those outside every call, such as imports and annotations, that are not about another kind."""
    label, kind = label_of(typed.api.api_version) if typed.library == PULUMI else "", typed.api.kind
    kinds = [api.kind for api in built_in(engine, version_of(typed.api.api_version), label)]
    return frozenset(
        span
        for span, name in names_in(code, typed, [(0, len(code.text))]).items()
        if span not in in_calls and max((each for each in kinds if each in name), key=len, default=kind) == kind
    )


def name_edit(code: ParsedCode, typed: TypedClass, destination: str, span: Span) -> Edit:
    """Raises `Unwritable`."""
    start, end = span
    old, before, line = (
        code.text[start:end],
        code.text[max(0, start - 200) : start],
        bisect_right(line_starts(code.text), start),
    )
    new = renamed(typed, destination, old)
    if re.search(r"(?:\bextends\s+|\bclass \w+\([^()]*)[\w.]*\Z", before) and not re.match(
        r"\.?\w*(?:Args|Props)", code.text[end:]
    ):
        raise Unwritable(f"line {line} derives a class from it")
    # Calls under another name would get the new class with the old arguments.
    is_assigned = re.search(r"=\s*[\w.]*\Z", before) and re.compile(
        rf"(?:\.{typed.api.kind})?[ \t]*(?:;|\r?$)", re.M
    ).match(code.text, end)
    if is_assigned or _is_aliased(code.text, typed.api.kind):
        raise Unwritable("the file gives the class another name")
    if typed.library == PULUMI and old.split(".")[0] != new.split(".")[0] and not before.endswith((".", "/")):
        raise Unwritable(f"line {line} needs an import of `{label_of(destination)}`")
    return Edit(start, end, new)


@lru_cache(maxsize=16)
def _is_aliased(text: str, kind: str) -> bool:
    return re.search(rf"\bexport\s*\{{[^}}]*\b(?:{kind}|Kube{kind}V\d\w+) as \w", text) is not None


def with_tidy_imports(text: str) -> str:
    """TypeScript refuses a name that is imported twice, and cdk8s's projects one that is not used."""

    def tidy(match: re.Match[str]) -> str:
        items = match[2].split(",")
        is_unused = len(re.findall(r"\bIntOrString\b", text)) == 1
        names = [item.strip() for item in items]
        kept = [item for i, item in enumerate(items) if names[i] not in (*names[:i], *["IntOrString"] * is_unused)]
        if len(kept) == len(items):
            return match[0]
        return match[1] + ",".join(kept).rstrip() + match[2][len(match[2].rstrip()) :] + match[3]

    return _NAMED_IMPORTS.sub(tidy, text)
