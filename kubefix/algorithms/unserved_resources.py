"""Reports rules that match requests only in APIs which the target no longer serves."""

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Node, plain
from kubefix.tree.paths import Items, select


def unserved_resources(node: Node, scope: Scope, groups: str, versions: str, resources: str) -> Node:
    """The arguments are the keys of the rule's three lists."""
    group_names, version_names, names = (
        [str(plain(entry.value)) for entry in select(node, (key, Items()))] for key in (groups, versions, resources)
    )
    catalog = scope.router.catalog
    apis = [
        api
        for api in catalog.apis.values()
        if {group_of(api.api_version), "*"} & set(group_names)
        and {version_of(api.api_version), "*"} & set(version_names)
    ]
    dead = []
    for name in dict.fromkeys(name.partition("/")[0] for name in names):
        matched = [api for api in apis if name in ("*", _plural(api.kind))]
        if matched and all(catalog.serves(api.api_version, api.kind) is False for api in matched):
            dead.append(name)
    if dead:
        scope.manual(
            f"This rule lists {', '.join(dead)} only in versions that are gone, so it never matches again.",
            "Add the current group and version, once the backend or the expressions can read that shape.",
        )
    return node


def _plural(kind: str) -> str:
    name = kind.lower()
    return name + "es" if name.endswith("s") else name[:-1] + "ies" if name.endswith("cy") else name + "s"
