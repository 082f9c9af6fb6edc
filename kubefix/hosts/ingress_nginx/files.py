"""Places the file of each route, and lists it in its kustomization."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.engine.objects import position_of
from kubefix.findings import INGRESS_NGINX, Finding, Remark, Safety
from kubefix.hosts.ingress_nginx.model import Data, Ingress, NoRoute
from kubefix.hosts.ingress_nginx.planner import Routed
from kubefix.hosts.ingress_nginx.style import text_for
from kubefix.hosts.kustomize.listing import with_resource
from kubefix.hosts.kustomize.model import Kustomization
from kubefix.plan.documents import written
from kubefix.plan.guards import says_generated
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, apply_edits, newline_of
from kubefix.tree.nodes import Mapping, Node, text_at
from kubefix.workspace.source import Change
from kubefix.workspace.workspace import Workspace

_NEXT = "Compare the answers at the Gateway's address, move DNS there, and then delete the Ingress."


class RouteFiles:
    """Gathers the new files, and their entries in kustomizations."""

    def __init__(self, engine: Engine, workspace: Workspace, given: dict[Path, Path]) -> None:
        self._engine, self._workspace, self._given = engine, workspace, given
        self._new: list[Change] = []
        self._appended: dict[Path, list[str]] = defaultdict(list)  # to input that has no folder
        self._roots: dict[Kustomization, Mapping] = {}

    def finding(self, ingress: Ingress, safety: Safety, message: str, next_step: str = "") -> Finding:
        where = f"As {ingress.overlay.kustomization} builds it: " if ingress.overlay else ""
        remark = Remark(
            INGRESS_NGINX,
            safety,
            where + message,
            next_step,
            position_of(ingress.node),
            subject=f"Ingress/{ingress.name}",
        )
        return self._workspace.read(ingress.path).finding(remark, ingress.document.start)

    def add(self, ingress: Ingress, routed: Routed) -> list[Finding]:
        """Raises `NoRoute`."""
        lacks = [
            self.finding(ingress, Safety.MANUAL if each.is_certain else Safety.NOTE, each.message, each.next_step)
            for each in dict.fromkeys(routed.missing)
        ]
        if routed.existing or not routed.gateway:
            return lacks
        names = ", ".join(f"{each['kind']}/{each['metadata']['name']}" for each in routed.objects)
        said = (f"It gets {names}, on Gateway/{routed.gateway.name}.", *dict.fromkeys(routed.translation.differences))
        fix = self.finding(ingress, Safety.UNSAFE, " ".join(said), _NEXT)
        listings, path = self._listings(ingress), ingress.path
        if path not in self._workspace.found.named and says_generated(path, self._workspace.text(path)):
            raise NoRoute("Its route belongs in its source.", "a generated file")
        if not self._engine.accepts(fix):
            return [fix, *lacks]
        try:
            self._write(ingress, routed.objects, listings)
        except Unwritable as error:
            raise NoRoute(
                f"Its file cannot be added: {str(error).partition('. Pass')[0]}.", "a file that cannot be added"
            ) from None
        return [replace(fix, fixed=True), *lacks]

    def _listings(self, ingress: Ingress) -> dict[Kustomization, Node | None]:
        """The kustomizations that must name the new file, each with the item that it follows."""
        listings: dict[Kustomization, Node | None]
        if ingress.overlay:
            listings = {ingress.overlay.kustomization: None}
        else:
            listings = {each.resource.owner: each.resource.entry for each in ingress.builds if each.resource.entry}
        for owner in listings:
            if owner.origin.path not in self._given:
                message = f"The route must join {owner}, which is not among the given paths, or may not change."
                raise NoRoute(message, "a kustomization that may not change", next_step="Run kubefix on both.")
        return listings

    def _write(self, ingress: Ingress, objects: list[Data], listings: dict[Kustomization, Node | None]) -> None:
        source, text = self._workspace.read(ingress.path), text_for(ingress, objects)
        if not self._workspace.is_folder(ingress.path.parent):
            newline = newline_of(source.text)
            as_json = "".join(json.dumps(each, indent=2) + "\n" for each in objects).replace("\n", newline)
            self._appended[ingress.path].append(
                as_json if source.text.lstrip().startswith("{") else f"---{newline}{text}"
            )
            return
        folder = self._given[ingress.overlay.kustomization.origin.path].parent if ingress.overlay else None
        path, changes = self._workspace.new_files.place(
            f"{ingress.written_name}-httproute", ingress.path, source.encoded(text), folder
        )
        roots = {}
        for owner, after in listings.items():
            roots[owner] = with_resource(self._roots.get(owner, owner.root), path.name, text_at(after))
            written(owner.origin.document, roots[owner])
        self._roots |= roots
        self._new += changes

    def changes(self) -> list[Change]:
        changes = list(self._new)
        for owner, root in self._roots.items():
            source, document = self._workspace.read(self._given[owner.origin.path]), owner.origin.document
            edit = Edit(document.start, document.start + len(document.text), written(document, root))
            changes += source.change(apply_edits(source.text, [edit]))
        for path, texts in self._appended.items():
            source = self._workspace.read(path)
            newline = newline_of(source.text)
            changes += source.change("".join((source.text.removesuffix(newline) + newline, *texts)))
        return changes
