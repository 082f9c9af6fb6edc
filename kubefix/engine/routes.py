"""Decides, from names alone, whether an API must change and to what."""

from __future__ import annotations

from dataclasses import dataclass, replace

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, Release, group_of, version_of
from kubefix.catalog.catalog import Catalog
from kubefix.engine.chains import Chain, as_one_rule, chains
from kubefix.engine.crd_versions import version_change
from kubefix.engine.headlines import ask_for_target, new_object, outdated, too_new
from kubefix.engine.objects import LIST
from kubefix.engine.upgrade_order import order_of_steps, running
from kubefix.errors import UsageError, did_you_mean
from kubefix.findings import CRD_VERSION, OWN_RULES, UNSERVED, Remark, Safety, Severity
from kubefix.rulebook.model import Rule, Rulebook
from kubefix.settings import Settings

DEFAULT = "default"  # in --select: every rule that is not opt-in
_NOT_INSTALLED = Release(0, 0)


@dataclass(frozen=True)
class Route:
    """With a `destination` the object converts. Otherwise `remark` says all there is to say."""

    remark: Remark
    rule: Rule | None = None
    source: str = ""
    destination: str = ""
    kind: str = ""  # in the destination
    caveat: Remark | None = None
    held: Route | None = None  # the conversion that waits for a newer `--current`

    @property
    def sets_aside(self) -> bool:
        return self.rule is not None and self.rule.set_aside_for is not None


