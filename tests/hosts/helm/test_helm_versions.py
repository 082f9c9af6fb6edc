"""What a chart may render besides its plain documents: on EKS or GKE, from parts, or in a packed subchart."""

import io
import tarfile

import pytest

from kubefix.syntax.template.functions import with_pre_releases
from tests.support.helm import CHART, render, versions
from tests.support.run import kubefix, read_tree, write_tree

EKS = "v1.26.7-eks-0a1b2c3"
VERSION = ".Capabilities.KubeVersion.Version"
BUDGET = "kind: PodDisruptionBudget\nmetadata: {name: shop}\nspec:\n  selector: {matchLabels: {app: shop}}\n"
CRON_JOB = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: report}\n"


def budget(test):
    lines = ["{{- if " + test + " }}", "apiVersion: policy/v1", "{{- else }}", "apiVersion: policy/v1beta1"]
    return "\n".join([*lines, "{{- end }}", BUDGET])


def findings(folder, *options):
    found = kubefix("check", "--format=json", "--target=1.26", *options, cwd=folder).findings
    return [each for each in found if each["class"] != "note"]


TEST = f'semverCompare ">=1.21" {VERSION}'
WITHOUT_SUFFIX = {
    "template": {"templates/a.yaml": budget(TEST)},
    "variable": {"templates/a.yaml": f"{{{{- $new := {TEST} }}}}\n" + budget("$new")},
    "named object": {
        "templates/_a.tpl": '{{- define "a" -}}\n' + budget(TEST) + "{{- end }}\n",
        "templates/a.yaml": '{{ include "a" . }}\n',
    },
    "named version": {
        "templates/_a.tpl": f'{{{{- define "a" }}}}policy/v1{{{{ if not ({TEST}) }}}}beta1{{{{ end }}}}{{{{ end }}}}\n',
        "templates/a.yaml": 'apiVersion: {{ include "a" . }}\n' + BUDGET,
    },
}


@pytest.mark.parametrize("files", WITHOUT_SUFFIX.values(), ids=WITHOUT_SUFFIX)
def test_a_version_test_learns_of_suffixes(files, tmp_path):
    before = read_tree(write_tree(tmp_path, CHART | files))
    assert versions(render(tmp_path, version=EKS)) == ["policy/v1beta1"]
    (finding,) = findings(tmp_path)
    assert "without `-0`" in finding["message"]

    assert kubefix("rewrite", "--target=1.26", cwd=tmp_path).code == 0

    assert read_tree(tmp_path) == {name: data.replace(b">=1.21", b">=1.21-0") for name, data in before.items()}
    assert versions(render(tmp_path, version=EKS)) == ["policy/v1"]
    assert findings(tmp_path) == []


@pytest.mark.parametrize(("server", "severity"), [(EKS, "removed"), ("v1.26.7", "deprecated")])
def test_the_cluster_says_how_grave_a_test_without_a_suffix_is(server, severity, tmp_path):
    write_tree(tmp_path, CHART | WITHOUT_SUFFIX["template"] | {"version.txt": f"Server Version: {server}\n"})

    assert [each["severity"] for each in findings(tmp_path, "--kinds=version.txt")] == [severity]


def test_a_minor_version_that_ends_in_a_plus_is_reported(tmp_path):
    write_tree(tmp_path, CHART | {"templates/a.yaml": budget("ge (int .Capabilities.KubeVersion.Minor) 21")})

    (finding,) = findings(tmp_path)

    assert (finding["class"], "may end in a plus" in finding["message"]) == ("manual", True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">=1.21", ">=1.21-0"),
        (">= 1.14, <1.19.0", ">= 1.14-0, <1.19.0-0"),
        (">=1.21-0", ">=1.21-0"),
        ("<=1.21.0", "<=1.21.0"),  # with `-0` it would refuse 1.21.0
    ],
)
def test_a_bound_is_widened_only_if_plain_versions_keep_their_answer(old, new):
    assert with_pre_releases(old) == new


@pytest.mark.parametrize(
    "files",
    [
        {"templates/a.yaml": '{{ dict "apiVersion" "batch/v1beta1" "kind" "CronJob" | toYaml }}\n'},
        {"templates/_a.tpl": '{{- define "a" }}\napiVersion: batch/v1beta1\n{{- end }}\n'},
        {"templates/a.yaml": 'apiVersion: {{ include "common.cronjob" . }}\nkind: CronJob\n'},
        {"templates/a.yaml": 'apiVersion: {{ first (list "batch/v1beta1") }}\nkind: CronJob\n'},
    ],
    ids=["dict", "part", "missing library", "unknown function"],
)
def test_a_version_that_no_rule_can_reach_is_left_to_do(files, tmp_path):
    assert [each["class"] for each in findings(write_tree(tmp_path, CHART | files))] == ["manual"]


def packed(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, text in {"Chart.yaml": "apiVersion: v2\nname: cache\nversion: 1.0.0\n", **files}.items():
            member = tarfile.TarInfo(f"cache/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return {"charts/cache-1.0.0.tgz": buffer.getvalue()}


@pytest.mark.parametrize("is_on", [True, False])
def test_a_packed_subchart_is_checked_with_the_values_of_its_parent(is_on, tmp_path):
    subchart = packed({"templates/job.yaml": "{{- if .Values.job }}\n" + CRON_JOB + "{{- end }}\n"})
    write_tree(tmp_path, CHART | subchart | {"values.yaml": f"cache: {{job: {str(is_on).lower()}}}\n"})

    found = [(each["path"], "at templates/job.yaml:2" in each["message"]) for each in findings(tmp_path)]

    assert found == [("charts/cache-1.0.0.tgz", True)] * is_on


def test_a_packed_library_gives_its_named_templates(tmp_path):
    library = packed({"templates/_a.tpl": '{{- define "common.cronjob" }}batch/v1beta1{{ end }}'})
    template = CRON_JOB.replace("batch/v1beta1", '{{ include "common.cronjob" . }}')

    kubefix("rewrite", cwd=write_tree(tmp_path, CHART | library | {"templates/a.yaml": template}))

    assert versions(render(tmp_path)) == ["batch/v1"]


@pytest.mark.parametrize("is_included", [True, False])
def test_an_object_in_a_packed_library_counts_where_it_is_included(is_included, tmp_path):
    library = packed({"templates/_a.tpl": '{{- define "common.job" }}\n' + CRON_JOB + "{{- end }}\n"})
    write_tree(tmp_path, CHART | library | {"templates/a.yaml": '{{ include "common.job" . }}\n' * is_included})

    assert [each["path"] for each in findings(tmp_path)] == ["charts/cache-1.0.0.tgz"] * is_included


def test_a_broken_archive_is_unreadable(tmp_path):
    (finding,) = findings(write_tree(tmp_path, CHART | {"charts/cache-1.0.0.tgz": b"\x1f\x8b"}))

    assert (finding["path"], finding["rule"]) == ("charts/cache-1.0.0.tgz", "unreadable")
