"""Plans a template outside a chart, whose expressions are all opaque."""

from kubefix.engine.engine import Engine
from kubefix.hosts.helm.defaults import Defaults
from kubefix.hosts.helm.document import plan_document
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
        defaults = Defaults(Mask(Template(source.text, dialect), None), None)
        plans = [plan_document(engine, defaults, *span) for span in document_spans(defaults.mask.text)]
    except ParseError as error:
        return Proposal([source.finding(unreadable_remark(str(error), error.position))])
    verify(plans)
    text = edited(source.text, [edit for plan in plans for edit in plan.edits])
    return Proposal([finding for plan in plans for finding in plan.findings(source)], source.change(text))
