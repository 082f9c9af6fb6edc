"""What holds for every bundled rule file."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from kubefix.catalog.apis import KUBERNETES
from kubefix.catalog.known import BUNDLED
from kubefix.rulebook.faults import SCHEMA, schema_faults
from kubefix.rulebook.load import load_rulebook
from kubefix.rulebook.steps import MODIFIERS, VERBS, CallAlgorithm, all_steps
from kubefix.run.examples import example_faults
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import plain
from tests.support.golden import cases
from tests.support.run import ROOT, kubefix
from tools.rule_pages import PAGES, pages

BOOK = load_rulebook()
RULES = list(BOOK.rules.values())
FILES = sorted(BUNDLED.glob("*/*.yaml"))
ADD_ONS = BOOK.versioned - {KUBERNETES}


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_file_fits_the_schema(path):
    (document,) = (document for document in read_yaml(path.read_text()) if not document.is_empty)

    assert list(schema_faults(plain(document.root))) == []
    assert plain(document.root)["project"] == path.parent.name


def test_ids_are_unique():
    ids = [rule["id"] for path in FILES for rule in yaml.load(path.read_text(), yaml.CSafeLoader).get("rules", ())]

    assert sorted(ids) == sorted(BOOK.rules)


def test_the_schema_the_engine_and_the_manual_have_one_vocabulary():
    schema = json.loads(SCHEMA.read_text())
    definitions = schema["$defs"]
    words = {*schema["properties"], *(key for part in ("rule", "step") for key in definitions[part]["properties"])}
    words |= set(definitions["test"]["then"]["properties"])
    manual = (ROOT / "docs/reference/writing-rules.md").read_text()

    Draft202012Validator.check_schema(schema)
    assert set(definitions["step"]["properties"]) == {*VERBS, *MODIFIERS}
    undocumented = {word for word in words if not any(f in manual for f in (f"`{word}`", f"`{word}:", f"{{{word}:"))}
    assert undocumented == {"newest", "set-aside-for"}  # for bundled rules only


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_a_rule_has_an_example_that_holds(rule):
    assert rule.example
    assert example_faults(rule, rule.example) == []


def test_the_reference_pages_are_current():
    wanted = pages()

    stale = [path.name for path, text in wanted.items() if not path.exists() or path.read_text() != text]

    assert not stale + [path.name for path in PAGES.iterdir() if path not in wanted], "run python -m tools.rule_pages"


def test_nine_rules_in_ten_need_no_python():
    verbs = [[step.verb for step in all_steps(rule.steps)] for rule in RULES]
    called = [{verb.name for verb in each if isinstance(verb, CallAlgorithm)} - {"follow"} for each in verbs]
    files = {path.stem.replace("_", "-") for path in (ROOT / "kubefix" / "algorithms").iterdir()}

    assert sum(not names for names in called) >= 0.9 * len(RULES)
    assert set().union(*called) <= files


def test_every_old_add_on_api_converts_or_has_advice():
    for api in BOOK.apis:
        if api.project in ADD_ONS and (api.removed or api.deprecated):
            assert BOOK.conversions(api.api_version, api.kind), api


def test_every_kind_of_a_conversion_has_its_dates():
    dated = {(api.api_version, api.kind) for api in BOOK.apis}
    for rule in RULES:
        for kind in rule.kinds if rule.project in ADD_ONS and rule.sources else ():
            assert any((source, kind) in dated for source in rule.sources), (rule.id, kind)
            new_kind = rule.new_kind or kind
            assert rule.advice or any((name, new_kind) in dated for name in rule.destinations), (rule.id, kind)


def test_every_pack_has_a_golden_case_with_a_fix():
    fixing = {line.split()[2] for case in cases() for line, _ in case.findings if line.endswith(" fixed")}

    assert {rule.project for rule in RULES if rule.id in fixing} >= {*ADD_ONS, "fields"} - {"grafana-operator"}


def test_show_prints_the_dates_the_exceptions_and_the_example():
    shown = kubefix("rules", "show", "karpenter-nodeclass-v1").out

    assert "karpenter.k8s.aws/v1beta1 (since 0.32, removed in 1.1)" in shown
    assert "- The family Ubuntu is gone." in shown
    assert "After `kubefix rewrite --target latest`:\n  apiVersion: karpenter.k8s.aws/v1\n" in shown


@pytest.mark.parametrize(("name", "hint"), [("traefik-grup", "'traefik-group'?"), ("gke", "has gke-backendconfig")])
def test_show_helps_with_a_wrong_name(name, hint):
    result = kubefix("rules", "show", name)

    assert result.code == 2
    assert hint in result.err
