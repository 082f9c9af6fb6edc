"""Plans a YAML or JSON file."""

import re
from collections.abc import Iterator
from functools import partial

from kubefix.engine.engine import Engine
from kubefix.hosts.manifests.reading import may_be_json, read_documents
from kubefix.hosts.manifests.shortcut import shortcut
from kubefix.hosts.manifests.split import Join, write_splits
from kubefix.plan.documents import Migrate, Rewrite, rewrite_document
from kubefix.plan.model import Proposal, unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Dialect, dialect_of
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument, document_spans
from kubefix.syntax.yaml.parse import check_size
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import Workspace

_HASHED_LINE = re.compile(r"\n *#\{[\w.]+\}#?[ \t]*\r?(?:\n|\Z)")
_API_VERSION_KEY = re.compile(r"\bapiVersion\b")


def looks_like_manifest(text: str) -> bool:
    return "apiVersion" in text and _API_VERSION_KEY.search(text) is not None and "\0" not in text


def rewrite_documents(engine: Engine, source: Source) -> list[Rewrite]:
    """Raises `ParseError` if any document is broken. Documents with nothing to do may be left out."""
    if "kubefix:" not in source.text and not may_be_json(source):
        rewrites = list(_rewrite_busy(engine, source.text))
        # Where an object goes depends on what else its file holds.
        if not any(visit.migration.split for rewrite in rewrites for visit in rewrite.visits):
            return rewrites
    rewrites = []
    header = None
    for document in read_documents(source):
        if document.is_empty:
            header = document
        else:
            rewrites.append(rewrite_document(engine, document, header=header, migrate=_migration_for(document)))
            header = None
    return rewrites


def _rewrite_busy(engine: Engine, text: str) -> Iterator[Rewrite]:
    check_size(text)
    for start, end in document_spans(text):
        if context := shortcut(engine, text[start:end]):
            document = YamlDocument(text[start:end], start, text)
            yield rewrite_document(engine, document, context, migrate=_migration_for(document))


def _migration_for(document: YamlDocument) -> Migrate | None:
    if "patches" not in document.text:
        return None
    from kubefix.hosts.kustomize.inline import migrate_with_patches

    return partial(migrate_with_patches, document)


def edits_of(rewrites: list[Rewrite]) -> list[Edit]:
    changed = (rewrite for rewrite in rewrites if rewrite.text != rewrite.document.text)
    return [Edit(r.document.start, r.document.start + len(r.document.text), r.text) for r in changed]


def plan_manifest(engine: Engine, source: Source, workspace: Workspace) -> Proposal:
    if not looks_like_manifest(source.text):
        return Proposal()
    dialect = dialect_of(source.text)
    try:
        # These may be valid YAML, but what it takes for comments or text is code.
        is_erb = dialect is Dialect.ERB and source.path.suffix == ".erb" and re.search("<%[^=]", source.text)
        is_hashed = dialect is Dialect.PLACEHOLDERS and _HASHED_LINE.search(source.text)
        if dialect is not Dialect.YTT and not is_erb and not is_hashed:
            return finish(engine, source, rewrite_documents(engine, source), workspace)
    except ParseError as error:
        if dialect is None:
            return Proposal([source.finding(unreadable_remark(str(error), error.position))])
    from kubefix.hosts.helm.standalone import plan_template

    return plan_template(engine, source, dialect or Dialect.GO)


def finish(
    engine: Engine, source: Source, rewrites: list[Rewrite], workspace: Workspace, join: Join | None = None
) -> Proposal:
    """Sets aside what must leave the file, and gathers its findings and its new text."""
    if not rewrites:
        return Proposal()
    new_files, is_emptied = write_splits(engine, source, rewrites, workspace, join)
    findings = [finding for rewrite in rewrites for finding in rewrite.findings(source)]
    if is_emptied:
        return Proposal(findings, [*new_files, source.removal()])
    return Proposal(findings, new_files + source.change(apply_edits(source.text, edits_of(rewrites))))
