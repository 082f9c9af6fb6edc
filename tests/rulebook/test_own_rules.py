"""A team's own rule files."""

import pytest

from tests.support.run import ROOT, becomes, kubefix, unchanged, write_tree

EXAMPLE = ROOT / "examples" / "own-rules" / "rules"
HEAD = """\
format: 1
rules:
  - id: widget
    summary: Widget moved.
    kinds: Widget
    from: acme.internal/v1alpha1
    to: widgets.acme.io/v1
"""
TABLE = """\
project: acme
apis:
  - {api: acme.internal/v1alpha1, kinds: Widget, removed: "2.0"}
  - {api: widgets.acme.io/v1, kinds: Widget, introduced: "1.4"}
"""
OLD = "apiVersion: acme.internal/v1alpha1\nkind: Widget\nmetadata: {name: a}\nspec:\n  size: 3\n"
NEW = OLD.replace("acme.internal/v1alpha1", "widgets.acme.io/v1")


@pytest.fixture
def own(tmp_path):
    return lambda text: f"--rules={write_tree(tmp_path / 'rules', {'team.yml': text})}"


def step(text):
    return f"{HEAD}    steps:\n      - {text}\n"


def test_the_manual_shows_the_example_and_it_is_short():
    text = (EXAMPLE / "acme.yaml").read_text()

    assert text in (ROOT / "docs/reference/writing-rules.md").read_text()
    assert len(text.splitlines()) < 15


@pytest.mark.parametrize("target", ["1.30", "latest"])
def test_without_a_table_a_new_group_is_unsafe_unless_the_rule_says_why_not(own, target):
    option = f"--target={target}"

    assert [finding["class"] for finding in unchanged(OLD, own(HEAD), option)] == ["unsafe"]
    becomes(OLD, NEW, own(HEAD), option, "--unsafe-rule=widget")
    assert [f["class"] for f in becomes(OLD, NEW, own(HEAD + "    retired: true\n"), option)] == ["safe", "note"]
    assert [f["class"] for f in becomes(OLD, NEW, own(HEAD + "    same-object: true\n"), option)] == ["safe"]


def test_with_a_table_a_rule_waits_for_its_target(own):
    option = own(HEAD + TABLE)

    assert "--target acme=VERSION" in unchanged(OLD, option, "--unsafe")[0]["next_step"]
    assert unchanged(OLD, option, "--target=acme=1.3", "--unsafe") == []
    becomes(OLD, NEW, option, "--target=acme=2.0")


def test_the_config_file_loads_rules(tmp_path):
    files = {"policy/a.yaml": HEAD, "app/a.yaml": OLD, ".kubefix.toml": 'rules = ["policy"]\nunsafe = true\n'}
    write_tree(tmp_path, files)

    assert kubefix("rewrite", cwd=tmp_path).code == 0
    assert (tmp_path / "app" / "a.yaml").read_text() == NEW


def test_rules_chain_and_each_sees_its_own_source(own):
    second = """\
  - id: gadget
    summary: Widget is now Gadget.
    kinds: Widget
    from: widgets.acme.io/v1
    to: widgets.acme.io/v2
    to-kind: Gadget
    steps:
      - {from: widgets.acme.io/v1, if: {$.spec.count: 3}, move: {from: spec.count, to: spec.copies}}
"""
    option = own(step("move: {from: spec.size, to: spec.count}") + second)

    becomes(OLD, NEW.replace("/v1", "/v2").replace("Widget", "Gadget").replace("size", "copies"), option, "--unsafe")


def test_advice_alone_is_a_manual_finding(own):
    (finding,) = unchanged(OLD, own(HEAD.replace("to: widgets.acme.io/v1", "advice: Ask the platform team.")))

    assert (finding["class"], finding["next_step"]) == ("manual", "Ask the platform team.")


def test_a_rule_of_the_team_comes_before_a_bundled_one(own):
    text = HEAD.replace("Widget", "HelmRelease").replace("acme.internal/v1alpha1", "helm.fluxcd.io/v1")
    release = "apiVersion: {}\nkind: HelmRelease\n"

    becomes(release.format("helm.fluxcd.io/v1"), release.format("widgets.acme.io/v1"), own(text), "--unsafe")


