"""Finds the objects in a Jsonnet file, and the mixins and references that depend on their fields."""

import os
import re
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.hosts.code.inline import InlineManifest, find_manifests
from kubefix.hosts.code.variables import changed_variable, fill_in
from kubefix.hosts.embedded.moves import field_paths, has_same_fields, moved_fields
from kubefix.hosts.jsonnet.project import Project
from kubefix.plan.search.outline import Sections
from kubefix.plan.search.uses import is_inert
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import Document
from kubefix.tree.nodes import Collection, Entry, Mapping, Node, Opaque, Scalar, entries_of, plain

_NEAR = 300
_NAME = re.compile(
    r"""(\w[\w-]*)["']?(?:\([^()]*\))?\s*(?:\+?:{1,3}|=)\s*(?:(?:local|assert)\b[^;]*;\s*|if\b.*\bthen\s*)*\(?\s*\Z"""
)
_LEFT_OPERAND = re.compile(r"[\s)]*[+{]")
_RIGHT_OPERAND = re.compile(r"(?:\+[\s(]*|[)}\]]|\b(?!then|else|in)\w+|mergePatch\()\s*\Z")
_NO_OPERAND = r"\bfunction\s*\((?:[^()]|\([^()]*\))*\)"
_PORT_NUMBER = re.compile(r"\.ports\[\d+\]\.(?:port|containerPort)\Z")
_LABEL = re.compile(r"[\w./-]+")
_CALL = r"""["']?\]?(?:\((?:[^()]|\([^()]*\))*\))?[\s)]*"""


def find_literals(engine: Engine, project: Project, path: Path, code: ParsedCode) -> list[InlineManifest]:
    outline = Sections(code.text, path.name)
    manifests = [each for each in find_manifests(engine, code)[0] if not is_inert(outline, each.span[0])]
    for each in manifests:
        fill_in(each, partial(_value_of, code, each.document))
    pieces = zip((0, *(each.span[1] for each in manifests)), (*(each.span[0] for each in manifests), None), strict=True)
    around = _Around(project, path, code.text, "{}".join(code.text[start:end] for start, end in pieces))
    return [replace(m, caveat=partial(around.caveat, m), blocker=partial(around.blocker, m)) for m in manifests]


def _value_of(code: ParsedCode, document: Document, expression: str) -> Node | None:
    """A local that holds a number, a short name or labels. The port of a Service or a container is some number."""
    if _PORT_NUMBER.search(expression):
        return Scalar(1)
    # One binding in the whole file, since the expression may stand under another.
    bindings = code.bindings.get(expression, ())
    if (
        len(bindings) != 1
        or not bindings[0].value
        or not code.bindings_at(expression, document.start + len(document.text) - 1)
    ):
        return None
    value = code.read(bindings[0].value)
    if isinstance(value, Scalar):
        return Scalar(value.value) if re.fullmatch(r"[a-z0-9-]+", str(value.value)) else None
    keys = [entry.key or "" for entry in entries_of(value) if not isinstance(entry.value, Collection)]
    is_flat = isinstance(value, Mapping) and len(keys) == len(value.entries) and all(map(_LABEL.fullmatch, keys))
    return Mapping(Entry(e.key, _detached(e.value)) for e in entries_of(value)) if is_flat else None


def _detached(node: Node) -> Node:
    return Scalar(node.value) if isinstance(node, Scalar) else Opaque(str(plain(node)))


class _Around:
    def __init__(self, project: Project, path: Path, text: str, between_objects: str) -> None:
        self._project, self._path, self._text, self._between = project, path, text, between_objects

    def caveat(self, manifest: InlineManifest, node: Mapping, route: Route) -> Remark | None:
        if not (route.rule and route.rule.steps) or has_same_fields(route.source, route.kind, self._text):
            return None
        cause = "adds fields to it, which the conversion does not see."
        file = self._extended_in(manifest)
        return Remark("", Safety.UNSAFE, f"{file} {cause}", "Compare the output before and after.") if file else None

    def blocker(self, manifest: InlineManifest, old: Mapping, new: Mapping) -> str:
        moved, kept = moved_fields(old, new), {keys[-1] for keys in field_paths(new)}
        is_extended = moved and self._extended_in(manifest)
        for *above, key in sorted(moved):
            read = rf"(?:\b(?:{re.escape(above[-1]) if above else 'self'}|self|super)|\])\.{re.escape(key)}\b"
            written = rf"\b{re.escape(key)}[\"']?\+?:" if is_extended and key not in kept else "(?!)"
            for file, text in self._texts.items():
                if _has(read, text) or _has(written, self._between if text is self._text else text):
                    return f"{file} also uses the field `{key}`, which moves."
        return changed_variable(old, new)

    @cached_property
    def _texts(self) -> dict[str, str]:
        importers = self._project.importers(self._path).items()
        return {"This file": self._text, **{Path(os.path.relpath(file)).as_posix(): text for file, text in importers}}

    def _extended_in(self, manifest: InlineManifest) -> str:
        """The file that may add to the object: where it stands, or by its name or its file's."""
        start, end = manifest.span
        before = re.sub(r"(?<!\S)(?://|#).*", "", self._text[max(0, start - _NEAR) : start])
        if _LEFT_OPERAND.match(self._text, end) or _RIGHT_OPERAND.search(re.sub(_NO_OPERAND, ";", before)):
            return "This file"
        name = _NAME.search(before)
        return next(
            (file for file, text in self._texts.items() if _is_added_to(name[1] if name else self._path.name, text)), ""
        )


@lru_cache(maxsize=256)
def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


def _is_added_to(name: str, text: str) -> bool:
    word = re.escape(name)
    # It starts with the name, which is fast to scan for.
    for use in re.finditer(rf"{word}(?<!\w{word})\b({_CALL}[+{{])?", text):
        if use[1] or re.search(
            r"(?:\+\s*[\w.$]*|mergePatch\([^,]*)\Z", text[max(0, use.start() - _NEAR) : use.start()]
        ):
            return True
    return False
