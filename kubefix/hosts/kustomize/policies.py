"""Takes objects that have no successor, such as PodSecurityPolicies, out of the builds."""

from __future__ import annotations

from dataclasses import replace

from kubefix.engine.engine import Migration, unconverted
from kubefix.findings import OVERLAYS, Remark, Safety
from kubefix.hosts.kustomize.decisions import Decisions
from kubefix.hosts.kustomize.edits import Edits
from kubefix.hosts.kustomize.groups import PatchGroup
from kubefix.hosts.kustomize.model import PatchType
from kubefix.hosts.kustomize.read import TreeReader
from kubefix.plan.causes import with_cause
from kubefix.plan.directives import marker
from kubefix.tree.nodes import Mapping, Node, Sequence, text_at
from kubefix.workspace.source import Change

PRUNING = "It leaves the build, so a GitOps controller would prune a policy that the running cluster may still need."


def is_set_aside(group: PatchGroup) -> bool:
    return any(migration.route and migration.route.sets_aside for migration in group.migrations.values())


def remove_policies(decisions: Decisions, tree: TreeReader, group: PatchGroup) -> tuple[list[Change], bool]:
    """`group` has all of a tree's, since they may share files and patches.

    Returns the files for their inline patches, and whether a cluster may still need the policies.
    """
    engine, route = decisions.engine, next(iter(group.migrations.values())).route
    assert route is not None and route.rule is not None and route.rule.set_aside_for is not None
    is_risky = engine.catalog.current is None or engine.catalog.current <= route.rule.set_aside_for
    edits, dropped = _unlisted(tree, group, decisions.edits)
    patches = {ref: ref.body_origin for ref in group.refs if ref.body_origin}
    obstacle = decisions.not_given([*edits.origins, *(each.origin for each in group.migrations), *patches.values()])
    if any(ref.type is PatchType.REPLACEMENT for ref in group.refs):
        obstacle = "A replacement or a variable refers to it."
    elif any(origin.outer and ref.entry not in dropped for ref, origin in patches.items()):
        obstacle = "An inline patch is for it and for other objects."
    is_left = obstacle or (is_risky and not engine.accepts(route.remark))
    for resource, migration in group.migrations.items():
        if is_left:
            headline, *notes = migration.remarks
            safety, advice = (
                Safety.MANUAL if obstacle else Safety.UNSAFE,
                "Apply it some other way until no cluster needs it.",
            )
            migration = Migration(resource.node, (with_cause(headline, obstacle or PRUNING, safety, advice), *notes))
        decisions.objects[resource.origin, resource.node.start] = migration
    if is_left:
        return [], is_risky
    decisions.edits.add(edits)
    files: list[Change] = []
    for ref, origin in patches.items():
        path = origin.path
        if origin.outer:
            text = "\n".join(
                (marker(route.rule.set_aside_for), origin.document.text.removeprefix("---\n").rstrip(), "")
            )
            name = f"{ref.name or 'policy'}-patch"
            path, new = tree.workspace.new_files.place(name, path, text.encode(), engine.settings.psp_dir)
            files += new
        elif ref.body and text_at(ref.body, "kind") in route.rule.kinds:
            headline = replace(route.remark, position=ref.body.start)
            decisions.objects[origin, ref.body.start] = unconverted(ref.target, route, headline)
        message = f"This patch leaves the build with its {ref.kind}, and is kept in {path.name}."
        advice = "Apply it to the policy for the clusters that still enforce it."
        decisions.say_of(ref, Remark(OVERLAYS, Safety.NOTE, message, advice))
    return files, is_risky


def _unlisted(tree: TreeReader, group: PatchGroup, earlier: Edits) -> tuple[Edits, set[Node | None]]:
    """Drops the items that name a file with nothing else in it, and the patches. `resources` stays even if empty."""
    leaving = {each.node for each in group.migrations}
    edits, dropped = Edits(), set()
    for owner in tree.kustomizations:
        items = {each.entry for each in owner.resources} | {ref.entry for ref in owner.refs}
        items -= {
            each.entry
            for each in owner.resources
            if each.node not in leaving or each.node is not each.origin.document.root
        }
        items -= {ref.entry for ref in owner.refs if ref not in group.refs}
        root = start = earlier.swaps.get(owner.root, owner.root)
        assert isinstance(root, Mapping)
        for entry in root.entries:
            if isinstance(entry.value, Sequence) and entry.value.entries:
                kept = entry.value.with_entries(item for item in entry.value.entries if item.value not in items)
                is_kept = kept.entries or entry.key == "resources"
                root = root.swapping(entry, entry.with_value(kept)) if is_kept else root.swapping(entry)
        edits.replace(owner.origin, {} if root is start else {owner.root: root})
        dropped |= items
    return edits, dropped
