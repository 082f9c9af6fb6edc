"""Finds manifests anywhere in a document that is none itself, such as a chart's values."""

from kubefix.engine.engine import Engine
from kubefix.engine.objects import Visitor, is_object, map_objects
from kubefix.findings import Remark
from kubefix.hosts.manifests.files import edits_of
from kubefix.plan.causes import cannot_edit
from kubefix.plan.documents import rewrite_document, withhold, written
from kubefix.plan.embedded import embedded_documents, outside
from kubefix.rulebook.model import Holder
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import apply_edits
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar


def map_nested(root: Node, holders: tuple[Holder, ...], visit: Visitor) -> Node | None:
    """With no metadata, an apiVersion and a kind are a reference or a setting."""
    if isinstance(root, Mapping) and is_object(root) and root.entry("metadata"):
        return map_objects(root, holders, visit)
    if not isinstance(root, Collection):
        return root
    return root.with_entries([e.with_value(map_nested(e.value, holders, visit) or e.value) for e in root.entries])


def rewrite_strings(engine: Engine, document: YamlDocument) -> tuple[Node, list[Remark]]:
    """The document's tree with the manifests in its strings migrated."""
    remarks: list[Remark] = []

    def visit(node: Node) -> Node:
        if isinstance(node, Collection):
            return node.with_entries([entry.with_value(visit(entry.value)) for entry in node.entries])
        if not isinstance(node, Scalar) or not all(key in str(node.value) for key in ("apiVersion:", "metadata:")):
            return node
        rewrites = [rewrite_document(engine, inner) for inner in embedded_documents(node)]
        for rewrite in rewrites:
            found = (remark for each in rewrite.visits for remark in each.migration.remarks)
            remarks.extend(outside(remark, rewrite.document, node, document.text) for remark in found)
        edits = edits_of(rewrites)
        return Scalar(apply_edits(str(node.value), edits)) if edits else node

    root = visit(document.root)
    try:
        written(document, root)
    except Unwritable as error:
        return document.root, withhold(remarks, cannot_edit(error))
    return root, remarks
