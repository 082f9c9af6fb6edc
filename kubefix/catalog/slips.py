"""How far a written name is from a real one. None means that no mistake explains the difference."""

import re

from rapidfuzz.distance import OSA, Postfix, Prefix

from kubefix.catalog.listing import Resource

CASE, SLIP, MISTAKE, GUESS = 0.25, 1.0, 1.5, 2.0  # letter case; one key; a label or suffix; no likeness at all
_PUBLIC_SUFFIXES = {"io", "com", "org", "net", "dev", "sh", "co", "ai", "app", "cloud", "aws", "us", "de", "info"}
_NOBODYS_LABELS = {"k8s", "x-k8s", "kubernetes", "api", "apis", "crd", "core", "v1", "www", *_PUBLIC_SUFFIXES}
_KUBERNETES_DOMAIN = re.compile(r"\.(?:k8s|kubernetes)\.io$")
_CRD_GROUP = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_SHORT = 3
_LONG = 8  # a word of this length is still recognised after two slips
# Such a version may well exist in a release that the tables lack.
PLAUSIBLE_VERSION = re.compile(r"v\d(?:(?:alpha|beta)\d)?|v\d+api\d{8}[a-z]*")


def one_slip(written: str, real: str) -> float | None:
    if written == real:
        return 0
    if written.lower() == real.lower():
        return CASE
    return SLIP if OSA.distance(written.lower(), real.lower(), score_cutoff=1) == 1 else None


def word_cost(written: str, real: str) -> float | None:
    """Two slips count only in a long word, and only apart: side by side they make another, as in `azmonitoring`."""
    cost = one_slip(written, real)
    one, other = written.lower(), real.lower()
    if cost is not None or len(real) < _LONG or OSA.distance(one, other, score_cutoff=2) > 2:
        return cost
    alike = Prefix.similarity(one, other) + Postfix.similarity(one, other)
    return 2 * SLIP if max(len(one), len(other)) - alike > 2 else None


def group_cost(written: str, real: str) -> float | None:
    if not written or not real:
        return None
    cost = one_slip(written, real)
    if cost is not None:
        return cost
    ours, theirs = written.lower().split("."), real.split(".")
    if _lacks_labels(ours, theirs) or _has_extra_label(ours, theirs) or _has_wrong_suffix(written.lower(), real):
        return MISTAKE
    costs = list(map(word_cost, ours, theirs))
    if len(ours) != len(theirs) or None in costs:
        return None
    total = sum(filter(None, costs))
    return total if total <= 2 * SLIP and len(real) >= 2 * _LONG - 2 else None


def may_be_chosen(written: str, real: Resource) -> bool:
    """Whether someone may have given a group this name on purpose.

    Projects add, drop and change whole labels when they rename a group or start another. They do not misspell.
    """
    ours, theirs = written.split("."), real.group.split(".")
    if not _CRD_GROUP.fullmatch(written) or not real.group:
        return False
    if one_slip(written, real.group) or group_cost(written, real.group) == 2 * SLIP:
        return len(ours) == len(theirs) and any(map(_is_other_abbreviation, ours[:-2], theirs[:-2]))
    if ours == theirs[: len(ours)] and ours[-1] not in _PUBLIC_SUFFIXES:  # cut off, and so no domain
        return False
    if real.is_built_in:  # in Kubernetes' own domain, only a subproject would use a built-in kind again
        is_subproject = not {*ours} <= {*theirs, *_NOBODYS_LABELS, f"{real.kind.lower()}s"}
        return is_subproject or not _KUBERNETES_DOMAIN.search(written)
    return not _lacks_owner_of_kind(ours, theirs, real.kind)


def _is_other_abbreviation(written: str, real: str) -> bool:
    """One key turns a very short label into another."""
    return written != real and max(len(written), len(real)) <= _SHORT and real not in _NOBODYS_LABELS


def _lacks_owner_of_kind(written: list[str], real: list[str], kind: str) -> bool:
    """The kind names its owner, and the group has lost that name: what is left is a domain that is not the owner's."""
    owner = real[-2].replace("-", "") if len(real) > 2 else ""
    return written == [*real[:-2], real[-1]] and bool(owner) and owner in kind.lower() and owner != kind.lower()


def _lacks_labels(written: list[str], real: list[str]) -> bool:
    """One label anywhere, or all that follow the first few: `rbac` and `rbac.authorization`."""
    return written == real[: len(written)] or any(written == _without(real, index) for index in range(len(real)))


def _has_extra_label(written: list[str], real: list[str]) -> bool:
    """A label that changes the domain may be someone's name, as in `velero.acme.io`."""
    extras = [index for index in range(len(written)) if _without(written, index) == real]
    keeps_domain = len(real) > 1 and written[-2:] == real[-2:]
    is_nobodys = any(written[index] in _NOBODYS_LABELS or written[index] in real for index in extras)
    return bool(extras) and (keeps_domain or (is_nobodys and (len(real) > 1 or written[-1] not in _PUBLIC_SUFFIXES)))


def _has_wrong_suffix(written: str, real: str) -> bool:
    stem, _, suffix = written.rpartition(".")
    if stem and stem == real.rpartition(".")[0]:
        return suffix in _PUBLIC_SUFFIXES
    bare, count = _KUBERNETES_DOMAIN.subn("", written)
    return count > 0 and real in (bare, f"{bare}.k8s.io", f"{bare}.x-k8s.io")


def _without(labels: list[str], index: int) -> list[str]:
    return labels[:index] + labels[index + 1 :]
