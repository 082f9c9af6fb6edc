"""Chooses the files that speak for what a repository installs."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from kubefix.settings import Settings
from kubefix.workspace.workspace import Workspace, absolute

_SUFFIXES = {".yaml", ".yml", ".json", ".lock", ".gotmpl", ".tf", ".tofu"}
_EXAMPLES = re.compile(r"_?(?:examples?|samples?|docs?|testdata|fixtures?)")
_NOT_DEPLOYED = re.compile(rf"{_EXAMPLES.pattern}|[._]?(?:tests?|e2e|hack|schemas?|archived?|third[_-]party|github)")
_ENVIRONMENTS = ("clusters", "envs", "environments", "overlays", "stages")  # in which `test` is a cluster
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_COMMENT = re.compile(r"(?:^|\s)#.*", re.MULTILINE)


class RepositoryFiles:
    """The files of a run, and the others of its git repository: a run on one folder must not outrun the rest."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.workspace = workspace
        self._settings = settings

    @cached_property
    def _given(self) -> set[Path]:
        return set(map(absolute, self.workspace.found.paths))

    @cached_property
    def _roots_above(self) -> list[Path]:
        folders = {path if self.workspace.is_folder(path) else path.parent for path in self._given}
        return sorted(set(filter(None, map(self.workspace.git_root, folders))) - self._given)

    @property
    def is_the_run(self) -> bool:
        """Whether the run is on whole folders with no repository above them."""
        return all(map(self.workspace.is_folder, self._given)) and not self._roots_above

    def texts(self) -> Iterator[tuple[Path, str]]:
        found = self.workspace.found
        paths = found.files
        if self._roots_above:
            around = self.workspace.find([Path(os.path.relpath(root)) for root in self._roots_above], self._settings)
            own = set(map(os.path.abspath, paths))
            paths = [*paths, *(path for path in around.files if os.path.abspath(path) not in own)]  # noqa: PTH100
        for path in paths:
            if path.suffix in _SUFFIXES or path.name in _KUSTOMIZATIONS or path in found.named:
                yield path, self.workspace.text(path)

    def is_deployed(self, path: Path) -> bool:
        """Not in a folder for tests or examples, unless the run is on it, nor left out of a kustomization beside it."""
        real = absolute(path)
        if real in self._given:
            return True
        for folder in real.parents:
            if folder in self._roots_above or folder in self._given:
                break
            name = folder.name.lower()
            # Examples stand each for itself.
            is_run_inside = not _EXAMPLES.fullmatch(name) and any(each.is_relative_to(folder) for each in self._given)
            if _NOT_DEPLOYED.fullmatch(name) and folder.parent.name not in _ENVIRONMENTS and not is_run_inside:
                return False
        if path.suffix not in (".yaml", ".yml", ".json") or path.name in _KUSTOMIZATIONS:
            return True
        beside = "".join(self.workspace.text(path.with_name(name)) for name in _KUSTOMIZATIONS)
        return not beside or path.name in _COMMENT.sub("", beside) or not _is_resource(self.workspace.text(path))


def _is_resource(text: str) -> bool:
    """Unlike a Chart.yaml or a Helmfile, which no kustomization lists."""
    return re.search(r"""^\s{0,4}["']?kind["']?:""", text, re.MULTILINE) is not None
