"""Manifest files that Terraform, Pulumi, cdk8s or a script loads."""

import json

import pytest

from tests.bulk.repos import OLD
from tests.hosts.code.support import rewrite, stays, summary, words
from tests.support.run import kubefix, write_tree

ROLE = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata:\n  name: a\n  namespace: shop\nrules: []\n"
NEW_ROLE = ROLE.replace("v1beta1", "v1")
POLICY = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata:\n  name: agent\nspec:\n  privileged: true\n"
INGRESS = """\
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: a
  namespace: shop
spec:
  backend:
    serviceName: a
    servicePort: 80
"""
BACKEND = "apiVersion: cloud.google.com/v1beta1\nkind: BackendConfig\nmetadata:\n  name: a\nspec:\n  timeoutSec: 9\n"


def block(header, *lines):
    kind, *labels = header.split()
    return " ".join((kind, *map(json.dumps, labels))) + " {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def applying(body, *lines):
    return block("resource kubectl_manifest a", f"yaml_body = {body}", *lines)


def repeated(for_each, body="each.value", *lines):
    return applying(body, f"for_each = {for_each}", *lines)


DOCUMENTS = block("data kubectl_path_documents d", 'pattern = "${path.module}/k8s/*.yaml"')
BY_LINK = "data.kubectl_path_documents.d.manifests"
READS = {
    "file": applying('file("${path.module}/k8s/a.yaml")'),
    "relative": applying('file("./k8s/a.yaml")'),
    "over lines": applying('templatefile(\n # a (note\n "k8s/a.yaml",\n { b = "c" }\n)'),
    "format": applying('file(format("%s/k8s/%s.yaml", path.module, "a"))'),
    "join": applying('file(join("/", [path.root, "k8s", "a.yaml"]))'),
    "condition": applying('file(var.b ? "k8s/b.yaml" : "k8s/a.yaml")'),
    "locals": applying("local.b") + block("locals", 'dir = "${path.module}/k8s"', 'b = file("${local.dir}/a.yaml")'),
    "other value": applying('file("${var.dir}/a.yaml")') + block("variable dir", 'default = "dev"'),
    "fileset": repeated('fileset(path.module, "k8s/*.{yaml,yml}")', 'file("${path.module}/${each.value}")'),
    "list": repeated('toset(["a", "b"])', 'file("k8s/${each.key}.yaml")'),
    "loop": repeated('{ for f in fileset("k8s", "**") : f => file("k8s/${f}") }'),
    "split": repeated('{ for d in split("---", file("k8s/a.yaml")) : yamldecode(d).kind => d }'),
    "path documents": DOCUMENTS + repeated(BY_LINK),
    "file documents": block("data kubectl_file_documents d", 'content = file("k8s/a.yaml")')
    + repeated("data.kubectl_file_documents.d.manifests"),
    "file names": block("data kubectl_filename_list d", 'pattern = "./k8s/*.yaml"')
    + applying("file(element(data.kubectl_filename_list.d.matches, count.index))", "count = 2"),
    "local_file": block("data local_file d", 'filename = "k8s/a.yaml"') + applying("data.local_file.d.content"),
    "module's body": block("module m", 'source = "./m"', 'body = file("k8s/a.yaml")'),
    "module's path": block("module m", 'source = "./m"', 'body = ""', 'path = "${path.module}/k8s/a.yaml"'),
    "module's output": block("module o", 'source = "./o"') + applying("module.o.body"),
    "remote module": block("module m", 'source = "x/y/z"', 'manifests = [file("k8s/a.yaml")]'),
    "in place, but for its key": DOCUMENTS + repeated(BY_LINK, "each.value", "upgrade_api_version = true"),
}
MODULES = {
    "m/main.tf": block("variable path", 'default = "none"') + applying("coalesce(var.body, file(var.path))"),
    "o/main.tf": block("output body", 'value = file("${path.module}/../k8s/a.yaml")'),
}


@pytest.mark.parametrize("name", READS)
def test_a_file_that_terraform_reads_is_unsafe_and_no_other(tmp_path, name):
    modules = {path: text for path, text in MODULES.items() if f'"./{path[0]}"' in READS[name]}
    given = {"main.tf": READS[name], "k8s/a.yaml": ROLE, "other/z.yaml": ROLE} | modules

    files, findings = rewrite(tmp_path, given)

    assert (files["k8s/a.yaml"], files["other/z.yaml"]) == (ROLE, NEW_ROLE)
    assert summary(findings) == ["unsafe rbac-v1", "safe rbac-v1"]
    assert "terraform state rm" in findings[0]["next_step"]


