"""Converts the blocks of a kubernetes_ingress to those of a kubernetes_ingress_v1."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kubefix.hosts.terraform.configuration import Configuration, Item
from kubefix.hosts.terraform.expressions import Expression, Resolver
from kubefix.syntax.code.blocks import HclBlock
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, apply_edits, indentation, line_start, next_line

TYPE = "kubernetes_ingress"
_NAME, _PORT = "service_name", "service_port"
_INDEX = r"(?:\[[^\]]*\]|\.\d+|\.\*)"
_SERVICE_PORT = re.compile(rf"(?:data\.)?kubernetes_service\w*\..*\.spec{_INDEX}\.port{_INDEX}\.(port|node_port|name)")


def block_edits(configuration: Configuration, item: Item) -> Iterator[Edit]:
    """Raises `Unwritable`."""
    text = item.file.text
    for lifecycle in item.block.inner("lifecycle"):
        if re.search(r"\bbackend\b", text[slice(*lifecycle.span)]):
            raise Unwritable("its lifecycle names a backend")
    for spec in item.block.bodies("spec"):
        for block in (each for each in spec.blocks if each.name == "backend"):
            start = text.index("backend", block.span[0])
            yield Edit(start, start + len("backend"), "default_backend")
            if block.type == "dynamic" and "iterator" not in block.attributes:  # it was named after the block
                inner = [each.name[0] for each in block.attributes.values()]
                below = next_line(text, block.span[0])
                yield Edit(below, below, f"{indentation(text, min(inner, default=below))}iterator = backend\n")
        for backend in (*spec.bodies("backend"), *spec.bodies("rule", "http", "path", "backend")):
            yield _backend(configuration, item, backend)


def attributes_read(steps: str) -> str | None:
    """What a reference reads in the new type. None for a port, which is a number or a name there."""
    steps = re.sub(rf"(\.spec{_INDEX})\.backend\b", r"\1.default_backend", steps)
    steps = re.sub(r"\A\.load_balancer_ingress\b", ".status[0].load_balancer[0].ingress", steps)  # of provider 1
    return None if _PORT in steps else steps.replace(f".{_NAME}", ".service[0].name")


def _backend(configuration: Configuration, item: Item, backend: HclBlock) -> Edit:
    """Each line keeps its comment, and moves into `service` or its `port`."""
    text = item.file.text
    if backend.attributes.keys() != {_NAME, _PORT} or backend.blocks:
        raise Unwritable(f"a backend needs a {_NAME} and a {_PORT}, and nothing else")
    name, port = backend.attributes[_NAME], backend.attributes[_PORT]
    start, end = next_line(text, backend.span[0]), line_start(text, backend.span[1] - 1)
    if min(name.name[0], port.name[0]) < start or max(name.value[1], port.value[1]) > end or "<<" in text[start:end]:
        raise Unwritable("a backend shares a line with its braces, or holds a heredoc")
    indent = indentation(text, name.name[0])
    step = indent.removeprefix(indentation(text, backend.span[0])) or "  "
    first, last = line_start(text, port.name[0]), next_line(text, port.value[1])
    fields = _port_fields(configuration, item, text[slice(*port.value)])
    lines = f"\n{indent}".join(fields)
    inside = _indented(text[first : port.name[0]] + lines + text[port.value[1] : last], step)
    new_port = f"{indent}port {{\n{inside}{indent}}}\n"
    edits = (Edit(name.name[0], name.value[0], "name = "), Edit(first, last, new_port))
    body = apply_edits(text[start:end], (Edit(edit.start - start, edit.end - start, edit.text) for edit in edits))
    return Edit(start, end, f"{indent}service {{\n{_indented(body, step)}{indent}}}\n")


def _indented(lines: str, step: str) -> str:
    return re.sub(r"(?m)^([ \t]*)(?=\S)", rf"\1{step}", lines)


def _port_fields(configuration: Configuration, item: Item, value: str) -> list[str]:
    """The old type takes digits as a number and all else as a name. Where that is open, Terraform decides alike."""
    instances = configuration.instances_of(item.file.folder)
    kinds = {_port_kind(configuration, Expression(value, item, instance, (0, 0))) for instance in instances}
    if _variable_type(configuration, item, value) == "number" or kinds == {"number"}:
        return ["number = " + re.sub(r'\A"(\d+)"\Z', r"\1", value)]
    if kinds == {"name"}:
        return [f"name = {value}"]
    return [f"number = try(tonumber({value}), null)", f"name   = can(tonumber({value})) ? null : {value}"]


def _port_kind(configuration: Configuration, expression: Expression) -> str:
    source = Resolver(configuration).source(expression)
    if of_service := _SERVICE_PORT.fullmatch(source.text):
        return "name" if of_service[1] == "name" else "number"
    if re.fullmatch(r'\d+|"\d+"', source.text) or _variable_type(configuration, source.item, source.text) == "number":
        return "number"
    return "name" if re.fullmatch(r'"\d*[A-Za-z][^"]*"', source.text) else ""


def _variable_type(configuration: Configuration, user: Item, text: str) -> str:
    for file, block in configuration.items(user.file.folder, "variable") if text.startswith("var.") else ():
        if block.address == f"variable.{text.removeprefix('var.')}" and "type" in block.attributes:
            return file.text[slice(*block.attributes["type"].value)].strip('"')
    return ""
