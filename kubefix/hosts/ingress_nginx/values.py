"""Reads the chart templates and the values of a repository, as far as they may make an Ingress."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from kubefix.hosts.helm.releases import values_documents
from kubefix.hosts.ingress_nginx.templates import RELEASES, kind_of, without_comments
from kubefix.hosts.kustomize.lookup import NAMES
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import document_spans, read_yaml
from kubefix.workspace.workspace import Workspace

Keys = tuple[str, ...]
ACTION = re.compile(r"(\{\{.*?\}\}|\$\{.*?\})")
_MASK = "_action_"
_SUFFIXES = (".yaml", ".yml", ".json", ".tpl", ".gotmpl", ".tmpl", ".j2", ".tf")
_HOLDERS = ("values", "valuesInline", "valuesObject", "valuesContent", "values.yaml", "parameters", "set", "setString")
_GIVES_VALUES = re.compile(r"\bvalues(Inline)?\b")
_CHART = re.compile(r"""\b(?:chart|path)["']?:[ \t]*["']?(?:[^\s"',}]*/)?([\w.-]+)""")
_NAME = re.compile(r"""(?ms)^metadata:.*?\bname:[ \t]*["']?([\w.-]+)""")
_FILE = re.compile(r"[\w.-]+\.ya?ml(?:\.gotmpl)?")


@dataclass(eq=False)
class HelmDocument:
    path: Path
    line: int
    text: str  # without comments
    ties: set[str]  # charts, releases and files. Two documents that share one may make an Ingress together.
    is_template: bool
    is_loose: bool  # a values file that may be for any chart
    is_excused: bool

    @cached_property
    def values(self) -> list[tuple[Keys, str]]:
        """Each scalar with the keys that lead to it, from the top of the chart's values."""
        text = ACTION.sub(_MASK, re.sub(r"(?m)^[ \t]*\{\{.*\}\}[ \t\r]*$", "", self.text))
        found = _leaves([] if self.is_template else values_documents(text), ())
        return [(keys, value.replace(_MASK, "${}")) for keys, value in found]


def helm_documents(workspace: Workspace, files: Iterable[Path], patches: set[Path]) -> list[HelmDocument]:
    """`files` are absolute. `patches` are those that a kustomization uses as anything but a resource."""
    found, is_chart = [], cache(lambda folder: workspace.is_file(folder / "Chart.yaml"))
    for path in (path for path in files if path.name.endswith(_SUFFIXES) and path.name != "Chart.yaml"):
        text = workspace.text(path)
        charts = list(filter(is_chart, path.parents))
        in_templates = any(path.is_relative_to(each / "templates") for each in charts)
        line, counted = 1, 0
        for start, end in document_spans(text):
            line, counted = line + text.count("\n", counted, start), start
            body = without_comments(text[start:end])
            kind, ties = kind_of(body), {each.name for each in charts}
            is_template = in_templates or path.suffix == ".tf" or kind == "Ingress"
            is_other = kind not in RELEASES if kind else path.name in NAMES or (path in patches and "op:" in body)
            if kind == "Ingress" and not in_templates:
                if path in patches or _is_plain(body):
                    continue
            elif is_other and (in_templates or not _GIVES_VALUES.search(body)):
                continue
            for chart in charts:
                ties.update(re.findall(r"""(?m)^name:[ \t]*["']?([\w.-]+)""", workspace.text(chart / "Chart.yaml")))
            is_file = not kind and not is_template and not _GIVES_VALUES.search(body)
            if is_file:
                ties |= {f"{path.parent}/"} | (set() if charts else {path.name})
            elif not is_template:
                ties.update(_CHART.findall(body), _NAME.findall(body), _FILE.findall(body))
            is_excused = "kubefix: ignore" in text[start:end]
            found.append(HelmDocument(path, line, body, ties, is_template, is_file and not charts, is_excused))
    for release in (each for each in found if not each.is_loose and not each.is_template):
        for each in found if any(map(_FILE.fullmatch, release.ties)) else ():
            if each.path.name in release.ties and each.path.name in each.ties:
                each.ties, each.is_loose = each.ties | release.ties, False
    return found


def _is_plain(text: str) -> bool:
    """Such an Ingress is read as an object."""
    try:
        return bool(list(read_yaml(text)))
    except ParseError:
        return False


def _leaves(data: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    is_held = bool(keys) and keys[-1] in _HOLDERS
    if isinstance(data, list):
        yield from (leaf for item in data for leaf in _leaves(item, keys))
    elif isinstance(data, dict) and is_held and data.keys() >= {"name", "value"}:  # as for `--set`
        names = re.split(r"(?<!\\)\.", re.sub(r"\[\d+\]", "", str(data["name"])))
        yield from _leaves(data["value"], tuple(name.replace("\\", "") for name in names))
    elif isinstance(data, dict):
        yield from (leaf for k, value in data.items() for leaf in _leaves(value, (*(() if is_held else keys), str(k))))
    elif is_held and isinstance(data, str) and ":" in data:
        yield from _leaves([each for each in values_documents(data) if isinstance(each, dict)], ())
    else:
        yield keys, "" if data is None else str(data)
