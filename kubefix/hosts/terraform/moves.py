"""Gives a resource a new address, with the `removed` and `import` blocks that keep its object."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kubefix.hosts.terraform import ingress
from kubefix.hosts.terraform.configuration import Configuration, File, Instance, Item
from kubefix.hosts.terraform.references import Edits, check_editable, new_texts, traversals
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, indentation, next_line

_BLOCKS_SINCE = (1, 7)
_HISTORY = ("moved", "removed")  # they name what the state holds, so they keep the old address
_CONSTRAINT = re.compile(r"(~>|[<>!]?=?)\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?")


class Move(NamedTuple):
    item: Item
    labels: tuple[str, str]
    is_forgotten: bool = False  # by a `removed` block
    imports: tuple[tuple[Instance, str], ...] = ()  # each use of the module, and the ID of its object

    @property
    def address(self) -> str:
        return "data." * (self.item.block.type == "data") + ".".join(self.labels)


def planned_move(configuration: Configuration, move: Move, id_in: Callable[[Instance], str | None] | None) -> Move:
    """`id_in` gives the import ID where it is certain. Without it there is nothing to keep. Raises `Unwritable`."""
    item, folder = move.item, move.item.file.folder
    check_editable(item.file)
    same = [each.block.address for each in configuration.items(folder, item.block.labels[1])]
    if move.address in same or same.count(item.block.address) > 1:
        raise Unwritable(f"{move.address} exists already" if move.address in same else "another block overrides it")
    for file, _ in _reference_edits(configuration, move):
        check_editable(file, may_be_json=True)
    list(_block_edits(configuration, move, item))
    instances = configuration.instances_of(folder)
    if id_in is None or not all(_has_state_blocks(configuration, each) for each in instances):
        return move
    imports = tuple((each, id_in(each) or "") for each in instances if _takes_import(configuration, each, item))
    is_certain = len(imports) == len(instances) and all(identifier for _, identifier in imports)
    return move._replace(is_forgotten=True, imports=imports if is_certain else ())


def moved(configuration: Configuration, moves: list[Move]) -> Configuration:
    """The configuration may have been edited since the moves were planned."""
    references = (edit for move in moves for edit in _reference_edits(configuration, move))
    configuration = configuration.tidied(new_texts(references))
    return configuration.tidied(new_texts(edit for move in moves for edit in _edits(configuration, move)))


def _has_state_blocks(configuration: Configuration, instance: Instance) -> bool:
    """Whether each `required_version` on the way allows a release that knows them."""
    folders = {instance.root, instance.folder, *(call.file.folder for call in instance.calls)}
    texts = [
        each.block.text("required_version") for f in folders for each in configuration.items(f, "required_version")
    ]
    texts += re.findall(r"\A[\d.]+", configuration.workspace.text(instance.root / ".terraform-version"))
    for operator, major, minor, patch in _CONSTRAINT.findall(",".join(texts)):
        release = int(major), int(minor or 0)
        if operator == "~>" and not patch:
            release = (release[0], 999) if minor else _BLOCKS_SINCE
        is_below = release < _BLOCKS_SINCE or (operator == "<" and release == _BLOCKS_SINCE and not int(patch or 0))
        if is_below and operator not in (">", ">=", "!="):
            return False
    return True


def _takes_import(configuration: Configuration, instance: Instance, item: Item) -> bool:
    """Only a root module does, and only one that has a single instance of the resource is certain."""
    if any(each.block.attributes.keys() & {"count", "for_each"} for each in (item, *instance.calls)):
        return False
    if any(call.file.is_json or not call.file.is_editable for call in instance.calls[:1]):
        return False
    items = configuration.items(instance.root, "")
    if any(each.block.type == "import" and item.block.address in each.text for each in items):
        return False
    kinds = {
        block.type for _, outer in items for block in (outer, *(outer.blocks if outer.type == "terraform" else ()))
    }
    is_for_callers = "variable" in kinds or instance.root.parent.name in ("module", "modules")
    return bool(kinds & {"provider", "backend", "cloud", "import"}) or not is_for_callers


def _reference_edits(configuration: Configuration, move: Move) -> Edits:
    for found in traversals(configuration, move.item):
        steps = found.match[3]
        new = ingress.attributes_read(steps) if move.item.block.labels[0] == ingress.TYPE else steps
        if new is None or (found.inside == "import" and move.labels[0] == move.item.block.labels[0]):
            raise Unwritable(f"{found.place} reads what the new resource has in another form")
        if found.inside not in _HISTORY:
            yield found.file, Edit(*found.match.span(), f"{move.address}{found.match[2] or ''}{new}")
    for instance in configuration.instances_of(move.item.file.folder):
        for each in configuration.items(instance.root, "import") if instance.calls else ():
            if each.block.type == "import" and re.search(
                rf"\.{re.escape(move.item.block.address)}(?![\w-])", each.text
            ):
                raise Unwritable(f"{each.file.source.path.name} imports it")


def _block_edits(configuration: Configuration, move: Move, item: Item) -> Iterator[Edit]:
    position = item.block.span[0] + len(item.block.type)
    for old, new in zip(item.block.labels, move.labels, strict=True):
        position = item.file.text.index(old, position) + len(old)
        yield Edit(position - len(old), position, new)
    if item.block.labels[0] == ingress.TYPE:
        yield from ingress.block_edits(configuration, item)


def _edits(configuration: Configuration, move: Move) -> Edits:
    item = configuration.current(move.item)
    yield from ((item.file, edit) for edit in _block_edits(configuration, move, item))
    if move.is_forgotten:
        yield _after(
            item, f"removed {{\n\tfrom = {item.block.address}\n\n\tlifecycle {{\n\t\tdestroy = false\n\t}}\n}}"
        )
    for instance, identifier in move.imports:
        address = ".".join((*(call.block.address for call in instance.calls), move.address))
        above = configuration.current(instance.calls[0]) if instance.calls else item
        yield _after(above, f'import {{\n\tto = {address}\n\tid = "{identifier}"\n}}')


def _after(item: Item, block: str) -> tuple[File, Edit]:
    """Adds a block below another. Its tabs become the indentation of that one."""
    text, (start, end) = item.file.text, item.block.span
    step = re.compile(r"\n([ \t]+)\S").search(text, start, end)
    line = text[end : next_line(text, end)].rstrip("\r\n")
    end += 0 if "/*" in line else len(line)
    outer = indentation(text, start)
    return item.file, Edit(
        end, end, "\n\n" + block.replace("\t", (step[1].removeprefix(outer) if step else "") or "  ")
    )
