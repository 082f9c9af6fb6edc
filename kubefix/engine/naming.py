"""The findings about a name itself: that it is mistyped, or that the cluster does not serve it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kubefix.catalog.apis import KUBERNETES, group_of, version_of
from kubefix.catalog.crds import Malformed
from kubefix.catalog.local import LocalCrds
from kubefix.catalog.names import Names
from kubefix.engine.absence import absence, provision, unknown_version
from kubefix.engine.objects import LIST
from kubefix.engine.routes import Route, Router
from kubefix.findings import TYPO, UNSERVED, Remark, Safety, Severity
from kubefix.rulebook.model import Rule
from kubefix.rulebook.steps import Convert, Step
from kubefix.tree.nodes import SPREAD, Mapping, Node, Opaque, text_at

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
    if any(_is_incomplete(node.get(key)) for key in ("apiVersion", "kind")):
        return False
    if any(text_at(node, "metadata", "annotations", key) not in (None, "false") for key in _FOR_TOOLS):
        return False
    if (text_at(node, "kind") or "").endswith(LIST) and node.entry("items"):
        return False
    is_clear = verdict.remark.safety is Safety.SAFE and "/" in (text_at(node, "apiVersion") or "")
    return is_clear or any(node.entry(key) for key in ("metadata", SPREAD))


def route_from_typo(api_version: str, kind: str, typo: Verdict, onward: Route | None) -> Route:
    """Lets the patches and targets that repeat a mistyped name follow its repair. `onward` is the new name's route."""
    if onward and onward.sets_aside:
        return onward
    if onward is None or onward.rule is None or not onward.destination:
        rule = Rule(typo.remark.rule, KUBERNETES, typo.remark.message, (kind,))
        onward = Route(typo.remark, rule, typo.api_version, typo.api_version, typo.kind)
    else:
        rule = onward.rule
    steps = (Step(Convert(onward.source, onward.destination), rule.steps),) if rule.steps else ()
    rule = replace(rule, kinds=(kind,), new_kind=onward.kind if onward.kind != kind else "", steps=steps)
    return replace(onward, rule=rule, source=api_version)


def _is_incomplete(value: Node | None) -> bool:
    """An expression whose default lacks a part, as `{{ .Values.group }}/v1` does until the value is set."""
    if not isinstance(value, Opaque):
        return False
    sample, text = text_at(value) or "", value.text.strip("\"'")
    adds_nothing = text != sample and (text.startswith(sample) or text.endswith(sample))
    return adds_nothing or "" in re.split("[./]", sample)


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
        if not self.router.is_on(UNSERVED):
            return None
        remark = self.absence(api_version, kind) or unknown_version(self.names, api_version, kind)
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
            return Verdict(_remark(Safety.MANUAL, message, "Write the one that you mean."))
        meant = candidates[0]
        changes = [(api_version, meant.api_version), (kind, meant.kind)]
        old, new = (" ".join(words) for words in zip(*(pair for pair in changes if pair[0] != pair[1]), strict=True))
        doubt, next_step = self._doubt(meant)
        if doubt:
            remark = _remark(Safety.UNSAFE, f"{old} looks like a typo of {new}. {doubt}", next_step)
        else:
            remark = _remark(Safety.SAFE, f"{old} is a typo of {new}{self._proof(meant)}.")
        route = self.router.route(meant.api_version, meant.kind)
        if route and (route.destination or route.remark.is_left):  # the route decides what is written, and when
            return Verdict(remark, meant.api_version, meant.kind)
        if advice := self.router.held_back(meant.api_version, meant.kind):
            return Verdict(replace(remark, safety=Safety.MANUAL, next_step=advice))
        needs = self.catalog.first_release(meant.api_version, meant.kind)
        return Verdict(replace(remark, needs=needs), meant.api_version, meant.kind)

    def _doubt(self, meant: Candidate) -> tuple[str, str]:
        """Why a repair is unsafe, and what would settle it."""
        from kubefix.catalog.typos import is_listed

        route = self.router.route(meant.api_version, meant.kind)
        if is_listed(self.names, meant) or (route and route.destination):
            return meant.doubt, "Check which name you mean."
        if missing := self.absence(meant.api_version, meant.kind):
            return missing.message, f"Check which name you mean. {missing.next_step}"
        source = provision(self.names, meant.resource.group, meant.kind)
        unknown = "kubefix does not know that the cluster serves it."
        return f"{source} {unknown}".strip(), "Pass --cluster or --kinds FILE to confirm it."

    def held_to_schema(self, verdict: Verdict, node: Mapping, is_patch: bool) -> Remark:
        """A body that does not fit the name that seems meant is a sign that another is."""
        remark, group, version = verdict.remark, group_of(verdict.api_version), version_of(verdict.api_version)
        sources = self.catalog.definitions(group, verdict.kind) if remark.safety is Safety.SAFE else []
        for crd in sources[0] if sources else ():
            from kubefix.catalog.schemas import misfits, schema_of, stored

            with suppress(Malformed):
                if (schema := schema_of(crd, version)) and (misfit := misfits(stored(node, schema, is_patch))):
                    message = f"{remark.message} But the body does not fit its CRD: {misfit}."
                    return replace(
                        remark, safety=Safety.UNSAFE, message=message, next_step="Check which name you mean."
                    )
        return remark

    def _proof(self, meant: Candidate) -> str:
        if meant.resource.is_built_in:
            return ""
        listing = self.catalog.lists_kind(meant.resource.group, meant.kind).listing
        return f", which {listing.origin} lists" if listing and listing.find(meant.resource.group, meant.kind) else ""

    def absence(self, api_version: str, kind: str) -> Remark | None:
        return absence(self.router, self.names, api_version, kind)


def _remark(safety: Safety, message: str, next_step: str = "") -> Remark:
    return Remark(TYPO, safety, message, next_step, severity=Severity.REMOVED)
