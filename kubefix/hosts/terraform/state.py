"""The steps that keep Terraform from destroying an object whose API or resource type changes."""

from __future__ import annotations

import re
import shlex

from kubefix.catalog.apis import group_of
from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.syntax.code.blocks import HclBlock
from kubefix.tree.nodes import Mapping, text_at

KUBERNETES_MANIFEST, KUBECTL_MANIFEST = "kubernetes_manifest", "kubectl_manifest"
MANIFEST_TYPES = (KUBERNETES_MANIFEST, KUBECTL_MANIFEST)
KUSTOMIZATION_RESOURCE = "kustomization_resource"
OBJECT_TYPES = (*MANIFEST_TYPES, KUSTOMIZATION_RESOURCE)
PROVIDER = "Use version 2.12.1 or later of the kubernetes provider."
_IN_PLACE = re.compile(r'\bupgrade_api_version"?\s*[=:]\s*true\b')
_KEYED_BY_API = re.compile(r'(?:\.|\[")apiVersion\b|\.manifests\b|toset\([^\n]*(?:\.documents\b|file\()')
_KEYED_BY_LINK = re.compile(r"\A\W*data\.kubectl_\w+_documents\.[\w-]+\.manifests\W*$", re.MULTILINE)


def is_replaced(resource: str, for_each: str) -> bool:
    """One kubectl provider can be told to update in place, which does not help an instance whose key changes."""
    return not _IN_PLACE.search(resource) or bool(_KEYED_BY_API.search(for_each))


def import_id(resource_type: str, api_version: str, kind: str, node: Mapping) -> str:
    """A word in capitals stands for what an expression gives."""
    metadata = node.get("metadata")
    name = text_at(metadata, "name") or "NAME"
    has_namespace = not isinstance(metadata, Mapping) or metadata.entry("namespace") is not None
    namespace = [text_at(metadata, "namespace") or "NAMESPACE"] if has_namespace else []
    if resource_type == KUSTOMIZATION_RESOURCE:  # an overlay may set the namespace
        return "/".join((group_of(api_version) or "_", kind, *(namespace or ["NAMESPACE"]), name))
    if resource_type == KUBECTL_MANIFEST:
        return "//".join((api_version, kind, name, *namespace))
    return ",".join(
        (f"apiVersion={api_version}", f"kind={kind}", *(f"namespace={n}" for n in namespace), f"name={name}")
    )


def _instance(block: HclBlock, address: str, key: str) -> str:
    """Without a key, `state rm` would forget the resource's other objects too."""
    return f"{address}[{key}]" if block.attributes.keys() & {"count", "for_each"} else address


def removal(block: HclBlock, address: str, key: str = "KEY") -> str:
    return shlex.join(("terraform", "state", "rm", _instance(block, address, key)))


def state_steps(block: HclBlock, old: str, new: str, identifier: str, keys: tuple[str, str] = ("KEY", "KEY")) -> str:
    adopt = shlex.join(("terraform", "import", _instance(block, new, keys[1]), identifier))
    each = " for each instance" if _instance(block, new, keys[1]).endswith("KEY]") else ""
    return f"If it is in state, run `{removal(block, old, keys[0])}` and then `{adopt}`{each} before you plan."


def after_blocks(commands: str) -> str:
    return (
        "The fix adds `removed` and `import` blocks that keep the object: check that the plan destroys nothing. "
        "Drop the `import` block where the object does not exist yet. "
        f"Before Terraform 1.7 or OpenTofu 1.10, drop both and use commands. {commands}"
    )


def _keys(block: HclBlock, node: Mapping, route: Route, for_each: str) -> tuple[str, str]:
    """The object's key in for_each, before and after."""
    names = (route.source, text_at(node, "kind") or route.kind), (route.destination, route.kind)
    if block.is_resource(KUSTOMIZATION_RESOURCE):
        old, new = (f'"{import_id(KUSTOMIZATION_RESOURCE, *name, node)}"' for name in names)
    elif _KEYED_BY_LINK.match(for_each):
        old, new = (f'"{_link(*name, node)}"' for name in names)
    else:
        old, new = ("OLD_KEY", "NEW_KEY") if _KEYED_BY_API.search(for_each) else ("KEY", "KEY")
    return old, new


def _link(api_version: str, kind: str, node: Mapping) -> str:
    """As the kubectl provider makes it, with its own idea of a plural."""
    _, _, name, *namespace = import_id(KUBECTL_MANIFEST, api_version, kind, node).split("//")
    plural = kind.lower() + ("es" if kind.endswith("s") else "s")
    return "/".join(("/apis", api_version, *(f"namespaces/{each}" for each in namespace), plural, name))


def replacement_caveat(address: str, block: HclBlock, node: Mapping, route: Route, for_each: str = "") -> Remark:
    identifier = import_id(block.labels[0], route.destination, route.kind, node)
    # Only that provider's older IDs hold the version.
    if block.is_resource(KUSTOMIZATION_RESOURCE) and group_of(route.source) == group_of(route.destination):
        message = f"If the keys of {address} hold the version, Terraform plans to destroy it and create it again."
        steps = state_steps(block, address, address, identifier, ("OLD_KEY", "NEW_KEY"))
        return Remark("", Safety.UNSAFE, message, f"Nothing is to do if the plan updates it in place. {steps}")
    return Remark(
        "",
        Safety.UNSAFE,
        f"With a new apiVersion, Terraform plans to destroy {address} and create it again.",
        state_steps(block, address, address, identifier, _keys(block, node, route, for_each)),
    )


def module_caveat(address: str, node: Mapping, route: Route) -> Remark:
    identifier = shlex.quote(import_id(KUBERNETES_MANIFEST, route.destination, route.kind, node))
    return Remark(
        "",
        Safety.UNSAFE,
        f"If {address} makes a resource of this, Terraform plans to destroy it and create it again.",
        f"If so, run `terraform state rm ADDRESS` and then `terraform import ADDRESS {identifier}` before you plan.",
    )
