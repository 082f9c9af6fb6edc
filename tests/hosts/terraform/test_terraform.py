import subprocess

import pytest

from tests.hosts.code.support import becomes, rewrite, stays, summary, words
from tests.support.golden import GOLDEN, Case, cases
from tests.support.run import kubefix, write_tree
from tests.support.tools import tool

ROLE = '{ apiVersion = "rbac.authorization.k8s.io/v1beta1", kind = "Role", metadata = { name = "a" } }'
CASE_3, CASE_5 = Case(GOLDEN / "founding/3-cdktf-typo"), Case(GOLDEN / "founding/5-crd-in-same-apply")
FIX = ("--kinds=crds.txt", "--unsafe")


def resource(kind, *lines):
    return f'resource "{kind}" "a" {{\n' + "".join(f"  {line}\n" for line in lines) + "}\n"


@pytest.mark.parametrize(
    "text",
    [
        resource("kubernetes_manifest", f"manifest = {ROLE}"),
        resource("kubectl_manifest", f"yaml_body = yamlencode({ROLE})"),
        f"locals {{\n  a = {ROLE}\n  b = [local.a]\n}}\n" + resource("kubernetes_manifest", "manifest = local.b[0]"),
        f'module "a" {{\n  source = "x/y/z"\n  manifest = {ROLE}\n}}\n',
    ],
)
def test_a_migration_that_replaces_a_resource_is_unsafe(tmp_path, text):
    findings = stays(tmp_path, "a.tf", text)
    assert summary(findings) == ["unsafe rbac-v1"]
    assert "terraform state rm" in words(findings)


@pytest.mark.parametrize(
    "text",
    [
        resource("kubectl_manifest", "upgrade_api_version = true", "", f"yaml_body = yamlencode({ROLE})"),
        resource("local_file", f"content = jsonencode({ROLE})"),
    ],
)
def test_a_migration_that_replaces_nothing_is_safe(tmp_path, text):
    becomes(tmp_path, "a.tf", text, text.replace("v1beta1", "v1"))


def test_a_manifest_in_its_own_file_brings_the_state_steps(tmp_path):
    text = resource("kubernetes_manifest", 'manifest = yamldecode(file("${path.module}/a.yaml"))')

    _, findings = rewrite(tmp_path, {"a.tf": text, "a.yaml": ROLE.replace(" =", ":")})

    assert "terraform import kubernetes_manifest.a apiVersion=rbac.authorization.k8s.io/v1,kind=Role" in words(findings)


def test_a_certificate_is_said_to_be_issued_anew(tmp_path):
    findings = stays(tmp_path, "a.tf", resource("kubernetes_certificate_signing_request", "metadata {}"))

    assert "issued anew" in words(findings)
    assert "terraform state rm" not in words(findings)


def test_a_file_that_was_not_aligned_is_not_formatted(tmp_path):
    text = f"locals {{\n  a = {ROLE}\n  longer = 1\n}}\n"
    becomes(tmp_path, "a.tf", text, text.replace("v1beta1", "v1"))


def test_golden_results_are_formatted(tmp_path):
    for index, case in enumerate([*cases("code"), CASE_5]):
        write_tree(tmp_path / str(index), case.after)

    done = subprocess.run([tool("tofu"), "fmt", "-check", "-recursive", "-diff"], cwd=tmp_path, capture_output=True)

    assert done.returncode == 0, done.stdout.decode()


def test_the_order_is_a_note_until_the_cluster_is_known(tmp_path):
    files, findings = rewrite(tmp_path, CASE_5.before, "--unsafe")

    assert [(finding["class"], finding["rule"]) for finding in findings] == [("note", "terraform-crd-order")]
    assert "kubectl_manifest with depends_on, or apply twice" in words(findings)
    assert files["main.tf"].encode() == CASE_5.before["main.tf"]


def test_the_order_is_no_concern_once_the_cluster_has_the_crd(tmp_path):
    crds = CASE_5.before["crds.txt"] + b"clusterissuers.cert-manager.io     2023-02-27T16:01:10Z\n"
    assert rewrite(tmp_path, CASE_5.before | {"crds.txt": crds}, *FIX)[1] == []


