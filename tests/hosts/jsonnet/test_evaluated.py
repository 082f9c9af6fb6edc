"""The golden cases, judged by what the real Jsonnet makes of them."""

import json

import _jsonnet
import pytest

from kubefix.hosts import jsonnet
from tests.support.golden import GOLDEN, Case
from tests.support.run import kubefix, read_tree, write_tree

LIBRARY = """
local kind(api, name) = { new(n): { apiVersion: api, kind: name, metadata: { name: n } }, withRules(r): { rules: r } };
local versions(group, kinds) = { [v]: kinds(group + '/' + v) for v in ['v1', 'v1beta1'] };
{
  batch: versions('batch', function(api) { cronJob: kind(api, 'CronJob') }),
  policy: versions('policy', function(api) {
    podDisruptionBudget: kind(api, 'PodDisruptionBudget'), podSecurityPolicy: kind(api, 'PodSecurityPolicy'),
  }),
  rbac: versions('rbac.authorization.k8s.io', function(api) {
    role: kind(api, 'Role'), policyRule: { withVerbs(verbs): { verbs: verbs } },
  }),
  extensions: versions('extensions', function(api) { ingress: kind(api, 'Ingress') }),
}
"""


def evaluated(folder, files, name):
    write_tree(folder, {**files, "lib/k.libsonnet": LIBRARY})
    return json.loads(_jsonnet.evaluate_file(str(folder / name), jpathdir=str(folder / "lib")))


def migrated(value):
    """What kubefix makes of the same object as plain JSON."""
    return json.loads(kubefix("rewrite", "--target=1.34", "--unsafe", "-", stdin=json.dumps(value)).out)


@pytest.mark.parametrize(
    ("case", "name", "converted"),
    [
        ("literals", "main.jsonnet", {"ingress", "deployment", "roles", "parsed"}),
        ("mixins", "prod.jsonnet", {"bare", "budget"}),
        ("library", "new/main.jsonnet", {0, 1, 2}),
    ],
)
def test_the_result_evaluates_to_the_converted_objects(tmp_path, case, name, converted):
    golden = Case(GOLDEN / "jsonnet" / case)
    before, after = (evaluated(tmp_path, files, name) for files in (golden.before, golden.after))

    for key in before if isinstance(before, dict) else range(len(before)):
        assert after[key] == (migrated(before[key]) if key in converted else before[key]), key
        assert (after[key] != before[key]) == (key in converted), key


@pytest.mark.parametrize(
    "text",
    [
        "k.policy.v1beta1.podDisruptionBudget.spec.selector.withMatchLabels({})",
        "k.batch.v1beta1.cronJob.new('a', 'TZ=UTC 0 1 * * *')",
        "(k + { batch+: { v1beta1+: { cronJob+: { mine():: {} } } } }).batch.v1beta1.cronJob.mine()",
        "local b = { serviceName: 'a' };\n{ apiVersion: 'extensions/v1beta1', kind: 'Ingress', spec: { backend: b } }",
        "local policy = k.policy.v1beta1;\nmake(policy)",
        "local k = import 'ksonnet.beta.4/k.libsonnet';\nk.batch.v1beta1.cronJob.new('a')",
        "k.policy.v1beta1.podDisruptionBudget.new()",
        "{ apiVersion: 'batch/v1beta1', kind: 'CronJob', metadata: { ]",
    ],
)
def test_what_is_not_certain_stays_with_one_finding(tmp_path, text):
    write_tree(tmp_path, {"a.jsonnet": text})

    result = kubefix("rewrite", "--target=1.34", "--unsafe", "--format=json", cwd=tmp_path)

    assert (read_tree(tmp_path), [each["class"] for each in result.findings]) == (
        {"a.jsonnet": text.encode()},
        ["manual"],
    )


def test_without_the_grammar_the_file_is_searched(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonnet, "find_spec", lambda _: None)
    write_tree(tmp_path, {"a.jsonnet": "k.batch.v1beta1.cronJob.new('a')"})

    assert [each["rule"] for each in kubefix("check", "--format=json", cwd=tmp_path).findings] == ["api-in-text"]
