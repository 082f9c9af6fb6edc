"""The files in which code may load manifests, and those that it loads through a kustomization."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from kubefix.hosts.code import is_script, is_terraform
from kubefix.hosts.code.patterns import Files
from kubefix.hosts.kustomize.layout import RESOURCES, resolve
from kubefix.hosts.kustomize.lookup import NAMES, strings
from kubefix.plan.consumers import Consumer
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.workspace.workspace import Workspace, absolute


def project_files(workspace: Workspace) -> Files:
    projects = dict.fromkeys(_project_of(workspace, path) for path in workspace.found.paths)
    return Files([*(path for each in projects for path in workspace.walk(each)), *map(absolute, workspace.found.named)])


def _project_of(workspace: Workspace, path: Path) -> Path:
    """Its repository. Outside one, the current folder or the Terraform configuration above the path."""
    folder, here = absolute(path if workspace.is_folder(path) else absolute(path).parent), Path.cwd()
    if root := workspace.git_root(folder):
        return root
    if Path.home().is_relative_to(folder):  # far too much to walk
        return absolute(path)
    above = [parent for parent in reversed(folder.parents) if not Path.home().is_relative_to(parent)]
    return next((each for each in above if each == here or any(map(is_terraform, workspace.children(each)))), folder)


def with_resources(workspace: Workspace, loads: Iterable[tuple[Path, Consumer]]) -> Iterator[tuple[Path, Consumer]]:
    pending, seen = list(loads), set()
    for path, consumer in pending:
        if (path, consumer) not in seen and not (is_script(path) or is_terraform(path)):
            seen.add((path, consumer))
            yield path, consumer
            with suppress(ParseError):
                for document in read_yaml(workspace.text(path)) if path.name in NAMES else ():
                    files = (resolve(workspace, path.parent, name) for name in strings(document.root, *RESOURCES))
                    pending += ((file, consumer) for file in files if file)
