"""Code that loads a manifest file has a say in whether the objects there may change."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of, map_objects
from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.plan.causes import with_cause
from kubefix.hosts.code import is_script, is_terraform
from kubefix.hosts.code.patterns import Files
from kubefix.plan.documents import withheld
from kubefix.hosts.kustomize.layout import NAMES, RESOURCES, absolute, resolve, strings
from kubefix.plan.model import Proposal
from kubefix.plan.nearby import text_of
from kubefix.plan.unit import Unit
from kubefix.workspace.walk import Found, find_files, git_root
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Mapping, text_at

Name = tuple[str | None, str | None]  # an object's kind and name


class Consumer(Protocol):
    def caveat(self, old: Mapping, new: Mapping, route: Route) -> Remark | None:
        """Why a conversion is unsafe or manual."""

    def loss(self) -> Remark | None:
        """Why an object may not leave its file. The next step is a clause."""


class Consumers:
    """They are looked for in the whole repository, but only once a manifest has something to fix."""

    def __init__(self, found: Found) -> None:
        self._found = found

    def engine_for(self, engine: Engine, unit: Unit, outcome: Proposal) -> Engine | None:
        """The engine with which to plan the unit again, if code loads one of its files."""
        is_idle = all(finding.safety is Safety.NOTE for finding in outcome.findings)
        if is_idle or is_script(unit.files[0]) or is_terraform(unit.files[0]) or not self._by_file:
            return None
        loaded = [path for path in map(absolute, unit.files) if path in self._by_file]
        if not loaded:
            return None
        aware = _Aware(engine.book, engine.catalog, engine.settings).reading(engine.naming.names.local)
        aware.consumers = {}
        for path in loaded:
            for name in _names_in(engine, path):
                aware.consumers.setdefault(name, {}).update(self._by_file[path])
        return aware

    @cached_property
    def _by_file(self) -> dict[Path, dict[Consumer, None]]:
        from kubefix.hosts.code.loaders import script_loads

        around = find_files(dict.fromkeys(map(_project_of, self._found.paths)), ()).files
        files = Files([*around, *map(absolute, self._found.named)] if self._found.named else around)
        loads: list[tuple[Path, Consumer]] = list(script_loads(files))
        if any(map(is_terraform, files.paths)):
            from kubefix.hosts.terraform.loads import terraform_loads

            loads += terraform_loads(files)
        by_file: dict[Path, dict[Consumer, None]] = {}
        while loads:
            path, consumer = loads.pop(0)
            if consumer not in by_file.setdefault(path, {}):
                by_file[path][consumer] = None
                loads += ((resource, consumer) for resource in _resources(path))
        return by_file


def _project_of(path: Path) -> Path:
    """Its repository. Outside one, the current folder or the Terraform configuration above the path."""
    folder, here = absolute(path if path.is_dir() else absolute(path).parent), Path.cwd()
    if root := git_root(folder):
        return root
    if Path.home().is_relative_to(folder):  # far too much to walk
        return absolute(path)
    above = [parent for parent in folder.parents if not Path.home().is_relative_to(parent)]
    projects = (parent for parent in reversed(above) if parent == here or _has_terraform(parent))
    return next(projects, folder)


def _has_terraform(folder: Path) -> bool:
    return os.access(folder, os.R_OK) and any(map(is_terraform, folder.iterdir()))


def _resources(path: Path) -> Iterator[Path]:
    with suppress(ParseError):
        for document in read_yaml(text_of(path)) if path.name in NAMES else ():
            yield from filter(None, (resolve(path.parent, name) for name in strings(document.root, *RESOURCES)))


def _name(node: Mapping) -> Name:
    return text_at(node, "kind"), text_at(node, "metadata", "name")


def _names_in(engine: Engine, path: Path) -> list[Name | None]:
    """None stands for every object, since a template's cannot be named."""
    names: list[Name | None] = []

    def note(node: Mapping, inside: str) -> Mapping:
        names.append(_name(node))
        return node

    text = text_of(path)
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
        if route and route.rule and route.sets_aside and (loss := _joined([each.loss() for each in consumers])):
            headline, *notes = result.remarks
            step = (
                f"First {loss.next_step}, then take it out. Or apply it only to older clusters, and mark it with "
                f"`# kubefix: target={route.rule.set_aside_for}`. {headline.next_step}"
            )
            return Migration(node, (with_cause(headline, loss.message, Safety.MANUAL, step.strip()), *notes))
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
