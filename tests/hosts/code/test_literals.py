import subprocess
import sys

import pytest

from tests.hosts.code.support import becomes, rewrite, stays, summary, words
from tests.support.run import ROOT, write_tree

ROLE = '{apiVersion: %s, kind: "Role", metadata: {}}'
INGRESS = '{apiVersion: "extensions/v1beta1", kind: "Ingress", metadata: {}, spec: %s}'
OLD_RBAC, RBAC = '"rbac.authorization.k8s.io/v1beta1"', '"rbac.authorization.k8s.io/v1"'


def test_a_run_over_yaml_imports_no_parser_for_code(tmp_path):
    write_tree(tmp_path, {"a.yaml": ROLE % OLD_RBAC, "a.py": "print(1)", "a.ts": "let a", "a.tf": "locals {}"})
    script = (
        "import sys, atexit; from kubefix.cli import main; "
        "atexit.register(lambda: print([m for m in sys.modules if m.startswith(('libcst', 'tree_sitter'))])); "
        "main(['check', sys.argv[1]])"
    )

    done = subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT, capture_output=True, text=True)

    assert "rbac-v1" in done.stdout
    assert done.stdout.endswith("[]\n")


@pytest.mark.parametrize("other_use", ["export const V = %s;", "const V = %s; log(V);"])
def test_a_constant_with_another_use_stays(tmp_path, other_use):
    head = other_use % OLD_RBAC
    becomes(tmp_path, "a.ts", f"{head} f({ROLE % 'V'})", f"{head} f({ROLE % RBAC})")


def test_a_constant_that_two_kinds_leave_for_different_groups(tmp_path):
    def text(constant, second):
        policy = '{apiVersion: V, kind: "NetworkPolicy", metadata: {}}'
        return f'const V = "{constant}"; f({policy}, {policy}, {{apiVersion: {second}, kind: "Deployment", name: "a"}})'

    becomes(tmp_path, "a.js", text("extensions/v1beta1", "V"), text("networking.k8s.io/v1", '"apps/v1"'))


def test_a_constant_is_found_by_scope_and_in_shorthand(tmp_path):
    text = "function a() { const apiVersion = %s; return {apiVersion, kind: 'Role', metadata} }\n"
    text += "function b(apiVersion) { return {apiVersion, kind: 'Secret', metadata} }\n"
    becomes(tmp_path, "a.ts", text % OLD_RBAC, text % RBAC)


def test_a_python_constant_that_another_file_imports_stays(tmp_path):
    text = f'V = {OLD_RBAC}\nx = dict(apiVersion=%s, kind="Role", metadata=m)\n'

    files, _ = rewrite(tmp_path, {"a.py": text % "V", "b.py": "from a import V\n"})

    assert files["a.py"] == text % RBAC


@pytest.mark.parametrize(
    "text",
    [
        f"let V = {OLD_RBAC}; if (x) V = y; f({ROLE % 'V'})",
        f"f({ROLE % f'old ? {OLD_RBAC} : {RBAC}'})",
        f"f({INGRESS % 'spec'})",
        "f({apiVersion: 'apps/v1beta2', kind, metadata})",
        f"f({INGRESS % '{[key]: 1}'})",
        f"f({INGRESS % '{rules: [...more]}'})",
        f"f(Object.assign({INGRESS % '{}'}, more))",
        f"const base = {INGRESS % '{}'}; f({{...base, spec}})",
        f"const a = {INGRESS % '{rules: []}'}; a.spec.rules.push(rule)",
    ],
)
def test_what_an_expression_hides_is_manual(tmp_path, text):
    assert [finding["class"] for finding in stays(tmp_path, "a.ts", text, "--unsafe")] == ["manual"]


def test_a_later_change_to_another_field_is_no_obstacle(tmp_path):
    text = f"const a = {INGRESS % '{}'}; a.metadata.name = name; log(a.kind)"
    becomes(tmp_path, "a.ts", text, text.replace("extensions/v1beta1", "networking.k8s.io/v1"))


def test_only_the_name_of_an_api_whose_fields_change_is_unsafe(tmp_path):
    findings = stays(tmp_path, "a.ts", 'const gvk = {apiVersion: "extensions/v1beta1", kind: "Ingress"};')
    assert summary(findings) == ["unsafe ingress-v1"]


def test_an_object_inside_an_expression_of_another(tmp_path):
    text = "f({apiVersion: %s, kind: 'Role', metadata: {}, note: g(" + ROLE + ")})"
    becomes(tmp_path, "a.js", text % (OLD_RBAC, OLD_RBAC), text % (RBAC, RBAC))


