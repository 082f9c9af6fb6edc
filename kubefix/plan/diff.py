"""Shows changes as a unified diff that `git apply` takes."""

import os
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from kubefix.plan.model import Change

_CONTEXT = 3
_ESCAPES = {0x09: b"\\t", 0x0A: b"\\n", 0x22: b'\\"', 0x5C: b"\\\\"}


def unified_diff(change: Change, root: Path) -> bytes:
    """Paths are relative to `root`. The diff holds the file's own bytes, whatever their encoding."""
    name = os.fsencode(Path(os.path.relpath(change.path.resolve(), root)).as_posix())
    old, new = _quoted(b"a/" + name), _quoted(b"b/" + name)
    lines = [b"diff --git %s %s\n" % (old, new)]
    if change.before is None:
        lines.append(b"new file mode 100644\n")
    elif change.after is None:
        lines.append(b"deleted file mode %s\n" % (b"100755" if change.path.stat().st_mode & 0o100 else b"100644"))
    tab = b"\t" * (b" " in name)  # ends a name with spaces in it
    lines.append(b"--- %s\n" % (b"/dev/null" if change.before is None else old + tab))
    lines.append(b"+++ %s\n" % (b"/dev/null" if change.after is None else new + tab))
    return b"".join((*lines, *_hunks(_lines(change.before), _lines(change.after))))


def _lines(data: bytes | None) -> list[bytes]:
    *lines, last = (data or b"").split(b"\n")
    return [line + b"\n" for line in lines] + ([last + b"\n\\ No newline at end of file\n"] if last else [])


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        yield b"@@ -%s +%s @@\n" % (_range(group[0][1], group[-1][2]), _range(group[0][3], group[-1][4]))
        for tag, old_start, old_end, new_start, new_end in group:
            yield from ((b" " if tag == "equal" else b"-") + line for line in old[old_start:old_end])
            if tag != "equal":
                yield from (b"+" + line for line in new[new_start:new_end])


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(name: bytes) -> bytes:
    escaped = b"".join(_ESCAPES.get(b, bytes([b]) if 0x20 <= b < 0x7F else b"\\%03o" % b) for b in name)
    return name if escaped == name else b'"%s"' % escaped
