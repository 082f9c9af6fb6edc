"""Tells which files belong to a Helm chart, and as what."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kubefix.workspace.workspace import Workspace, absolute

CHART_FILE = "Chart.yaml"
_SOURCE = re.compile(r"templates/.*|(ci/.*|[^/]*values[^/]*)\.ya?ml|charts/[^/]*\.tgz")
_NESTED_VALUES = re.compile(r"(?!crds/).*values.*\.ya?ml")
_READS_FILES = re.compile(r'\{\{-?\s*(?P<code>[^{}]*?\.Files\.\w+ +"(?P<pattern>[^"]+)"[^{}]*)\}\}')
HOLDS_DATA = re.compile(r"(?m)^kind: *\W?(ConfigMap|Secret)")
_PRINTS = re.compile(r"(?m)^ *[^\s{#]|\{\{-?\s*+(?!(range|with|if|else|end)\b|\$\w+ *:?=|/\*|-)")
_OPENS = re.compile(r"(range|with|if)\b|\$\w+ *:?=")


class Charts(NamedTuple):
    """Any other file of a chart, as in `crds/`, is a plain one."""

    sources: dict[Path, list[Path]]  # templates, values and packed subcharts, by the chart's folder
    payloads: list[Path]  # what a chart reads into a ConfigMap or a Secret, whose data it then is


def find_charts(workspace: Workspace, files: Iterable[Path]) -> Charts:
    charts = Charts(defaultdict(list), [])
    read_by = cache(lambda chart: list(_read_files(workspace, chart)))

    @cache
    def home(folder: Path) -> tuple[Path, str] | None:
        """The chart around a folder within its repository, and the way from there to the folder."""
        if workspace.is_file(folder / CHART_FILE):
            return folder, ""
        real = absolute(folder)
        if real == real.parent or workspace.is_file(git := folder / ".git") or workspace.is_folder(git):
            return None
        above = home(folder.parent if folder.name not in ("", "..") else folder / "..")
        return above and (above[0], f"{above[1]}{real.name}/")

    for path in files:
        if found := home(path.parent):
            chart, name = found[0], found[1] + path.name
            if _SOURCE.fullmatch(name):
                charts.sources[chart].append(path)
            elif uses := {is_data for pattern, is_data in read_by(chart) if fnmatch(name, pattern)}:
                charts.payloads.extend([path] if all(uses) else [])
            elif _NESTED_VALUES.fullmatch(name) and not re.search(r"(?m)^kind:", workspace.text(path)):
                charts.sources[chart].append(path)
    return charts


def _read_files(workspace: Workspace, chart: Path) -> Iterator[tuple[str, bool]]:
    """Each pattern that a template gives to `.Files`, and whether the files become data rather than manifests."""
    for text in map(workspace.text, workspace.files_under(chart / "templates")):
        documents = re.split(r"(?m)^---", text) if ".Files" in text else []
        for index, document in enumerate(documents):
            for use in _READS_FILES.finditer(document):
                # A loop may start above the marker of the documents that it gives.
                is_above = _OPENS.match(use["code"]) and not _PRINTS.search(document, use.end())
                home = "".join(documents[index + 1 : index + 2]) if is_above else document
                yield use["pattern"], HOLDS_DATA.search(home or document) is not None
