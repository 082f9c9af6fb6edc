"""Heredocs and strings in shell scripts."""

import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.workspace.workspace import Workspace

_NAME = re.compile(r"\.(?:(?:ba|z|k)?sh|bats)(?:\.(?:j2|tpl|tmpl|tftpl|template|in))?\Z", re.IGNORECASE)
_SHEBANG = r"#!.*\b(?:ba|da|a|z|k)?sh\b"


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    for path in files:
        name = path.name
        if _NAME.search(name) or ("." not in name and re.match(_SHEBANG, workspace.text(path))):
            yield Unit((path,), _propose)


def _propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    source = workspace.read(files[0])
    if "apiVersion" not in source.text or "kind" not in source.text:
        return Proposal()
    from kubefix.hosts.shell.scripts import convert_script

    text, findings = convert_script(engine, source, may_be_sourced=not source.text.startswith("#!"))
    return Proposal(findings, source.change(text))


HOST = Host("shell", _claim)
