import random

import pytest

from kubefix.syntax.template.functions import semver_compare
from tests.support.golden import cases
from tests.support.run import becomes, kubefix, read_tree, unchanged, write_tree

CHART = {"Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n"}
ROLE = "kind: Role\nmetadata: {name: shop}\n"


def check(folder, files, *arguments):
    write_tree(folder, CHART | files)
    return kubefix("check", "--format=json", "--target=1.34", *arguments, cwd=folder).findings


@pytest.mark.parametrize(
    ("constraint", "holds"),
    [
        (">=1.19-0", True),
        ("<1.19-0", False),
        (">= 1.4-0, <= 1.7-0", False),
        ("^1.14-0", True),
        ("~1.21.0", False),
        ("<=1.22", True),
        (">1.22", False),
        ("1.22.x", True),
        ("<1.9 || >=1.20", True),
        ("1.16 - 1.21", False),
    ],
)
def test_semver_constraints(constraint, holds):
    assert semver_compare(constraint, "v1.22.0") is holds


@pytest.mark.parametrize("case", [case for case in cases("helm") if case.before != case.after], ids=str)
def test_a_chart_with_windows_line_ends_gets_the_same_edits(case, tmp_path):
    def windows(files):
        return {name: data.replace(b"\n", b"\r\n") for name, data in files.items()}

    kubefix(*case.arguments, cwd=write_tree(tmp_path, windows(case.before)))

    assert read_tree(tmp_path) == windows(case.after)


def test_a_version_from_a_missing_library_is_not_taken_for_clean(tmp_path):
    (finding,) = check(tmp_path, {"templates/role.yaml": 'apiVersion: {{ include "common.rbac" . }}\n' + ROLE})

    assert "cannot work out the apiVersion" in finding["message"]


def test_a_template_named_alone_changes_no_other_file(tmp_path):
    files = {
        "values.yaml": "version: v1beta1\n",
        "templates/role.yaml": "apiVersion: rbac.authorization.k8s.io/{{ .Values.version }}\n" + ROLE,
    }
    write_tree(tmp_path, CHART | files)

    kubefix("rewrite", "role.yaml", cwd=tmp_path / "templates")

    assert (tmp_path / "values.yaml").read_text() == files["values.yaml"]
    assert (tmp_path / "templates/role.yaml").read_text() == "apiVersion: rbac.authorization.k8s.io/v1\n" + ROLE


def test_a_block_that_never_ends_is_reported_with_its_line(tmp_path):
    (finding,) = check(tmp_path, {"templates/role.yaml": "apiVersion: v1\n{{- if .Values.on }}\n" + ROLE})

    assert (finding["rule"], finding["line"]) == ("unreadable", 2)


def test_a_template_comment_can_excuse_a_document(tmp_path):
    text = "{{/* kubefix: ignore */}}\napiVersion: rbac.authorization.k8s.io/v1beta1\n" + ROLE

    assert [finding["rule"] for finding in check(tmp_path, {"templates/role.yaml": text})] == ["excused"]


def test_an_expression_does_not_move_to_where_its_variable_is_unknown():
    (finding,) = unchanged("""
        apiVersion: apps/v1beta1
        kind: Deployment
        spec:
          template:
            {{- $name := .Release.Name }}
            metadata:
              labels:
                app: {{ $name }}
            spec:
              containers: [{image: shop}]
        """)

    assert finding["class"] == "manual"


def test_a_value_that_spans_lines_through_trim_markers_stays_opaque():
    body = "kind: Role\nmetadata:\n  name: {{ if .admin -}}\nadmin\n{{- else -}}\nview\n{{- end }}\n"

    becomes(
        "apiVersion: rbac.authorization.k8s.io/v1beta1\n" + body, "apiVersion: rbac.authorization.k8s.io/v1\n" + body
    )


PIECES = [
    "{{",
    "}}",
    "{{-",
    "-}}",
    "{{ end }}",
    "{{ else }}",
    "{{ if . }}",
    "{{ range . }}",
    '"',
    "`",
    "\n",
    "  ",
    "- ",
]
PIECES += [": ", "|", "(", ")", "{%", "%}", "#@ ", "$x := ", '{{ include "shop.labels" . }}', "---\n", "&a ", "*a"]


