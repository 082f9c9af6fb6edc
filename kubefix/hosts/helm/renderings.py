"""Finds a chart's documents again once its text, its values or its cluster differ."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.engine.engine import Engine
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.defaults import Defaults
from kubefix.hosts.helm.document import DocumentPlan, plan_document
from kubefix.syntax.braces import Span
from kubefix.syntax.template.masks import Mask, blank
from kubefix.syntax.template.structure import Template
from kubefix.syntax.yaml.document import document_spans


class DocumentRef(NamedTuple):
    """Of a document: its file, the named template that holds it if any, and its place among those there."""

    path: Path
    definition: str
    number: int


class Rendering:
    def __init__(self, engine: Engine, chart: Chart, refs: list[DocumentRef]) -> None:
        self.engine = engine
        self.chart = chart
        self.refs = refs
        self.plan = cache(self._plan)
        self._documents = cache(self._read)

    def edited(self, texts: dict[Path, str]) -> Rendering:
        is_same = all(self.chart.text(path) == text for path, text in texts.items())
        return self if is_same else Rendering(self.engine, self.chart.edited(texts), self.refs)

    def with_release(self, overrides: dict[str, Any] | None = None, suffix: str = "") -> Rendering:
        return Rendering(self.engine, self.chart.with_release(overrides, suffix), self.refs)

    def documents_in(self, path: Path) -> Iterator[list[DocumentRef]]:
        """Those of a file under `templates/`, and of each named template in it that holds whole objects."""
        text = self.chart.text(path)
        if "apiVersion" in text:
            definitions = self.chart.template(path).definitions.items()
            names = [name for name, block in definitions if "\nkind:" in text[block.start : block.end]]
            for name in names if path.name.startswith("_") else ["", *names]:
                yield [DocumentRef(path, name, number) for number in range(len(self._documents(path, name)[1]))]

    def _plan(self, ref: DocumentRef) -> DocumentPlan:
        defaults, spans = self._documents(ref.path, ref.definition)
        return plan_document(self.engine, defaults, *spans[ref.number])

    def _read(self, path: Path, definition: str) -> tuple[Defaults, list[Span]]:
        template = self.chart.template(path)
        if definition:
            text, body = template.text, template.definitions[definition].branches[0]
            template = Template(blank(text[: body.action.end]) + text[body.action.end : body.end], path=path)
        defaults = Defaults(Mask(template, self.chart.evaluator), self.chart)
        return defaults, list(document_spans(defaults.mask.text))
