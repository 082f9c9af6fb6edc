"""Holds back the fixes in a chart whose output a HelmRelease's post-renderer patches."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Safety
from kubefix.hosts.kustomize.carriers import PATCHES, nodes
from kubefix.hosts.kustomize.model import fits
from kubefix.plan.embedded import embedded_documents
from kubefix.plan.model import Proposal
from kubefix.tree.nodes import Mapping, text_at

_NEXT = "Change its `postRenderers` to fit the new output, in the same commit."


class PostRenderer(NamedTuple):
    file: str
    kinds: list[str | None]  # that its patches aim at. None is any.
    sets_images: bool

    def meets(self, engine: Engine, fix: Finding) -> bool:
        rule = engine.book.rules.get(fix.rule)
        is_aimed_at = any(fits(kind, fix.subject.partition("/")[0]) for kind in self.kinds)
        return is_aimed_at or (self.sets_images and rule is not None and rule.opt_in)


def post_renderer(path: Path, settings: Mapping) -> PostRenderer:
    kinds: list[str | None] = []
    for entry in nodes(settings, *PATCHES):
        inline = [document.root for text in nodes(entry, "patch") for document in embedded_documents(text)]
        kinds += (text_at(selector, "kind") for selector in list(nodes(entry, "target")) or inline or [entry])
    return PostRenderer(path.name, kinds, any(nodes(settings, "images[]")))


def post_rendered(engine: Engine, outcome: Proposal, renderers: list[PostRenderer]) -> Proposal:
    """Names in a chart depend on the release, so a patch is taken to meet every object of its kind."""
    fixes = [finding for finding in outcome.findings if finding.fixed]
    met = {fix: each for each in renderers for fix in fixes if each.meets(engine, fix)}
    refused = next((fix for fix in met if not engine.accepts(fix)), None)

    def judged(finding: Finding) -> Finding:
        if finding in met:
            cause = f"The HelmRelease in {met[finding].file} patches what the chart renders, and does not follow."
        elif refused and finding.fixed:
            cause = f"The chart changes only together with its {refused.subject}, which a HelmRelease patches."
        else:
            return finding
        finding = replace(finding, safety=Safety.UNSAFE, message=f"{finding.message} {cause}", next_step=_NEXT)
        return replace(finding, fixed=False, replacement=None) if refused else finding

    findings = [judged(finding) for finding in outcome.findings if not (refused and finding.once)]
    return replace(outcome, findings=findings, changes=[] if refused else outcome.changes)
