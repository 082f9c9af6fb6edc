"""Hides from the parser the characters that it would misread, in text of the same length."""

import re

from kubefix.tree.placeholders import COLLECTION, HASHED, TOKEN, WORD

_SIGNS = ":#{}[],@%"
_NONCHARACTERS = "".join(chr(0xFDD0 + index) for index in range(len(_SIGNS)))
_MASK, UNMASK = str.maketrans(_SIGNS, _NONCHARACTERS), str.maketrans(_NONCHARACTERS, _SIGNS)
# The parser refuses a colon inside a plain scalar between brackets, as in [nginx:1.2], which Kubernetes takes.
_INNER_COLON = r"""(?<![\s"'\]}]):(?=\S)"""
_FIELD = "[\U000f0000-\U0010fffc]"  # what stands for `{X}` in a Python string, where that may be a format field
_HASHED = f"{HASHED}|#{_FIELD}#?"
_HAS_HASHED = re.compile(rf"#(?:\{{|[\w.-]++#|{_FIELD})")
_HAS_COLLECTION = re.compile(r"\{ ?[\w.-]++ ?\}|\[\[")
# After a value, or on a line among others, a hash starts a comment.
_HASHED_VALUE = rf"(?m)(?:(?::|^[ -]*-)[ \t]+|[\[,][ \t]*(?=#\{{)|^ *(?=#\{{\S+: ))(?P<token>{_HASHED})"
_HASHED_BELOW = (
    rf"(?m)^(?P<key>[ -]*+)[^\s#].*:[ \t]*\r?\n(?P<own> ++)(?P<token>{_HASHED})(?=\s*?(?:\n(?P<next> *)\S|\Z))"
)


def _masked(match: re.Match[str]) -> str:
    start = match.start("token") - match.start()
    return match[0][:start] + match["token"].translate(_MASK)


def _masked_if_value(match: re.Match[str]) -> str:
    """Where it is all that stands under a key."""
    depth, is_list = len(match["key"]), match.string.startswith("-", match.end("next"))
    is_value = len(match["own"]) > depth >= len(match["next"] or "") + is_list
    return _masked(match) if is_value else match[0]


def mask_misread(text: str) -> str:
    """Placeholders that are valid YAML with another meaning become plain scalars."""
    if "#" in text and _HAS_HASHED.search(text):
        text = re.sub(_HASHED_BELOW, _masked_if_value, re.sub(_HASHED_VALUE, _masked, text))
    return re.sub(f"(?P<token>{COLLECTION})", _masked, text) if _HAS_COLLECTION.search(text) else text


def mask_refused(text: str) -> str:
    """So do the placeholders that are no YAML where they stand."""
    return re.sub(_INNER_COLON, _NONCHARACTERS[0], re.sub(rf"(?P<token>(?!(?<!\S)#)(?:{TOKEN}))", _masked, text))


def as_json(text: str) -> str:
    """JSON with a number for each placeholder."""
    return re.sub(rf"(?<!\\)(?:{TOKEN}|{WORD})", lambda token: "1" * len(token[0]), text)
