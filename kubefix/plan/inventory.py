"""How many Ingresses of ingress-nginx convert, and what blocks the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class IngressInventory:
    ingresses: int
    convert: int
    blocked_by: dict[str, int]  # by annotation, or by a few words
    in_charts: int  # templates and values, which are only reported
    charts_blocked_by: dict[str, int]

    def __str__(self) -> str:
        said = [f"Ingresses of ingress-nginx that convert: {self.convert} of {self.ingresses}."] * bool(self.ingresses)
        said += [f"The rest is blocked by {_counted(self.blocked_by)}."] * bool(self.blocked_by)
        said += [f"Ingresses in templates and values, which are only reported: {self.in_charts}."] * bool(
            self.in_charts
        )
        said += [f"Those are blocked by {_counted(self.charts_blocked_by)}."] * bool(self.charts_blocked_by)
        return " ".join(said)


def total(inventories: Iterable[IngressInventory | None]) -> IngressInventory | None:
    if not (parts := [each for each in inventories if each]):
        return None
    return IngressInventory(
        sum(each.ingresses for each in parts),
        sum(each.convert for each in parts),
        _added(each.blocked_by for each in parts),
        sum(each.in_charts for each in parts),
        _added(each.charts_blocked_by for each in parts),
    )


def _added(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    return dict(sum(map(Counter, counts), Counter[str]()).most_common())


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({number})" for name, number in counts.items())
