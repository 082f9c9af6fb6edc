"""Manifest files that a script loads and sends to an old API. They stay for as long as its call does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.plan.aside import Shelf
from kubefix.plan.code.classes import API_CLASS, api_class
from kubefix.plan.documents import rewrite_document, withheld
from kubefix.plan.manifests import finish, plan_manifest, read_documents
from kubefix.plan.model import Outcome, Source, Unreadable, unreadable
from kubefix.plan.nearby import text_of
from kubefix.plan.unit import Unit
from kubefix.syntax.document import ParseError
from kubefix.tree.nodes import Mapping, text_at

_OLD_CLASS = re.compile(r"(?:alpha|beta)\d+Api\b")
_FILE_NAME = re.compile(r"""["'`/]([\w.-]+\.(?:ya?ml|json))["'`]""")


def loaded_units(scripts: list[Path], files: list[Path]) -> Iterator[Unit]:
    """A script's path for a file is often computed, so the nearest files of that name count."""
    callers: dict[Path, dict[str, Path]] = {}
    for script in scripts:
        text = text_of(script)
        if not _OLD_CLASS.search(text):
            continue
        for name in set(_FILE_NAME.findall(text)):
            named = [path for path in files if path.name == name]
            near = ([path for path in named if path.is_relative_to(folder)] for folder in script.parents)
            for path in next(filter(None, near), named):
                callers.setdefault(path, {}).update((match[0], script) for match in API_CLASS.finditer(text))
    return (Unit(_plan_loaded, (path,), classes) for path, classes in callers.items())


def _plan_loaded(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    def migrate(engine: Engine, node: Mapping, context: Context) -> Migration:
        migration, old = engine.migrate(node, context), text_at(node, "apiVersion") or ""
        script = unit.details.get(api_class(old))
        if script is None or text_at(migration.node, "apiVersion") == old:
            return migration
        cause = f"{script.as_posix()} loads this file and calls the old API, which would get the new object."
        return withheld(node, migration, cause, "Change the call, then run kubefix again.")

    try:
        source = Source.read(unit.files[0])
    except Unreadable as error:
        return unreadable(unit.files[0], str(error))
    try:
        rewrites = [rewrite_document(engine, each, migrate=migrate) for each in read_documents(source)]
    except ParseError:
        return plan_manifest(engine, source, shelf)
    return finish(engine, source, rewrites, shelf)
