"""Rewrites all the manifests of one source file, with the constants that they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.hosts.code.conversion import Blocker, ConstantChange, Converter, is_body
from kubefix.hosts.code.guesses import Texts, add_guesses
from kubefix.hosts.code.inline import InlineManifest, directives_above
from kubefix.hosts.embedded.shapes import map_whole_objects
from kubefix.plan.documents import Rewrite, Visit, rewrite_document
from kubefix.syntax.code.assembled import AssembledDocument
from kubefix.syntax.code.literals import LiteralDocument
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, Scalar, text_at
from kubefix.workspace.source import Source

Rewrites = list[tuple[InlineManifest, Rewrite]]


class CodeRewrite(NamedTuple):
    code: ParsedCode
    rewrites: Rewrites
    text: str
    changes_constants: bool

    def visits(self) -> Iterator[tuple[InlineManifest, str, Visit]]:
        """Each object, with the apiVersion that it had."""
        for inline, rewrite in self.rewrites:
            yield from ((inline, inline.api_of(self.code, visit.before)[0], visit) for visit in rewrite.visits)

    def findings(self, source: Source, changes_more: bool = False) -> list[Finding]:
        findings = [finding for _, rewrite in self.rewrites for finding in rewrite.findings(source)]
        if self.changes_constants or changes_more:  # the lines of one object are then not the whole of its fix
            findings = [replace(finding, replacement=None) for finding in findings]
        return list(dict.fromkeys(findings))


def rewrite_code(
    engine: Engine,
    code: ParsedCode,
    find: Callable[[ParsedCode], list[InlineManifest]],
    is_used_elsewhere: Callable[[str], bool],
    blockers: dict[str, Blocker],
    linked: Texts = tuple,
) -> CodeRewrite:
    """`is_used_elsewhere` tells whether another file reads a constant. `blockers` are by apiVersion.

    `linked` gives the other files that may set the names which this one reads.
    """
    manifests = find(code)
    for inline in manifests:
        add_guesses(inline.document.root, lambda: (code.text, *linked()))
    bodies = {inline.api_of(code, inline.document.root) for inline in manifests if is_body(inline.document.root)}
    converter = Converter(code, blockers, bodies, set())
    rewrites = [(inline, _rewrite(engine, converter, inline)) for inline in manifests]
    if constants := _constants_to_change(code, rewrites, is_used_elsewhere):
        rewrites = [(inline, _rewrite(engine, converter._replace(changed=constants), inline)) for inline in manifests]
    edits = [_constant_edit(code, change) for change in constants] + [edit for r in rewrites for edit in _edits(*r)]
    outermost: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        outermost += [edit] if not outermost or outermost[-1].end <= edit.start else []
    text = apply_edits(code.text, outermost)
    if len(outermost) < len(edits):  # an object inside an expression of another is edited once the outer one has been
        text = rewrite_code(engine, type(code)(text), find, is_used_elsewhere, blockers, linked).text
    return CodeRewrite(code, rewrites, text, bool(constants))


def _rewrite(engine: Engine, converter: Converter, inline: InlineManifest) -> Rewrite:
    comments = directives_above(converter.code, inline.span[0])
    header = YamlDocument("\n".join(comments)) if comments else None
    migrate = partial(converter.migrate, inline)
    return rewrite_document(engine, inline.document, inline.context, header, migrate, find=map_whole_objects)


def _constants_to_change(code: ParsedCode, rewrites: Rewrites, is_used: Callable[[str], bool]) -> set[ConstantChange]:
    """A constant changes only if every use of it must, and then to the value that most of them need."""
    needed = Counter(
        ConstantChange(constant, value)
        for inline, rewrite in rewrites
        for visit in rewrite.visits
        for key, constant in inline.constants(code, visit.before).items()
        if (value := text_at(visit.migration.node, key) or constant.value) != constant.value
    )
    uses = Counter(change.constant for change in needed.elements())
    chosen = {change.constant: change for change, _ in reversed(needed.most_common())}
    return {chosen[each] for each in chosen if uses[each] == each.uses and not (each.is_exported or is_used(each.name))}


def _constant_edit(code: ParsedCode, change: ConstantChange) -> Edit:
    start, end = change.constant.span
    if change.constant.value in (old := code.text[start:end]):
        return Edit(start, end, old.replace(change.constant.value, change.value))
    return Edit(start, end, code.writer(Mapping()).write(Scalar(change.value), ""))


def _edits(inline: InlineManifest, rewrite: Rewrite) -> list[Edit]:
    document = inline.document
    if rewrite.text == document.text:
        return []
    if isinstance(document, AssembledDocument):
        return document.edits(rewrite.root)
    lead = document.lead if isinstance(document, LiteralDocument) else 0
    return [Edit(document.start + lead, document.start + len(document.text), rewrite.text[lead:])]
