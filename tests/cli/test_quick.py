"""Common command lines are read without typer, and mean the same."""

import subprocess
import sys

import pytest

from kubefix.cli import commands
from kubefix.cli.app import app
from kubefix.cli.quick import read_quickly
from tests.support.run import write_tree

OLD = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: a\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path, {"a.yaml": OLD, "b=c.yaml": OLD}))


@pytest.mark.parametrize(
    "line",
    [
        "check",
        "rewrite -",
        "rewrite a.yaml --dry-run b=c.yaml --unsafe --verbose",
        "check --target 1.29 --target=flux=2.2 --current=1.20 --current 1.21 .",
        "check --format json --fail-on=removed a.yaml",
    ],
)
def test_both_read_the_same(line, monkeypatch):
    calls = []
    monkeypatch.setattr(commands, "migrate", lambda *arguments: calls.append(arguments) or 0)

    app(line.split(), standalone_mode=False)

    assert calls == [read_quickly(line.split())]


@pytest.mark.parametrize(
    "line",
    ["", "bulk", "check -h", "check --dry-run", "check --target", "check --format=x", "check --unsafe=1", "check x"],
)
def test_the_rest_is_left_to_typer(line):
    assert read_quickly(line.split()) is None


def test_a_hook_loads_no_more_than_it_needs():
    command = [sys.executable, "-X", "importtime", "-m", "kubefix", "rewrite", "--dry-run", "a.yaml"]

    done = subprocess.run(command, capture_output=True, text=True)

    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "+apiVersion: batch/v1\n" in done.stdout
    assert "kubefix.engine" in loaded
    assert not loaded & {"typer", "hashlib", "kubefix.syntax.code", "kubefix.hosts.kustomize.model"}
