"""Finds a chart's documents again once its text, its values or its cluster differ."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.engine.engine import Engine
from kubefix.engine.objects import api_of
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.document import Draft, draft_document
from kubefix.hosts.helm.samples import Sampler
from kubefix.syntax.template.actions import Action, Does
from kubefix.syntax.template.evaluate import Trace
from kubefix.syntax.template.masks import Mask, blank
from kubefix.syntax.template.structure import Template
from kubefix.syntax.yaml.document import document_spans

_NAMES = re.compile(r"(?m)^(?:apiVersion|kind):.*")


class Address(NamedTuple):
    """Of a document: its file, the named template that holds it if any, and its place among those there."""

    path: Path
    definition: str
    number: int


class Rendering:
    def __init__(self, engine: Engine, chart: Chart) -> None:
        self.engine = engine
        self.chart = chart
        self.drafts: dict[Address, Draft] = {}
        self.sampler = cache(self._sampler)

    def edited(self, texts: dict[Path, str]) -> Rendering:
        is_same = all(self.chart.text(path) == text for path, text in texts.items())
        return self if is_same else Rendering(self.engine, self.chart.edited(texts))

    def released(self, overrides: dict[str, Any] | None = None, suffix: str = "") -> Rendering:
        return Rendering(self.engine, self.chart.released(overrides, suffix))

    def addresses(self, path: Path, definition: str = "") -> list[Address]:
        return [Address(path, definition, number) for number in range(len(self.sampler(path, definition)[1]))]

    def in_definitions(self, path: Path) -> Iterator[Address]:
        """The whole objects in a file's named templates."""
        text = self.chart.text(path)
        if "define" in text and "\nkind:" in text:
            for name, block in self.chart.template(path).definitions.items():
                if "\nkind:" in text[block.start : block.end]:
                    yield from self.addresses(path, name)

    def place(self, address: Address) -> tuple[Sampler, int, int]:
        sampler, spans = self.sampler(address.path, address.definition)
        return sampler, *spans[address.number]

    def draft(self, address: Address) -> Draft:
        if address not in self.drafts:
            self.drafts[address] = draft_document(self.engine, *self.place(address))
        return self.drafts[address]

    def names(self, address: Address) -> set[tuple[str, str]]:
        """The apiVersion and kind in each branch."""
        return {api_of(variant.view.root) for variant in self.draft(address).variants}

    def actions(self, address: Address) -> list[Action]:
        """Those of a document, and the conditions around it."""
        sampler, start, end = self.place(address)
        template = sampler.mask.template
        around = (branch.action for block, _ in template.around(start) for branch in block.branches)
        return [*around, *(action for action in template.actions if start <= action.start < end)]

    def naming(self, address: Address) -> list[Action]:
        """The actions that print or choose a document's apiVersion and kind."""
        sampler, start, end = self.place(address)
        mask = sampler.mask
        lines = list(_NAMES.finditer(mask.text, start, end))
        printing = [a for line in lines for a in mask.template.actions if line.start() <= a.start < line.end()]
        explorer = self.draft(address).explorer
        blocks = filter(explorer.chooses_version, explorer.blocks)
        return printing + [branch.action for block in blocks for branch in block.branches]

    def trace(self, address: Address, actions: Iterable[Action]) -> Trace:
        asking = (action for action in actions if action.code and action.does is not Does.NOTHING)
        return self.chart.evaluator.traced(self.place(address)[0].mask.template, asking)

    def _sampler(self, path: Path, definition: str) -> tuple[Sampler, list[tuple[int, int]]]:
        template = self.chart.template(path)
        if definition:
            body = template.definitions[definition].branches[0]
            template = Template(blank(template.text[: body.action.end]) + template.text[body.action.end : body.end])
        sampler = Sampler(Mask(template, self.chart.evaluator), self.chart)
        return sampler, list(document_spans(sampler.mask.text))
