"""The report for people."""

import pytest

from tests.bulk.repos import BROKEN, OLD, UNSAFE
from tests.support.run import kubefix, write_tree


def test_it_ends_with_counts_by_rule(tmp_path):
    write_tree(tmp_path, {"a.yaml": OLD, "b.yaml": OLD, "c.yaml": UNSAFE, "d.yaml": BROKEN})

    listing, table, _ = kubefix("check", cwd=tmp_path).out.split("\n\n")

    assert "a.yaml:1:1: fixable" in listing
    assert [row.split() for row in table.split("\n")] == [
        ["Rule", "Fixable", "Unsafe", "Manual"],
        ["rbac-v1", "2", "-", "-"],
        ["unreadable", "-", "-", "1"],
        ["webhook-v1", "-", "1", "-"],
    ]


@pytest.mark.parametrize(("options", "listed"), [((), 0), (("--verbose",), 50)])
def test_past_a_screen_safe_fixes_are_counted_and_the_rest_is_given_in_full(tmp_path, options, listed):
    write_tree(tmp_path, {f"{number}.yaml": OLD for number in range(50)} | {"hook.yaml": UNSAFE})

    out = kubefix("check", *options, cwd=tmp_path).out

    assert (out.count("fixable [rbac-v1]"), "--verbose to list all 50" in out) == (listed, not listed)
    assert "hook.yaml:6:5: unsafe" in out and "  next: " in out


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, (), "hold no file"),
        ({"README.md": OLD}, (), "only prose"),
        ({"a.yaml": OLD}, ("--exclude=*.yaml",), "--exclude"),
        ({"a.yaml": OLD}, ("--exclude=*.yaml", "a.yaml"), "--exclude"),
        ({"node_modules/a.yaml": OLD}, (), "Skipped 1 vendored folder"),
    ],
)
def test_a_run_that_read_no_file_says_why(tmp_path, files, options, cause):
    out = kubefix("check", *options, cwd=write_tree(tmp_path, files)).out

    assert "Nothing was checked" in out and cause in out
