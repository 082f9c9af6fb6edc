"""Block scalars: writing a new one, and giving one that exists a new value."""

import re

from kubefix.syntax.yaml.parse import past_properties
from kubefix.tree.nodes import NOWHERE, Node, Scalar, Value

HEADER = re.compile(r"([|>][-+\d]*)([ \t]+#[^\r\n]*)?")
BLOCK_SCALAR = re.compile(r"\s[|>][-+\d]*(?:[ \t]+#.*)?[ \t\r]*\n")


def header_comment(text: str) -> str:
    """The comment on the first line of a block scalar, with the blanks before it."""
    header = HEADER.match(text, past_properties(text))
    return header[2] or "" if header else ""


def with_comment(text: str, comment: str) -> str:
    header = HEADER.match(text, past_properties(text))
    end = header.end() if header else len(text)
    return text[:end] + comment + text[end:]


def literal(value: Value, indent: str, newline: str) -> str | None:
    """A block scalar for a text of several lines. None for any other value."""
    if not isinstance(value, str) or "\n" not in value or value[0] in " \n" or value.endswith("\n\n"):
        return None
    lines = value.removesuffix("\n").split("\n")
    if not all(line.isprintable() for line in lines):
        return None
    return ("|" if value.endswith("\n") else "|-") + "".join(newline + (line and indent + line) for line in lines)


def relined(text: str, old: Node, new: Node, newline: str) -> str | None:
    """The literal block scalar `text` with a new value, under the same header and at the same indentation."""
    if not (isinstance(old, Scalar) and isinstance(new, Scalar) and new.start == NOWHERE):
        return None
    start = past_properties(text)
    if not (text.startswith("|", start) and isinstance(old.value, str) and isinstance(new.value, str)):
        return None
    header, *written = re.split(r"\r?\n", text[start:])
    pairs = list(zip(written, old.value.split("\n"), strict=False))
    indents = (len(source.rstrip()) - len(line.rstrip()) for source, line in pairs if line.strip())
    indent = " " * next(indents, 0)
    if not indent or old.value.endswith("\n") != new.value.endswith("\n"):
        return None
    blanks = (source for source, line in pairs if not line)
    body = newline.join(indent + line if line else next(blanks, "") for line in new.value.split("\n"))
    return text[:start] + header + newline + (body if text.endswith("\n") else body.rstrip())
