"""Runs a rule's example."""

import argparse
import shlex
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from kubefix.errors import UsageError
from kubefix.findings import UNREADABLE, Finding
from kubefix.rulebook.model import Example, Rule
from kubefix.run.engines import build_engine
from kubefix.run.planner import make_plan
from kubefix.settings import PinDefaults, Settings
from kubefix.workspace.source import STDIN
from kubefix.workspace.workspace import Memory


@dataclass(frozen=True)
class ExampleResult:
    text: str
    findings: list[Finding]


def example_settings(rule: Rule, example: Example, folders: tuple[Path, ...] = ()) -> Settings:
    """The rule is selected, unsafe fixes apply, and the target is `latest` where the options name no other."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--target", action="append", default=["latest"])
    parser.add_argument("--current", action="append", default=[])
    parser.add_argument("--pin-defaults", type=PinDefaults, default=PinDefaults.RUNTIME)
    parser.add_argument("--select", action="extend", type=lambda names: names.split(","), default=[])
    parser.add_argument("--unsafe", action="store_true")
    try:
        given, unknown = parser.parse_known_args(shlex.split(" ".join(example.options)))
    except (argparse.ArgumentError, ValueError) as error:
        raise UsageError(f"The example's options are wrong: {error}.") from None
    if unknown:
        raise UsageError(f"An example takes --target, --current, --pin-defaults and --select, but not {unknown[0]}.")
    return Settings(
        target=tuple(given.target),
        current=tuple(given.current),
        pin_defaults=given.pin_defaults,
        select=(*(given.select or ["default"]), rule.id),
        unsafe=True,
        rules=folders,
    )


def try_out(text: str, settings: Settings) -> ExampleResult:
    plan = make_plan(build_engine(settings), Memory({STDIN: text.encode()}))
    return ExampleResult(next(((change.after or b"").decode() for change in plan.changes), text), plan.findings)


def example_faults(rule: Rule, example: Example, folders: tuple[Path, ...] = ()) -> list[str]:
    """The lines that say how the example fails. There are none if it passes."""
    try:
        settings = example_settings(rule, example, folders)
        result = try_out(example.before, settings)
    except UsageError as error:
        return [str(error)]
    said = [f"Line {finding.line}: {finding.message}" for finding in result.findings if finding.is_left]
    if any(finding.rule == UNREADABLE for finding in result.findings):
        return said
    if result.text != (expected := example.after or example.before):
        return ["The result differs from `after`.", *_diff(expected, result.text, "after", "result"), *said]
    if all(finding.rule != rule.id for finding in result.findings):
        return ["The rule has nothing to say about `before`. Check its apiVersion and kind.", *said]
    if (again := try_out(result.text, settings).text) != result.text:
        return ["A second run changes the result again.", *_diff(result.text, again, "first run", "second run")]
    return []


def _diff(old: str, new: str, old_name: str, new_name: str) -> list[str]:
    return list(unified_diff(old.split("\n"), new.split("\n"), old_name, new_name, lineterm=""))
