"""The plan, and the files that it is made from."""

from __future__ import annotations

import os
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from io import FileIO
from pathlib import Path

from kubefix.findings import UNREADABLE, Finding, Remark, Replacement, Safety, Severity
from kubefix.rulebook.model import Rulebook
from kubefix.sensitive import secret_lines, without_url_credentials
from kubefix.syntax.encoding import Encoding, decode
from kubefix.syntax.text import line_starts, split_lines

MAX_FILE_BYTES = 64 * 2**20
_HEAD_BYTES = 2**20
_TOO_LARGE = f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MB"


@dataclass(frozen=True)
class Change:
    path: Path
    before: bytes | None  # None for a new file
    after: bytes | None  # None for one that goes away
    origin: Path | None = None  # the file that a new one is split from, whose mode it gets


@dataclass
class Proposal:
    """What one unit of work gives. Its changes are written together or not at all."""

    findings: list[Finding] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def add(self, other: Proposal) -> None:
        self.findings += other.findings
        self.changes += other.changes


@dataclass
class Plan:
    target: str  # in words
    files: int
    findings: list[Finding]
    groups: list[list[Change]]
    skipped: dict[str, int] = field(default_factory=dict)  # what the walk passed over, by its kind
    books: list[Rulebook] = field(default_factory=list)

    @property
    def changes(self) -> list[Change]:
        return [change for group in self.groups for change in group]


class Unreadable(Exception):
    """A file cannot be read. The text says why."""


class Source:
    """A file's text. Its `path` is as the user named it."""

    def __init__(self, path: Path, data: bytes) -> None:
        if len(data) > MAX_FILE_BYTES:
            raise Unreadable(_TOO_LARGE)
        self.path = path
        self.data = data
        self.encoding: Encoding
        try:
            self.text, self.encoding = decode(data)
        except UnicodeError:
            raise Unreadable("its text is not in the encoding that its byte order mark names") from None

    @classmethod
    def read(cls, path: Path) -> Source:
        try:
            with FileIO(path) as file:
                if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES:
                    return cls(path, file.read())
                head = file.read(_HEAD_BYTES)
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None
        if b"apiVersion" in head.replace(b"\0", b""):
            raise Unreadable(_TOO_LARGE)
        return cls(path, b"")  # a large file of other data is no cause for a finding

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)

    @cached_property
    def _secret_lines(self) -> set[int]:
        return secret_lines(split_lines(self.text))

    def line_of(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def finding(self, remark: Remark, offset: int = 0, replacement: Replacement | None = None) -> Finding:
        """A remark about the document that starts at `offset`."""
        position = offset + max(0, remark.position)
        line = self.line_of(position)
        return Finding(
            path=self.path.as_posix(),
            line=line,
            column=position - self._line_starts[line - 1] + 1,
            rule=remark.rule,
            safety=remark.safety,
            message=without_url_credentials(remark.message),
            next_step=without_url_credentials(remark.next_step),
            severity=remark.severity,
            fixed=remark.fixed,
            subject=remark.subject,
            breaks_in=remark.breaks_in,
            needs=remark.needs,
            once=remark.once,
            replacement=replacement,
            add_on=remark.add_on,
            kept_in=remark.kept_in,
        )

    def replacement(self, start: int, end: int, text: str) -> Replacement | None:
        """The whole lines that differ once `text` stands from `start` to `end`. None if they may show a secret."""
        first, last = self.line_of(start), self.line_of(max(start, end - 1))
        head = self._line_starts[first - 1]
        tail = self._line_starts[last] if last < len(self._line_starts) else len(self.text)
        old, new = split_lines(self.text[head:tail]), split_lines(self.text[head:start] + text + self.text[end:tail])
        above = below = 0
        while above < min(len(old) - 1, len(new)) and old[above] == new[above]:
            above += 1
        while above + below < min(len(old) - 1, len(new)) and old[-1 - below] == new[-1 - below]:
            below += 1
        is_secret = not self._secret_lines.isdisjoint(range(first + above - 1, last - below))
        if is_secret or not secret_lines(new).isdisjoint(range(above, len(new) - below)):
            return None
        return Replacement(first + above, last - below, "".join(new[above : len(new) - below]))

    def removal(self) -> Change:
        return Change(self.path, self.data, None)

    def change(self, text: str) -> list[Change]:
        return [] if text == self.text else [Change(self.path, self.data, self.encoding.encode(text))]


def unreadable_remark(cause: str, position: int = 0) -> Remark:
    return Remark(
        UNREADABLE,
        Safety.MANUAL,
        f"The file cannot be read: {cause}.",
        "Correct it, or leave it out with --exclude. Nothing in it was checked.",
        position,
        Severity.REMOVED,
    )


def unreadable(path: Path, cause: str) -> Proposal:
    return Proposal([Source(path, b"").finding(unreadable_remark(cause))])
