"""Plans the files of one Kustomize tree."""

from __future__ import annotations

import os
from functools import partial
from itertools import filterfalse
from pathlib import Path

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of
from kubefix.hosts.kustomize.builds import Builds
from kubefix.hosts.kustomize.carriers import nodes
from kubefix.hosts.kustomize.changes import Changes
from kubefix.hosts.kustomize.checks import check_builds
from kubefix.hosts.kustomize.families import find_families
from kubefix.hosts.kustomize.field_rules import held_field_rules
from kubefix.hosts.kustomize.layout import DATA, NAMES, Tree
from kubefix.hosts.kustomize.model import Kustomization, Site
from kubefix.hosts.kustomize.output import Output
from kubefix.hosts.kustomize.policies import Retirement, retires
from kubefix.hosts.kustomize.read import Reader
from kubefix.hosts.kustomize.split import Splitter
from kubefix.hosts.kustomize.verdicts import Verdicts
from kubefix.hosts.manifests.files import finish, plan_manifest, read_documents
from kubefix.plan.directives import read_directives
from kubefix.plan.model import Proposal, unreadable, unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, text_at
from kubefix.workspace.source import Source, Unreadable
from kubefix.workspace.workspace import Workspace, absolute


def plan_tree(engine: Engine, workspace: Workspace, tree: Tree, files: tuple[Path, ...]) -> Proposal:
    """`files` are those of the tree that may change."""
    given = {absolute(path): path for path in files}
    outcome = Proposal()
    sources: dict[Path, Source] = {}
    documents: dict[Path, list[YamlDocument]] = {}
    errors: dict[Path, ParseError] = {}
    for path in tree.files:
        try:
            sources[path] = workspace.read(given.get(path, path))
            documents[path] = list(read_documents(sources[path]))
        except Unreadable as error:
            if path in given:
                outcome.add(unreadable(given[path], str(error)))
        except ParseError as error:
            errors[path] = error
    reader = Reader(documents)
    builds = Builds([*reader.kustomizations.values(), *reader.carried(tree.overlays)])
    verdicts = Verdicts()
    families = find_families(engine, builds, partial(_migrate, engine))
    for family in filterfalse(retires, families):
        check_builds(engine, builds, family)
        changes = Changes.of(family)
        family.obstacle = family.obstacle or _outside(changes.paths, given)
        verdicts.decide(engine, family, changes)
    retirement = None
    if policies := list(filter(retires, families)):
        retirement = Retirement(engine, policies, documents)
        changes = retirement.changes(builds.kustomizations)
        sites = [resource.site for resource, _ in retirement.members] + [aim.body_site for aim in retirement.aims]
        obstacle = _outside([*changes.paths, *(site.path for site in sites if site)], given)
        outcome.changes += retirement.decide(verdicts, changes, obstacle, workspace)

    def edit(site: Site, node: Mapping, context: Context) -> Migration:
        converted = verdicts.objects.get((site, node.start), Migration(node))
        route = engine.router.route(*api_of(node))
        is_left = converted.is_left or (route and route.remark.is_left)
        return Migration(node) if is_left or site.path not in given else _migrate(engine, site, node, context)

    splitter = Splitter(engine, builds.kustomizations, documents, set(given))
    output = Output(engine, builds, verdicts, held_field_rules(engine, builds, verdicts.changes, edit), splitter)
    payloads = _payloads(builds.kustomizations)
    outcome.understood = {given[path] for path in payloads & given.keys()}
    for path in sorted(given.keys() & sources.keys() - payloads):
        source = sources[path]
        if path in documents:
            result = finish(engine, source, output.rewrites(path, documents[path]), workspace)
            outcome.add(retirement.qualified(result) if retirement else result)
        elif path.name in NAMES or any(path in each.unread for each in builds.kustomizations):
            outcome.findings.append(source.finding(unreadable_remark(str(errors[path]), errors[path].position)))
        else:
            outcome.add(plan_manifest(engine, source, workspace))
    inlined = {given[path]: sources[path].removal() for paths in splitter.inlined.values() for path in paths}
    outcome.changes = [change for change in outcome.changes if change.path not in inlined] + list(inlined.values())
    return outcome


def _migrate(engine: Engine, site: Site, node: Mapping, context: Context) -> Migration:
    directives = read_directives(engine, site.document.text, lambda: site.document.comments)
    engine, context = directives.applied_to(engine, context)
    return engine.migrate(node, context)


def _outside(paths: list[Path], given: dict[Path, Path]) -> str:
    others = [Path(os.path.relpath(path)).as_posix() for path in dict.fromkeys(paths) if path not in given]
    return f"These files must change too, and are not among the given paths: {', '.join(others)}." if others else ""


def _payloads(kustomizations: list[Kustomization]) -> set[Path]:
    """The files that generators read. They are a ConfigMap's or a Secret's data, whatever they look like."""
    files = {
        absolute(each.site.path.parent / (text_at(name) or "").rpartition("=")[2])
        for each in kustomizations
        for name in nodes(each.root, *DATA)
    }
    return files - {resource.site.path for each in kustomizations for resource in each.resources}
