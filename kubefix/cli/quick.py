"""Reads the command lines that hooks and CI jobs use. Loading typer would make their short runs a third longer.

Anything else, and every mistake, is left to typer. A test holds the two to the same result.
"""

import os
from pathlib import Path
from typing import Any

from kubefix.config import Flags
from kubefix.report.summary import Mode
from kubefix.settings import FailOn, Format

_SWITCHES = ("--unsafe", "--verbose")
_VALUES: dict[str, Any] = {"--target": str, "--current": str, "--fail-on": FailOn, "--format": Format}


def read_quickly(arguments: list[str]) -> tuple[list[Path], Flags, Format | None, Mode] | None:
    """The arguments for `migrate`."""
    words = iter(arguments)
    mode = {"check": Mode.CHECK, "rewrite": Mode.WRITE}.get(next(words, ""))
    if mode is None or os.name == "nt":  # there typer expands wildcards
        return None
    paths: list[Path] = []
    flags: Flags = {"verbose": False}
    for word in words:
        option, has_value, value = word.partition("=")
        name = option.removeprefix("--").replace("-", "_")
        if word == "--dry-run" and mode is not Mode.CHECK:
            mode = Mode.DRY_RUN
        elif word in _SWITCHES:
            flags[name] = True
        elif option in _VALUES:
            try:
                given = _VALUES[option](value if has_value else next(words))
            except (ValueError, StopIteration):
                return None
            flags[name] = (*flags.get(name, ()), given) if name in ("target", "current") else given
        elif word == "-" or (not word.startswith("-") and os.access(word, os.R_OK)):
            paths.append(Path(word))
        else:
            return None
    return paths or [Path()], flags, flags.pop("format", None), mode
