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

# Prose, lock files and records of the past.
_NOT_SEARCHED = re.compile(
    r"""\.(?:md|markdown|mdx|rst|adoc|asciidoc|txt|html?|org|tex|pot?|svg)(?:\.(?:go)?te?mpl|\.tpl|\.j2)?\Z
    | \A(?:readme|changelog|changes|history|news|notice|licen[cs]e|\.kubefix\.toml)\Z
    | [.-]lock(?:\.\w+)?\Z | \.(?:sum|log|diff|map|sarif|tfstate|tfstate\.backup)\Z""",
    re.IGNORECASE | re.VERBOSE,
)


def is_searched(path: Path) -> bool:
    return _NOT_SEARCHED.search(path.name) is None


def passed_over(engine: Engine, workspace: Workspace, proposal: Proposal, files: tuple[Path, ...]) -> list[Finding]:
    known: dict[str, list[Finding]] = defaultdict(list)
    for finding in proposal.findings:
        known[finding.path].append(finding)
    after = {change.path: decode(change.after or b"") for change in proposal.changes}
    held = {each.subject.partition("/")[0] for each in proposal.findings if each.is_left and len(files) > 1}
    found: list[Finding] = []
    for path in files:
        if path not in proposal.understood and is_searched(path):
            with suppress(Unreadable):  # its host has said so
                found += search(engine, workspace.read(path), known[path.as_posix()], after.get(path), held)
                found += switches(engine, workspace, workspace.read(path))
    return found
