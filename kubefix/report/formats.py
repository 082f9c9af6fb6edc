"""Chooses the report for `--format`. Only the chosen one is imported."""

from pathlib import Path

from kubefix.plan.model import Plan
from kubefix.report.summary import Mode
from kubefix.settings import Format


def render(chosen: Format, plan: Plan, mode: Mode, root: Path, colour: bool, verbose: bool = False) -> str:
    """The formats for CI give paths from `root`."""
    if chosen is Format.TEXT:
        from kubefix.report.text import render_text

        return render_text(plan, mode, colour, verbose)
    if chosen is Format.JSON:
        from kubefix.report.json import render_json

        return render_json(plan, mode)

    from kubefix.report import ci, markdown, sarif

    plan = ci.from_root(plan, root)
    if chosen is Format.SARIF:
        return sarif.render_sarif(plan, mode, {name: rule for book in plan.books for name, rule in book.rules.items()})
    renderers = {Format.GITHUB: ci.render_github, Format.GITLAB: ci.render_gitlab}
    return renderers.get(chosen, markdown.render_markdown)(plan, mode)
