"""Python's strings: prefixes, neighbours that join, and the templates that are filled in later."""

import re
from itertools import pairwise

from kubefix.syntax.braces import Span
from kubefix.syntax.code.strings import Effect, Escape, Escaping, Interpolation, Quoted, backslashed

_OPENING = re.compile(r"""([A-Za-z]*)('''|\"\"\"|['"])""")
_BRACES = (("{", "{{"), ("}", "}}"))
_FORMAT_CALL = re.compile(r"\s*\)?\s*\.format(?:_map)?\(")
_FORMAT_FIELD = re.compile(r"\{\{|\}\}|(\{[^{}\n]*\})")
# A plain string does not say what fills it in: Jinja, str.format, string.Template or the % operator.
_ANY_FIELD = re.compile(
    r"(\{\{.*?\}\}|\{%-?\s*(\w+).*?%\}|\$?\{\w[\w.\[\]]*(?:![rs])?\}|%\(\w+\)[sdr]|%[sdr](?![A-Za-z0-9]))"
)
_EFFECTS = {"if": Effect.OPEN, "for": Effect.OPEN, "else": Effect.ELSE, "elif": Effect.ELSE}
_EFFECTS |= {"endif": Effect.CLOSE, "endfor": Effect.CLOSE}


def quoted_part(text: str, span: Span, interpolations: list[Interpolation]) -> Quoted | None:
    """One literal, with its interpolations if it is an f-string. None for bytes."""
    opening = _OPENING.match(text, span[0])
    if opening is None or "b" in opening[1].lower():
        return None
    prefix, quote = opening[1].lower(), opening[2]
    body = opening.end(), span[1] - len(quote)
    escaping = Escaping() if "r" in prefix else backslashed(*[quote] * (len(quote) == 1), keeps_unknown=True)
    is_formatted = _FORMAT_CALL.match(text, span[1]) is not None
    if "f" in prefix or is_formatted:
        escaping = escaping._replace(spellings=escaping.spellings + _BRACES, frame=("", ".format()" * is_formatted))
    if "f" not in prefix and "apiVersion" in text[body[0] : body[1]]:
        fields = (_FORMAT_FIELD if is_formatted else _ANY_FIELD).finditer(text, *body)
        interpolations = [Interpolation(*field.span(), _effect(field)) for field in fields if field[1]]
    return Quoted.of(text, span, body, escaping, interpolations)


def _effect(field: re.Match[str]) -> Effect:
    if re.fullmatch(r"%\w|\{(?:[!:].*)?\}", field[0]):
        return Effect.POSITIONAL
    return _EFFECTS.get(field.groups()[-1], Effect.VALUE)


def joined(parts: list[Quoted]) -> Quoted:
    """Literals in a row as one, in which the quotes between them stand for nothing."""
    seams = [Escape(one.body[1], other.body[0], "") for one, other in pairwise(parts)]
    return Quoted(
        (parts[0].span[0], parts[-1].span[1]),
        (parts[0].body[0], parts[-1].body[1]),
        parts[0].escaping,
        tuple(interpolation for part in parts for interpolation in part.interpolations),
        tuple(sorted([*seams, *(escape for part in parts for escape in part.escapes)])),
    )
