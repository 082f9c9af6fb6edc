"""How Python code spells the names of Kubernetes."""

import re

# A model of the Kubernetes client: an optional group, the version, and the rest.
MODEL_CLASS = re.compile(r"((?:[A-Z][a-z]+)*?)(V\d+(?:(?:alpha|beta)\d+)?)((?!Api$)[A-Z]\w*)")


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda match: match[1].upper(), name)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
