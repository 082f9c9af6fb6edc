"""Finds the code that a part of a Go template draws on, in any branch."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kubefix.syntax.template.structure import Block, Template

INCLUDED = re.compile(r'\b(?:include|template)\s+"([^"]+)"')
_VARIABLE = re.compile(r"\$\w+")


class Code(NamedTuple):
    template: Template
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.template.text[self.start : self.end]


def origins(code: Code, definitions: Mapping[str, tuple[Template, Block]]) -> list[Code]:
    """The code itself, the assignments to its variables and the named templates that it includes, and so on."""
    found, seen = [code], {code}
    for each in found:  # grows
        variables = set(_VARIABLE.findall(each.text))
        actions = (action for action in each.template.actions if variables and action.code.startswith("$"))
        more = [Code(each.template, a.start, a.end) for a in actions if re.split(r"[\s:=,]", a.code)[0] in variables]
        named = (definitions[name] for name in INCLUDED.findall(each.text) if name in definitions)
        more += (Code(template, block.start, block.end) for template, block in named)
        found += (new for new in dict.fromkeys(more) if new not in seen)
        seen.update(more)
    return found
