"""What real helm and kustomize make of a migrated source must be the migration of what they made before."""

import os
import shlex
import subprocess

import pytest
import yaml

from tests.support.golden import cases
from tests.support.run import kubefix, write_tree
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


@pytest.mark.parametrize(("case", "folder"), BUILDS)
def test_a_kustomization_builds_the_same_objects(case, folder, tmp_path):
    before, after = (
        run(tool("kustomize"), "build", write_tree(tmp_path / name, files) / folder)
        for name, files in (("before", case.before), ("after", case.after))
    )

    added = "HTTPRoute" if "ingress-nginx" in case.arguments else None
    assert [item for item in objects(after) if item["kind"] != added] == migrated(before)
