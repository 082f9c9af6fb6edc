"""Chooses the files to search, and reads them at little cost."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Finding
from kubefix.hosts.kustomize.layout import NAMES, absolute, strings
from kubefix.plan.model import Proposal, Source, Unreadable
from kubefix.plan.search.text import search
from kubefix.syntax.document import ParseError
from kubefix.syntax.encoding import decode
from kubefix.syntax.yaml.document import read_yaml

# Prose, lock files and records of the past.
_NOT_SEARCHED = re.compile(
    r"""\.(?:md|markdown|mdx|rst|adoc|asciidoc|txt|html?|org|tex|pot?|svg)(?:\.(?:go)?te?mpl|\.tpl|\.j2)?\Z
    | \A(?:readme|changelog|changes|history|news|notice|licen[cs]e|\.kubefix\.toml)\Z
    | [.-]lock(?:\.\w+)?\Z | \.(?:sum|log|diff|map|sarif|tfstate|tfstate\.backup)\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_HEAD_BYTES = 8000  # in which git, too, looks for the NUL of a binary file
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")


def is_searched(path: Path) -> bool:
    return _NOT_SEARCHED.search(path.name) is None


def read_text(path: Path) -> Source:
    """A binary file is empty. Raises `Unreadable`."""
    with suppress(OSError), FileIO(path) as file:
        head = file.read(_HEAD_BYTES)
        if b"\0" in head and not head.startswith(_WIDE_MARKS):
            return Source(path, b"")
        if len(head) < _HEAD_BYTES:
            return Source(path, head)
    return Source.read(path)


def with_search(engine: Engine, outcome: Proposal, sources: Iterable[Source], tree: Collection[Path] = ()) -> Proposal:
    """A host's outcome, with what it passed over in its files. `tree` is the Kustomize tree that they are of."""
    known: dict[str, list[Finding]] = defaultdict(list)
    for finding in outcome.findings:
        known[finding.path].append(finding)
    after = {change.path: decode(change.after or b"")[0] for change in outcome.changes}
    held = {finding.subject.partition("/")[0] for finding in outcome.findings if finding.is_left} if tree else set()
    data = None
    for source in sources:
        path = source.path
        if found := search(
            engine, source, known[path.as_posix()] if known else (), after.get(path) if after else None, held
        ):
            if data is None:
                above = (folder / name for folder in absolute(path).parents for name in NAMES)
                data = {file for each in (*tree, *above) if each.name in NAMES for file in _generator_files(each)}
            if absolute(path) not in data and is_searched(path):
                outcome.findings += found
    return outcome


def _generator_files(kustomization: Path) -> Iterator[Path]:
    with suppress(Unreadable, ParseError):
        for document in read_yaml(Source.read(kustomization).text if kustomization.is_file() else ""):
            for name in strings(document.root, "*Generator[].files[]", "*Generator[].envs[]", "*Generator[].env"):
                yield absolute(kustomization.parent / name.rpartition("=")[2].replace("\0", ""))
