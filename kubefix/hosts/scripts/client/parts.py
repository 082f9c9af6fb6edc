"""Client scripts build an object from the inside out, in variables. This finds the literal behind each."""

from __future__ import annotations

from functools import lru_cache

import libcst as cst

from kubefix.hosts.scripts.client.flow import Flow
from kubefix.syntax.code.assembled import Part
from kubefix.syntax.code.python import Python
from kubefix.tree.nodes import Collection, Opaque


@lru_cache(maxsize=2)
def flow_of(code: Python) -> Flow:
    return Flow(code)


def find_part(code: Python, expression: Opaque) -> Part | None:
    flow = flow_of(code)
    raw = flow.expressions.get((expression.start, expression.end))
    trail = flow.trail(raw) if raw else {}
    origins = [node for node, is_origin in trail.items() if is_origin]
    steps = [node for node in trail if node not in origins]
    if len(origins) != 1 or origins[0] is None or not all(isinstance(step, cst.Name | cst.Call) for step in steps):
        return None
    node = code.read(origins[0])
    if not isinstance(node, Collection) or (node.start, node.end) in code.objects:
        return None
    named = (code.bindings_at(step.value, code.span(step)[0]) for step in steps if isinstance(step, cst.Name))
    names = tuple(binding for bindings in named for binding in bindings)
    is_called = any(isinstance(step, cst.Call) for step in steps)
    return Part(node, names, is_called or any(len(code.uses_of(name)) > 1 for name in names))
