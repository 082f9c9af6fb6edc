"""One cluster, what it serves today, and the engine that judges it for the target."""

import re
import shlex
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any

from kubefix.catalog.apis import KUBERNETES, group_of, join_api_version
from kubefix.catalog.catalog import build_catalog
from kubefix.catalog.connection import Connection, StatusError, resource_path
from kubefix.catalog.discovery import connect, listing_of
from kubefix.catalog.listing import Extent, Listing, Resource
from kubefix.engine.engine import Engine
from kubefix.engine.routes import DEFAULT
from kubefix.findings import (
    APPLIED_API,
    HELM_RELEASE,
    REQUESTED_API,
    STORED_VERSION,
    TYPO,
    UNREADABLE,
    UNSERVED,
    Finding,
    Remark,
    Safety,
    Severity,
)
from kubefix.rulebook.load import load_rulebook
from kubefix.settings import Settings

CHECKS = frozenset((HELM_RELEASE, APPLIED_API, STORED_VERSION, REQUESTED_API))
_VERSION = re.compile(r"v(\d+)(?:(alpha|beta)(\d+))?")
CRDS = resource_path("apiextensions.k8s.io/v1", "customresourcedefinitions")


@dataclass
class LiveCluster:
    connection: Connection
    listing: Listing
    engine: Engine
    namespace: str | None  # the only one to read
    checks: frozenset[str]  # what --select and --ignore leave of `CHECKS`
    given: Settings  # as the user gave them

    @classmethod
    def open(cls, settings: Settings, namespace: str | None) -> "LiveCluster":
        book = load_rulebook(settings.rules)
        connection = connect(settings.kubeconfig, settings.context)
        listing = listing_of(connection)
        if namespace:
            _require_namespace(connection, namespace)
        catalog = build_catalog(book.apis, book.newest, settings.target, (), [listing])
        if listing.release and catalog.target < listing.release:  # a scheduled check outlives the upgrade
            catalog = catalog.at(listing.release)
        # A cluster once took these objects, so no name is mistyped. And Helm compares its record with the next chart:
        # a field that was edited in the record alone would never reach the live object.
        ignored = (*settings.ignore, TYPO, *(rule.id for rule in book.rules.values() if not rule.sources))
        selected = tuple(name for name in settings.select if name not in CHECKS)
        checks = CHECKS if DEFAULT in selected else CHECKS.intersection(settings.select) or CHECKS
        engine = Engine(book, catalog, replace(settings, select=selected, ignore=ignored))
        return cls(connection, listing, engine, namespace, checks.difference(ignored), settings)

    def inside(self, namespace: str) -> "LiveCluster":
        """For the objects of a release, which are in its namespace unless they name another."""
        catalog = replace(self.engine.catalog, listings=(replace(self.listing, namespace=namespace),))
        return replace(self, engine=Engine(self.engine.book, catalog, self.engine.settings))

    def command(self, *words: str, options: tuple[str, ...] = ()) -> str:
        """A command to suggest. It goes to this same cluster, and repeats those of the `options` that were given."""
        for name in ("context", "kubeconfig", *options):
            value, flag = getattr(self.given, name), f"--{name.replace('_', '-')}"
            values = filter(None, value if isinstance(value, tuple) else [value])
            words += tuple(flag if each is True else f"{flag}={each}" for each in values)
        return shlex.join(words)

    def is_selected(self, project: str) -> bool:
        """For what no rule speaks of."""
        settings = self.engine.settings
        return project not in settings.ignore and not {DEFAULT, project}.isdisjoint(settings.select or (DEFAULT,))

    def serves(self, api_version: str, kind: str) -> bool | None:
        """Today, whatever the target. None where discovery failed."""
        return self.listing.serves(api_version, kind, Extent.ALL)

    def remark(self, api_version: str, kind: str) -> Remark | None:
        """What is wrong with an API on the target, or today. None for one that is fine, or whose rule is off."""
        if verdict := self.engine.naming.verdict(api_version, kind):
            return verdict.remark
        if route := self.engine.router.route(api_version, kind):
            return route.remark
        is_on, rules = self.engine.router.is_on, self.engine.book.conversions(api_version, kind)
        if self.serves(api_version, kind) is False and (all(map(is_on, rules)) if rules else is_on(UNSERVED)):
            message = f"The cluster does not list {kind} in {api_version}."
            return Remark(UNSERVED, Safety.MANUAL, message, severity=Severity.REMOVED)
        return None

    def homes(self, api_version: str, kind: str) -> list[tuple[str, str]]:
        """The groups and kinds under which a cluster may keep an object that was written through an API."""
        homes = [(group_of(api_version), kind)]
        for rule in self.engine.book.conversions(api_version, kind):
            if rule.same_object or rule.project == KUBERNETES:
                homes += ((group_of(each), rule.new_kind or kind) for each in rule.destinations)
        return homes

    def home(self, api_version: str, kind: str) -> Resource | None:
        """Where this cluster keeps it. Of two groups that serve one object, the newer."""
        return next(filter(None, (self.listing.find(*home) for home in reversed(self.homes(api_version, kind)))), None)


def _require_namespace(connection: Connection, name: str) -> None:
    """Lists in a mistyped one are empty, which would pass for clean."""
    try:
        connection.get(resource_path("v1", "namespaces", name=name))
    except StatusError as error:
        if not error.is_forbidden:
            raise (
                connection.failure(f"has no namespace {name!r}") if error.status == HTTPStatus.NOT_FOUND else error
            ) from None


def preferred_version(resource: Resource) -> str:
    """In the order of Kubernetes: stable before beta before alpha, and then the highest."""

    def rank(version: str) -> tuple[int, ...]:
        match = _VERSION.fullmatch(version)
        return (("alpha", "beta", None).index(match[2]), int(match[1]), int(match[3] or 0)) if match else ()

    return join_api_version(resource.group, max(sorted(resource.versions), key=rank))


def found(path: str, remark: Remark, line: int = 1, **place: Any) -> Finding:
    """`place` says where in the cluster it is, for programs."""
    return Finding(
        path,
        line,
        1,
        remark.rule,
        remark.safety,
        remark.message,
        remark.next_step,
        remark.severity,
        remark.fixed,
        remark.subject,
        remark.breaks_in,
        in_cluster=tuple(place.items()) or (("namespace", None),),
    )


def unread(path: str, what: str, cause: str, next_step: str, **place: Any) -> Finding:
    """It counts as removed, since what was not read is never clean."""
    message = f"{what} cannot be read: {cause}."
    return found(path, Remark(UNREADABLE, Safety.MANUAL, message, next_step, severity=Severity.REMOVED), **place)


def refused(path: str, what: str, error: StatusError, right: str, **place: Any) -> Finding:
    next_step = f"Grant {right}." if error.is_forbidden else "Run kubefix again."
    return unread(path, what, error.cause, next_step, **place)