def test_a_rule_cannot_print_the_values_of_a_secret(own):
    rule = "{format: 1, rules: [{id: spy, summary: S., kinds: Secret, steps: [{note: {at: data, say: '{value}'}}]}]}"

    (finding,) = unchanged("apiVersion: v1\nkind: Secret\ndata: {password: aHVudGVyMg==}\n", own(rule))

    assert finding["message"] == "..."


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (step("mvoe: {from: a, to: b}"), 9, "Unknown key 'mvoe'. Did you mean 'move'?"),
        (step("move: {form: a, to: b}"), 9, "Did you mean 'from'?"),
        (step("move: {from: a}"), 9, "`move` lacks `to`"),
        (step("move: {from: a..b, to: b}"), 9, "write it like spec.rules[].host"),
        (step("move: {from: 'a[].b', to: b}"), 9, "put the step under `each`"),
        (step("move: {from: a[].b, to: b}"), 9, "a path with [] needs quotes"),
        (step("move: {from: a, to: a}"), 9, "are the same"),
        (step("set: {path: a}"), 9, "either `value` or `copy`"),
        (step("pin: {path: a, value: 1, why: runtme}"), 9, "Did you mean 'runtime'?"),
        (step("replace: {path: a, pattern: '('}"), 9, "is not a regular expression"),
        (step(r"replace: {path: a, pattern: x, with: '\1'}"), 9, "does not fit the pattern"),
        (step("drop: a\n        set: {path: b, value: 1}"), 10, "A step has one verb"),
        (step("drop: a\n        drop: b"), 10, "stands twice"),
        (step("drop: a\n        if: {a: {is: presnt}}"), 10, "Did you mean 'present'?"),
        (step("drop: a\n        if: {$taget: 1}"), 10, "is none of $key"),
        (step("drop: a\n        from: acme.internal/v1alpha2"), 10, "Did you mean 'acme.internal/v1alpha1'?"),
        (step("each: spec"), 9, "does nothing"),
        (step("note: {say: One, and two.}"), 9, "text with a comma needs quotes"),
        (step("call: {name: os.system}"), 9, "Rule files run no code"),
        (step("call: extend-grants"), 9, "must be a mapping"),
        (HEAD.replace("kinds", "kind"), 5, "Did you mean 'kinds'?"),
        (HEAD.replace("kinds: Widget", "kinds: Widget, Gadget"), 5, "[Widget, Gadget]"),
        (HEAD.replace("    summary: Widget moved.\n", ""), 3, "lacks `summary`"),
        (HEAD.replace("    to: widgets.acme.io/v1\n", ""), 3, "Add `to`, or `advice`"),
        (HEAD.replace("widgets.acme.io/v1", "widgets.acme.io"), 7, "write it like example.com/v1"),
        (HEAD.replace("id: widget", "id: ingress-v1"), 3, "kubefix itself uses the id"),
        (HEAD + TABLE.replace('"2.0"', "2.10"), 10, "Put it in quotes."),
        (HEAD + "apis: [{api: apps/v1, kinds: Deployment}]", 8, "has a row in the pack kubernetes"),
        (HEAD.replace("format: 1", "format: 2") + "novelty: true", 1, "Upgrade kubefix."),
        (f"{HEAD}---\n{OLD}", 9, "starts with `format: 1`"),
        (step("drop: " + "[" * 60 + "]" * 60), 1, "nested 40 deep"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_place_and_a_suggestion(own, text, line, words):
    result = kubefix("rewrite", "-", own(text), stdin=OLD)

    assert (result.code, result.out) == (2, "")
    assert f"team.yml:{line}:" in result.err
    assert words in result.err


def test_a_folder_without_rule_files_is_refused(tmp_path):
    result = kubefix("check", "-", f"--rules={tmp_path}")

    assert result.code == 2
    assert "holds no rule file" in result.err


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("", "", 0, "ok    widget-v1"),
        (
            "{replicas: 3}",
            "{replicas: 4}",
            1,
            "+{apiVersion: widgets.acme.io/v1, kind: Widget, spec: {scale: {replicas: 3",
        ),
        ("{size: 3}}", "{size: 3}", 1, "cannot be read"),
        ("    example:", "    example:\n      options: --cluster", 1, "but not --cluster"),
        ("    example:", "    example:\n      options: --target acme=two", 1, "is not a release"),
    ],
)
def test_rules_test(tmp_path, old, new, code, words):
    write_tree(tmp_path, {"acme.yaml": (EXAMPLE / "acme.yaml").read_text().replace(old, new)})

    result = kubefix("rules", "test", tmp_path)

    assert result.code == code
    assert words in result.out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD, "widget has no example"),
        (HEAD + "    example: {before: 'kind: Other'}\n", "has nothing to say"),
        (
            """
            format: 1
            rules:
              - id: grows
                summary: Never settles.
                kinds: Widget
                steps: [{replace: {path: tag, pattern: $, with: x}}]
                example:
                  before: "{apiVersion: acme.io/v1, kind: Widget, tag: a}"
                  after: "{apiVersion: acme.io/v1, kind: Widget, tag: ax}"
            """,
            "A second run changes the result again.",
        ),
    ],
)
def test_rules_test_does_not_pass_on_nothing(tmp_path, text, words):
    result = kubefix("rules", "test", write_tree(tmp_path, {"acme.yaml": text}))

    assert result.code == 1
    assert words in result.out
