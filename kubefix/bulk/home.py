"""The repository that gets the branch: the user's own, or a clone that kubefix keeps."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kubefix.bulk.credentials import without_credentials
from kubefix.bulk.git import Git, RepositoryError, environment

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_SHA256_DIGITS = 64
_EMPTY = "It is empty: no branch has a commit."


class Ref(NamedTuple):
    commit: str
    points_to: str
    checked_out_in: str


@dataclass
class Home:
    git: Git
    is_clone: bool
    remote: str = field(default="", repr=False)  # a remote's name, or a URL with its credentials
    refs: dict[str, Ref] = field(default_factory=dict)
    remote_branches: dict[str, str] = field(default_factory=dict)  # once the remote was asked
    default_branch: str = ""
    base: str = ""  # the commit to start from

    @property
    def url(self) -> str:
        return self.remote if self.is_clone else self.git.config.get(f"remote.{self.remote}.url", "")

    @property
    def tracking(self) -> str:
        return f"refs/remotes/{'origin' if self.is_clone else self.remote}/"

    def fetch(self, branch: str) -> str:
        """The commit of a branch on the remote."""
        ref, known = self.tracking + branch, self.remote_branches[branch]
        if ref in self.refs and self.refs[ref].commit == known:
            return known
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", *["--depth=1"] * self.is_clone]
        self.git("fetch", *options, "--", self.remote, f"+refs/heads/{branch}:{ref}")
        return self.git("rev-parse", "--verify", ref)

    def join_to_parent(self, commit: str) -> None:
        """A commit that was fetched without history counts as having no parent, and no remote takes it so."""
        shallow = self.git.folder / "shallow"
        if self.is_clone and shallow.exists() and commit in (roots := shallow.read_text().split()):
            (draft := shallow.with_suffix(".lock")).write_text("".join(f"{root}\n" for root in roots if root != commit))
            draft.replace(shallow)


def open_checkout(folder: Path, asks_remote: bool) -> Home:
    """With `asks_remote`, the base is the remote's, so that a push publishes no commit that is only local."""
    offline = {} if asks_remote else {"GIT_NO_LAZY_FETCH": "1"}
    git = Git(folder, environment(GIT_CEILING_DIRECTORIES=str(folder.parent), **offline))
    remotes = [key[len("remote.") : -len(".url")] for key in git.config if _is_remote_url(key)]
    home = Home(git, False, "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else "", _refs(git))
    if asks_remote and not home.remote:
        raise RepositoryError("It has no remote named origin to push to.")
    if asks_remote:
        _list_branches(home)
        home.base = home.fetch(home.default_branch)
    else:
        _start_from_local(home)
    return home


@contextmanager
def open_clone(url: str, folder: Path) -> Iterator[Home]:
    """A bare clone without history, which stays only if it holds a branch. Its config never sees the credentials."""
    for left_by_a_kill in (*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")):
        left_by_a_kill.unlink()
    git = Git(folder, environment(GIT_DIR=str(folder)))
    home = Home(git, True, url)
    _initialise(home)
    try:
        _list_branches(home)
        wanted = "sha256" if len(next(iter(home.remote_branches.values()))) == _SHA256_DIGITS else "sha1"
        if git("rev-parse", "--show-object-format") != wanted:
            shutil.rmtree(folder)
            _initialise(home, f"--object-format={wanted}")
        home.base = home.fetch(home.default_branch)
        yield home
    finally:
        if not git("for-each-ref", "--count=1", "refs/heads"):
            shutil.rmtree(folder)


def _initialise(home: Home, *options: str) -> None:
    home.git.folder.mkdir(parents=True, exist_ok=True)
    home.git("init", "--quiet", "--bare", "--template=", *options)
    home.git("config", "remote.origin.url", without_credentials(home.remote))
    home.refs = _refs(home.git)


def _is_remote_url(key: str) -> bool:
    return key.startswith("remote.") and key.endswith(".url")


def _refs(git: Git) -> dict[str, Ref]:
    fields = "%(refname)%00%(objectname)%00%(symref)%00%(worktreepath)%00%00"
    rows = (
        row.split("\0")
        for row in git("for-each-ref", f"--format={fields}", "refs/heads", "refs/remotes").split("\0\0\n")
    )
    return {row[0]: Ref(*row[1:4]) for row in rows if row[0]}


def _list_branches(home: Home) -> None:
    for line in home.git("ls-remote", "--symref", "--", home.remote, "HEAD", "refs/heads/*").split("\n"):
        value, _, name = line.partition("\t")
        if name == "HEAD" and value.startswith("ref: refs/heads/"):
            home.default_branch = value.removeprefix("ref: refs/heads/")
        elif name.startswith("refs/heads/") and not value.startswith("ref: "):
            home.remote_branches[name.removeprefix("refs/heads/")] = value
    if not home.remote_branches:
        raise RepositoryError(_EMPTY if home.is_clone else "Its remote is empty. Push the default branch first.")
    if home.default_branch not in home.remote_branches:
        home.default_branch = _likely_default(list(home.remote_branches))
    if not home.default_branch:
        raise RepositoryError("The remote names no default branch. Point its HEAD at one.")


def _start_from_local(home: Home) -> None:
    local, tracked = (
        {name.removeprefix(prefix): ref for name, ref in home.refs.items() if name.startswith(prefix)}
        for prefix in ("refs/heads/", home.tracking)
    )
    if not local and not tracked:
        raise RepositoryError(_EMPTY)
    name = tracked.pop("HEAD").points_to.removeprefix(home.tracking) if "HEAD" in tracked else ""
    if name not in tracked:
        current = next((name for name, ref in local.items() if ref.checked_out_in == str(home.git.folder)), "")
        name = _likely_default([*tracked, *local]) or _likely_default(list(tracked)) or current
    if not name:
        raise RepositoryError("Its default branch is unknown. Run `git remote set-head origin --auto` in it.")
    commits = [branches[name].commit for branches in (local, tracked) if name in branches]
    is_behind = commits[0] != commits[-1] and home.git.is_ancestor(commits[0], commits[-1])
    home.default_branch, home.base = name, commits[-1] if is_behind else commits[0]


def _likely_default(branches: list[str]) -> str:
    usual = next((name for name in _USUAL_DEFAULTS if name in branches), "")
    others = {name for name in branches if not name.startswith("kubefix/")}
    return usual or (others.pop() if len(others) == 1 else "")
