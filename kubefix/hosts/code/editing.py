"""Rewrites all the documents of one source file, with the constants that they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.hosts.code.conversion import Converter, Hold, Renaming, is_body
from kubefix.hosts.code.sites import Site, directives_above, find_sites
from kubefix.plan.documents import Rewrite, Visit, rewrite_document
from kubefix.syntax.code.assembled import AssembledDocument
from kubefix.syntax.code.literals import LiteralDocument
from kubefix.syntax.code.reader import Reader
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, Scalar, text_at
from kubefix.workspace.source import Source

Prepare = Callable[[Reader, list[Site]], list[Site]]  # adds what a language knows about its sites


class CodeFile:
    def __init__(
        self,
        engine: Engine,
        reader: Reader,
        prepare: Prepare,
        is_used_elsewhere: Callable[[str], bool],
        holds: dict[str, Hold] | None = None,
    ) -> None:
        """`is_used_elsewhere` tells whether another file reads a constant of this name."""
        self.engine, self.reader = engine, reader
        self._prepare, self._is_used_elsewhere = prepare, is_used_elsewhere
        sites, self._broken = find_sites(engine, reader)
        self.sites = prepare(reader, sites)
        self._converter = Converter(reader, holds or {})
        roots = ((site, site.document.root) for site in self.sites)
        bodies = ((site, root) for site, root in roots if isinstance(root, Mapping) and is_body(root))
        self._converter.bodies = {self._converter.name_of(site, root) for site, root in bodies}
        self._run()

    def hold(self, holds: dict[str, Hold]) -> None:
        """Leaves the objects of these apiVersions as they are."""
        if holds.keys() - self._converter.holds.keys():
            self._converter.holds = holds | self._converter.holds
            self._run()

    def visits(self) -> Iterator[tuple[Site, str, Visit]]:
        """Each object, with the apiVersion that it had."""
        for site, rewrite in zip(self.sites, self._rewrites, strict=True):
            for visit in rewrite.visits:
                yield site, self._converter.name_of(site, visit.before)[0] or "", visit

    def moved(self) -> set[str]:
        """The apiVersions that some object leaves."""
        news = ((old, text_at(visit.migration.node, "apiVersion")) for _, old, visit in self.visits())
        return {old for old, new in news if new not in (old, None)}

    def _run(self) -> None:
        self._converter.edited = set()
        self._rewrite()
        if edited := self._constants_to_edit():
            self._converter.edited = edited
            self._rewrite()

    def _rewrite(self) -> None:
        self._converter.renamings = {}
        self._rewrites = [self._rewrite_site(site) for site in self.sites]

    def _rewrite_site(self, site: Site) -> Rewrite:
        comments = directives_above(self.reader, site.span[0])
        header = YamlDocument("\n".join(comments)) if comments else None
        migrate = partial(self._converter.migrate, site)
        return rewrite_document(self.engine, site.document, site.context, header, migrate)

    def _constants_to_edit(self) -> set[Renaming]:
        """A constant changes only if every use of it must, and then to the value that most of them need."""
        written = {
            (site.document.start, visit.before.start)
            for site, _, visit in self.visits()
            if visit.migration.node is not visit.before
        }
        needed = Counter(each for place, each in self._converter.renamings.items() if place[:2] in written)
        uses = Counter(renaming.constant for renaming in needed.elements())
        chosen = {renaming.constant: renaming for renaming, _ in reversed(needed.most_common())}
        return {
            renaming
            for constant, renaming in chosen.items()
            if uses[constant] == constant.uses and not (constant.is_exported or self._is_used_elsewhere(constant.name))
        }

    def _constant_edit(self, renaming: Renaming) -> Edit:
        start, end = renaming.constant.span
        old = self.reader.text[start:end]
        if renaming.constant.value in old:
            return Edit(start, end, old.replace(renaming.constant.value, renaming.value))
        return Edit(start, end, self.reader.writer(Mapping()).write(Scalar(renaming.value), ""))

    def text(self) -> str:
        edits = [self._constant_edit(renaming) for renaming in self._converter.edited]
        for site, rewrite in zip(self.sites, self._rewrites, strict=True):
            edits += _edits(site, rewrite) if rewrite.text != site.document.text else ()
        outermost: list[Edit] = []
        for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
            outermost += [edit] if not outermost or outermost[-1].end <= edit.start else []
        text = apply_edits(self.reader.text, outermost)
        if len(outermost) == len(edits):
            return text
        # An object inside an expression of another is edited once the outer one has been.
        reader = type(self.reader)(text)
        return CodeFile(self.engine, reader, self._prepare, self._is_used_elsewhere, self._converter.holds).text()

    def findings(self, source: Source) -> list[Finding]:
        findings = [finding for rewrite in self._rewrites for finding in rewrite.findings(source)]
        if self._converter.edited:  # the lines of one object are then not the whole of its fix
            findings = [replace(finding, replacement=None) for finding in findings]
        return list(dict.fromkeys(findings)) + [source.finding(remark) for remark in self._broken]


def _edits(site: Site, rewrite: Rewrite) -> list[Edit]:
    document = site.document
    if isinstance(document, AssembledDocument):
        return document.edits(rewrite.root)
    lead = document.lead if isinstance(document, LiteralDocument) else 0
    return [Edit(document.start + lead, document.start + len(document.text), rewrite.text[lead:])]
