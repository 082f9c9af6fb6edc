"""Which labels a Namespace gets, from what the files put into it."""

import json
import subprocess

import pytest
import yaml

from tests.hosts.pod_security.test_standards import pod
from tests.support.run import becomes, kubefix, read_tree, unchanged, write_tree
from tests.support.tools import tool

SELECT, PREFIX = "--select=pod-security", "pod-security.kubernetes.io/"
CHANGES = {"restricted": "{}", "baseline": "{s: {runAsUser: 0}}", "privileged": "{spec: {hostPID: true}}"}


def manifest(api_version, kind, name, namespace=None, labels=None, **rest):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {}) | ({"labels": labels} if labels else {})
    return "---\n" + yaml.safe_dump({"apiVersion": api_version, "kind": kind, "metadata": metadata, **rest})


def namespace(name="shop", **labels):
    return manifest(
        "v1", "Namespace", name, labels={PREFIX + key.replace("_", "-"): value for key, value in labels.items()}
    )


def workload(level, name="web", namespace="shop"):
    return manifest("apps/v1", "Deployment", name, namespace, spec={"template": {"spec": pod(CHANGES[level])["spec"]}})


def labelled(folder, files, *options, name="namespace.yaml"):
    """The labels of the first object in a file, and the findings."""
    write_tree(folder, {"namespace.yaml": namespace()} | files if name == "namespace.yaml" else files)
    findings = kubefix("rewrite", SELECT, "--unsafe", "--format=json", *options, cwd=folder).findings
    after = read_tree(folder)
    kubefix("rewrite", SELECT, "--unsafe", *options, cwd=folder)
    assert read_tree(folder) == after
    labels = next(yaml.safe_load_all(after[name]))["metadata"].get("labels", {})
    return {key.removeprefix(PREFIX): value for key, value in labels.items()}, findings


def at_level(level, version="v1.37"):
    return {"warn": level, "audit": level, "enforce": level, "enforce-version": version}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_warn_and_audit_are_safe_and_enforce_is_not(newline):
    head = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop # ours\n"
    safe = f"  labels:\n    {PREFIX}warn: baseline\n    {PREFIX}audit: baseline\n"
    unsafe = f"    {PREFIX}enforce: baseline\n    {PREFIX}enforce-version: v1.30\n"
    rest = workload("baseline") + workload("restricted", "api") + workload("privileged", "agent", "other")
    before, half, whole = ((head + each + rest).replace("\n", newline) for each in ("", safe, safe + unsafe))

    first, second, _ = becomes(before, half, SELECT, "--target=1.30")
    becomes(before, whole, SELECT, "--target=1.30", "--unsafe-rule=pod-security")

    assert [(each["class"], each["fixed"]) for each in (first, second)] == [("safe", True), ("unsafe", False)]
    assert "These keep it from restricted: Deployment/web (runAsUser=0)." in first["message"]
    assert kubefix("check", "-", SELECT, stdin=whole).code == 0


def test_without_the_flag_one_note_has_the_count():
    (note,) = unchanged(namespace("a") + namespace("b") + namespace("c", enforce="baseline") + workload("baseline"))

    assert (note["class"], note["message"][:12]) == ("note", "2 Namespaces")
    assert "--select default,pod-security" in note["next_step"]


@pytest.mark.parametrize(
    ("existing", "level", "wanted"),
    [
        ({"enforce": "restricted"}, "baseline", {"enforce": "restricted", "warn": "restricted", "audit": "restricted"}),
        ({"warn": "restricted"}, "baseline", at_level("baseline") | {"warn": "restricted"}),
        ({"enforce": "privileged", "enforce_version": "latest"}, "restricted", at_level("restricted", "latest")),
        ({"enforce": "${LEVEL}"}, "restricted", {"enforce": "${LEVEL}", "warn": "restricted", "audit": "restricted"}),
        ({}, "privileged", at_level("privileged")),
    ],
)
def test_a_label_is_never_loosened(tmp_path, existing, level, wanted):
    assert labelled(tmp_path, {"namespace.yaml": namespace(**existing) + workload(level)})[0] == wanted


def test_another_files_label_is_not_overridden(tmp_path):
    labels, findings = labelled(tmp_path, {"other.yaml": namespace(enforce="restricted") + workload("baseline")})

    assert labels == {"warn": "restricted", "audit": "restricted"}
    assert "It enforces restricted, and its workloads need baseline." in json.dumps(findings)


def test_the_level_holds_today_and_on_the_target(tmp_path):
    spec = pod("{s: {sysctls: [{name: net.ipv4.tcp_rmem, value: '1'}]}}")["spec"]
    files = {"pod.yaml": manifest("v1", "Pod", "a", "shop", spec=spec)}

    assert labelled(tmp_path / "a", files)[0]["enforce"] == "restricted"
    assert labelled(tmp_path / "b", files, "--current=1.31")[0]["enforce"] == "privileged"


OVERLAYS = {
    "base/kustomization.yaml": "resources: [namespace.yaml, web.yaml]\n",
    "base/namespace.yaml": namespace("base"),
    "base/web.yaml": workload("restricted", namespace="base"),
    "dev/kustomization.yaml": "namespace: dev\nnamePrefix: a-\nresources: [../base]\n",
    "prod/kustomization.yaml": "namespace: prod\nresources: [../base]\npatches: [{path: root.yaml}]\n",
    "prod/root.yaml": manifest(
        "apps/v1", "Deployment", "web", "base", spec={"template": {"spec": {"securityContext": {"runAsUser": 0}}}}
    ),
}