class Router:
    def __init__(self, book: Rulebook, catalog: Catalog, settings: Settings) -> None:
        self.book = book
        self.catalog = catalog
        self.settings = settings
        self._routes: dict[tuple[str, str], Route | None] = {}
        self._field_rules: dict[tuple[str, str], list[Rule]] = {}
        self._add_ons: dict[str, Release | None] = {}
        self._selected = frozenset(settings.select or (DEFAULT,))
        if given := (*settings.select, *settings.ignore, *settings.unsafe_rule):
            names = {DEFAULT, *OWN_RULES, *book.rules, *(rule.project for rule in book.rules.values())}
            for name in given:
                if name not in names:
                    raise UsageError(f"No rule or pack is named {name!r}.{did_you_mean(name, names)}")

    def is_on(self, rule: Rule | str) -> bool:
        """Whether `--select` and `--ignore` let a rule run. A string names one of kubefix's own findings."""
        names = {rule} if isinstance(rule, str) else {rule.id, rule.project}
        if not names.isdisjoint(self.settings.ignore):
            return False
        if isinstance(rule, str) or not rule.opt_in:
            return DEFAULT in self._selected or not names.isdisjoint(self._selected)
        # An opt-in conversion replaces objects that work, so its pack's name is not enough.
        return rule.id in self._selected or (rule.project in self._selected and not rule.sources)

    def releases(self, project: str) -> tuple[Release | None, Release | None]:
        """A project's release in the target and today. A pack without a version table goes by Kubernetes."""
        if project == KUBERNETES or project not in self.book.versioned:
            return self.catalog.target, self.catalog.current or self.catalog.target
        if project not in self._add_ons:
            self._add_ons[project] = self._add_on_release(project)
        today = self._add_ons[project]
        planned = self.catalog.target_of(project) if self.catalog.today(project) else self._planned(project)
        return max(filter(None, (today, planned)), default=None), today

    def route(self, api_version: str, kind: str) -> Route | None:
        """None for an API that is fine as it is, or of which nothing is known."""
        if (api_version, kind) not in self._routes:
            api = self.catalog.api(api_version, kind)
            route = self._from_crd(api_version, kind)
            self._routes[api_version, kind] = route or (self._find(api) if api else self._typed_list(api_version, kind))
        return self._routes[api_version, kind]

    def routes_for(self, kind: str, group: str | None, version: str | None) -> list[Route]:
        """The conversions of a kind that start in this group and version. None matches any."""
        sources = dict.fromkeys(api.api_version for api in self.book.apis if api.kind == kind)
        matching = (name for name in sources if group in (None, group_of(name)) and version in (None, version_of(name)))
        return [route for source in matching if (route := self.route(source, kind)) and route.destination]

    def field_rules(self, api_version: str, kind: str) -> list[Rule]:
        """Those that are on. Only `--select` can turn on one that is opt-in."""
        if (api_version, kind) not in self._field_rules:
            rules = self.book.field_rules(group_of(api_version), kind, with_opt_in=bool(self.settings.select))
            self._field_rules[api_version, kind] = list(filter(self.is_on, rules))
        return self._field_rules[api_version, kind]

    def held_back(self, api_version: str, kind: str) -> str:
        """Why no fix may write this API yet. Empty unless it is newer than the release that runs today."""
        api, current = self.catalog.api(api_version, kind), self.catalog.current
        if api is None or self.catalog.serves_today(api_version, kind) or self._serves(api) is False:
            return ""
        is_built_in = api.project == KUBERNETES
        today = f"--current is {current}" if is_built_in else running(self.catalog, api.project)
        return (
            f"Held back: {api_version} needs {'Kubernetes' if is_built_in else api.project} {api.introduced}, and "
            f"{today}. Upgrade to {api.introduced} first, then run kubefix again."
        )

    def _from_crd(self, api_version: str, kind: str) -> Route | None:
        """A pack's rule comes first, and so does its silence if the user ignores it."""
        known = self.book.conversions(api_version, kind)
        is_spoken_for = DEFAULT in self._selected or any(
            self.is_on(rule) or {rule.id, rule.project} & {*self.settings.ignore} for rule in known
        )
        api = self.catalog.api(api_version, kind)
        if (known and is_spoken_for) or not self.is_on(CRD_VERSION) or (api and api.project in self.settings.ignore):
            return None
        change = version_change(self.catalog, api_version, kind)
        return change and Route(change.remark, change.rule, api_version, change.destination, kind)

    def is_tool(self, project: str) -> bool:
        """Whether no cluster can tell a project's release. To select its rules then asks for all of them."""
        return {api.use for api in self.book.apis if api.project == project} == {"config"}

    def _add_on_release(self, project: str) -> Release | None:
        """A cluster names no release, but runs at least the one that brought the newest API which it serves."""
        if today := self.catalog.today(project):
            return today
        answers = {api: self._is_listed(api) for api in self.book.apis if api.project == project}
        stated = self.catalog.targets.get(project)
        if not stated and self.is_tool(project):
            names = (name for name in self.settings.select if name in self.book.rules)
            return LATEST if project in (*self._selected, *(self.book.rules[name].project for name in names)) else None
        if stated and all(answer in (None, api.is_served(stated)) for api, answer in answers.items()):
            return stated
        served = [api.introduced or Release(0, 1) for api, answer in answers.items() if answer]
        return max(served, default=None if None in answers.values() else _NOT_INSTALLED)

    def _planned(self, project: str) -> Release | None:
        """The release of an add-on that the user names. `latest` yields to a cluster."""
        stated = self.catalog.targets.get(project)
        return None if project == KUBERNETES or stated == LATEST else stated

    def _serves(self, api: Api) -> bool | None:
        """What the planned release removes is gone, even if the cluster has it today."""
        planned = self._planned(api.project)
        return False if planned and api.is_removed(planned) else self._is_listed(api)

    def _is_listed(self, api: Api) -> bool | None:
        """Where no table and no cluster tells, a team's rule is taken at its word."""
        answer = self.catalog.serves(api.api_version, api.kind)
        return api.removed is None if answer is None and api in self.book.undated else answer

    def _rules_for(self, api: Api) -> list[Rule]:
        return [rule for rule in self.book.conversions(api.api_version, api.kind) if self.is_on(rule)]

    def _find(self, api: Api) -> Route | None:
        is_served = self._serves(api)
        stated = self.catalog.targets.get(api.project)
        if stated and api.introduced and stated < api.introduced and not is_served:
            return Route(too_new(api, stated)) if self.is_on(UNSERVED) else None
        today = None if stated or api.project == KUBERNETES else self.catalog.today(api.project)
        if today and api.introduced and today < api.introduced and not is_served:
            return self._ahead_of_today(api, api.introduced, today)
        release = self.releases(api.project)[0]
        is_due = is_served is False or api.is_outdated(release or LATEST)
        known, rules = self.book.conversions(api.api_version, api.kind), self._rules_for(api)
        if known and not rules:
            return self._offer(api, known) if is_due and release else None
        # An add-on's API is due as soon as its successor is served: a cluster does not tell what is deprecated.
        due_rules = [rule for rule in rules if is_due or rule.project != KUBERNETES]
        ways = [chain for rule in due_rules for chain in chains(self.catalog, self._rules_for, api, rule)]
        if served := [chain for chain in ways if self._serves(chain[-1].new)]:
            return self._conversion(api, served, ways)
        unknown = [chain[-1].new for chain in ways if self._serves(chain[-1].new) is None]
        if unknown or (is_served is None and api.removed):
            return self._undecided(api, (*unknown, api)[0].project, rules[0].id if rules else UNSERVED)
        if (is_due and (release or is_served is False)) or (rules and api in self.book.undated):
            return self._advice(api, rules) or self._stranded(api, rules, ways)
        return None

    def _ahead_of_today(self, api: Api, introduced: Release, today: Release) -> Route | None:
        """A range, or another cluster of the repository, may well have reached the release that brought the API."""
        found = self.catalog.found(api.project)
        if (found.newest if found else today) >= introduced or not self.is_on(UNSERVED):
            return None
        message = f"{api.api_version} came with {api.project} {introduced}, and {running(self.catalog, api.project)}."
        advice = f"Upgrade {api.project}, or pass --current {api.project}=VERSION if a later release runs."
        return Route(Remark(UNSERVED, Safety.MANUAL, message, advice, severity=Severity.REMOVED))

    def _conversion(self, api: Api, served: list[Chain], ways: list[Chain]) -> Route:
        ready = (chain for chain in served if self.catalog.serves_today(chain[-1].new.api_version, chain[-1].new.kind))
        if chain := next(ready, None):
            return self._along(api, chain)
        rule, _, oldest = served[-1][-1]
        advice, safety = self.held_back(oldest.api_version, oldest.kind), Safety.MANUAL
        if api.project == oldest.project != KUBERNETES:
            rule, today = served[-1][0].rule, self.catalog.today(api.project)
            steps = order_of_steps(api, [oldest, *(chain[-1].new for chain in ways)], today)
            advice = f"{advice.rpartition(' Upgrade to ')[0]} {steps}"
            safety = safety if api.is_outdated(self.releases(api.project)[0] or LATEST) else Safety.NOTE
        return Route(self._remark(api, rule.id, safety, advice), held=self._along(api, served[-1]))

    def _along(self, api: Api, chain: Chain) -> Route:
        rule, new = as_one_rule(chain), chain[-1].new
        name = new.api_version if new.kind == api.kind else f"{new.api_version} {new.kind}"
        needs = str(new.introduced or "") if new.project == KUBERNETES else ""
        remark = replace(self._remark(api, rule.id, Safety.SAFE, successor=name), needs=needs)
        # To the cluster, an add-on's new group or kind is another object.
        renamed = [
            old
            for by, old, new in chain
            if (group_of(old.api_version), old.kind) != (group_of(new.api_version), new.kind)
            and not by.same_object
            and by.project != KUBERNETES
        ]
        today = self.catalog.today(api.project) if renamed else None
        is_old_gone = all(self._is_listed(old) is False and not (today and old.is_served(today)) for old in renamed)
        caveat = new_object(rule.id, name, is_old_gone) if renamed else None
        return Route(remark, rule, api.api_version, new.api_version, new.kind, caveat)

    def _typed_list(self, api_version: str, kind: str) -> Route | None:
        """An `IngressList` goes where an `Ingress` goes. It is no object, so only its names change."""
        route = self.route(api_version, kind.removesuffix(LIST)) if kind.endswith(LIST) else None
        if route is None or route.rule is None or not route.destination:
            return Route(route.remark) if route and route.held else None
        return replace(route, rule=replace(route.rule, steps=(), complete=None), kind=route.kind + LIST, caveat=None)

    def _offer(self, api: Api, known: list[Rule]) -> Route | None:
        """Names an opt-in conversion that the user has neither selected nor ignored."""
        for rule in known:
            if rule.opt_in and self.is_on(replace(rule, opt_in=False)):
                advice = f"To convert it, pass --select {DEFAULT},{rule.id}."
                safety = Safety.MANUAL if self._serves(api) is False else Safety.NOTE
                return Route(self._remark(api, rule.id, safety, advice))
        return None

    def _undecided(self, api: Api, project: str, rule: str) -> Route:
        question = ask_for_target(project, rule)
        if self._serves(api) is False:
            advice = f"kubefix does not know whether its successor is served. {question.next_step}"
            return Route(self._remark(api, rule, Safety.MANUAL, advice))
        return Route(question)

    def _advice(self, api: Api, rules: list[Rule]) -> Route | None:
        is_gone = self._serves(api) is False
        horizon = self.catalog.newest if api.project == KUBERNETES else LATEST
        is_pressing = is_gone or api.is_removed(horizon) or api in self.book.undated
        for rule in rules:
            if not rule.destinations and (is_gone or not rule.set_aside_for):
                safety = Safety.MANUAL if is_pressing else Safety.NOTE
                return Route(self._remark(api, rule.id, safety, rule.advice), rule)
        return None

    def _stranded(self, api: Api, rules: list[Rule], ways: list[Chain]) -> Route | None:
        """An outdated API whose successor the target does not serve, or that has none."""
        if not rules and not (self.is_on(UNSERVED) and api.is_outdated(LATEST)):
            return None
        if api.project == KUBERNETES:
            advice = "The target serves no successor. Run kubefix again when you raise --target."
        elif self.releases(api.project)[1] == _NOT_INSTALLED:
            advice = f"The target serves no API of {api.project}. Install it, then run kubefix again."
        else:
            advice = f"The target serves no successor. Run kubefix again once it has a newer {api.project}."
            if successors := [chain[-1].new for chain in ways if chain[-1].new.introduced]:
                advice = f"The target serves no successor. {order_of_steps(api, successors, None)}"
        rule = rules[-1].id if rules else UNSERVED
        return Route(self._remark(api, rule, Safety.MANUAL if self._serves(api) is False else Safety.NOTE, advice))

    def _remark(self, api: Api, rule: str, safety: Safety, advice: str = "", successor: str = "") -> Remark:
        return outdated(api, self._serves(api) is False, rule, safety, advice, successor)
