"""Turns the unsafe fixes of a unit into questions. Edits that only work together are one question."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from kubefix.answers import Answers, FixName
from kubefix.findings import Finding, Safety
from kubefix.plan.model import Proposal
from kubefix.workspace.source import Change


class Reply(StrEnum):
    TAKE = "y"
    SKIP = "n"
    TAKE_RULE = "a"
    SKIP_RULE = "d"
    QUIT = "q"


class Question(NamedTuple):
    rule: str
    fixes: list[Finding]
    changes: list[Change]  # from the files as the earlier answers leave them


class _Attempt(NamedTuple):
    taken: frozenset[FixName]
    proposal: Proposal
    refused: list[FixName]


Again = Callable[[], Proposal]


class Review:
    def __init__(self, answers: Answers, ask: Callable[[Question], Reply]) -> None:
        self._answers, self._ask = answers, ask
        self._skipped_rules: set[str] = set()
        self._has_quit = False

    def settle(self, proposal: Proposal, again: Again) -> Proposal:
        """The proposal with the fixes that the user takes. `again` decides the same unit anew."""
        if not any(finding.is_left and finding.safety is Safety.UNSAFE for finding in proposal.findings):
            return proposal
        now, skipped = self._attempt(again, ()), set[FixName]()
        while not self._has_quit and (first := next(iter(self._open(now, skipped)), None)):
            then = self._smallest(again, now, first, skipped)
            if then is None:
                skipped.add(first)
                continue
            question = _question(now.proposal, then.proposal, first.rule)
            reply = self._ask(question)
            if reply is Reply.TAKE_RULE:
                self._answers.rules.add(question.rule)
                now = self._attempt(again, then.taken)
            elif reply is Reply.TAKE:
                now = then
            else:
                skipped |= then.taken - now.taken
                self._skipped_rules |= {question.rule} if reply is Reply.SKIP_RULE else set()
                self._has_quit = reply is Reply.QUIT
        return now.proposal

    def _attempt(self, again: Again, taken: Iterable[FixName]) -> _Attempt:
        self._answers.taken, self._answers.refused = frozenset(taken), {}
        attempt = _Attempt(self._answers.taken, again(), list(self._answers.refused))
        self._answers.taken = frozenset()
        return attempt

    def _open(self, attempt: _Attempt, skipped: set[FixName]) -> list[FixName]:
        return [name for name in attempt.refused if name not in skipped and name.rule not in self._skipped_rules]

    def _smallest(self, again: Again, now: _Attempt, first: FixName, skipped: set[FixName]) -> _Attempt | None:
        """The fewest further fixes that change a file. None if they need one that was skipped."""
        then = self._attempt(again, {*now.taken, first})
        while then.proposal.changes == now.proposal.changes:
            if not (others := self._open(then, skipped)):
                return None
            # What the last answer brought up, or what concerns the same object, is the likeliest to hold it back.
            other = min(others, key=lambda name: (name in now.refused, name.subject != first.subject))
            then = self._attempt(again, {*then.taken, other})
        for name in sorted(then.taken - now.taken) if len(then.taken - now.taken) > 1 else ():
            fewer = self._attempt(again, then.taken - {name})
            then = fewer if fewer.proposal.changes == then.proposal.changes else then
        return then


def _question(now: Proposal, then: Proposal, rule: str) -> Question:
    known = {finding for finding in now.findings if finding.fixed}
    fixes = [finding for finding in then.findings if finding.fixed and finding not in known]
    fixes.sort(key=lambda fix: fix.safety is not Safety.UNSAFE)
    so_far = {change.path: change.after for change in now.changes}
    changes = (Change(each.path, so_far.get(each.path, each.before), each.after) for each in then.changes)
    return Question(fixes[0].rule if fixes else rule, fixes, [each for each in changes if each.before != each.after])
