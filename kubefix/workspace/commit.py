"""Writes changes, so that each file is wholly old or wholly new at any moment."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kubefix.errors import UsageError
from kubefix.workspace.scratch import JOURNAL, TEMPORARY, scratch_beside
from kubefix.workspace.source import STDIN, Change
from kubefix.workspace.walk import find_files

_WRITERS = 8  # each waits for the disk most of the time


class WriteError(Exception):
    """A group of changes was not written. The text names the file and the cause."""


def finish_interrupted(paths: list[Path]) -> None:
    """Completes, and clears away, what a killed run left under these paths."""
    found = find_files(filter(os.path.exists, paths), ())
    try:
        for leftover in sorted(found.leftovers, key=lambda path: path.suffix == JOURNAL):
            with _blaming(leftover):
                if leftover.suffix == JOURNAL:
                    from kubefix.workspace.journal import outstanding

                    for change in outstanding(leftover, {file.resolve() for file in found.files}):
                        _write_group([change])
                leftover.unlink(missing_ok=True)
    except WriteError as error:
        raise UsageError(str(error)) from None


def commit(groups: list[list[Change]]) -> list[str]:
    """For each group, why it was not written. Empty for one that was."""

    def attempt(group: list[Change]) -> str:
        try:
            _write_group([change for change in group if change.path != STDIN])
        except WriteError as error:
            return str(error)
        return ""

    if len(groups) <= _WRITERS:
        return list(map(attempt, groups))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_WRITERS) as pool:
        return list(pool.map(attempt, groups))


def _write_group(changes: list[Change]) -> None:
    """Prepares every file before it replaces any, and creates new files before it shortens old ones."""
    old = [change for change in changes if change.before is not None]
    with ExitStack() as cleanup:
        prepared = {change: _prepare(change, cleanup) for change in changes}
        for change in old:
            with _blaming(change.path):
                if change.path.read_bytes() != change.before:
                    raise WriteError(f"{change.path}: it changed while kubefix ran. Run kubefix again.")
        _swap(old, prepared, cleanup)


def _swap(old: list[Change], prepared: dict[Change, Path], cleanup: ExitStack) -> None:
    added: list[Path] = []  # what a failure takes back. Once a file is replaced, the next run finishes instead
    try:
        for change, temporary in prepared.items():
            if change.before is None:
                _create(temporary, change.path)
                added.append(change.path)
        journal = _record(old, cleanup) if len(old) > 1 else None
        added += [journal] if journal else []
        for change in old:
            with _blaming(change.path):
                if change.after is None:
                    change.path.resolve().unlink()
                else:
                    prepared[change].replace(change.path.resolve())
            added.clear()
    except WriteError:
        for path in added:
            _discard(path)
        raise
    if journal:
        for folder in {temporary.parent for temporary in prepared.values()}:
            _sync(folder)
        _discard(journal)


def _prepare(change: Change, cleanup: ExitStack) -> Path:
    """A temporary file beside the real one, with its mode and owner, and the new contents on disk."""
    with _blaming(change.path):
        real = change.path.resolve()
        model = change.origin.resolve() if change.origin else real
        # The next run may be given the origin's name, but not the new file's.
        temporary = scratch_beside(real, TEMPORARY, model)
        if change.before is None:
            real.parent.mkdir(parents=True, exist_ok=True)
            if change.origin is None:
                _store(temporary, change.after or b"", 0o666, cleanup)
                return temporary
        elif not os.access(real, os.W_OK):
            raise OSError(errno.EACCES, "the file is read-only")
        status = model.stat()
        _store(temporary, change.after or b"", 0o600, cleanup)
        with suppress(OSError, AttributeError):  # only root may give a file away, and Windows has no owners
            os.chown(temporary, status.st_uid, status.st_gid)
        temporary.chmod(stat.S_IMODE(status.st_mode))
    return temporary


def _store(temporary: Path, data: bytes, mode: int, cleanup: ExitStack) -> None:
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        cleanup.callback(_discard, temporary)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _create(temporary: Path, path: Path) -> None:
    """A link, unlike a rename, never replaces a file that appeared meanwhile."""
    with _blaming(path):
        try:
            os.link(temporary, path)
        except OSError:
            if os.path.lexists(path):
                raise WriteError(f"{path}: it appeared while kubefix ran. Run kubefix again.") from None
            temporary.rename(path)  # the file system has no links
    _sync(path.parent)


def _record(changes: list[Change], cleanup: ExitStack) -> Path:
    from kubefix.workspace.journal import journal_for

    first = changes[0].path.resolve()
    journal, temporary = scratch_beside(first, JOURNAL), scratch_beside(first, TEMPORARY)
    with _blaming(changes[0].path):
        _store(temporary, journal_for(changes, first.parent), 0o600, cleanup)
        temporary.replace(journal)
    _sync(first.parent)
    return journal


def _sync(folder: Path) -> None:
    """Puts a folder's entries on disk, so that a power cut keeps their order. Not every system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"{path}: cannot write: {str(error.strerror).lower()}.") from None
