"""Finds the real programs that `.ci/tools` installs."""

import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(os.environ.get("KUBEFIX_TOOLS", Path.home() / ".cache" / "kubefix-tools"))


def tool(name, environment="common"):
    """A program's path. The test skips without it. Only `common` programs may come from PATH."""
    path = TOOLS / environment / "bin" / name
    found = str(path) if path.exists() else shutil.which(name) if environment == "common" else None
    if found is None:
        pytest.skip(f"{name} ({environment}) is not installed: see .ci/run")
    return found
