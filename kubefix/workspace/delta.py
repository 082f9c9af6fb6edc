"""Git's binary patch, which names the bytes that stay by their offsets and so shows none of them."""

import hashlib
import subprocess
import zlib
from base64 import b85encode
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

from kubefix.workspace.compare import Lines, differences

_LENGTHS = (ascii_uppercase + ascii_lowercase).encode()  # a line starts with the letter for its number of bytes
_MOST_COPIED, _MOST_INSERTED = 0xFFFFFF, 0x7F


def binary_patch(old: Lines, new: Lines, root: Path) -> bytes:
    """What follows the `diff --git` line."""
    before, after = b"".join(old), b"".join(new)
    delta = _size(len(before)) + _size(len(after)) + b"".join(_instructions(old, new))
    algorithm = _object_format(root)
    names = (hashlib.new(algorithm, b"blob %d\0%s" % (len(data), data)).hexdigest() for data in (before, after))
    head = f"index {'..'.join(names)}\nGIT binary patch\ndelta {len(delta)}\n".encode()
    parts = _pieces(zlib.compress(delta), len(_LENGTHS))
    return head + b"".join(b"%c%s\n" % (_LENGTHS[len(part) - 1], b85encode(part, pad=True)) for part in parts) + b"\n"


def _instructions(old: Lines, new: Lines) -> Iterator[bytes]:
    offsets = [0, *accumulate(map(len, old))]
    places = dict(zip(old, offsets, strict=False))
    position = 0
    for gap in differences(old, new):
        yield from _copy(position, offsets[gap.old_start])
        for line in new[gap.new_start : gap.new_end]:
            if line in places:
                yield from _copy(places[line], places[line] + len(line))
            else:
                yield from (bytes([len(part)]) + part for part in _pieces(line, _MOST_INSERTED))
        position = offsets[gap.old_end]
    yield from _copy(position, offsets[-1])


def _copy(start: int, end: int) -> Iterator[bytes]:
    for at in range(start, end, _MOST_COPIED):
        yield b"\xff" + at.to_bytes(4, "little") + min(end - at, _MOST_COPIED).to_bytes(3, "little")


def _size(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _size(number >> 7)


def _pieces(data: bytes, size: int) -> Iterator[bytes]:
    return (data[start : start + size] for start in range(0, len(data), size))


def _object_format(root: Path) -> str:
    try:
        answer = subprocess.run(["git", "rev-parse", "--show-object-format"], cwd=root, capture_output=True).stdout
    except OSError:
        return "sha1"
    return "sha256" if answer.startswith(b"sha256") else "sha1"
