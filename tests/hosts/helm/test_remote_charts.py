"""A value that switches on a remote chart's PodSecurityPolicy."""

import pytest

from tests.support.helm import CHART
from tests.support.run import kubefix, write_tree

FLUX = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  chart:\n    spec:\n"
FLUX += "      chart: grafana\n  values:\n"
ARGO = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    chart: loki\n    helm:\n"
ON = "podSecurityPolicy:\n  enabled: true\n"
DEPENDS = CHART["Chart.yaml"] + "dependencies:\n- {name: loki, version: 1.0.0, repository: 'https://charts.example'}\n"
GUARDED = (
    '{{- if and .Values.podSecurityPolicy.enabled (.Capabilities.APIVersions.Has "policy/v1beta1") }}\n{{- end }}\n'
)


def found(folder, files, target="1.25"):
    findings = kubefix("check", "--format=json", f"--target={target}", cwd=write_tree(folder, files)).findings
    return [(each["line"], each["message"].split()[2]) for each in findings if each["class"] != "note"]


@pytest.mark.parametrize(
    ("name", "text", "line", "value"),
    [
        ("a.yaml", FLUX + "    rbac:\n      pspEnabled: true\n", 10, "rbac.pspEnabled"),
        ("a.yaml", ARGO + "      values: |\n        psp: {create: true}\n", 8, "psp.create"),
        ("a.yaml", ARGO + '      parameters:\n      - name: psp.enabled\n        value: "true"\n', 9, "psp.enabled"),
        ("prod.yaml", ON, 2, "podSecurityPolicy.enabled"),
        ("helmfile.yaml.gotmpl", "releases:\n- chart: a/{{ .b }}\n  values:\n  - enablePSP: true\n", 4, "enablePSP"),
        (
            "a.tf",
            'resource "helm_release" "a" {\n  set {\n    name = "psp.create"\n    value = true\n  }\n}\n',
            4,
            "psp.create",
        ),
        (
            "a.tf",
            f'resource "helm_release" "a" {{\n  values = [<<EOT\n{ON}EOT\n  ]\n}}\n',
            4,
            "podSecurityPolicy.enabled",
        ),
        ("a.sh", "helm install a b/c --set a=1,global.psp.enabled=true\n", 1, "global.psp.enabled"),
    ],
)
def test_a_switch_that_is_on_is_a_finding(name, text, line, value, tmp_path):
    assert found(tmp_path, {name: text}) == [(line, value)]
    assert found(tmp_path, {name: text}, target="1.20") == []
    assert found(tmp_path, {name: text.replace("true", "false")}) == []


@pytest.mark.parametrize(
    "files",
    [
        {"values.yaml": "# " + ON.replace("\n ", "\n# ")},
        {"values.yaml": "# kubefix: ignore=helm-chart\n" + ON},
        {"values.yaml": "rbac:\n  pspUseAppArmor: true\npspMigration:\n  enabled: true\n"},
        {"a.yaml": "apiVersion: example.com/v1\nkind: Cluster\nspec:\n  psp: true\n"},
        {"a.py": "psp = True\n"},
        {"Chart.yaml": DEPENDS, "values.yaml": ON, "templates/a.yaml": GUARDED},
        {"shop/Chart.yaml": CHART["Chart.yaml"], "shop/templates/a.yaml": GUARDED, "prod.yaml": ON},
    ],
)
def test_what_no_remote_chart_reads_is_none(files, tmp_path):
    assert found(tmp_path, files) == []


def test_a_dependency_that_is_not_here_is_remote(tmp_path):
    files = {"Chart.yaml": DEPENDS, "values.yaml": "loki:\n  rbac:\n    pspEnabled: true\n"}
    files["charts/shop/Chart.yaml"] = CHART["Chart.yaml"]

    assert found(tmp_path, files) == [(3, "loki.rbac.pspEnabled")]


def test_explain_points_to_the_value(tmp_path):
    error = (
        'resource mapping not found for name: "a": no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"'
    )
    write_tree(tmp_path, {"a.yaml": FLUX + "    rbac:\n      pspEnabled: true\n"})

    said = kubefix("explain", "-", "--in", ".", cwd=tmp_path, stdin=error).out

    assert "a.yaml:10: The value rbac.pspEnabled switches on" in " ".join(said.split())
