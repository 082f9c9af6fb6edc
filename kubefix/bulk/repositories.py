"""Turns what the user named into the list of repositories, and cuts that list into shards."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from kubefix.bulk.credentials import without_credentials
from kubefix.errors import UsageError
from kubefix.syntax.encoding import decode

_URL = re.compile(r"[A-Za-z][\w+.-]*://|(?:[^-/\s][^/\s]*@)?\w[\w.-]+:(?!:)")


@dataclass(frozen=True)
class Repository:
    """One of `checkout`, `url` and `problem` is set."""

    name: str  # as the user gave it, without credentials
    checkout: Path | None = None
    url: str = field(default="", repr=False)  # with its credentials
    problem: str = ""

    @property
    def slug(self) -> str:
        """A name for its files that no other repository has, and that no other list changes."""
        last = re.split("[/:]", self.name.rstrip("/"))[-1].removesuffix(".git")
        readable = re.sub(r"[^A-Za-z0-9_.-]+", "-", last).strip("-.")[:60] or "repository"
        return f"{readable}-{_digest([self.name])[:8]}"


class Shard(NamedTuple):
    number: int  # from 1
    of: int
    fleet: str  # a digest of the whole list, by which shards are known to belong together


def find_repositories(names: Iterable[str], skipped: Path) -> list[Repository]:
    """Each once, in the order of their names. `skipped` is kubefix's own output folder."""
    found: dict[object, Repository] = {}
    for name in names:
        for repository in _named(name, skipped):
            address = without_credentials(repository.url).rstrip("/") or repository.name
            found.setdefault(repository.checkout or address, repository)
    return sorted(found.values(), key=lambda repository: repository.name)


def read_list(path: Path) -> list[str]:
    """One repository a line. `#` starts a comment."""
    try:
        text = decode(sys.stdin.buffer.read() if path == Path("-") else path.read_bytes())
    except OSError as error:
        raise UsageError(f"--from {path}: {str(error.strerror).lower()}.") from None
    if "\0" in text:
        raise UsageError(f"--from {path}: not a text file. Save it as UTF-8, with one repository a line.")
    lines = (re.sub(r"(?:^|\s)#.*", "", line).strip() for line in text.splitlines())
    return [os.path.expanduser(line) for line in lines if line]  # noqa: PTH111 - a URL is no Path


def take_shard(repositories: list[Repository], text: str) -> tuple[list[Repository], Shard]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"--shard {text}: write I/N, such as 1/4. I counts from 1 to N.")
    shard = Shard(int(match[1]), int(match[2]), _digest(repository.name for repository in repositories)[:16])
    return repositories[shard.number - 1 :: shard.of], shard


def _digest(names: Iterable[str]) -> str:
    return sha256(os.fsencode("\n".join(names))).hexdigest()


def _named(name: str, skipped: Path) -> list[Repository]:
    if _URL.match(name) and not os.path.lexists(name):
        return [Repository(without_credentials(name), url=name)]
    if not name or not os.path.isdir(name):  # noqa: PTH112 - Path raises for a name that is too long
        cause = "It is not a folder. To read a list, pass --from." if os.path.lexists(name) else "No such folder."
        return [Repository(without_credentials(name), problem=cause)]
    nothing = "It is not the root of a git repository, and holds none."
    return list(_under(Path(name), skipped, is_named=True)) or [Repository(Path(name).as_posix(), problem=nothing)]


def _under(folder: Path, skipped: Path, is_named: bool = False) -> Iterator[Repository]:
    real = folder.resolve()
    try:
        if (folder / ".git").exists():
            if is_named or not _is_second_worktree(folder):
                yield Repository(folder.as_posix(), checkout=real)
        elif (folder / "HEAD").is_file() and (folder / "objects").is_dir():
            # A bare repository is somebody's remote, so only --push may change it.
            yield Repository(folder.as_posix(), url=str(real))
        elif is_named or not (folder.is_symlink() or folder.name.startswith(".") or real == skipped):
            for inner in sorted(filter(Path.is_dir, folder.iterdir())):
                yield from _under(inner, skipped)
    except OSError as error:
        yield Repository(folder.as_posix(), problem=f"It cannot be read: {str(error.strerror).lower()}.")


def _is_second_worktree(folder: Path) -> bool:
    """Of a checkout beside it, with which it shares its branches."""
    marker = folder / ".git"
    return marker.is_file() and b"/.git/worktrees/" in marker.read_bytes()
