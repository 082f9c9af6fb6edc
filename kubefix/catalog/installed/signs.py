"""What a pack says about the charts, images and addresses that install its project."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from kubefix.catalog.apis import Release


class Via(StrEnum):
    """Within one file, the earlier of these is the better witness."""

    COMMENT = "comment"
    FIELD = "field"
    LABEL = "label"
    URL = "url"
    CHART = "chart"
    IMAGE = "image"


class Pin(NamedTuple):
    """A version that a file gives for something."""

    via: Via
    name: str
    version: str
    path: str
    line: int
    owner: str = ""  # a chart's repository, the kind that has a field, or the project of a labelled object


class Sign(NamedTuple):
    """One name in a row of a pack's `releases`."""

    project: str
    via: Via
    name: str
    owner: str = ""
    versions: tuple[tuple[Release, Release], ...] | None = None  # first version and release; None if they are alike

    def fits(self, pin: Pin) -> bool:
        if pin.via is not self.via:
            return False
        if self.via is Via.LABEL:
            return (pin.name, pin.owner) == (self.name, self.project)
        if self.via is Via.URL:
            return f"/{self.name}/" in f"/{pin.name.lower()}/"
        return f"/{pin.name}".endswith(f"/{self.name}") and self.owner.lower() in pin.owner.lower()

    def release_of(self, version: Release) -> Release | None:
        if self.versions is None:
            return version
        return max((release for first, release in self.versions if first <= version), default=None)


def sign_for(pin: Pin, signs: Iterable[Sign]) -> Sign | None:
    """One that names the chart's repository comes first: several publishers use the same name."""
    return max((sign for sign in signs if sign.fits(pin)), key=lambda sign: bool(sign.owner), default=None)
