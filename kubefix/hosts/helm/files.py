"""Plans a template outside a chart, whose expressions are all opaque."""

from kubefix.engine.engine import Engine
from kubefix.hosts.helm.document import draft_document
from kubefix.hosts.helm.samples import Sampler
from kubefix.hosts.helm.verify import verify
from kubefix.plan.model import Proposal, unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Dialect
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.merge import edited
from kubefix.syntax.template.structure import Template
from kubefix.syntax.yaml.document import document_spans
from kubefix.workspace.source import Source


def plan_template(engine: Engine, source: Source, dialect: Dialect) -> Proposal:
    try:
        sampler = Sampler(Mask(Template(source.text, dialect), None), None)
        drafts = [draft_document(engine, sampler, *span) for span in document_spans(sampler.mask.text)]
    except ParseError as error:
        return Proposal([source.finding(unreadable_remark(str(error), error.position))])
    verify(drafts)
    text = edited(source.text, [edit for draft in drafts for edit in draft.edits])
    return Proposal([finding for draft in drafts for finding in draft.findings(source)], source.change(text))
