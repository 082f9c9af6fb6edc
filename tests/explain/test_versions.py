"""Errors about an API's versions, and the commands that `explain` may not give."""

import json
import shlex

import pytest

from tests.explain.test_explain import DISGUISES, commands, explain, refusal
from tests.rules.test_named_versions import FLUX, HELM, manifest, policy
from tests.support.run import kubefix, read_tree, write_tree

WARNING = "Warning: batch/v1beta1 CronJob is deprecated in v1.21+, unavailable in v1.25+; use batch/v1 CronJob"
KYVERNO = f"is invalid: unable to convert GVK to GVR for kinds {HELM}/v2beta2/HelmRelease, err: resource not found"


def stored(crd, version):
    return (
        f'CustomResourceDefinition.apiextensions.k8s.io "{crd}" is invalid: status.storedVersions[0]: '
        f'Invalid value: "{version}": must appear in spec.versions'
    )


ANSWERS = {
    WARNING: ("deprecated-api", "CronJob", "batch", "v1beta1"),
    "W0102 1 warnings.go:70] v2beta1 HelmRelease is deprecated, upgrade to v2": (
        "deprecated-api",
        "HelmRelease",
        HELM,
        "v2beta1",
    ),
    "Warning: metallb.io v1beta1 AddressPool is deprecated": ("deprecated-api", "AddressPool", "metallb.io", "v1beta1"),
    "Warning: OpenTelemetryCollector v1alpha1 is deprecated.": (
        "deprecated-api",
        "OpenTelemetryCollector",
        "opentelemetry.io",
        "v1alpha1",
    ),
    "Warning: v1 ComponentStatus is deprecated in v1.19+": ("deprecated-api", "ComponentStatus", "", "v1"),
    KYVERNO: ("removed-api", "HelmRelease", HELM, "v2beta2"),
    stored(f"helmreleases.{HELM}", "v2beta1"): ("stored-version", "HelmRelease", HELM, "v2beta1"),
    stored("widgets.acme.example", "v1alpha1"): ("stored-version", None, "acme.example", "v1alpha1"),
    refusal(f"{FLUX}/v1", "Alert"): ("version-missing", "Alert", FLUX, "v1"),
}


@pytest.mark.parametrize("disguise", ["plain", "json", "box", "repeated"])
@pytest.mark.parametrize("text", ANSWERS)
def test_one_answer_for_each_wording(tmp_path, text, disguise):
    (failure,) = explain(tmp_path, DISGUISES[disguise](text))

    assert (failure["cause"], failure["kind"], failure["group"], failure["version"]) == ANSWERS[text]


def test_another_tools_warning_is_none():
    assert kubefix("explain", "Warning: the flag is deprecated\nWarning: spec.a.b: Field is deprecated").code == 0


def test_a_warning_adds_nothing_to_the_error(tmp_path):
    failures = explain(tmp_path, f"{WARNING}\n{refusal('batch/v1beta1', 'CronJob')}")

    assert [failure["cause"] for failure in failures] == ["removed-api"]


def test_stored_versions_take_the_projects_own_command(tmp_path):
    (flux,) = explain(tmp_path, stored(f"helmreleases.{HELM}", "v2beta1"))
    (other,) = explain(tmp_path, stored("widgets.acme.example", "v1alpha1"))

    assert commands(flux) == ["flux migrate"]
    assert commands(other)[1] == "kubectl get widgets.acme.example -A -o json | kubectl replace -f -"
    assert json.loads(shlex.split(commands(other)[2])[-1]) == {"status": {"storedVersions": ["VERSION"]}}


@pytest.mark.parametrize(
    ("error", "text", "line"),
    [
        (WARNING, manifest("batch/v1beta1", "CronJob"), 1),
        (KYVERNO, policy(f"{HELM}/v2beta2/HelmRelease", f"{HELM}/v2/HelmRelease"), 11),
    ],
)
def test_the_command_changes_the_file(tmp_path, error, text, line):
    write_tree(tmp_path, {"a.yaml": text})

    (failure,) = explain(tmp_path, error, "--in=.", "--target=flux=2.8")
    kubefix(*shlex.split(commands(failure)[0])[1:], cwd=tmp_path)

    assert [place["line"] for place in failure["places"]] == [line]
    assert b"beta" not in read_tree(tmp_path)["a.yaml"]


@pytest.mark.parametrize("options", [[], ["--in=."], ["--in=.", "--target=latest"]])
@pytest.mark.parametrize("api", [("cilium.io/v2alpha1", "CiliumBGPPeeringPolicy"), (f"{FLUX}/v1", "Alert")])
def test_no_command_where_kubefix_has_no_fix(tmp_path, api, options):
    write_tree(tmp_path, {"a.yaml": manifest(*api)})

    (failure,) = explain(tmp_path, refusal(*api), *options)

    assert commands(failure) == []
    assert "Write" in failure["steps"][0]["text"]
