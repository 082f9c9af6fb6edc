"""The findings about a name itself: that it is mistyped, or that the cluster does not serve it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from kubefix.catalog.apis import KUBERNETES, group_of, join_api_version, version_of
from kubefix.catalog.known import Nature, has_nature
from kubefix.catalog.listing import Extent
from kubefix.catalog.local import LocalCrds
from kubefix.catalog.names import Names
from kubefix.engine.routes import Router
from kubefix.findings import TYPO, UNSERVED, Remark, Safety, Severity
from kubefix.tree.nodes import SPREAD, Mapping, text_at

if TYPE_CHECKING:
    from kubefix.catalog.typos import Candidate

_SUGGESTIONS = 4
_FOR_TOOLS = ("config.kubernetes.io/local-config", "config.kubernetes.io/function")


@dataclass(frozen=True)
class Verdict:
    remark: Remark
    api_version: str = ""  # with `kind`, the name that was meant
    kind: str = ""


def applies_to(verdict: Verdict, node: Mapping) -> bool:
    """Other tools borrow `apiVersion` and `kind`, so a name alone counts only if it is clearly Kubernetes'."""
    if any(text_at(node, "metadata", "annotations", key) not in (None, "false") for key in _FOR_TOOLS):
        return False
    if (text_at(node, "kind") or "").endswith("List") and node.entry("items"):
        return False
    is_clear = verdict.remark.safety is Safety.SAFE and "/" in (text_at(node, "apiVersion") or "")
    return is_clear or any(node.entry(key) for key in ("metadata", SPREAD))


