"""Runs real Helm, offline."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.tools import tool

CHART = {"Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n"}
both_helms = pytest.mark.parametrize("program", ["helm3", "common"], ids=["Helm 3", "Helm 4"])


def helm(*arguments, program="common", cwd=".", **variables):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "KUBECONFIG": os.devnull, **variables}
    command = [tool("helm", program), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, cwd=cwd, env=environment)


def objects_of(done):
    assert done.returncode == 0, done.stderr
    return [item for item in yaml.safe_load_all(done.stdout) if item]


def render(chart, *arguments, version="1.34.0", program="common"):
    return objects_of(
        helm("template", "shop", ".", f"--kube-version={version}", *arguments, program=program, cwd=chart)
    )


def versions(objects):
    return sorted(item["apiVersion"] for item in objects)
