"""The pre-commit hooks, the GitHub Action, and the recipes in examples/ci."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from tests.bulk.repos import BRANCH, NEW, OLD, branches, checkout, git, remote, script
from tests.support.run import ROOT, write_tree
from tests.support.tools import tool

RECIPES = ROOT / "examples" / "ci"


def load(path):
    return yaml.safe_load(path.read_text())


def shell(source, **variables):
    command = ["bash", "-eo", "pipefail", "-c", source]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def install(folder):
    script(Path(folder, "bin/kubefix"), f'exec "{sys.executable}" -m kubefix "$@"')


def test_the_hooks_pass_try_repo(monkeypatch):
    """pre-commit installs kubefix from a copy of this tree, and borrows its dependencies to save a minute."""
    hooks = checkout("hooks", {})
    for name in ("kubefix", "rules"):
        shutil.copytree(ROOT / name, hooks / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, hooks)
    git(hooks, "add", "--all")
    git(hooks, "commit", "--message=Hooks")
    repo = checkout("shop")
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"))

    done = shell(f'cd shop && "{sys.executable}" -m pre_commit try-repo ../hooks -a', PRE_COMMIT_HOME=f"{hooks}-home")

    check, fix = done.stdout.split("- hook id: ")[1:]
    assert check.startswith("kubefix-check\n- exit code: 1") and "role.yaml:1:1: fixable" in check
    assert fix.startswith("kubefix-fix\n- files were modified by this hook")
    assert (repo / "role.yaml").read_text() == NEW


@pytest.mark.parametrize("name", ["github-check.yml", "github-fleet.yml"])
def test_the_workflows_pass_actionlint(name):
    """As a local action, whose inputs actionlint checks too."""
    workflow = (RECIPES / name).read_text().replace("OWNER/kubefix@main", "./")
    repo = checkout("shop", {f".github/workflows/{name}": workflow, "action.yml": (ROOT / "action.yml").read_text()})
    done = subprocess.run([tool("actionlint")], cwd=repo, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_actions_check(tmp_path):
    install("kubefix")
    write_tree(tmp_path, {"my deploy/role.yaml": OLD, "my deploy/skip.yaml": OLD, "other/role.yaml": OLD})
    inputs = {"PATHS": "my deploy\n", "TARGET": "1.29", "ARGS": "--exclude sk*", "SARIF_FILE": "out.sarif"}
    step = load(ROOT / "action.yml")["runs"]["steps"][-1]
    assert step["env"].keys() == inputs.keys()

    done = shell(step["run"], RUNNER_TEMP=str(tmp_path), GITHUB_STEP_SUMMARY="summary.md", **inputs)

    assert (done.returncode, done.stdout.count("::error ")) == (1, 1)
    assert done.stdout.startswith("::error file=my deploy/role.yaml,line=1")
    assert "Kubernetes 1.29" in Path("summary.md").read_text()
    assert len(json.loads(Path("out.sarif").read_text())["runs"][0]["results"]) == 1


def test_the_gitlab_job(tmp_path):
    install(".")
    write_tree(tmp_path, {"role.yaml": OLD})
    job = load(RECIPES / "gitlab-ci.yml")["kubefix"]
    assert shell("\n".join(job["script"])).returncode == 1
    (issue,) = json.loads(Path(job["artifacts"]["reports"]["codequality"]).read_text())
    assert issue["location"]["path"] == "role.yaml"


def test_the_indexed_job():
    install(".")
    bares = [remote(name) for name in "abcde"]
    write_tree(Path(), {"fleet/repositories.txt": "\n".join(bare.as_uri() for bare in bares)})
    job = load(RECIPES / "indexed-job.yaml")["spec"]
    source = job["template"]["spec"]["containers"][0]["command"][-1].replace(" /", " ./")

    codes = [shell(source, JOB_COMPLETION_INDEX=str(index)).returncode for index in range(job["completions"])]

    assert codes == [0] * 4
    assert all(BRANCH in branches(bare) for bare in bares)
    assert "Repositories: 5 " in shell("kubefix bulk --merge reports/report-*-of-4.json").stdout
