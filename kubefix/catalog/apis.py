"""Releases, and when each API came and went."""

import re
from typing import NamedTuple

KUBERNETES = "kubernetes"
_RELEASE = re.compile(r"v?(\d{1,4})(?:\.(\d{1,4})(?:\.[\dx]+)?)?(?:[-+].*|\+)?")


class Release(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return "latest" if self == LATEST else f"{self.major}.{self.minor}"


LATEST = Release(10**6, 0)


def parse_release(text: str) -> Release | None:
    """Takes `1.29`, `v1.29.4`, `v1.29.4-eks-036c24b` and `latest`."""
    match = _RELEASE.fullmatch(text.strip())
    return Release(int(match[1]), int(match[2] or 0)) if match else LATEST if text == "latest" else None


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def version_of(api_version: str) -> str:
    return api_version.rpartition("/")[2]


def join_api_version(group: str, version: str) -> str:
    return f"{group}/{version}" if group else version


class Api(NamedTuple):
    """One kind in one apiVersion. The releases are its project's; `removed` is the first that lacks it."""

    api_version: str
    kind: str
    project: str
    introduced: Release | None = None
    deprecated: Release | None = None
    removed: Release | None = None
    successor: str = ""
    use: str = "stored"  # or a "request" body, or a "config" file that no cluster lists

    def is_served(self, release: Release) -> bool:
        return not self.is_removed(release) and (self.introduced is None or self.introduced <= release)

    def is_removed(self, release: Release) -> bool:
        return self.removed is not None and self.removed <= release

    def is_outdated(self, release: Release) -> bool:
        return self.is_removed(release) or (self.deprecated is not None and self.deprecated <= release)
