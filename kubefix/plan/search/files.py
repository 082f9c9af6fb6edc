"""Searches the files of a unit for what its host passed over."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.plan.model import Proposal
from kubefix.plan.search.switches import switches
from kubefix.plan.search.text import search
from kubefix.syntax.encoding import decode
from kubefix.workspace.source import Unreadable
from kubefix.workspace.workspace import Workspace

# Prose, lock files, records of the past, what a test expects, and policies that only match.
_NOT_SEARCHED = re.compile(
    r"""\.(?:md|markdown|mdx|rst|adoc|asciidoc|html?|org|tex|pot?|svg)(?:\.(?:go)?te?mpl|\.tpl|\.j2)?\Z
    | \A(?:readme|changelog|changes|history|news|notice|licen[cs]e|\.kubefix\.toml)\Z
    | \.lock(?:\.\w+)?\Z | \A(?:package|pnpm|packages)-lock\.
    | \.(?:sum|log|diff|map|sarif|tfstate|tfstate\.backup|rego)\Z | \.(?:golden|snap|expected)\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_PLAIN_TEXT = re.compile(r"(?i)\.txt(?:\.(?:go)?te?mpl|\.tpl|\.j2)?\Z")
# Comments and a template's actions may come first.
_STARTS_AS_MANIFEST = re.compile(
    r"""(?:[\s\ufeff]++|\#(?!!).*+|---|%\{.*+|(?s:\{\{.*?\}\}|\{[%#].*?[%#]\}|<%.*?%>))*+
    (?:\{\s*")?(?:apiVersion|kind|metadata|spec)"?\ *:""",
    re.VERBOSE,
)
_KIND = re.compile(r'(?m)^kind:|"kind" *:')


def is_searched(workspace: Workspace, path: Path) -> bool:
    if _PLAIN_TEXT.search(path.name):
        return is_manifest(workspace.text(path))
    return _NOT_SEARCHED.search(path.name) is None


def is_manifest(text: str) -> bool:
    return bool(_STARTS_AS_MANIFEST.match(text) and _KIND.search(text))


def passed_over(engine: Engine, workspace: Workspace, proposal: Proposal, files: tuple[Path, ...]) -> list[Finding]:
    known: dict[str, list[Finding]] = defaultdict(list)
    for finding in proposal.findings:
        known[finding.path].append(finding)
    after = {change.path: decode(change.after or b"") for change in proposal.changes}
    held = {each.subject.partition("/")[0] for each in proposal.findings if each.is_left and len(files) > 1}
    found: list[Finding] = []
    for path in files:
        if path not in proposal.understood and is_searched(workspace, path):
            with suppress(Unreadable):  # its host has said so
                found += search(engine, workspace.read(path), known[path.as_posix()], after.get(path), held)
                found += switches(engine, workspace, workspace.read(path))
    return found
