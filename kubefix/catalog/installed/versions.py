"""Versions and ranges, as Helm, Flux, Argo CD and Terraform write them."""

import re
from typing import NamedTuple

from kubefix.catalog.apis import Release

_PART = r"(\d{1,9}|[xX*])"
_TERM = re.compile(
    rf"(>=|=>|<=|=<|!=|~>|[<>=~^])?\s*v?{_PART}(?:\.{_PART})?(?:\.{_PART})?(?:[-+_][\w.+-]+)?(?:[\s,]+|$)"
)
_UNPINNED = ("", "latest", "stable", "nightly", "edge", "head", "main", "master")


class Lowest(NamedTuple):
    release: Release
    is_range: bool  # then a later minor release may run


def lowest_version(text: str) -> Lowest | None:
    """None where there is no lower bound, as in `*`. Raises `ValueError` for what is no version."""
    text = text.partition("@")[0].strip()  # a digest may follow a tag
    if text.lower() in _UNPINNED:
        return None
    bounds = [_lower_bound(alternative.strip()) for alternative in text.split("||")]
    if None in bounds:
        return None
    lowest = min(filter(None, bounds))
    return lowest._replace(is_range=lowest.is_range or len(bounds) > 1)


def _lower_bound(text: str) -> Lowest | None:
    text = ">=" + text.replace(" - ", " <=") if " - " in text else text
    bounds, position = [], 0
    while position < len(text) or not position:
        term = _TERM.match(text, position)
        if term is None:
            raise ValueError(text)
        position = term.end()
        operator, major, minor, patch = (part or "" for part in term.groups())
        if major.isdigit() and operator not in ("<", "<=", "=<", "!="):
            release = Release(int(major), int(minor) if minor.isdigit() else 0)
            if operator == ">" and not patch.isdigit():  # beyond all of 1.2, or all of 1
                release = Release(release.major, release.minor + 1) if minor.isdigit() else Release(int(major) + 1, 0)
            stays = operator in ("", "=", "~") or (operator == "~>" and patch.isdigit())
            bounds.append(Lowest(release, not (stays and minor.isdigit())))
    return max((bound for bound in bounds if bound.release != (0, 0)), default=None)
