"""SARIF 2.1.0, for code scanning and editors."""

import json
import os
import re
from typing import Any
from urllib.parse import quote

from kubefix import __version__
from kubefix.findings import OWN_RULES, Finding, Replacement
from kubefix.plan.model import Plan
from kubefix.report.ci import level, with_fingerprints, with_inventory
from kubefix.report.markdown import code_block, prose
from kubefix.report.summary import Mode
from kubefix.report.text import in_full
from kubefix.rulebook.model import Rule

MOST_RESULTS = 25_000  # GitHub refuses a file with more
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_UNDECODED = re.compile("[\ud800-\udfff]")


def render_sarif(plan: Plan, mode: Mode, rules: dict[str, Rule]) -> str:
    everything = with_inventory(plan, mode)
    findings = everything[:MOST_RESULTS]
    indexes = {rule: index for index, rule in enumerate(sorted({finding.rule for finding in findings}))}
    # Where files must change together, one part alone would lose a policy or break a build.
    fixable = {group[0].path.as_posix() for group in plan.groups if len(group) == 1}
    results = [
        _result(finding, indexes[finding.rule], fingerprint, finding.path in fixable)
        for finding, fingerprint in with_fingerprints(findings)
    ]
    driver = {"name": "kubefix", "version": __version__, "rules": [_rule(name, rules.get(name)) for name in indexes]}
    run: dict[str, Any] = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    if left_out := len(everything) - len(findings):
        text = f"{left_out} of {len(everything)} findings are left out, the least grave. `--format json` has them all."
        notification = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notification]}]
        run["properties"] = {"findingsLeftOut": left_out}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(name: str, rule: Rule | None) -> dict[str, Any]:
    summary = rule.summary if rule else OWN_RULES.get(name, name)
    paragraphs = [
        summary,
        *([rule.advice] if rule and rule.advice else []),
        f"For more, run `kubefix rules show {name}`.",
    ]
    markdown = [prose(" ".join(paragraph.split())) for paragraph in paragraphs]
    if rule and rule.example and rule.example.after:
        before, after = (code_block(text, "yaml") for text in (rule.example.before, rule.example.after))
        markdown += ("Before:", before, "After:", after)
    return {
        "id": name,
        "shortDescription": {"text": _message(summary)},
        "fullDescription": {"text": _message(summary)},
        "help": {"text": _message("\n\n".join(paragraphs)), "markdown": _braced("\n\n".join(markdown))},
        "properties": {"tags": [rule.project if rule else "kubefix"]},
    }


def _result(finding: Finding, rule_index: int, fingerprint: str, is_fixable: bool) -> dict[str, Any]:
    artifact = {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"}
    region = {"startLine": finding.line, "startColumn": finding.column}
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": level(finding).name.lower(),
        "message": {"text": _message(in_full(finding))},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"kubefix/v1": fingerprint},
        "properties": {"class": finding.safety},
    }
    if is_fixable and finding.fixed and finding.replacement and not _UNDECODED.search(finding.replacement.text):
        change = {"artifactLocation": artifact, "replacements": [_replacement(finding.replacement)]}
        result["fixes"] = [{"description": {"text": "Apply kubefix's fix."}, "artifactChanges": [change]}]
    return result


def _replacement(lines: Replacement) -> dict[str, Any]:
    if not lines.text:
        return {"deletedRegion": {"startLine": lines.first, "endLine": lines.last + 1, "endColumn": 1}}
    # A region without columns stops short of its last line's end.
    text = lines.text.removesuffix("\n").removesuffix("\r")
    return {"deletedRegion": {"startLine": lines.first, "endLine": lines.last}, "insertedContent": {"text": text}}


def _braced(text: str) -> str:
    """A single brace would start a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")


def _message(text: str) -> str:
    """`[text](target)` would be a link, even in plain text."""
    return _braced(re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text)
