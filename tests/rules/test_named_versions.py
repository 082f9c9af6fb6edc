"""Versions that a kind never had, and those that a Kyverno policy names in a string."""

import json

import pytest

from tests.catalog.support import crd
from tests.support.run import becomes, kubefix, unchanged, write_tree

FLUX = "notification.toolkit.fluxcd.io"
HELM = "helm.toolkit.fluxcd.io"


def manifest(api_version, kind):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: a\n"


@pytest.mark.parametrize(
    ("api_version", "kind", "options", "served"),
    [
        (f"{FLUX}/v1", "Alert", [], f"for {FLUX}/v1beta3."),
        (f"{FLUX}/v1", "Provider", ["--target=flux=2.1"], f"for {FLUX}/v1beta1 or {FLUX}/v1beta2."),
        (f"{FLUX}/v1beta3", "Receiver", ["--target=latest"], f"for {FLUX}/v1."),
        ("keda.sh/v1", "ScaledObject", [], "for keda.sh/v1alpha1."),
        ("cert-manager.io/v2", "Certificate", ["--unsafe"], "for cert-manager.io/v1."),
    ],
)
def test_a_version_that_a_kind_never_had(api_version, kind, options, served):
    (finding,) = unchanged(manifest(api_version, kind), *options)

    assert (finding["class"], finding["severity"]) == ("manual", "removed")
    assert served in finding["next_step"]


def test_a_crd_in_the_files_may_be_newer_than_the_tables(tmp_path):
    write_tree(
        tmp_path,
        {"alert.yaml": manifest(f"{FLUX}/v1", "Alert"), "crd.yaml": json.dumps(crd(FLUX, "Alert", "alerts", "v1"))},
    )

    assert kubefix("check", cwd=tmp_path).code == 0


def test_only_a_version_table_tells_what_a_kind_never_had():
    assert unchanged(manifest("kueue.x-k8s.io/v1alpha2", "ClusterQueue")) == []


def policy(*kinds):
    items = "".join(f"                - {kind}\n" for kind in kinds)
    rule = f"    - match:\n        any:\n          - resources:\n              kinds:\n{items}"
    return f"{manifest('kyverno.io/v1', 'ClusterPolicy')}spec:\n  rules:\n{rule}"


def strings(findings):
    return [(each["class"], each["severity"]) for each in findings if each["class"] != "note"]


TARGETS = ("--target=flux=2.8", "--target=kyverno=1.17")


@pytest.mark.parametrize(
    ("old", "new", "safety"),
    [
        (
            [f"{HELM}/{version}/HelmRelease" for version in ("v2beta1", "v2beta2", "v2")],
            [f"{HELM}/v2/HelmRelease"],
            "safe",
        ),
        (["Pod", "'batch/v1beta1/CronJob/status' # why"], ["Pod", "'batch/v1/CronJob/status' # why"], "safe"),
        (
            ["extensions/v1beta1/Ingress", "networking.k8s.io/v1beta1/Ingress"],
            ["networking.k8s.io/v1/Ingress"],
            "unsafe",
        ),
    ],
)
def test_a_policy_follows_a_migration(old, new, safety):
    assert strings(becomes(policy(*old), policy(*new), *TARGETS, "--unsafe")) == [(safety, "removed")]


def test_a_kind_without_a_successor_is_left():
    assert strings(unchanged(policy("policy/v1beta1/PodSecurityPolicy"), *TARGETS)) == [("manual", "removed")]


def test_a_policy_waits_for_the_current_release():
    text = policy("batch/v1beta1/CronJob")

    assert "Held back" in unchanged(text, *TARGETS, "--current=1.20")[0]["next_step"]


def test_a_policy_asks_for_the_release_of_what_it_names():
    (finding,) = unchanged(policy(f"{HELM}/v2beta1/HelmRelease"), "--target=kyverno=1.17")

    assert "--target flux=VERSION" in finding["next_step"]


def test_patterns_and_current_kinds_stay():
    assert unchanged(policy("apps/v1/Deployment", "batch/*/CronJob", "v1/Pod", "CronJob", "'*'"), *TARGETS) == []


def test_each_string_is_named_at_its_line():
    text = policy(f"{HELM}/v2/HelmRelease", f"{HELM}/v2beta2/HelmRelease", f"{HELM}/v2beta1/HelmRelease")

    findings = kubefix("check", "-", "--format=json", *TARGETS, stdin=text).findings

    assert [each["line"] for each in findings] == [12, 13]
