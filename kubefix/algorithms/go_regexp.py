"""Tells the regular expressions that Go refuses from those that it takes."""

import re

_MAX_REPEAT = 1000
_ESCAPE = re.compile(r"\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[0-7]{2,3}|\\(.)", re.DOTALL)
_KNOWN_ESCAPES = set("0aAbBdDfnpPrsStvwWxz")
_CLASS = re.compile(r"\[\^?\]?(?:\[:\^?\w+:\]|[^\]])*\]")
# Lookarounds, atomic groups, repeats of nothing and possessive repeats.
_FOREIGN = re.compile(r"\(\?(?:<?[=!]|>)|(?:^|[(|*+?])[*+]|^\?")
_REPEAT = re.compile(r"\{(?:\d+,)?(\d{1,9}),?\}")


def go_refuses(pattern: str) -> bool:
    if any(letter.isalnum() and letter not in _KNOWN_ESCAPES for letter in _ESCAPE.findall(pattern)):
        return True
    syntax = _CLASS.sub("x", _ESCAPE.sub("x", pattern))
    is_unbalanced = syntax.count("(") != syntax.count(")") or "[" in syntax
    return is_unbalanced or bool(_FOREIGN.search(syntax)) or any(int(n) > _MAX_REPEAT for n in _REPEAT.findall(syntax))
