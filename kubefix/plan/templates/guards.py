"""Renders a document only on clusters that serve it."""

import re

from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.text import Edit, line_start, newline_of, next_line
from kubefix.tree.nodes import Node, text_at

_FIELD = re.compile(r"(?m)^(?!---) *[^\s#]")


def guard(mask: Mask, start: int, end: int, root: Node) -> list[Edit]:
    template = mask.template
    fields = [field.end() - 1 for field in _FIELD.finditer(mask.text, start, end)]
    first, last = fields[0], fields[-1]
    # The guard must hold whole any block that only its first or last line is in.
    outer = [
        [pair for pair in template.around(one) if pair not in template.around(other)]
        for one, other in ((first, last), (last, first))
    ]
    first = outer[0][0][0].start if outer[0] else first
    last = outer[1][0][0].end - 1 if outer[1] else last
    top, bottom = line_start(template.text, first), next_line(template.text, last)
    is_balanced = template.around(top) == template.around(bottom)
    if top < start or bottom > end or not is_balanced:
        raise Unwritable("its lines share a template block with another document")
    newline = newline_of(template.text)
    dollar = "$" * bool(template.scope_at(top))
    api = f"{text_at(root, 'apiVersion')}/{text_at(root, 'kind')}"
    return [
        Edit(top, top, f'{{{{- if {dollar}.Capabilities.APIVersions.Has "{api}" }}}}{newline}'),
        Edit(bottom, bottom, f"{{{{- end }}}}{newline}"),
    ]
