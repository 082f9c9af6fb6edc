"""Writes the fixes that make none, one or several objects of one, as where a PodSecurityPolicy gets its own file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from kubefix.catalog.apis import Release
from kubefix.engine.engine import Engine, Split
from kubefix.engine.objects import LIST, api_of
from kubefix.findings import Remark, Safety
from kubefix.hosts.manifests.extract import is_spent, marked, take_document, take_item, under_licence
from kubefix.plan.documents import Rewrite, Visit, rewrite_document, written
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import Edit, apply_edits, newline_of
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, build, plain, text_at
from kubefix.workspace.source import STDIN, Change, Source
from kubefix.workspace.workspace import Workspace

# Has whatever lists an object's file list these new files too. Raises `Unwritable`.
Join = Callable[[Rewrite, Visit, list[Path]], None]


def write_splits(
    engine: Engine, source: Source, rewrites: list[Rewrite], workspace: Workspace, join: Join | None = None
) -> tuple[list[Change], bool]:
    """Updates `rewrites`. Returns the new files, and whether nothing at all is left of the source."""
    splits = [(r, visit, split) for r in rewrites for visit in r.visits if (split := visit.migration.split)]
    _remind(engine, source, rewrites)
    if not splits:
        return [], False
    resident = _resident(engine, source, rewrites, [(r, visit) for r, visit, split in splits if _last_release(split)])
    changes: list[Change] = []
    for rewrite, visit, split in splits:
        is_set_aside = _last_release(split) is not None
        folder = engine.settings.psp_dir if is_set_aside else None
        try:
            if is_set_aside and source.path == STDIN and folder is None:
                raise Unwritable("standard input has no folder for it. Pass --psp-dir")
            if visit.inside:
                raise Unwritable(f"it would lose what the {visit.inside} around it fills in")
            if visit is resident:
                rewrite.text = _for_release(engine, rewrite.text, _last_release(split), source)
                _report(engine, visit, split, "The file is now marked for older clusters.", [source.path])
                continue
            rest, texts = _texts(engine, source, rewrite, visit, split)
            # What applies a file by its name would miss a new one, unless the host can list it.
            is_alone = not workspace.is_folder(source.path.parent)
            if texts and not is_set_aside and (is_alone or (split.original and not join)):
                rewrite.text = _followed_by(rest, texts, newline_of(source.text))
                added = ", ".join(f"{api_of(new.node)[1]}/{_name(new.node)}" for new in split.objects)
                _report(engine, visit, split, f"This adds {added}.", [])
                continue
            placed = [
                workspace.new_files.place(_name(new.node), source.path, _as_file(text, source), folder)
                for new, text in zip(split.objects, texts, strict=True)
            ]
            if join and not is_set_aside:
                join(rewrite, visit, [path for path, _ in placed])
        except (Unwritable, ParseError) as error:
            left = _finding(visit, split)
            cause = f"It cannot move to a file of its own: {error}."
            if not is_set_aside:
                cause = f"The new objects cannot be added: {str(error).partition('. Pass')[0]}."
            _swap(visit, left, replace(left, message=f"{left.message} {cause}"))
            continue
        rewrite.text = rest
        changes += (change for _, new in placed for change in new)
        paths = [path for path, _ in placed]
        outcome = "This adds {}." if split.original else "It moves to {}." if paths else "It is removed."
        _report(engine, visit, split, outcome.format(", ".join(path.as_posix() for path in paths)), paths)
    edits = (Edit(r.document.start, r.document.start + len(r.document.text), r.text) for r in rewrites)
    return changes, source.path != STDIN and is_spent(apply_edits(source.text, edits))


def _as_file(text: str, source: Source) -> bytes:
    text = under_licence(text, source.text)
    return source.encoded(text + newline_of(source.text) * (source.text.endswith("\n") and not text.endswith("\n")))


def _followed_by(text: str, more: list[str], newline: str) -> str:
    if text.lstrip().startswith("{"):
        raise Unwritable("a JSON document holds one object")
    return f"---{newline}".join(each.removesuffix(newline) + newline for each in (text, *more))


def _last_release(split: Split) -> Release | None:
    """Of an object that is only kept for older clusters."""
    return split.objects[0].release if split.original is None and len(split.objects) == 1 else None


def _resident(
    engine: Engine, source: Source, rewrites: list[Rewrite], leaving: list[tuple[Rewrite, Visit]]
) -> Visit | None:
    """The object whose own file this is: it is alone there, or will be and has the file's name."""
    objects = [v for r in rewrites for v in r.visits if not api_of(v.before)[1].endswith(LIST)]
    is_shared = len(objects) > len(leaving) or len({id(r) for r, _ in leaving}) < len(rewrites)
    can_be_marked = source.path.suffix.lower() != ".json"
    if (
        not leaving
        or is_shared
        or not can_be_marked
        or not (engine.settings.psp_dir is None or _is_in_psp_dir(engine, source.path))
    ):
        return None
    named = (v for r, v in leaving if v.before is r.document.root and _name(v.before) == source.path.stem)
    return objects[0] if len(objects) == 1 else next(named, None)


