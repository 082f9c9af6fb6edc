"""Reads a file's documents as kubectl does: as JSON if it starts like it, and else as YAML."""

import re
from collections.abc import Iterator

from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import YamlDocument, read_json, read_yaml
from kubefix.workspace.source import Source

_JSON_START = re.compile(r'\s*\{\s*"')


def read_documents(source: Source) -> Iterator[YamlDocument]:
    if may_be_json(source):
        try:
            return iter(list(read_json(source.text)))
        except ParseError:
            if source.path.suffix.lower() == ".json" and re.match(r"\s*[{\[]", source.text):
                raise
    return read_yaml(source.text)


def may_be_json(source: Source) -> bool:
    return _JSON_START.match(source.text) is not None or source.path.name.lower().endswith(".json")
