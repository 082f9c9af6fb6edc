"""Reads a packed subchart into memory."""

import gzip
import io
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from kubefix.workspace.source import MAX_FILE_BYTES, Source, Unreadable
from kubefix.workspace.workspace import Workspace

MAX_DEPTH = 5


def unpack(workspace: Workspace, archive: Path) -> dict[Path, str]:
    """The texts by their paths, in which an archive stands for its chart's folder. Raises `Unreadable`."""
    room = MAX_FILE_BYTES

    def files(folder: Path, packed: IO[bytes], depth: int) -> Iterator[tuple[Path, str]]:
        nonlocal room
        data = gzip.GzipFile(fileobj=packed).read(room + 1)
        room -= len(data)
        if room < 0 or depth > MAX_DEPTH:
            raise Unreadable(f"it unpacks past the limit of {MAX_FILE_BYTES // 2**20} MB or {MAX_DEPTH} levels")
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
            for member in tar:
                parts = PurePosixPath(member.name).parts[1:]
                if member.isreg() and not member.issparse() and ".." not in parts and (file := tar.extractfile(member)):
                    path = folder.joinpath(*parts)
                    if path.suffix == ".tgz" and path.parent.name == "charts":
                        yield from files(path, file, depth + 1)
                    else:
                        yield path, Source(path, file.read()).text

    try:
        return dict(files(archive, io.BytesIO(workspace.binary(archive)), 1))
    except (OSError, EOFError, zlib.error, tarfile.TarError):
        raise Unreadable("it is not a whole packed chart") from None
