"""Jsonnet, and the YAML that says it was generated from it."""

import re
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from kubefix.hosts.code import is_jsonnet
from kubefix.plan.guards import says_generated
from kubefix.plan.model import Host, Unit
from kubefix.workspace.workspace import Workspace

_TOOL = r"(?im)^#.*(?:sonnet|tanka|kubecfg|\btk export)"
_HEAD = 2000


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    """Without the grammar, the files are only searched."""
    own = [path for path in files if is_jsonnet(path)]
    if own and find_spec("tree_sitter_jsonnet"):
        from kubefix.hosts.jsonnet.files import plan_jsonnet
        from kubefix.hosts.jsonnet.project import Project

        stems = {path.stem for path in own}
        heads = ((path, workspace.text(path)[:_HEAD]) for path in files if path.suffix in (".yaml", ".yml"))
        outputs = [p for p, head in heads if says_generated(p, head) and (p.stem in stems or re.search(_TOOL, head))]
        propose = partial(plan_jsonnet, Project(workspace))
        yield from [Unit((*own, *outputs), propose)] if outputs else (Unit((path,), propose) for path in own)


HOST = Host("jsonnet", _claim)
