"""Shows changes as a unified diff that `git apply` takes."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from kubefix.plan.compare import Gap, differences
from kubefix.plan.model import Change

_CONTEXT = 3
_ESCAPES = {0x09: b"\\t", 0x0A: b"\\n", 0x22: b'\\"', 0x5C: b"\\\\"}


def unified_diff(change: Change, root: Path) -> bytes:
    """Paths are relative to `root`. The diff holds the file's own bytes, whatever their encoding."""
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
    before, after = _lines(change.before), _lines(change.after)
    for gaps in _neighbours(differences(before, after)):
        lines += _hunk(before, after, gaps)
    return b"".join(lines)


@lru_cache(maxsize=64)
def _prefix(folder: Path, root: Path) -> str:
    relative = Path(os.path.relpath(folder.resolve(), root)).as_posix()
    return "" if relative == "." else f"{relative}/"


def _lines(data: bytes | None) -> tuple[bytes, ...]:
    lines = BytesIO(data or b"").readlines()
    if lines and not lines[-1].endswith(b"\n"):
        lines[-1] += b"\n\\ No newline at end of file\n"
    return tuple(lines)


def _neighbours(gaps: Iterator[Gap]) -> Iterator[list[Gap]]:
    """Gaps whose context lines touch share a hunk."""
    group: list[Gap] = []
    for gap in gaps:
        if group and gap.old_start - group[-1].old_end > 2 * _CONTEXT:
            yield group
            group = []
        group.append(gap)
    if group:
        yield group


def _hunk(old: tuple[bytes, ...], new: tuple[bytes, ...], gaps: list[Gap]) -> Iterator[bytes]:
    first, last = gaps[0], gaps[-1]
    above, below = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
    position = first.old_start - above
    ranges = _range(position, last.old_end + below), _range(first.new_start - above, last.new_end + below)
    yield b"@@ -%s +%s @@\n" % ranges
    for gap in gaps:
        yield from (b" " + line for line in old[position : gap.old_start])
        yield from (b"-" + line for line in old[gap.old_start : gap.old_end])
        yield from (b"+" + line for line in new[gap.new_start : gap.new_end])
        position = gap.old_end
    yield from (b" " + line for line in old[position : position + below])


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(name: bytes) -> bytes:
    if not re.search(rb'[^ -~]|["\\]', name):
        return name
    escaped = b"".join(_ESCAPES.get(b, bytes([b]) if 0x20 <= b < 0x7F else b"\\%03o" % b) for b in name)
    return b'"%s"' % escaped
