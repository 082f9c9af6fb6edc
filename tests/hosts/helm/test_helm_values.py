"""A chart's fix holds for every set of values that its repository gives it, or it is not safe."""

import pytest

from tests.support.helm import CHART, render, versions
from tests.support.run import kubefix, read_tree, write_tree

BODY = """kind: Ingress
metadata:
  name: shop
spec:
  backend:
    serviceName: shop
    servicePort: 80
"""
INGRESS = CHART | {
    "values.yaml": "api: extensions/v1beta1\n",
    "templates/a.yaml": "apiVersion: {{ .Values.api }}\n" + BODY,
}
OLD = "api: networking.k8s.io/v1beta1"
FLUX = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop}\nspec:\n"
ARGO = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\nspec:\n  source:\n    path: shop\n"
# Each gives the chart the same value. VALUE stands for a line of YAML.
RELEASES = {
    "env/prod.yaml": "VALUE\n",
    "flux.yaml": FLUX + "  chart: {spec: {chart: ./shop}}\n  values:\n    VALUE\n",
    "argo.yaml": ARGO + "    helm:\n      values: |\n        VALUE\n",
    "helmfile.yaml": "releases:\n- name: shop\n  chart: ./shop\n  values:\n  - VALUE\n",
}


def repository(folder, chart, others):
    return write_tree(folder, {f"shop/{name}": text for name, text in chart.items()} | others)


def left(folder):
    findings = kubefix("rewrite", "--format=json", "--target=1.34", cwd=folder).findings
    return [each for each in findings if not each["fixed"] and each["class"] != "note"]


@pytest.mark.parametrize("name", ["values-prod.yaml", "ci/prod.yaml", "env/prod/values.yaml"])
def test_each_values_file_of_the_chart_follows(name, tmp_path):
    write_tree(tmp_path, INGRESS | {name: f"{OLD}  # for now\n"})

    assert left(tmp_path) == []

    assert (tmp_path / name).read_text() == "api: networking.k8s.io/v1  # for now\n"
    for arguments in [], ["-f", name]:
        (ingress,) = render(tmp_path, *arguments)
        assert (ingress["apiVersion"], list(ingress["spec"])) == ("networking.k8s.io/v1", ["defaultBackend"])


@pytest.mark.parametrize("name", RELEASES)
def test_values_that_cannot_follow_never_give_the_old_version_to_the_new_body(name, tmp_path):
    repository(tmp_path, INGRESS, {name: RELEASES[name].replace("VALUE", OLD)})

    assert left(tmp_path) == []

    assert versions(render(tmp_path / "shop", "--set", OLD.replace(": ", "="))) == ["networking.k8s.io/v1"]


@pytest.mark.parametrize("name", RELEASES)
def test_a_version_that_only_other_values_give_is_a_finding(name, tmp_path):
    template = "apiVersion: {{ .Values.api }}\nkind: CronJob\nmetadata: {name: shop}\n"
    chart = CHART | {"values.yaml": "api: batch/v1\n", "templates/a.yaml": template}
    repository(tmp_path, chart, {name: RELEASES[name].replace("VALUE", "api: batch/v1beta1")})

    (finding,) = left(tmp_path)

    assert (finding["path"], finding["class"]) == ("shop/templates/a.yaml", "manual")
    assert f"with the values in {name}." in finding["message"]


@pytest.mark.parametrize("name", RELEASES)
def test_a_list_in_the_old_shape_that_cannot_follow_holds_the_fix_back(name, tmp_path):
    paths = "  rules:\n  - http:\n      paths:\n        {{- toYaml .Values.paths | nindent 8 }}\n"
    chart = CHART | {
        "values.yaml": "paths: []\n",
        "templates/a.yaml": "apiVersion: extensions/v1beta1\n" + BODY + paths,
    }
    value = "paths: [{backend: {serviceName: shop, servicePort: 80}}]"
    before = read_tree(repository(tmp_path, chart, {name: RELEASES[name].replace("VALUE", value)}))

    (finding,) = left(tmp_path)

    assert (finding["class"], f"The values in {name} do not follow" in finding["message"]) == ("unsafe", True)
    assert read_tree(tmp_path) == before


CURRENT = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: shop}\nspec:\n  rules:\n  - http:\n"
COPIES = [
    "      paths: {{- toYaml .Values.paths | nindent 6 }}\n",
    "      paths:\n      {{- with .Values.paths }}\n      {{- toYaml . | nindent 6 }}\n      {{- end }}\n",
    "      paths:\n{{ tpl (toYaml .Values.paths) . | indent 6 }}\n",
    "      paths: {{ .Values.paths | toJson }}\n",
    "      paths:\n      - {path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}\n"
    "      {{- if .Values.paths }}\n      {{- toYaml .Values.paths | nindent 6 }}\n      {{- end }}\n",
    "      paths:\n      {{- range .Values.paths }}\n      - pathType: Prefix\n"
    "        backend: {{- toYaml .backend | nindent 10 }}\n      {{- end }}\n",
    '      paths: {{- include "render" (dict "value" .Values.paths "context" $) | nindent 6 }}\n',
]
RENDER = '{{- define "render" }}{{ tpl (.value | toYaml) .context }}{{ end }}'


@pytest.mark.parametrize(
    ("name", "copy"), [*((name, COPIES[0]) for name in RELEASES), *(("flux.yaml", copy) for copy in COPIES[1:])]
)
@pytest.mark.parametrize(
    ("backend", "count"), [("{serviceName: shop, servicePort: 80}", 1), ("{service: {name: a, port: {name: a}}}", 0)]
)
def test_a_current_template_that_copies_an_old_shape_from_elsewhere_is_left(name, copy, backend, count, tmp_path):
    chart = CHART | {"values.yaml": "paths: []\n", "templates/a.yaml": CURRENT + copy, "templates/_a.tpl": RENDER}
    value = f"paths: [{{pathType: Prefix, backend: {backend}}}]"

    findings = left(repository(tmp_path, chart, {name: RELEASES[name].replace("VALUE", value)}))

    assert [(each["class"], f"the values in {name}" in each["message"]) for each in findings] == [
        ("manual", True)
    ] * count


def test_the_values_of_another_chart_hold_nothing_back(tmp_path):
    repository(tmp_path, INGRESS, {"flux.yaml": RELEASES["flux.yaml"].replace("./shop", "till").replace("VALUE", OLD)})

    assert left(tmp_path) == []
    assert (tmp_path / "shop/values.yaml").read_text() == "api: networking.k8s.io/v1\n"


def test_a_chart_that_is_named_from_elsewhere_meets_the_values_that_are_named_with_it(tmp_path):
    repository(tmp_path / "repository", INGRESS, {"prod.yaml": OLD})
    (tmp_path / "elsewhere").mkdir()

    kubefix("rewrite", "../repository", cwd=tmp_path / "elsewhere")

    assert versions(render(tmp_path / "repository/shop", "-f", "../prod.yaml")) == ["networking.k8s.io/v1"]
