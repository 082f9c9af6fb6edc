"""Makes a block scalar that holds YAML into that YAML, with its comments and style."""

from collections.abc import Iterator

from kubefix.syntax.document import ParseError
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.literals import HEADER
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import Mapping, Node, Scalar, same


def unwrapped(text: str, new: Node) -> str | None:
    """The block scalar `text` without its `|`, and with `{}` where `new` has that for no value. None unless it fits."""
    header = HEADER.match(text)
    if header is None or not text.startswith("|"):
        return None
    body = text[header.end() :]
    try:
        body = apply_edits(body, [Edit(end, end, " {}") for end in _empty_values(body, Parsed(body).root, new)])
        return (header[2] or "") + body if same(Parsed(body).root, new) else None
    except ParseError:
        return None


def _empty_values(text: str, old: Node | None, new: Node | None) -> Iterator[int]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for entry in old.entries:
            value = new.get(entry.key or "")
            if isinstance(entry.value, Scalar) and isinstance(value, Mapping):
                yield text.find(":", entry.key_end) + 1
            yield from _empty_values(text, entry.value, value)
