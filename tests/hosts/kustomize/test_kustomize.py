import subprocess

import pytest

from tests.support.golden import cases
from tests.support.run import kubefix, read_tree, unchanged, write_tree

INGRESS = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: shop}\n"
POD = "  template:\n    metadata:\n      labels: {app: shop}\n    spec:\n      containers: [{name: a, image: a}]\n"


def rewrite(folder, files, *arguments, cwd=""):
    write_tree(folder, files)
    return kubefix("rewrite", "--format=json", "--ignore=kustomize", *arguments, cwd=folder / cwd).findings


def test_a_base_waits_for_an_overlay_elsewhere_in_the_repository(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (case,) = cases("field-reports/19-overlay-targets")

    (finding,) = rewrite(tmp_path, case.before, cwd="base")

    assert "../prod/backend.yaml, ../prod/kustomization.yaml" in finding["message"]
    assert read_tree(tmp_path) == case.before


def test_an_unsafe_object_holds_its_patch_back_until_both_may_change(tmp_path):
    header = "apiVersion: apps/v1beta1\nkind: Deployment\nmetadata: {name: shop}\nspec:\n"
    files = {
        "kustomization.yaml": "resources: [base.yaml]\npatches: [{path: patch.yaml}]\n",
        "base.yaml": header + POD.replace("app: shop", "version: one"),
        "patch.yaml": header + "  replicas: 2\n",
    }

    held = rewrite(tmp_path, files)
    applied = rewrite(tmp_path, files, "--unsafe-rule=deployment-v1")

    assert [(f["path"], f["class"], f["fixed"]) for f in held] == [
        ("base.yaml", "unsafe", False),
        ("patch.yaml", "unsafe", False),
    ]
    assert [f["path"] for f in applied if f["fixed"]] == ["base.yaml", "patch.yaml"]
    assert (tmp_path / "patch.yaml").read_text() == files["patch.yaml"].replace("v1beta1", "v1")


def test_a_patch_for_a_remote_base_is_unsafe(tmp_path):
    files = {
        "kustomization.yaml": "resources: [example.com/base]\npatches: [{path: patch.yaml}]\n",
        "patch.yaml": INGRESS,
    }

    (finding,) = rewrite(tmp_path, files)

    assert (finding["class"], finding["fixed"]) == ("unsafe", False)


def test_a_base_that_overlays_complete_is_not_half_migrated(tmp_path):
    files = {
        "base/kustomization.yaml": "resources: [deployment.yaml]\n",
        "base/deployment.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\nspec:\n" + POD,
        "prod/kustomization.yaml": "resources: [../base]\ncommonLabels: {stage: prod}\n",
    }

    assert rewrite(tmp_path, files) == []


def test_an_added_grant_keeps_the_indexes_that_a_json_patch_counts(tmp_path):
    rules = ["  - {apiGroups: [extensions], resources: [ingresses], verbs: [get]}\n", "  - {verbs: [list]}\n"]
    files = {
        "kustomization.yaml": """
            resources: [role.yaml]
            patches:
              - target: {kind: Role}
                patch: '[{"op": "add", "path": "/rules/1/verbs/-", "value": "watch"}]'
            """,
        "role.yaml": "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: a}\nrules:\n"
        + "".join(rules),
    }

    rewrite(tmp_path, files, "--unsafe")

    added = rules[0].replace("extensions", "networking.k8s.io")
    assert (tmp_path / "role.yaml").read_text() == files["role.yaml"] + added


def test_a_patch_that_sets_an_old_version_is_reported(tmp_path):
    files = {
        "kustomization.yaml": "resources: [base.yaml]\npatches: [{path: old.yaml, target: {kind: Ingress}}]\n",
        "base.yaml": INGRESS.replace("extensions/v1beta1", "networking.k8s.io/v1"),
        "old.yaml": "- {op: replace, path: /apiVersion, value: extensions/v1beta1}\n",
    }

    (finding,) = rewrite(tmp_path, files)

    assert (finding["class"], finding["path"]) == ("manual", "kustomization.yaml")


@pytest.mark.parametrize(
    ("group", "kind", "pointer"),
    [
        ("apiextensions.k8s.io", "CustomResourceDefinition", "/spec/preserveUnknownFields"),
        ("apiextensions.k8s.io", "CustomResourceDefinition", "/spec/versions/0/schema"),
        ("admissionregistration.k8s.io", "MutatingWebhookConfiguration", "/webhooks/0/clientConfig/caBundle"),
        ("autoscaling", "HorizontalPodAutoscaler", "/spec/metrics/0/object/target/value"),
        ("apps", "Deployment", "/spec/replicas"),
    ],
)
def test_a_current_argo_cd_pointer_stays(group, kind, pointer):
    text = f"""
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        spec:
          ignoreDifferences:
            - {{group: {group}, kind: {kind}, jsonPointers: [{pointer}]}}
        """

    assert unchanged(text) == []


@pytest.mark.parametrize("version", ["v1", "v1beta1"])
def test_a_patch_that_is_skipped_today_does_not_come_to_life(version, tmp_path):
    files = {
        "kustomization.yaml": f"""
            resources: [base.yaml]
            patches:
              - target: {{group: networking.k8s.io, version: {version}, kind: Ingress}}
                patch: '[{{"op": "add", "path": "/spec", "value": {{}}}}]'
            """,
        "base.yaml": INGRESS,
    }

    (left,) = (finding for finding in rewrite(tmp_path, files, "--unsafe") if not finding["fixed"])

    assert "Kustomize skips it" in left["message"]
    assert rewrite(tmp_path, {}, "--unsafe") == [left]


@pytest.mark.parametrize(("directive", "is_fixed"), [("", False), (", {$patch: replace}", True)])
def test_a_list_that_kustomize_would_start_to_merge_needs_a_decision(directive, is_fixed, tmp_path):
    header = "apiVersion: apps/v1beta2\nkind: Deployment\nmetadata: {name: shop}\nspec:\n"
    files = {
        "kustomization.yaml": "resources: [base.yaml]\npatches: [{path: patch.yaml}]\n",
        "base.yaml": header + POD,
        "patch.yaml": header + f"  template:\n    spec:\n      containers: [{{name: b, image: b}}{directive}]\n",
    }

    assert [finding["fixed"] for finding in rewrite(tmp_path, files)] == [is_fixed, is_fixed]


WORKLOAD = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: shop}\nspec:\n" + POD
SPREAD_OUT = "      topologySpreadConstraints: [{labelSelector: {matchLabels: {app: shop}}}]\n"
POD_LABELS = "spec/template/metadata/labels"
TRANSFORMER = "{{apiVersion: builtin, kind: LabelTransformer, labels: {{a: b}}, fieldSpecs: [{{path: {}}}]}}"
REPLACEMENT = "replacements: [{{source: {{kind: Service}}, targets: [{{select: {{}}, fieldPaths: [{}]}}]}}]"
POLICY = INGRESS.replace("Ingress", "NetworkPolicy") + "spec: {podSelector: {matchLabels: {app: shop}}}\n"
PRIORITY = "apiVersion: scheduling.k8s.io/v1beta1\nkind: PriorityClass\nmetadata: {name: high}\n---\n"
USER = "apiVersion: v1\nkind: Pod\nmetadata: {name: shop}\nspec: {priorityClassName: high}\n"


