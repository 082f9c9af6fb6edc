"""The rules against the table of API lifecycles."""

import csv

import pytest

from kubefix.rulebook.load import load_rulebook
from tests.support.run import ROOT, kubefix

BOOK = load_rulebook()
with (ROOT / "rules" / "kubernetes" / "lifecycle.csv").open(newline="") as file:
    ROWS = list(csv.DictReader(file))


def minor(release):
    return int(release.split(".")[1])


def is_due(row):
    """Whether a release that exists has removed the API, or deprecated it for good or for a successor."""
    if row["removed"] and minor(row["removed"]) <= BOOK.newest.minor:
        return True
    is_deprecated = bool(row["deprecated"]) and minor(row["deprecated"]) <= BOOK.newest.minor
    return is_deprecated and bool(row["successor"] or not row["removed"])


@pytest.mark.parametrize("row", list(filter(is_due, ROWS)), ids=lambda row: f"{row['api']} {row['kind']}")
def test_an_outdated_api_has_a_rule_or_manual_advice(row):
    manifest = f"apiVersion: {row['api']}\nkind: {row['kind']}\n"

    finding = kubefix("check", "-", "--unsafe", "--format=json", stdin=manifest).findings[0]

    assert finding["rule"] in BOOK.rules
    assert finding["fixed"] or finding["next_step"]


@pytest.mark.parametrize("target", range(8, BOOK.newest.minor + 1))
def test_only_what_the_target_serves_is_written_and_nothing_is_downgraded(target):
    table = {(row["api"], row["kind"]): row for row in ROWS}
    stream = "---\n".join(f"apiVersion: {api}\nkind: {kind}\n" for api, kind in table)

    result = kubefix("rewrite", "-", "--unsafe", f"--target=1.{target}", stdin=stream)

    for old, document in zip(table, result.out.split("---\n"), strict=True):
        fields = dict(line.split(": ") for line in document.splitlines() if line.startswith(("apiVersion", "kind")))
        if (new := (fields["apiVersion"], fields["kind"])) != old:
            assert minor(table[new]["introduced"]) <= target < minor(table[new]["removed"] or "1.999"), old
            assert minor(table[new]["removed"] or "1.999") >= minor(table[old]["removed"] or "1.0"), old


def test_every_built_in_rule_has_an_example():
    assert not [rule.id for rule in BOOK.rules.values() if rule.project == "kubernetes" and not rule.example]
