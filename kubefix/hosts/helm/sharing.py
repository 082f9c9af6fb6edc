"""Settles the edits to what a chart's documents share: its values and its named templates."""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from kubefix.hosts.helm.chart import VALUES_FILE, Chart
from kubefix.hosts.helm.document import Draft
from kubefix.hosts.helm.renderings import Rendering
from kubefix.hosts.helm.values import with_values
from kubefix.hosts.helm.versions import computed, helper_edits, other_branches, value_edits
from kubefix.plan.causes import cannot_edit
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit
from kubefix.tree.nodes import Node


def new_texts(before: Rendering, files: Collection[Path], can_follow: Callable[[Rendering], bool]) -> dict[Path, str]:
    """A computed apiVersion changes where it is defined if that suits all its users, or else becomes a literal.

    `can_follow` tells whether the other values files can follow an edited chart.
    """
    chart, drafts = before.chart, list(map(before.draft, before.addresses))
    values = _agreed_values(chart, files, drafts)
    helpers, versions = set[tuple[Path, Edit]](), dict[ValuePath, Node]()
    literals: list[tuple[Draft, Edit]] = []
    for draft in (draft for draft in drafts if draft.is_fixed):
        draft.edits += other_branches(draft)
        if (version := computed(draft)) and (version.old != version.new or draft.changes_body):
            helpers.update(helper_edits(chart, draft, version))
            if version.old != version.new:
                versions.update(value_edits(chart, draft, version))
                literals.append((draft, Edit(version.start, version.end, version.new)))
    if literals or helpers:
        with suppress(Unwritable, ParseError):
            texts = _texts(chart, drafts, values | versions, helpers)
            after = before.edited(texts)
            if all(path in files for path in texts) and _still_holds(before, after) and can_follow(after):
                return texts
    for draft, literal in literals:
        draft.edits.append(literal)
    return _texts(chart, drafts, values, set())


def _texts(
    chart: Chart, drafts: list[Draft], values: dict[ValuePath, Node], helpers: set[tuple[Path, Edit]]
) -> dict[Path, str]:
    own = [(draft.explorer.mask.template.path, edit) for draft in drafts for edit in draft.edits]
    path = chart.folder / VALUES_FILE
    texts = {path: with_values(chart.text(path), values, chart.document(path))} if values else {}
    return texts | chart.texts_with([*own, *helpers.difference(own)])


def _agreed_values(chart: Chart, files: Collection[Path], drafts: list[Draft]) -> dict[ValuePath, Node]:
    """The changes to values.yaml that documents need. Those that cannot have theirs give up."""
    path = chart.folder / VALUES_FILE
    values: dict[ValuePath, Node] = {}
    for draft in (draft for draft in drafts if draft.supplied.values):
        names = ", ".join(".".join(each) for each in draft.supplied.values)
        try:
            if path not in files:
                raise Unwritable(f"{names} must change too, and {path.as_posix()} is not among the paths")
            with_values(chart.text(path), values | draft.supplied.values, chart.document(path))
            draft.make_unsafe(
                f"{names} in {VALUES_FILE} changes with it.", "Change the values files of your releases likewise."
            )
            values |= draft.supplied.values
        except Unwritable as error:
            draft.withhold(cannot_edit(error))
    return values


def _still_holds(before: Rendering, after: Rendering) -> bool:
    """Whether the new chart gives each computed apiVersion its new value, and each document the same branches."""
    for old, new in zip(map(before.draft, before.addresses), map(after.draft, before.addresses), strict=True):
        answers, version = new.explorer.by_default(), computed(old)
        if any(answers.get(key, answer) != answer for key, answer in old.explorer.by_default().items()):
            return False
        if version and new.variants and (version.new not in new.versions or (old.is_fixed and new.changes_body)):
            return False
    return True
