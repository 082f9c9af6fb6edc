"""The manifest files that Terraform reads into its resources."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.hosts.code import is_terraform
from kubefix.hosts.code.loaders import reliance
from kubefix.hosts.code.patterns import ANY, Files, from_glob, shown
from kubefix.hosts.kustomize.lookup import NAMES
from kubefix.hosts.terraform import state
from kubefix.hosts.terraform.configuration import Configuration, Item, connected, read_only
from kubefix.hosts.terraform.expressions import Expression, Resolver, split, whole
from kubefix.tree.nodes import Mapping
from kubefix.workspace.workspace import Workspace

_READS = re.compile(r"\b(?:file|templatefile|filebase64)\(")
_HINTS = ("_manifest", state.KUSTOMIZATION_RESOURCE, "module", "output")
# The arguments of data sources that name files, with what stands for the files under such a path.
_KUSTOMIZE = ("", *NAMES)
_SOURCES: dict[str, dict[str, tuple[str, ...]]] = {
    "kubectl_path_documents": {"pattern": ("",)},
    "kubectl_kustomize_documents": {"target": _KUSTOMIZE},
    "kustomization": {"path": _KUSTOMIZE},
    "kustomization_build": {"path": _KUSTOMIZE},
    "kustomization_overlay": {"resources": _KUSTOMIZE, "components": _KUSTOMIZE},
    "helm_template": {"chart": (ANY,)},
    "local_file": {"filename": ("",)},
    "local_sensitive_file": {"filename": ("",)},
}


@dataclass(frozen=True, eq=False)
class TerraformConsumer:
    """Or a module or an output, from which one may be made."""

    address: str
    item: Item
    text: str  # with all that it reads
    keys: str  # its for_each, with all that it reads

    @property
    def _lead(self) -> str:
        return f"{shown(self.item.file.source.path)} reads this file into {self.address}."

    def caveat(self, old: Mapping, new: Mapping, route: Route) -> Remark | None:
        block = self.item.block
        if block.type != "resource":
            caveat = state.module_caveat(self.address if block.type == "module" else "a caller", old, route)
        elif state.is_replaced(self.item.text, self.keys):
            caveat = state.replacement_caveat(self.address, block, old, route, self.keys)
        else:
            return reliance(self.address, self.text, old, new, route)
        return replace(caveat, message=f"{self._lead} {caveat.message}")

    def loss(self) -> Remark | None:
        block = self.item.block
        step = f"run `{state.removal(block, self.address if block.type == 'resource' else 'ADDRESS')}`"
        return Remark("", Safety.MANUAL, f"{self._lead} Terraform would destroy an object that leaves it.", step)


def terraform_loads(workspace: Workspace, files: Files) -> Iterator[tuple[Path, TerraformConsumer]]:
    for paths in connected(workspace, list(filter(is_terraform, files.paths))):
        configuration = Configuration(workspace, list(read_only(workspace, paths)))
        if not any(file.has("file(", "filebase64(", *_SOURCES) for file in configuration.files):
            continue
        resolver = Resolver(configuration)
        for instance in configuration.instances:
            local = [call for call, _ in configuration.calls(instance.folder)]
            for item in configuration.items(instance.folder, *_HINTS):
                leaves = item not in local if item.block.type == "module" else not instance.calls
                if item.block.is_resource(*state.OBJECT_TYPES) or (item.block.type in ("module", "output") and leaves):
                    yield from _loads(resolver, whole(item, instance), files)


def _loads(resolver: Resolver, start: Expression, files: Files) -> Iterator[tuple[Path, TerraformConsumer]]:
    text, keys = resolver.text_of(start), resolver.text_of(*start.attribute("for_each"))
    resource = TerraformConsumer(start.instance.address(start.item.block), start.item, text, keys)
    for expression in resolver.reach(start):
        for pattern in dict.fromkeys((*files_read(resolver, expression), *_data_sources(resolver, expression))):
            # A relative path starts from the root. A module whose caller is elsewhere is its own root.
            yield from ((path, resource) for path in files.fitting(expression.instance.root / pattern))


def files_read(resolver: Resolver, expression: Expression) -> Iterator[str]:
    for call in _READS.finditer(expression.text):
        yield from resolver.strings(expression.part(split(expression.text[call.end() :], ",")[0]))


def _data_sources(resolver: Resolver, expression: Expression) -> Iterator[str]:
    block = expression.item.block
    for name, endings in _SOURCES.get(block.labels[0], {}).items() if block.type == "data" and block.labels else ():
        for path in (path for argument in expression.attribute(name) for path in resolver.strings(argument)):
            yield from (f"{from_glob(path) if name == 'pattern' else path}/{ending}" for ending in endings)
