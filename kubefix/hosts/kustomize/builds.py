"""Follows each object through the kustomizations that use it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from kubefix.hosts.kustomize.fields import labelled, with_image, written
from kubefix.hosts.kustomize.model import Aim, Form, Kustomization, Resource
from kubefix.hosts.kustomize.patching import merged, operated
from kubefix.tree.nodes import Node, plain, text_at


@dataclass(frozen=True)
class Layer:
    """What one kustomization does to an object."""

    kustomization: Kustomization
    aims: tuple[Aim, ...]
    name: str  # that the object has on arrival


@dataclass(frozen=True)
class Lineage:
    resource: Resource
    names: frozenset[str]  # a patch may use any that the object ever had
    name: str
    layers: tuple[Layer, ...] = ()

    @property
    def aims(self) -> list[Aim]:
        return [aim for layer in self.layers for aim in layer.aims]

    def dormant(self, api_version: str, kind: str) -> list[Aim]:
        """The patches that pass the object by today, and would apply to it under these names."""
        aims = (aim for layer in self.layers for aim in layer.kustomization.aims if aim not in layer.aims)
        return [aim for aim in aims if aim.body and aim.matches(api_version, kind, self.names)]

    @property
    def place(self) -> str:
        last = self.layers[-1].kustomization
        if last.carrier:
            return f"the {text_at(last.carrier, 'kind')} in {last.site.path.name}"
        return f"the kustomization in {last.site.path.parent.name}/"


class Builds:
    """What each kustomization builds. A component builds only as part of another."""

    def __init__(self, kustomizations: list[Kustomization]) -> None:
        self.kustomizations = kustomizations
        self.by_resource: dict[Node, list[Lineage]] = {}
        self._lineages: dict[Kustomization, list[Lineage]] = {}
        self._used = {other for each in kustomizations for other in (*each.bases, *each.components)}
        for each in kustomizations:
            if each.is_component and each in self._used:
                continue
            for lineage in self.of(each):
                self.by_resource.setdefault(lineage.resource.node, []).append(lineage)

    def final(self, resource: Resource) -> list[Lineage]:
        """An object's way into the kustomizations that no other one uses."""
        return [each for each in self.by_resource[resource.node] if each.layers[-1].kustomization not in self._used]

    def passes_by(self, aim: Aim) -> bool:
        """Whether a patch with a target misses an object only by its group or version."""
        lineages = (lineage for each in self.by_resource.values() for lineage in each)
        nearby = (each for each in lineages if any(aim in layer.kustomization.aims for layer in each.layers))
        has_target = aim.form.is_patch and aim.selector is not aim.body
        return has_target and any(aim.names(each.resource.kind, each.names) for each in nearby)

    def of(self, kustomization: Kustomization) -> list[Lineage]:
        if kustomization not in self._lineages:
            self._lineages[kustomization] = []  # ends a cycle
            self._lineages[kustomization] = self._through(kustomization, [], ())
        return self._lineages[kustomization]

    def _through(
        self, kustomization: Kustomization, lineages: list[Lineage], entered: tuple[Kustomization, ...]
    ) -> list[Lineage]:
        lineages = lineages + [lineage for base in kustomization.bases for lineage in self.of(base)]
        for resource in kustomization.resources:
            name = text_at(resource.node, "metadata", "name") or ""
            lineages.append(Lineage(resource, frozenset({name}), name))
        for component in kustomization.components:
            if component not in entered:
                lineages = self._through(component, lineages, (*entered, component))
        return [_layered(lineage, kustomization) for lineage in lineages]


def _layered(lineage: Lineage, kustomization: Kustomization) -> Lineage:
    prefix, suffix = (text_at(kustomization.root, key) or "" for key in ("namePrefix", "nameSuffix"))
    name = prefix + lineage.name + suffix
    names = lineage.names | {name}
    aims = tuple(aim for aim in kustomization.aims if aim.matches(*lineage.resource.api, names))
    return replace(lineage, names=names, name=name, layers=(*lineage.layers, Layer(kustomization, aims, lineage.name)))


class Variation(NamedTuple):
    """How a build differs from today's."""

    body_of: Callable[[Node], Node] = lambda body: body
    new_patch: Callable[[Layer], Any] = lambda _: None  # a further merge patch for a layer
    merges_lists: bool = True
    marks_reads: bool = False  # so that a field which a replacement reads shows if it moves


_AS_TODAY = Variation()


def stages(lineage: Lineage, data: Any, variation: Variation = _AS_TODAY) -> Iterator[tuple[Aim | None, Any]]:
    """The object's data as each aim meets it, and last as it is built: None if a patch deletes it.

    Raises `PatchFails`.
    """
    for layer in lineage.layers:
        early = [aim for aim in layer.aims if aim.form.is_patch and not aim.is_late]
        late = [aim for aim in layer.aims if aim not in early]
        for aim in (*early, None, *late):  # the labels come between the two
            if not data:
                break
            if aim is None:
                data = labelled(merged(data, variation.new_patch(layer) or {}), plain(layer.kustomization.root))
                continue
            yield aim, data
            if aim.body and _is_selected(aim, data):
                data = _patched(data, aim, plain(variation.body_of(aim.body)), variation.merges_lists)
            elif aim.writes or variation.marks_reads:
                for path in aim.paths:
                    data = written(data, aim, str(plain(variation.body_of(path))))
        for _, override in layer.kustomization.images:
            data = with_image(data, plain(override))
    yield None, data


def built(lineage: Lineage, start: Any, variation: Variation = _AS_TODAY) -> Any:
    """The last of the `stages`, without nulls."""
    *_, (_, data) = stages(lineage, start, variation)
    return merged(None, data) if data else None


def _patched(data: Any, aim: Aim, body: Any, merges_lists: bool) -> Any:
    if aim.form is Form.OPERATIONS:
        return operated(data, body)
    # A merge patch changes none of the object's names.
    names = {key: data.get(key) for key in ("apiVersion", "kind")}
    metadata = {key: value for key, value in _field(body, "metadata").items() if key != "name"}
    return merged(data, {**body, **names, "metadata": metadata}, merges_lists)


def _is_selected(aim: Aim, data: Any) -> bool:
    metadata = _field(data, "metadata")
    selectors = {"labelSelector": "labels", "annotationSelector": "annotations"}
    return all(_selects(text_at(aim.selector, key) or "", _field(metadata, place)) for key, place in selectors.items())


def _selects(selector: str, present: dict[str, Any]) -> bool:
    """Understands `a=b`, `a!=b`, `a` and `!a`. Anything else is taken to select."""
    if "(" in selector:
        return True
    for term in filter(None, map(str.strip, selector.split(","))):
        name, sign, value = term.replace("==", "=").partition("=")
        is_met = str(present.get(name.strip("! "))) == value.strip() if sign else name.lstrip("!") in present
        if is_met == ("!" in name):
            return False
    return True


def _field(data: dict[str, Any], key: str) -> dict[str, Any]:
    """Empty unless it is a mapping."""
    value = data.get(key)
    return value if isinstance(value, dict) else {}
