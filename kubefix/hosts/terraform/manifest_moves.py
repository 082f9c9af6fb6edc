"""A kubernetes_manifest keeps its object across a new apiVersion only under a new name, to which it is imported."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from kubefix.catalog.apis import KUBERNETES, version_of
from kubefix.engine.routes import Route
from kubefix.findings import Remark
from kubefix.hosts.code.inline import InlineManifest
from kubefix.hosts.terraform import state
from kubefix.hosts.terraform.configuration import Configuration, Instance, Item
from kubefix.hosts.terraform.expressions import Resolver, whole
from kubefix.hosts.terraform.moves import Move, planned_move
from kubefix.syntax.document import Unwritable
from kubefix.tree.nodes import SPREAD, Mapping, Opaque, build, text_at


@dataclass(frozen=True)
class Reimport:
    """The caveat for an object that is the whole manifest of one resource."""

    configuration: Configuration
    item: Item

    def move(self, node: Mapping, route: Route) -> Move | None:
        """The provider may replace an imported custom resource, for fields that its schema leaves open."""
        if route.rule and route.rule.project == KUBERNETES and route.kind != "CustomResourceDefinition":
            with suppress(Unwritable):
                labels = state.KUBERNETES_MANIFEST, f"{self.item.block.labels[1]}_{version_of(route.destination)}"
                move = planned_move(self.configuration, Move(self.item, labels), partial(self._import_id, node, route))
                return move if move.imports else None
        return None

    def __call__(self, node: Mapping, route: Route) -> Remark:
        block, instance = self.item.block, self.configuration.instances_of(self.item.file.folder)[0]
        address = instance.address(block)
        caveat = state.replacement_caveat(address, block, node, route)
        if (move := self.move(node, route)) is None:
            return caveat
        new = address.removesuffix(block.address) + move.address
        steps = state.after_blocks(state.state_steps(block, address, new, move.imports[0][1]))
        message = f"{caveat.message} So it is imported as {new}."
        # The provider cannot read its own state for an API that is gone, not even to forget it.
        late = f"If the cluster no longer serves {route.source}, run `{state.removal(block, address)}` first."
        return replace(caveat, message=message, next_step=f"{state.PROVIDER} {late} {steps}")

    def _import_id(self, node: Mapping, route: Route, instance: Instance) -> str | None:
        metadata, names = node.get("metadata"), {}
        if not isinstance(metadata, Mapping) or metadata.entry(SPREAD) or node.entry(SPREAD):
            return None
        for key in ("name", "namespace") if metadata.entry("namespace") else ("name",):
            value = metadata.get(key)
            written = value.text if isinstance(value, Opaque) else f'"{text_at(value) or ""}"'
            is_template = written.startswith("${")  # as in a heredoc
            expression = whole(self.item, instance).part(f'"{written}"' if is_template else written)
            names[key] = Resolver(self.configuration).literal(expression)
        known = Mapping().with_field("metadata", build(names))
        return (
            state.import_id(state.KUBERNETES_MANIFEST, route.destination, route.kind, known)
            if all(names.values())
            else None
        )


def is_whole_manifest(configuration: Configuration, item: Item, inline: InlineManifest) -> bool:
    """Whether the resource applies just this object, with nothing merged into it."""
    if not item.block.is_resource(state.KUBERNETES_MANIFEST):
        return False
    resolver, start = Resolver(configuration), whole(item, configuration.instances_of(item.file.folder)[0])
    for manifest in map(resolver.source, start.attribute("manifest")):
        decoded = re.fullmatch(r"(?s)yamldecode\((.*)\)", manifest.text)
        source = resolver.source(manifest.part(decoded[1])) if decoded else manifest
        around = (
            source.item.file.text[source.span[0] : inline.span[0]]
            + source.item.file.text[inline.span[1] : source.span[1]]
        )
        return inline.is_in(source.span) and "".join(around.split()) in ("", "yamldecode()")
    return False
