"""One pass over a repository, for the versions that it pins and the CRDs that it holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from kubefix.catalog.crds import CRD
from kubefix.catalog.installed.documents import Excerpt, excerpts
from kubefix.catalog.installed.files import RepositoryFiles
from kubefix.catalog.installed.pins import ManifestPins
from kubefix.catalog.installed.signs import Pin, Sign, Via

# Each starts with a literal, which is found many times faster than alternatives are.
_IMAGE_LINES = [re.compile(rf"{key}.*") for key in ("image", "repository")]
_CHART_KEY = re.compile(r"""hart(?:_ref|Name)?["']?:(?! *\S+-v?\d+\.\d)""")  # but not the label `chart: name-1.0`
_PINNING_WORDS = ("Repository", "repoURL", "dependencies")
_LOCKED = {"Chart.yaml": "Chart.lock", "requirements.yaml": "requirements.lock", "helmfile.yaml": "helmfile.lock"}


@dataclass
class Survey:
    pins: list[Pin] = field(default_factory=list)
    crds: list[Excerpt] = field(default_factory=list)  # that are deployed
    other_crds: list[Excerpt] = field(default_factory=list)  # among the files of the run


def survey(repository: RepositoryFiles, signs: tuple[Sign, ...]) -> Survey:
    result, manifests, modules = Survey(), ManifestPins(signs), set()
    words = {sign.name.rpartition("/")[2] for sign in signs if sign.via in (Via.CHART, Via.IMAGE, Via.URL)}
    kinds = {sign.owner for sign in signs if sign.via is Via.FIELD}
    own = set(repository.workspace.found.files)

    def may_pin(text: str) -> bool:
        if "HelmRe" in text or any(kind in text for kind in kinds):
            return True
        if not (is_kustomization or _CHART_KEY.search(text) or any(word in text for word in _PINNING_WORDS)):
            text = " ".join(line for pattern in _IMAGE_LINES for line in pattern.findall(text))
        return bool(text) and any(word in text for word in words)

    for path, text in repository.texts():
        is_kustomization = path.name.lower().startswith("kustomization")
        if path.suffix in (".tf", ".tofu"):
            if "helm_release" in text and repository.is_deployed(path):
                modules.add(path.parent)
            continue
        comments = list(_comments(path, text, signs))
        has_crd, has_pin = CRD in text, may_pin(text)
        if not (comments or has_crd or has_pin):
            continue
        crds = list(excerpts(path.as_posix(), text, lambda part: CRD in part)) if has_crd else []
        if not repository.is_deployed(path):
            result.other_crds += crds if path in own else []
            continue
        result.crds += crds
        result.pins += comments
        for document in excerpts(path.as_posix(), text, may_pin) if has_pin else ():
            if "openAPIV3Schema" not in document.text:
                manifests.read(document)
    result.pins += manifests.pins()
    if modules:
        from kubefix.catalog.installed.terraform import terraform_pins

        result.pins += (pin for folder in sorted(modules) for pin in terraform_pins(repository.workspace, folder))
    result.pins = _without_locked(result.pins)
    return result


def _comments(path: Path, text: str, signs: tuple[Sign, ...]) -> Iterator[Pin]:
    """Only in the head of a file, where a generator writes its version."""
    head = text[:500]
    for sign in signs if "#" in head else ():
        if sign.via is Via.COMMENT and (match := re.search(rf"(?m)^# *{re.escape(sign.name)} *(\S+)", head)):
            yield Pin(Via.COMMENT, sign.name, match[1], path.as_posix(), head.count("\n", 0, match.start()) + 1)


def _without_locked(pins: list[Pin]) -> list[Pin]:
    """A lock file says what a range came to."""
    pinned = {(pin.path, pin.name) for pin in pins}

    def is_locked(pin: Pin) -> bool:
        path = PurePosixPath(pin.path)
        return path.name in _LOCKED and (str(path.with_name(_LOCKED[path.name])), pin.name) in pinned

    return [pin for pin in pins if not is_locked(pin)]
