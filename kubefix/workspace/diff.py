"""Shows changes as a unified diff that `git apply` takes. Its context stops short of secrets."""

import os
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path

from kubefix.sensitive import secret_lines
from kubefix.workspace.compare import Gap, Lines, differences
from kubefix.workspace.source import Change

_CONTEXT = 3
_ESCAPES = {0x09: b"\\t", 0x0A: b"\\n", 0x22: b'\\"', 0x5C: b"\\\\"}
_AS_BINARY = b"# A text patch of this file would show a secret. The binary patch below makes this change:\n"


def unified_diff(change: Change, root: Path) -> bytes:
    """Paths are relative to `root`. The diff holds the file's own bytes, whatever their encoding."""
    title, *head = _head(change, root)
    diff = _Diff(change)
    if not diff.needs_secret():
        return b"".join((title, *head, *diff.hunks(is_masked=False)))
    from kubefix.workspace.delta import binary_patch

    shown = BytesIO(b"".join((*head, *diff.hunks(is_masked=True))))
    return b"".join((_AS_BINARY, *(b"# " + line for line in shown), title, binary_patch(diff.old, diff.new, root)))


def masked_diff(change: Change, root: Path) -> bytes:
    """For people to read: even a secret line that changes is hidden."""
    return b"".join((*_head(change, root), *_Diff(change).hunks(is_masked=True)))


def _head(change: Change, root: Path) -> list[bytes]:
    path = change.path.resolve() if change.path.is_symlink() else change.path
    name = os.fsencode(_prefix(path.parent.absolute(), root) + path.name)
    old, new = _quoted(b"a/" + name), _quoted(b"b/" + name)
    lines = [b"diff --git %s %s\n" % (old, new)]
    if change.before is None:
        lines.append(b"new file mode 100644\n")
    elif change.after is None:
        lines.append(b"deleted file mode %s\n" % (b"100755" if change.path.stat().st_mode & 0o100 else b"100644"))
    tab = b"\t" if b" " in name else b""  # ends a name with spaces in it
    lines.append(b"--- %s\n" % (b"/dev/null" if change.before is None else old + tab))
    lines.append(b"+++ %s\n" % (b"/dev/null" if change.after is None else new + tab))
    return lines


@lru_cache(maxsize=64)
def _prefix(folder: Path, root: Path) -> str:
    relative = Path(os.path.relpath(folder.resolve(), root)).as_posix()
    return "" if relative == "." else f"{relative}/"


class _Diff:
    def __init__(self, change: Change) -> None:
        self.old, self.new = (tuple(BytesIO(data or b"")) for data in (change.before, change.after))
        self._gaps = list(differences(self.old, self.new))
        self._old_secrets = _secrets(self.old)

    @cached_property
    def _new_secrets(self) -> set[int]:
        return _secrets(self.new)

    def needs_secret(self) -> bool:
        """Whether a text patch would hold a secret line that stays.

        Git takes a hunk with no context above it, but one with none below it only at the end of the file.
        """
        if any(gap.old_end in self._old_secrets for gap in self._gaps):
            return True
        if (
            len(self.old) == 1 and self._old_secrets and self.new[:1] == self.old
        ):  # "after line 1" reads as "at the top"
            return True
        removed = {self.old[at] for gap in self._gaps for at in range(*gap[:2]) if at in self._old_secrets}
        return any(line in removed for gap in self._gaps for line in self.new[gap.new_start : gap.new_end])

    def hunks(self, is_masked: bool) -> Iterator[bytes]:
        old_hidden, new_hidden = (self._old_secrets, self._new_secrets) if is_masked else (set(), set())
        for gaps in self._neighbours():
            first, last = gaps[0], gaps[-1]
            above = self._shown(range(first.old_start - 1, -1, -1))
            below = self._shown(range(last.old_end, len(self.old)))
            position = first.old_start - above
            ranges = _range(position, last.old_end + below), _range(first.new_start - above, last.new_end + below)
            yield b"@@ -%s +%s @@\n" % ranges
            for gap in gaps:
                yield from _marked(b" ", self.old, range(position, gap.old_start), old_hidden)
                yield from _marked(b"-", self.old, range(gap.old_start, gap.old_end), old_hidden)
                yield from _marked(b"+", self.new, range(gap.new_start, gap.new_end), new_hidden)
                position = gap.old_end
            yield from _marked(b" ", self.old, range(position, position + below), old_hidden)

    def _shown(self, outwards: range) -> int:
        """How many of these lines are context."""
        near = outwards[:_CONTEXT]
        return next((count for count, at in enumerate(near) if at in self._old_secrets), len(near))

    def _neighbours(self) -> Iterator[list[Gap]]:
        """Gaps whose context lines touch share a hunk."""
        group: list[Gap] = []
        for gap in self._gaps:
            between = range(group[-1].old_end, gap.old_start) if group else range(0)
            if len(between) > 2 * _CONTEXT or not self._old_secrets.isdisjoint(between):
                yield group
                group = []
            group.append(gap)
        if group:
            yield group


def _secrets(lines: Lines) -> set[int]:
    """Git's lines are bytes. Without its NULs and its mark, text in any encoding reads well enough as ASCII."""
    return secret_lines([line.replace(b"\0", b"").decode("ascii", "ignore") for line in lines])


def _marked(mark: bytes, lines: Lines, indexes: range, hidden: set[int]) -> Iterator[bytes]:
    for index in indexes:
        line = b"(hidden)\n" if index in hidden else lines[index]
        yield mark + (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(name: bytes) -> bytes:
    if not re.search(rb'[^ -~]|["\\]', name):
        return name
    escaped = b"".join(_ESCAPES.get(b, bytes([b]) if 0x20 <= b < 0x7F else b"\\%03o" % b) for b in name)
    return b'"%s"' % escaped
