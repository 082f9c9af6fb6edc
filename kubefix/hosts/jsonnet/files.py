"""Plans Jsonnet files, and the YAML that is generated from them."""

import re
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.hosts.code import is_jsonnet
from kubefix.hosts.jsonnet.project import Project
from kubefix.hosts.manifests.files import plan_manifest
from kubefix.plan.model import Proposal, unreadable
from kubefix.plan.search.forms import index_of, knowledge
from kubefix.syntax.document import ParseError
from kubefix.workspace.source import Source, Unreadable
from kubefix.workspace.workspace import Workspace


def plan_jsonnet(project: Project, engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    proposal = Proposal()
    in_code: list[Finding] = []
    for path in sorted(files, key=lambda path: not is_jsonnet(path)):
        try:
            source = workspace.read(path)
        except Unreadable as error:
            proposal.add(unreadable(path, str(error)))
            continue
        if is_jsonnet(path):
            proposal.add(own := _plan_code(engine, source, project))
            in_code += own.findings
        else:
            proposal.add(own := plan_manifest(engine, source, workspace))
            proposal.regenerated |= {path} if _follows(own.findings, in_code) else set()
    return proposal


def _plan_code(engine: Engine, source: Source, project: Project) -> Proposal:
    """A file that does not parse is left to the search."""
    if not ("apiVersion" in source.text and "kind" in source.text) and not index_of(engine.book).mentions(source.text):
        return Proposal()
    if re.search(knowledge()["bindings"], source.text[:2000]):  # a generated library names every API
        return Proposal()
    from kubefix.hosts.code.editing import rewrite_code
    from kubefix.hosts.jsonnet.library import move_paths
    from kubefix.hosts.jsonnet.literals import find_literals
    from kubefix.syntax.code.jsonnet import Jsonnet

    try:
        code = Jsonnet(source.text)
    except ParseError:
        return Proposal()
    # A path keeps its line, so the objects' findings keep theirs.
    text, remarks = move_paths(engine, code, source.path, project)
    current = source if text == source.text else Source(source.path, source.encoded(text))
    code = code if current is source else Jsonnet(text)
    rewrite = rewrite_code(engine, code, partial(find_literals, engine, project, source.path), lambda _: False, {})
    findings = [*map(source.finding, remarks), *rewrite.findings(current, changes_more=current is not source)]
    return Proposal(findings, source.change(rewrite.text))


def _follows(in_output: list[Finding], in_code: list[Finding]) -> bool:
    """Whether generating the file again would give the same fixes."""

    def kinds(findings: list[Finding], fixed: bool) -> set[tuple[str, str]]:
        wanted = (each for each in findings if (each.fixed if fixed else each.is_left))
        return {(each.rule, each.subject.partition("/")[0]) for each in wanted}

    fixes = kinds(in_output, fixed=True)
    return bool(fixes) and fixes <= kinds(in_code, fixed=True) - kinds(in_code, fixed=False)
