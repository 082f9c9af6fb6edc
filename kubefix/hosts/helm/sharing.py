"""Settles the edits to what a chart's documents share: its values and its named templates."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kubefix.hosts.helm.chart import VALUES_FILE, Chart
from kubefix.hosts.helm.document import Draft
from kubefix.hosts.helm.files import TemplateFile
from kubefix.hosts.helm.samples import Sampler
from kubefix.hosts.helm.values import with_values
from kubefix.hosts.helm.variants import Explorer
from kubefix.hosts.helm.verify import edited, reads_as
from kubefix.hosts.helm.versions import (
    Computed,
    Definitions,
    add_definitions,
    computed,
    other_branches,
)
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit
from kubefix.syntax.yaml.document import document_spans
from kubefix.tree.nodes import Node, text_at
from kubefix.workspace.source import Source


def new_texts(
    chart: Chart, sources: dict[Path, Source], files: list[TemplateFile], can_follow: Callable[[Chart], bool]
) -> dict[Path, str]:
    """A computed apiVersion changes where it is defined if that suits all its users, or else becomes a literal.

    `can_follow` tells whether the other values files can follow an edited chart.
    """
    drafts = [(file.source.path, draft) for file in files for draft in file.drafts]
    values = _agreed_values(chart, sources, [draft for _, draft in drafts])
    definitions = Definitions()
    literals: list[tuple[Draft, Edit]] = []
    for path, draft in drafts:
        if not draft.is_fixed:
            continue
        draft.edits += other_branches(draft)
        if (version := computed(draft)) and (version.old != version.new or draft.changes_body):
            add_definitions(chart, path, draft, version, definitions)
            if version.old != version.new:
                literals.append((draft, Edit(version.start, version.end, version.new)))
    with suppress(Unwritable, ParseError):
        texts = _texts(chart, files, values, definitions)
        if not literals and not any(definitions.edits.values()):
            return texts
        after = chart.edited(texts)
        if texts.keys() <= sources.keys() and _still_holds(after, files) and can_follow(after):
            return texts
    for draft, literal in literals:
        draft.edits.append(literal)
    return _texts(chart, files, values, Definitions())


def _texts(
    chart: Chart, files: list[TemplateFile], values: dict[ValuePath, Node], definitions: Definitions
) -> dict[Path, str]:
    edits = {path: list(each) for path, each in definitions.edits.items() if each}
    for file in files:
        edits[file.source.path] = file.edits + edits.get(file.source.path, [])
    texts = {path: edited(chart.text(path), each) for path, each in edits.items()}
    if values or definitions.values:
        path = chart.folder / VALUES_FILE
        texts[path] = with_values(chart.text(path), values | definitions.values, chart.document(path))
    return texts


def _agreed_values(chart: Chart, sources: dict[Path, Source], drafts: list[Draft]) -> dict[ValuePath, Node]:
    """The changes to values.yaml that documents need. Those that cannot have theirs give up."""
    path = chart.folder / VALUES_FILE
    values: dict[ValuePath, Node] = {}
    for draft in drafts:
        if not draft.supplied.values:
            continue
        names = ", ".join(".".join(each) for each in draft.supplied.values)
        try:
            if path not in sources:
                raise Unwritable(f"{names} must change too, and {path.as_posix()} is not among the paths")
            with_values(chart.text(path), values | draft.supplied.values, chart.document(path))
            draft.make_unsafe(
                f"{names} in {VALUES_FILE} changes with it.", "Change the values files of your releases likewise."
            )
            values |= draft.supplied.values
        except Unwritable as error:
            draft.give_up(error)
    return values


def _still_holds(chart: Chart, files: list[TemplateFile]) -> bool:
    """Whether the new chart gives each computed apiVersion its new value, and each document the same branches."""
    for file in files:
        sampler = Sampler(Mask(chart.template(file.source.path), chart.evaluator), chart)
        for draft, (start, end) in zip(file.drafts, document_spans(sampler.mask.text), strict=False):
            after = Explorer(draft.explorer.engine, sampler, start, end, draft.explorer.context)
            old, new = draft.explorer.by_default(), after.by_default()
            if any(new.get(key, answer) != answer for key, answer in old.items()):
                return False
            if (version := computed(draft)) and not _gives(after, draft, version):
                return False
    return True


def _gives(after: Explorer, draft: Draft, version: Computed) -> bool:
    """Whether a document of the new chart is what its draft expects."""
    old, new = draft.explorer.settled(), after.settled()
    variant = next(each for each in draft.variants if text_at(each.view.root, "apiVersion"))
    choices = {**variant.view.choices, **draft.supplied.choices, **{key: new.get(key, True) for key in old}}
    if text_at(after.variant(choices).view.root, "apiVersion") != version.new:
        return False
    expression = draft.explorer.mask.template.text[version.start : version.end]
    is_rewritten = expression not in after.mask.template.text
    expected = variant.root if draft.is_fixed else variant.view.root
    return is_rewritten or reads_as(after.mask, after.start, after.end, choices, expected)
