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
from kubefix.hosts.code.sites import excusable
from kubefix.hosts.terraform.configuration import Instance, Item
from kubefix.hosts.terraform.contents import Applied, Contents, Installer
from kubefix.hosts.terraform.state import KUBECTL_MANIFEST, KUBERNETES_MANIFEST, import_id, state_steps
from kubefix.tree.nodes import text_at


class Wait(NamedTuple):
    """A resource whose CRD another one installs."""

    instance: Instance
    item: Item
    applied: Applied
    installer: Installer
    has_crd: bool | None  # the cluster, today


def waits(contents: Contents, item: Item) -> list[Wait]:
    """One for each use of the resource's module in which it has to wait."""
    engine, found = contents.engine, []
    for instance in contents.configuration.instances_of(item.file.folder):
        for applied in contents.applied(item):
            installer = contents.installer(instance, applied)
            verdict = engine.naming.verdict(applied.api_version, applied.kind) if installer else None
            if installer and installer.item != item and not (verdict and verdict.remark.rule == TYPO):
                found.append(Wait(instance, item, applied, installer, _has_crd(engine, applied)))
                break
    return found


def _has_crd(engine: Engine, applied: Applied) -> bool | None:
    """The kind is known to come from a CRD, so a list of the CRDs alone can rule it out."""
    group = group_of(applied.api_version)
    answers = {listing.has_kind(group, applied.kind, Extent.CRDS) for listing in engine.catalog.listings}
    return max(filter(lambda answer: answer is not None, answers), key=bool, default=None)


def order_remarks(engine: Engine, wait: Wait) -> Iterator[Remark]:
    file, block = wait.item
    assert file.reader is not None
    # A comment inside the resource counts too, and the object there lists it as excused.
    position = next((each.value[0] for name, each in block.attributes.items() if name == "manifest"), block.span[0])
    remarks = excusable(engine, file.reader, position, partial(_remark, wait))
    return (remark for remark in remarks if remark.rule != EXCUSED)


def _remark(wait: Wait, _: Engine) -> Remark | None:
    block, (api_version, kind, node, _path) = wait.item.block, wait.applied
    installer = wait.installer.instance.address(wait.installer.item.block)
    address, name = wait.instance.address(block), text_at(node, "metadata", "name")
    remark = Remark(CRD_ORDER, Safety.NOTE, "", subject=f"{kind}/{name}" if name else kind)
    if block.is_resource(KUBECTL_MANIFEST):
        is_ordered = any("depends_on" in each.attributes for each in (block, *(c.block for c in wait.instance.calls)))
        if wait.has_crd is not False or is_ordered or wait.installer.item.block.address in wait.item.text:
            return None
        message = f"The cluster lacks the CRD for {kind}, and nothing makes {address} wait for {installer}."
        return replace(remark, message=message, next_step="Add it to depends_on.")
    if wait.has_crd:
        return None
    cause = (
        f"{installer} installs the CRD for {kind} in the same apply, but a {KUBERNETES_MANIFEST} asks the cluster "
        "at plan time, so depends_on does not help."
    )
    twice = f"apply twice, first with `{shlex.join(('terraform', 'apply', f'-target={installer}'))}`"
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
