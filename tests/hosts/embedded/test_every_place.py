"""An object converts alike wherever it stands."""

import json
from textwrap import indent

import pytest

from tests.support.run import kubefix, read_tree, write_tree

OLD = """\
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  backend:
    serviceName: web # the front end
    servicePort: 80
"""
NEW = """\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  defaultBackend:
    service:
      name: web # the front end
      port:
        number: 80
"""
CHART = {"Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/a.yaml": "{{ toYaml .Values.extra }}\n"}
TREE = {"kustomization.yaml": "resources: [a.yaml]\n"}
RELEASE = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: a\nspec:\n  values:\n"


def under(head, spaces):
    return lambda text: head + indent(text, " " * spaces)


PLACES = {
    "values": ("values.yaml", under("extra:\n", 2), {}),
    "a chart's values": ("values.yaml", under("extra:\n", 2), CHART),
    "a string in a chart's values": ("values.yaml", under("extra: |\n", 2), CHART),
    "a Kustomize resource": ("a.yaml", under(RELEASE + "    extra:\n", 6), TREE),
    "a list": (
        "a.yaml",
        under("apiVersion: v1\nkind: List\nitems:\n-\n" + indent(RELEASE, "  ") + "      a:\n", 8),
        {},
    ),
    "a string in a string": ("a.yaml", under("values: |\n  extra: |\n", 4), {}),
    "a template": ("a.yaml.j2", under("name: {{ name }}\nextra:\n", 2), {}),
    "a CI step": ("a.yml", lambda text: under("run: |\n", 2)(f"cat <<EOF\n{text}EOF\n"), {}),
    "a script": ("a.sh", lambda text: f"cat <<EOF\n{text}EOF\n", {}),
    "a page": ("a.md", lambda text: under("- Save:\n\n", 2)(f"```yaml\n{text}```\n"), {}),
}
FORMS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.replace("the front", "caf\xe9").encode("latin-1"),
    "no last line break": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("place", PLACES)
def test_it_converts_with_one_finding_at_its_line(tmp_path, place, form):
    (name, wrap, others), save = PLACES[place], FORMS[form]
    write_tree(tmp_path, {**others, name: save(wrap(OLD))})

    result = kubefix("rewrite", "--target=1.34", "--format=json", ".", name, cwd=tmp_path)

    line = wrap(OLD).partition("apiVersion: extensions")[0].count("\n") + 1
    is_fixed = form != "latin-1" or "|" not in wrap(OLD)  # no YAML string can hold such a byte
    assert [(each["line"], each["fixed"]) for each in result.findings] == [(line, is_fixed)]
    assert read_tree(tmp_path)[name] == save(wrap(NEW if is_fixed else OLD))


def test_a_finding_keeps_its_line_where_the_file_changes_above_it(tmp_path):
    write_tree(tmp_path, {"a.yaml": f"{OLD}---\n{RELEASE}    extra:\n{indent(OLD, ' ' * 6)}"})

    result = kubefix("rewrite", "--target=1.34", "--format=json", cwd=tmp_path)

    assert [each["line"] for each in result.findings] == [1, 17]
    assert read_tree(tmp_path)["a.yaml"].decode() == f"{NEW}---\n{RELEASE}    extra:\n{indent(NEW, ' ' * 6)}"


def test_standard_input():
    result = kubefix("rewrite", "--target=1.34", "-", stdin=f"{RELEASE}    a: {json.dumps(OLD)}\n")

    assert (result.code, result.out) == (0, f"{RELEASE}    a: {json.dumps(NEW)}\n")


@pytest.mark.parametrize(
    "head",
    [
        "spec:\n  validate:\n    pattern:\n",
        "spec:\n  mutate:\n    patchStrategicMerge:\n",
        "tests:\n- asserts: []\n  set:\n    extra:\n",
        "apiVersion: batch/v1\nkind: Job\nspec:\n  template:\n    args: |\n",
    ],
)
def test_what_may_be_no_object_is_only_reported(tmp_path, head):
    files = read_tree(write_tree(tmp_path, {"a.yaml": head + indent(OLD, " " * 6)}))

    result = kubefix("rewrite", "--unsafe", "--format=json", cwd=tmp_path)

    assert ([each["rule"] for each in result.findings], read_tree(tmp_path)) == (["api-in-text"], files)


def test_an_object_with_no_name_does_not_override_itself(tmp_path):
    old, new = (under("spec:\n  manifest:\n", 4)(text.replace("metadata:\n  name: shop\n", "")) for text in (OLD, NEW))
    write_tree(tmp_path, {"a.yaml": old})

    assert kubefix("rewrite", "--target=1.34", cwd=tmp_path).code == 0
    assert read_tree(tmp_path)["a.yaml"].decode() == new


def test_a_string_stays_if_its_release_patches_a_field_that_moves(tmp_path):
    patch = "  postRenderers: [{kustomize: {patches: [{patch: '[{op: remove, path: /spec/backend/servicePort}]'}]}}]\n"
    files = read_tree(write_tree(tmp_path, {"a.yaml": f"{RELEASE}    extra: |\n{indent(OLD, ' ' * 6)}{patch}"}))

    result = kubefix("rewrite", "--target=1.34", "--unsafe", "--format=json", cwd=tmp_path)

    assert ([each["class"] for each in result.findings], read_tree(tmp_path)) == (["manual"], files)


def test_a_step_that_patches_is_only_reported(tmp_path):
    text = "- resource:\n    action: patch\n    manifest: |\n" + indent(OLD, " " * 6)
    write_tree(tmp_path, {"a.yaml": text})

    result = kubefix("rewrite", "--target=1.34", "--format=json", cwd=tmp_path)
    assert [(f["line"], f["class"]) for f in result.findings] == [(4, "manual")]
    assert read_tree(tmp_path)["a.yaml"].decode() == text


def test_an_application_may_be_named_like_a_record(tmp_path):
    place = under("status:\n  extra:\n", 4)
    write_tree(tmp_path, {"values.yaml": place(OLD)})

    assert kubefix("rewrite", "--target=1.34", cwd=tmp_path).code == 0
    assert read_tree(tmp_path)["values.yaml"].decode() == place(NEW)
