"""Writes YAML's bracketed collections, JSON included."""

import json
import re
from functools import cached_property

from kubefix.syntax.braces import BraceWriter, Look
from kubefix.syntax.yaml.literals import HEADER
from kubefix.syntax.yaml.parse import Parsed, past_properties
from kubefix.syntax.yaml.scalars import spell
from kubefix.tree.nodes import Collection, Entry, Node, Opaque, Scalar, Value

_COMMENT = re.compile(r"[ \t]+#[^\r\n]*")


def split_properties(text: str) -> tuple[str, str]:
    """A node's anchor and tag, and the rest of its text."""
    end = past_properties(text)
    return text[:end], text[end:]


def without_anchor(text: str) -> str:
    """A scalar's text for another place. Its anchor and its comments stay behind."""
    properties, rest = split_properties(text)
    if header := HEADER.match(rest):
        rest = header[1] + rest[header.end() :]
    return "".join(word + " " for word in _COMMENT.sub("", properties).split() if word.startswith("!")) + rest


class FlowWriter(BraceWriter):
    def __init__(self, text: str, parsed: Parsed, root: Node) -> None:
        super().__init__(text, parsed.comments, root)
        self._parsed = parsed

    @cached_property
    def _flow_starts(self) -> set[int]:
        return {entry.value.start for entry in self._parsed.flow_entries}

    def scalar(self, value: Value, look: Look, replaced: str) -> str:
        properties, old = split_properties(replaced)
        if look.key.startswith('"'):  # kubectl reads a file that starts with a brace as strict JSON
            return properties + json.dumps(value, ensure_ascii=False)
        return properties + spell(value, old, in_flow=True)

    def key(self, key: str, look: Look) -> str:
        return spell(key, look.key.removeprefix("? "), in_flow=True)

    def reused(self, node: Scalar | Opaque, look: Look) -> str:
        text = without_anchor(super().reused(node, look))
        is_quoted = split_properties(text)[1].startswith(("'", '"'))
        if isinstance(node, Scalar) and node.is_placeholder and node.start in self._flow_starts:
            return text  # quotes would make a string of what it gives
        if isinstance(node, Scalar) and not is_quoted and (not text or any(sign in text for sign in ",[]{}\n")):
            return self.scalar(node.value, look, "")
        return text

    def interior(self, node: Collection) -> int:
        return past_properties(self.text, node.start) + 1

    def written(self, node: Collection) -> tuple[Entry, ...]:
        return self._parsed.as_written.get(node, node.entries)

    def is_bracketed(self, node: Collection | Entry) -> bool:
        return node in self._parsed.in_flow or node in self._parsed.flow_entries
