"""Works out what Kustomize builds, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from kubefix.hosts.kustomize.builds import Build
from kubefix.hosts.kustomize.edits import NewPatches, Swaps, swapped
from kubefix.hosts.kustomize.model import PatchRef, PatchType
from kubefix.hosts.kustomize.patches import PatchFails, json_patched, merged
from kubefix.hosts.kustomize.transformers import labelled, with_image, written
from kubefix.tree.nodes import plain, text_at


@dataclass
class Simulation:
    """Without arguments, of the files as they are. Each build starts from what is known of its base."""

    swaps: Swaps = field(default_factory=dict)
    new_patches: NewPatches = field(default_factory=dict)
    merges_lists: bool = True
    marks_reads: bool = False  # so that a field which a replacement reads shows if it moves
    results: dict[Build, Any] = field(default_factory=dict)
    inputs: dict[PatchRef, Any] = field(default_factory=dict)  # the first resource that each met

    def built(self, build: Build) -> Any:
        """None if a patch deletes the resource, and the `PatchFails` if one does not apply."""
        for each in reversed(list(takewhile(lambda each: each not in self.results, build.chain()))):
            try:
                start = None if each.base else plain(swapped(each.resource.node, self.swaps))
                self.results[each] = self._step(each, self.results[each.base]) if each.base else start
            except PatchFails as error:
                self.results[each] = error
        data = self.results[build]
        return merged(None, data) if isinstance(data, dict) else data

    def _step(self, build: Build, data: Any) -> Any:
        owner, early = build.kustomization, [ref for ref in build.refs if not ref.is_late]
        for ref in (*early, None, *(ref for ref in build.refs if ref.is_late)):  # the labels come between the two
            if not isinstance(data, dict):
                return data
            if ref is None:
                added = plain(self.new_patches.get((owner, data.get("kind", ""), build.old_name))) or {}
                data = labelled(merged(data, added), plain(owner.root))
                continue
            self.inputs.setdefault(ref, data)
            if ref.body and _is_selected(ref, data):
                data = self._patched(data, ref, plain(swapped(ref.body, self.swaps)))
            for path in ref.paths if ref.writes or self.marks_reads else ():
                data = written(data, ref, str(plain(swapped(path, self.swaps))))
        for override in owner.images:
            data = with_image(data, plain(override))
        return data

    def _patched(self, data: Any, ref: PatchRef, body: Any) -> Any:
        if ref.type is PatchType.JSON_PATCH:
            return json_patched(data, body)
        # A strategic merge patch changes none of the object's names.
        names = {key: data.get(key) for key in ("apiVersion", "kind")}
        metadata = {key: value for key, value in _field(body, "metadata").items() if key != "name"}
        return merged(data, {**body, **names, "metadata": metadata}, self.merges_lists)


def _is_selected(ref: PatchRef, data: Any) -> bool:
    """Understands `a=b`, `a!=b`, `a` and `!a`. Anything else is taken to select."""
    for key, place in (("labelSelector", "labels"), ("annotationSelector", "annotations")):
        selector, present = text_at(ref.target, key) or "", _field(_field(data, "metadata"), place)
        for term in filter(None, map(str.strip, selector.split(","))) if "(" not in selector else ():
            name, sign, value = term.replace("==", "=").partition("=")
            is_met = str(present.get(name.strip("! "))) == value.strip() if sign else name.lstrip("!") in present
            if is_met == ("!" in name):
                return False
    return True


def _field(data: dict[str, Any], key: str) -> dict[str, Any]:
    """Empty unless it is a mapping."""
    value = data.get(key)
    return value if isinstance(value, dict) else {}
