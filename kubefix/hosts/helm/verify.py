"""Checks that each variant of an edited template reads as the rules left it."""

import re

from kubefix.hosts.helm.document import DocumentPlan
from kubefix.plan.causes import cannot_edit
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.merge import edited
from kubefix.syntax.template.structure import Template
from kubefix.syntax.template.view import View
from kubefix.tree.nodes import SPREAD, Collection, Entry, Node, Scalar, same

_YAML_COMMENT = re.compile(r"(?:^|\s)(#.*\S)", re.MULTILINE)


def verify(plans: list[DocumentPlan]) -> None:
    """Takes the documents of one template, in order. Those whose edits fail the check give up."""
    plans = [plan for plan in plans if plan.edits]
    if plans and (fault := _fault(plans)):
        if len(plans) == 1:
            plans[0].withhold(cannot_edit(Unwritable(fault)))
        else:
            verify(plans[: len(plans) // 2])
            verify(plans[len(plans) // 2 :])


def _fault(plans: list[DocumentPlan]) -> str:
    old = plans[0].branches.mask
    text = edited(old.template.text, [edit for plan in plans for edit in plan.edits])
    unfaithful = "the edited template does not give the converted object in every branch"
    try:
        new, shift = Mask(Template(text, old.template.dialect), old.evaluator), 0
        for plan in plans:
            start = plan.branches.start + shift
            shift += sum(len(edit.text) - edit.end + edit.start for edit in plan.edits)
            end = plan.branches.end + shift if plan.branches.end < len(old.text) else len(text)
            for variant in plan.variants:
                root = View(new, start, end, {**variant.view.choices, **plan.from_values.choices}).root
                if not same(_flat(root), _flat(variant.root)):
                    return unfaithful
    except ParseError:
        return unfaithful
    if not set(_YAML_COMMENT.findall(old.template.text)) <= set(_YAML_COMMENT.findall(text)):
        return "the edit would lose a comment"
    return "" if new.template.undefined_variables() == old.template.undefined_variables() else unfaithful


def _flat(node: Node) -> Node:
    """A value that one action prints is the same on its key's line, below it, or under a condition.

    A key with nothing under it is as good as none.
    """
    if not isinstance(node, Collection):
        return node
    if [entry.key for entry in node.entries] == [SPREAD]:
        return node.entries[0].value
    kept = (
        each for each in node.entries if not (each.key and isinstance(each.value, Scalar) and each.value.value is None)
    )
    return type(node)(Entry(entry.key, _flat(entry.value)) for entry in kept)
