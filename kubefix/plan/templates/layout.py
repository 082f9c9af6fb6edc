"""Tells which files belong to a Helm chart, and as what."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kubefix.plan.nearby import text_unless_link

CHART_FILE = "Chart.yaml"
_SOURCE = re.compile(r"templates/.*|(ci/.*|[^/]*values[^/]*)\.ya?ml|charts/[^/]*\.tgz")


class Charts(NamedTuple):
    """Any other file of a chart, as in `crds/`, is a plain one."""

    sources: dict[Path, list[Path]]  # templates, values and packed subcharts, by the chart's folder
    payloads: list[Path]  # what a chart reads into a ConfigMap or a Secret, whose data it then is


def find_charts(files: Iterable[Path]) -> Charts:
    charts = Charts(defaultdict(list), [])
    read_by = cache(lambda chart: list(_read_as_data(chart)))

    @cache
    def home(folder: Path) -> tuple[Path, str] | None:
        """The chart around a folder within its repository, and the way from there to the folder."""
        if (folder / CHART_FILE).is_file():
            return folder, ""
        real = folder.resolve()
        if real == real.parent or (folder / ".git").exists():
            return None
        above = home(folder.parent if folder.name not in ("", "..") else folder / "..")
        return above and (above[0], f"{above[1]}{real.name}/")

    for path in files:
        if found := home(path.parent):
            chart, name = found[0], found[1] + path.name
            if _SOURCE.fullmatch(name):
                charts.sources[chart].append(path)
            elif any(fnmatch(name, pattern) for pattern in read_by(chart)):
                charts.payloads.append(path)
    return charts


def _read_as_data(chart: Path) -> Iterator[str]:
    for text in map(text_unless_link, (chart / "templates").rglob("*.y*ml")):
        if re.search(r"kind: *(ConfigMap|Secret)", text):
            yield from re.findall(r'\.Files\.\w+ +"([^"]+)"', text)
