"""Finds the values that make a remote chart render an object that the target refuses, in text of any language."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from kubefix.catalog.known import BUNDLED
from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Finding, Safety
from kubefix.plan.directives import read_directives
from kubefix.plan.search.outline import Section, Sections
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import Workspace, absolute

_IS_TRUE = re.compile(r"""(?<![\w.-])([\w.-]+)["']?[ \t]*[:=][ \t]*["']?[tT]rue\b""")
_NAME = re.compile(r"""\bname["']?[ \t]*[:=][ \t]*["']?([\w.-]+)""")
_GIVES_VALUES = re.compile(r"(?i)values|\bset\b|parameters")
_STEP = "Turn it off, or move to a version of the chart that leaves the object out where it is not served."


@cache
def conventions() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "helm" / "values.toml").read_text("utf-8"))


def switches(engine: Engine, workspace: Workspace, source: Source) -> Iterator[Finding]:
    text = source.text
    for switch in conventions()["switches"]:
        if not any(word in text for word in switch["words"]) or not engine.router.is_on(CHART):
            continue
        for position, value, root in _true_values(source, re.compile(switch["path"])):
            document = text[root.start : root.end]
            comments = ["# " + each for each in re.findall(r"(?:#|//)\s*(kubefix:.*)", document)]
            own, context = read_directives(engine, document, comments.copy).applied_to(engine)
            route = own.router.route(switch["api-version"], switch["kind"])
            if not route or route.remark.safety is Safety.NOTE or context.ignored & {CHART, route.remark.rule}:
                continue
            if own.router.is_on(route.remark.rule) and _is_remote(workspace, source.path, value, document):
                message = f"The value {value} switches on a chart's {switch['kind']}. {route.remark.message}"
                remark = replace(route.remark, rule=CHART, safety=Safety.MANUAL, message=message, next_step=_STEP)
                yield source.finding(replace(remark, position=position, subject=switch["kind"]))


def _true_values(source: Source, pattern: re.Pattern[str]) -> Iterator[tuple[int, str, Section]]:
    """Each Helm value that is true and whose path fits, with its place and its document."""
    text = source.text
    read = cache(lambda: Sections(text, source.path.name))
    for match in _IS_TRUE.finditer(text):
        if not (pattern.search(match[1]) or match[1] in ("value", "enabled", "enable", "create")):
            continue
        chain = list(read().at(match.start())[0].chain())
        outer = next((n for n, each in enumerate(chain) if _GIVES_VALUES.search(text[slice(*each.head)])), None)
        keys = [each.key for each in reversed(chain[:outer]) if each.key] + [match[1]]
        is_flag = re.search(r"--set\S*[ =]\S*\Z", text[max(0, match.start() - 500) : match.start()])
        if is_flag:
            keys = [match[1]]
        elif match[1] == "value" and (name := _NAME.search(text, chain[0].start, chain[0].end)):
            keys = [name[1]] if outer is not None else []
        is_values_file = re.search(r"\.ya?ml\b", source.path.name) and "kind" not in chain[-1].fields
        is_value = is_flag or outer is not None or (is_values_file and "releases" not in chain[-1].fields)
        if is_value and pattern.search(value := ".".join(keys)) and not read().is_comment(match.start()):
            yield match.start(), value, chain[-1]


def _is_remote(workspace: Workspace, path: Path, value: str, document: str) -> bool:
    """A chart in the repository is checked by its templates, which may ask what the cluster serves."""
    path = absolute(path)
    home = next((folder for folder in path.parents if workspace.is_file(folder / "Chart.yaml")), None)

    def reads(chart: Path, words: str) -> bool:
        return any(words in workspace.text(each) for each in workspace.files_under(chart / "templates"))

    if home:
        listed = workspace.text(home / "Chart.yaml") + workspace.text(home / "requirements.yaml")
        key, present = value.partition(".")[0], [each.name for each in workspace.children(home / "charts")]
        is_named = re.search(rf"\bname: *[\"']?{re.escape(key)}\b", listed)  # and not by an alias, or as `global`
        is_here = any(name.startswith(key) for name in present) if is_named else present
        has_remote = re.search(r"repository: *[\"']?(?!file:)[@\w]", listed)
        return bool(has_remote) and not is_here and not reads(home, f".Values.{value}")
    files = (*workspace.found.files, *workspace.walk(workspace.project_of(path.parent)))
    named = re.findall(r"\b(?:chart|path)\W+(\S+)", document)
    charts = {absolute(each).parent for each in files if each.name == "Chart.yaml"}
    own = (chart for chart in charts if not named or chart.name in re.findall(r"[\w-]+", " ".join(named)))
    return not any(reads(chart, ".".join(value.split(".")[-2:])) for chart in own)
