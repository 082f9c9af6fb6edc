"""What the steps of one rule share while they run on one object."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, NoReturn

from kubefix.catalog.local import LocalCrds
from kubefix.engine.routes import Router
from kubefix.findings import Remark, Safety
from kubefix.rulebook.model import Rule
from kubefix.tree.nodes import Mapping, Node, Opaque, Scalar, Value


class Manual(Exception):
    """The object cannot be converted with certainty."""

    def __init__(self, remark: Remark) -> None:
        self.remark = remark


class Role(Enum):
    UNKNOWN = auto()  # a rule's `complete` tells
    OBJECT = auto()
    PATCH = auto()


class OnExpression(Enum):
    """What a step does where it would have to know what an expression gives."""

    STOP = auto()
    SKIP = auto()


@dataclass
class Effects:
    """What the steps do besides editing the object."""

    remarks: list[Remark] = field(default_factory=list)
    added: list[Mapping] = field(default_factory=list)
    keeps_original: bool = True


class Scope(NamedTuple):
    rule: Rule
    router: Router
    root: Mapping  # the object before the rule
    effects: Effects
    source: str = ""  # the apiVersion that it leaves; none in a repair or a field rule
    destination: str = ""
    role: Role = Role.OBJECT
    on_expression: OnExpression = OnExpression.STOP
    position: int = 0
    key: str = ""  # of the entry that `each` is at
    expression: Opaque | None = None  # whose default value the steps are in; offsets there are of another file
    refused: frozenset[Node] = frozenset()  # the values that the object's API would not take
    local: LocalCrds = LocalCrds()  # the files of the run

    @property
    def skips_expressions(self) -> bool:
        return self.on_expression is OnExpression.SKIP

    def position_of(self, node: Node) -> int:
        """Where a finding about a node points. One from another file, such as values.yaml, has no place here."""
        return node.start if self.root.start <= node.start <= self.root.end else self.position

    def add_object(self, node: Mapping) -> None:
        """Makes a further object, which follows this one in its file or its kustomization."""
        self.effects.added.append(node)

    def remove_object(self) -> None:
        self.effects.keeps_original = False

    def is_placeholder(self, node: Node | None) -> bool:
        """Whether another tool must fill this in first."""
        return node in self.refused or (isinstance(node, Scalar) and node.is_placeholder)

    def variable(self, name: str) -> Value:
        """What a condition finds at `$name`."""
        if name in ("key", "patch"):
            return self.key if name == "key" else self.role is Role.PATCH
        target, current = self.router.releases(self.rule.project)
        return str(target if name == "target" else current)

    def found(self, message: str, needs: str = "", position: int = -1) -> None:
        """Says what a field rule fixes, or the oldest Kubernetes release that takes a fix."""
        self.effects.remarks.append(replace(self._remark(Safety.SAFE, message, "", position), needs=needs))

    def note(self, message: str, next_step: str = "", position: int = -1) -> None:
        self.effects.remarks.append(self._remark(Safety.NOTE, message, next_step, position))

    def unsafe(self, message: str, next_step: str = "", position: int = -1) -> None:
        self.effects.remarks.append(self._remark(Safety.UNSAFE, message, next_step, position))

    def manual(self, message: str, next_step: str = "", position: int = -1) -> NoReturn:
        raise Manual(self._remark(Safety.MANUAL, message, next_step, position))

    def _remark(self, safety: Safety, message: str, next_step: str, position: int) -> Remark:
        position = self.position if position < 0 or self.expression else position
        return Remark(self.rule.id, safety, message.strip(), next_step.strip(), position)
