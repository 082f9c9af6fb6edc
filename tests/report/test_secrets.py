"""No diff and no report shows a secret, and the diff still applies."""

import json
import random
from pathlib import Path
from textwrap import dedent

import pytest

from kubefix.sensitive import secret_lines
from kubefix.settings import Format
from kubefix.workspace.diff import masked_diff, unified_diff
from kubefix.workspace.source import Change
from tests.support.run import kubefix, read_tree, write_tree
from tests.workspace.test_diff import OLD, git

SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  a: hunter2\n"
# Exactly the lines with "hunter2" hold a secret.
SPELLINGS = [
    SECRET,
    "kind: Secert\ndata:\n  a: hunter2\n\n# b: hunter2\n  hunter2: |\n    apiVersion: hunter2\ntype: Opaque",
    "items:\n- data:\n    a: hunter2\n  kind: Secret\n- kind: CronJob",
    "stringData:\n  apiVersion: hunter2\n  b: hunter2",
    "stringData: {a: hunter2,\nb: hunter2}\nkind: Secret",
    '{\n"data": {\n"a": "hunter2"\n},\n"kind": "Secret"\n}',
    '"last-applied-configuration": "{\\"data\\":{\\"a\\":\\"hunter2\\"}}",\n"name": "a"',
    'data:\n{{- if .Values.a }}\n  a: {{ "hunter2" | b64enc }}\n{{- end }}\nkind: Secret',
    "# stringData:\n#   a: hunter2\nkind: CronJob",
    "a: &shared hunter2\nb: 1\nstringData: {c: *shared} # hunter2",
    "literals:\n- a=hunter2\n- b=hunter2\nname: login",
    "parameters:\n- name: ADMIN\n  description: The password\n  value: hunter2\n- name: SIZE\n  value: 1Gi",
    "env:\n- value: hunter2\n  name: DB_PASS\n- name: HOST\n  value: db\n- {name: API_KEY, value: hunter2}",
    '[\n  {\n    "name": "GITHUB_TOKEN",\n    "value": "hunter2"\n  },\n  {\n    "value": "a"\n  }\n]',
    "- op: add\n  path: /data/a\n  value: hunter2\n- op: add\n  path: /spec/a\n  value: b",
    "db:\n  rootPassword: >-\n    hunter2\n  port: 5432\ncredentials:\n  a: hunter2\nencryptionKey: hunter2",
    "args:\n- --db-password\n- hunter2\n- --token=hunter2\n- --verbose",
    "url: postgres://shop:hunter2@db/shop\nrepo: https://hunter2@git.test/a\nhome: https://shop.test:80/@a",
    "a: |\n  -----BEGIN EC PRIVATE KEY----- hunter2\n  hunter2\n  -----END hunter2\nb: c",
    'body = V1Secret(\n    api_version="v1",\n    string_data={\n        "a": "hunter2",\n    },\n)\nrun(body)',
    'login = {\n    "a": "hunter2",\n}\nother = 1\nV1Secret(string_data=login)  # hunter2',
    'password = """\nhunter2\n"""\nos.environ["TOKEN"] = "hunter2"\nother = 1',
    'V1EnvVar(name="PASSWORD",\n         value="hunter2")',
    'resource "kubernetes_secret" "a" {\n  data = {\n    hunter2 = <<EOT\nhunter2\nEOT hunter2\n  }\n  type = 1\n}',
    'variable "db_password" {\n  type    = string\n  default = "hunter2"\n}',
    'set {\n  name  = "auth.password"\n  value = "hunter2"\n}',
    "new Secret(this, 'hunter2', {\n  stringData: { a: 'hunter2' },\n});\nnew Job();",
    "secretName: tls\nimagePullSecrets:\n- name: a\nautomountServiceAccountToken: false\ntopologyKey: zone",
    "password: {{ .Values.password | quote }}\ncaBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0t\nurl: ssh://git@a.test/b",
    "privateKey:\n  algorithm: ECDSA\n  pem: hunter2\n  size: 256\nhttpTokens: required\npasswordFromEnv: DB",
    "properties:\n  password:\n    type: string\n    minLength: 8",
    'data = {\n    "apiVersion": "batch/v1",\n    "kind": "Job",\n}',
]
FILES = {
    "all.yaml": f"{SECRET}---\n{OLD}---\n{SECRET}",
    "kustomize/job.yaml": OLD,
    "kustomize/kustomization.yaml": """
        resources: [job.yaml]
        secretGenerator:
        - name: login
          literals: [password=hunter2]
        patches:
        - target: {group: batch, version: v1beta1, kind: CronJob}
          patch: '[{op: add, path: /spec, value: {}}]'
        """,
    "mistyped.yaml": "apiVersion: V1\nstringData: {a: hunter2}\nkind: Secert\nmetadata: {name: a}\n",
    "script.py": """
        from kubernetes import client

        api = client.BatchV1beta1Api()
        login = client.V1Secret(string_data={"a": "hunter2"})
        api.list_namespaced_cron_job("shop")
        """,
    "template.yaml": """
        parameters:
        - name: DB_PASSWORD
          value: hunter2
        apiVersion: v1
        kind: Template
        objects:
        - apiVersion: batch/v1beta1
          kind: CronJob
        """,
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("text", SPELLINGS)
def test_the_secret_lines(text, newline):
    lines = [line + newline for line in text.splitlines()]

    assert [lines[at] for at in sorted(secret_lines(lines))] == [line for line in lines if "hunter2" in line]


@pytest.mark.parametrize("repository", [None, "sha1", "sha256"])
def test_the_diff_has_no_secret_and_applies(tmp_path, repository):
    patched, rewritten = (write_tree(tmp_path / name, FILES) for name in ("patched", "rewritten"))
    before = read_tree(patched)
    if repository:
        git(patched, "init", f"--object-format={repository}")

    result = kubefix("rewrite", "--dry-run", "--unsafe", cwd=patched)
    git(patched, "apply", stdin=result.stdout)
    kubefix("rewrite", "--unsafe", cwd=rewritten)

    assert "hunter2" not in result.out + result.err
    assert "@@ -7,5 +7,5 @@\n ---\n-apiVersion: batch/v1beta1\n" in result.out
    assert "# +api = client.BatchV1Api()\n" in result.out
    assert read_tree(patched) == read_tree(rewritten)
    assert all(data != before[name] for name, data in read_tree(patched).items())


@pytest.mark.parametrize("report", Format)
def test_no_report_has_a_secret(tmp_path, report):
    result = kubefix("check", "--unsafe", f"--format={report}", cwd=write_tree(tmp_path, FILES))

    assert "mistyped.yaml" in result.out
    assert "hunter2" not in result.out + result.err


def test_sarif_keeps_a_fix_that_passes_no_secret():
    text = "apiVersion: v1\nkind: Secert\nmetadata: {name: a}\nstringData: {a: hunter2}\n"

    (result,) = json.loads(kubefix("check", "-", "--format=sarif", stdin=text).out)["runs"][0]["results"]

    assert result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] == {"text": "kind: Secret"}


