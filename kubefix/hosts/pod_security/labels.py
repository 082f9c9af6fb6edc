"""Labels each Namespace with the tightest level that admits its workloads."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kubefix.catalog.apis import Release, parse_release
from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import position_of
from kubefix.findings import POD_SECURITY, Finding, Remark, Safety
from kubefix.hosts.manifests.reading import read_documents
from kubefix.hosts.pod_security.inventory import BuiltObject, Inventory
from kubefix.hosts.pod_security.standards import fit, standards
from kubefix.plan.documents import rewrite_document
from kubefix.plan.model import Proposal
from kubefix.syntax.text import Edit, apply_edits
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, text_at
from kubefix.tree.paths import Uncertain, put
from kubefix.tree.placeholders import has_placeholder
from kubefix.workspace.workspace import Workspace

_PREFIX = "pod-security.kubernetes.io/"
_LEVELS: list[str] = standards()["levels"]
_MOST_NAMED = 5
_IN_TEMPLATE = re.compile(r"^kind: *Namespace\b", re.MULTILINE)


class NamespaceLevel(NamedTuple):
    rank: int
    because: str  # a sentence on the workloads that decide it
    unseen: list[str]


def propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    inventory, proposal, given = Inventory(workspace), Proposal(), set(files)
    for path in dict.fromkeys(path for path, _ in inventory.namespaces if path in given):
        source, edits = workspace.read(path), []
        for document in read_documents(source):
            if "Namespace" in document.text:
                label = partial(_migrate, inventory, path, document.start)
                rewrite = rewrite_document(engine, document, migrate=label)
                proposal.findings += (each for each in rewrite.findings(source) if each.rule == POD_SECURITY)
                edits.append(Edit(document.start, document.start + len(document.text), rewrite.text))
        proposal.changes += source.change(apply_edits(source.text, edits))
    proposal.findings += _elsewhere(engine, workspace, inventory, given)
    return proposal


def _migrate(
    inventory: Inventory, path: Path, start: int, engine: Engine, node: Mapping, context: Context
) -> Migration:
    builds = inventory.namespaces.get((path, start + node.start))
    if not builds or POD_SECURITY in context.ignored:
        return Migration(node)
    names = list(dict.fromkeys(each.at("metadata.name") for each in builds))
    # Another file may hold the same namespace, and a patch may label it.
    alike = [
        node,
        *(one.node for each in inventory.namespaces.values() for one in each if one.at("metadata.name") in names),
    ]
    pinned = [parse_release(version) for version in _labels(alike, "enforce-version") if version != "latest"]
    level = _level(inventory, names, {engine.catalog.target, *filter(None, (engine.catalog.current, *pinned))})
    said = Remark(POD_SECURITY, Safety.NOTE, "", position=position_of(node), subject=builds[0]._replace(node=node).name)
    enforced = max((_LEVELS.index(each) for each in _labels(alike, "enforce") if each in _LEVELS), default=0)
    remarks = []
    if enforced > level.rank:
        message = f"It enforces {_LEVELS[enforced]}, and its workloads need {_LEVELS[level.rank]}. {level.because}"
        remarks.append(replace(said, message=message, next_step="Change those fields, or their pods are refused."))
    if level.unseen and not _labels(alike, "enforce"):
        message = f"kubefix cannot see the pods of {_listed(level.unseen)}. {level.because}".strip()
        advice = f"{_dry_run(names[0], level.rank)} Label it with the tightest level that gets no warning."
        remarks.append(replace(said, safety=Safety.MANUAL, message=message, next_step=advice))
    if level.unseen:
        return Migration(node, tuple(remarks))
    rank = max(level.rank, enforced)  # without a label of its own, warn follows enforce
    try:
        warned = _labelled(_labelled(node, alike, "warn", rank), alike, "audit", rank)
        enforcing = _labelled(warned, alike, "enforce", rank)
        if enforcing is not warned and not _labels(alike, "enforce-version"):
            enforcing = _with_label(enforcing, "enforce-version", f"v{engine.catalog.target}")
    except Uncertain:
        advice = f"Label it with {_PREFIX}enforce={_LEVELS[rank]} by hand."
        message = f"Its labels are a placeholder. {level.because}"
        return Migration(node, (*remarks, replace(said, safety=Safety.MANUAL, message=message, next_step=advice)))
    if warned is not node:
        message = f"It warns and audits at the level {_LEVELS[rank]}. {level.because}"
        remarks.append(replace(said, safety=Safety.SAFE, message=message, fixed=True))
    if enforcing is warned:
        return Migration(warned, tuple(remarks))
    open_to = (name for name in inventory.workloads if name not in names and (has_placeholder(name) or not name))
    unplaced = [each.name for name in open_to for each in inventory.workloads[name] if name or "default" not in names]
    unplaced += inventory.unseen[""]
    risk = "also refuses pods that come from elsewhere" if rank else "overrides a tighter default of the cluster"
    message = f"Enforcing {_LEVELS[rank]} {risk}."
    message += f" These name no namespace, and were not counted: {_listed(unplaced)}." if unplaced else ""
    fix = replace(said, safety=Safety.UNSAFE, message=message, next_step=_dry_run(names[0], rank))
    is_accepted = engine.accepts(fix)
    return Migration(enforcing if is_accepted else warned, (*remarks, replace(fix, fixed=is_accepted)))


def _level(inventory: Inventory, names: list[str], versions: set[Release]) -> NamespaceLevel:
    places = [*filter(None, names), *[""] * ("default" in names)]
    workloads: list[BuiltObject] = [each for name in places for each in inventory.workloads.get(name, ())]
    unseen, fits = [each for name in places for each in inventory.unseen.get(name, ())], []
    for each in workloads:
        with suppress(Uncertain):
            if each.is_built and each.pod:
                fits.append((min(fit(each.pod, version) for version in sorted(versions)), each.name))
                continue
        unseen.append(f"{each.name}, which a placeholder or a patch hides")
    rank = min((own.rank for own, _ in fits), default=len(_LEVELS) - 1)
    if rank == len(_LEVELS) - 1:
        because = f"{_LEVELS[rank].title()} admits {_listed(name for _, name in fits)}." if fits else ""
    else:
        holders = (f"{name} ({', '.join(own.fields)})" for own, name in fits if own.rank == rank)
        because = f"These keep it from {_LEVELS[rank + 1]}: {_listed(holders)}."
    return NamespaceLevel(
        rank, because, unseen if unseen or fits else ["this namespace, since no file puts a workload there"]
    )


def _labels(nodes: Iterable[Node], mode: str) -> list[str]:
    return list(filter(None, (text_at(node, "metadata", "labels", _PREFIX + mode) for node in nodes)))


def _labelled(node: Mapping, alike: list[Node], mode: str, rank: int) -> Mapping:
    """A label only ever gets tighter. One that another file or a patch sets is theirs."""
    own, everywhere = _labels([node], mode), _labels(alike, mode)
    is_tighter = all(each in own and each in _LEVELS and _LEVELS.index(each) < rank for each in everywhere)
    return _with_label(node, mode, _LEVELS[rank]) if is_tighter else node


def _with_label(node: Mapping, mode: str, value: str) -> Mapping:
    changed = put(node, ("metadata", "labels", _PREFIX + mode), Entry(None, Scalar(value)))
    assert isinstance(changed, Mapping)
    return changed


def _elsewhere(engine: Engine, workspace: Workspace, inventory: Inventory, given: set[Path]) -> Iterator[Finding]:
    """The namespaces that have no object which kubefix can label."""
    for path in (path for path in inventory.unread if path in given):
        text = workspace.text(path)
        if (kind := _IN_TEMPLATE.search(text)) and f"{_PREFIX}enforce" not in text and "kubefix: ignore" not in text:
            message = "kubefix cannot see the pods of a namespace in a template."
            advice = f"{_dry_run('NAME', len(_LEVELS) - 1)} Label it with the tightest level that gets no warning."
            yield workspace.read(path).finding(Remark(POD_SECURITY, Safety.MANUAL, message, advice), kind.start())
    defined = {one.at("metadata.name") for each in inventory.namespaces.values() for one in each}
    for name, workloads in inventory.workloads.items():
        first = next((each for each in workloads if each.path in given), None)
        if first and name and name not in defined and not has_placeholder(name):
            level = _level(inventory, [name], {engine.catalog.target})
            message = f"No file has the Namespace {name}. Its workloads fit {_LEVELS[level.rank]}. {level.because}"
            message += f" kubefix cannot see the pods of {_listed(level.unseen)}." if level.unseen else ""
            note = Remark(POD_SECURITY, Safety.NOTE, message.strip(), _dry_run(name, level.rank))
            yield workspace.read(first.path).finding(note, first.position)


def _dry_run(name: str, rank: int) -> str:
    command = (
        f"kubectl label --dry-run=server --overwrite namespace {shlex.quote(name)} {_PREFIX}enforce={_LEVELS[rank]}"
    )
    return f"`{command}` warns of each running pod that this level refuses."


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f"; and {len(distinct) - _MOST_NAMED} more" if len(distinct) > _MOST_NAMED else ""
    return "; ".join(distinct[:_MOST_NAMED]) + more
