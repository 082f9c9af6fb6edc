"""The hidden files that exist beside a file only while it is being written."""

import os
import re
import zlib
from pathlib import Path

TEMPORARY = ".kubefix-tmp"
JOURNAL = ".kubefix-journal"
_NAME = re.compile(r"\.[0-9a-f]{8}-[0-9a-f]{8}\.kubefix-(tmp|journal)")


def scratch_beside(path: Path, suffix: str, owner: Path | None = None) -> Path:
    """A new name. It belongs to `owner`, if that is not the file itself."""
    return path.with_name(f"{_prefix(owner or path)}{os.urandom(4).hex()}{suffix}")


def is_scratch(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def belongs_to(name: str, path: Path) -> bool:
    """Whether a scratch file was made for this file. Another run may be at work on its neighbours."""
    return name.startswith(_prefix(path))


def _prefix(path: Path) -> str:
    # The name itself could be too long to add anything to.
    return f".{zlib.crc32(os.fsencode(path.name)):08x}-"
