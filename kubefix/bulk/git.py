"""Runs git, and other programs, so that they never prompt and run no hook of a repository."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from kubefix.errors import UsageError

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.ext.allow=never",
)
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GH_PROMPT_DISABLED": "1",
    "GLAB_NO_PROMPT": "1",
}
# A hook that runs kubefix would otherwise point every command at its own repository.
_LOCATIONS = ("DIR", "COMMON_DIR", "WORK_TREE", "INDEX_FILE", "OBJECT_DIRECTORY", "NAMESPACE", "PREFIX")
_CHATTER = re.compile(r"hint:.*|To \S+|remote:|Please make sure you have the correct.*|and the repository exists.")
_LINES_OF_AN_ERROR = 6


class RepositoryError(UsageError):
    """One repository cannot be finished. The text says why."""


def environment(**more: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name.removeprefix("GIT_") not in _LOCATIONS}
    return inherited | _NO_PROMPTS | more


def run(what: str, command: Sequence[str], folder: Path, variables: dict[str, str], data: bytes = b"") -> str:
    """The program's output. `what` names the command in an error."""
    done = subprocess.run(command, cwd=folder, env=variables, input=data, capture_output=True, check=False)
    if done.returncode:
        lines = (line.strip() for line in done.stderr.decode("utf-8", "replace").splitlines())
        told = [line for line in lines if line and not _CHATTER.fullmatch(line)]
        raise RepositoryError(
            f"{what} failed: {' '.join(told[-_LINES_OF_AN_ERROR:]) or f'exit code {done.returncode}'}"
        )
    return os.fsdecode(done.stdout).removesuffix("\n")


@dataclass
class Git:
    """A repository. Only its objects and refs are used: never its index, or its files."""

    folder: Path
    variables: dict[str, str] = field(repr=False)

    def command(self, *arguments: str) -> list[str]:
        return ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]

    def __call__(self, *arguments: str, data: bytes = b"", **variables: str) -> str:
        return run(f"git {arguments[0]}", self.command(*arguments), self.folder, self.variables | variables, data)

    @cached_property
    def config(self) -> dict[str, str]:
        entries = (entry.partition("\n") for entry in self("config", "--list", "-z").split("\0"))
        return {key: value if has_value else "true" for key, has_value, value in entries}

    def is_ancestor(self, older: str, newer: str) -> bool:
        return not self("rev-list", "--max-count=1", older, f"^{newer}", "--")
