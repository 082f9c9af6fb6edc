import pytest

from tests.hosts.code.support import becomes, rewrite, stays, summary, words

HEAD = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata:\n  name: a\n"
DEPLOYMENT = """\
apiVersion: extensions/v1beta1
kind: Deployment
spec:
%s  template:
    metadata:
      labels:
        app: a
%s    spec:
      containers:
      - image: a
%s"""


def heredoc(text):
    return f"locals {{\n  a = <<EOT\n{text}EOT\n}}\n"


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "spec:\n  ${var.spec}\n",
        HEAD + "spec:\n  rules:\n${var.rules}\n",
        HEAD + "spec:\n  ${var.key}: 1\n",
        HEAD + "spec:\n  backend:\n    serviceName: a\n    servicePort: ${var.port}\n",
        HEAD
        + "spec:\n%{ if var.a }\n  backend: {serviceName: a}\n%{ else }\n  backend: {serviceName: b}\n%{ endif }\n",
        HEAD + "spec:\n  backend:\n    serviceName: a\n%{ if var.a }\n    servicePort: 80\n%{ endif }\n",
        DEPLOYMENT % ("%{ if var.a }\n  strategy: {type: Recreate}\n%{ endif }\n", "", ""),
        DEPLOYMENT % ("", "        ${var.labels}\n", ""),
        DEPLOYMENT % ("", "%{ if var.a }\n        tier: b\n%{ endif }\n", ""),
    ],
)
def test_a_template_that_decides_the_conversion_is_manual(tmp_path, text):
    assert [finding["class"] for finding in stays(tmp_path, "a.tf", heredoc(text), "--unsafe")] == ["manual"]


@pytest.mark.parametrize(
    "tail",
    [
        "        env:\n        ${indent(8, var.env)}\n",
        "%{ if var.a }\n        args: [a]\n%{ endif }\n",
        "        args:\n        - |\n          ${var.script}\n          done\n",
    ],
)
def test_a_template_elsewhere_in_the_object_is_no_obstacle(tmp_path, tail):
    files, findings = rewrite(tmp_path, {"a.tf": heredoc(DEPLOYMENT % ("", "", tail))})

    assert summary(findings) == ["safe deployment-v1"]
    assert "  selector:\n    matchLabels:\n      app: a\n" in files["a.tf"]
    assert files["a.tf"].endswith(f"- image: a\n{tail}EOT\n}}\n")


def test_positional_placeholders_are_never_repeated(tmp_path):
    text = f'x = """\n{DEPLOYMENT % ("", "        tier: %s" + chr(10), "")}""" % tier\n'
    assert "order of the string's placeholders" in words(stays(tmp_path, "a.py", text))


def test_a_string_that_goes_on_is_manual(tmp_path):
    assert summary(stays(tmp_path, "a.js", f"f(`{HEAD}spec:\n  tls: []\n` + rest)")) == ["manual ingress-v1"]


def test_literals_in_a_row_with_and_without_holes(tmp_path):
    before = r"""
        x = (
            "apiVersion: extensions/v1beta1\n"
            "kind: Ingress\n"
            "spec:\n"
            "  backend:\n"
            f"    serviceName: {name}\n"
            "    servicePort: 80"
        )
    """
    after = r"""
        x = (
            "apiVersion: networking.k8s.io/v1\n"
            "kind: Ingress\n"
            "spec:\n"
            "  defaultBackend:\n"
            "    service:\n"
            f"      name: {name}\n"
            "      port:\n"
            "        number: 80"
        )
    """
    becomes(tmp_path, "a.py", before, after)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", 'x = "apiVersion: %s\\nkind: Role\\nmetadata: {name: \\u00e9}"\n'),
        ("a.py", 'x = """\r\n  apiVersion: %s\r\n  kind: Role\r\n  metadata:\r\n    name: {{ name }}\r\n"""\r\n'),
        ("a.py", 'x = """\napiVersion: %s\nkind: Role\nmetadata: {{name: {}}}\n""".format(name)\n'),
        ("a.py", """x = f'{{"apiVersion": "%s", "kind": "Role", "metadata": {{"name": "{name}"}}}}'\n"""),
        ("a.ts", "const V = '%s';\nf(`\n\tapiVersion: ${V}\n\tkind: Role\n\tmetadata: {}\n`)"),
        ("a.ts", "f(String.raw`\napiVersion: %s\nkind: Role\nmetadata:\n  name: a\\nb\n`)"),
    ],
)
def test_kinds_of_string(tmp_path, name, text):
    files, _ = rewrite(tmp_path, {name: (text % "rbac.authorization.k8s.io/v1beta1").encode()})
    assert files[name] == text % "rbac.authorization.k8s.io/v1"


def test_a_finding_points_into_the_string(tmp_path):
    findings = stays(tmp_path, "a.js", f"f(\n`\n{HEAD}spec:\n  backend:\n    servicePort: ${{port}}\n`)")
    assert (findings[0]["line"], findings[0]["column"]) == (9, 18)


def test_a_manifest_in_a_shell_command_is_reported(tmp_path):
    findings = stays(tmp_path, "a.tf", heredoc(f"kubectl apply -f - <<EOF\n{HEAD}EOF\n"))
    assert summary(findings) == ["manual unreadable"]
