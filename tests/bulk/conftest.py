import os

import pytest

from tests.support.run import ROOT


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """An empty current folder, with a git configuration of its own, and its bin/ first on PATH."""
    (tmp_path / "gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
