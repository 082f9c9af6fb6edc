"""The files that kubefix must not edit, whichever planner wants to."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import GENERATED, UNREADABLE, Finding, Safety
from kubefix.plan.model import Change, Proposal, Source
from kubefix.plan.nearby import text_of
from kubefix.plan.unit import Unit
from kubefix.syntax.encoding import decode

_HEAD = 600  # characters in which code says that it is generated
_COMMENTS_ON_TOP = re.compile(r"(?:\s++|---|%YAML.*+|#.*+|//.*+|(?s:(?:\{\{-? *)?/\*.*?\*/(?: *-?\}\})?|\{#.*?#\}))*+")
_NOTICE = re.compile(r"@generated|DO NOT EDIT|(?i:\b(?:file|code) (?:is |was )?(?:auto-?|automatically )?generated\b)")
_SIGNATURE = re.compile(r"""(?m)^sops:[ \t\r]*\n(?:[ \t].*\n)*?[ \t]+mac:|"sops"\s*:\s*\{""")
_SIGNED = "SOPS signed it, and an edit would break its MAC."


def says_generated(source: Source) -> bool:
    """In YAML only a comment at the top counts, since a value may say anything."""
    comments = _COMMENTS_ON_TOP.match(source.text)
    is_yaml = re.search(r"\.ya?ml\b", source.path.name, re.IGNORECASE)
    return _NOTICE.search(source.text, 0, max(comments.end() if comments else 0, 0 if is_yaml else _HEAD)) is not None


def guarded(engine: Engine, unit: Unit, named: Collection[Path], plan: Callable[[Unit], Proposal]) -> Proposal:
    """Plans a unit, and again without each file that must not change, which holds back what depends on it."""
    outcome, reported = plan(unit), list[Finding]()
    while True:
        locked = {c.path: cause for c in outcome.changes if (cause := _why_locked(c, named))}
        if not locked:
            break
        causes = {path.as_posix(): cause for path, cause in locked.items()}
        reported += (
            _withheld(f, causes[f.path])
            for f in outcome.findings
            if f.path in causes and f.rule != UNREADABLE and f.safety is not Safety.NOTE
        )
        files = tuple(path for path in unit.files if path not in locked)
        if len(files) == len(unit.files):  # it changes a file that is not its own, so none of it can be taken
            cause = next(iter(causes.values()))
            others = (f for f in outcome.findings if f.path not in causes)
            outcome = Proposal([_withheld(f, cause) if f.fixed else f for f in others])
        else:
            unit = replace(unit, files=files)
            outcome = plan(unit) if files else Proposal()
    findings = [*reported, *_pointed(outcome, unit, named)]
    return Proposal([f for f in findings if f.rule != GENERATED or engine.router.is_on(GENERATED)], outcome.changes)


def _why_locked(change: Change, named: Collection[Path]) -> str:
    if change.before is None:
        return ""
    source = Source(change.path, change.before)
    if change.path not in named and says_generated(source):
        return GENERATED
    if "sops" not in source.text:
        return ""
    after = decode(change.after or b"")[0]
    signed = (text.strip() for text in re.split(r"(?m)^---", source.text) if _SIGNATURE.search(text))
    return _SIGNED if any(text not in after for text in signed) else ""


def _pointed(outcome: Proposal, unit: Unit, named: Collection[Path]) -> Iterator[Finding]:
    """What is left in a generated file is to be fixed in its source too."""
    left = {f.path for f in outcome.findings if f.is_left and f.rule not in (GENERATED, UNREADABLE)}
    files = (path for path in unit.files if left and path.as_posix() in left and path not in named)
    generated = {
        path.as_posix() for path in files if says_generated(Source(path, text_of(path)[:8192].encode(errors="replace")))
    }
    for finding in outcome.findings:
        is_pointed = finding.path in generated and finding.is_left and finding.rule not in (GENERATED, UNREADABLE)
        yield _withheld(finding, GENERATED) if is_pointed else finding


def _withheld(finding: Finding, cause: str) -> Finding:
    finding = replace(finding, safety=Safety.MANUAL, fixed=False, replacement=None, kept_in="")
    if cause != GENERATED:
        return replace(finding, message=f"{finding.message} {cause}", next_step="Decrypt it, and run kubefix again.")
    step = "Fix its source, then generate it again. To edit the file itself, name it on the command line."
    return replace(finding, rule=GENERATED, message=f"{finding.message} This file is generated.", next_step=step)
