"""What the user has said about single unsafe fixes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kubefix.findings import Finding, Remark


class FixName(NamedTuple):
    """It tells a fix from the others of its unit."""

    rule: str
    subject: str


@dataclass(eq=False)
class Answers:
    rules: set[str] = field(default_factory=set)  # whose every fix is taken
    taken: frozenset[FixName] = frozenset()  # in the unit under review
    refused: dict[FixName, None] = field(default_factory=dict)  # what was asked for since, in order

    def accepts(self, fix: Remark | Finding) -> bool:
        name = FixName(fix.rule, fix.subject)
        is_taken = name.rule in self.rules or name in self.taken
        if not is_taken:
            self.refused[name] = None
        return is_taken
