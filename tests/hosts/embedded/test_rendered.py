"""A release's values, judged by what the real Helm renders from them."""

import subprocess

import yaml

from tests.support.golden import GOLDEN, Case
from tests.support.run import kubefix, write_tree
from tests.support.tools import tool

CHART = {
    "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "templates/_helpers.tpl": '{{ define "shop.fullname" }}shop{{ end }}',
    "templates/extra.yaml": """
        {{- range .Values.extraObjects }}
        ---
        {{ tpl (ternary . (toYaml .) (kindIs "string" .)) $ }}
        {{- end }}
        """,
}


def rendered(folder, release):
    write_tree(folder, {**CHART, "values.yaml": yaml.safe_dump(yaml.safe_load(release)["spec"]["values"])})
    text = subprocess.run([tool("helm"), "template", "a", folder], capture_output=True, check=True).stdout
    return [each for each in yaml.safe_load_all(text) if each and each["kind"] != "PodSecurityPolicy"]


def test_helm_renders_the_converted_objects(tmp_path):
    case = Case(GOLDEN / "embedded" / "releases")
    before, after = (rendered(tmp_path, files["flux.yaml"]) for files in (case.before, case.after))

    expected = kubefix("rewrite", "--target=1.34", "-", stdin=yaml.safe_dump_all(before)).out
    assert after == list(yaml.safe_load_all(expected)) != before
