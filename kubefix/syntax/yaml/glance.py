"""What can be told about a YAML document without building its tree."""

import re

from _ruamel_yaml import CParser
from ruamel.yaml.error import YAMLError

_NAME_LINE = re.compile(r"""\n["']?(apiVersion|kind)["']? *:(.*(?:\s*\n[ \t]+[^\s#].*)?)""")
_NAME = re.compile(r""" +(["']?)([\w./-]+)\1 *(?: #.*|\r)?""")
# Escapes can hide a word. Aliases, templates and collections as keys are refused only once a tree is built.
_NEEDS_A_TREE = {
    "\\": re.compile(r"\\[xuU\r\n]"),
    "*": re.compile(r"(?:[-:?\n] *|[\[{,]\s*)\*\S"),
    "&": re.compile(r"[-:\n] *&\w"),
    "!": re.compile(r"[-:\n] *!"),
    "?": re.compile(r"\s\?\s"),
    "{{": re.compile(r"[-:\n] *\{\{"),
    "{": re.compile(r"\n[ -]*+\{.*\} *:"),
    "[": re.compile(r"\n[ -]*\[.*\] *:"),
    "- - ": re.compile(r"(?:- ){50}"),
    " " * 100: re.compile(""),
}
_MOST_BRACKETS = 100


def names_of(text: str) -> tuple[str, str] | None:
    """The apiVersion and the kind of a plainly written document."""
    lines = _NAME_LINE.findall("\n" + text)
    names = {key: name[2] for key, rest in lines if (name := _NAME.fullmatch(rest))}
    if len(lines) != 2 or len(names) != 2 or text.count("[") + text.count("{") > _MOST_BRACKETS + text.count("\n"):
        return None
    for sign, pattern in _NEEDS_A_TREE.items():
        if sign in text and pattern.search(text):
            return None
    return names["apiVersion"], names["kind"]


def is_well_formed(text: str) -> bool:
    try:
        CParser(text).raw_parse()
    except (YAMLError, UnicodeError):
        return False
    return True