@pytest.mark.parametrize(
    ("base", "settings", "more", "is_fixed"),
    [
        (WORKLOAD + SPREAD_OUT, "commonLabels: {a: b}", "", False),
        (WORKLOAD + SPREAD_OUT, "commonLabels: {app: shop}", "", True),
        (POLICY, "commonLabels: {a: b}", "", False),
        (POLICY, "labels: [{pairs: {a: b}}]", "", True),
        (WORKLOAD, "transformers: [more.yaml]", TRANSFORMER.format(POD_LABELS), False),
        (WORKLOAD, "transformers: [more.yaml]", TRANSFORMER.format("metadata/labels"), True),
        (WORKLOAD, REPLACEMENT.format("spec.template.metadata.labels.app"), "", False),
        (WORKLOAD, REPLACEMENT.format("spec.template.spec.containers.0.image"), "", True),
        (WORKLOAD.replace("app: shop", "app: $(A)"), "configurations: [more.yaml]", f"a: [path: {POD_LABELS}]", False),
        (WORKLOAD, "configurations: [more.yaml]", f"a: [path: {POD_LABELS}]", True),
        (PRIORITY + USER, "namePrefix: a-", "", False),
        (PRIORITY + USER.replace("high", "a-high"), "namePrefix: a-", "", True),
    ],
)
def test_an_object_stays_if_kustomize_would_write_other_labels_or_names(base, settings, more, is_fixed, tmp_path):
    files = {"kustomization.yaml": f"resources: [base.yaml]\n{settings}\n", "base.yaml": base, "more.yaml": more}

    findings = rewrite(tmp_path, files, "--unsafe")

    assert [finding["fixed"] for finding in findings if finding["class"] != "note"] == [is_fixed]


def test_a_patch_that_cannot_be_read_is_named_and_holds_its_base_back(tmp_path):
    patches = "patches: [{path: patch.yaml, target: {kind: Ingress}}]\n"
    files = {
        "kustomization.yaml": "resources: [base.yaml]\n" + patches,
        "base.yaml": INGRESS,
        "patch.yaml": "- op: [\n",
    }

    findings = rewrite(tmp_path, files, "--unsafe")

    assert [(each["rule"], each["fixed"]) for each in findings] == [("ingress-v1", False), ("unreadable", False)]


@pytest.mark.parametrize("name", ["kustomize", "kustomize-fields", "default,kustomize"])
def test_selecting_kustomize_needs_no_release(name, tmp_path):
    write_tree(tmp_path, {"kustomization.yaml": "bases: [../base]\n"})

    (note,) = kubefix("rewrite", "--format=json", cwd=tmp_path).findings
    result = kubefix("rewrite", f"--select={name}", cwd=tmp_path)

    assert note["next_step"].startswith("Pass --select default,kustomize")
    assert "--cluster" not in note["next_step"]
    assert (result.code, (tmp_path / "kustomization.yaml").read_text()) == (0, "resources: [../base]\n")


def test_a_directive_above_the_first_separator_counts(tmp_path):
    files = {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": "# kubefix: ignore\n---\n" + INGRESS}

    assert [finding["rule"] for finding in rewrite(tmp_path, files)] == ["excused"]
    assert (tmp_path / "a.yaml").read_text() == files["a.yaml"]


def test_a_chain_of_overlays_may_be_longer_than_the_stack_is_deep(tmp_path):
    patch = "patches: [{target: {kind: Ingress}, patch: '[{op: replace, path: /spec/backend/serviceName, value: b}]'}]"
    files = {f"{n}/kustomization.yaml": f"resources: [../{n + 1}]\n{patch}\n" for n in range(1100)}
    files["1100/kustomization.yaml"] = "resources: [ingress.yaml]\n"
    files["1100/ingress.yaml"] = INGRESS + "spec:\n  backend: {serviceName: a, servicePort: 80}\n"

    findings = rewrite(tmp_path, files)

    assert [finding["fixed"] for finding in findings] == [True] * 1101
