"""The fleet report, and shards that add up to it."""

import json
import re
from pathlib import Path

import pytest

from tests.bulk.repos import BRANCH, BROKEN, NEW, OLD, POLICY, bulk, checkout
from tests.support.run import kubefix


@pytest.fixture
def fleet():
    checkout("fleet/fixed", {"role.yaml": OLD, "psp.yaml": POLICY})
    checkout("fleet/mixed", {"role.yaml": OLD, "broken.yaml": BROKEN})
    checkout("fleet/ready", {"role.yaml": NEW})
    return ["fleet", "gone"]


def test_totals(fleet):
    summary = bulk(*fleet).report["summary"]
    assert summary["statuses"] == {"ready": 1, "fixed": 1, "needs-person": 1, "failed": 1}
    assert list(summary["releases"].items()) == [
        ("1.22", {"fixed": 2, "left": 0, "repositories": 2}),
        ("1.25", {"fixed": 1, "left": 0, "repositories": 1}),
    ]
    assert next(iter(summary["rules"])) == "unreadable"


def test_an_old_api_of_an_add_on_keeps_a_repository_from_being_ready():
    checkout("gitops", {"ca.yaml": "apiVersion: cert-manager.io/v1alpha2\nkind: Issuer\nmetadata: {name: ca}\n"})
    assert bulk("gitops").report["repositories"][0]["status"] == "needs-person"


def test_the_checkout_around_the_output_folder_gives_no_release():
    checkout(".", {"gotk-components.yaml": "# Flux Version: v2.4.0\n"})
    checkout("shop")
    assert bulk("shop").report["summary"]["add_ons"] == {}


def test_table_and_markdown(fleet):
    lines = [" ".join(line.split()) for line in kubefix("bulk", *fleet, "--target=1.34").out.splitlines()]
    assert lines[:6] == [
        "Repository Status Fixed Left Where",
        f"fleet/fixed fixed 1 (1 set aside) 0 {BRANCH}",
        f"fleet/mixed needs a person 1 1 {BRANCH}",
        "fleet/ready ready 0 0",
        "gone failed - -",
        "No such folder.",
    ]
    assert f"| `fleet/mixed` | needs a person | 1 | 1 | `{BRANCH}` |" in Path("kubefix-bulk/report.md").read_text()


@pytest.mark.parametrize("form", ["text", "json", "markdown", "html"])
def test_no_control_character_of_a_repository_is_printed(form):
    checkout("fleet/\x1b[2Jshop", {"\x1b]0;x\x07.yaml": OLD.replace("reader", '"\\e[31m"')})
    out = bulk("fleet", f"--format={form}").out
    assert "2Jshop" in out
    assert not re.search("[\x00-\x09\x0b-\x1f]", out)


@pytest.mark.parametrize("options", [["--dry-run"], []])
def test_shards_merge_to_the_unsharded_report(fleet, options):
    shards = [bulk(*fleet, *options, f"--shard={number}/5", "-o", "shards") for number in range(1, 6)]
    whole = bulk(*fleet, *options, "-o", "whole")

    merged = kubefix("bulk", "--merge", *sorted(Path("shards").glob("*.json"), reverse=True), "-o", "merged")

    assert [len(shard.report["repositories"]) for shard in shards] == [1, 1, 1, 1, 0]
    assert merged.code == whole.code == 2
    for name in ("report.json", "report.md", "report.html"):
        assert Path("merged", name).read_bytes() == Path("whole", name).read_bytes()


def test_merge_refuses_what_does_not_add_up():
    bulk("a", "b", "--shard=1/2")
    bulk("a", "b", "c", "--shard=2/2")
    first, foreign = sorted(Path("kubefix-bulk").glob("*.json"))
    report = json.loads(first.read_text())
    Path("newer.json").write_text(json.dumps(report | {"version": 2}))
    Path("damaged.json").write_text(json.dumps(report | {"repositories": [{"name": "a"}]}))

    for words, arguments in {
        "No report was given for shard 2/2": [first],
        "are both shard 1": [first, first],
        "differ in their list of repositories": [first, foreign],
        "has version 2": ["newer.json"],
        "damaged at $.repositories[0]": ["damaged.json"],
        "not valid JSON": ["gitconfig"],
        "no option but": [first, "--push"],
    }.items():
        run = kubefix("bulk", "--merge", *arguments)
        assert (run.code, words in run.err) == (2, True), run.err
