"""Finds the versions that YAML and JSON pin: of charts, images and addresses."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from kubefix.catalog.installed.documents import Excerpt
from kubefix.catalog.installed.signs import Pin, Sign, Via
from kubefix.tree.nodes import Mapping, Node, Scalar, entries_of, node_at, text_at

_CHART_LISTS = ("chart", "dependencies", "helmCharts")  # where a chart has a `name`
_CHART_KEYS = ("chart", "chart_ref", "chartName")
_VERSION_KEYS = ("version", "targetRevision", "chart_version", "chartVersion")
_REPOSITORY_KEYS = ("repository", "repoURL", "repo", "chart_repo_url", "chartRepoUrl")
_TELLING = {*_VERSION_KEYS, "image", "tag", "newTag", "ref"}
_VALUES = (("values",), ("source", "helm", "valuesObject"))  # which may keep a chart on an older image
_REMOTE_LISTS = ("resources", "bases", "components", "crds")
_REVISION = re.compile(r"(?:[?&](?:ref|version)=|/download/)([^/&?]+)|/(v\d[^/?]*)/")
_TAGGED = re.compile(r"([^@\s]+):([^/@]+)(?:@.*)?")
_RELEASE_TAG = re.compile(r"[v=<>~^ ]*\d+\.")  # unlike a branch or a commit
_DEEPEST = 20


class ManifestPins:
    """A HelmRelease's repository, or the release that a patch is for, may be in another file."""

    def __init__(self, signs: tuple[Sign, ...]) -> None:
        self._signs = signs
        self._pins: list[Pin] = []
        self._urls: dict[str, str] = {}  # by a HelmRepository's name
        self._releases: dict[str, Pin] = {}  # by a HelmRelease's name
        self._patches: list[Pin] = []

    def pins(self) -> list[Pin]:
        bases = ((self._releases.get(patch.name), patch) for patch in self._patches)
        patches = [patch._replace(name=base.name, owner=base.owner) for base, patch in bases if base]
        return [
            pin._replace(owner=self._urls.get(pin.owner, pin.owner)) if pin.via is Via.CHART else pin
            for pin in (*self._pins, *patches)
        ]

    def read(self, document: Excerpt) -> None:
        root = document.root
        kind, name = text_at(root, "kind") or "", text_at(root, "metadata", "name") or ""
        if kind == "HelmRepository":
            self._urls[name] = text_at(root, "spec", "url") or name
        if kind == "HelmRelease" and isinstance(spec := node_at(root, "spec", "chart", "spec"), Mapping):
            pin = _pin(document, Via.CHART, text_at(spec, "chart") or name, spec.get("version") or spec)
            if spec.get("chart"):
                self._releases[name] = pin._replace(owner=_repository_of(spec))
            else:
                self._patches.append(pin)
        for sign in self._signs:
            if sign.via is Via.FIELD and sign.owner == kind and (value := node_at(root, *sign.name.split("."))):
                self._pins.append(_pin(document, Via.FIELD, sign.name, value, kind))
        mappings = _mappings(root, "", set(), _DEEPEST) if kind != "CustomResourceDefinition" else ()
        charts: list[Pin] = []
        for key, mapping in mappings:
            if not _TELLING.isdisjoint(entry.key for entry in mapping.entries):
                charts += _charts(document, key, mapping)
                self._pins += (*_images(document, key, mapping), *_addresses(document, mapping))
        self._pins += charts
        tags = (node_at(root, "spec", *keys, "image", "tag") for keys in _VALUES) if len(charts) == 1 else ()
        self._pins += (_pin(document, Via.IMAGE, charts[0].name, tag) for tag in tags if tag)
        if PurePosixPath(document.path).stem.lower() == "kustomization":
            self._pins += _remote_resources(document)