@pytest.mark.parametrize("seed", range(6))
def test_damaged_sources_give_findings_and_never_a_traceback(seed, tmp_path):
    chance = random.Random(seed)
    sources = [*cases("helm"), *cases("templates"), *cases("kustomize")]
    for attempt in range(25):
        files = chance.choice(sources).before
        for _ in range(chance.randint(1, 3)):
            name = chance.choice(sorted(files))
            start = chance.randrange(len(files[name]) + 1)
            end = start + chance.choice([0, 0, 1, 5, 30])
            files[name] = files[name][:start] + chance.choice(PIECES).encode() + files[name][end:]

        result = kubefix("check", "--unsafe", cwd=write_tree(tmp_path / str(attempt), files))

        assert result.code in (0, 1), result.err


def test_a_grant_that_is_left_does_not_hold_the_conversion_back(tmp_path):
    rules = "rules: [{apiGroups: [extensions], resources: ['*'], verbs: [get]}]\n"

    findings = check(
        tmp_path, {"templates/role.yaml": "apiVersion: rbac.authorization.k8s.io/v1beta1\n" + ROLE + rules}
    )

    outcomes = {finding["rule"]: finding["fixed"] for finding in findings if finding["class"] != "note"}
    assert outcomes == {"rbac-v1": True, "extensions-grant": False}


def test_a_new_body_for_a_computed_kind_is_unsafe(tmp_path):
    start = "apiVersion: {}\nkind: {{{{ .Values.{} }}}}\nmetadata: {{name: shop}}\n"
    pod = "spec:\n  template:\n    metadata:\n      labels:\n        app: shop\n"
    files = {
        "values.yaml": "role: Role\nworkload: Deployment\n",
        "templates/role.yaml": start.format("rbac.authorization.k8s.io/v1beta1", "role"),
        "templates/workload.yaml": start.format("extensions/v1beta1", "workload") + pod,
    }

    classes = [finding["class"] for finding in check(tmp_path, files) if finding["class"] != "note"]

    assert classes == ["safe", "unsafe"]


def test_a_label_that_is_random_gets_no_selector(tmp_path):
    pod = "spec:\n  template:\n    metadata:\n      labels:\n        roll: {{ randAlpha 5 }}\n"

    (finding,) = check(tmp_path, {"templates/a.yaml": "apiVersion: apps/v1beta1\nkind: Deployment\n" + pod}, "--unsafe")

    assert (finding["class"], finding["line"]) == ("manual", 7)


OLD_ROLE = "apiVersion: rbac.authorization.k8s.io/v1beta1\n" + ROLE


@pytest.mark.parametrize("between", ['{{ "---" }}', "{{ if .Values.a }}---{{ end }}", "---\n\t{{- $a := 1 }}"])
def test_each_document_converts_whatever_stands_between(between, tmp_path):
    text = f"{OLD_ROLE}{between}\n{OLD_ROLE}"

    kubefix("rewrite", cwd=write_tree(tmp_path, CHART | {"templates/a.yaml": text}))

    assert (tmp_path / "templates/a.yaml").read_text() == text.replace("v1beta1", "v1")


def test_an_object_that_the_target_would_not_get_is_named(tmp_path):
    text = '{{- if .Capabilities.APIVersions.Has "rbac.authorization.k8s.io/v1beta1" }}\n' + OLD_ROLE + "{{- end }}\n"

    (finding,) = check(tmp_path, {"templates/a.yaml": text})

    assert (finding["line"], "leave it out" in finding["message"]) == (2, True)


def test_no_guard_hides_the_other_branch_of_a_policy(tmp_path):
    policy = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: shop}\n"
    text = "{{- if .Values.a }}\n" + policy + "{{- else }}\n" + OLD_ROLE + "{{- end }}\n"

    findings = check(tmp_path, {"templates/a.yaml": text})

    assert [finding["fixed"] for finding in findings if finding["class"] != "note"] == [False, False]


def test_a_value_stays_if_a_condition_would_give_another_answer(tmp_path):
    text = "apiVersion: rbac.authorization.k8s.io/{{ .Values.version }}\n" + ROLE
    text += '{{- if eq .Values.version "v1" }}\nrules: []\n{{- end }}\n'
    write_tree(tmp_path, CHART | {"values.yaml": "version: v1beta1\n", "templates/a.yaml": text})

    kubefix("rewrite", cwd=tmp_path)

    assert (tmp_path / "values.yaml").read_text() == "version: v1beta1\n"
    assert (tmp_path / "templates/a.yaml").read_text() == text.replace("{{ .Values.version }}", "v1")
