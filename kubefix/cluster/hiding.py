"""Shows a stored manifest without its values.

A template may have put a chart's value anywhere, and in any encoding. So a diff shows only what is known to be none:
the names of fields and objects, and what kubefix itself wrote.
"""

import re
from collections.abc import Iterator
from typing import Any

from kubefix.cluster.manifests import Conversion
from kubefix.engine.objects import NAMES, is_object
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Node, Scalar, entries_of, plain
from kubefix.workspace.compare import differences

HIDDEN = "(hidden)"
_CONTEXT = 3
_SHORT = 4  # a shorter value would be found inside too many words
_PAST_PUNCTUATION = re.compile(r"[^\s:,[\]{}-][^\n]*")
_SOURCE = re.compile(r"\A(?:---\n)?# Source: [^\n]*")


def without_values(message: str, values: list[Any], manifest: str) -> str:
    """A rule's message may quote a field."""
    for value in {value for value in _leaves(values) if len(value) >= _SHORT and value in message}:
        if value in manifest:
            message = re.sub(rf"(?<![\w./-]){re.escape(value)}(?![\w/-]|\.\w)", HIDDEN, message)
    return message


def hidden_diff(path: str, new_path: str, conversion: Conversion) -> str:
    """For people to read. Its line numbers are those of `helm get`."""
    lines = [f"--- {path}", f"+++ {new_path}"]
    old_line = shift = position = 0
    for edit in conversion.edits:
        old_line += conversion.text.count("\n", position, edit.start)
        position = edit.start
        old, new = YamlDocument(conversion.text[edit.start : edit.end]), YamlDocument(edit.text)
        lines += _hunks(old, new, old_line, old_line + shift)
        shift += new.text.count("\n") - old.text.count("\n")
    return "\n".join(lines) + "\n" if conversion.edits else ""


def _hunks(old: YamlDocument, new: YamlDocument, old_line: int, new_line: int) -> Iterator[str]:
    known = set(_leaves(plain(old.root)))
    before, after = _masked(old, known), _masked(new, known)
    real = (tuple(line.encode(errors="replace") for line in _lines(document.text)) for document in (old, new))
    gaps = list(differences(*real))
    while gaps:
        size = next((n for n in range(1, len(gaps)) if gaps[n].old_start - gaps[n - 1].old_end > 2 * _CONTEXT), None)
        near, gaps = gaps[:size], gaps[size:] if size else []
        at, end = max(0, near[0].old_start - _CONTEXT), min(len(before), near[-1].old_end + _CONTEXT)
        new_at, new_end = near[0].new_start - (near[0].old_start - at), near[-1].new_end + end - near[-1].old_end
        yield f"@@ -{old_line + at + 1},{end - at} +{new_line + new_at + 1},{new_end - new_at} @@"
        for gap in near:
            yield from (f" {line}" for line in before[at : gap.old_start])
            yield from (f"-{line}" for line in before[gap.old_start : gap.old_end])
            yield from (f"+{line}" for line in after[gap.new_start : gap.new_end])
            at = gap.old_end
        yield from (f" {line}" for line in before[at:end])


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _masked(document: YamlDocument, known: set[str]) -> list[str]:
    text, position = document.text, 0
    pieces: list[str] = []
    source = _SOURCE.match(text)
    for start, end in sorted({*_shown(document.root, known), source.span() if source else (0, 0), (len(text),) * 2}):
        if start >= position:
            pieces += (_PAST_PUNCTUATION.sub(HIDDEN, text[position:start]), text[start:end])
            position = end
    return _lines("".join(pieces))


def _shown(node: Node, known: set[str], names: tuple[str, ...] | None = None) -> Iterator[tuple[int, int]]:
    """The spans of the keys, of the object's own names, and of the values that owe nothing to a `known` one."""
    is_top = names is None and is_object(node)
    for entry in entries_of(node):
        if entry.key is not None:
            yield entry.start, entry.key_end
        if not isinstance(entry.value, Scalar):
            yield from _shown(entry.value, known, ("name",) if is_top and entry.key == "metadata" else ())
        elif entry.key in (NAMES if is_top else names or ()) or _is_new(str(entry.value.value), known):
            yield entry.value.start, entry.value.end


def _is_new(value: str, known: set[str]) -> bool:
    return value not in known and not any(value in old or (len(old) >= _SHORT and old in value) for old in known)


def _leaves(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _leaves(item)
    else:
        yield str(data)
