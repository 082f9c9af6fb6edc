"""What can be told about a YAML document without building its tree."""

import re

from _ruamel_yaml import CParser
from ruamel.yaml.error import YAMLError

_NAME = re.compile(
    r"""\n(apiVersion|kind): +(["']?)([\w./-]+)\2 *(?: #.*)?\r?(?=\n(?![ \t]+[^\s#]|\s*\n[ \t]+[^\s#])|\Z)"""
)
# Escapes can hide a word. Aliases, templates and collections as keys are refused only once a tree is built.
_NEEDS_A_TREE = re.compile(
    r"\\[xuU\r\n]|[-:?,\[{] +(?:[*&!?][^\s]|\{\{)|[\[{,]\*|\n *(?:[\[{?]|- +[\[{?].*[\]}] *:)|[- ]{120}"
)
_MOST_BRACKETS = 120


def names_of(text: str) -> tuple[str, str] | None:
    """The apiVersion and the kind of a plainly written document."""
    found = _NAME.findall("\n" + text)
    names = {key: name for key, _, name in found}
    is_repeated = any(len(re.findall(rf"""\n["']?{key}["']? *:""", "\n" + text)) > 1 for key in names)
    if (
        len(names) != 2
        or is_repeated
        or _NEEDS_A_TREE.search(text)
        or text.count("[") + text.count("{") > _MOST_BRACKETS + text.count("\n")
    ):
        return None
    return names["apiVersion"], names["kind"]


def is_well_formed(text: str) -> bool:
    parser = CParser(text)
    try:
        parser.raw_parse()
    except (YAMLError, UnicodeError):
        return False
    return True
