"""Moves objects that have no successor, such as PodSecurityPolicies, to files of their own."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.engine.objects import LIST, api_of
from kubefix.findings import Remark, Safety
from kubefix.hosts.manifests.extract import is_spent, marked, take_document, take_item, under_licence
from kubefix.plan.documents import Rewrite, Visit, rewrite_document
from kubefix.rulebook.model import Rule
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import Edit, apply_edits, newline_of
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import text_at
from kubefix.workspace.source import STDIN, Change, Source
from kubefix.workspace.workspace import Workspace


def set_aside(
    engine: Engine, source: Source, rewrites: list[Rewrite], workspace: Workspace
) -> tuple[list[Change], bool]:
    """Updates `rewrites`. Returns the new files, and whether nothing at all is left of the source."""
    leaving = [(r, visit) for r in rewrites for visit in r.visits if _rule_of(visit)]
    _remind(engine, source, rewrites)
    if not leaving:
        return [], False
    resident = _resident(engine, source, rewrites, leaving)
    changes: list[Change] = []
    for rewrite, visit in leaving:
        rule = _rule_of(visit)
        assert rule is not None
        try:
            _check_free(engine, source, visit)
            if visit is resident:
                rewrite.text = _for_older_clusters(engine, rewrite.text, rule, source)
                _report(engine, visit, rule, "The file is now marked for older clusters.", source.path)
            else:
                path, new = _move_out(engine, source, rewrite, visit, rule, workspace)
                changes += new
                _report(engine, visit, rule, f"It moves to {path.as_posix()}.", path)
        except (Unwritable, ParseError) as error:
            headline, *notes = visit.migration.remarks
            headline = replace(headline, message=f"{headline.message} It cannot move to a file of its own: {error}.")
            visit.migration = replace(visit.migration, remarks=(headline, *notes))
    edits = (Edit(r.document.start, r.document.start + len(r.document.text), r.text) for r in rewrites)
    return changes, source.path != STDIN and is_spent(apply_edits(source.text, edits))


def _rule_of(visit: Visit) -> Rule | None:
    route = visit.migration.route
    return route.rule if route and route.sets_aside else None


def _resident(
    engine: Engine, source: Source, rewrites: list[Rewrite], leaving: list[tuple[Rewrite, Visit]]
) -> Visit | None:
    """The object whose own file this is: it is alone there, or will be and has the file's name."""
    objects = [v for r in rewrites for v in r.visits if not api_of(v.before)[1].endswith(LIST)]
    is_shared = len(objects) > len(leaving) or len({id(r) for r, _ in leaving}) < len(rewrites)
    can_be_marked = source.path.suffix.lower() != ".json"
    if is_shared or not can_be_marked or not (engine.settings.psp_dir is None or _is_in_psp_dir(engine, source.path)):
        return None
    named = (v for r, v in leaving if v.before is r.document.root and _name(v) == source.path.stem)
    return objects[0] if len(objects) == 1 else next(named, None)


def _is_in_psp_dir(engine: Engine, path: Path) -> bool:
    folder = engine.settings.psp_dir
    return folder is not None and path != STDIN and path.resolve().is_relative_to(folder.resolve())


def _name(visit: Visit) -> str:
    return text_at(visit.before, "metadata", "name") or ""


def _check_free(engine: Engine, source: Source, visit: Visit) -> None:
    if source.path == STDIN and engine.settings.psp_dir is None:
        raise Unwritable("standard input has no folder for it. Pass --psp-dir")
    if visit.inside:
        raise Unwritable(f"it would lose what the {visit.inside} around it fills in")


def _move_out(
    engine: Engine, source: Source, rewrite: Rewrite, visit: Visit, rule: Rule, workspace: Workspace
) -> tuple[Path, list[Change]]:
    if visit.before is rewrite.document.root:
        rest, own = take_document(source.text, rewrite.document.start, rewrite.text)
    else:
        rest, own = take_item(rewrite.text, visit.migration.node, engine.book.holders)
    text = under_licence(_for_older_clusters(engine, own, rule, source), source.text)
    if source.text.endswith("\n") and not text.endswith("\n"):
        text += newline_of(source.text)
    placed = workspace.new_files.place(_name(visit), source.path, source.encoded(text), engine.settings.psp_dir)
    rewrite.text = rest
    return placed


def _for_older_clusters(engine: Engine, text: str, rule: Rule, source: Source) -> str:
    """The document as the last release that serves it takes it, and marked so."""
    assert rule.set_aside_for is not None
    text = marked(text, rule.set_aside_for, newline_of(source.text))
    rewrite = rewrite_document(engine, YamlDocument(text))
    if any(visit.migration.is_left for visit in rewrite.visits):
        raise Unwritable(f"it needs changes by hand before Kubernetes {rule.set_aside_for} takes it")
    return rewrite.text


def _report(engine: Engine, visit: Visit, rule: Rule, what: str, path: Path) -> None:
    headline, *notes = visit.migration.remarks
    fixed = replace(
        headline, safety=Safety.SAFE, fixed=True, message=f"{headline.message} {what}", kept_in=path.as_posix()
    )
    reminder = [_same_folder(headline, rule)] if engine.settings.psp_dir is None else []
    visit.migration = replace(visit.migration, remarks=(fixed, *notes, *reminder))


def _remind(engine: Engine, source: Source, rewrites: list[Rewrite]) -> None:
    """A marked file is still applied with its folder, so every run says so."""
    for rewrite in rewrites:
        if not rewrite.directives.target:
            continue
        for visit in rewrite.visits:
            route = engine.router.route(*api_of(visit.before))
            if route and route.rule and route.sets_aside and not _rule_of(visit):
                subject = f"{api_of(visit.before)[1]}/{_name(visit)}"
                about = replace(route.remark, position=visit.before.start, subject=subject)
                note = replace(about, safety=Safety.NOTE, message="", next_step="", kept_in=source.path.as_posix())
                if not _is_in_psp_dir(engine, source.path):
                    reminder = _same_folder(about, route.rule)
                    note = replace(note, message=reminder.message, next_step=reminder.next_step)
                fixes = (remark for remark in visit.migration.remarks if remark.safety is not Safety.NOTE)
                visit.migration = replace(visit.migration, remarks=(*fixes, note))


def _same_folder(about: Remark, rule: Rule) -> Remark:
    return Remark(
        rule.id,
        Safety.NOTE,
        "`kubectl apply -f DIR` and Argo CD still pick up the policy's file with the rest of its folder, "
        "and the target refuses it.",
        "Keep it in a folder that only older clusters get, as --psp-dir does.",
        about.position,
        subject=about.subject,
    )
