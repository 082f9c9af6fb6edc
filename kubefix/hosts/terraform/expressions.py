"""Follows a Terraform expression through locals, variables and modules, as far as text alone allows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

from kubefix.hosts.code.patterns import ANY, SEGMENT, from_glob
from kubefix.hosts.terraform.configuration import Configuration, Instance, Item
from kubefix.syntax.braces import Span

_REFERENCE = re.compile(r"\b(?:(?:local|var|data\.[\w-]+)\.[\w-]+|module\.[\w-]+(?:\[[^\]]*\])?\.[\w-]+)")
_OBJECT_NAME = re.compile(r"((?:data\.)?kubernetes_\w+\.([\w-]+))\.metadata(?:\.0|\[0\])\.(name|namespace)")
_LOOP = r"\bfor\s+(?:\w+\s*,\s*)?{0}\s*(?:,\s*\w+)?\s+in\s"
_SAME_STRINGS = {"toset", "tolist", "tomap", "sort", "concat", "flatten", "distinct", "compact", "setunion", "merge"}
_SAME_STRINGS |= {"abspath", "pathexpand", "try", "coalesce", "keys", "values"}
_MOST_STRINGS, _MOST_DEPTH = 500, 30


class Expression(NamedTuple):
    text: str
    item: Item  # the block that holds it
    instance: Instance
    span: Span  # of the block or the argument that holds it

    def part(self, text: str) -> Expression:
        return self._replace(text=text.strip())

    def attribute(self, name: str) -> list[Expression]:
        """An argument of its block, if that has it."""
        given = self.item.block.attributes.get(name)
        return [self.part(_text(self.item, *given.value))._replace(span=given.value)] if given else []


def whole(item: Item, instance: Instance) -> Expression:
    return Expression(_text(item, *item.block.span), item, instance, item.block.span)


def _text(item: Item, start: int, end: int) -> str:
    """Without comments, and as HCL spells it."""
    text, code = item.file.text[start:end], item.file.code
    if item.file.is_json:
        return text.replace('\\"', '"')
    marks = r"#.*|//.*|/\*[\s\S]*?\*/"
    return re.sub(marks, lambda mark: "" if code and code.is_comment(start + mark.start()) else mark[0], text)


def split(text: str, separators: str) -> list[str]:
    """At the separators outside brackets and strings, up to the first bracket that closes what never opened."""
    parts, inside, start, index = [], [""], 0, 0
    while index < len(text):
        letter = text[index]
        if inside[-1] == '"':
            if letter == '"':
                inside.pop()
            elif text.startswith("${", index):
                inside.append("{")
            index += letter == "\\" or (inside[-1] == "{" and letter == "$")
        elif letter in '"([{':
            inside.append(letter)
        elif letter in ")]}":
            if not inside.pop():
                break
        elif letter in separators and not inside[-1]:
            parts.append(text[start:index])
            start = index + 1
        index += 1
    return [*parts, text[start:index]]


@dataclass
class Resolver:
    configuration: Configuration
    _strings: dict[Expression, list[str]] = field(default_factory=dict)
    _depth: int = 0

    def reach(self, *starts: Expression) -> list[Expression]:
        """With all that they read, directly or not."""
        found = list(starts)
        seen = set(found)
        for each in found:
            for name in dict.fromkeys(_REFERENCE.findall(each.text)):
                found += (new := [other for other in self._defined(name, each.instance) if other not in seen])
                seen.update(new)
        return found

    def text_of(self, *starts: Expression) -> str:
        return "\n".join(each.text for each in self.reach(*starts))

    def source(self, expression: Expression) -> Expression:
        """What a local, a module's argument or the name of another resource stands for. Otherwise the same."""
        for _ in range(_MOST_DEPTH):
            text, instance = re.sub(r'\A"\$\{([^{}]*)\}"\Z', r"\1", expression.text), expression.instance
            found: list[Expression] = []
            if re.fullmatch(r"local\.[\w-]+" + r"|var\.[\w-]+" * bool(instance.calls), text):
                found = list(self._defined(text, instance))
            elif name := _OBJECT_NAME.fullmatch(
                re.sub(r"\A(kubernetes_namespace\w*\.[\w-]+)\.id\Z", r"\1.metadata.0.name", text)
            ):
                items = (i for i in self.configuration.items(instance.folder, name[2]) if i.block.address == name[1])
                inner = (Item(file, each) for file, block in items for each in block.inner("metadata"))
                found = [value for item in inner for value in whole(item, instance).attribute(name[3])]
            if len(found) != 1:
                return expression.part(text)
            expression = found[0]
        return expression

    def literal(self, expression: Expression, depth: int = 0) -> str | None:
        """The one string that it certainly gives. A root's variable may be set to anything."""
        expression = self.source(expression)
        if depth > 5 or not re.fullmatch(r'"(?:[\w./:-]|\$\{[^{}"]*\})*"', expression.text):
            return None
        parts = re.split(r"\$\{([^{}]*)\}", expression.text[1:-1])
        values = [self.literal(expression.part(part), depth + 1) if i % 2 else part for i, part in enumerate(parts)]
        return None if None in values else "".join(filter(None, values))

    def _defined(self, name: str, instance: Instance) -> Iterator[Expression]:
        space, first, *rest = re.sub(r"\[.*\]", "", name).split(".")
        configuration = self.configuration
        if space == "var" and instance.calls and first in instance.calls[-1].block.attributes:
            call = instance.calls[-1]
            caller = whole(call, Instance(instance.root, instance.calls[:-1], call.file.folder))
            yield from caller.attribute(first)
            yield from caller.attribute("for_each") if "each." in call.text else ()
            return
        if space == "module":
            for call, folder in configuration.calls(instance.folder):
                if call.block.labels == (first,) and call not in instance.calls:
                    yield from self._defined(
                        f"output.{rest[0]}", Instance(instance.root, (*instance.calls, call), folder)
                    )
            return
        wanted = {"local": "locals", "var": f"variable.{first}"}.get(space, name)
        argument = {"local": first, "var": "default", "output": "value"}.get(space)
        for item in configuration.items(instance.folder, first):
            if item.block.address == wanted:
                yield from (
                    Expression("", item, instance, (0, 0)).attribute(argument) if argument else [whole(item, instance)]
                )

    def strings(self, expression: Expression) -> list[str]:
        """Each string that it may give or hold, with wildcards for what is unknown."""
        if expression not in self._strings and self._depth < _MOST_DEPTH:
            self._strings[expression] = [ANY]  # for one that refers to itself
            self._depth += 1
            found = list(islice(self._evaluate(expression), _MOST_STRINGS + 1))
            self._strings[expression] = list(dict.fromkeys(found)) if len(found) <= _MOST_STRINGS else [ANY]
            self._depth -= 1
        return self._strings.get(expression, [ANY])

    def _all(self, expression: Expression, texts: list[str]) -> list[str]:
        return [string for text in texts if text.strip() for string in self.strings(expression.part(text))]

    def _evaluate(self, expression: Expression) -> Iterator[str]:
        text = expression.text
        if len(branches := split(text, "?")) > 1:
            yield from self._all(expression, split("?".join(branches[1:]), ":"))
        elif text.startswith('"'):
            yield from map("".join, product(*self._pieces(expression, text[1:-1])))
        elif re.match(r"[\[{]\s*for\s", text):
            yield from self._all(expression, split(re.split(r"\sif\s", ":".join(split(text[1:], ":")[1:]))[0], "=>"))
        elif text.startswith(("[", "(")):
            yield from self._all(expression, split(text[1:], ","))
        elif text.startswith("{"):
            for key, *values in (split(entry, "=:") for entry in split(text[1:], ",\n") if entry.strip()):
                yield from (key.strip().strip('"'), *self._all(expression, values))
        elif call := re.match(r"(\w+)\(", text):
            yield from self._call(expression, call[1], split(text[call.end() :], ","))
        else:
            yield from self._named(expression) or [ANY]

    def _pieces(self, expression: Expression, body: str) -> Iterator[list[str]]:
        while "${" in body:
            literal, _, body = body.partition("${")
            inner = split(body, "")[0]
            yield from ([literal], self.strings(expression.part(inner)))
            body = body[len(inner) + 1 :]
        yield [body]

    def _call(self, expression: Expression, name: str, arguments: list[str]) -> Iterator[str]:
        values = [self._all(expression, [argument]) for argument in arguments]
        if name == "fileset":
            yield from (from_glob(glob) for globs in values[1:] for glob in globs)
        elif name == "format" and all(values):
            for form, *fills in product(*values):
                literals = re.split(r"%[svd]", form)
                yield "".join(literal + fill for literal, fill in zip(literals, [*fills, ""], strict=False))
        elif name == "join" and len(arguments) == 2 and arguments[1].strip().startswith("["):
            items = (self._all(expression, [item]) for item in split(arguments[1].strip()[1:], ","))
            yield from (glue.join(parts) for glue, *parts in product(values[0], *filter(None, items)))
        elif name in ("element", "lookup"):
            yield from self._all(expression, arguments[::2])
        else:
            yield from self._all(expression, arguments) if name in _SAME_STRINGS else [ANY]

    def _named(self, expression: Expression) -> list[str]:
        text, instance = expression.text, expression.instance
        if text.startswith("path."):
            return [str(instance.folder if text == "path.module" else instance.root)]
        if text.startswith("each."):
            sources = expression.attribute("for_each")
        elif (name := _REFERENCE.match(text)) is None:
            block, word = whole(expression.item, instance).text, re.split(r"\W", text)[0]
            loops = re.finditer(_LOOP.format(word), block) if word else ()
            sources = [expression.part(split(block[loop.end() :], ":")[0]) for loop in loops]
        elif text.startswith("data."):
            patterns = (glob for data in self._defined(name[0], instance) for glob in data.attribute("pattern"))
            return [from_glob(glob) for pattern in patterns for glob in self.strings(pattern)]
        else:
            sources = list(self._defined(name[0], instance))
        found = [string for source in sources for string in self.strings(source)]
        # A root's variable may be set to something other than its default.
        return [*found, SEGMENT] if found and text.startswith("var.") and not instance.calls else found