def _is_in_psp_dir(engine: Engine, path: Path) -> bool:
    folder = engine.settings.psp_dir
    return folder is not None and path != STDIN and path.resolve().is_relative_to(folder.resolve())


def _name(node: Mapping) -> str:
    return text_at(node, "metadata", "name") or ""


def _texts(engine: Engine, source: Source, rewrite: Rewrite, visit: Visit, split: Split) -> tuple[str, list[str]]:
    """What stays of the document, and each new object. An object that only moves takes its text along."""
    is_whole, own = visit.before is rewrite.document.root, ""
    if split.original and not is_whole:
        raise Unwritable("it is an item of a list")
    if split.original:
        rest = written(rewrite.document, split.original)
    elif is_whole:
        rest, own = take_document(source.text, rewrite.document.start, rewrite.text)
    else:
        rest, own = take_item(rewrite.text, visit.migration.node, engine.book.holders)
    texts, newline = [], newline_of(source.text)
    for node, release in split.objects:
        text = own if _last_release(split) else written(YamlDocument(f"_: 0{newline}"), build(plain(node)))
        texts.append(_for_release(engine, text, release, source))
    return rest, texts


def _for_release(engine: Engine, text: str, release: Release | None, source: Source) -> str:
    """The document as the last release that serves it takes it, and marked so."""
    if release is None:
        return text
    rewrite = rewrite_document(engine, YamlDocument(marked(text, release, newline_of(source.text))))
    if any(visit.migration.is_left for visit in rewrite.visits):
        raise Unwritable(f"it needs changes by hand before Kubernetes {release} takes it")
    return rewrite.text


def _finding(visit: Visit, split: Split) -> Remark:
    return next(remark for remark in visit.migration.remarks if remark.rule == split.remark.rule and remark.is_left)


def _swap(visit: Visit, old: Remark, new: Remark, *more: Remark) -> None:
    remarks = (new if remark is old else remark for remark in visit.migration.remarks)
    visit.migration = replace(visit.migration, remarks=(*remarks, *more))


def _report(engine: Engine, visit: Visit, split: Split, outcome: str, paths: list[Path]) -> None:
    kept_in = paths[0].as_posix() if _last_release(split) else ""
    fix = replace(split.remark, message=f"{split.remark.message} {outcome}", kept_in=kept_in)
    _swap(visit, _finding(visit, split), fix, *([_same_folder(fix)] if kept_in and not engine.settings.psp_dir else []))


def _remind(engine: Engine, source: Source, rewrites: list[Rewrite]) -> None:
    """A marked file is still applied with its folder, so every run says so."""
    for rewrite in rewrites:
        if not rewrite.directives.target:
            continue
        for visit in rewrite.visits:
            route = engine.router.route(*api_of(visit.before))
            if route and route.sets_aside and not visit.migration.split:
                subject = f"{api_of(visit.before)[1]}/{_name(visit.before)}"
                about = replace(route.remark, position=visit.before.start, subject=subject)
                note = replace(about, safety=Safety.NOTE, message="", next_step="", kept_in=source.path.as_posix())
                if not _is_in_psp_dir(engine, source.path):
                    reminder = _same_folder(about)
                    note = replace(note, message=reminder.message, next_step=reminder.next_step)
                fixes = (remark for remark in visit.migration.remarks if remark.safety is not Safety.NOTE)
                visit.migration = replace(visit.migration, remarks=(*fixes, note))


def _same_folder(about: Remark) -> Remark:
    return Remark(
        about.rule,
        Safety.NOTE,
        "`kubectl apply -f DIR` and Argo CD still pick up the policy's file with the rest of its folder, "
        "and the target refuses it.",
        "Keep it in a folder that only older clusters get, as --psp-dir does.",
        about.position,
        subject=about.subject,
    )
