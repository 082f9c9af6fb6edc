"""kubefix as users install it: with only its declared dependencies, and far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from kubefix import __version__
from tests.support.run import ROOT, kubefix, read_tree, write_tree
from tests.support.tools import tool

JUNK = {"notes.txt": "", "kubefix-bulk/report.json": "", "kubefix/__pycache__/gone.pyc": ""}
ISOLATED = {"PYTHONPATH": "", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def run(*command, cwd, codes=(0,)):
    done = subprocess.run(command, cwd=cwd, env=os.environ | ISOLATED, capture_output=True, text=True)
    assert done.returncode in codes, done.stdout + done.stderr
    return done.stdout


def commit(folder):
    git = [tool("git"), "-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    for arguments in (["init"], ["add", "--all"], ["commit", "--message=Start"]):
        run(*git, *arguments, cwd=folder)


def shipped(source):
    """The code and the rules, by their names in the checkout."""
    return {name for name in read_tree(source) if name.startswith(("kubefix/", "rules/"))} - JUNK.keys()


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository with the checkout's files as they are now, and what a day's work leaves beside them."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("kubefix", "rules", "docs", "examples"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    commit(folder)
    return write_tree(folder, JUNK)


@pytest.fixture(scope="module")
def built(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "hatchling", "build", "--directory", folder, cwd=source)
    return {path.suffix: path for path in folder.iterdir()}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The bin/ of a new environment. The tests share it, so that the dependencies are fetched once."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", ".", cwd=folder)
    return folder / "bin"


def test_the_wheel_holds_the_code_and_every_rule_file(source, built):
    with zipfile.ZipFile(built[".whl"]) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert {name.replace("kubefix/bundled_rules/", "rules/") for name in names} == shipped(source)


def test_the_sdist_holds_what_builds_the_wheel_and_no_more(source, built):
    with tarfile.open(built[".gz"]) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert names == shipped(source) | {"pyproject.toml", "README.md", "LICENSE", "PKG-INFO", ".gitignore"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_kubefix_does_what_the_checkout_does(origin, source, built, programs, tmp_path):
    package = built[".whl"] if origin == "wheel" else f"git+{source.as_uri()}"
    run(programs / "pip", "uninstall", "--yes", "kubefix", cwd=tmp_path)
    run(programs / "pip", "install", "--no-compile", "--constraint", ROOT / "requirements.lock", package, cwd=tmp_path)
    actual, expected = (shutil.copytree(ROOT / "examples", tmp_path / name) for name in ("actual", "expected"))
    commit(actual)
    arguments = ["rewrite", "--target=latest", "--unsafe", "--format=json"]

    report = run(programs / "kubefix", *arguments, cwd=actual, codes=(0, 1))
    run(programs / "kubefix", "bulk", "--dry-run", "actual", cwd=tmp_path, codes=(1,))

    assert json.loads(report) == kubefix(*arguments, cwd=expected).report
    assert read_tree(actual) == read_tree(expected)
    assert "apiVersion: networking.k8s.io/v1\n" in (actual / "shop/shop.yaml").read_text()
    assert "ingress-v1" in (tmp_path / "kubefix-bulk/report.html").read_text()
    assert run(programs / "kubectl-fix", "--version", cwd=tmp_path) == f"kubefix {__version__}\n"
