"""Keeps a new body off an old API call: finds the code that would still send an object to the API that it leaves."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.engine import Engine
from kubefix.engine.routes import Route
from kubefix.hosts.code.conversion import Blocker, is_lookup
from kubefix.hosts.code.editing import CodeRewrite
from kubefix.hosts.scripts.classes import api_class
from kubefix.hosts.scripts.imports import Imports
from kubefix.rulebook.steps import DropFields, MoveField, all_steps
from kubefix.syntax.code.names import snake_case
from kubefix.tree.nodes import text_at
from kubefix.tree.paths import path_text
from kubefix.workspace.source import Source

_STEP = "Change the call and the object together, by hand."


def old_calls(
    engine: Engine, file: CodeRewrite, source: Source, imports: Imports, migrated: set[str]
) -> dict[str, Blocker]:
    """By apiVersion. `migrated` holds those whose client classes change in this file."""
    blockers, code = dict(_lookups(file)), outside_objects(file)
    news = ((old, text_at(visit.migration.node, "apiVersion")) for _, old, visit in file.visits())
    for api_version in sorted({old for old, new in news if new not in (old, None)}):
        if call := _call(code, api_version, with_class=api_version not in migrated):
            cause = f"Line {source.line_of(call.start())} calls the old API, which would get the new object."
            blockers[api_version] = Blocker(cause, _STEP)
        kinds = "|".join(kind for known, kind in engine.catalog.apis if known == api_version)
        model = rf"{version_of(api_version).capitalize()}(?:{kinds})\b"
        is_typed = kinds and source.path.suffix != ".py" and not migrated
        if is_typed and (typed := re.search(rf"\b\w*{model}", code)):
            cause = f"Line {source.line_of(typed.start())} types an object as {typed[0]}, which has the old fields."
            blockers.setdefault(api_version, Blocker(cause, "Change the type and the object together, by hand."))
        for path, text in imports.linked(source):
            if _call(text, api_version, with_class=True):
                cause = f"{path.as_posix()} calls the old API, which would get the new object."
                blockers.setdefault(api_version, Blocker(cause, _STEP))
    return blockers


def gone_fields(route: Route) -> Iterator[str]:
    """The last key of each path that a rule moves or drops, as an attribute."""
    for step in all_steps(route.rule.steps if route.rule else ()):
        paths = step.reads() if isinstance(step.verb, MoveField | DropFields) else ()
        texts = (path_text(path) for path in paths if path != ("spec", "selector"))
        yield from (snake_case(re.split(r"\W+", text.rstrip("[]"))[-1]) for text in texts)


def _call(text: str, api_version: str, with_class: bool) -> re.Match[str] | None:
    """A URL, a client's class, or the group and the version as two arguments."""
    group, version = (rf"""["']{re.escape(part)}["']""" for part in (group_of(api_version), version_of(api_version)))
    direct = rf"/apis/{re.escape(api_version)}\b" + rf"|\b{re.escape(api_class(api_version))}\b" * with_class
    return re.search(direct, text) or (re.search(version, text) if re.search(group, text) else None)


def outside_objects(file: CodeRewrite) -> str:
    """The file's text with its objects and comments blanked."""
    letters = list(file.code.text)
    for start, end in (*(inline.span for inline, _ in file.rewrites), *file.code.comments):
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def _lookups(file: CodeRewrite) -> Iterator[tuple[str, Blocker]]:
    """A dynamic client looks an API up by name, so the lookup and the bodies move together."""
    visits = list(file.visits())
    looked_up = {old for _, old, visit in visits if is_lookup(visit.before)}
    for _, old, visit in visits:
        if old in looked_up and visit.migration.is_left and visit.migration.route:
            yield (
                old,
                Blocker("This file both looks the API up and builds objects for it, and one of them stays.", _STEP),
            )
