"""Plans a whole templated file."""

from __future__ import annotations

from dataclasses import dataclass

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.plan.model import Outcome, Source, unreadable_remark
from kubefix.plan.templates.chart import Chart
from kubefix.plan.templates.document import Draft, draft_document, edited
from kubefix.plan.templates.samples import Sampler
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Dialect
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.structure import Template
from kubefix.syntax.text import Edit
from kubefix.syntax.yaml.document import document_spans


@dataclass
class TemplateFile:
    source: Source
    drafts: list[Draft]

    @property
    def edits(self) -> list[Edit]:
        return [edit for draft in self.drafts for edit in draft.edits]

    def findings(self) -> list[Finding]:
        findings: list[Finding] = []
        for draft in self.drafts:
            start, end, text = draft.explorer.start, draft.explorer.end, self.source.text
            shows_fix = draft.edits and draft.explorer.engine.settings.shows_fixes
            new = edited(text, draft.edits) if shows_fix else text
            replacement = (
                self.source.replacement(start, end, new[start : end + len(new) - len(text)]) if shows_fix else None
            )
            fix = next((remark for remark in draft.remarks if remark.fixed), None)
            findings += (self.source.finding(r, start, replacement if r is fix else None) for r in draft.remarks)
        return findings


def draft_file(engine: Engine, source: Source, template: Template, chart: Chart | None) -> TemplateFile:
    sampler = Sampler(Mask(template, chart.evaluator if chart else None), chart)
    return TemplateFile(source, [draft_document(engine, sampler, *span) for span in document_spans(sampler.mask.text)])


def plan_template(engine: Engine, source: Source, dialect: Dialect) -> Outcome:
    """For a template outside a chart, whose expressions are all opaque."""
    try:
        file = draft_file(engine, source, Template(source.text, dialect), None)
    except ParseError as error:
        return Outcome([source.finding(unreadable_remark(str(error), error.position))])
    return Outcome(file.findings(), source.change(edited(source.text, file.edits)))
