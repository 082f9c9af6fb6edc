"""Proposes the changes to one tree of kustomizations."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Safety
from kubefix.hosts.kustomize.additions import join_builds
from kubefix.hosts.kustomize.builds import Builds
from kubefix.hosts.kustomize.checks import obstacles
from kubefix.hosts.kustomize.decisions import Decisions
from kubefix.hosts.kustomize.groups import PatchGroup, find_groups
from kubefix.hosts.kustomize.layout import DATA, Tree
from kubefix.hosts.kustomize.lookup import NAMES, strings
from kubefix.hosts.kustomize.policies import PRUNING, is_set_aside, remove_policies
from kubefix.hosts.kustomize.read import TreeReader
from kubefix.hosts.kustomize.rewrite import TreeRewriter
from kubefix.hosts.manifests.files import finish, plan_manifest
from kubefix.plan.model import Proposal, unreadable, unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.workspace.workspace import Workspace, absolute


def plan_tree(engine: Engine, workspace: Workspace, layout: Tree, files: tuple[Path, ...]) -> Proposal:
    """`files` are those of the tree that may change."""
    given, tree = {absolute(path): path for path in files}, TreeReader(workspace, layout)
    builds, decisions, policies = Builds(tree.kustomizations), Decisions(engine, given), PatchGroup()
    for group in find_groups(engine, builds):
        if is_set_aside(group):
            origins = [*(each.origin for each in group.migrations), *(r.body_origin or r.origin for r in group.refs)]
            if any(origin.path in given for origin in origins):
                policies.absorb(group)
        else:
            group.obstacle = group.obstacle or next(obstacles(engine, builds, group), "")
            decisions.decide(group)
    new_files, may_be_pruned = remove_policies(decisions, tree, policies) if policies.migrations else ([], False)
    # What a generator reads is a ConfigMap's or a Secret's data, whatever it looks like.
    names = ((each.origin, name) for each in tree.kustomizations for name in strings(each.root, *DATA))
    data = {tree.file(origin, name.rpartition("=")[2]) for origin, name in names}
    data -= {resource.origin.path for each in tree.kustomizations for resource in each.resources}
    proposal = Proposal(changes=new_files, understood={given[path] for path in given if path in data})
    rewriter = TreeRewriter(tree, builds, decisions, {path for path in given if path not in data})
    inlined = set().union(*rewriter.inlined.values())
    join = partial(join_builds, builds, rewriter.rewrites)
    # Kustomizations come last, since they list the files that the others add.
    for path, rewrites in sorted(rewriter.rewrites.items(), key=lambda item: item[0].name in NAMES):
        error = tree.errors.get(path)
        if error is None:
            result = finish(engine, source := workspace.read(given[path]), rewrites, workspace, join)
            proposal.add(replace(result, changes=[source.removal()]) if path in inlined else result)
        elif not isinstance(error, ParseError):
            proposal.add(unreadable(given[path], str(error)))
        elif path.name in NAMES or any(path in each.unread for each in tree.kustomizations):
            proposal.findings.append(workspace.read(given[path]).finding(unreadable_remark(str(error), error.position)))
        else:
            proposal.add(plan_manifest(engine, workspace.read(given[path]), workspace))
    for index, each in enumerate(proposal.findings):
        if may_be_pruned and each.fixed and each.kept_in:
            proposal.findings[index] = replace(each, safety=Safety.UNSAFE, message=f"{each.message} {PRUNING}")
    return proposal
