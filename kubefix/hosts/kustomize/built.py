"""What the kustomizations around a run's files build, for steps that need objects as they are deployed."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.hosts.kustomize.builds import Build, Builds
from kubefix.hosts.kustomize.layout import DATA, layout_of
from kubefix.hosts.kustomize.lookup import strings
from kubefix.hosts.kustomize.patches import merged
from kubefix.hosts.kustomize.read import TreeReader
from kubefix.hosts.kustomize.simulate import Simulation
from kubefix.tree.nodes import plain, text_at
from kubefix.workspace.workspace import Workspace


class Built(NamedTuple):
    # By the absolute path and the offset of a resource: its data in each kustomization that no other one uses.
    # The data is None if a patch deletes it, and a `PatchFails` if one does not apply.
    resources: dict[tuple[Path, int], dict[Build, Any]]
    others: set[Path]  # patches, and what generators read


def built_resources(workspace: Workspace, kinds: frozenset[str]) -> Built:
    result = Built(defaultdict(dict), set())
    for tree in (TreeReader(workspace, each) for each in layout_of(workspace).trees()):
        builds, simulation = Builds(tree.kustomizations), Simulation()
        for node in builds.by_resource:
            for build in builds.final(node) if text_at(node, "kind") in kinds else ():
                origin, data = build.resource.origin, simulation.built(build)
                result.resources[origin.path, origin.document.start + node.start][build] = _finished(build, data)
        others = {ref.body_origin.path for each in tree.kustomizations for ref in each.refs if ref.body_origin}
        for each in tree.kustomizations:
            files = (tree.file(each.origin, name.rpartition("=")[2]) for name in strings(each.root, *DATA))
            others.update(filter(None, files))
        listed = {each.origin.path for owner in tree.kustomizations for each in owner.resources}
        listed |= {owner.origin.path for owner in tree.kustomizations}
        result.others.update(others - listed)
    return result


def _finished(build: Build, data: Any) -> Any:
    """With the name, the namespace and the common annotations, on which no conversion depends."""
    if not isinstance(data, dict):
        return data
    metadata: dict[str, Any] = {"name": build.name}
    for root in reversed([each.kustomization.root for each in build.chain()]):
        if namespace := text_at(root, "targetNamespace") or text_at(root, "namespace"):
            metadata["name" if data.get("kind") == "Namespace" else "namespace"] = namespace
        if isinstance(annotations := plain(root.get("commonAnnotations")), dict):
            metadata["annotations"] = metadata.get("annotations", {}) | annotations
    return merged(data, {"metadata": metadata})
