"""Names a new file in a kustomization's resources."""

from pathlib import PurePosixPath

from kubefix.hosts.kustomize.lookup import strings
from kubefix.tree.nodes import Entry, Mapping, Scalar, Sequence, text_at


def with_resource(root: Mapping, name: str, beside: str | None) -> Mapping:
    """`beside` is the item for another file of the same folder, and the new item follows it."""
    key = "bases" if beside and beside in strings(root, "bases[]") else "resources"
    items = listed if isinstance(listed := root.get(key), Sequence) else Sequence()
    new, texts = (PurePosixPath(beside or "").parent / name).as_posix(), [text_at(each.value) for each in items.entries]
    if any(text and PurePosixPath(text) == PurePosixPath(new) for text in texts):
        return root
    index = texts.index(beside) + 1 if beside and beside in texts else len(texts)
    entries = (*items.entries[:index], Entry(None, Scalar(new)), *items.entries[index:])
    return root.with_field(key, items.with_entries(entries))
