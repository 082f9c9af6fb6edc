"""Migrates one object inside another document, where what surrounds it has a say."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of
from kubefix.engine.scope import Role
from kubefix.findings import Remark, Safety
from kubefix.hosts.embedded.moves import Keys, field_paths, has_same_fields, moved_fields, paths_into
from kubefix.hosts.embedded.shapes import Nesting, Shape, shapes
from kubefix.plan.documents import withheld
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Mapping, Node, entries_of

Neighbours = Callable[[], Iterable[tuple[Path, str]]]  # with their texts
_CAVEATS = {
    Shape.NO_METADATA: ("It has no metadata, so it may be a setting and no object.", "Check what reads it."),
    Shape.NAMES_ONLY: (
        "This only names the API, so other tasks may still build or read the old fields.",
        "Check them.",
    ),
}


def migrate_nested(
    engine: Engine, node: Mapping, context: Context, nesting: Nesting, document: str, neighbours: Neighbours
) -> Migration:
    """`document` is the text of the one that holds the object."""
    migration = engine.migrate(node, _context(engine, node, context, nesting, document))
    route = migration.route
    if route and route.sets_aside and route.rule and migration.remarks:
        headline, *rest = migration.remarks
        step = (
            "kubefix moves no object out of the text that holds it: remove it, or apply that only to older clusters "
            f"and mark it with the comment `kubefix: target={route.rule.set_aside_for}`."
        )
        return replace(migration, remarks=(replace(headline, next_step=f"{step} {headline.next_step}"), *rest))
    gone = moved_fields(node, migration.node)
    if gone and (cause := next(_dependents(gone, nesting, document, neighbours), None)):
        return withheld(node, migration, cause, "Convert the two together, by hand.")
    return migration


def _context(engine: Engine, node: Mapping, context: Context, nesting: Nesting, document: str) -> Context:
    route = engine.router.route(*api_of(node))
    is_alike = not (route and route.rule and route.rule.steps) or has_same_fields(*api_of(node), document)
    caveat = None if is_alike else _CAVEATS.get(nesting.shape)
    if known := shapes()["caveats"].get(nesting.key if nesting.shape is Shape.BODY_BESIDE else ""):
        caveat = known["say"], known["next"]
    role = Role.PATCH if nesting.shape is Shape.NAMES_ONLY else Role.OBJECT if known else context.role
    return replace(context, role=role, caveat=Remark("", Safety.UNSAFE, *caveat) if caveat else None)


def _dependents(gone: set[Keys], nesting: Nesting, document: str, neighbours: Neighbours) -> Iterator[str]:
    """Patches and overrides that are written for the fields which the conversion moves."""
    yield from (f"Its document sets `{path}`, which moves." for path in paths_into(document, gone))
    for file, text in neighbours() if nesting.key else ():
        if nesting.key in text:
            yield from (
                f"{file.as_posix()} sets `{path}`, which moves." for path in paths_into(text, gone, nesting.key)
            )
            overrides = () if nesting.is_item else _overrides(text).get(nesting.key, ())
            if any(not gone.isdisjoint(field_paths(each)) for each in overrides):
                yield f"{file.as_posix()} overrides fields of `{nesting.key}` that move."


@lru_cache(maxsize=256)
def _overrides(text: str) -> dict[str, list[Mapping]]:
    """By key, the mappings that name no API and stand beside none."""
    found: dict[str, list[Mapping]] = {}

    def note(node: Node) -> None:
        is_named = isinstance(node, Mapping) and node.entry("kind")
        for entry in entries_of(node):
            if entry.key and not is_named and isinstance(entry.value, Mapping) and not entry.value.entry("apiVersion"):
                found.setdefault(entry.key, []).append(entry.value)
            note(entry.value)

    with suppress(ParseError):
        for document in read_yaml(text):
            note(document.root)
    return found
