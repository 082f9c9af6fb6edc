"""The choices that shape a run."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from kubefix.answers import Answers


class PinDefaults(StrEnum):
    RUNTIME = "runtime"
    ALL = "all"
    NONE = "none"


class FailOn(StrEnum):
    REMOVED = "removed"
    DEPRECATED = "deprecated"
    NEVER = "never"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"
    MARKDOWN = "markdown"


@dataclass(frozen=True)
class Settings:
    target: tuple[str, ...] = ()
    current: tuple[str, ...] = ()
    kinds: tuple[Path, ...] = ()
    cluster: bool = False
    context: str | None = None
    kubeconfig: Path | None = None
    unsafe: bool = False
    unsafe_rule: tuple[str, ...] = ()
    answers: Answers | None = None  # under --interactive
    pin_defaults: PinDefaults = PinDefaults.RUNTIME
    psp_dir: Path | None = None
    bump_charts: bool = False
    gateway: str | None = None  # NAMESPACE/NAME
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    exclude_from: Path | None = None  # the folder of the .kubefix.toml that gave `exclude`
    rules: tuple[Path, ...] = ()
    jobs: int | None = None
    fail_on: FailOn = FailOn.DEPRECATED
    format: Format = Format.TEXT
    verbose: bool = False
    config: Path | None = None  # the .kubefix.toml that was read
    flags: dict[str, Any] = field(default_factory=dict, compare=False)  # they also override any other .kubefix.toml

    @property
    def shows_fixes(self) -> bool:
        """Whether the report holds each fix's lines, which take time to work out."""
        return self.format is Format.SARIF
