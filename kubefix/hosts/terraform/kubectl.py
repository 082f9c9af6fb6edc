"""Turns a kubernetes_manifest into a kubectl_manifest that waits for its CRD."""

from __future__ import annotations

import re
from itertools import chain

from kubefix.hosts.terraform.configuration import Configuration, File, Item
from kubefix.hosts.terraform.crd_order import CrdDependency
from kubefix.hosts.terraform.references import Edits, check_editable, new_texts, traversals
from kubefix.hosts.terraform.state import KUBECTL_MANIFEST, KUBERNETES_MANIFEST
from kubefix.syntax.code.blocks import HclBlock
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, indentation, line_start, next_line

_SOURCE = "gavinbunney/kubectl"
_CARRIED_OVER = {"manifest", "count", "for_each", "depends_on", "lifecycle"}
# What a reference may read, and what kubectl_manifest calls it.
_ATTRIBUTES = {
    "metadata.name": "name",
    "metadata.namespace": "namespace",
    "metadata.uid": "uid",
    "kind": "kind",
    "apiVersion": "api_version",
}


def converted(configuration: Configuration, waits: list[CrdDependency]) -> dict[File, str]:
    """The new text of each file that changes. Raises `Unwritable`."""
    item = waits[0].item
    orders = (edit for wait in waits for edit in _order(configuration, wait))
    texts = new_texts(chain(_resource(item), orders, _references(configuration, item), _provider(configuration, item)))
    for file in texts:
        check_editable(file)
    return texts


def _resource(item: Item) -> Edits:
    file, block = item
    for name in sorted({*block.attributes, *(inner.type for inner in block.blocks)} - _CARRIED_OVER):
        raise Unwritable(f"{KUBECTL_MANIFEST} has no exact match for `{name}`")
    if any("ignore_changes" in inner.attributes for inner in block.blocks) or "manifest" not in block.attributes:
        raise Unwritable(f"{KUBECTL_MANIFEST} has no exact match for its arguments")
    start = file.text.index(KUBERNETES_MANIFEST, block.span[0]) if not file.is_json else block.span[0]
    key, (first, last), _ = block.attributes["manifest"]
    yield file, Edit(start, start + len(KUBERNETES_MANIFEST), KUBECTL_MANIFEST)
    yield file, Edit(*key, "yaml_body")
    yield file, Edit(first, first, "yamlencode(")
    yield file, Edit(last, last, ")")


def _order(configuration: Configuration, wait: CrdDependency) -> Edits:
    """The dependency goes into the innermost module that holds both ends."""
    waiting, awaited = (*wait.instance.calls, wait.item), (*wait.installer.instance.calls, wait.installer.item)
    depth = next(index for index, pair in enumerate(zip(waiting, awaited, strict=False)) if pair[0] != pair[1])
    (file, block), address = waiting[depth], awaited[depth].block.address
    for folder in (each.file.folder for each in waiting[depth + 1 :]):
        if any(item.block.type == "provider" for item in configuration.items(folder, "provider")):
            raise Unwritable(f"{block.address} configures a provider of its own, so it takes no depends_on")
    if _mentions(awaited[depth].text, block.address):
        raise Unwritable(f"{address} itself depends on {block.address}")
    if "depends_on" not in block.attributes:
        yield file, _appended(file, block, f"depends_on = [{address}]", is_apart=True)
    elif not _mentions(file.text[slice(*block.attributes["depends_on"].value)], address):
        start, end = block.attributes["depends_on"].value
        first = re.compile(r"\[(?:[ \t]*\r?\n([ \t]*))?").match(file.text, start, end)
        if first is None or file.text[first.end()] == "]":
            yield file, Edit(start, end, f"[{address}]")
        else:
            gap = " " if first[1] is None else f"\n{first[1]}"
            yield file, Edit(first.end(), first.end(), f"{address},{gap}")


def _mentions(text: str, address: str) -> bool:
    return re.search(rf"(?<![\w.-]){re.escape(address)}(?![\w-])", text) is not None


def _appended(file: File, block: HclBlock, lines: str, is_apart: bool = False) -> Edit:
    """Adds lines at the end of a block."""
    text, closing = file.text, block.span[1] - 1
    outer, start = indentation(text, block.span[0]), line_start(text, closing)
    inner = [each.name[0] for each in block.attributes.values()] + [each.span[0] for each in block.blocks]
    if text[start:closing].strip() and inner:
        raise Unwritable(f"{block.address} is written on one line")
    indent = indentation(text, inner[0]) if inner else outer + "  "
    body = "\n" * (is_apart and bool(inner)) + "".join(indent + line + "\n" for line in lines.split("\n"))
    return Edit(closing, closing, f"\n{body}{outer}") if text[start:closing].strip() else Edit(start, start, body)


def _references(configuration: Configuration, item: Item) -> Edits:
    for found in traversals(configuration, item):
        _, key, steps = found.match.groups("")
        holder, _, path = re.sub(r'\["([^"]*)"\]', r".\1", steps).removeprefix(".").partition(".")
        if not found.is_dependency and (holder not in ("manifest", "object") or path not in _ATTRIBUTES):
            raise Unwritable(f"{found.place} reads something of it that {KUBECTL_MANIFEST} lacks")
        attribute = "" if found.is_dependency else f".{_ATTRIBUTES[path]}"
        yield found.file, Edit(*found.match.span(), f"{KUBECTL_MANIFEST}.{item.block.labels[1]}{key}{attribute}")
    others = configuration.resources(item.file.folder, KUBECTL_MANIFEST)
    if any(each.block.labels[1] == item.block.labels[1] for each in others):
        raise Unwritable(f"a {KUBECTL_MANIFEST} of that name exists already")


def _provider(configuration: Configuration, item: Item) -> Edits:
    """Every module names its own providers, and the root must know this one to configure it."""
    roots = [instance.root for instance in configuration.instances_of(item.file.folder)]
    texts = (file.text for instance in configuration.instances for file in configuration.module(instance.folder))
    chosen = next((found[1] for text in texts if (found := re.search(r'"([\w./-]+/kubectl)"', text))), _SOURCE)
    entry = f'kubectl = {{\n  source = "{chosen}"\n}}'
    for folder in dict.fromkeys((item.file.folder, *roots)):
        settings = [each for each in configuration.items(folder, "terraform") if each.block.type == "terraform"]
        lists = [Item(f, inner) for f, block in settings for inner in block.inner("required_providers")]
        section = "required_providers {\n  " + entry.replace("\n", "\n  ") + "\n}"
        if any("kubectl" in each.block.attributes for each in lists):
            continue
        if lists or settings:
            file, block = (lists or settings)[0]
            yield file, _appended(file, block, entry if lists else section, is_apart=not lists)
        else:
            file = item.file if folder == item.file.folder else configuration.module(folder)[0]
            start = _top(file)
            yield file, Edit(start, start, "terraform {\n  " + section.replace("\n", "\n  ") + "\n}\n\n")


def _top(file: File) -> int:
    """Where a new first block goes: below the file's header, and above the comments of the old first one."""
    first = file.code.blocks[0].span[0] if file.code and file.code.blocks else 0
    blank = [match.start() for match in re.finditer(r"\n[ \t\r]*\n", file.text[:first])]
    is_outside = blank and file.code and not file.code.is_comment(blank[-1])
    return next_line(file.text, blank[-1] + 1) if is_outside else 0
