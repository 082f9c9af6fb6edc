"""The values of `--format`."""

from enum import StrEnum
from importlib import import_module

from kubefix.plan.model import Plan
from kubefix.report.summary import Mode


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def render(chosen: Format, plan: Plan, mode: Mode, colour: bool = False) -> str:
    """Each format is the function `render_NAME` of the module of its name."""
    report: str = getattr(import_module(f"kubefix.report.{chosen}"), f"render_{chosen}")(plan, mode, colour)
    return report
