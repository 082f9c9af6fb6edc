"""Checks that each variant of an edited template reads as the rules left it."""

import re

from kubefix.hosts.helm.document import Draft
from kubefix.plan.causes import cannot_edit
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.merge import edited
from kubefix.syntax.template.structure import Template
from kubefix.syntax.template.view import View
from kubefix.tree.nodes import SPREAD, Collection, Entry, Node, same

_YAML_COMMENT = re.compile(r"(?:^|\s)(#.*\S)", re.MULTILINE)


def verify(drafts: list[Draft]) -> None:
    """Takes the documents of one template, in order. Those whose edits fail the check give up."""
    drafts = [draft for draft in drafts if draft.edits]
    if drafts and (fault := _fault(drafts)):
        if len(drafts) == 1:
            drafts[0].withhold(cannot_edit(Unwritable(fault)))
        else:
            verify(drafts[: len(drafts) // 2])
            verify(drafts[len(drafts) // 2 :])


def _fault(drafts: list[Draft]) -> str:
    old = drafts[0].explorer.mask
    text = edited(old.template.text, [edit for draft in drafts for edit in draft.edits])
    unfaithful = "the edited template does not give the converted object in every branch"
    try:
        new, shift = Mask(Template(text, old.template.dialect), old.evaluator), 0
        for draft in drafts:
            start = draft.explorer.start + shift
            shift += sum(len(edit.text) - edit.end + edit.start for edit in draft.edits)
            end = draft.explorer.end + shift if draft.explorer.end < len(old.text) else len(text)
            for variant in draft.variants:
                root = View(new, start, end, {**variant.view.choices, **draft.supplied.choices}).root
                if not same(_flat(root), _flat(variant.root)):
                    return unfaithful
    except ParseError:
        return unfaithful
    if not set(_YAML_COMMENT.findall(old.template.text)) <= set(_YAML_COMMENT.findall(text)):
        return "the edit would lose a comment"
    return "" if new.template.undefined_variables() == old.template.undefined_variables() else unfaithful


def _flat(node: Node) -> Node:
    """A value that one action prints is the same on its key's line, below it, or under a condition."""
    if not isinstance(node, Collection):
        return node
    if [entry.key for entry in node.entries] == [SPREAD]:
        return node.entries[0].value
    return type(node)(Entry(entry.key, _flat(entry.value)) for entry in node.entries)
