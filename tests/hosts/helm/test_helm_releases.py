"""What reaches a cluster through Helm: guarded policies, the post-renderer, and the advice on upgrades."""

import pytest

from tests.support.helm import CHART, both_helms, helm, objects_of, render, versions
from tests.support.run import ROOT, kubefix, read_tree, write_tree

POLICY = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: agent}\n"
CRON_JOB = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: report}\n"


@both_helms
@pytest.mark.parametrize("text", [POLICY, "{{- range list 1 }}\n" + POLICY + "{{- end }}\n"], ids=["plain", "loop"])
def test_a_guarded_policy_renders_before_1_25_and_not_from_then_on(text, program, tmp_path):
    write_tree(tmp_path, CHART | {"templates/policy.yaml": text})

    assert kubefix("rewrite", "--target=1.25", cwd=tmp_path).code == 0

    clusters = {"1.16": 1, "1.24": 1, "v1.24.17-eks-1": 1, "v1.24.3+k3s1": 1, "v1.25.0-gke.1": 0, "1.25": 0, "1.34": 0}
    assert {each: len(render(tmp_path, version=each, program=program)) for each in clusters} == clusters
    assert kubefix("check", "--format=json", "--target=1.25", cwd=tmp_path).findings == []


@pytest.mark.parametrize("target", ["1.24", "1.25", "1.34"])
@pytest.mark.parametrize(
    "test",
    [
        '.Capabilities.APIVersions.Has "policy/v1beta1/PodSecurityPolicy"',
        'semverCompare "<1.25-0" .Capabilities.KubeVersion.Version',
    ],
)
def test_a_policy_that_has_a_guard_gets_no_other(test, target, tmp_path):
    write_tree(tmp_path, CHART | {"templates/policy.yaml": f"{{{{- if {test} }}}}\n{POLICY}{{{{- end }}}}\n"})
    before = read_tree(tmp_path)

    assert kubefix("rewrite", f"--target={target}", cwd=tmp_path).code == 0
    assert read_tree(tmp_path) == before


def test_the_note_on_charts_names_the_helm_releases_that_delete_objects(tmp_path):
    write_tree(tmp_path, CHART | {"templates/job.yaml": CRON_JOB})

    (note,) = (each for each in kubefix("check", "--format=json", cwd=tmp_path).findings if each["class"] == "note")

    assert "Helm 4.0 and 4.1.0 delete an object" in note["message"]
    assert "With Helm 3, or 4.1.1 or later, upgrade" in note["next_step"]


def post_render(folder, program, text, *options):
    write_tree(folder / "chart", CHART | {"templates/objects.yaml": text})
    home = {"program": program, "HELM_DATA_HOME": str(folder)}
    if program == "common":
        helm("plugin", "install", ROOT / "helm-plugin", **home)
    renderer = "kubefix" if program == "common" else "kubefix-post-renderer"
    arguments = [f"--post-renderer={renderer}", *(f"--post-renderer-args={option}" for option in options)]
    return helm("template", "shop", folder / "chart", *arguments, **home)


@both_helms
@pytest.mark.parametrize("options", [["--target=1.24"], ["--target=1.34", "--fail-on=never"]])
def test_the_post_renderer_converts_and_lets_helm_go_on(options, program, tmp_path):
    done = post_render(tmp_path, program, f"{CRON_JOB}---\n{POLICY}", *options)

    assert versions(objects_of(done)) == ["batch/v1", "policy/v1beta1"]


@both_helms
def test_the_post_renderer_stops_helm_at_what_the_target_refuses(program, tmp_path):
    done = post_render(tmp_path, program, f"{CRON_JOB}---\n{POLICY}", "--target=1.34")

    assert (done.returncode, done.stdout) == (1, "")
    assert ("PodSecurityPolicy/agent" in done.stderr) is (program == "helm3")


@both_helms
def test_only_helm_4_gives_hooks_to_the_post_renderer(program, tmp_path):
    hook = CRON_JOB.replace("report", "report, annotations: {helm.sh/hook: pre-install}")

    done = post_render(tmp_path, program, hook, "--target=1.34")

    assert versions(objects_of(done)) == ["batch/v1beta1" if program == "helm3" else "batch/v1"]
