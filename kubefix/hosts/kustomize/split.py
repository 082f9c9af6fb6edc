"""Gives each document its own entry when `patchesStrategicMerge` becomes `patches`, for a Kustomize that needs it."""

import re
from pathlib import Path

from kubefix.catalog.apis import parse_release
from kubefix.engine.engine import Engine
from kubefix.hosts.kustomize.lookup import behaviour
from kubefix.hosts.kustomize.model import Origin
from kubefix.hosts.kustomize.read import TreeReader
from kubefix.plan.documents import Rewrite
from kubefix.plan.embedded import embedded_documents
from kubefix.syntax.document import Unwritable
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Entry, Scalar, Sequence, text_at


def split_entries(
    engine: Engine, tree: TreeReader, origin: Origin, listed: Sequence, rewrites: dict[Path, list[Rewrite]]
) -> tuple[Sequence, list[Path]]:
    """The list with inline entries, and the files that those replace. Raises `Unwritable`."""
    files = []
    for entry in listed.entries:
        path = tree.file(origin, text_at(entry.value))
        documents = tree.documents.get(path, []) if path else embedded_documents(entry.value)
        if not _must_split(engine, [each for each in documents if not each.is_empty]):
            continue
        texts = {each.document: each.text for each in rewrites.get(path or Path(), ())}
        if path:
            refs = ((each.origin, ref.body_origin) for each in tree.kustomizations for ref in each.refs)
            is_shared = any(user != origin and home and home.path == path for user, home in refs)
            if is_shared or path not in rewrites or not all(map(_may_inline, rewrites[path])):
                raise Unwritable(f"Under `patches`, this Kustomize fails on the several documents of {path.name}.")
            files.append(path)
        patches = [""]
        for each in documents:  # one of comments alone stays with its neighbour
            patches[-1] += re.sub(r"(?m)^---[ \t]*", "", texts.get(each, each.text)).replace("\r\n", "\n") + "\n"
            patches += [""] * (not each.is_empty)
        first, *rest = (Scalar(each.strip("\n") + "\n") for each in (*patches[:-2], "".join(patches[-2:])))
        listed = listed.swapping(entry, entry.with_value(first), *(Entry(None, each) for each in rest))
    return listed, files


def _must_split(engine: Engine, patches: list[YamlDocument]) -> bool:
    deletes = any(text_at(each.root, "$patch") == "delete" for each in patches)
    fixed_in = parse_release(behaviour()["several-deletes" if deletes else "several-patches"])
    release = engine.catalog.targets.get("kustomize")
    return len(patches) > 1 and not (release and fixed_in and release >= fixed_in)


def _may_inline(rewrite: Rewrite) -> bool:
    """Not secrets, which the diff would show, nor what is left with a finding."""
    remarks = [*rewrite.remarks, *(remark for visit in rewrite.visits for remark in visit.migration.remarks)]
    is_secret = text_at(rewrite.root, "kind") == "Secret" or text_at(rewrite.root, "sops", "mac")
    return not is_secret and all(each.fixed for each in remarks)
