"""The names and texts of a branch, its commit and its request."""

import re
from collections import defaultdict
from collections.abc import Iterator
from textwrap import fill

from kubefix.catalog.apis import KUBERNETES
from kubefix.engine.engine import Engine
from kubefix.findings import OWN_RULES, Finding, Safety
from kubefix.plan.model import Plan
from kubefix.report.markdown import render_markdown
from kubefix.report.summary import Mode, summarize
from kubefix.report.text import count, grouped, in_full, printable

_ITEMS_PER_SECTION = 40
_BODY_BYTES = 60_000  # GitHub takes 65,536 characters
# What a forge obeys in a commit message: "fixes #1" closes an issue, and "[skip ci]" skips the checks.
_COMMANDS = re.compile(r"#(?=\d)|(?<=/issues)/(?=\d)|\[(?=(?:skip|ci|no|actions)[ _-])", re.IGNORECASE)


def branch_name(engine: Engine) -> str:
    named = sorted(target for target in engine.settings.target if "=" in target and KUBERNETES not in target)
    words = "-".join((KUBERNETES, str(engine.catalog.target), *named)).lower()
    return "kubefix/" + re.sub(r"(?:[^a-z0-9.]|(?<!\d)\.|\.(?!\d))+", "-", words).strip("-")


def title(engine: Engine) -> str:
    return f"Migrate manifests to Kubernetes {engine.catalog.target}"


def commit_message(engine: Engine, plan: Plan) -> str:
    summary = summarize(plan)
    needs = f" The result needs Kubernetes {summary.oldest_release} or later." if summary.oldest_release else ""
    aside = f" and set {summary.set_aside} aside" if summary.set_aside else ""
    opening = f"kubefix fixed {count(summary.fixed, 'finding')}{aside} in {count(summary.changed_files, 'file')}."
    unsafe = [finding for finding in plan.findings if finding.fixed and finding.safety is Safety.UNSAFE]
    sections = {
        "Changed": list(_changes(engine, plan)),
        "Review these unsafe fixes": _listed(unsafe),
        "Left for a person": _listed([finding for finding in plan.findings if finding.is_left]),
        "Notes": _listed([finding for finding in plan.findings if finding.safety is Safety.NOTE]),
    }
    paragraphs = [title(engine), _wrapped(f"{opening} Target: {summary.target}.{needs}", "")]
    paragraphs += [_wrapped(str(summary.ingress_nginx), "")] if summary.ingress_nginx else []
    for heading, items in sections.items():
        if len(items) > _ITEMS_PER_SECTION:
            items[_ITEMS_PER_SECTION:] = [f"And {len(items) - _ITEMS_PER_SECTION} more: see `kubefix check`."]
        if items:
            paragraphs.append("\n".join((f"{heading}:", *(_wrapped(item, "- ") for item in items))))
    return "\n\n".join(paragraphs)


def request_body(plan: Plan) -> str:
    body = render_markdown(plan, Mode.WRITE).encode()
    if len(body) > _BODY_BYTES:
        body = body[:_BODY_BYTES].rpartition(b"\n")[0] + b"\n\nThe list is cut short. `kubefix check` shows the rest.\n"
    return body.decode()


def _changes(engine: Engine, plan: Plan) -> Iterator[str]:
    paths = defaultdict(list)
    for finding in plan.findings:
        if finding.fixed:
            paths[finding.rule].append(finding.path)
    for name, own in sorted(paths.items()):
        summary = engine.book.rules[name].summary if name in engine.book.rules else OWN_RULES.get(name, "")
        files = list(dict.fromkeys(own))
        where = ", ".join(files) if len(files) <= 3 else count(len(files), "file")
        yield f"{name} ({len(own)} in {where}): {summary}"


def _listed(findings: list[Finding]) -> list[str]:
    return [
        f"{finding.path}:{finding.line}{f' and {len(repeats)} more' * bool(repeats)}: {in_full(finding)}"
        for finding, repeats in grouped(findings)
    ]


def _wrapped(text: str, bullet: str) -> str:
    inert = _COMMANDS.sub(lambda match: f"\\x{ord(match[0]):02x}", printable(text))
    indent = " " * len(bullet)
    return fill(
        inert, 72, initial_indent=bullet, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
