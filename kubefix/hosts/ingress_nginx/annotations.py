"""What each annotation of ingress-nginx does to a conversion, from rules/ingress-nginx/annotations.toml."""

import tomllib
from collections.abc import Container
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from kubefix.catalog.known import BUNDLED

PROTECTING = ("protects", "unknown")
BLOCKING = ("protects", "unsupported", "unknown")


@cache
def table() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "ingress-nginx" / "annotations.toml").read_text("utf-8"))


@cache
def row_of(key: str) -> dict[str, Any]:
    """The table's row for an annotation. Empty for one that is meant for another program."""
    if not key.startswith((table()["prefix"], *table()["other-prefixes"])):
        return {}
    rows = (row for row in table()["annotations"] if any(fnmatchcase(short(key), name) for name in row["names"]))
    # Under another prefix, a name may mean what it does under this one.
    namesake = row_of_namesake(key)
    unknown = {"effect": "unknown", "host": namesake.get("host", False)}
    return next(rows, namesake if namesake.get("effect") == "tuning" else unknown)


def row_of_namesake(key: str) -> dict[str, Any]:
    return {} if key.startswith(table()["prefix"]) else row_of(table()["prefix"] + key.partition("/")[2])


def short(key: str) -> str:
    return key.removeprefix(table()["prefix"])


def _repeats(key: str, annotations: dict[str, str]) -> bool:
    """Charts often say the same under the old prefix and the new."""
    own = table()["prefix"] + key.partition("/")[2]
    return own != key and annotations.get(own) == annotations[key]


def with_effect(annotations: dict[str, str], effects: Container[object], whole_host: bool = False) -> list[str]:
    """The short names of the annotations that have one of these effects."""
    return [
        short(key)
        for key, value in annotations.items()
        if (row := row_of(key)).get("effect") in effects
        and value.lower() not in row.get("off", ())
        and not _repeats(key, annotations)
        and (row.get("host") or not whole_host)
    ]