class Naming:
    def __init__(self, router: Router, local: LocalCrds) -> None:
        self.router = router
        self.catalog = router.catalog
        self.names = Names(router.catalog, local)
        self._verdicts: dict[tuple[str, str], Verdict | None] = {}

    def verdict(self, api_version: str, kind: str) -> Verdict | None:
        """None for a name that is fine, of which nothing is known, or whose route says it all."""
        if (api_version, kind) not in self._verdicts:
            self._verdicts[api_version, kind] = self._find(api_version, kind)
        return self._verdicts[api_version, kind]

    def _find(self, api_version: str, kind: str) -> Verdict | None:
        is_tabled = self.catalog.api(api_version, kind) is not None
        if (is_tabled and not self.catalog.listings) or self.names.is_exempt(api_version, kind):
            return None
        typo = None if is_tabled else self.typo(api_version, kind)
        if typo and self.router.is_on(TYPO):
            return typo
        remark = self.absence(api_version, kind) if self.router.is_on(UNSERVED) else None
        return Verdict(remark) if remark and not self._is_outdated(api_version, kind) else None

    def _is_outdated(self, api_version: str, kind: str) -> bool:
        """Then a rule speaks for it, or was turned off on purpose."""
        api = self.catalog.api(api_version, kind)
        if api and api.project == KUBERNETES:
            return not api.is_served(self.catalog.target) or api.is_outdated(self.catalog.target)
        route = self.router.route(api_version, kind)
        return route.rule is not None if route else bool(self.router.book.conversions(api_version, kind))

    def typo(self, api_version: str, kind: str) -> Verdict | None:
        resource = self.names.find(group_of(api_version), kind)
        if resource and version_of(api_version) in resource.versions:
            return None
        from kubefix.catalog.typos import suggest

        candidates = suggest(self.names, api_version, kind)
        if not candidates:
            return None
        written = f"{kind} in {api_version}"
        if len(candidates) > 1:
            ranked = ", ".join(f"{each.kind} in {each.api_version}" for each in candidates[:_SUGGESTIONS])
            message = f"{written} looks mistyped, and several names fit: {ranked}."
            return Verdict(_remark(TYPO, Safety.MANUAL, message, "Write the one that you mean."))
        meant = candidates[0]
        changes = [(api_version, meant.api_version), (kind, meant.kind)]
        old, new = (" ".join(words) for words in zip(*(pair for pair in changes if pair[0] != pair[1]), strict=True))
        doubt, next_step = self._doubt(meant)
        if doubt:
            remark = _remark(TYPO, Safety.UNSAFE, f"{old} looks like a typo of {new}. {doubt}", next_step)
        else:
            remark = _remark(TYPO, Safety.SAFE, f"{old} is a typo of {new}{self._proof(meant)}.")
        return Verdict(remark, meant.api_version, meant.kind)

    def _doubt(self, meant: Candidate) -> tuple[str, str]:
        """Why a repair is unsafe, and what would settle it."""
        from kubefix.catalog.typos import is_listed

        route = self.router.route(meant.api_version, meant.kind)
        if is_listed(self.names, meant) or (route and route.destination):
            return meant.doubt, "Check which name you mean."
        if absence := self.absence(meant.api_version, meant.kind):
            return absence.message, f"Check which name you mean. {absence.next_step}"
        source = self._provision(meant.resource.group, meant.kind)
        unknown = "kubefix does not know that the cluster serves it."
        return f"{source} {unknown}".strip(), "Pass --cluster or --kinds FILE to confirm it."

    def _proof(self, meant: Candidate) -> str:
        if self.names.is_built_in(meant.resource):
            return ""
        listing = self.catalog.lists_kind(meant.resource.group, meant.kind).listing
        return f", which {listing.origin} lists" if listing and listing.find(meant.resource.group, meant.kind) else ""

    def absence(self, api_version: str, kind: str) -> Remark | None:
        """What the cluster lacks, where a source shows that it lacks something."""
        group = group_of(api_version)
        served, listing = self.catalog.answer(api_version, kind)
        if served is None:
            return self._missing_unless_aggregated(group, kind)
        is_custom = "." in group or group in self.catalog.built_in_groups
        if served or listing is None or not (is_custom or self.names.with_kind(kind)):
            return None
        lacks = f"{listing.title} does not list {kind} in {api_version}"
        versions = ", ".join(self._listed_versions(group, kind))
        if group in self.catalog.built_in_groups:
            return _remark(UNSERVED, Safety.MANUAL, *self._built_in_absence(api_version, kind, lacks, versions))
        source = self._provision(group, kind)
        if versions or self.catalog.lists_kind(group, kind).value:
            message = f"{lacks}. Only that version is missing{f': it has {versions}' * bool(versions)}."
            next_step = "Install the release that serves this version, or write the object for one that is served."
        else:
            part = "API server" if has_nature(Nature.AGGREGATED, group, kind) else "CRD"
            message = f"{lacks}: its {part} is not installed."
            next_step = self._installation(group, kind)
        return _remark(UNSERVED, Safety.MANUAL, f"{message} {source}".strip(), next_step)

    def _built_in_absence(self, api_version: str, kind: str, lacks: str, versions: str) -> tuple[str, str]:
        message = f"{lacks}{f', only in {versions}' * bool(versions)}."
        api = self.catalog.api(api_version, kind)
        if api is None or api.project != KUBERNETES:
            return f"{message} No release of Kubernetes that kubefix knows has it.", "Check the apiVersion and kind."
        return message, f"It needs Kubernetes {api.introduced}, and in alpha or beta also the flag --runtime-config."

    def _missing_unless_aggregated(self, group: str, kind: str) -> Remark | None:
        """A list of CRDs cannot rule out that an aggregated API serves an unknown group."""
        listing = next((each for each in self.catalog.listings if each.extent is Extent.CRDS), None)
        if listing is None or "." not in group or group in self.names.groups:
            return None
        if has_nature(Nature.AGGREGATED, group, kind):
            return None
        message = f"{listing.title} lists no CRD for {kind} in {group}."
        if source := self._provision(group, kind):
            return _remark(UNSERVED, Safety.MANUAL, f"{message} {source}", self._installation(group, kind))
        next_step = (
            f"Install it, unless `kubectl api-resources --api-group={group}` shows that an aggregated API has it."
        )
        return _remark(UNSERVED, Safety.NOTE, message, next_step)

    def _listed_versions(self, group: str, kind: str) -> list[str]:
        found = filter(None, (listing.find(group, kind) for listing in self.catalog.listings))
        return sorted({join_api_version(group, version) for resource in found for version in resource.versions})

    def _provision(self, group: str, kind: str) -> str:
        """A sentence on who provides a kind, if that is known."""
        project, defined = self.names.provider(group, kind), self.names.local.find(group, kind)
        sentences = [f"The project {project} provides it."] if project else []
        return " ".join(sentences + [f"{crd.provider} defines it." for crd in defined[:1]])

    def _installation(self, group: str, kind: str) -> str:
        if self.names.local.find(group, kind):
            return "Apply the CRD first, and wait until it is established."
        return f"Install {self.names.provider(group, kind) or 'the project that provides it'} first."


def _remark(rule: str, safety: Safety, message: str, next_step: str = "") -> Remark:
    return Remark(rule, safety, message, next_step, severity=Severity.REMOVED)
