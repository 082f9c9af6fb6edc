"""Brings the objects that a rule adds into each build of the object that they come from."""

from pathlib import Path

from kubefix.engine.engine import Split
from kubefix.engine.objects import api_of
from kubefix.hosts.kustomize.builds import Build, Builds
from kubefix.hosts.kustomize.listing import with_resource
from kubefix.hosts.kustomize.lookup import shown
from kubefix.plan.documents import Rewrite, Visit, written
from kubefix.syntax.document import Unwritable
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, text_at


def join_builds(
    builds: Builds, rewrites: dict[Path, list[Rewrite]], rewrite: Rewrite, visit: Visit, paths: list[Path]
) -> None:
    """Updates the kustomizations among `rewrites`, all or none. Raises `Unwritable`."""
    split, place = visit.migration.split, (rewrite.document, visit.before.start)
    assert split is not None
    own = [
        each
        for node, of_node in builds.by_resource.items()
        if node.start == place[1]
        for each in of_node
        if each.resource.origin.document is place[0]
    ]
    if not own:
        raise Unwritable("it is no resource of its kustomization")
    for each in own:
        _check(each, split)
    texts: dict[int, tuple[Rewrite, str]] = {}
    for resource in dict.fromkeys(each.resource for each in own if each.resource.entry):
        origin = resource.owner.origin
        owner = next((each for each in rewrites.get(origin.path, ()) if each.document is origin.document), None)
        if owner is None:
            raise Unwritable(f"{shown(origin.path)} must list them, and is not among the given paths or may not change")
        document = YamlDocument(owner.text)
        root = document.root
        assert isinstance(root, Mapping)
        for path in reversed(paths):
            root = with_resource(root, path.name, text_at(resource.entry))
        texts[id(owner)] = owner, written(document, root)
    for owner, text in texts.values():
        owner.text = text


def _check(build: Build, split: Split) -> None:
    """What a kustomization does to the old object would not reach the new ones in the same way."""
    owner = build.kustomization
    if split.original is None:
        raise Unwritable(f"the object would leave {owner}")
    if build.name != build.old_name:
        raise Unwritable(f"{owner} renames the object, and Kustomize would not carry that name into them")
    if build.refs or owner.unread:
        raise Unwritable(f"{owner} may patch the object")
    for node in (split.original, *(new.node for new in split.objects)):
        names = frozenset({text_at(node, "metadata", "name") or ""})
        if any(ref.body and ref.matches(*api_of(node), names) for ref in owner.refs):
            raise Unwritable(f"a patch in {owner} would start to apply to the {api_of(node)[1]}")
