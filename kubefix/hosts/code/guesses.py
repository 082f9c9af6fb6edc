"""The strings that an expression may give, by the lines that set its names. Enough for a doubt, never for an edit."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from kubefix.tree.nodes import Node, Opaque, walk

Texts = Callable[[], Iterable[str]]
_STRING = re.compile(r""""((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|`([^`]*)`""")
_NAME = re.compile(r"""(?<![\w"'])[A-Za-z_]\w*\b(?![.("'])""")
_SETS = re.compile(
    r"""\b(\w+)(?=["']?(?:[ \t]*:[\w.<>\[\]| ]+=|[ \t]*[:=]|[ \t]*\{[^{}]{0,500}\bdefault\s*=)[\s(]*"""
    rf"((?:{_STRING.pattern}|[^,;\n]){{1,200}}))"
)
_MOST_NAMES = 30


def add_guesses(node: Node, texts: Texts) -> None:
    """Completes the tree as it was parsed. The `texts` are read only if a rule asks."""
    for each in walk(node):
        if isinstance(each, Opaque):
            each.guesses = partial(guesses, each.text, texts)


def guesses(expression: str, texts: Texts) -> list[str]:
    tables, found = [_settings(text) for text in texts()], [expression]
    names: set[str] = set()
    for each in found:
        outside = _STRING.sub(lambda string: " ".join(re.findall(r"\{[^{}]*|\$\w+", string[0])), each)
        for name in (*_NAME.findall(outside), *re.findall(r"""\[["'](\w+)""", each)):
            if name not in names and len(names) < _MOST_NAMES:
                names.add(name)
                found += (value for table in tables for value in table.get(name, ()))
    strings = [string for each in found for groups in _STRING.findall(each) if (string := "".join(groups))]
    return strings + [f"{string}and more" for string in strings]  # each may be only the start


@lru_cache(maxsize=64)
def _settings(text: str) -> dict[str, dict[str, None]]:
    table: dict[str, dict[str, None]] = {}
    for match in _SETS.finditer(text):
        table.setdefault(match[1], {})[match[2]] = None
    return table
