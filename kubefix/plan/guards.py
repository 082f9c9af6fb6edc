"""What kubefix must not do, whichever host proposes it. Each guard names the files that it protects."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kubefix.engine.engine import Engine
from kubefix.findings import GENERATED, UNREADABLE, Finding, Safety
from kubefix.plan.model import Proposal, Unit
from kubefix.syntax.encoding import decode
from kubefix.workspace.workspace import Workspace

_HEAD = 600  # characters in which code says that it is generated
_COMMENTS_ON_TOP = re.compile(r"(?:\s++|---|%YAML.*+|#.*+|//.*+|(?s:(?:\{\{-? *)?/\*.*?\*/(?: *-?\}\})?|\{#.*?#\}))*+")
_NOTICE = re.compile(r"@generated|DO NOT EDIT|(?i:\b(?:file|code) (?:is |was )?(?:auto-?|automatically )?generated\b)")
_SIGNATURE = re.compile(r"""(?m)^sops:[ \t\r]*\n(?:[ \t].*\n)*?[ \t]+mac:|"sops"\s*:\s*\{""")


class Objection(NamedTuple):
    """Why a file stays as it is."""

    cause: str = ""
    next_step: str = ""
    safety: Safety = Safety.MANUAL
    rule: str = ""  # in place of the finding's own

    def worded(self, finding: Finding) -> Finding:
        return replace(
            finding,
            rule=self.rule or finding.rule,
            safety=self.safety,
            message=f"{finding.message} {self.cause}".rstrip(),
            next_step=self.next_step or finding.next_step,
            fixed=False,
            replacement=None,
            kept_in="",
        )


Objections = Iterator[tuple[Path, Objection]]
Guard = Callable[[Engine, Workspace, Unit, Proposal], Objections]


def generated(engine: Engine, workspace: Workspace, unit: Unit, proposal: Proposal) -> Objections:
    """Also where nothing would change, since what is left is to be fixed in the source too."""
    texts = {change.path: decode(change.before) for change in proposal.changes if change.before}
    left = {each.path for each in proposal.findings if each.is_left and each.rule != UNREADABLE}
    for path in (path for path in unit.files if path not in proposal.regenerated):
        if path not in workspace.found.named and (path in texts or (left and path.as_posix() in left)):
            step = proposal.generated.get(path)
            if step or says_generated(path, texts.get(path) or workspace.text(path)):
                step = step or "Fix its source, then generate it again."
                step += " To edit the file itself, name it on the command line."
                yield path, Objection("This file is generated.", step, rule=GENERATED)


def says_generated(path: Path, text: str) -> bool:
    """In YAML only a comment at the top counts, since a value may say anything."""
    comments = _COMMENTS_ON_TOP.match(text)
    is_yaml = re.search(r"\.ya?ml\b", path.name, re.IGNORECASE)
    return _NOTICE.search(text, 0, max(comments.end() if comments else 0, 0 if is_yaml else _HEAD)) is not None


def signed(engine: Engine, workspace: Workspace, unit: Unit, proposal: Proposal) -> Objections:
    for change in proposal.changes:
        if "sops" in (before := decode(change.before or b"")):
            after = decode(change.after or b"")
            if any(_SIGNATURE.search(text) and text.strip() not in after for text in re.split(r"(?m)^---", before)):
                cause = "SOPS signed it, and an edit would break its MAC."
                yield change.path, Objection(cause, "Decrypt it, and run kubefix again.")


def outside(engine: Engine, workspace: Workspace, unit: Unit, proposal: Proposal) -> Objections:
    """Such a file is excluded, or is not among the paths, or another unit may change it."""
    own = set(unit.files)
    for change in proposal.changes:
        if change.before is not None and change.path not in own:
            yield change.path, Objection(f"{change.path.as_posix()} must change too.", "Change these files together.")


def unwanted(engine: Engine, workspace: Workspace, unit: Unit, proposal: Proposal) -> Objections:
    """A fix of a rule that is ignored, or an unsafe one that nobody asked for."""
    for fix in (finding for finding in proposal.findings if finding.fixed):
        if fix.rule in engine.settings.ignore or (fix.safety is Safety.UNSAFE and not engine.accepts(fix)):
            yield Path(fix.path), Objection(safety=Safety.UNSAFE)


GUARDS: tuple[Guard, ...] = (unwanted, outside, signed, generated)  # for one file, the last that objects is named
