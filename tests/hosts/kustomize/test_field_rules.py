"""Rules that edit fields must leave each overlay's build as it was."""

import pytest
import yaml

from tests.hosts.test_real_tools import objects, run
from tests.support.run import kubefix, read_tree, write_tree
from tests.support.tools import tool

HEAD = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\n"
BASE = {
    "base/kustomization.yaml": "resources: [deployment.yaml]\n",
    "base/deployment.yaml": HEAD
    + """spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata:
      labels: {app: shop}
    spec:
      serviceAccount: dev
      nodeSelector:
        beta.kubernetes.io/arch: amd64
      containers:
      - name: shop
        image: k8s.gcr.io/pause:3.1
""",
}
POD = "/spec/template/spec"
ACCOUNT = HEAD + "spec: {template: {spec: {serviceAccount: prod}}}\n"


def operation(text):
    return f"patches:\n- target: {{kind: Deployment}}\n  patch: |-\n    - {text}\n"


def build(folder):
    return objects(run(tool("kustomize"), "build", folder))


def with_field_rules(built):
    return objects(kubefix("rewrite", "-", "--select=fields", "--target=1.34", stdin=yaml.dump_all(built)).out)


@pytest.mark.parametrize(
    ("overlay", "held"),
    [
        (operation(f"{{op: replace, path: {POD}/serviceAccount, value: prod}}"), ["service-account-field"]),
        (operation(f"{{op: remove, path: {POD}/serviceAccount}}"), ["service-account-field"]),
        (operation(f"{{op: test, path: {POD}/serviceAccount, value: dev}}"), ["service-account-field"]),
        (
            operation(f"{{op: replace, path: {POD}/nodeSelector/beta.kubernetes.io~1arch, value: arm64}}"),
            ["node-platform-labels"],
        ),
        (operation("{op: add, path: /spec/replicas, value: 2}"), []),
        ("images: [{name: k8s.gcr.io/pause, newTag: '3.9'}]\n", ["image-registry"]),
        ("images: [{name: registry.k8s.io/pause, newName: mirror/pause}]\n", ["image-registry"]),
        ("images: [{name: nginx, newTag: '1'}]\n", []),
        ("patches: [{path: account.yaml}]\n", []),
        ("patches:\n- patch: |\n    " + ACCOUNT.replace("\n", "\n    ").rstrip() + "\n", ["service-account-field"]),
        (
            "replacements:\n- source: {kind: Deployment, fieldPath: spec.template.spec.serviceAccount}\n"
            "  targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.name]}]\n",
            ["service-account-field"],
        ),
    ],
)
def test_a_field_rule_is_held_back_where_an_overlay_would_build_something_else(overlay, held, tmp_path):
    write_tree(tmp_path, {**BASE, "prod/kustomization.yaml": "resources: [../base]\n" + overlay})
    write_tree(tmp_path, {"prod/account.yaml": ACCOUNT} if "account.yaml" in overlay else {})
    before = build(tmp_path / "prod")

    result = kubefix("rewrite", "--format=json", "--select=default,fields", "--target=1.34", cwd=tmp_path)

    assert [f["rule"] for f in result.findings if f["class"] == "manual"] == held
    assert len([f for f in result.findings if f["fixed"] and f["path"].startswith("base")]) == 3 - len(held)
    assert with_field_rules(build(tmp_path / "prod")) == with_field_rules(before)


def test_a_field_rule_waits_for_a_patch_outside_the_given_paths(tmp_path):
    overlay = "resources: [../base]\npatches: [{path: account.yaml}]\n"
    files = read_tree(write_tree(tmp_path, {**BASE, "prod/kustomization.yaml": overlay, "prod/account.yaml": ACCOUNT}))

    result = kubefix("rewrite", "--select=service-account-field", "base", cwd=tmp_path)

    assert (result.code, read_tree(tmp_path)) == (1, files)


def config_maps(*names, more=""):
    return "".join(
        f"---\n# {name}\n{more}apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n" for name in names
    )


@pytest.mark.parametrize(
    ("more", "release", "entries"),
    [
        ("$patch: delete\n", "5.5", 2),
        ("$patch: delete\n", "5.7", 0),
        ("data: {a: b}\n", "5.1", 2),
        ("data: {a: b}\n", "5.2", 0),
    ],
)
def test_each_document_gets_an_entry_where_kustomize_needs_that(more, release, entries, tmp_path):
    files = {
        "kustomization.yaml": "resources: [all.yaml]\npatchesStrategicMerge:\n- two.yaml\n",
        "all.yaml": config_maps("red", "green", "blue"),
        "two.yaml": "# head\n" + config_maps("red", "green", more=more),
    }
    before = build(write_tree(tmp_path, files))

    result = kubefix("rewrite", f"--target=kustomize={release}", cwd=tmp_path)

    text = (tmp_path / "kustomization.yaml").read_text()
    assert (result.code, text.count("- patch: |"), (tmp_path / "two.yaml").exists()) == (0, entries, not entries)
    assert all(comment in text for comment in ("# head", "# red", "# green")) == bool(entries)
    assert build(tmp_path) == before


@pytest.mark.parametrize("kind", ["Secret", "ConfigMap"])
def test_a_patch_file_with_secrets_or_other_users_is_not_inlined(kind, tmp_path):
    files = {
        "a/kustomization.yaml": "patchesStrategicMerge: [two.yaml]\n",
        "a/two.yaml": config_maps("red", "green", more="$patch: delete\n").replace("ConfigMap", kind),
        **({"b/kustomization.yaml": "patches: [{path: ../a/two.yaml}]\n"} if kind == "ConfigMap" else {}),
    }
    before = read_tree(write_tree(tmp_path, files))

    result = kubefix("rewrite", "--target=kustomize=5.5", cwd=tmp_path)

    assert (result.code, read_tree(tmp_path)) == (1, before)
