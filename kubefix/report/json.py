"""The report for programs. docs/reference/reports.md describes it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from kubefix.findings import Finding
from kubefix.plan.model import Plan
from kubefix.report.summary import Mode, summarize

FORMAT_VERSION = 1


def finding_data(finding: Finding) -> dict[str, Any]:
    return {
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "rule": finding.rule,
        "class": finding.safety,
        "severity": finding.severity,
        "fixed": finding.fixed,
        "set_aside_in": finding.kept_in or None,
        "object": finding.subject or None,
        "message": finding.message,
        "next_step": finding.next_step or None,
        "removed_in": finding.breaks_in or None,
    } | ({"cluster": dict(finding.in_cluster)} if finding.in_cluster else {})


def render_json(plan: Plan, mode: Mode) -> str:
    head = {"version": FORMAT_VERSION, "written": mode is Mode.WRITE, "summary": asdict(summarize(plan))}
    changed = (change.path.as_posix() for change in plan.changes)
    return "".join(json_pieces(head, findings=map(finding_data, plan.findings), changed_files=changed))


def json_pieces(head: dict[str, Any], **lists: Iterable[Any]) -> Iterator[str]:
    """An object whose long lists have one item a line. That streams, and `indent` is ten times as slow."""
    yield json.dumps(head, indent=2).removesuffix("\n}")
    for key, items in lists.items():
        yield f',\n  "{key}": ['
        separator = ""
        for item in items:
            yield f"{separator}\n    {json.dumps(item)}"
            separator = ","
        yield "\n  ]" if separator else "]"
    yield "\n}\n"
