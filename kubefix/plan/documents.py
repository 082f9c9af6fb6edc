"""Migrates the objects of one document, in any syntax, and keeps only what can be written and verified."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import Visitor, map_objects
from kubefix.findings import Finding, Remark, Safety
from kubefix.plan.directives import Directives, read_directives
from kubefix.rulebook.model import Holder
from kubefix.syntax.document import Document, Unwritable, verified_text
from kubefix.tree.nodes import Mapping, Node, text_at
from kubefix.workspace.source import Source

Migrate = Callable[[Engine, Mapping, Context], Migration]


@dataclass
class Visit:
    """One object of a document, and what became of it."""

    before: Mapping
    migration: Migration
    inside: str = ""  # the kind of the object that holds it


@dataclass
class Rewrite:
    document: Document
    text: str
    root: Node
    directives: Directives = field(default_factory=Directives)
    visits: list[Visit] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)  # about the document as a whole
    shows_fix: bool = False

    def findings(self, source: Source) -> list[Finding]:
        start, old = self.document.start, self.document.text
        remarks = self.remarks + [remark for visit in self.visits for remark in visit.migration.remarks]
        fix = next((remark for remark in remarks if remark.fixed and self.text != old), None)
        replacement = source.replacement(start, start + len(old), self.text) if fix and self.shows_fix else None
        return [source.finding(remark, start, replacement if remark is fix else None) for remark in remarks]


def rewrite_document(
    engine: Engine,
    document: Document,
    context: Context = Context(),  # noqa: B008 - immutable
    header: Document | None = None,
    migrate: Migrate | None = None,
    root: Node | None = None,
    find: Callable[[Node, tuple[Holder, ...], Visitor], Node | None] = map_objects,
) -> Rewrite:
    """`header` is a document of comments just above, whose directives count too.

    `root` is the document's tree with changes that are decided already, and known to be writable.
    """
    start = root or document.root
    above = header.comments if header and "kubefix:" in header.text else []
    directives = read_directives(engine, "".join(above) + document.text, lambda: above + document.comments)
    rewrite = Rewrite(document, document.text, document.root, directives, shows_fix=engine.settings.shows_fixes)
    rewrite.remarks = [replace(remark, position=0) if above else remark for remark in directives.remarks]
    if directives.ignores_all:
        return replace(rewrite, text=written(document, start))
    engine, context = directives.applied_to(engine, context)
    refused: dict[int, str] = {}  # by where the object starts

    def attempt(only: Callable[[int], bool]) -> Node:
        rewrite.visits = []

        def visit(node: Mapping, inside: str) -> Mapping:
            migration = migrate(engine, node, context) if migrate else engine.migrate(node, context)
            if node.start in refused:
                migration = withheld(node, migration, f"kubefix could not edit this safely: {refused[node.start]}.")
            rewrite.visits.append(Visit(node, migration, inside))
            return migration.node if only(node.start) else node

        return find(start, engine.book.holders, visit) or start

    def write(root: Node) -> None:
        rewrite.text = written(document, root)
        rewrite.root = root

    try:
        write(attempt(lambda _: True))
    except Unwritable:
        # Find the objects that cannot be written, and convert the others.
        accepted: set[int] = set()
        write(start)
        for position in [visit.before.start for visit in rewrite.visits if visit.migration.node is not visit.before]:
            try:
                write(attempt({position, *accepted}.__contains__))
                accepted.add(position)
            except Unwritable as error:
                refused[position] = str(error)
        attempt(lambda _: False)
    return rewrite


def written(document: Document, root: Node) -> str:
    """The document's text for a tree. Raises `Unwritable`."""
    if root is document.root:
        return document.text
    if text_at(document.root, "sops", "mac"):
        raise Unwritable("SOPS signed it, and an edit would break its MAC. Decrypt it first")
    return verified_text(document, root)


def withheld(node: Mapping, migration: Migration, cause: str, next_step: str = "") -> Migration:
    """The same findings, for an object that stays as it is after all."""
    return Migration(node, tuple(withhold(migration.remarks, cause, next_step)), migration.route)


def withhold(remarks: Iterable[Remark], cause: str, next_step: str = "") -> list[Remark]:
    return [
        replace(
            remark,
            fixed=False,
            safety=Safety.MANUAL,
            message=f"{remark.message} {cause}",
            next_step=next_step or f"Make the change by hand: see `kubefix rules show {remark.rule}`.",
        )
        if remark.fixed
        else remark
        for remark in remarks
        if remark.safety is not Safety.NOTE
    ]
