"""The bundled tables of names that exist. rules/known/README.md describes them."""

import csv
import re
from enum import StrEnum
from fnmatch import translate
from functools import cache
from pathlib import Path

from kubefix.catalog.listing import Resource

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the rules inside the package, and a checkout beside it.
BUNDLED = _PACKAGE / "bundled_rules" if (_PACKAGE / "bundled_rules").is_dir() else _PACKAGE.parent / "rules"


class Nature(StrEnum):
    AGGREGATED = "aggregated"
    FAMILY = "family"
    USER_DEFINED = "user-defined"
    TOOL = "tool"


@cache
def known_kinds() -> dict[tuple[str, str], Resource]:
    """By group and kind."""
    return {
        (group, kind): Resource(group, kind, plural, frozenset(versions.split()), project)
        for group, kind, plural, versions, project in _rows("kinds.csv")
    }


@cache
def known_groups() -> frozenset[str]:
    listed = (BUNDLED / "known" / "groups.txt").read_text("utf-8").split()
    special = (group for nature, group, _ in _rows("special.csv") if nature != Nature.FAMILY and "*" not in group)
    return frozenset((*listed, *special, *(group for group, _ in known_kinds())))


def has_nature(nature: Nature, group: str, kind: str) -> bool:
    return _pattern(nature).match(f"{group}/{kind}") is not None


def kind_of_plural(group: str, plural: str) -> str:
    """Empty where the table lacks it."""
    return _kinds_by_plural().get((group, plural), "")


def storage_migrator(project: str) -> str:
    """A project's own command that stores its objects in the current version. Empty if it has none."""
    return next((command for name, command in _rows("migrators.csv") if name == project), "")


@cache
def _kinds_by_plural() -> dict[tuple[str, str], str]:
    return {(resource.group, resource.plural): resource.kind for resource in known_kinds().values()}


@cache
def _pattern(nature: Nature) -> re.Pattern[str]:
    globs = (f"{group}/{kind}" for name, group, kind in _rows("special.csv") if name == nature)
    return re.compile("|".join(map(translate, globs)))


@cache
def _rows(name: str) -> list[list[str]]:
    return list(csv.reader((BUNDLED / "known" / name).read_text("utf-8").splitlines()))[1:]
