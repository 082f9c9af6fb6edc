"""What a repository installs. Nothing is read until an add-on's object or setting turns up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from kubefix.catalog.apis import LATEST, Release
from kubefix.catalog.crds import Definition, UnusedSource


class Running(NamedTuple):
    """The release of an add-on that a file gives."""

    release: Release
    path: str
    line: int
    words: str  # such as `2.2`, or `1.0 or later`
    newest: Release = LATEST  # that any file allows
    is_oldest_of_several: bool = False


class Installed(NamedTuple):
    releases: dict[str, Running]  # by project
    crds: dict[tuple[str, str], list[Definition]]  # by group and kind
    faults: list[UnusedSource]


@dataclass
class Installation:
    reader: Callable[[], Installed] | None = None
    found: Installed | None = None  # once it was read

    def read(self) -> Installed:
        if self.found is None and self.reader:
            self.found = self.reader()
        return self.found or Installed({}, {}, [])
