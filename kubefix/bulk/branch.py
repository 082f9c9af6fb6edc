"""Puts the one commit on the branch, and pushes it. What a run finds done already, it leaves as it is."""

import os
from hashlib import sha256
from typing import NamedTuple

from kubefix.bulk.git import Git, RepositoryError
from kubefix.bulk.home import Home

_TRAILER = "Kubefix-Seal: "
_FALLBACK_IDENTITY = {"NAME": "kubefix", "EMAIL": "kubefix@localhost"}


class Taken(Exception):
    """The branch is somebody else's now. The text says why."""


class Commit(NamedTuple):
    tree: str
    parents: tuple[str, ...]
    message: str

    def sealed(self) -> "Commit":
        """The seal covers the content, so a commit that was amended or rebased no longer counts as kubefix's."""
        seal = sha256(os.fsencode("\n".join((self.tree, *self.parents, self.message)))).hexdigest()[:20]
        return self._replace(message=f"{self.message}\n\n{_TRAILER}{seal}")

    @property
    def is_kubefixs(self) -> bool:
        return self == self._replace(message=self.message.rpartition(f"\n\n{_TRAILER}")[0]).sealed()


def commit_to(home: Home, branch: str, tree: str, message: str) -> str:
    """Returns the branch's commit. Raises `Taken` rather than drop one that kubefix did not make."""
    if branch == home.default_branch:
        raise RepositoryError(f"{branch} is its default branch. Choose another --branch.")
    git, wanted = home.git, Commit(tree, (home.base,), message).sealed()
    local = home.refs.get(f"refs/heads/{branch}")
    if branch in home.remote_branches:
        home.remote_branches[branch] = home.fetch(branch)
    tips = {" on the remote": home.remote_branches.get(branch), "": local.commit if local else None}
    commit = ""
    for where, tip in tips.items():
        if tip and (found := _read(git, tip)) == wanted:
            commit = commit or tip
        elif tip and not found.is_kubefixs and not git.is_ancestor(tip, home.base):
            raise Taken(f"The branch {branch}{where} has commits that kubefix did not make, so it stays as it is.")
    commit = commit or _write(git, wanted)
    if local is None or local.commit != commit:
        if local and local.checked_out_in and not home.is_clone:
            raise Taken(f"The branch {branch} is checked out, so it stays as it is.")
        git("update-ref", "--no-deref", f"refs/heads/{branch}", commit, local.commit if local else "")
    return commit


def push(home: Home, branch: str, commit: str) -> None:
    """The lease makes the remote refuse if its branch has moved since `commit_to` looked at it."""
    seen, ref = home.remote_branches.get(branch, ""), f"refs/heads/{branch}"
    if seen != commit:
        home.join_to_parent(commit)
        options = ("--no-follow-tags", "--recurse-submodules=no", f"--force-with-lease={ref}:{seen}")
        home.git("push", *options, "--", home.remote, f"{commit}:{ref}")


def _read(git: Git, commit: str) -> Commit:
    header, _, message = git("cat-file", "commit", commit).partition("\n\n")
    fields = [line.partition(" ") for line in header.split("\n")]
    return Commit(fields[0][2], tuple(value for key, _, value in fields if key == "parent"), message)


def _write(git: Git, commit: Commit) -> str:
    identity = {
        f"GIT_{role}_{part}": fallback
        for role in ("AUTHOR", "COMMITTER")
        for part, fallback in _FALLBACK_IDENTITY.items()
        if not {f"GIT_{role}_{part}", *["EMAIL"] * (part == "EMAIL")} & git.variables.keys()
        and not {f"user.{part}".lower(), f"{role}.{part}".lower()} & git.config.keys()
    }
    signs = git.config.get("commit.gpgsign", "").lower() in ("true", "yes", "on", "1")
    options = ["-p", *commit.parents, *["--gpg-sign"] * signs]
    return git("commit-tree", *options, commit.tree, data=os.fsencode(f"{commit.message}\n"), **identity)
