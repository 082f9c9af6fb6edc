"""Edits what a chart's documents share: values.yaml, and the named templates in `_helpers.tpl`."""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from kubefix.hosts.helm.api_version import computed, helper_edits, other_branches, value_edits
from kubefix.hosts.helm.chart import VALUES_FILE, Chart
from kubefix.hosts.helm.document import DocumentPlan
from kubefix.hosts.helm.renderings import Rendering
from kubefix.hosts.helm.values_files import with_values
from kubefix.plan.causes import cannot_edit
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit
from kubefix.tree.nodes import Node


def new_texts(before: Rendering, files: Collection[Path], can_follow: Callable[[Rendering], bool]) -> dict[Path, str]:
    """A computed apiVersion changes where it is defined if that suits all its users, or else becomes a literal.

    `can_follow` tells whether the other values files can follow an edited chart.
    """
    chart, plans = before.chart, list(map(before.plan, before.refs))
    values = _agreed_values(chart, files, plans)
    helpers, versions = set[tuple[Path, Edit]](), dict[ValuePath, Node]()
    literals: list[tuple[DocumentPlan, Edit]] = []
    for plan in (plan for plan in plans if plan.is_fixed):
        plan.edits += other_branches(plan)
        if (version := computed(plan)) and (version.old != version.new or plan.changes_body):
            helpers.update(helper_edits(chart, plan, version))
            if version.old != version.new:
                versions.update(value_edits(chart, plan, version))
                literals.append((plan, Edit(version.start, version.end, version.new)))
    if literals or helpers:
        with suppress(Unwritable, ParseError):
            texts = _texts(chart, plans, values | versions, helpers)
            after = before.edited(texts)
            if all(path in files for path in texts) and _still_holds(before, after) and can_follow(after):
                return texts
    for plan, literal in literals:
        plan.edits.append(literal)
    return _texts(chart, plans, values, set())


def _texts(
    chart: Chart, plans: list[DocumentPlan], values: dict[ValuePath, Node], helpers: set[tuple[Path, Edit]]
) -> dict[Path, str]:
    own = [(plan.branches.mask.template.path, edit) for plan in plans for edit in plan.edits]
    path = chart.folder / VALUES_FILE
    texts = {path: with_values(chart.text(path), values, chart.document(path))} if values else {}
    return texts | chart.texts_with([*own, *helpers.difference(own)])


def _agreed_values(chart: Chart, files: Collection[Path], plans: list[DocumentPlan]) -> dict[ValuePath, Node]:
    """The changes to values.yaml that documents need. Those that cannot have theirs give up."""
    path = chart.folder / VALUES_FILE
    values: dict[ValuePath, Node] = {}
    for plan in (plan for plan in plans if plan.from_values.values):
        names = ", ".join(".".join(each) for each in plan.from_values.values)
        try:
            if path not in files:
                raise Unwritable(f"{names} must change too, and {path.as_posix()} is not among the paths")
            with_values(chart.text(path), values | plan.from_values.values, chart.document(path))
            plan.make_unsafe(
                f"{names} in {VALUES_FILE} changes with it.", "Change the values files of your releases likewise."
            )
            values |= plan.from_values.values
        except Unwritable as error:
            plan.withhold(cannot_edit(error))
    return values


def _still_holds(before: Rendering, after: Rendering) -> bool:
    """Whether the new chart gives each computed apiVersion its new value, and each document the same branches."""
    for old, new in zip(map(before.plan, before.refs), map(after.plan, before.refs), strict=True):
        answers, version = new.branches.by_default(), computed(old)
        if any(answers.get(key, answer) != answer for key, answer in old.branches.by_default().items()):
            return False
        if version and new.variants and (version.new not in new.versions or (old.is_fixed and new.changes_body)):
            return False
    return True
