"""Plans a whole templated file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Replacement
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.document import Draft, draft_document
from kubefix.hosts.helm.samples import Sampler
from kubefix.hosts.helm.verify import edited
from kubefix.plan.documents import withhold
from kubefix.plan.model import Proposal, unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Dialect
from kubefix.syntax.template.masks import Mask, blank
from kubefix.syntax.template.structure import Template
from kubefix.syntax.text import Edit
from kubefix.syntax.yaml.document import document_spans
from kubefix.workspace.source import Source

_NAMES_AN_OBJECT = re.compile(r"(?m)^kind:")


@dataclass
class TemplateFile:
    source: Source
    drafts: list[Draft]

    @property
    def edits(self) -> list[Edit]:
        return [edit for draft in self.drafts for edit in draft.edits]

    def findings(self) -> list[Finding]:
        findings = []
        for draft in self.drafts:
            fix = next((remark for remark in draft.remarks if remark.fixed), None)
            for remark in draft.remarks:
                replacement = self._replacement(draft) if remark is fix else None
                findings.append(self.source.finding(remark, draft.explorer.start, replacement))
        return findings

    def _replacement(self, draft: Draft) -> Replacement | None:
        if not draft.edits or not draft.explorer.engine.settings.shows_fixes:
            return None
        start, end, old = draft.explorer.start, draft.explorer.end, self.source.text
        new = edited(old, draft.edits)
        return self.source.replacement(start, end, new[start : end + len(new) - len(old)])


def draft_file(engine: Engine, source: Source, template: Template, chart: Chart | None) -> TemplateFile:
    sampler = Sampler(Mask(template, chart.evaluator if chart else None), chart)
    return TemplateFile(source, [draft_document(engine, sampler, *span) for span in document_spans(sampler.mask.text)])


def findings_in_definitions(engine: Engine, source: Source, chart: Chart) -> Iterator[Finding]:
    """For whole objects in named templates. These stay, since a caller may merge other fields into them."""
    text = source.text
    if "define" not in text or not _NAMES_AN_OBJECT.search(text):
        return
    for block in chart.template(source.path).definitions.values():
        start, end = block.branches[0].action.end, block.branches[0].end
        body = text[start:end]
        if _NAMES_AN_OBJECT.search(body):
            file = draft_file(engine, source, Template(blank(text[:start]) + body), chart)
            for draft in file.drafts:
                draft.edits, draft.remarks = [], withhold(draft.remarks, "It stands in a named template.")
            yield from file.findings()


def plan_template(engine: Engine, source: Source, dialect: Dialect) -> Proposal:
    """For a template outside a chart, whose expressions are all opaque."""
    try:
        file = draft_file(engine, source, Template(source.text, dialect), None)
    except ParseError as error:
        return Proposal([source.finding(unreadable_remark(str(error), error.position))])
    return Proposal(file.findings(), source.change(edited(source.text, file.edits)))
