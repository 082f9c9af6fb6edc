"""The Kubernetes provider's resources that are bound to one removed API."""

from __future__ import annotations

import re
from dataclasses import replace

from kubefix.engine.engine import Engine
from kubefix.findings import TYPED_RESOURCE, Remark
from kubefix.hosts.code.tables import table
from kubefix.hosts.scripts.classes import bound_to
from kubefix.hosts.terraform.configuration import Configuration, Item
from kubefix.hosts.terraform.state import state_steps


def typed_remark(configuration: Configuration, item: Item, engine: Engine) -> Remark | None:
    block = item.block
    is_typed = block.type in ("resource", "data") and len(block.labels) == 2
    row = table("terraform-resources").get(block.labels[0]) if is_typed else None
    route = engine.router.route(row["api"], row["kind"]) if row else None
    if row is None or route is None or not _selects(row["only_with"].split(), item):
        return None
    address = configuration.instances_of(item.file.folder)[0].address(block)
    remark = bound_to(route, TYPED_RESOURCE, address, row["kind"], block.span[0])
    if not row["successor"]:
        removal = f"It has no successor. Once no cluster needs it, delete it and run `terraform state rm {address}`."
        return replace(remark, next_step=f"{removal} {remark.next_step}".strip())
    if not route.destination:
        return remark
    changes = f" ({row['changes']})" if row["changes"] else ""
    step = f"Change the type to {row['successor']}{changes}, and update the references to it."
    if row["without_import"]:
        step += f" {row['without_import']}"
    elif block.type == "resource":
        new = address.removesuffix(block.address) + f"{row['successor']}.{block.labels[1]}"
        steps = state_steps(block, address, new, _import_id(item, row["namespaced"] == "yes"))
        step += f" A moved block cannot cross these types. {steps}"
    return replace(remark, next_step=step)


def _selects(blocks: list[str], item: Item) -> bool:
    """Some types pick their API by the blocks that they hold."""
    return not blocks or re.search(rf"""\b(?:{"|".join(blocks)})"?\s*(?::\s*\[?\s*)?\{{""", item.text) is not None


def _import_id(item: Item, is_namespaced: bool) -> str:
    metadata = next((block for block in item.block.blocks if block.type == "metadata"), None)
    name = (metadata and metadata.text("name")) or "NAME"
    is_default = metadata and "namespace" not in metadata.attributes
    namespace = "default" if is_default else (metadata and metadata.text("namespace")) or "NAMESPACE"
    return f"{namespace}/{name}" if is_namespaced else name
