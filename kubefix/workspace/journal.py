"""The record of files that change together, from which the next run finishes what a killed one began."""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Container
from hashlib import sha256
from pathlib import Path

from kubefix.errors import UsageError
from kubefix.workspace.source import Change

FORMAT_VERSION = 1


def journal_for(changes: list[Change], folder: Path) -> bytes:
    """It holds the new contents themselves, so that it depends on no temporary file."""
    files = [
        {
            "path": os.path.relpath(change.path.resolve(), folder),
            "before": sha256(change.before or b"").hexdigest(),
            "after": None if change.after is None else b64encode(change.after).decode(),
        }
        for change in changes
    ]
    return json.dumps({"version": FORMAT_VERSION, "files": files}).encode()


def outstanding(journal: Path, allowed: Container[Path]) -> list[Change]:
    """What is left to do, if any of it was done.

    A journal may have come with the repository, so it can only touch the `allowed` files, by their real paths.
    """
    changes, files = [], _read(journal)
    for path, digest, after in files:
        if after is None and not os.path.lexists(path):
            continue
        if path not in allowed:
            raise _refused(journal, f"It names {path}, which is not among the files of this run")
        data = path.read_bytes()
        if data != after:
            if sha256(data).hexdigest() != digest:
                raise _refused(journal, f"{path} has changed since")
            changes.append(Change(path, data, after))
    return changes if len(changes) < len(files) else []


def _read(journal: Path) -> list[tuple[Path, str, bytes | None]]:
    try:
        data = json.loads(journal.read_bytes())
        if data["version"] != FORMAT_VERSION:
            raise _refused(journal, "It is in the format of a newer kubefix")
        return [
            (
                Path(os.path.normpath(journal.parent.resolve() / file["path"])),
                file["before"],
                None if file["after"] is None else b64decode(file["after"], validate=True),
            )
            for file in data["files"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _refused(journal, "It is damaged") from None


def _refused(journal: Path, cause: str) -> UsageError:
    return UsageError(
        f"{journal}: an interrupted run left this journal, and it cannot be finished. {cause}. "
        "Repeat that run's command, or check the files that the journal names and delete it."
    )
