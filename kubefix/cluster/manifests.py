"""Converts a manifest that Helm has stored.

Only the objects that Helm itself must map to an API change. Each goes through the pipeline of standard input, without
the comments that excuse a file: Helm heeds none of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kubefix.catalog.listing import Extent
from kubefix.cluster.live import LiveCluster, preferred_version
from kubefix.engine.objects import LIST, api_of, map_objects, renamed
from kubefix.findings import UNREADABLE, Remark, Safety, Severity
from kubefix.run.planner import make_plan
from kubefix.syntax.document import ParseError, Unwritable, verified_text
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument, document_spans, read_yaml
from kubefix.syntax.yaml.glance import names_of
from kubefix.tree.nodes import Mapping, Node, text_at
from kubefix.workspace.source import STDIN
from kubefix.workspace.workspace import Memory

_UPGRADE = "Fix the chart with `kubefix rewrite`, and upgrade the release while the cluster still serves this API."
_RETIRE = (
    "Upgrade the release to a chart without it. If the cluster loses the API first, "
    "`kubefix cluster rewrite` drops the object from the record."
)
_NO_ROLLBACK = "That lets Helm upgrade and uninstall. Do not roll back to it: the old fields would be refused or lost."


@dataclass
class Conversion:
    text: str
    edits: list[Edit] = field(default_factory=list)  # each replaces one document
    remarks: list[Remark] = field(default_factory=list)  # their positions are offsets into `text`
    is_stuck: bool = False  # Helm cannot read it today
    stays_stuck: bool = False  # even with the edits

    @property
    def result(self) -> str:
        return apply_edits(self.text, self.edits)


def convert(cluster: LiveCluster, text: str) -> Conversion:
    conversion = Conversion(text)
    for start, end in document_spans(text):
        names = names_of(old := text[start:end])
        if names and not names[1].endswith(LIST) and cluster.serves(*names) and not cluster.remark(*names):
            continue
        try:
            new, outcomes = _document(cluster, YamlDocument(old))
        except (ParseError, Unwritable):  # their words may quote a value
            message, step = "kubefix cannot read or edit this document.", "Look at it with `helm get`."
            conversion.remarks.append(Remark(UNREADABLE, Safety.MANUAL, message, step, start, Severity.REMOVED))
            continue
        for node, remark in outcomes:
            conversion.remarks.append(replace(remark, position=start + node.start, subject=_subject(node)))
            if cluster.serves(*api_of(node)) is False:
                conversion.is_stuck = True
                conversion.stays_stuck |= not remark.fixed
        if new != old:
            conversion.edits.append(Edit(start, end, new))
    return conversion


def _document(cluster: LiveCluster, document: YamlDocument) -> tuple[str, list[tuple[Mapping, Remark]]]:
    """Its new text, and what is to say about each of its objects."""
    objects = _objects(document.root)
    converted, said = _by_rules(cluster, document, objects)
    outcomes = []
    originals: Iterator[Mapping] = iter(objects)

    def settle(node: Mapping, _: str) -> Mapping | None:
        if api_of(node)[1].endswith(LIST) and node.entry("items"):
            return node
        old = next(originals)
        remark = said.get(_subject(old))
        result: Mapping | None = node
        if api_of(node) == api_of(old):
            result, remark = _unconverted(cluster, node, remark)
        if remark:
            outcomes.append((old, remark))
        return result

    root = map_objects(converted.root, (), settle)
    return "" if root is None else converted.text if root is converted.root else verified_text(
        converted, root
    ), outcomes


def _objects(root: Node) -> list[Mapping]:
    objects = []

    def collect(node: Mapping, _: str) -> Mapping:
        if not (api_of(node)[1].endswith(LIST) and node.entry("items")):
            objects.append(node)
        return node

    map_objects(root, (), collect)
    return objects


def _subject(node: Mapping) -> str:
    return "/".join(filter(None, (api_of(node)[1], text_at(node, "metadata", "name"))))


def _by_rules(
    cluster: LiveCluster, document: YamlDocument, objects: list[Mapping]
) -> tuple[YamlDocument, dict[str, Remark]]:
    """The document as the rules leave it, and their verdict on each object."""
    routes = [route for node in objects if (route := cluster.engine.router.route(*api_of(node))) and route.destination]
    # While the old group is served, its object is another than the new group's, and Helm must go on owning it.
    is_other = any(route.caveat and route.caveat.safety is Safety.UNSAFE for route in routes)
    if not routes or is_other or not all(cluster.serves(route.destination, route.kind) for route in routes):
        return document, {}
    directives = (Edit(*span, "#") for span in document.parsed.comments if "kubefix:" in document.text[slice(*span)])
    data = apply_edits(document.text, directives).encode(errors="replace")
    plan = make_plan(cluster.engine, Memory({STDIN: data}))
    said = {
        each.subject: Remark(
            each.rule, each.safety, each.message, each.next_step, 0, each.severity, each.fixed, "", each.breaks_in
        )
        for each in reversed(plan.findings)
        if each.safety is not Safety.NOTE
    }
    result = next((change.after.decode() for change in plan.changes if change.after), document.text)
    converted, *more = read_yaml(result)
    # A rule that makes several objects of one describes objects that the release never had.
    return (document, {}) if more or len(_objects(converted.root)) != len(objects) else (converted, said)


def _unconverted(cluster: LiveCluster, node: Mapping, said: Remark | None) -> tuple[Mapping | None, Remark | None]:
    """What becomes of an object that no rule has converted."""
    api_version, kind = api_of(node)
    is_served, remark = cluster.serves(api_version, kind), cluster.remark(api_version, kind)
    if is_served is None:
        message = f"Discovery failed for {api_version}, so kubefix cannot tell whether it is served."
        return node, Remark(UNREADABLE, Safety.MANUAL, message, "Repair its APIService.", severity=Severity.REMOVED)
    if remark is None:
        return node, None
    remark = said if said and not said.fixed else remark
    if remark is said and remark.safety is Safety.UNSAFE:
        return node, remark
    if is_served:
        return node, _still_served(cluster, node, remark)
    remark = replace(remark, severity=Severity.REMOVED, next_step="")
    if names := _served_names(cluster, api_version, kind):
        message = f"{remark.message} kubefix cannot convert its fields, and can only call it {names[0]}."
        remark = replace(remark, safety=Safety.UNSAFE, message=message, next_step=_NO_ROLLBACK)
        return (
            (renamed(node, *names), replace(remark, fixed=True)) if cluster.engine.accepts(remark) else (node, remark)
        )
    if all(cluster.listing.has_kind(*home, Extent.ALL) is False for home in cluster.homes(api_version, kind)):
        message = f"{remark.message} No such object is left in the cluster, so it is dropped from the record."
        return None, replace(remark, safety=Safety.SAFE, fixed=True, message=message)
    return node, replace(remark, safety=Safety.MANUAL, next_step="Discovery failed for its group. Run kubefix again.")


def _served_names(cluster: LiveCluster, api_version: str, kind: str) -> tuple[str, str] | None:
    """An object that lives on stays in the record. Without it, a rollback would delete the live one."""
    route = cluster.engine.router.route(api_version, kind)
    if route and route.destination and cluster.serves(route.destination, route.kind):
        return route.destination, route.kind
    home = cluster.home(api_version, kind)
    return (preferred_version(home), home.kind) if home else None


def _still_served(cluster: LiveCluster, node: Mapping, remark: Remark) -> Remark:
    """Helm can still read it, so the chart is the place to change it."""
    route = cluster.engine.router.route(*api_of(node))
    if route and route.held:
        needs = f"{route.held.destination}, which came with Kubernetes {route.held.remark.needs}"
        return replace(remark, next_step=f"Run `kubefix cluster rewrite` once the cluster serves {needs}.")
    if remark.safety is Safety.NOTE:
        return remark
    return replace(remark, safety=Safety.MANUAL, next_step=_UPGRADE if route and route.destination else _RETIRE)
