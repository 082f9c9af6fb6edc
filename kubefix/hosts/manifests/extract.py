"""Takes an object's text out of its file, with its comments, and makes a marked file of it."""

import re
from collections import Counter

from kubefix.catalog.apis import Release
from kubefix.engine.objects import map_objects
from kubefix.plan.directives import marker
from kubefix.rulebook.model import Holder
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import newline_of, split_lines
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, same

_HEADER = re.compile(r"(?:---[ \t]*\r?\n)?(?:[ \t]*\r?\n)*((?:[ \t]*(?:#[^\n]*|\r)?\n)*)")
_PARAGRAPH = re.compile(r"(?:[ \t]*#[^\n]*\n)+")
_LICENCE = re.compile(r"copyright|licen[cs]e|SPDX-|warrant(y|ies)", re.IGNORECASE)
_OPENING = re.compile(r"(?:%[^\n]*\n(?:#[^\n]*\n)*)*---(?:[ \t]+#[^\n]*|[ \t\r]*)\n")
_ENDING = re.compile(r"^\.\.\.(?:[ \t]+#[^\n]*|[ \t\r]*)\n?\Z", re.MULTILINE)


def licence_span(text: str) -> tuple[int, int]:
    """The comments at the top of a file, down to the last paragraph that speaks of its licence."""
    header = _HEADER.match(text)
    assert header is not None
    ends = [paragraph.end() for paragraph in _PARAGRAPH.finditer(header[1]) if _LICENCE.search(paragraph[0])]
    return (header.start(1), header.start(1) + ends[-1]) if ends else (0, 0)


def take_document(file: str, start: int, text: str) -> tuple[str, str]:
    """What stays in place of the document at `start`, and its own text."""
    staying = max(0, licence_span(file)[1] - start)
    rest, own = text[:staying], re.sub(r"\A(?:[ \t]*\r?\n)*(?:---[ \t]*\r?\n)?", "", text[staying:])
    # The documents on either side must not run together.
    if _ENDING.search(own) and start and not _ENDING.search(file, file.rfind("\n", 0, start - 1) + 1, start):
        rest += "..." + newline_of(file)
    return rest, own


def take_item(text: str, wanted: Mapping, holders: tuple[Holder, ...]) -> tuple[str, str]:
    """A list without one of its items, and that item as a document."""
    document = YamlDocument(text)
    taken: list[Mapping] = []

    def take(node: Mapping, _: str) -> Mapping | None:
        if taken or not same(node, wanted):
            return node
        taken.append(node)
        return None

    root = map_objects(document.root, holders, take)
    if root is None or not taken:
        raise Unwritable("it is not an item of a list")
    rest, own = document.split(root, taken[0])
    remainder, item = YamlDocument(rest), YamlDocument(own)
    if not (same(remainder.root, root) and same(item.root, wanted)):
        raise Unwritable("it is tied to the other items of its list")
    if Counter(document.comments) - Counter([*remainder.comments, *item.comments]):
        raise Unwritable("a comment would be lost")
    return rest, own


def marked(text: str, release: Release, newline: str) -> str:
    """The document with its marker on the line above its first field."""
    opening = _OPENING.match(text)
    if opening is None and text.startswith(("---", "%")):
        raise Unwritable("it starts on the line of its `---`")
    lines = split_lines(text[opening.end() if opening else 0 :])
    first = next(index for index, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#"))
    lines.insert(first, marker(release) + newline)
    return (opening[0] if opening else "") + "".join(lines)


def under_licence(text: str, file: str) -> str:
    """The text of a new file, with a copy of the licence header of the file that it comes from."""
    licence, newline = file[slice(*licence_span(file))], newline_of(file)
    return text if licence in text else licence + newline + text


def is_spent(text: str) -> bool:
    """Whether nothing is left of a file but its licence header and document markers."""
    start, end = licence_span(text)
    return all(line.strip() in ("", "---", "...") for line in (text[:start] + text[end:]).split("\n"))
