"""Finds the chart versions that `helm_release` resources pin."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kubefix.catalog.installed.pins import chart_pin
from kubefix.catalog.installed.signs import Pin, Via
from kubefix.syntax.code.blocks import Attribute, HclBlock
from kubefix.syntax.code.hcl import Hcl
from kubefix.syntax.document import ParseError
from kubefix.workspace.workspace import Workspace

_Value = tuple[str, str, int]  # with its file and line


def terraform_pins(workspace: Workspace, folder: Path) -> Iterator[Pin]:
    """A variable stands for each value that the folder's `.tfvars` files give it, or else for its default."""
    blocks = [(path, text, block) for path in workspace.children(folder) for text, block in _blocks(workspace, path)]
    values: dict[str, list[_Value]] = {}
    given: dict[str, list[_Value]] = {}
    for path, text, block in blocks:
        for name, attribute in block.attributes.items():
            if path.suffix == ".tfvars":
                given.setdefault(f"var.{name}", []).append(_value(path, text, attribute))
            elif block.type == "locals":
                values[f"local.{name}"] = [_value(path, text, attribute)]
            elif block.type == "variable" and name == "default" and block.labels:
                values[f"var.{block.labels[0]}"] = [_value(path, text, attribute)]
    values |= given

    def resolved(value: _Value) -> list[_Value]:
        return [last for each in values.get(value[0], [value]) for last in values.get(each[0], [each])]

    for path, text, block in blocks:
        if block.is_resource("helm_release") and {"chart", "version"} <= block.attributes.keys():
            found = {name: resolved(_value(path, text, each)) for name, each in block.attributes.items()}
            repository = found["repository"][0][0] if "repository" in found else ""
            for version, file, line in found["version"]:
                if version != "null":
                    yield from chart_pin(Pin(Via.CHART, found["chart"][0][0], version, file, line, repository))


def _blocks(workspace: Workspace, path: Path) -> Iterator[tuple[str, HclBlock]]:
    if path.suffix in (".tf", ".tofu", ".tfvars"):
        text = workspace.text(path, follows_link=False)
        # Only a block has attributes. This one adds a line.
        text = f"locals {{\n{text}\n}}\n" if path.suffix == ".tfvars" else text
        with suppress(ParseError):
            yield from ((text, block) for block in Hcl(text).blocks)


def _value(path: Path, text: str, attribute: Attribute) -> _Value:
    start, end = attribute.value
    line = text.count("\n", 0, start) + (path.suffix != ".tfvars")
    return text[start:end] if attribute.text is None else attribute.text, path.as_posix(), line
