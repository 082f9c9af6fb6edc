"""Makes the fixes in a chart unsafe where a HelmRelease's post-renderer patches its output."""

from dataclasses import replace

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Safety
from kubefix.hosts.kustomize.gitops import PATCHES, Overlay
from kubefix.hosts.kustomize.lookup import nodes
from kubefix.hosts.kustomize.model import fits
from kubefix.plan.embedded import embedded_documents
from kubefix.plan.model import Proposal
from kubefix.tree.nodes import text_at


def post_rendered(engine: Engine, proposal: Proposal, renderers: list[Overlay]) -> Proposal:
    def judged(finding: Finding) -> Finding:
        for each in (each for each in renderers if finding.fixed and _meets(engine, each, finding)):
            cause = f"The HelmRelease in {each.place[0].name} patches what the chart renders, and does not follow."
            step = "Change its `postRenderers` to fit the new output, in the same commit."
            return replace(finding, safety=Safety.UNSAFE, message=f"{finding.message} {cause}", next_step=step)
        return finding

    return replace(proposal, findings=list(map(judged, proposal.findings)))


def _meets(engine: Engine, renderer: Overlay, fix: Finding) -> bool:
    """Names in a chart depend on the release, so a patch is taken to meet every object of its kind."""
    for entry in nodes(renderer.settings, *PATCHES):
        inline = [document.root for text in nodes(entry, "patch") for document in embedded_documents(text)]
        targets = list(nodes(entry, "target")) or inline or [entry]
        if any(fits(text_at(target, "kind"), fix.subject.partition("/")[0]) for target in targets):
            return True
    rule = engine.book.rules.get(fix.rule)
    return rule is not None and rule.opt_in and any(nodes(renderer.settings, "images[]"))
