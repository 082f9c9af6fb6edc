"""Plans the files of one configuration: first their objects, then the order in which those are applied."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.engine.scope import Role
from kubefix.findings import UNSERVED, Finding, Remark, Safety
from kubefix.hosts.code.editing import CodeRewrite, rewrite_code
from kubefix.hosts.code.inline import InlineManifest, find_manifests, is_suspect
from kubefix.hosts.code.patterns import shown
from kubefix.hosts.terraform import state
from kubefix.hosts.terraform.configuration import Configuration, File, Item
from kubefix.hosts.terraform.contents import applied
from kubefix.hosts.terraform.crd_order import crd_dependencies, order_remarks
from kubefix.hosts.terraform.expressions import Resolver, whole
from kubefix.hosts.terraform.kubectl import converted
from kubefix.hosts.terraform.manifest_moves import Reimport, is_whole_manifest
from kubefix.hosts.terraform.moves import Move, moved
from kubefix.hosts.terraform.typed import typed_resource
from kubefix.plan.model import Proposal, unreadable, unreadable_remark
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.workspace.source import Unreadable
from kubefix.workspace.workspace import Workspace, absolute

_HINTS = ("apiVersion", "kubernetes_", state.KUBECTL_MANIFEST)


def plan_terraform(engine: Engine, workspace: Workspace, paths: tuple[Path, ...]) -> Proposal:
    proposal, files, texts = Proposal(), [], {}
    for path in paths:
        try:
            files.append(File(source := workspace.read(path), source.text, is_editable=True))
        except Unreadable as error:
            proposal.add(unreadable(path, str(error)))
    configuration = Configuration(workspace, files)
    moves: list[Move] = []
    for file in (file for file in files if file.has(*_HINTS)):
        texts[file], findings, own = _plan_file(engine, configuration, file)
        proposal.findings += findings
        moves += own
    configuration = moved(configuration.tidied(texts), moves)
    for file, block in (Item(f, b) for f in files for b in f.blocks(*state.MANIFEST_TYPES)):
        configuration, remarks = _ordered(engine, configuration, file, block.address)
        proposal.findings += (file.source.finding(replace(remark, position=block.span[0])) for remark in remarks)
    proposal.changes += (change for file in configuration.files for change in file.source.change(file.text))
    for path in (path for path in paths if path.name in ("cdk.tf.json", "cdk.tf") or "cdktf.out" in path.parts):
        projects = (workspace.text(folder / "cdktf.json") for folder in path.parents)
        app = re.search(r'"app"\s*:[^,]*?([\w./-]+\.(?:ts|js|py|go))"', next(filter(None, projects), ""))
        where = f"{app[1]} or what it imports" if app else "the cdktf app"
        proposal.generated[path] = f"Fix {where}, then run `cdktf synth` again."
    return proposal


def _plan_file(engine: Engine, configuration: Configuration, file: File) -> tuple[str, list[Finding], list[Move]]:
    if file.code is None:
        error = file.error if is_suspect(engine, file.text) else None
        return file.text, [file.source.finding(unreadable_remark(str(error), error.position))] if error else [], []

    def is_used_elsewhere(name: str) -> bool:
        others = (other for other in configuration.module(file.folder) if other is not file)
        return any(re.search(rf"\b{re.escape(name)}\b", other.text) for other in others)

    find, linked = partial(_manifests, engine, configuration, file), cache(partial(configuration.texts, file.folder))
    rewrite = rewrite_code(engine, file.code, find, is_used_elsewhere, {}, linked)
    remarks = list(find_manifests(engine, file.code)[1])
    moves = list(_reimports(engine, rewrite))
    findings = rewrite.findings(file.source, changes_more=bool(moves))
    for item in (Item(file, block) for block in file.code.blocks):
        typed, own = typed_resource(engine, configuration, item)
        remarks += (*typed, *_read_from_files(engine, configuration, item))
        moves += own
    return rewrite.text, [*findings, *map(file.source.finding, remarks)], moves


def _reimports(engine: Engine, rewrite: CodeRewrite) -> Iterator[Move]:
    for inline, api_version, visit in rewrite.visits():
        route, is_changed = visit.migration.route, visit.migration.node is not visit.before
        is_typo = not engine.router.route(api_version, inline.api_of(rewrite.code, visit.before)[1])
        is_root = visit.before.start == inline.document.root.start
        if (
            route
            and route.destination
            and is_changed
            and is_root
            and not is_typo
            and isinstance(inline.caveat, Reimport)
        ):
            yield from filter(None, [inline.caveat.move(visit.before, route)])


def _manifests(engine: Engine, configuration: Configuration, original: File, code: ParsedCode) -> list[InlineManifest]:
    """Each with the resource that it ends up in."""
    index = configuration.files.index(original)
    configuration = configuration if code is original.code else configuration.edited({original: code.text})
    file, resolver = configuration.files[index], Resolver(configuration)
    manifests, instances = list(find_manifests(engine, code)[0]), configuration.instances_of(file.folder)
    items = configuration.items(file.folder, *_HINTS, "module", "output") if manifests else []
    # A resource says more about an object than a module or an output does.
    for item in sorted(items, key=lambda item: item.block.is_resource(*state.MANIFEST_TYPES)):
        block, address = item.block, instances[0].address(item.block)
        is_resource, leaves = block.is_resource(*state.MANIFEST_TYPES), block.type in ("module", "output")
        starts = [whole(item, instance) for instance in instances]
        spans = [e.span for e in (resolver.reach(*starts) if is_resource or leaves else starts) if e.item.file is file]
        for index, inline in enumerate(manifests if spans else ()):
            if not any(map(inline.is_in, spans)):
                continue
            context, caveat = inline.context, inline.caveat
            context = replace(context, address=address) if is_resource or inline.is_in(block.span) else context
            if leaves:
                caveat = partial(state.module_caveat, address if block.type == "module" else "a caller")
            elif is_resource:
                dependencies = list(crd_dependencies(engine, configuration, item))
                if any(each.has_crd is not True for each in dependencies):
                    context = replace(context, ignored=frozenset([UNSERVED]))
                if "metadata" in code.text[slice(*inline.span)]:
                    context = replace(context, role=Role.OBJECT)
                if state.is_replaced(item.text, keys := resolver.text_of(*starts[0].attribute("for_each"))):
                    caveat = partial(state.replacement_caveat, address, block, for_each=keys)
                if (
                    inline.caveat is None
                    and not keys
                    and not dependencies
                    and is_whole_manifest(configuration, item, inline)
                ):
                    caveat = Reimport(configuration, item)
            manifests[index] = replace(inline, context=context, caveat=caveat)
    return manifests


def _read_from_files(engine: Engine, configuration: Configuration, item: Item) -> Iterator[Remark]:
    """For the manifest files that the run does not cover."""
    if not item.block.is_resource(*state.MANIFEST_TYPES) or not state.is_replaced(item.text, ""):
        return
    instance = configuration.instances_of(item.file.folder)[0]
    for api_version, kind, node, path in applied(engine, configuration, whole(item, instance)):
        if (
            path
            and (route := engine.router.route(api_version, kind))
            and route.destination
            and path not in _covered(configuration.workspace)
        ):
            caveat = state.replacement_caveat(instance.address(item.block), item.block, node, route)
            message = f"{shown(path)} is on {api_version}. {caveat.message}"
            yield Remark(route.remark.rule, Safety.NOTE, message, caveat.next_step, item.block.span[0], subject=kind)


@lru_cache(maxsize=1)
def _covered(workspace: Workspace) -> set[Path]:
    return set(map(absolute, workspace.found.files))


def _ordered(
    engine: Engine, configuration: Configuration, file: File, address: str
) -> tuple[Configuration, list[Remark]]:
    """Makes a resource wait for its CRD, in the configuration as the fixes so far have left it."""
    items = configuration.resources(file.folder, *state.MANIFEST_TYPES)
    item = next((each for each in items if each.file.source is file.source and each.block.address == address), None)
    found = list(crd_dependencies(engine, configuration, item)) if item else []
    remarks = list(order_remarks(engine, found[0])) if found else []
    if not remarks or (remark := remarks[0]).safety is not Safety.UNSAFE:
        return configuration, remarks
    try:
        edited = configuration.tidied(converted(configuration, found))
    except (Unwritable, ParseError) as error:
        message = f"{remark.message} kubefix cannot convert it: {error}."
        return configuration, [replace(remark, safety=Safety.MANUAL, message=message)]
    return (edited, [replace(remark, fixed=True)]) if engine.accepts(remark) else (configuration, remarks)