@pytest.mark.parametrize("report", ["text", "json"])
def test_explain_leaves_out_the_credentials_of_a_url(report):
    error = """
        error: unable to recognize "https://me:hunter2@git.test/a.yaml?token=hunter2": no matches for kind "CronJob"
        in version "batch/v1beta1"
        """

    result = kubefix("explain", f"--format={report}", stdin=dedent(error))

    assert ("https://git.test/a.yaml" if report == "text" else "CronJob") in result.out
    assert "hunter2" not in result.out


@pytest.mark.parametrize("seed", range(5))
def test_any_edit_among_secrets_applies(tmp_path, seed):
    dice = random.Random(seed)
    words = [b"a: 1\n", b"b: 2\n", b"c: 3\n", b"---\n"]
    changes = []
    for number in range(100):
        old = dice.choices([*words, b"token: hunter2\n"], k=dice.choice([1, 2, 5, 40]))
        new = [
            dice.choice([b"", b"d: 4\n", b"e\n" + line]) if line in words and dice.random() < 0.3 else line
            for line in old
        ]
        before, after = b"".join(old), b"".join(new) + dice.choice([b"", b"f: 5\n", b"g"])
        if before != after:
            changes.append(Change(tmp_path / f"{number}.yaml", before, after))
    write_tree(tmp_path, {change.path.name: change.before for change in changes})

    diff = b"".join(unified_diff(change, tmp_path) for change in changes)
    git(tmp_path, "apply", stdin=diff)

    assert b"hunter2" not in diff + b"".join(masked_diff(change, Path()) for change in changes)
    assert read_tree(tmp_path) == {change.path.name: change.after for change in changes}
