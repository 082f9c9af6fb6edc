"""A port that is a number or a name, which the new APIs keep in two fields."""

from __future__ import annotations

import re

from kubefix.syntax.code.parsed import ParsedCode
from kubefix.tree.nodes import Opaque, Scalar

NUMBER, NAME = Scalar(1), Scalar("port")  # samples that stand for any value of their type
WRAPPED = re.compile(r"(?s)[\w.]*\bIntOrString\.from_?([nN]umber|[sS]tring)\(\s*(?:value\s*=\s*)?(.*?),?\s*\)")
_OF_SERVICE = re.compile(r"[\w.?!]+\.ports[?!.]*\[\w+\][?!]?\.(port|name|containerPort|container_port)")
_TO_NUMBER = re.compile(
    r"(?:parseInt|Number|int|[\w.]+\.(?:(?:require|get)(?:Number|_int)))\([^()]*\)(?: (?:\|\||\?\?|or) \d+)?"
)
_IMPORT = re.compile(r"""(\w+)\s*(?:from\s*|=\s*require\()["']@pulumi/pulumi["']|^import (pulumi)[ \t\r]*$""", re.M)


def port_sample(code: ParsedCode, port: Opaque) -> Scalar | None:
    """Where the text shows the type."""
    if wrapped := WRAPPED.fullmatch(port.text):
        return NUMBER if wrapped[1].lower() == "number" else NAME
    if of_service := _OF_SERVICE.fullmatch(port.text):
        return NAME if of_service[1] == "name" else NUMBER
    bindings = code.bindings_at(port.text, port.start)
    if _TO_NUMBER.fullmatch(code.source(bindings[0].value) if len(bindings) == 1 and bindings[0].value else port.text):
        return NUMBER
    if re.fullmatch(r"`[^`]*`|f\"[^\"]*\"|f'[^']*'", port.text):
        return NAME
    declared = re.compile(
        rf"[(,]\s*{re.escape(port.text)}\??\s*:\s*(?:pulumi\.Input[<\[])?(number|int|str)(?:ing)?[>\]]?\s*[,)=]"
    )
    parameter = declared.search(code.text, bindings[0].scope[0], port.start) if len(bindings) == 1 else None
    return (NAME if parameter[1] == "str" else NUMBER) if parameter and bindings[0].scope[0] else None


def pulumi_name(text: str) -> str | None:
    """Under which a program has imported Pulumi's own package."""
    found = _IMPORT.search(text)
    return found[1] or found[2] if found else None


def either(port: str, pulumi: str, is_python: bool) -> str:
    """The expression with which a Pulumi program picks the field once it has the value."""
    if is_python:
        choice = '{"name": port} if isinstance(port, str) else {"number": port}'
        return f"{pulumi}.Output.from_input({port}).apply(lambda port: {choice})"
    return (
        f'{pulumi}.output({port}).apply((port) => (typeof port === "string" ? {{ name: port }} : {{ number: port }}))'
    )
