"""Writes plain data in each notation that kubefix reads in code."""

import json
import keyword
import re
from textwrap import indent
from typing import NamedTuple

import yaml


class Notation(NamedTuple):
    scalar: object
    key: object  # gives a key with its separator
    step: str = "  "
    comma: str = ","
    is_multiline: bool = True
    is_call: object = None  # tells which mappings are written as dict(...)

    def __call__(self, data, margin=""):
        if not isinstance(data, dict | list):
            return self.scalar(data)
        inner = margin + self.step
        if isinstance(data, list):
            brackets, comma, parts = "[]", ",", [self(item, inner) for item in data]
        elif self.is_call and self.is_call(data):
            brackets, comma, parts = ("dict(", ")"), ",", [f"{k}={self(v, inner)}" for k, v in data.items()]
        else:
            brackets, comma, parts = "{}", self.comma, [self.key(k) + self(v, inner) for k, v in data.items()]
        if not parts or not self.is_multiline:
            return brackets[0] + ", ".join(parts) + brackets[1]
        return brackets[0] + "".join(f"\n{inner}{part}{comma}" for part in parts) + f"\n{margin}{brackets[1]}"


def untemplated(text):
    return text.replace("${", "$${").replace("%{", "%%{")


def hcl_scalar(value):
    return untemplated(json.dumps(value))


def bare_or_quoted(separator):
    return lambda key: (key if re.fullmatch(r"[A-Za-z]\w*", key) else json.dumps(key)) + separator


def as_yaml(data, margin):
    return indent(yaml.safe_dump(data, sort_keys=False, width=1000), margin)


def are_names(data):
    return all(key.isidentifier() and not keyword.iskeyword(key) for key in data)


def python_string(data, prefix=""):
    text = as_yaml(data, "    ").replace("\\", "\\\\")
    return f'{prefix}"""\n{text.replace("{", "{{").replace("}", "}}") if prefix else text}"""'


def python_call(data):
    arguments = {"api_version" if key == "apiVersion" else key: value for key, value in data.items()}
    return "Thing(\n    'id',\n" + "".join(f"    {k}={python(v, '    ')},\n" for k, v in arguments.items()) + ")"


python = Notation(repr, lambda key: f"{key!r}: ", "    ")
javascript = Notation(json.dumps, bare_or_quoted(": "))
hcl = Notation(hcl_scalar, bare_or_quoted(" = "), comma="")

PYTHON = {
    "dict": python,
    "line": python._replace(is_multiline=False),
    "dict_call": python._replace(is_call=are_names),
    "keywords": python_call,
    "string": python_string,
    "f_string": lambda data: python_string(data, "f"),
    "joined": lambda data: "(" + "".join(f"\n    {line!r}" for line in as_yaml(data, "").splitlines(True)) + "\n)",
}
JAVASCRIPT = {
    "object": javascript,
    "line": javascript._replace(is_multiline=False),
    "json": lambda data: json.dumps(data, indent=4),
    "template": lambda data: "`\n" + re.sub(r"[\\`]|\$\{", r"\\\g<0>", as_yaml(data, "  ")) + "`",
}
HCL = {
    "object": hcl,
    "line": hcl._replace(is_multiline=False),
    "yamlencode": lambda data: f"yamlencode({hcl(data)})",
    "jsonencode": lambda data: f"jsonencode({hcl._replace(key=lambda key: json.dumps(key) + ' : ', comma=',')(data)})",
    "heredoc": lambda data: f"<<-YAML\n{untemplated(as_yaml(data, '    '))}  YAML",
}
TERRAFORM_JSON = {
    "object": lambda data: untemplated(json.dumps(data, indent=2)),
    "string": lambda data: hcl_scalar(as_yaml(data, "")),
}
