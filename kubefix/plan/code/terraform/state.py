"""The steps that keep Terraform from destroying an object whose API or resource type changes."""

from __future__ import annotations

import shlex

from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.syntax.code.blocks import Block
from kubefix.tree.nodes import Mapping, text_at

KUBERNETES_MANIFEST, KUBECTL_MANIFEST = "kubernetes_manifest", "kubectl_manifest"
MANIFEST_TYPES = (KUBERNETES_MANIFEST, KUBECTL_MANIFEST)


def import_id(resource_type: str, api_version: str, kind: str, node: Mapping) -> str:
    """A word in capitals stands for what an expression gives."""
    metadata = node.get("metadata")
    name = text_at(metadata, "name") or "NAME"
    has_namespace = not isinstance(metadata, Mapping) or metadata.entry("namespace") is not None
    namespace = [text_at(metadata, "namespace") or "NAMESPACE"] if has_namespace else []
    if resource_type == KUBECTL_MANIFEST:
        return "//".join((api_version, kind, name, *namespace))
    return ",".join(
        (f"apiVersion={api_version}", f"kind={kind}", *(f"namespace={n}" for n in namespace), f"name={name}")
    )


def state_steps(block: Block, old: str, new: str, identifier: str) -> str:
    is_repeated = block.attributes.keys() & {"count", "for_each"}
    remove = shlex.join(("terraform", "state", "rm", old))
    adopt = shlex.join(("terraform", "import", f"{new}[KEY]" if is_repeated else new, identifier))
    each = " for each instance" if is_repeated else ""
    return f"If it is in state, run `{remove}` and then `{adopt}`{each} before you plan."


def replacement_caveat(address: str, block: Block, node: Mapping, route: Route) -> Remark:
    identifier = import_id(block.labels[0], route.destination, route.kind, node)
    return Remark(
        "",
        Safety.UNSAFE,
        f"With a new apiVersion, Terraform plans to destroy {address} and create it again.",
        state_steps(block, address, address, identifier),
    )


def module_caveat(address: str, node: Mapping, route: Route) -> Remark:
    identifier = shlex.quote(import_id(KUBERNETES_MANIFEST, route.destination, route.kind, node))
    return Remark(
        "",
        Safety.UNSAFE,
        f"If {address} makes a resource of this, Terraform plans to destroy it and create it again.",
        f"If so, run `terraform state rm ADDRESS` and then `terraform import ADDRESS {identifier}` before you plan.",
    )
