"""The tables under rules/code/."""

import csv
from functools import cache

from kubefix.catalog.known import BUNDLED


@cache
def table(name: str) -> dict[str, dict[str, str]]:
    """The rows, by their first column."""
    rows = csv.DictReader((BUNDLED / "code" / f"{name}.csv").read_text("utf-8").splitlines())
    return {next(iter(row.values())): row for row in rows}
