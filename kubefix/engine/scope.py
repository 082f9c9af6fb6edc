"""What the steps of one rule share while they run on one object."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NoReturn

from kubefix.catalog.local import LocalCrds
from kubefix.findings import Remark, Safety
from kubefix.rulebook.model import Rule
from kubefix.settings import PinDefaults
from kubefix.tree.nodes import Mapping, Node, Scalar, Value

if TYPE_CHECKING:
    from kubefix.engine.routes import Router


class Manual(Exception):
    """The object cannot be converted with certainty."""

    def __init__(self, remark: Remark) -> None:
        self.remark = remark


@dataclass(frozen=True)
class Scope:
    rule: Rule
    router: Router
    root: Mapping  # the object before the rule
    source: str = ""  # the apiVersion that it leaves; none in a repair or a field rule
    destination: str = ""
    pins: PinDefaults = PinDefaults.RUNTIME
    is_patch: bool = False
    is_lenient: bool = False  # pass over what an expression hides
    position: int = 0
    is_sampled: bool = False  # inside an expression's sample, whose offsets mean nothing here
    key: str = ""  # of the entry that `each` is at
    refused: frozenset[Node] = frozenset()  # the values that the object's API would not take
    local: LocalCrds = field(default_factory=LocalCrds)  # the files of the run
    remarks: list[Remark] = field(default_factory=list)

    def at(self, position: int, key: str, is_sampled: bool) -> Scope:
        """The scope for one place of an `each`. This is hot, and `replace` is several times slower."""
        inner = object.__new__(Scope)
        vars(inner).update(vars(self), position=position, key=key, is_sampled=is_sampled)
        return inner

    def is_placeholder(self, node: Node | None) -> bool:
        """Whether another tool must fill this in first."""
        return node in self.refused or (isinstance(node, Scalar) and node.is_placeholder)

    def variable(self, name: str) -> Value:
        """What a condition finds at `$name`."""
        if name in ("key", "patch"):
            return self.key if name == "key" else self.is_patch
        target, current = self.router.releases(self.rule.project)
        return str(target if name == "target" else current)

    def found(self, message: str, needs: str = "") -> None:
        """Says what a field rule fixes, or the oldest Kubernetes release that takes a fix."""
        self.remarks.append(replace(self._remark(Safety.SAFE, message, "", -1), needs=needs))

    def note(self, message: str, next_step: str = "", position: int = -1) -> None:
        self.remarks.append(self._remark(Safety.NOTE, message, next_step, position))

    def unsafe(self, message: str, next_step: str = "", position: int = -1) -> None:
        self.remarks.append(self._remark(Safety.UNSAFE, message, next_step, position))

    def manual(self, message: str, next_step: str = "", position: int = -1) -> NoReturn:
        raise Manual(self._remark(Safety.MANUAL, message, next_step, position))

    def _remark(self, safety: Safety, message: str, next_step: str, position: int) -> Remark:
        position = self.position if position < 0 or self.is_sampled else position
        return Remark(self.rule.id, safety, message.strip(), next_step.strip(), position)


NamedStep = Callable[..., Node]  # (node, scope, **arguments of the rule)
