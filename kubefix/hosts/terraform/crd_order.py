"""A kubernetes_manifest asks the cluster at plan time, so it cannot wait for a CRD from the same apply."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kubefix.catalog.apis import group_of
from kubefix.catalog.listing import Extent
from kubefix.engine.engine import Engine
from kubefix.findings import CRD_ORDER, EXCUSED, TYPO, Remark, Safety, Severity
from kubefix.hosts.code.inline import excusable
from kubefix.hosts.terraform.configuration import Configuration, Instance, Item
from kubefix.hosts.terraform.contents import Applied, applied, installer
from kubefix.hosts.terraform.expressions import Expression, whole
from kubefix.hosts.terraform.state import KUBECTL_MANIFEST, KUBERNETES_MANIFEST, import_id, state_steps
from kubefix.tree.nodes import text_at


class CrdDependency(NamedTuple):
    """A resource whose CRD another one installs."""

    instance: Instance
    item: Item
    applied: Applied
    installer: Expression
    has_crd: bool | None  # the cluster, today


def crd_dependencies(engine: Engine, configuration: Configuration, item: Item) -> Iterator[CrdDependency]:
    """One for each use of the resource's module in which it has to wait."""
    for instance in configuration.instances_of(item.file.folder):
        for needed in applied(engine, configuration, whole(item, instance)):
            other = installer(engine, configuration, instance, needed)
            verdict = engine.naming.verdict(needed.api_version, needed.kind) if other else None
            if other and other.item != item and not (verdict and verdict.remark.rule == TYPO):
                yield CrdDependency(instance, item, needed, other, _has_crd(engine, needed))
                break


def _has_crd(engine: Engine, needed: Applied) -> bool | None:
    """The kind is known to come from a CRD, so a list of the CRDs alone can rule it out."""
    group = group_of(needed.api_version)
    answers = {listing.has_kind(group, needed.kind, Extent.CRDS) for listing in engine.catalog.listings}
    return max(filter(lambda answer: answer is not None, answers), key=bool, default=None)


def order_remarks(engine: Engine, wait: CrdDependency) -> Iterator[Remark]:
    file, block = wait.item
    assert file.code is not None
    # A comment inside the resource counts too, and the object there lists it as excused.
    position = next((each.value[0] for name, each in block.attributes.items() if name == "manifest"), block.span[0])
    remarks = excusable(engine, file.code, position, partial(_remark, wait))
    return (remark for remark in remarks if remark.rule != EXCUSED)


def _remark(wait: CrdDependency, _: Engine) -> Remark | None:
    block, (api_version, kind, node, _path) = wait.item.block, wait.applied
    awaited = wait.installer.instance.address(wait.installer.item.block)
    address, name = wait.instance.address(block), text_at(node, "metadata", "name")
    remark = Remark(CRD_ORDER, Safety.NOTE, "", subject=f"{kind}/{name}" if name else kind)
    if block.is_resource(KUBECTL_MANIFEST):
        is_ordered = any("depends_on" in each.attributes for each in (block, *(c.block for c in wait.instance.calls)))
        if wait.has_crd is not False or is_ordered or wait.installer.item.block.address in wait.item.text:
            return None
        message = f"The cluster lacks the CRD for {kind}, and nothing makes {address} wait for {awaited}."
        return replace(remark, message=message, next_step="Add it to depends_on.")
    if wait.has_crd:
        return None
    cause = (
        f"{awaited} installs the CRD for {kind} in the same apply, but a {KUBERNETES_MANIFEST} asks the cluster "
        "at plan time, so depends_on does not help."
    )
    twice = f"apply twice, first with `{shlex.join(('terraform', 'apply', f'-target={awaited}'))}`"
    ways = f"Either make {address} a {KUBECTL_MANIFEST} with depends_on, or {twice}."
    if wait.has_crd is None:
        return replace(remark, message=f"{cause} The plan fails on a cluster that lacks the CRD.", next_step=ways)
    new = address.removesuffix(block.address) + f"{KUBECTL_MANIFEST}.{block.labels[1]}"
    steps = state_steps(block, address, new, import_id(KUBECTL_MANIFEST, api_version, kind, node))
    return replace(
        remark,
        safety=Safety.UNSAFE,
        severity=Severity.REMOVED,
        message=f"{cause} The cluster lacks the CRD, so the plan fails.",
        next_step=f"{ways} For the first, give the kubectl provider the settings of your kubernetes provider, and "
        f"run `terraform init`. A change of type destroys the object. {steps}",
    )
