"""TypeScript, JavaScript and Python."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kubefix.hosts.code import is_script
from kubefix.hosts.code.projects import project_files, with_resources
from kubefix.plan.consumers import Consumer
from kubefix.plan.model import Host, Unit
from kubefix.workspace.workspace import Workspace


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    if own := list(filter(is_script, files)):
        from kubefix.hosts.scripts.imports import Imports
        from kubefix.hosts.scripts.scripts import plan_script

        propose = partial(plan_script, Imports(workspace, own))
        yield from (Unit((path,), propose) for path in own)


def _loads(workspace: Workspace) -> Iterator[tuple[Path, Consumer]]:
    from kubefix.hosts.code.loaders import script_loads

    return with_resources(workspace, script_loads(workspace, project_files(workspace)))


HOST = Host("scripts", _claim, _loads)