def test_a_string_of_several_lines_keeps_its_value_when_it_moves(tmp_path):
    before = """
        x = {
            "apiVersion": "extensions/v1beta1",
            "kind": "Ingress",
            "spec": {
                "backend": {
                    "serviceName": first('''
                        a
                    '''),
                    "servicePort": (80),
                },
            },
        }
    """
    after = """
        x = {
            "apiVersion": "networking.k8s.io/v1",
            "kind": "Ingress",
            "spec": {
                "defaultBackend": {
                    "service": {
                        "name": first('''
                        a
                    '''),
                        "port": {
                            "number": (80),
                        },
                    },
                },
            },
        }
    """
    becomes(tmp_path, "a.py", before, after)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", '# é 😀\r\nx = {\r\n\t"apiVersion": %s,\r\n\t"kind": "Role", "metadata": {"name": "é"}}\r\n'),
        ("a.tsx", "\ufeff// é 😀\r\nconst a = <b c={" + ROLE + "} />;\r\n"),
        ("a.tf", '# é 😀\r\nlocals {\r\n  a = { apiVersion = %s, kind = "Role", metadata = {} }\r\n}'),
    ],
)
def test_line_ends_marks_and_wide_characters_stay(tmp_path, name, text):
    files, _ = rewrite(tmp_path, {name: (text % OLD_RBAC).encode()})
    assert files[name] == text % RBAC


@pytest.mark.parametrize("name", ["a.py", "a.ts", "a.tf", "a.tf.json"])
def test_a_broken_file_is_reported_only_if_it_is_suspect(tmp_path, name):
    text = '\n{"apiVersion": %s, "kind": "Role" ((( '.lstrip()
    assert summary(stays(tmp_path, name, text % OLD_RBAC)) == ["manual unreadable"]
    assert stays(tmp_path, name, text % RBAC) == []


@pytest.mark.parametrize("name", ["a.py", "a.ts", "a.tf"])
def test_deep_nesting_is_refused(tmp_path, name):
    text = f'x = {{"apiVersion": {OLD_RBAC}, "kind": "Role", "a": {"[" * 3000}{"]" * 3000}}}\n'
    assert summary(stays(tmp_path, name, text)) == ["manual unreadable"]


def test_folders_of_dependencies_are_skipped(tmp_path):
    text = f"f({ROLE % OLD_RBAC})"
    names = ("node_modules/a/a.js", ".terraform/a.js", "env/pyvenv.cfg", "env/lib/a.js")
    assert rewrite(tmp_path, dict.fromkeys(names, text))[1] == []


def test_a_generated_file_is_fixed_only_when_named(tmp_path):
    text = f"f({ROLE % OLD_RBAC})"

    files, findings = rewrite(tmp_path, {"a.js": text, "a.ts": "let a"})

    assert (files["a.js"], summary(findings)) == (text, ["manual generated-file"])
    assert "Fix a.ts" in words(findings)
    assert rewrite(tmp_path, {}, "a.js")[0]["a.js"] == f"f({ROLE % RBAC})"


@pytest.mark.parametrize(
    ("name", "text", "successor"),
    [
        ("a.py", "from pulumi_kubernetes.batch import v1beta1\nv1beta1.CronJob('a')", "batch.v1.CronJob"),
        ("a.ts", "import { CronJob } from '@cdktf/provider-kubernetes/lib/cron-job';", "kubernetes_cron_job_v1"),
        ("a.js", "kc.makeApiClient(k8s.BatchV1beta1Api).listNamespacedCronJob('a')", "BatchV1Api"),
    ],
)
def test_typed_classes_are_reported_with_their_successor(tmp_path, name, text, successor):
    findings = stays(tmp_path, name, text)
    assert summary(findings) == ["manual typed-class"]
    assert f"Use {successor}" in words(findings)
    assert stays(tmp_path, name, text, "--ignore=typed-class") == []


def test_leading_commas_stay(tmp_path):
    text = "f({ apiVersion: %s\n  , kind: 'Role'\n  , metadata: {}\n  })"
    becomes(tmp_path, "a.js", text % OLD_RBAC, text % RBAC)


def test_a_new_field_lines_up_under_a_hanging_indent(tmp_path):
    text = """
        x = {"apiVersion": "apps/%s", "kind": "Deployment",
             "spec": {"replicas": 1,%s
                      "template": {"metadata": {"labels": {"a": a}}, "spec": {"containers": [{"image": b}]}}}}
    """
    selector = '\n                      "selector": {"matchLabels": {"a": a}},'
    becomes(tmp_path, "a.py", text % ("v1beta2", ""), text % ("v1", selector))