def test_the_order_is_not_fixed_without_consent(tmp_path):
    files, findings = rewrite(tmp_path, CASE_5.before, "--kinds=crds.txt")

    assert summary(findings) == ["unsafe terraform-crd-order"]
    assert {name: text.encode() for name, text in files.items()} == CASE_5.before


def test_another_chart_does_not_explain_the_missing_crd(tmp_path):
    main = CASE_5.before["main.tf"].replace(b'chart      = "cert-manager"', b'chart      = "redis"')
    assert summary(rewrite(tmp_path, CASE_5.before | {"main.tf": main}, *FIX)[1]) == ["manual api-not-served"]


@pytest.mark.parametrize(
    ("more", "paths", "cause"),
    [
        ({"b.tf": 'output "b" {\n  value = kubernetes_manifest.issuer.object.spec\n}\n'}, (), "b.tf:2 reads"),
        ({"b.tf": 'resource "kubectl_manifest" "issuer" {\n}\n'}, (), "exists already"),
        ({}, ("main.tf",), "outputs.tf must change"),
    ],
)
def test_the_type_changes_everywhere_or_nowhere(tmp_path, more, paths, cause):
    files, findings = rewrite(tmp_path, CASE_5.before | more, *FIX, *paths)

    assert summary(findings) == ["manual terraform-crd-order"]
    assert cause in words(findings)
    assert all(files[name].encode() == data for name, data in CASE_5.before.items())


def test_two_resources_wait_for_one_chart(tmp_path):
    second = """
        resource "kubernetes_manifest" "second" {
          manifest   = { apiVersion = "cert-manager.io/v1", kind = "Issuer", metadata = { name = "a" } }
          depends_on = [kubernetes_manifest.issuer]
        }
    """

    files, _ = rewrite(tmp_path, CASE_5.before | {"second.tf": second}, *FIX)

    assert "depends_on = [helm_release.cert_manager, kubectl_manifest.issuer]" in files["second.tf"]
    assert files["versions.tf"].encode() == CASE_5.after["versions.tf"]


def test_synthesized_json_is_fixed_when_named(tmp_path):
    name = "cdktf.out/stacks/prod/cdk.tf.json"

    files, _ = rewrite(tmp_path, CASE_3.before, "--kinds=crds.txt", name)

    assert files[name] == CASE_3.before[name].decode().replace("secrets.com", "secrets.doppler.com")


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (CASE_3, ["main.ts:10", "secrets.doppler.com/v1alpha1"]),
        (CASE_5, ["main.tf:1", "helm_release.cert_manager", "kubectl_manifest", "apply twice"]),
    ],
    ids=["3", "5"],
)
def test_explain_leads_from_the_pasted_error_to_the_source(tmp_path, case, expected):
    write_tree(tmp_path, case.before)

    result = kubefix("explain", "-", "--in=.", "--kinds=crds.txt", stdin=case.before["error.txt"], cwd=tmp_path)

    assert [each for each in expected if each not in " ".join(result.out.split())] == [], result.out + result.err


@pytest.mark.parametrize(("repository", "is_read"), [(".git", True), ("inner/.git", False)])
def test_a_configuration_leads_to_no_file_outside_its_repository(tmp_path, repository, is_read):
    text = resource("kubernetes_manifest", 'manifest = yamldecode(file("../a.yaml"))')
    write_tree(tmp_path, {"inner/a.tf": text, "a.yaml": ROLE.replace(" =", ":")})
    (tmp_path / repository).mkdir()

    findings = kubefix("check", "--format=json", cwd=tmp_path / "inner").findings

    assert ("kind=Role" in words(findings)) is is_read


@pytest.mark.parametrize(
    "values", [f"yamlencode({{ extraObjects = [{ROLE}] }})", f"<<EOT\nextra:\n- {ROLE.replace(' =', ':')}\nEOT\n"]
)
def test_an_object_in_the_values_of_a_release(tmp_path, values):
    text = resource("helm_release", f"values = [{values}]")
    assert rewrite(tmp_path, {"a.tf": text}, "--unsafe")[0]["a.tf"] == text.replace("v1beta1", "v1")
