"""A run reads only the bundled files that it needs, and finds every rule all the same."""

import shutil

import pytest

from kubefix.rulebook import load
from kubefix.rulebook.steps import compile_steps

BLOCK_STYLE = """\
  - id: block-style
    summary: A change.
    kinds:
      - Widget
    steps:
      - drop: spec.size
"""


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.setattr(load, "BUNDLED", shutil.copytree(load.BUNDLED, tmp_path / "rules"))
    monkeypatch.setattr(load, "_bundled", load._bundled.__wrapped__)
    return tmp_path / "rules"


def test_a_file_that_changed_since_it_was_indexed_is_read(rules):
    with (rules / "fields" / "no-effect.yaml").open("a") as file:
        file.write(BLOCK_STYLE)

    assert "block-style" in [rule.id for rule in load.load_rulebook().field_rules("acme.io", "Widget")]


def test_lookups_do_not_depend_on_what_was_read_before():
    fresh, used = load.load_rulebook(), load.load_rulebook()
    for rule in used.rules.values():
        for kind in rule.kinds:
            assert all(rule in fresh.conversions(source, kind) for source in rule.sources)
            assert rule.sources or rule in fresh.field_rules((*rule.groups, "")[0], kind)

    assert load.load_rulebook().field_rules("apps", "Deployment") == used.field_rules("apps", "Deployment")


@pytest.mark.parametrize(
    ("written", "reads", "writes"),
    [
        ({"move": {"from": "a.b", "to": 'c."d.e"'}}, [("a", "b")], ["c", "d.e"]),
        ({"rename": {"a": "b"}}, [("a",)], ["b"]),
        ({"drop": ["a", "b"]}, [("a",), ("b",)], []),
        ({"pin": {"path": "a", "value": {"b": ["c", 1]}}}, [()], ["a", "b", "c"]),
        ({"map": {"path": "a", "values": {"b": "c"}}}, [("a",)], ["c"]),
        ({"replace": {"path": "a", "pattern": "b", "with": "c"}}, [("a",)], None),
        ({"call": "split-grants"}, [()], None),
    ],
)
def test_a_step_says_what_it_reads_and_writes(written, reads, writes):
    (step,) = compile_steps([written])

    assert (list(step.reads()), step.writes()) == (reads, writes)
