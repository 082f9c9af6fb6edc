"""Plain data as YAML, for text that has no layout to keep."""

import io
from typing import Any


def to_yaml(data: Any) -> str:
    """Block style, in the data's own order, with no line end after the last line."""
    from ruamel.yaml import YAML

    yaml: Any = YAML(typ="safe", pure=True)  # the C emitter ignores the version
    yaml.version = (1, 1)  # as Kubernetes reads it, so that a string such as "on" keeps its quotes
    yaml.default_flow_style = yaml.sort_base_mapping_type_on_output = False
    yaml.allow_unicode, yaml.width = True, 2**30
    yaml.representer.ignore_aliases = lambda _: True
    text = io.StringIO()
    yaml.dump(data, text)
    return text.getvalue().partition("---")[2][1:].removesuffix("\n").removesuffix("\n...")