@pytest.mark.parametrize(
    "text",
    [
        applying('file("k8s/a.yaml")', "upgrade_api_version = true"),
        applying('file("k8s/b.yaml")', '# was file("k8s/a.yaml")'),
        block("resource aws_s3_object a", 'content = file("k8s/a.yaml")'),
        applying("local.b") + block("locals", 'b = file("b.yaml")', 'c = file("k8s/a.yaml")'),
        applying("local.b") + block("locals", "b = file(local.c)", 'c = "x/${local.c}"'),
    ],
)
def test_a_file_that_no_resource_is_replaced_for_is_safe(tmp_path, text):
    assert rewrite(tmp_path, {"main.tf": text, "k8s/a.yaml": ROLE})[0]["k8s/a.yaml"] == NEW_ROLE


@pytest.mark.parametrize(("folder", "path"), [(".", "k8s"), (".", "k8s/a.yaml"), ("k8s", ".")])
def test_the_configuration_need_not_be_among_the_paths(tmp_path, folder, path):
    write_tree(tmp_path, {"infra/main.tf": applying('file("../k8s/a.yaml")'), "k8s/a.yaml": ROLE, ".git/HEAD": ""})

    assert summary(kubefix("rewrite", "--format=json", path, cwd=tmp_path / folder).findings) == ["unsafe rbac-v1"]


def test_json_notation(tmp_path):
    text = json.dumps({"resource": {"kubectl_manifest": {"a": {"yaml_body": '${file("${path.module}/a.yaml")}'}}}})
    assert summary(rewrite(tmp_path, {"a.tf.json": text, "a.yaml": ROLE})[1]) == ["unsafe rbac-v1"]


def test_a_template(tmp_path):
    text = ROLE.replace("name: a", "name: ${name}") + "%{ if b }\n# b\n%{ endif }\n"
    files, findings = rewrite(tmp_path, {"a.tf": applying('templatefile("a.tftpl", {})'), "a.tftpl": text})
    assert (files["a.tftpl"], summary(findings)) == (text, ["unsafe rbac-v1"])


def test_the_steps_name_one_instance_by_its_old_and_its_new_key(tmp_path):
    files, findings = rewrite(tmp_path, {"main.tf": READS["path documents"], "k8s/a.yaml": ROLE}, "--unsafe")

    address = """'kubectl_manifest.a["/apis/rbac.authorization.k8s.io/{}/namespaces/shop/roles/a"]'"""
    assert files["k8s/a.yaml"] == NEW_ROLE
    assert f"`terraform state rm {address.format('v1beta1')}`" in words(findings)
    assert f"`terraform import {address.format('v1')} rbac.authorization.k8s.io/v1//Role//a//shop`" in words(findings)


@pytest.mark.parametrize(
    "loader",
    [
        {"main.tf": READS["path documents"]},
        {"index.ts": 'import "@pulumi/kubernetes";\nnew k8s.yaml.ConfigGroup("a", { files: ["k8s/*.yaml"] });\n'},
        {"main.py": 'import cdk8s\ncdk8s.Include(chart, "a", url=f"{here}/k8s/a.yaml")\n'},
    ],
)
@pytest.mark.parametrize("text", [POLICY, f"{NEW_ROLE}---\n{POLICY}"])
def test_a_policy_stays_in_the_file_that_is_read(tmp_path, loader, text):
    given = loader | {"k8s/a.yaml": text}

    files, findings = rewrite(tmp_path, given, "--unsafe", "--psp-dir=old")

    assert (files, summary(findings)) == (given, ["manual psp-split"])


@pytest.mark.parametrize(
    "source",
    [
        block("data kustomization_build d", 'path = "overlays/${terraform.workspace}"'),
        block("data kustomization_overlay d", 'resources = ["${path.module}/base"]'),
    ],
)
def test_a_kustomize_build_that_terraform_applies(tmp_path, source):
    name = "data." + source.split('"')[1] + ".d"
    resource = block("resource kustomization_resource a", f"for_each = {name}.ids", f"manifest = {name}.manifests[0]")
    given = {
        "main.tf": source + resource,
        "base/kustomization.yaml": "resources:\n- a.yaml\n",
        "base/a.yaml": INGRESS,
        "overlays/prod/kustomization.yaml": "resources:\n- ../../base\npatches:\n- path: a.yaml\n",
        "overlays/prod/a.yaml": INGRESS.replace("80", "81"),
    }

    files, findings = rewrite(tmp_path, given)

    assert files == given
    assert {finding["class"] for finding in findings} == {"unsafe"}
    assert """state rm 'kustomization_resource.a["extensions/Ingress/shop/a"]'""" in words(findings)
    assert all("defaultBackend" in text for n, text in rewrite(tmp_path, {}, "--unsafe")[0].items() if "a.yaml" in n)


