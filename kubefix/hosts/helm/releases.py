"""Finds the values that a repository gives to a chart, besides the chart's own values.yaml."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from kubefix.engine.engine import Engine
from kubefix.hosts.helm.chart import VALUES_FILE, Chart, handed_down, value_at
from kubefix.hosts.helm.layout import CHART_FILE
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import plain
from kubefix.workspace.workspace import Workspace, absolute

# Where Flux, Argo CD, Helmfile and Kustomize name a chart, and give it values.
_CHART = (("chart", "spec", "chart"), ("chart", "path"), ("chart",), ("path",), ("chartRef", "name"))
_VALUES = (("values",), ("valuesInline",), ("helm", "values"), ("helm", "valuesObject"), ("data", VALUES_FILE))
_FILES = (("values",), ("helm", "valueFiles"), ("chart", "spec", "valuesFiles"))
_SETTINGS = (("set",), ("setString",), ("helm", "parameters"))
_YAML = re.compile(r"\.ya?ml(\.gotmpl)?\Z")
_IS_MANIFEST = re.compile(r"(?m)^(kind|releases):(?s:.*)^(metadata|helmCharts):|^(releases|helmCharts):")
_GIVES_VALUES = re.compile(r"(?m)^[ -]*(values(Inline|\.yaml)?|helm|set|setString|valuesFiles):")
_ACTION_LINE, _ACTION = re.compile(r"(?m)^[ \t]*\{\{.*\}\}[ \t\r]*$"), re.compile(r"\{\{.*?\}\}")


@dataclass(frozen=True)
class Override:
    """Values as the chart gets them."""

    path: Path  # absolute
    name: str  # of the file, from the top of the repository
    values: dict[str, Any]
    is_whole_file: bool = True


@dataclass
class _Release:
    path: Path
    chart: str  # the last part of its name or path; empty where it may be any
    values: list[Any] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    def paths(self, top: Path) -> set[Path]:
        """Where its values files may be: beside it, or from the top of the repository."""
        names = (re.sub(r"^(\$\w+)?/", "", name) for name in self.files)
        return {Path(os.path.normpath(base / name)) for name in names for base in (self.path.parent, top)}


_repositories: WeakKeyDictionary[Engine, dict[Path, _Repository]] = WeakKeyDictionary()  # shared by a run's charts


def overrides_of(engine: Engine, chart: Chart) -> list[Override]:
    workspace, folder = chart.workspace, absolute(chart.folder)
    given = next((path for path in map(absolute, workspace.found.paths) if path in folder.parents), folder)
    top, known = workspace.git_root(folder) or workspace.project_of(given), _repositories.setdefault(engine, {})
    if top not in known:
        files = {absolute(each) for each in (*workspace.walk(top), *workspace.found.files) if _YAML.search(each.name)}
        known[top] = _Repository(chart, top, sorted(files))
    return [each for each in known[top].given_to(chart, ()) if each.path != folder / VALUES_FILE]


def values_files_named(workspace: Workspace, texts: dict[Path, str]) -> set[Path]:
    """Those that the releases in these files name."""
    giving = ((absolute(path), text) for path, text in texts.items() if _GIVES_VALUES.search(text))
    releases = (each for path, text in giving for data in values_documents(text) for each in _releases(path, data))
    return {path for each in releases for path in each.paths(workspace.project_of(each.path.parent))}


class _Repository:
    def __init__(self, first: Chart, top: Path, files: list[Path]) -> None:
        self.top = top
        self.charts = {path.parent: first.edited({}, path.parent) for path in files if path.name == CHART_FILE}
        self.documents = cache(lambda path: values_documents(first.workspace.text(path)))
        self.releases: list[_Release] = []
        self.values_files: dict[Path, Path | None] = {}  # each with the chart that holds it
        for path in files:
            home = next((folder for folder in path.parents if folder in self.charts), None)
            if home and path.relative_to(home).parts[0] in ("templates", "crds", CHART_FILE):
                continue
            text = first.workspace.text(path)
            if not _IS_MANIFEST.search(text):
                self.values_files[path] = home
            elif _GIVES_VALUES.search(text):
                self.releases += (each for data in values_documents(text) for each in _releases(path, data))

    def given_to(self, chart: Chart, below: tuple[Path, ...]) -> Iterator[Override]:
        """A file outside any chart may be for this one, unless only releases of other charts name it."""
        folder = absolute(chart.folder)
        own = [each for each in self.releases if each.chart in ("", folder.name, chart.about.get("name"))]
        wanted, named = self._files_of(own), self._named
        for path, home in self.values_files.items():
            if path in wanted or home == folder or (home is None and path not in named):
                yield from (self._override(path, each) for each in self.documents(path) if isinstance(each, dict))
        for release in own:
            inline = (self._override(release.path, each) for each in release.values if isinstance(each, dict))
            yield from (replace(each, is_whole_file=False) for each in inline)
        for parent in self.charts.values():
            for name in parent.names_for(chart) if parent.folder not in (folder, *below) else ():
                for each in self.given_to(parent, (*below, folder)):
                    yield replace(each, values=handed_down(each.values, name), is_whole_file=False)

    @cached_property
    def _named(self) -> set[Path]:
        return self._files_of(self.releases)

    def _files_of(self, releases: list[_Release]) -> set[Path]:
        return {path for each in releases for path in each.paths(self.top)}

    def _override(self, path: Path, values: dict[str, Any]) -> Override:
        return Override(path, Path(os.path.relpath(path, self.top)).as_posix(), values)


def values_documents(text: str) -> list[Any]:
    """Helmfile and ApplicationSets make templates of these files."""
    for attempt in (text, _ACTION.sub("_", _ACTION_LINE.sub("", text))):
        with suppress(ParseError):
            return [plain(document.root) for document in read_yaml(attempt)]
    return []


def _releases(path: Path, data: Any) -> Iterator[_Release]:
    def at(places: tuple[tuple[str, ...], ...]) -> list[Any]:
        found = (value_at(data, place) for place in places)
        return [item for each in found for item in (each if isinstance(each, list) else [each]) if item]

    if not isinstance(data, dict | list):
        return
    values = [each for item in at(_VALUES) for each in (values_documents(item) if isinstance(item, str) else [item])]
    values += (_nested(str(each.get("name")), each.get("value")) for each in at(_SETTINGS) if isinstance(each, dict))
    files = [each for each in at(_FILES) if isinstance(each, str) and _YAML.search(each)]
    if files or any(isinstance(each, dict) for each in values):
        names = [
            each for each in at((*_CHART, ("name",)) if "valuesInline" in data else _CHART) if isinstance(each, str)
        ]
        name = names[0].rstrip("/").rpartition("/")[2] if names else ""
        yield _Release(path, name if re.fullmatch(r"[^\W_][\w.-]*", name) else "", values, files)
    else:
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _releases(path, inner)


def _nested(name: str, value: Any) -> Any:
    """What `--set name=value` gives."""
    value = {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value
    for key in reversed(name.split(".")):
        value = {key: value}
    return value
