"""A file's text, and a change to it."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kubefix.findings import Finding, Remark, Replacement
from kubefix.sensitive import secret_lines, without_url_credentials
from kubefix.syntax.encoding import decode, encode
from kubefix.syntax.text import line_starts, split_lines

STDIN = Path("-")
MAX_FILE_BYTES = 64 * 2**20
TOO_LARGE = f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MB"


class Change(NamedTuple):
    path: Path
    before: bytes | None  # None for a new file
    after: bytes | None  # None for one that goes away
    origin: Path | None = None  # the file that a new one is split from, whose mode it gets


class Unreadable(Exception):
    """A file cannot be read. The text says why."""


class Source:
    """A file's text. Its `path` is as the user named it."""

    def __init__(self, path: Path, data: bytes) -> None:
        if len(data) > MAX_FILE_BYTES:
            raise Unreadable(TOO_LARGE)
        self.path = path
        self.data = data
        try:
            text = decode(data, "surrogateescape")  # a stray Latin-1 letter in a comment comes back as it was
        except UnicodeError as error:
            raise Unreadable(f"it is broken {error.args[0].upper()}") from None
        self._line_end = "\n" if "\n" in text or "\r" not in text else "\r"
        self.text = text.replace(self._line_end, "\n")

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

    def encoded(self, text: str) -> bytes:
        return encode(text.replace("\n", self._line_end), self.data)

    def change(self, text: str) -> list[Change]:
        return [] if text == self.text else [Change(self.path, self.data, self.encoded(text))]
