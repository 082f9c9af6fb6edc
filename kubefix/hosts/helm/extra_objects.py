"""Converts the manifests that a chart's values carry, as in `extraObjects`."""

from kubefix.engine.engine import Engine
from kubefix.engine.objects import Visitor, is_object, map_objects
from kubefix.findings import Finding, Remark
from kubefix.hosts.manifests.files import edits_of
from kubefix.plan.causes import cannot_edit
from kubefix.plan.documents import rewrite_document, withhold, written
from kubefix.plan.embedded import embedded_documents, outside
from kubefix.plan.model import unreadable_remark
from kubefix.rulebook.model import Holder
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import apply_edits
from kubefix.syntax.yaml.document import YamlDocument, read_yaml
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar
from kubefix.workspace.source import Source


def _map_nested(root: Node, holders: tuple[Holder, ...], visit: Visitor) -> Node | None:
    """With no metadata, an apiVersion and a kind are a reference or a setting."""
    if isinstance(root, Mapping) and is_object(root) and root.entry("metadata"):
        return map_objects(root, holders, visit)
    if not isinstance(root, Collection):
        return root
    return root.with_entries([e.with_value(_map_nested(e.value, holders, visit) or e.value) for e in root.entries])


def _rewrite_strings(engine: Engine, document: YamlDocument) -> tuple[Node, list[Remark]]:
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


def plan_values(engine: Engine, source: Source, text: str) -> tuple[str, list[Finding]]:
    """`text` is the file with what the chart's templates needed."""
    current = Source(source.path, source.encoded(text))
    findings, edits = [], []
    try:
        for document in read_yaml(text):
            root, remarks = _rewrite_strings(engine, document)
            rewrite = rewrite_document(engine, document, root=root, find=_map_nested)
            findings += [current.finding(remark, document.start) for remark in remarks] + rewrite.findings(current)
            edits += edits_of([rewrite])
    except ParseError as error:
        return source.text, [source.finding(unreadable_remark(str(error), error.position))]
    return apply_edits(text, edits), findings
