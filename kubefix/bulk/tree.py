"""Copies a commit's files out of git, and makes a tree with a plan's changes in it.

There is no checkout, so no filter, hook or line-end conversion runs, and the bytes are those that were committed.
"""

import os
import subprocess
from pathlib import Path, PurePosixPath
from typing import IO

from kubefix.bulk.git import Git, RepositoryError
from kubefix.config import is_in_tree
from kubefix.workspace.source import Change

Modes = dict[str, str]  # by path
_FILE, _EXECUTABLE, _LINK, SUBMODULE = "100644", "100755", "120000", "160000"
_CHUNK_BYTES = 2**20


def export(git: Git, commit: str, root: Path) -> Modes:
    """Fills the new folder `root`. A link that leads out of it then leads nowhere."""
    entries = [entry.partition("\t") for entry in git("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1]]
    modes = {name: about.split()[0] for about, _, name in entries}
    for name in modes:
        if any(part.lower() in ("", ".", "..", ".git") for part in name.split("/")):
            raise RepositoryError(f"It holds the path {name!r}, which git would refuse to check out.")
    blobs = {name: about.split()[2] for about, _, name in entries if modes[name] != SUBMODULE}
    (root / ".git").mkdir(parents=True)  # ends each search upwards, and makes every file count as tracked
    _write_blobs(git, blobs, root)
    # Links come last, so that nothing is written through one.
    links = [root / name for name in blobs if modes[name] == _LINK]
    for link in links:
        with link.open("rb") as file:
            target = os.fsdecode(file.read(1000).replace(b"\0", b""))
        link.unlink()
        link.symlink_to(target or link.name)
    for link in [link for link in links if not is_in_tree(link, root)]:
        link.unlink()
        link.symlink_to(f"{os.devnull}/outside")
    return modes


def _write_blobs(git: Git, blobs: dict[str, str], root: Path) -> None:
    wanted = root.with_name("wanted")
    wanted.write_text("".join(f"{blob}\n" for blob in blobs.values()))
    command, pipe = git.command("cat-file", "--batch"), subprocess.PIPE
    with (
        wanted.open() as ids,
        subprocess.Popen(command, cwd=git.folder, env=git.variables, stdin=ids, stdout=pipe) as process,
    ):
        assert process.stdout is not None
        for name in blobs:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            with (root / name).open("xb") as file:
                if not _copy_blob(process.stdout, file):
                    raise RepositoryError(
                        f"git does not have the contents of {name}. In a partial clone, fetch them first."
                    )


def _copy_blob(stream: IO[bytes], file: IO[bytes]) -> bool:
    header = stream.readline().split()
    if len(header) != 3:
        return False
    size = int(header[2])
    while size and (chunk := stream.read(min(size, _CHUNK_BYTES))):
        size -= file.write(chunk)
    return stream.read(1) == b"\n"


def name_changes(changes: list[Change], modes: Modes, root: Path) -> dict[str, Change]:
    """By their paths in git. Refuses any that is not to a plain file of this repository."""
    named = {}
    for change in changes:
        if not is_in_tree(change.path, root):
            raise RepositoryError(f"A fix would change {change.path}, which is outside the repository.")
        name = PurePosixPath(change.path.resolve().relative_to(root))
        if modes.get(str(name), _FILE) not in (_FILE, _EXECUTABLE) or any(str(up) in modes for up in name.parents):
            raise RepositoryError(f"A fix would write {name}, where a file, a submodule or a link is in the way.")
        named[str(name)] = change
    return named


def changed_tree(git: Git, base: str, changes: dict[str, Change], modes: Modes, scratch: Path) -> str:
    files = {}
    for number, (name, change) in enumerate(changes.items()):
        if change.after is not None:
            files[name] = scratch / f"blob-{number}"
            files[name].write_bytes(change.after)
    paths = b"".join(os.fsencode(path) + b"\n" for path in files.values())
    blobs = dict(zip(files, git("hash-object", "-w", "--no-filters", "--stdin-paths", data=paths).split(), strict=True))
    models = {name: change.origin.as_posix() if change.origin else name for name, change in changes.items()}
    entries = (
        f"{modes.get(model, _FILE)} {blobs[name]}\t{name}\0" if name in blobs else f"0 {'0' * len(base)}\t{name}\0"
        for name, model in models.items()
    )
    index = str(scratch / "index")
    git("read-tree", base, GIT_INDEX_FILE=index)
    git("update-index", "-z", "--index-info", data=os.fsencode("".join(entries)), GIT_INDEX_FILE=index)
    return git("write-tree", GIT_INDEX_FILE=index)
