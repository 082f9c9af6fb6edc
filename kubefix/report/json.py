"""The report for programs. docs/commands.md describes it."""

import json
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
        "object": finding.subject or None,
        "message": finding.message,
        "next_step": finding.next_step or None,
        "removed_in": finding.breaks_in or None,
    }


def render_json(plan: Plan, mode: Mode, colour: bool = False) -> str:
    report = {
        "version": FORMAT_VERSION,
        "written": mode is Mode.WRITE,
        "summary": asdict(summarize(plan)),
        "findings": [finding_data(finding) for finding in plan.findings],
        "changed_files": [change.path.as_posix() for change in plan.changes],
    }
    return json.dumps(report, indent=2) + "\n"
