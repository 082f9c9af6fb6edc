"""Splits a role's rule for both resources and URLs into one for each, as RBAC demands."""

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Entry, Mapping, Node, Sequence, duplicate, plain

_RESOURCE_FIELDS = ("apiGroups", "resources", "resourceNames")


def split_grants(node: Node, scope: Scope) -> Node:
    if not isinstance(node, Sequence):
        return node
    for entry in node.entries:
        rule = entry.value
        if not isinstance(rule, Mapping) or not any(plain(rule.get(key)) for key in _RESOURCE_FIELDS):
            continue
        if (urls := rule.entry("nonResourceURLs")) and plain(urls.value):
            for_urls = Mapping([urls, Entry("verbs", duplicate(rule.get("verbs") or Sequence()))])
            node = node.swapping(entry, entry.with_value(rule.without("nonResourceURLs")), Entry(None, for_urls))
    return node
