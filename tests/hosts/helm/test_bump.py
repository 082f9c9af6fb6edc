"""`--bump-charts`."""

import pytest

from tests.support.helm import both_helms, helm
from tests.support.run import kubefix, read_tree, write_tree

JOB = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: report}\n"


def chart(name, version="1.2.3", more="", template=JOB):
    about = f"apiVersion: v2\nname: {name.rpartition('/')[2]}\nversion: {version}\nappVersion: 1.2.3\n{more}"
    return {f"{name}/Chart.yaml": about} | ({f"{name}/templates/job.yaml": template} if template else {})


def bump(folder, *paths):
    """The lines that change, but for the templates'."""
    before = read_tree(folder)
    assert kubefix("rewrite", "--bump-charts", *paths, cwd=folder).code == 0
    after = read_tree(folder)
    assert kubefix("check", "--bump-charts", *paths, cwd=folder).code == 0
    changed = (name for name in before if before[name] != after[name] and "templates" not in name)
    return {
        name: [
            line.strip() for line in after[name].decode().splitlines() if line.encode() not in before[name].split(b"\n")
        ]
        for name in changed
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [("1.2.9", "1.2.10"), ('"v0.3.0"  # stable', '"v0.3.1"  # stable'), ("1.0", "1.0.1"), ("2.0.0-rc.1", "2.0.1-rc.1")],
)
def test_only_a_chart_that_changes_is_raised(old, new, tmp_path):
    write_tree(tmp_path, chart("shop", old) | chart("till", template=JOB.replace("v1beta1", "v1")))

    assert bump(tmp_path) == {"shop/Chart.yaml": [f"version: {new}"]}


@pytest.mark.parametrize("version", ["0.0.0", "'@VERSION@'"])
def test_a_placeholder_stays(version, tmp_path):
    assert bump(write_tree(tmp_path, chart("shop", version))) == {}


PINS = {
    "flux.yaml": "kind: HelmRelease\nspec:\n  chart:\n    spec:\n      chart: NAME\n      version: 1.2.3\n",
    "argo.yaml": "kind: Application\nspec:\n  source:\n    targetRevision: '1.2.3'\n    chart: NAME\n",
    "oci.yaml": "kind: OCIRepository\nspec:\n  ref:\n    tag: 1.2.3\n  url: oci://example.com/charts/NAME\n",
    "range.yaml": "kind: OCIRepository\nspec:\n  url: oci://example.com/NAME\n  ref: {semver: '=1.2.3'}\n",
    "argo-oci.yaml": "kind: Application\nspec:\n  source:\n    repoURL: oci://a/NAME\n    targetRevision: 1.2.3\n",
    "helmfile.yaml": "releases:\n- name: shop\n  chart: ours/NAME\n  version: 1.2.3\n",
    "kustomization.yaml": "helmCharts:\n- {name: NAME, version: 1.2.3}\n",
    "main.tf": 'resource "helm_release" "shop" {\n  chart   = "NAME"\n  version = "1.2.3"\n}\n',
}


@pytest.mark.parametrize("name", PINS)
def test_a_release_follows_its_chart_and_no_other(name, tmp_path):
    pins = {f"{each}-release/{name}": PINS[name].replace("NAME", each) for each in ("shop", "shop-db")}

    changed = bump(write_tree(tmp_path, chart("shop") | pins))

    assert sorted(changed) == [f"shop-release/{name}", "shop/Chart.yaml"]
    assert (tmp_path / "shop-release" / name).read_text() == PINS[name].replace("NAME", "shop").replace(".3", ".4")


def test_an_image_s_tag_is_no_pin(tmp_path):
    release = "kind: HelmRelease\nspec:\n  values:\n    image:\n      chart: shop\n      tag: 1.2.3\n"

    assert list(bump(write_tree(tmp_path, chart("shop") | {"flux.yaml": release}))) == ["shop/Chart.yaml"]


@both_helms
@pytest.mark.parametrize("pin", ["1.2.3", "'>=1.0.0'"])
def test_helm_builds_the_dependencies_afterwards(pin, program, tmp_path):
    def needs(name, version):
        return f"dependencies:\n- name: {name}\n  version: {version}\n  repository: file://../{name}\n  tags: [a]\n"

    parents = chart("site", "3.0.0", needs("shop", pin), "") | chart("all", "4.0.0", needs("site", "3.0.0"), "")
    folder = write_tree(tmp_path / "repository", chart("shop") | parents)
    home = {"program": program, "HELM_CACHE_HOME": str(tmp_path), "HELM_CONFIG_HOME": str(tmp_path)}
    assert helm("dependency", "update", folder / "site", **home).returncode == 0
    (folder / "site/charts/shop-1.2.3.tgz").unlink()

    changed = bump(folder)

    assert changed["all/Chart.yaml"] == ["version: 4.0.1", "version: 3.0.1"]
    built = helm("dependency", "build", folder / "site", **home)
    assert (built.returncode, [each.name for each in folder.glob("site/charts/*")]) == (0, ["shop-1.2.4.tgz"])


@pytest.mark.parametrize("repository", ["", "  repository: https://charts.example\n"])
def test_a_subchart_raises_its_parent_and_keeps_a_published_version(repository, tmp_path):
    parent = chart("site", "3.0.0", f"dependencies:\n- name: shop\n  version: 1.2.3\n{repository}", "")

    changed = bump(write_tree(tmp_path, parent | chart("site/charts/shop")))

    own = {"site/Chart.yaml": ["version: 3.0.1", "version: 1.2.4"], "site/charts/shop/Chart.yaml": ["version: 1.2.4"]}
    assert changed == ({"site/Chart.yaml": ["version: 3.0.1"]} if repository else own)


def test_a_pin_outside_the_paths_is_left_to_do(tmp_path):
    write_tree(tmp_path, chart("shop") | {"flux.yaml": PINS["flux.yaml"].replace("NAME", "shop")})

    findings = kubefix("rewrite", "--bump-charts", "--format=json", "shop", cwd=tmp_path).findings

    assert [(each["path"], each["line"]) for each in findings if each["class"] == "manual"] == [("flux.yaml", 6)]
