"""Renders a document only on clusters that serve it."""

import re

from kubefix.catalog.apis import Release
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.structure import Block, Template
from kubefix.syntax.text import Edit, line_start, next_line

_FIELD = re.compile(r"(?m)^(?!---) *[^\s#]")


def guard(mask: Mask, start: int, end: int, last_release: Release) -> list[Edit]:
    """Tests the version, since `helm template` knows no cluster's kinds. `-0` admits a suffix such as `-eks-1`."""
    template = mask.template
    fields = [field.end() - 1 for field in _FIELD.finditer(mask.text, start, end)]
    first, last = fields[0], fields[-1]
    # The guard must hold whole any block that only its first or last line is in.
    opening, closing = _block_around_only(template, first, last), _block_around_only(template, last, first)
    top = line_start(template.text, opening.start if opening else first)
    bottom = next_line(template.text, closing.end - 1 if closing else last)
    is_balanced = template.around(top) == template.around(bottom)
    if top < start or bottom > end or not is_balanced:
        raise Unwritable("its lines share a template block with another document")
    major, minor = last_release
    test = f'semverCompare "<{major}.{minor + 1}-0" {template.root_at(top)}.Capabilities.KubeVersion.Version'
    return [
        Edit(top, top, f"{{{{- if {test} }}}}{template.newline}"),
        Edit(bottom, bottom, f"{{{{- end }}}}{template.newline}"),
    ]


def _block_around_only(template: Template, position: int, other: int) -> Block | None:
    """The outermost block with a branch that holds one position and not the other."""
    shared = template.around(other)
    return next((block for block, branch in template.around(position) if (block, branch) not in shared), None)
