"""Moves objects that have no successor, such as PodSecurityPolicies, to files of their own."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from kubefix.catalog.apis import Release
from kubefix.engine.engine import Engine
from kubefix.engine.objects import map_objects
from kubefix.findings import Remark, Safety
from kubefix.plan.directives import marker
from kubefix.plan.documents import Rewrite, Visit, rewrite_document
from kubefix.plan.model import Change, Source
from kubefix.rulebook.model import Rule
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.text import newline_of, split_lines
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, same, text_at

STDIN = Path("-")
_HEADER = re.compile(r"(?:---[ \t]*\r?\n)?((?:[ \t]*\r?\n)*(?:#[^\n]*\n)+)")
_LICENCE = re.compile(r"copyright|licen[cs]e|SPDX-", re.IGNORECASE)
_OPENING = re.compile(r"(?:%[^\n]*\n)*---(?:[ \t]+#[^\n]*|[ \t\r]*)\n")


@dataclass
class Shelf:
    """Hands out the names of new files. It never hands out one that holds something else."""

    folder: Path | None  # --psp-dir
    claimed: dict[Path, bytes] = field(default_factory=dict)

    def place(self, name: str, beside: Path, data: bytes) -> tuple[Path, list[Change]]:
        stem = re.sub(r"[^A-Za-z0-9._-]+", "-", name).strip("-.")[:200] or "policy"
        folder = self.folder or beside.parent
        for attempt in range(1, 10**6):
            path = folder / f"{stem}{f'-{attempt}' * (attempt > 1)}.yaml"
            key = Path(os.path.abspath(path).lower())  # noqa: PTH100 - some file systems ignore letter case
            if (
                key not in self.claimed
                and not os.path.lexists(path)
                and stem.lower() + f"{attempt}" != "kustomization1"
            ):
                self.claimed[key] = data
                return path, [Change(path, None, data)]
            # A run that was cut short may have written it already.
            if self.claimed.get(key) == data or (key not in self.claimed and _holds(path, data)):
                return path, []
        raise AssertionError(name)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return (
            not path.is_symlink() and path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
        )
    except OSError:
        return False


def set_aside(engine: Engine, source: Source, rewrites: list[Rewrite], shelf: Shelf) -> tuple[list[Change], bool]:
    """Updates `rewrites`. Returns the new files, and whether nothing at all is left of the source."""
    leaving = [
        (r, visit) for r in rewrites for visit in r.visits if visit.migration.route and visit.migration.route.sets_aside
    ]
    _remind(engine, source, rewrites, shelf)
    if not leaving:
        return [], False
    is_alone = len(leaving) == len(rewrites) and all(visit.before is r.document.root for r, visit in leaving)
    stays = is_alone and (shelf.folder is None or _is_in(source.path, shelf.folder))
    changes: list[Change] = []
    for rewrite, visit in leaving:
        assert visit.migration.route is not None and visit.migration.route.rule is not None
        rule = visit.migration.route.rule
        try:
            if source.path == STDIN and shelf.folder is None:
                raise Unwritable("standard input has no folder for it. Pass --psp-dir")
            if visit.inside:
                raise Unwritable(f"it would lose what the {visit.inside} around it fills in")
            if stays and source.path.suffix.lower() == ".json":
                raise Unwritable("JSON cannot carry the comment that marks it. Pass --psp-dir")
            if stays:
                rewrite.text = _marked(_converted(engine, rewrite.text, rule), rule)
                _report(visit, rule, "The file is now marked for older clusters.", source.path, shelf)
            else:
                path, new = _move_out(engine, source, rewrite, visit, rule, shelf)
                changes += new
                _report(visit, rule, f"It moves to {path.as_posix()}.", path, shelf)
        except (Unwritable, ParseError) as error:
            headline, *notes = visit.migration.remarks
            headline = replace(headline, message=f"{headline.message} It cannot move to a file of its own: {error}.")
            visit.migration = replace(visit.migration, remarks=(headline, *notes))
    return changes, is_alone and source.path != STDIN and _is_spent(source, rewrites)


def _is_spent(source: Source, rewrites: list[Rewrite]) -> bool:
    rest = source.text
    for rewrite in reversed(rewrites):
        start = rewrite.document.start
        rest = rest[:start] + rewrite.text + rest[start + len(rewrite.document.text) :]
    return all(line.strip() in ("", "---", "...") for line in rest.replace(_licence(source).rstrip(), "").split("\n"))


def _is_in(path: Path, folder: Path) -> bool:
    return path != STDIN and path.resolve().is_relative_to(folder.resolve())


def _move_out(
    engine: Engine, source: Source, rewrite: Rewrite, visit: Visit, rule: Rule, shelf: Shelf
) -> tuple[Path, list[Change]]:
    licence = _licence(source)
    if visit.before is rewrite.document.root:
        own, rest = rewrite.text, ""
        if licence and licence in own:  # the header stays with the file, and the new one gets a copy
            rest, own = own[: own.index(licence) + len(licence)], own[own.index(licence) + len(licence) :]
        own = re.sub(r"\A---[ \t]*\r?\n", "", own)
    else:
        rest, own = _take_item(engine, rewrite.text, visit.before)
    newline = newline_of(source.text)
    body = _marked(_converted(engine, own, rule), rule)
    header = licence + newline * (not body.startswith(newline)) if licence else ""
    text = header + body + newline * (not body.endswith("\n") and source.text.endswith("\n"))
    name = text_at(visit.before, "metadata", "name") or ""
    placed = shelf.place(name, source.path, source.encoding.encode(text))
    rewrite.text = rest
    return placed


def _take_item(engine: Engine, text: str, wanted: Mapping) -> tuple[str, str]:
    """A list without one of its items, and that item as a document."""
    document = YamlDocument(text)
    taken: list[Mapping] = []

    def take(node: Mapping, _: str) -> Mapping | None:
        if taken or not same(node, wanted):
            return node
        taken.append(node)
        return None

    root = map_objects(document.root, engine.book.holders, take)
    if root is None or not taken:
        raise Unwritable("it is not an item of a list")
    rest, own = document.split(root, taken[0])
    remainder, item = YamlDocument(rest), YamlDocument(own)
    if not (same(remainder.root, root) and same(item.root, wanted)):
        raise Unwritable("it is tied to the other items of its list")
    if not set(document.comments) <= {*remainder.comments, *item.comments}:
        raise Unwritable("a comment would be lost")
    return rest, own


def _converted(engine: Engine, text: str, rule: Rule) -> str:
    """The object as the last release that serves it takes it."""
    assert rule.set_aside_for is not None
    return rewrite_document(engine.at(rule.set_aside_for), YamlDocument(text)).text


def _marked(text: str, rule: Rule) -> str:
    """The document with its marker on the line above its first field."""
    assert rule.set_aside_for is not None
    opening = _OPENING.match(text)
    if opening is None and text.startswith("---"):
        raise Unwritable("it starts on the line of its `---`")
    lines = split_lines(text[opening.end() if opening else 0 :])
    first = next(index for index, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#"))
    lines.insert(first, marker(rule.set_aside_for) + newline_of(text))
    return (opening[0] if opening else "") + "".join(lines)


def _licence(source: Source) -> str:
    header = _HEADER.match(source.text)
    return header[1] if header and _LICENCE.search(header[1]) else ""


def _report(visit: Visit, rule: Rule, what: str, path: Path, shelf: Shelf) -> None:
    headline, *notes = visit.migration.remarks
    fixed = replace(headline, safety=Safety.SAFE, fixed=True, message=f"{headline.message} {what}")
    reminder = [_same_folder(headline, rule)] if shelf.folder is None else []
    visit.migration = replace(visit.migration, remarks=(fixed, *notes, *reminder))


def _remind(engine: Engine, source: Source, rewrites: list[Rewrite], shelf: Shelf) -> None:
    """A marked file is still applied with its folder, so every run says so."""
    for rewrite in rewrites:
        target: Release | None = rewrite.directives.target
        for visit in rewrite.visits if target else ():
            route = engine.router.route(text_at(visit.before, "apiVersion") or "", text_at(visit.before, "kind") or "")
            if route and route.rule and route.sets_aside and not (shelf.folder and _is_in(source.path, shelf.folder)):
                about = Remark(route.rule.id, Safety.NOTE, "", position=visit.before.start)
                visit.migration = replace(visit.migration, remarks=(_same_folder(about, route.rule),))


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
