"""The names in a file that belong to a class's API: its own, its types', and their imports'."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kubefix.catalog.apis import version_of
from kubefix.engine.engine import Engine
from kubefix.hosts.scripts.classes import PULUMI, TypedClass, built_in, label_of
from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit

_NAMED_IMPORTS = re.compile(r"""(\bimport\s*(?:type\s*)?\{)([^{}]*)(\}\s*from\s*["'][^"']*k8s)""")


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


def names_of(
    engine: Engine, code: ParsedCode, typed: TypedClass, own: list[Span], others: list[Span]
) -> Iterator[Span]:
    """Those in its `own` literals, and outside those of `others` each that is not about another kind."""
    label = label_of(typed.api.api_version) if typed.library == PULUMI else ""
    kinds = [api.kind for api in built_in(engine, version_of(typed.api.api_version), label)]
    for match in _pattern(typed).finditer(code.text):
        start, name = match.start(), match["name"] or ""
        is_module = not name and re.search(r"pulumi[/_]kubernetes[/.]\Z", code.text[max(0, start - 20) : start])
        if code.is_comment(start) or not (is_module or (name and not code.is_string(start))):
            continue
        about = max((kind for kind in kinds if kind in name), key=len, default=typed.api.kind)
        if _is_within(start, own) or (about == typed.api.kind and not _is_within(start, others)):
            yield match.span()


def _is_within(position: int, spans: list[Span]) -> bool:
    return any(start <= position < end for start, end in spans)


def name_edit(code: ParsedCode, typed: TypedClass, destination: str, span: Span) -> Edit:
    """Raises `Unwritable`."""
    start, end = span
    old, before, line = (
        code.text[start:end],
        code.text[max(0, start - 200) : start],
        code.text.count("\n", 0, start) + 1,
    )
    new = renamed(typed, destination, old)
    if re.search(r"(?:\bextends\s+|\bclass \w+\([^()]*)[\w.]*\Z", before) and not re.match(
        r"\.?\w*(?:Args|Props)", code.text[end:]
    ):
        raise Unwritable(f"line {line} derives a class from it")
    if typed.library == PULUMI and old.split(".")[0] != new.split(".")[0] and not before.endswith((".", "/")):
        raise Unwritable(f"line {line} needs an import of `{label_of(destination)}`")
    return Edit(start, end, new)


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
