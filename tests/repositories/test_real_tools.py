"""What real helm and kustomize make of a migrated source must be the migration of what they made before."""

import os
import shlex
import subprocess
import sys

import pytest
import yaml

from tests.support.golden import cases
from tests.support.run import ROOT, kubefix, write_tree
from tests.support.tools import tool

RENDERS = [
    pytest.param(case, shlex.split(line), id=f"{case} {line}")
    for case in cases()
    if (case.folder / "renders").exists()
    for line in (case.folder / "renders").read_text().splitlines()
]
BUILDS = [
    pytest.param(case, os.path.dirname(name), id=f"{case} {name}")  # noqa: PTH120
    for case in cases()
    if case.before != case.after
    for name, data in case.before.items()
    if name.endswith("kustomization.yaml") and b"kind: Component" not in data
]
PSP = "PodSecurityPolicy"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def objects(text):
    found = [item for item in yaml.safe_load_all(text) if item]
    return sorted(found, key=lambda item: (item["kind"], item["metadata"]["name"]))


def migrated(text):
    """Plain YAML is the measure, since real servers vouch for its migration."""
    result = kubefix("rewrite", "-", "--target=1.34", "--unsafe", stdin=text)
    return [item for item in objects(result.out) if item["kind"] != PSP]


def render(folder, files, *arguments):
    write_tree(folder, files)
    command = [tool("helm"), "template", "shop", ".", "--kube-version=1.34.0", f"--kubeconfig={os.devnull}"]
    return run(*command, *arguments, cwd=folder)


@pytest.mark.parametrize(("case", "arguments"), RENDERS)
def test_a_chart_renders_the_same_objects(case, arguments, tmp_path):
    before = render(tmp_path / "before", case.before, *arguments)
    after = render(tmp_path / "after", case.after, *arguments)

    assert objects(after) == migrated(before)


def test_a_guarded_policy_still_renders_where_it_is_served(tmp_path):
    (case,) = cases("helm/shared-version-and-psp")

    rendered = render(tmp_path, case.after, f"--api-versions=policy/v1beta1/{PSP}")

    assert [item["apiVersion"] for item in objects(rendered) if item["kind"] == PSP] == ["policy/v1beta1"]


@pytest.mark.parametrize(("case", "folder"), BUILDS)
def test_a_kustomization_builds_the_same_objects(case, folder, tmp_path):
    before, after = (
        run(tool("kustomize"), "build", write_tree(tmp_path / name, files) / folder)
        for name, files in (("before", case.before), ("after", case.after))
    )

    assert objects(after) == migrated(before)


CHART = {
    "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "templates/objects.yaml": """
        apiVersion: batch/v1beta1
        kind: CronJob
        metadata: {name: report}
        ---
        apiVersion: policy/v1beta1
        kind: PodSecurityPolicy
        metadata: {name: left}
        """,
}


@pytest.mark.parametrize("helm", ["helm3", "common"], ids=["Helm 3", "Helm 4"])
def test_the_post_renderer_converts_and_lets_helm_go_on_past_what_is_left(helm, tmp_path):
    write_tree(tmp_path / "chart", CHART)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    environment = {**os.environ, "PATH": path, "HELM_DATA_HOME": str(tmp_path), "KUBECONFIG": os.devnull}
    program, renderer = tool("helm", helm), "kubefix-post-renderer"
    if helm == "common":
        run(program, "plugin", "install", ROOT / "helm-plugin", env=environment)
        renderer = "kubefix"

    arguments = ["--post-renderer", renderer, "--post-renderer-args=--target=1.34"]
    rendered = run(program, "template", "shop", tmp_path / "chart", *arguments, env=environment)

    assert [item["apiVersion"] for item in objects(rendered)] == ["batch/v1", "policy/v1beta1"]
