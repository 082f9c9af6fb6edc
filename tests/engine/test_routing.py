"""A pack writes only what the target is known to serve."""

import json

import pytest

from tests.catalog.support import snapshot
from tests.support.run import becomes, kubefix, unchanged, write_tree

OLD = "apiVersion: traefik.containo.us/v1alpha1\nkind: Middleware\nmetadata: {name: zip}\nspec: {compress: {}}\n"
NEW = OLD.replace("traefik.containo.us", "traefik.io")
ANNOTATED = "apiVersion: v1\nkind: Secret\nmetadata:\n  annotations: {certmanager.k8s.io/issuer-name: ca}\n"


def crd(group, kind, *versions):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    plural = f"{kind.lower()}s"
    served = [{"name": name, "served": True, "storage": name == versions[0], "schema": schema} for name in versions]
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {"group": group, "names": {"kind": kind, "plural": plural}, "scope": "Namespaced", "versions": served},
    }


def kinds(tmp_path, *crds):
    (tmp_path / "crds.yaml").write_text("\n---\n".join(map(json.dumps, crds)))
    return f"--kinds={tmp_path / 'crds.yaml'}"


def classes(findings):
    return [finding["class"] for finding in findings]


@pytest.mark.parametrize("options", [(), ("--target=1.34",), ("--target=flux=2.7", "--unsafe")])
def test_an_unknown_release_gives_one_finding_with_the_count(options):
    (finding,) = unchanged(f"{OLD}---\n{OLD}", *options)

    assert (finding["class"], finding["severity"]) == ("manual", "deprecated")
    assert finding["message"].startswith("2 objects use old APIs of traefik")
    assert "--target traefik=VERSION" in finding["next_step"]


def test_an_unknown_release_counts_as_deprecated_in_every_host(tmp_path):
    files = {
        "plain.yaml": f"{OLD}---\n# kubefix: ignore\n{OLD}",
        "base/kustomization.yaml": "resources: [zip.yaml]\n",
        "base/zip.yaml": OLD,
        "chart/Chart.yaml": "apiVersion: v2\nname: zip\nversion: 1.0.0\n",
        "chart/templates/zip.yaml": OLD.replace("{name: zip}", "\n  name: {{ .Release.Name }}"),
        "main.tf": f'resource "kubectl_manifest" "zip" {{\n  yaml_body = <<YAML\n{OLD}YAML\n}}\n',
    }
    result = kubefix("check", cwd=write_tree(tmp_path, files))

    assert "4 objects in 4 files use old APIs of traefik" in result.out
    assert (result.code, kubefix("check", "--fail-on=removed", cwd=tmp_path).code) == (1, 0)
    assert kubefix("check", "--ignore=traefik", cwd=tmp_path).code == 0


def test_nothing_is_said_before_the_successor_exists():
    assert unchanged(OLD, "--target=traefik=2.9", "--unsafe") == []


def test_a_new_group_is_unsafe_while_the_old_one_is_served():
    (finding,) = unchanged(OLD, "--target=traefik=2.10")

    assert finding["class"] == "unsafe"
    assert "leaves it behind" in finding["message"]
    becomes(OLD, NEW, "--target=traefik=2.10", "--unsafe-rule=traefik-group")


@pytest.mark.parametrize("target", ["traefik=3.0", "traefik=v3.1.4", "traefik=latest", "latest"])
def test_a_new_group_is_safe_with_a_note_once_the_old_one_is_gone(target):
    assert classes(becomes(OLD, NEW, f"--target={target}")) == ["safe", "note"]


def test_an_api_newer_than_the_target_is_reported():
    assert classes(unchanged(NEW, "--target=traefik=2.9")) == ["manual"]


def test_a_mistyped_project_gets_a_suggestion():
    result = kubefix("check", "-", "--target=treafik=3.0")

    assert result.code == 2
    assert "Did you mean 'traefik'?" in result.err


def test_crds_tell_what_is_served_without_a_release(tmp_path):
    both = kinds(tmp_path, *(crd(group, "Middleware", "v1alpha1") for group in ("traefik.io", "traefik.containo.us")))

    assert classes(unchanged(OLD, both)) == ["unsafe"]
    assert classes(unchanged(OLD, both, "--target=latest")) == ["unsafe"]
    becomes(OLD, NEW, both, "--unsafe")


def test_what_the_named_release_removes_is_removed_though_the_cluster_serves_it(tmp_path):
    for groups, label in ((["traefik.containo.us"], "manual"), (["traefik.containo.us", "traefik.io"], "unsafe")):
        (tmp_path / "today.json").write_text(snapshot({f"{group}/v1alpha1": ["Middleware"] for group in groups}))
        today = f"--kinds={tmp_path / 'today.json'}"
        result = kubefix("check", "-", today, "--target=traefik=3.0", "--fail-on=removed", "--format=json", stdin=OLD)

        assert (result.code, classes(result.findings)) == (1, [label])
        assert "was removed in traefik 3.0" in result.findings[0]["message"]


def test_the_best_version_that_the_crd_serves_is_written(tmp_path):
    release = "apiVersion: helm.toolkit.fluxcd.io/{}\nkind: HelmRelease\nmetadata: {{name: web}}\n"
    option = kinds(tmp_path, crd("helm.toolkit.fluxcd.io", "HelmRelease", "v2beta2", "v2beta1"))

    becomes(release.format("v2beta1"), release.format("v2beta2"), option)
    assert unchanged(release.format("v2beta2"), option) == []


def test_annotations_follow_the_release_that_the_served_apis_imply(tmp_path):
    renamed = ANNOTATED.replace("certmanager.k8s.io", "cert-manager.io")

    assert classes(unchanged(ANNOTATED)) == ["note"]
    assert unchanged(ANNOTATED, "--target=cert-manager=0.10") == []
    becomes(ANNOTATED, renamed, kinds(tmp_path, crd("cert-manager.io", "Certificate", "v1")))


def test_a_live_cluster_decides(servers, tmp_path):
    server = servers.start("1.34")
    option = f"--kubeconfig={server.write_kubeconfig(tmp_path / 'config')}"

    assert classes(unchanged(OLD, option, "--target=latest")) == ["manual"]
    assert unchanged(ANNOTATED, option) == []

    server.create(crd("traefik.io", "Middleware", "v1alpha1"))
    assert any("traefik.io" in kubefix("snapshot", option).out for _ in range(200))

    assert classes(becomes(OLD, NEW, option)) == ["safe", "note"]


def test_an_opt_in_conversion_is_offered_and_needs_its_own_name():
    config = "apiVersion: apps.openshift.io/v1\nkind: DeploymentConfig\nmetadata: {name: web}\n"

    (note,) = unchanged(config, "--target=latest", "--select=openshift", "--unsafe")

    assert "--select default,openshift-deploymentconfig" in note["next_step"]
    assert unchanged(config, "--target=latest", "--ignore=openshift-deploymentconfig") == []
    assert unchanged(config) == []
