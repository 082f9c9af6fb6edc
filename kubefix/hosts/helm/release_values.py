"""Finds the values in a file for the `fields` pack: all of a values file, or what a release gives its chart."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.hosts.helm.layout import find_charts
from kubefix.hosts.helm.pod_fields import PodFields, pod_rules
from kubefix.hosts.helm.releases import values_files_named
from kubefix.plan.causes import cannot_edit
from kubefix.plan.directives import read_directives
from kubefix.plan.documents import withhold, written
from kubefix.plan.embedded import embedded_documents, outside, with_roots
from kubefix.plan.model import Proposal
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Collection, Entry, Mapping, Node, Scalar, plain
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import Workspace, absolute

Neighbours = Callable[[], Iterable[str]]
_YAML = re.compile(r"\.ya?ml(\.\w+)?\Z")
_VALUES_KEY = re.compile(r"values(Inline|Object|Content)?|.*values.*\.ya?ml|set|parameters")
_RELEASE = re.compile(r"\b(chart|chartRef|helm|helmCharts|releases)\b|values[\w.-]*\.ya?ml")
_NO_VALUES = re.compile(r"(?m)^(kind|releases|helmCharts):")
_HEREDOC = re.compile(r"(?sm)\bvalues *= *\[\s*<<-?(\w+)\r?\n(?P<yaml>.*?)^[ \t]*\1\b")
_SET = re.compile(r'\bname *= *"(?P<name>[\w.-]+)"\s*,?\s*value *= *"(?P<value>[^"\n]*)"')
_ACTION = re.compile(r"(?m)^[ \t]*\{\{[^}\n]*\}\}[ \t]*(?=\r?$)|(\{\{.{4,}?\}\})")


def plan_releases(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    """For the files outside charts, since a chart edits its own values before its templates read them."""
    if not pod_rules(engine):
        return Proposal()
    charts = find_charts(workspace, files)
    in_charts = {*charts.payloads, *(path for paths in charts.sources.values() for path in paths)}
    texts = {path: workspace.text(path) for path in files if _YAML.search(path.name) or path.suffix == ".tf"}
    named = cache(lambda: values_files_named(workspace, texts))
    neighbours = cache(lambda: _all_values(workspace, files[0].parent))
    proposal = Proposal()
    for path, text in texts.items():
        is_values = not _NO_VALUES.search(text) and ("values" in path.as_posix() or absolute(path) in named())
        if text and path not in in_charts and (is_values or _RELEASE.search(text)):
            source = workspace.read(path)
            new, findings = _edit_file(engine, source, is_values, neighbours)
            proposal.add(Proposal(findings, source.change(new)))
    return proposal


def edit_chart_values(
    engine: Engine, workspace: Workspace, folder: Path, files: list[Path]
) -> tuple[dict[Path, str], list[Finding]]:
    texts, findings = {}, []
    if pod_rules(engine):
        templates = map(workspace.text, workspace.files_under(folder / "templates"))
        has_job = any(re.search(r"(?m)^kind: *Job\b", text) and "helm.sh/hook" not in text for text in templates)
        caveat = "The chart has a Job, whose pod template cannot change once it exists." if has_job else ""
        neighbours = cache(partial(_all_values, workspace, folder))
        for path in filter(workspace.text, files):
            texts[path], found = _edit_file(engine, workspace.read(path), True, neighbours, caveat)
            findings += found
    return texts, findings


def _all_values(workspace: Workspace, folder: Path) -> list[str]:
    """The texts that may hold values, also outside the paths."""
    files = {*map(absolute, workspace.found.files), *workspace.walk(workspace.project_of(absolute(folder)))}
    return [workspace.text(path) for path in files if _YAML.search(path.name) or path.suffix == ".tf"]


def _edit_file(
    engine: Engine, source: Source, is_values: bool, neighbours: Neighbours, caveat: str = ""
) -> tuple[str, list[Finding]]:
    """A file that does not parse is reported by its host, if it matters."""
    text, actions = source.text, dict[str, str]()
    if source.path.suffix == ".tf":
        return _edit_terraform(engine, source, neighbours)
    if "{{" in text and not embedded_documents(Scalar(text)):
        text = _ACTION.sub(partial(_hidden, actions), text)
        caveat = caveat or ("It stands among a template's conditions." if "#" in "".join(actions) else "")
    new, findings = _edit(engine, source, embedded_documents(Scalar(text)), is_values, neighbours, caveat)
    return re.sub(r"#?z\d+z+", lambda word: actions.get(word[0], word[0]), apply_edits(text, new)), findings


def _hidden(actions: dict[str, str], action: re.Match[str]) -> str:
    """A word of the same length, which is a comment if the action is alone on its line."""
    word = f"{'' if action[1] else '#'}z{len(actions)}z".ljust(len(action[0]), "z")
    actions[word] = action[0]
    return word


def _edit_terraform(engine: Engine, source: Source, neighbours: Neighbours) -> tuple[str, list[Finding]]:
    documents = []
    for heredoc in _HEREDOC.finditer(source.text):
        with suppress(ParseError):
            documents.append(YamlDocument(heredoc["yaml"], heredoc.start("yaml")))
    edits, findings = _edit(engine, source, documents, True, neighbours)
    fields = PodFields(engine, frozenset(), neighbours)
    for each in _SET.finditer(source.text) if "kubefix:" not in source.text else ():
        entry = Entry(each["name"], Scalar(each["value"]), each.start("value"))
        edits.append(Edit(*each.span("value"), plain(fields.edited(Mapping([entry])))[entry.key]))
    return apply_edits(source.text, edits), findings + list(map(source.finding, fields.remarks))


def _edit(
    engine: Engine, source: Source, documents: list[YamlDocument], is_values: bool, others: Neighbours, caveat: str = ""
) -> tuple[list[Edit], list[Finding]]:
    edits, findings = [], list[Finding]()
    for document in documents:
        own, context = read_directives(engine, document.text, document.comments.copy).applied_to(engine)
        fields = PodFields(own, context.ignored, others, caveat)
        try:
            root = fields.edited(document.root) if is_values else _in_releases(fields, document, document.root)
            edits.append(Edit(document.start, document.start + len(document.text), written(document, root)))
        except Unwritable as error:
            fields.remarks = withhold(fields.remarks, cannot_edit(error))
        findings += (source.finding(remark, document.start) for remark in fields.remarks)
    return edits, findings


def _in_releases(fields: PodFields, document: YamlDocument, node: Node) -> Node:
    def edited(entry: Entry) -> Node:
        if not _VALUES_KEY.fullmatch(entry.key or ""):
            return _in_releases(fields, document, entry.value)
        if not isinstance(string := entry.value, Scalar):
            return fields.edited(entry.value)
        roots = []
        for inner in embedded_documents(string):
            own = replace(fields, remarks=[])
            roots.append((inner, own.edited(inner.root)))
            fields.remarks += (outside(remark, inner, string, document.text) for remark in own.remarks)
        return with_roots(string, roots)

    if not isinstance(node, Collection):
        return node
    return node.with_entries([entry.with_value(edited(entry)) for entry in node.entries])
