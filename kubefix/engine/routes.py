"""Decides, from names alone, whether an API must change and to what."""

from __future__ import annotations

from dataclasses import dataclass

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, Release, group_of
from kubefix.catalog.catalog import Catalog
from kubefix.errors import UsageError, did_you_mean
from kubefix.findings import OWN_RULES, UNSERVED, Remark, Safety, Severity
from kubefix.rulebook.model import Rule, Rulebook
from kubefix.settings import Settings

DEFAULT = "default"  # in --select: every rule that is not opt-in


@dataclass(frozen=True)
class Route:
    """With a `destination` the object converts. Otherwise `remark` says all there is to say."""

    remark: Remark
    rule: Rule | None = None
    source: str = ""
    destination: str = ""
    kind: str = ""  # in the destination
    caveat: Remark | None = None

    @property
    def sets_aside(self) -> bool:
        return self.rule is not None and self.rule.set_aside_for is not None


class Router:
    def __init__(self, book: Rulebook, catalog: Catalog, settings: Settings) -> None:
        self.book = book
        self.catalog = catalog
        self.settings = settings
        self._routes: dict[tuple[str, str], Route | None] = {}
        self._versioned = {api.project for api in book.apis}
        names = {DEFAULT, *OWN_RULES, *book.rules, *(rule.project for rule in book.rules.values())}
        for name in (*settings.select, *settings.ignore, *settings.unsafe_rule):
            if name not in names:
                raise UsageError(f"No rule or pack is named {name!r}.{did_you_mean(name, names)}")

    def is_on(self, rule: Rule | str) -> bool:
        """Whether `--select` and `--ignore` let a rule run. A string names one of kubefix's own findings."""
        names = {rule} if isinstance(rule, str) else {rule.id, rule.project}
        selected = set(self.settings.select or (DEFAULT,))
        if names & set(self.settings.ignore):
            return False
        if isinstance(rule, str) or not rule.opt_in:
            return bool(selected & (names | {DEFAULT}))
        # Naming a pack turns on its opt-in rules only if it has no others.
        is_pack_optional = all(other.opt_in for other in self.book.rules.values() if other.project == rule.project)
        return rule.id in selected or (rule.project in selected and is_pack_optional)

    def releases(self, project: str) -> tuple[Release | None, Release | None]:
        """A project's release in the target and today. A pack without a version table goes by Kubernetes."""
        if project != KUBERNETES and project in self._versioned:
            return self.catalog.targets.get(project), self.catalog.targets.get(project)
        return self.catalog.target, self.catalog.current or self.catalog.target

    def route(self, api_version: str, kind: str) -> Route | None:
        """None for an API that is fine as it is, or of which nothing is known."""
        if (api_version, kind) not in self._routes:
            self._routes[api_version, kind] = self._find(api_version, kind)
        return self._routes[api_version, kind]

    def _find(self, api_version: str, kind: str) -> Route | None:
        api = self.catalog.api(api_version, kind)
        if api is None:
            return None
        known = self.book.conversions(api_version, kind)
        rules = [rule for rule in known if self.is_on(rule)]
        release = self.catalog.targets.get(api.project)
        is_served = self.catalog.serves(api_version, kind)
        if release and api.introduced and release < api.introduced:
            return self._too_new(api, release)
        is_due = is_served is False or api.is_outdated(release or LATEST)
        if not is_due or (known and not rules):
            return None
        for rule in rules:
            if route := self._conversion(api, rule):
                return route
        if is_served is None and release is None and rules:
            return Route(self._ask_for_target(api, rules[0]))
        for rule in rules:
            if not rule.destinations and (is_served is False or not rule.set_aside_for):
                is_news = is_served is False or (api.removed is not None and api.removed <= self._horizon(api))
                return Route(self._remark(api, rule.id, Safety.MANUAL if is_news else Safety.NOTE, rule.advice), rule)
        return self._stranded(api, rules)

    def _horizon(self, api: Api) -> Release:
        return self.catalog.newest if api.project == KUBERNETES else LATEST

    def _conversion(self, api: Api, rule: Rule) -> Route | None:
        kind = rule.new_kind or api.kind
        newer = rule.destinations
        if api.api_version in newer and kind == api.kind:
            newer = newer[: newer.index(api.api_version)]
        served = [destination for destination in newer if self.catalog.serves(destination, kind)]
        if not served:
            return None
        destination = next((each for each in served if self.catalog.serves_today(each, kind)), None)
        successor = self.catalog.api(destination or served[-1], kind)
        since = successor.introduced if successor and successor.project == KUBERNETES else None
        if destination is None:
            advice = (
                f"Held back: {served[-1]} needs Kubernetes {since}, and --current is {self.catalog.current}. "
                f"Upgrade to {since} first, then run kubefix again."
            )
            return Route(self._remark(api, rule.id, Safety.MANUAL, advice))
        name = destination if kind == api.kind else f"{destination} {kind}"
        remark = self._remark(api, rule.id, Safety.SAFE, successor=name, needs=str(since or ""))
        return Route(remark, rule, api.api_version, destination, kind, self._new_object(api, rule, destination))

    def _new_object(self, api: Api, rule: Rule, destination: str) -> Remark | None:
        """An add-on's new group or kind is another object to the cluster."""
        is_renamed = group_of(destination) != group_of(api.api_version) or rule.new_kind not in ("", api.kind)
        if api.project == KUBERNETES or rule.same_object or not is_renamed:
            return None
        return Remark(
            rule.id,
            Safety.NOTE if self.catalog.serves(api.api_version, api.kind) is False else Safety.UNSAFE,
            f"In {destination} this is a new object to the cluster: Helm or a pruning controller deletes the old "
            "one, and plain `kubectl apply` leaves it behind.",
            "Check that the new object works, then make sure that the old one is gone.",
        )

    def _too_new(self, api: Api, release: Release) -> Route | None:
        message = f"{api.api_version} came with {_title(api)} {api.introduced}, and the target is {release}."
        advice = "Raise --target, or write the object for the older API by hand. kubefix never downgrades."
        remark = Remark(UNSERVED, Safety.MANUAL, message, advice, severity=Severity.REMOVED)
        return Route(remark) if self.is_on(UNSERVED) else None

    def _stranded(self, api: Api, rules: list[Rule]) -> Route | None:
        """An outdated API whose successor the target does not serve, or that has none."""
        if not rules and not self.is_on(UNSERVED):
            return None
        is_served = self.catalog.serves(api.api_version, api.kind)
        advice = "The target serves no successor. Run kubefix again when you raise --target."
        rule = rules[-1].id if rules else UNSERVED
        return Route(self._remark(api, rule, Safety.NOTE if is_served else Safety.MANUAL, advice))

    def _ask_for_target(self, api: Api, rule: Rule) -> Remark:
        return Remark(
            rule.id,
            Safety.NOTE,
            f"This uses an old API of {api.project}, and kubefix does not know which release you run.",
            f"Pass --target {api.project}=VERSION, --target latest, --kinds FILE or --cluster.",
            once=True,
        )

    def _remark(
        self, api: Api, rule: str, safety: Safety, advice: str = "", successor: str = "", needs: str = ""
    ) -> Remark:
        is_gone = self.catalog.serves(api.api_version, api.kind) is False
        is_built_in = api.project == KUBERNETES
        if is_gone:
            state = f"was removed in {_title(api)} {api.removed}" if api.removed else "is not served"
        elif api.removed:
            state = f"is deprecated, and is removed in {_title(api)} {api.removed}"
        else:
            state = "is deprecated"
        replaced = f"; {successor} replaces it" if successor else ""
        return Remark(
            rule,
            safety,
            f"{api.api_version} {state}{replaced}.",
            advice,
            severity=Severity.REMOVED if is_gone else Severity.DEPRECATED,
            breaks_in=str(api.removed) if is_built_in and api.removed else "",
            needs=needs,
        )


def _title(api: Api) -> str:
    return "Kubernetes" if api.project == KUBERNETES else api.project
