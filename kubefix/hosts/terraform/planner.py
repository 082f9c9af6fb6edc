"""Plans the files of one configuration: first their objects, then the order in which those are applied."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine, Role
from kubefix.findings import UNSERVED, Finding, Remark, Safety
from kubefix.hosts.code.editing import CodeFile
from kubefix.hosts.code.generated import is_generated, point_to_source
from kubefix.hosts.code.sites import Site, excusable, is_suspect
from kubefix.hosts.code.surroundings import Surroundings
from kubefix.hosts.terraform import state
from kubefix.hosts.terraform.configuration import Configuration, File, Instance, Item
from kubefix.hosts.terraform.contents import Contents
from kubefix.hosts.terraform.expressions import Evaluator, whole
from kubefix.hosts.terraform.kubectl import converted
from kubefix.hosts.terraform.ordering import Wait, order_remarks, waits
from kubefix.hosts.terraform.typed import typed_remark
from kubefix.plan.model import Proposal, unreadable, unreadable_remark
from kubefix.syntax.code.reader import Reader
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.workspace.source import Source, Unreadable
from kubefix.workspace.workspace import Workspace

_HINTS = ("apiVersion", "kubernetes_", state.KUBECTL_MANIFEST)


def plan_terraform(around: Surroundings, engine: Engine, workspace: Workspace, paths: tuple[Path, ...]) -> Proposal:
    outcome, files = Proposal(), []
    for path in paths:
        try:
            source = workspace.read(path)
            files.append(File(source, source.text, is_editable=path in around.named or not is_generated(source)))
        except Unreadable as error:
            outcome.add(unreadable(path, str(error)))
    contents = Contents(engine, Configuration(files))
    findings: dict[Source, list[Finding]] = {file.source: [] for file in files}
    texts = {file: _plan_file(contents, file, findings[file.source], around) for file in files if file.has(*_HINTS)}
    ordering = _Ordering(contents.after(_edited(contents.configuration, texts)))
    for file in files:
        findings[file.source] += ordering.settle(file)
    for file in ordering.contents.configuration.files:
        planned = Proposal(findings[file.source], file.source.change(file.text) if file.is_editable else [])
        outcome.add(point_to_source(engine, file.source, planned, around))
    return outcome


def _edited(configuration: Configuration, texts: dict[File, str]) -> Configuration:
    def edit(file: File) -> File:
        if texts.get(file, file.text) == file.text or file.reader is None:
            return file
        return File(file.source, file.reader.tidied(texts[file]), file.is_editable)

    return Configuration([edit(file) for file in configuration.files])


def _plan_file(contents: Contents, file: File, findings: list[Finding], around: Surroundings) -> str:
    """Adds the file's findings, and returns its new text."""
    engine, configuration, source = contents.engine, contents.configuration, file.source
    if file.reader is None:
        if file.error and is_suspect(engine, file.text):
            findings.append(source.finding(unreadable_remark(str(file.error), file.error.position)))
        return file.text

    def is_used_elsewhere(name: str) -> bool:
        others = (other for other in configuration.module(file.folder) if other is not file)
        return any(re.search(rf"\b{re.escape(name)}\b", other.text) for other in others)

    code = CodeFile(engine, file.reader, partial(_in_resources, contents, file), is_used_elsewhere)
    findings += code.findings(source)
    for item in (Item(file, block) for block in file.reader.blocks):
        typed = excusable(engine, file.reader, item.block.span[0], partial(typed_remark, configuration, item))
        findings += map(source.finding, (*typed, *_read_from_files(contents, item, around)))
    return code.text()


def _in_resources(contents: Contents, file: File, reader: Reader, sites: list[Site]) -> list[Site]:
    """Tells each site which resource it ends up in."""
    if reader is not file.reader:  # the file has been edited since
        edited = File(file.source, reader.text, file.is_editable)
        files = [edited if each is file else each for each in contents.configuration.files]
        contents, file = contents.after(Configuration(files)), edited
    configuration = contents.configuration
    instance = configuration.instances_of(file.folder)[0]
    for block in file.blocks(*_HINTS):
        for site in (site for site in sites if site.is_in(block.span)):
            site.context = replace(site.context, address=instance.address(block))
    for item in configuration.items(file.folder, "module", "output") if sites else ():
        if item.block.type in ("module", "output"):
            user = instance.address(item.block) if item.block.type == "module" else "a caller"
            spans = [span for holder, span in configuration.reach(item) if holder is file]
            for site in (site for site in sites if any(map(site.is_in, spans))):
                site.caveat = partial(state.module_caveat, user)
    for item in configuration.resources(file.folder, *state.MANIFEST_TYPES):
        spans = [span for holder, span in configuration.reach(item) if holder is file]
        for site in (site for site in sites if any(map(site.is_in, spans))):
            is_due = any(wait.has_crd is not True for wait in waits(contents, item))
            address, ignored = instance.address(item.block), frozenset([UNSERVED] if is_due else [])
            site.context = replace(site.context, address=address, ignored=ignored)
            if "metadata" in reader.text[slice(*site.span)]:
                site.context = replace(site.context, role=Role.OBJECT)
            if state.is_replaced(item.text, keys := _for_each(configuration, item, instance)):
                site.caveat = partial(state.replacement_caveat, address, item.block, for_each=keys)
    return sites


def _for_each(configuration: Configuration, item: Item, instance: Instance) -> str:
    return Evaluator(configuration).text_of(*whole(item, instance).attribute("for_each"))


def _read_from_files(contents: Contents, item: Item, around: Surroundings) -> Iterator[Remark]:
    """For the manifest files that the run does not cover."""
    if not item.block.is_resource(*state.MANIFEST_TYPES) or not state.is_replaced(item.text, ""):
        return
    address = contents.configuration.instances_of(item.file.folder)[0].address(item.block)
    for api_version, kind, node, path in contents.applied(item):
        route = contents.engine.router.route(api_version, kind) if path else None
        if route and route.destination and (item.file.folder / path).resolve() not in around.files:
            caveat = state.replacement_caveat(address, item.block, node, route)
            message = f"{path} is on {api_version}. {caveat.message}"
            yield Remark(route.remark.rule, Safety.NOTE, message, caveat.next_step, item.block.span[0], subject=kind)


class _Ordering:
    """Works on the configuration as the fixes so far have left it."""

    def __init__(self, contents: Contents) -> None:
        self.engine, self.contents = contents.engine, contents

    def settle(self, original: File) -> Iterator[Finding]:
        for block in original.blocks(*state.MANIFEST_TYPES):
            found = self._waits(original, block.address) if block.is_resource(*state.MANIFEST_TYPES) else []
            if not found:
                continue
            for remark in list(order_remarks(self.engine, found[0])):
                settled = self._fixed(remark, found) if remark.safety is Safety.UNSAFE else remark
                yield original.source.finding(replace(settled, position=block.span[0]))

    def _waits(self, original: File, address: str) -> list[Wait]:
        items = self.contents.configuration.resources(original.folder, *state.MANIFEST_TYPES)
        item = next((i for i in items if i.file.source is original.source and i.block.address == address), None)
        return waits(self.contents, item) if item else []

    def _fixed(self, remark: Remark, found: list[Wait]) -> Remark:
        try:
            edited = _edited(self.contents.configuration, converted(self.contents.configuration, found))
        except (Unwritable, ParseError) as error:
            return replace(
                remark, safety=Safety.MANUAL, message=f"{remark.message} kubefix cannot convert it: {error}."
            )
        if not self.engine.accepts(remark):
            return remark
        self.contents = self.contents.after(edited)
        return replace(remark, fixed=True)