def test_only_the_file_that_is_read_is_held_in_a_kustomize_tree(tmp_path):
    other = ROLE.replace("name: a", "name: b")
    tree = {"k8s/kustomization.yaml": "resources:\n- a.yaml\n- b.yaml\n", "k8s/a.yaml": ROLE, "k8s/b.yaml": other}

    files, _ = rewrite(tmp_path, tree | {"main.tf": READS["file"]})

    assert (files["k8s/a.yaml"], files["k8s/b.yaml"]) == (ROLE, other.replace("v1beta1", "v1"))


PULUMI = 'import * as k8s from "@pulumi/kubernetes";\nnew k8s.yaml.ConfigFile("a", { file: "k8s/a.yaml" });\n'


@pytest.mark.parametrize(
    ("script", "manifest", "expected"),
    [
        (PULUMI, ROLE, "safe"),
        (PULUMI, BACKEND, "unsafe"),
        (PULUMI + 'a.getResource("rbac.authorization.k8s.io/v1beta1/Role", "a");\n', ROLE, "unsafe"),
        ('const a = load("k8s/a.yaml");\na.spec.backend.serviceName = "b";\n', INGRESS, "unsafe"),
        ('const a = load("k8s/a.yaml");\na.metadata.name = "b";\n', INGRESS, "safe"),
        ('new Include(c, "a", { url: "k8s/a.yaml" });\nJsonPatch.add("/spec/backend/x", 1);\n', INGRESS, "unsafe"),
        ('kc.makeApiClient(ExtensionsV1beta1Api).create(load("k8s/a.yaml"));\n', INGRESS, "manual"),
    ],
)
def test_a_file_that_a_program_loads(tmp_path, script, manifest, expected):
    files, findings = rewrite(tmp_path, {"index.ts": script, "k8s/a.yaml": manifest}, "--target=latest", "k8s")

    assert [each.split()[0] for each in summary(findings)] == [expected]
    assert (files["k8s/a.yaml"] != manifest) is (expected == "safe")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ts", '// pulumi\nnew CustomResource("a", { apiVersion: "%s", kind: "BackendConfig", spec: {} });\n'),
        ("a.py", '# pulumi\nk8s.apiextensions.CustomResource("a", api_version="%s", kind="BackendConfig", spec={})\n'),
    ],
)
def test_a_custom_resource_that_pulumi_keeps_is_unsafe_inline_too(tmp_path, name, text):
    findings = stays(tmp_path, name, text % "cloud.google.com/v1beta1", "--target=latest")
    assert "pulumi state delete" in words(findings)


def test_an_object_that_reaches_a_module_through_a_local_is_unsafe(tmp_path):
    role = 'a = { apiVersion = "rbac.authorization.k8s.io/v1beta1", kind = "Role", metadata = { name = "a" } }'
    text = block("locals", role) + block("module m", 'source = "x/y/z"', "manifest = local.a")
    assert summary(stays(tmp_path, "a.tf", text)) == ["unsafe rbac-v1"]


@pytest.mark.parametrize(
    ("path", "is_loaded"),
    [('"../k8s/web/a.yaml"', True), ('ROOT / "k8s" / "web" / "a.yaml"', True), ('tmp_path / "a.yaml"', False)],
)
def test_a_script_far_off_must_name_the_way_to_the_file(tmp_path, path, is_loaded):
    script = f'data = yaml.safe_load(open({path}))\nassert data["apiVersion"] == "rbac.authorization.k8s.io/v1beta1"\n'

    _, findings = rewrite(tmp_path, {"tools/load.py": script, "k8s/web/a.yaml": OLD}, "k8s")

    assert [finding["class"] for finding in findings] == ["unsafe" if is_loaded else "safe"]


@pytest.mark.parametrize(("others", "expected"), [({"infra/Pulumi.yaml": "name: shop\n"}, "manual"), ({}, "safe")])
def test_only_a_projects_program_is_taken_to_compute_the_way(tmp_path, others, expected):
    program = 'import "@pulumi/kubernetes";\nnew k8s.yaml.ConfigFile("a", {file: `${folder}/a.yaml`});\n'

    _, findings = rewrite(tmp_path, {"infra/index.ts": program, "k8s/a.yaml": POLICY} | others, "k8s")

    assert findings[0]["class"] == expected
