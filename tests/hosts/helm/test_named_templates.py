"""An object in a named template converts where its callers print it whole."""

import pytest

from tests.support.helm import CHART, render
from tests.support.run import kubefix, read_tree, write_tree

INGRESS = """\
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  backend:
    serviceName: shop
    servicePort: {{ .port }}
"""
POLICY = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: shop}\n"
CALL = 'include "shop.object" (dict "port" .Values.port)'


def define(name, body):
    return f'{{{{- define "{name}" -}}}}\n{body}{{{{- end }}}}\n'


def rewrite(folder, body, caller, **others):
    files = {"values.yaml": "port: 80\n", "templates/_a.tpl": define("shop.object", body), "templates/a.yaml": caller}
    before = read_tree(write_tree(folder, CHART | files | others))
    findings = kubefix("rewrite", "--format=json", "--target=1.34", cwd=folder).findings
    (finding,) = (each for each in findings if each["class"] != "note")
    assert (finding["path"], finding["fixed"]) == ("templates/_a.tpl", read_tree(folder) != before)
    return finding


@pytest.mark.parametrize(
    "caller",
    [
        "{{ CALL }}\n",
        "{{ CALL }}\n{{- $sum := CALL | sha256sum }}\n",
        "# Shop\n{{- if .Values.port }}\n---\n{{ CALL | trim }}\n{{- end }}\n",
        define("outer", "{{ CALL }}\n") + '---\n{{ include "outer" . }}\n',
    ],
)
def test_an_object_that_is_printed_whole_converts(caller, tmp_path):
    assert rewrite(tmp_path, INGRESS, caller.replace("CALL", CALL))["class"] == "safe"

    for port, field in (80, "number"), ("http", "name"):
        (ingress,) = render(tmp_path, f"--set=port={port}")
        assert ingress["apiVersion"] == "networking.k8s.io/v1"
        assert ingress["spec"] == {"defaultBackend": {"service": {"name": "shop", "port": {field: port}}}}


@pytest.mark.parametrize(
    "caller",
    [
        "{{ CALL }}\n  rules: []\n",
        "{{ CALL }}\n{{ toYaml .Values.more }}\n",
        "{{ merge .Values.more (CALL | fromYaml) | toYaml }}\n",
        '{{ include "util.merge" (list . "shop.more" "shop.object") }}\n',
        define("outer", "{{ CALL }}\n") + '{{ include "outer" . | replace "a" "b" }}\n',
    ],
)
def test_an_object_that_a_caller_changes_is_left(caller, tmp_path):
    finding = rewrite(tmp_path, INGRESS, caller.replace("CALL", CALL))

    assert (finding["class"], "changed or added to at a.yaml:" in finding["message"]) == ("manual", True)


def test_an_object_that_only_fills_a_config_map_is_data(tmp_path):
    caller = "apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    {{- " + CALL + " | nindent 4 }}\n"
    files = {"templates/_a.tpl": define("shop.object", INGRESS), "templates/a.yaml": caller}

    assert kubefix("check", "--format=json", cwd=write_tree(tmp_path, CHART | files)).findings == []


def test_the_callers_of_a_library_are_unknown(tmp_path):
    library = {"Chart.yaml": CHART["Chart.yaml"] + "type: library\n"}

    assert rewrite(tmp_path, INGRESS, "", **library)["class"] == "unsafe"


def test_a_policy_gets_its_guard(tmp_path):
    assert rewrite(tmp_path, POLICY, '{{ include "shop.object" . }}\n')["fixed"]

    assert [len(render(tmp_path, version=version)) for version in ("1.24", "1.25")] == [1, 0]


def test_a_policy_gets_no_guard_that_its_context_cannot_answer(tmp_path):
    assert rewrite(tmp_path, POLICY, '{{ include "shop.object" .Values }}\n')["class"] == "manual"
