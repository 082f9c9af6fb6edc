"""Flux and Argo CD objects are overlays on the paths that they name."""

import subprocess

import pytest
import yaml

from tests.hosts.test_real_tools import migrated, objects, run
from tests.support.run import kubefix, read_tree, write_tree
from tests.support.tools import tool

INGRESS = """\
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: shop}
spec:
  backend:
    serviceName: shop
    servicePort: 80
"""
PATCHES = """patches:
- target: {kind: Ingress, name: shop}
  patch: |-
    - op: replace
      path: /spec/backend/serviceName
      value: shop-prod
"""
OLD, NEW = "/spec/backend/serviceName", "/spec/defaultBackend/service/name"
LISTED = {"apps/kustomization.yaml": "resources: [web/ingress.yaml]\n"}


def nested(text, *keys):
    for key in reversed(keys):
        text = f"{key}:\n" + "".join(f"  {line}\n" for line in text.splitlines())
    return text


def flux(settings=PATCHES, path="./apps", version="v1"):
    head = f"apiVersion: kustomize.toolkit.fluxcd.io/{version}\nkind: Kustomization\nmetadata: {{name: apps}}\n"
    return head + nested((f"path: {path}\n" if path else "") + settings, "spec")


def argo(settings=PATCHES, url="https://example.com/fleet.git"):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: apps}\n"
    return head + nested(f"repoURL: {url}\npath: apps\n" + nested(settings, "kustomize"), "spec", "source")


def application_set(generator, path):
    source = nested(f"path: '{path}'\n" + nested(PATCHES, "kustomize"), "template", "spec", "source")
    head = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: apps}\n"
    return head + nested(f"generators: [{generator}]\n{source}", "spec")


def rewrite(folder, files, *arguments):
    write_tree(folder, {"apps/web/ingress.yaml": INGRESS, **files})
    before = read_tree(folder)
    result = kubefix("rewrite", "--format=json", "--target=1.34", *arguments, cwd=folder)
    return result, read_tree(folder) != before


@pytest.mark.parametrize(
    ("carrier", "more"),
    [
        (flux(), {}),
        (flux(), LISTED),
        (flux(), {"apps/web/kustomization.yaml": "resources: [ingress.yaml]\n"}),
        (flux(), {"clusters/kustomization.yaml": "resources: [prod.yaml]\n"}),
        (flux(path="") + "  sourceRef: {kind: GitRepository, name: fleet}\n", {}),
        (flux(path=""), {"clusters/base.yaml": flux("")}),
        ("apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\n" + flux() + "---\n" + flux(), {}),
        (argo(), LISTED),
        (application_set("{git: {directories: [{path: 'a*'}]}}", "{{.path.path}}"), LISTED),
        (application_set("{list: {elements: [{app: apps}]}}", "{{app}}"), LISTED),
        (
            application_set("{clusters: {}}", "apps/{{name}}"),
            {"apps/web/kustomization.yaml": "resources: [ingress.yaml]\n"},
        ),
    ],
)
def test_a_carried_patch_follows(carrier, more, tmp_path):
    result, _ = rewrite(tmp_path, {"clusters/prod.yaml": carrier, **more})

    assert result.code == 0
    assert (tmp_path / "clusters/prod.yaml").read_text() == carrier.replace(OLD, NEW)
    assert "defaultBackend" in (tmp_path / "apps/web/ingress.yaml").read_text()


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_carrier_on_an_old_api_builds_the_same(is_listed, tmp_path):
    settings = """patchesStrategicMerge:
- apiVersion: extensions/v1beta1
  kind: Ingress
  metadata: {name: shop}
  spec:
    backend: {serviceName: shop-prod, servicePort: 81}
components: [../tls]
"""
    files = {
        "apps/web/ingress.yaml": INGRESS,
        "clusters/prod.yaml": flux(settings, version="v1beta2"),
        "tls/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" + PATCHES,
        **({"clusters/kustomization.yaml": "resources: [prod.yaml]\n"} if is_listed else {}),
    }

    def build(folder):
        spec = yaml.safe_load((folder / "clusters/prod.yaml").read_text())["spec"]
        patches = [{"patch": yaml.dump(each)} for each in spec.get("patchesStrategicMerge", [])]
        own = {"resources": ["web/ingress.yaml"], "components": spec["components"]}
        (folder / "apps/kustomization.yaml").write_text(yaml.dump({**own, "patches": spec.get("patches", patches)}))
        return run(tool("kustomize"), "build", folder / "apps")

    result, _ = rewrite(tmp_path / "after", files, "--target=flux=2.7")

    assert result.code == 0
    assert "patchesStrategicMerge" not in (tmp_path / "after/clusters/prod.yaml").read_text()
    assert objects(build(tmp_path / "after")) == migrated(build(write_tree(tmp_path / "before", files)))


@pytest.mark.parametrize("named", ["apps", "apps/web/ingress.yaml", "clusters"])
def test_neither_moves_alone(named, tmp_path):
    result, has_changed = rewrite(tmp_path, {"clusters/prod.yaml": flux()}, named)

    assert (result.code, has_changed) == (1, False)
    assert "not among the given paths" in result.findings[0]["message"]


def test_a_patch_for_another_path_stays(tmp_path):
    carrier = flux(path="./other")

    result, _ = rewrite(tmp_path, {"clusters/prod.yaml": carrier, "other/notes.yaml": "a: b\n"})

    assert (result.code, (tmp_path / "clusters/prod.yaml").read_text()) == (0, carrier)


COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
REMOTE = '[remote "origin"]\n\turl = git@example.com:{}.git\n'


def source(more=""):
    head = "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: fleet}\n"
    return f"  sourceRef: {{kind: GitRepository, name: fleet}}\n{head}spec:\n  url: https://example.com/fleet\n{more}"


@pytest.mark.parametrize(
    ("carrier", "more", "is_tied"),
    [
        (flux(path="") + source(), {"a/kustomization.yaml": COMPONENT}, False),
        (flux(path="./") + source(), {"a/values.yaml": "replicas: 1\n"}, False),
        (flux(path="./") + source(), {".github/a.yaml": "on: push\n", "empty.yaml": "---\n# Soon.\n"}, True),
        (flux(path="./") + source(), {"a/values.yaml": "replicas: 1\n", ".sourceignore": "/a\n"}, True),
        (flux(path="./") + source("  ignore: |\n    /*\n    !/apps\n"), {"a/values.yaml": "replicas: 1\n"}, True),
        (flux(path="./") + source(), {"a/values.yaml": "a: 1\n", ".git/config": REMOTE.format("fleet")}, True),
        (flux(path="./") + source(), {".git/config": REMOTE.format("other")}, False),
        (
            flux(path="./") + source(),
            {".git": "gitdir: g/w\n", "g/w/commondir": "..\n", "g/config": REMOTE.format("other")},
            False,
        ),
        (flux() + source(), {"apps/.sourceignore": "web/\n"}, False),
        (flux() + source("  ignore: web/\n"), {}, False),
        (argo(), {}, False),
    ],
)
def test_a_file_is_tied_only_to_what_builds_it(carrier, more, is_tied, tmp_path):
    result, has_changed = rewrite(tmp_path, {"clusters/prod.yaml": carrier, **more}, "apps/web")

    assert (result.code, has_changed) == ((1, False) if is_tied else (0, True))


def test_a_component_that_nothing_lists_patches_nothing(tmp_path):
    carrier = flux("images: [{name: a, newTag: b}]\n")

    result, _ = rewrite(tmp_path, {"flux.yaml": carrier, "apps/a/kustomization.yaml": COMPONENT + PATCHES}, "apps/web")

    assert result.code == 0


def test_a_policy_leaves_without_those_that_were_not_given(tmp_path):
    policy = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: %s}\nspec: {privileged: true}\n"
    files = {"flux.yaml": flux(), "apps/a/psp.yaml": policy % "a", "apps/b/psp.yaml": policy % "b"}

    _, has_changed = rewrite(tmp_path, files, "--unsafe", "apps/a")

    assert has_changed
    assert (tmp_path / "apps/b/psp.yaml").read_text() == policy % "b"


def test_a_message_names_the_kustomization_from_the_current_folder(tmp_path):
    patches = PATCHES.replace("{kind", "{group: networking.k8s.io, kind")

    result, _ = rewrite(tmp_path, {"apps/web/kustomization.yaml": "resources: [ingress.yaml]\n" + patches})

    assert "the kustomization in apps/web/ names the new API" in result.findings[0]["message"]


@pytest.mark.parametrize(("name", "is_safe"), [("fleet", True), ("other", False)])
def test_a_source_that_may_be_another_repository_is_unsafe(name, is_safe, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    subprocess.run(["git", "-C", tmp_path, "remote", "add", "origin", "git@example.com:fleet"], check=True)

    result, has_changed = rewrite(tmp_path, {"app.yaml": argo(url=f"https://example.com/{name}.git"), **LISTED})

    assert has_changed == is_safe
    assert {finding["class"] for finding in result.findings} == {"safe" if is_safe else "unsafe"}


@pytest.mark.parametrize(("option", "is_fixed"), [("", False), ("labelWithoutSelector: true\n", True)])
def test_argo_cd_labels_keep_the_selector_that_they_make(option, is_fixed, tmp_path):
    deployment = """
        apiVersion: apps/v1beta1
        kind: Deployment
        metadata: {name: shop}
        spec:
          template:
            metadata:
              labels: {app: shop}
            spec:
              containers: [{name: a, image: a}]
        """
    files = {"app.yaml": argo("commonLabels: {stage: prod}\n" + option), "apps/web/ingress.yaml": deployment}

    _, has_changed = rewrite(tmp_path, files | LISTED)

    assert has_changed == is_fixed


@pytest.mark.parametrize(
    ("kind", "options", "expected"),
    [("Ingress", [], ("unsafe", False)), ("Ingress", ["--unsafe"], ("unsafe", True)), ("Service", [], ("safe", True))],
)
def test_a_post_renderer_makes_the_fix_in_a_local_chart_unsafe(kind, options, expected, tmp_path):
    renderer = nested(PATCHES.replace("Ingress", kind), "  kustomize").replace("\n  ", "\n    ").replace(" ", "-", 1)
    files = {
        "apps/web/ingress.yaml": "",
        "shop/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
        "shop/templates/ingress.yaml": INGRESS,
        "release.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop}\n"
        + nested("chart: {spec: {chart: ./shop}}\npostRenderers:\n" + renderer, "spec"),
    }

    result, has_changed = rewrite(tmp_path, files, *options)

    assert [(f["class"], f["fixed"]) for f in result.findings if f["class"] != "note"] == [expected]
    assert has_changed == expected[1]