def test_a_shared_namespace_object_admits_every_overlay(tmp_path):
    assert labelled(tmp_path, OVERLAYS, name="base/namespace.yaml")[0] == at_level("baseline")
    built = subprocess.run([tool("kustomize"), "build", "prod"], cwd=tmp_path, capture_output=True, check=True).stdout
    assert kubefix("check", "-", SELECT, "--format=json", stdin=built).findings == []


@pytest.mark.parametrize(
    "files",
    [
        {
            "app/kustomization.yaml": "namespace: shop\nresources: [web.yaml]\n",
            "app/web.yaml": workload("baseline", namespace="a"),
        },
        {
            "kustomization.yaml": "namePrefix: a-\nresources: [namespace.yaml, web.yaml]\n",
            "web.yaml": workload("baseline"),
        },
        {
            "app/web.yaml": workload("baseline", namespace=None),
            "argo.yaml": manifest(
                "argoproj.io/v1alpha1",
                "Application",
                "a",
                spec={"source": {"path": "app"}, "destination": {"namespace": "shop"}},
            ),
        },
        {
            "app/web.yaml": workload("baseline", namespace="a"),
            "flux.yaml": manifest(
                "kustomize.toolkit.fluxcd.io/v1",
                "Kustomization",
                "a",
                spec={"path": "./app", "targetNamespace": "shop"},
            ),
        },
        {
            "list.json": json.dumps(
                {"apiVersion": "v1", "kind": "List", "items": [yaml.safe_load(workload("baseline"))]}
            )
        },
    ],
)
def test_a_workload_counts_where_it_is_deployed(tmp_path, files):
    assert labelled(tmp_path, files | {"api.yaml": workload("restricted", "api")})[0] == at_level("baseline")


def test_a_workload_outside_the_given_paths_counts(tmp_path):
    files = {".git/HEAD": "", "app/kustomization.yaml": "namespace: shop\nresources: [web.yaml]\n"}
    files |= {"app/web.yaml": workload("privileged", namespace=None), "api.yaml": workload("restricted", "api")}

    assert labelled(tmp_path, files, "namespace.yaml")[0] == at_level("privileged")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.yaml": manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", "db", "shop")}, "HelmRelease/db"),
        ({"a.yaml": manifest("postgresql.cnpg.io/v1", "Cluster", "db", "shop")}, "Cluster/db"),
        ({"a/kustomization.yaml": "namespace: shop\nresources: [https://git.example/a]\n"}, "the kustomization in a/"),
        ({"a/kustomization.yaml": "helmCharts: [{name: db, namespace: shop}]\n"}, "the kustomization in a/"),
        ({"main.tf": 'resource "helm_release" "db" {\n  namespace = "shop"\n}\n'}, "main.tf"),
        ({"up.sh": "helm upgrade --install db ./db -n shop\n"}, "up.sh"),
        ({"helmfile.yaml": "releases:\n  - name: db\n    namespace: shop\n"}, "helmfile.yaml"),
        ({"a.yaml": manifest("v1", "Pod", "a", "shop", spec={"hostPID": "${PID}"})}, "Pod/a"),
        (
            {"namespace.yaml": manifest("v1", "Namespace", "shop", labels={"linkerd.io/inject": "enabled"})},
            "the webhook",
        ),
        ({"web.yaml": ""}, "this namespace"),
    ],
)
def test_a_namespace_with_pods_out_of_sight_is_reported(tmp_path, files, cause):
    labels, findings = labelled(tmp_path, {"web.yaml": workload("restricted")} | files)

    (finding,) = findings
    assert (finding["class"], "warn" in labels, "enforce" in labels) == ("manual", False, False)
    assert f"cannot see the pods of {cause}" in finding["message"]
    assert f"--dry-run=server --overwrite namespace shop {PREFIX}enforce=restricted" in finding["next_step"]


def test_a_label_settles_what_is_out_of_sight():
    assert unchanged(namespace(enforce="baseline") + manifest("a.example/v1", "Db", "db", "shop"), SELECT) == []


def test_objects_without_pods_do_not_hide_any(tmp_path):
    others = manifest("cert-manager.io/v1", "Certificate", "a", "shop") + manifest("v1", "Service", "a", "shop")

    assert labelled(tmp_path, {"a.yaml": others + workload("restricted")})[0] == at_level("restricted")


def test_a_namespace_in_a_chart_is_reported(tmp_path):
    chart = {
        "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
        "templates/a.yaml": namespace() + workload("baseline"),
    }

    labels, (finding,) = labelled(tmp_path, chart, name="templates/a.yaml")

    assert (labels, finding["class"]) == ({}, "manual")


def test_an_excused_namespace_stays():
    text = namespace().replace("kind:", "# kubefix: ignore=pod-security\nkind:") + workload("baseline")

    assert [each["rule"] for each in unchanged(text, SELECT, "--unsafe")] != ["pod-security"]


def test_workloads_without_a_namespace_object_get_a_note():
    (note,) = unchanged(workload("baseline"), SELECT)

    assert note["message"].startswith("No file has the Namespace shop. Its workloads fit baseline.")


def test_what_names_no_namespace_is_named_before_enforcing(tmp_path):
    loose = workload("privileged", "agent", None) + manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", "db")

    labels, (_, enforce) = labelled(tmp_path, {"a.yaml": loose + workload("baseline")})

    assert labels == at_level("baseline")
    assert enforce["message"].endswith("were not counted: Deployment/agent; HelmRelease/db.")
