"""Applies edits to a template, and checks that each of its variants then reads as the rules left it."""

import re

from kubefix.hosts.helm.variants import Explorer, Variant
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.structure import Choices, Template
from kubefix.syntax.template.view import View
from kubefix.syntax.text import Edit, apply_edits
from kubefix.tree.nodes import SPREAD, Collection, Entry, Node, same

_YAML_COMMENT = re.compile(r"(?:^|\s)(#.*\S)", re.MULTILINE)


def edited(text: str, edits: list[Edit]) -> str:
    """Writers work as if the last line had an end."""
    newline = "\r\n" if "\r\n" in text else "\n"
    ending = "" if text.endswith("\n") else newline
    end = len(text + ending)
    edits = [Edit(end, end, edit.text) if edit.start >= len(text) else edit for edit in edits]
    return apply_edits(text + ending, edits).removesuffix(ending)


def verify(explorer: Explorer, variants: list[Variant], edits: list[Edit], choices: Choices) -> None:
    """`choices` answer the conditions that the edits add. Raises `Unwritable`."""
    old = explorer.mask.template
    text = edited(old.text, edits)
    start, end = explorer.start, explorer.end + len(text) - len(old.text)
    try:
        after = Mask(Template(text, old.dialect), explorer.mask.evaluator)
        is_faithful = all(reads_as(after, start, end, {**v.view.choices, **choices}, v.root) for v in variants)
    except ParseError:
        is_faithful = False
    if not is_faithful or after.template.undefined_variables() != old.undefined_variables():
        raise Unwritable("the edited template does not give the converted object in every branch")
    if not set(_YAML_COMMENT.findall(old.text)) <= set(_YAML_COMMENT.findall(text)):
        raise Unwritable("the edit would lose a comment")


def reads_as(mask: Mask, start: int, end: int, choices: Choices, root: Node) -> bool:
    return same(_flat(View(mask, start, end, choices).root), _flat(root))


def _flat(node: Node) -> Node:
    """A value that one action prints is the same on its key's line, below it, or under a condition."""
    if not isinstance(node, Collection):
        return node
    if [entry.key for entry in node.entries] == [SPREAD]:
        return node.entries[0].value
    return type(node)(Entry(entry.key, _flat(entry.value)) for entry in node.entries)
