"""Writes new objects in the layout of their Ingress, with its comments."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from kubefix.hosts.ingress_nginx.model import Data, Ingress
from kubefix.syntax.text import Edit, apply_edits, indentation, line_start, newline_of, next_line
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.dump import to_yaml
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, build, entries_of, plain

_RENAMED = {"host": None, "path": "value", "number": "port", "servicePort": "port", "serviceName": "name"}


def text_for(ingress: Ingress, objects: list[Data]) -> str:
    document, newline = ingress.document, newline_of(ingress.document.text)
    texts = []
    for data in objects:
        node = build(data)
        assert isinstance(node, Mapping)
        text = document.split(document.root, node)[1]
        texts.append(text if plain(YamlDocument(text).root) == data else (to_yaml(data) + "\n").replace("\n", newline))
    commented = _with_comments(ingress, texts[0])
    if plain(YamlDocument(commented).root) == objects[0]:
        texts[0] = commented
    return f"---{newline}".join(texts)


def _with_comments(ingress: Ingress, text: str) -> str:
    """A comment goes with the value that it stands beside or above. If the route lacks that, it goes above `spec`."""
    old, root, newline = ingress.document, YamlDocument(text).root, newline_of(text)
    assert isinstance(root, Mapping)
    spec = root.entries[-1].start
    places: dict[object, tuple[Entry, int]] = {}
    for section, entry, item in _scalars(root):
        places.setdefault((section, entry.key, plain(entry.value)), (entry, item))
    values = list(_scalars(ingress.node))
    starts = [entry.value_start for _, entry, _ in values]
    is_whole = ingress.node is old.root
    edits: dict[int, str] = {}
    for start, end in old.parsed.comments:
        comment, line = old.text[start:end].rstrip(), line_start(old.text, start)
        if (
            "kubefix:" in comment
            or "$schema" in comment
            or not (is_whole or ingress.node.start < start < ingress.node.end)
        ):
            continue
        index = bisect_left(starts, line)
        is_beside = index < len(starts) and starts[index] < start
        section, entry, _ = values[min(index, len(values) - 1)]
        own, item = places.get((section, _RENAMED.get(entry.key or "", entry.key), plain(entry.value)), (None, spec))
        if is_beside and own and (at := len(text[: next_line(text, own.end - 1)].rstrip())) not in edits:
            edits[at] = f"  {comment}"
        else:
            at = 0 if start < ingress.node.start else line_start(text, item)
            edits[at] = edits.get(at, "") + indentation(text, item if at else 0) + comment + newline
    return apply_edits(text, [Edit(at, at, edits[at]) for at in sorted(edits)])


def _scalars(node: Node, section: str | None = None, item: int = -1) -> Iterator[tuple[str | None, Entry, int]]:
    """Each with its top-level key, and with the start of the outermost list item around it, or else its own."""
    for entry in entries_of(node):
        around = entry.start if item < 0 and entry.key is None else item
        if isinstance(entry.value, Scalar):
            yield section, entry, entry.start if around < 0 else around
        yield from _scalars(entry.value, section or entry.key, around)
