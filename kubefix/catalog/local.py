"""The CRDs among the files of a run. They are looked for only once a name is in doubt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from kubefix.catalog.crds import CRD, defined_resource, definitions
from kubefix.catalog.listing import Resource
from kubefix.syntax.document import ParseError
from kubefix.syntax.encoding import decode
from kubefix.syntax.yaml.document import YamlDocument, document_spans

_SUFFIXES = {".yaml", ".yml", ".json", ".tpl", ".tf", ".tofu", ".py", ".ts", ".tsx", ".js", ".mjs", ".cjs"}
_LARGEST = 64 * 2**20
_DEFINES = re.compile(r"ResourceDefinition|APIService")  # Crossplane's CompositeResourceDefinition too
_GROUP = re.compile(r"""\bgroup["']?\s*[:=]\s*["']?([a-z0-9-]+(?:\.[a-z0-9-]+)+)""")
_TEMPLATE_LINE = re.compile(r"^[ \t]*\{\{.*\}\}[ \t\r]*$", re.MULTILINE)
_TEMPLATE_ACTION = re.compile(r"\{\{[^{}\n]*\}\}")


class LocalCrds:
    def __init__(self, files: Iterable[Path] = (), piped: bytes = b"") -> None:
        self._files = tuple(files)
        self._piped = piped
        self._parsed: dict[tuple[str, int], list[Resource]] = {}

    @cached_property
    def groups(self) -> frozenset[str]:
        """Found by pattern, so that a definition in any syntax protects its group."""
        return frozenset(group for _, _, text in self._documents for group in _GROUP.findall(text))

    def mentioning(self, *words: str) -> list[Resource]:
        """What the YAML and JSON documents define that hold one of these words, in any letter case."""
        pattern = re.compile("|".join(re.escape(word) for word in words if word), re.IGNORECASE)
        found = []
        for name, line, text in self._documents:
            if CRD in text and pattern.search(text):
                if (name, line) not in self._parsed:
                    self._parsed[name, line] = _defined(name, line, text)
                found += self._parsed[name, line]
        return found

    def find(self, group: str, kind: str) -> list[Resource]:
        defined = self.mentioning(kind) if group in self.groups else []
        return [resource for resource in defined if (resource.group, resource.kind) == (group, kind)]

    @cached_property
    def _documents(self) -> list[tuple[str, int, str]]:
        """The file, first line and text of each document that may define an API."""
        documents = []
        for name, text in self._texts():
            line = 1
            for start, end in document_spans(text) if _DEFINES.search(text) else ():
                if _DEFINES.search(text, start, end):
                    documents.append((name, line, text[start:end]))
                line += text.count("\n", start, end)
        return documents

    def _texts(self) -> Iterator[tuple[str, str]]:
        with suppress(UnicodeError):
            yield "-", decode(self._piped)[0]
        for path in self._files:
            # The run itself reports a file that it cannot read.
            with suppress(OSError, UnicodeError):
                if path.suffix.lower() in _SUFFIXES and path.stat().st_size <= _LARGEST:
                    yield path.as_posix(), decode(path.read_bytes())[0]


def _defined(name: str, line: int, text: str) -> list[Resource]:
    # A chart's CRD has its names in plain text, between a few actions.
    text = _TEMPLATE_ACTION.sub("_", _TEMPLATE_LINE.sub("", text))
    try:
        crds = list(definitions(YamlDocument(text).root))
    except ParseError:
        return []
    places = (f"{name}:{line + text.count(chr(10), 0, crd.start)}" for crd in crds)
    return list(filter(None, map(defined_resource, crds, places)))
