"""Code that loads a manifest file has a say in whether the objects there may change."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of, map_objects
from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.plan.causes import with_cause
from kubefix.plan.documents import withheld
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Mapping, text_at
from kubefix.workspace.workspace import Workspace, absolute

Name = tuple[str | None, str | None]  # an object's kind and name


class Consumer(Protocol):
    def caveat(self, old: Mapping, new: Mapping, route: Route) -> Remark | None:
        """Why a conversion is unsafe or manual."""

    def loss(self) -> Remark | None:
        """Why an object may not leave its file. The next step is a clause."""


Loads = Callable[[Workspace], Iterable[tuple[Path, Consumer]]]  # by absolute path


class Consumers:
    """They are looked for in the whole repository, but only once a manifest has something to fix."""

    def __init__(self, workspace: Workspace, loads: Iterable[Loads]) -> None:
        self._workspace, self._loads = workspace, tuple(loads)

    def engine_for(self, engine: Engine, files: Iterable[Path]) -> Engine | None:
        """The engine with which to propose again, if code loads one of the files."""
        loaded = [path for path in map(absolute, files) if path in self._by_file] if self._by_file else []
        if not loaded:
            return None
        aware = _Aware(engine.book, engine.catalog, engine.settings).reading(engine.naming.names.local)
        aware.consumers = {}
        for path in loaded:
            for name in _names_in(engine, self._workspace.text(path)):
                aware.consumers.setdefault(name, {}).update(self._by_file[path])
        return aware

    @cached_property
    def _by_file(self) -> dict[Path, dict[Consumer, None]]:
        by_file: dict[Path, dict[Consumer, None]] = {}
        for loads in self._loads:
            for path, consumer in loads(self._workspace):
                by_file.setdefault(path, {})[consumer] = None
        return by_file


def _name(node: Mapping) -> Name:
    return text_at(node, "kind"), text_at(node, "metadata", "name")


def _names_in(engine: Engine, text: str) -> list[Name | None]:
    """None stands for every object, since a template's cannot be named."""
    names: list[Name | None] = []

    def note(node: Mapping, inside: str) -> Mapping:
        names.append(_name(node))
        return node

    try:
        for document in read_yaml(text):
            map_objects(document.root, engine.book.holders, note)
    except ParseError:
        return [None]
    return [None] if "%{" in text or "{{" in text else names


class _Aware(Engine):
    consumers: dict[Name | None, dict[Consumer, None]]

    def migrate(self, node: Mapping, context: Context = Context()) -> Migration:  # noqa: B008 - immutable
        result = super().migrate(node, context)
        consumers = self.consumers.get(_name(node), {}) | self.consumers.get(None, {})
        route = result.route
        if result.split and not result.split.original and (loss := _joined([each.loss() for each in consumers])):
            headline, *notes = result.remarks
            marks = (f"`# kubefix: target={new.release}`" for new in result.split.objects if new.release)
            other_way = "".join(f"Or apply it only to older clusters, and mark it with {mark}. " for mark in marks)
            step = f"First {loss.next_step}, then take it out. {other_way}{headline.next_step}"
            return Migration(node, (with_cause(headline, loss.message, Safety.MANUAL, step.strip()), *notes))
        if result.split and result.split.original and consumers:
            headline, *notes = result.remarks
            cause = "The code that loads its file would not load the objects that this adds."
            return Migration(node, (with_cause(headline, cause, Safety.MANUAL, headline.next_step), *notes))
        # No cluster holds an object under a mistyped name.
        if not (route and route.destination and self.router.route(*api_of(node))):
            return result
        caveat = _joined([context.caveat, *(each.caveat(node, result.node, route) for each in consumers)])
        if caveat and caveat.safety is Safety.MANUAL:
            return withheld(node, result, caveat.message, caveat.next_step)
        return super().migrate(node, replace(context, caveat=caveat)) if caveat else result


def _joined(remarks: list[Remark | None]) -> Remark | None:
    given = [remark for remark in remarks if remark]
    if not given:
        return None
    safety = Safety.MANUAL if any(remark.safety is Safety.MANUAL for remark in given) else Safety.UNSAFE
    messages, steps = dict.fromkeys(r.message for r in given), dict.fromkeys(r.next_step for r in given)
    return Remark("", safety, " ".join(messages), " ".join(steps))