def _mappings(node: Node, key: str, seen: set[Node], depth: int) -> Iterator[tuple[str, Mapping]]:
    """Each with the key that leads to it, or to the list that it is in."""
    if isinstance(node, Scalar) or node in seen or not depth:
        return
    seen.add(node)
    if isinstance(node, Mapping):
        yield key, node
    for entry in entries_of(node):
        yield from _mappings(entry.value, entry.key or key, seen, depth - 1)


def _charts(document: Excerpt, key: str, mapping: Mapping) -> Iterator[Pin]:
    name = text_at(_first(mapping, (*_CHART_KEYS, "name") if key in _CHART_LISTS else _CHART_KEYS))
    version, repository = _first(mapping, _VERSION_KEYS), _repository_of(mapping)
    is_from_git = text_at(mapping, "sourceRef", "kind") in ("GitRepository", "Bucket")  # which ignores `version`
    is_left_out = any(getattr(mapping.get(flag), "value", None) is False for flag in ("installed", "enabled"))
    if name and version and not (is_from_git or is_left_out or repository.startswith("file:")):
        yield from chart_pin(_pin(document, Via.CHART, name, version, repository))


def chart_pin(pin: Pin) -> Iterator[Pin]:
    """Moves the repository out of a name such as `jetstack/cert-manager`. A folder is no published chart."""
    repository, _, name = pin.name.rstrip("/").rpartition("/")
    if not pin.name.startswith((".", "/")):
        yield pin._replace(name=name, owner=pin.owner or repository)


def _repository_of(mapping: Mapping) -> str:
    return text_at(_first(mapping, _REPOSITORY_KEYS)) or text_at(mapping, "sourceRef", "name") or ""


def _images(document: Excerpt, key: str, mapping: Mapping) -> Iterator[Pin]:
    """In a pod, in a kustomization's `images`, or in a chart's values."""
    image = mapping.get("image")
    if key == "containers" and image and (tagged := _TAGGED.fullmatch(text_at(image) or "")):
        yield _pin(document, Via.IMAGE, tagged[1], image)._replace(version=tagged[2])
    name = text_at(_first(mapping, ("newName", "name") if key == "images" else ("repository", "image")))
    if name and (tag := mapping.get("newTag" if key == "images" else "tag")):
        yield _pin(document, Via.IMAGE, name, tag)


def _addresses(document: Excerpt, mapping: Mapping) -> Iterator[Pin]:
    """Flux's GitRepository and OCIRepository, and Argo CD's sources other than charts."""
    url, ref = text_at(_first(mapping, ("url", "repoURL"))), mapping.get("ref")
    revision = _first(ref, ("semver", "tag")) if isinstance(ref, Mapping) else mapping.get("targetRevision")
    if url is None or revision is None or mapping.get("chart"):
        return
    if url.startswith("oci://"):
        yield from chart_pin(_pin(document, Via.CHART, url, revision))
    elif ref or _RELEASE_TAG.match(document.written(revision)):
        yield _pin(document, Via.URL, _as_path(url), revision)


def _remote_resources(document: Excerpt) -> Iterator[Pin]:
    for item in (entry.value for key in _REMOTE_LISTS for entry in entries_of(node_at(document.root, key))):
        url = text_at(item) or ""
        revisions = [match[1] or match[2] for match in _REVISION.finditer(url)]
        if revisions and re.match(r"[\w+-]+:|[\w@-]+\.\w", url) and "/latest/download/" not in url:
            yield _pin(document, Via.URL, _as_path(url), item)._replace(version=revisions[-1 if "?" in url else 0])


def _as_path(url: str) -> str:
    return re.sub(r"\.git\b|[:?]", "/", url)


def _first(mapping: Mapping, keys: tuple[str, ...]) -> Node | None:
    return next((value for key in keys if isinstance(value := mapping.get(key), Scalar)), None)


def _pin(document: Excerpt, via: Via, name: str, version: Node, owner: str = "") -> Pin:
    return Pin(via, name, document.written(version), document.path, document.line_of(version), owner)
