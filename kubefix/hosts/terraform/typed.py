"""The Kubernetes provider's resources that are bound to one removed API."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from kubefix.engine.engine import Engine
from kubefix.findings import TYPED_RESOURCE, Remark, Safety
from kubefix.hosts.code.bound import bound_to
from kubefix.hosts.code.guesses import guesses
from kubefix.hosts.code.inline import excusable
from kubefix.hosts.code.tables import table
from kubefix.hosts.terraform import state
from kubefix.hosts.terraform.configuration import Configuration, Instance, Item
from kubefix.hosts.terraform.expressions import Resolver, whole
from kubefix.hosts.terraform.moves import Move, planned_move
from kubefix.plan.causes import with_cause
from kubefix.syntax.code.blocks import HclBlock
from kubefix.syntax.document import Unwritable

Row = dict[str, str]


def typed_resource(engine: Engine, configuration: Configuration, item: Item) -> tuple[list[Remark], list[Move]]:
    block = item.block
    is_typed = block.type in ("resource", "data") and len(block.labels) == 2
    row = table("terraform-resources").get(block.labels[0]) if is_typed else None
    if row is None or item.file.code is None or not _selects(row["only_with"].split(), item):
        return [], []
    move: Move | Unwritable
    try:
        _check_meaning(configuration, item, row["kind"])
        twins = (name for name, other in table("terraform-resources").items() if other["successor"] == row["successor"])
        names = [each.block.labels[1] for each in configuration.resources(item.file.folder, *twins)]
        if names.count(block.labels[1]) > 1:
            raise Unwritable("another block would get the same address")
        is_kept = block.type == "resource" and not row["without_import"]
        id_in = partial(_import_id, configuration, item, row) if is_kept else None
        move = planned_move(configuration, Move(item, (row["successor"], block.labels[1])), id_in)
    except Unwritable as error:
        move = error
    remarks = excusable(engine, item.file.code, block.span[0], partial(_remark, configuration, item, row, move))
    return remarks, [move] if isinstance(move, Move) and any(remark.fixed for remark in remarks) else []


def _remark(
    configuration: Configuration, item: Item, row: Row, move: Move | Unwritable, engine: Engine
) -> Remark | None:
    if (route := engine.router.route(row["api"], row["kind"])) is None:
        return None
    block, instance = item.block, configuration.instances_of(item.file.folder)[0]
    address = instance.address(block)
    remark = bound_to(route, TYPED_RESOURCE, address, row["kind"], block.span[0])
    if not row["successor"]:
        removal = f"It has no successor. Once no cluster needs it, delete it and run `terraform state rm {address}`."
        return replace(remark, next_step=f"{removal} {remark.next_step}".strip())
    if not route.destination:
        return remark
    if re.search("alpha|beta", route.destination):
        return replace(
            remark, next_step=f"{row['successor']} needs a newer cluster. Run kubefix again when you raise --target."
        )
    new = address.removesuffix(block.address) + f"{row['successor']}.{block.labels[1]}"
    identifier = _import_id(configuration, item, row, instance, is_sketch=True) or ""
    steps = row["without_import"] or state.state_steps(block, address, new, identifier) * (block.type == "resource")
    if isinstance(move, Unwritable):
        changes = f" ({row['changes']})" if row["changes"] else ""
        step = f"Change the type to {row['successor']}{changes}, and update the references to it. {steps}"
        return with_cause(remark, f"kubefix cannot convert it: {move}.", next_step=step.strip())
    cause = f"It becomes {row['successor']}, which Terraform takes for another resource."
    steps = state.after_blocks(steps) if move.imports else steps
    if any(
        not text.startswith("{")
        for selector in block.bodies("spec", "selector")
        for text in _labels(configuration, item, selector)
    ):
        steps += " Check that match_labels is never empty, which would now select every pod."
    remark = with_cause(remark, cause, Safety.UNSAFE, f"{state.PROVIDER} {steps}".strip())
    return replace(remark, fixed=engine.accepts(remark))


def _selects(blocks: list[str], item: Item) -> bool:
    """Some types pick their API by the blocks that they hold."""
    if blocks and item.file.is_json:
        return re.search(rf'"(?:{"|".join(blocks)})"\s*:', item.text) is not None
    return not blocks or any(item.block.bodies("spec", name) for name in blocks)


def _check_meaning(configuration: Configuration, item: Item, kind: str) -> None:
    """Raises `Unwritable` where the same blocks would mean something else."""
    for spec in item.block.bodies("spec"):
        selectors = spec.bodies("selector") if kind == "PodDisruptionBudget" else []
        if any(_is_empty(configuration, item, selector) for selector in selectors):
            raise Unwritable("an empty selector would select every pod in place of none")
        if kind == "CertificateSigningRequest" and (
            "signer_name" not in spec.attributes or "legacy-unknown" in item.text
        ):
            raise Unwritable("v1 needs a signer_name other than kubernetes.io/legacy-unknown")
        schedule = whole(Item(item.file, spec), configuration.instances_of(item.file.folder)[0]).attribute("schedule")
        texts = partial(configuration.texts, item.file.folder)
        if schedule and any(re.match("(?:CRON_)?TZ=", each) for each in guesses(schedule[0].text, texts)):
            raise Unwritable("the time zone in its schedule must move to `timezone`")
        is_by_cpu = "target_cpu_utilization_percentage" in spec.attributes and not item.block.labels[0].endswith(
            "beta2"
        )
        if is_by_cpu and not spec.inner("metric") and not spec.inner("behavior"):
            raise Unwritable("its dynamic blocks decide whether target_cpu_utilization_percentage counts")


def _is_empty(configuration: Configuration, item: Item, selector: HclBlock) -> bool:
    labels = _labels(configuration, item, selector)
    return not selector.blocks and all(re.fullmatch(r"\{\s*\}|null", text) for text in labels)


def _labels(configuration: Configuration, item: Item, selector: HclBlock) -> list[str]:
    start = whole(Item(item.file, selector), configuration.instances_of(item.file.folder)[0])
    return [Resolver(configuration).source(each).text for each in start.attribute("match_labels")]


def _import_id(
    configuration: Configuration, item: Item, row: Row, instance: Instance, is_sketch: bool = False
) -> str | None:
    """None if an expression gives a part, for which a sketch has a word in capitals."""
    metadata, parts = item.block.inner("metadata"), []
    for key in ("namespace", "name") if row["namespaced"] == "yes" else ("name",):
        given = whole(Item(item.file, metadata[0]), instance).attribute(key) if metadata else None
        default = "default" if key == "namespace" and metadata else None
        value = Resolver(configuration).literal(given[0]) if given else default
        parts.append(value or key.upper() * is_sketch)
    return "/".join(parts) if all(parts) else None
