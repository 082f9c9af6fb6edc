"""Asks a live cluster what it serves."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from threading import Semaphore, Thread
from typing import Any, TypeVar

from kubefix.catalog.apis import group_of, join_api_version, parse_release, version_of
from kubefix.catalog.connection import PARALLEL_REQUESTS, Connection
from kubefix.catalog.kubeconfig import choose_context
from kubefix.catalog.listing import LIVE, Extent, Listing, Resource, merged

PATIENCE = 6.0  # seconds for credentials, again for the lists of groups, and again for each group
_AGGREGATED = ",".join(
    f"application/json;g=apidiscovery.k8s.io;v={version};as=APIGroupDiscoveryList" for version in ("v2", "v2beta1")
)
Found = dict[str, list[tuple[str, str]] | None]  # kinds and plurals by apiVersion; None where discovery failed
T = TypeVar("T")


def connect(kubeconfig: Path | None, context: str | None) -> Connection:
    return Connection(choose_context(kubeconfig, context), PATIENCE)


def discover(kubeconfig: Path | None, context: str | None) -> Listing:
    return listing_of(connect(kubeconfig, context))


def listing_of(connection: Connection) -> Listing:
    try:
        _await(connection, [pages := _started(partial(_front_pages, connection))], PATIENCE)
        version, core, groups = pages.result(0)
        found = _aggregated(core) | _aggregated(groups) | _one_by_one(connection, _api_versions(core, groups))
    except TimeoutError:
        raise connection.failure(f"did not answer within {PATIENCE:.0f} seconds") from None
    except (KeyError, TypeError, AttributeError):
        found = {}
    if not found.get("v1"):
        raise connection.failure("does not list its APIs as Kubernetes does")
    resources = merged(
        Resource(group_of(api_version), kind, plural, frozenset([version_of(api_version)]))
        for api_version, names in found.items()
        for kind, plural in names or ()
    )
    failed = frozenset(api_version for api_version, names in found.items() if names is None)
    return Listing(LIVE, Extent.ALL, resources, True, failed=failed, server_version=version, connection=connection)


def _front_pages(connection: Connection) -> tuple[str, dict[str, Any], dict[str, Any]]:
    version = _server_version(connection.get("/version"))
    core, groups = (connection.get(path, f"{_AGGREGATED},application/json") for path in ("/api", "/apis"))
    return version, core, groups


def _server_version(info: dict[str, Any]) -> str:
    """A server that emulates an older release serves that one's APIs. Some builds leave gitVersion at v0.0.0."""
    built = str(info.get("gitVersion", ""))
    emulated = parse_release(f"{info.get('emulationMajor')}.{info.get('emulationMinor')}")
    release = parse_release(built)
    if release and release.major and emulated in (None, release):
        return built
    other = emulated or parse_release(f"{info.get('major')}.{info.get('minor')}")
    return f"v{other}" if other else ""


def _aggregated(page: dict[str, Any]) -> Found:
    found: Found = {}
    for group in page.get("items") or ():
        for version in group.get("versions") or ():
            resources = version.get("resources") or ()
            names = [(str(r["responseKind"]["kind"]), str(r["resource"])) for r in resources if r.get("responseKind")]
            api_version = join_api_version(group.get("metadata", {}).get("name", ""), version["version"])
            found[api_version] = None if version.get("freshness") == "Stale" else [name for name in names if name[0]]
    return found


def _api_versions(core: dict[str, Any], groups: dict[str, Any]) -> list[str]:
    """Those of a server without aggregated discovery."""
    named = (version["groupVersion"] for group in groups.get("groups") or () for version in group["versions"])
    return [*core.get("versions", ()), *named]


def _one_by_one(connection: Connection, api_versions: list[str]) -> Found:
    turns = Semaphore(PARALLEL_REQUESTS)

    def ask(api_version: str) -> list[tuple[str, str]]:
        with turns:
            page = connection.get(f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}")
        return [(str(r["kind"]), r["name"]) for r in page.get("resources") or () if "/" not in r["name"]]

    answers = {api_version: _started(partial(ask, api_version)) for api_version in api_versions}
    _await(connection, list(answers.values()), PATIENCE * (1 + len(answers) // (4 * PARALLEL_REQUESTS)))
    return {
        name: answer.result() if answer.done() and not answer.exception() else None for name, answer in answers.items()
    }


def _await(connection: Connection, answers: list[Future[T]], seconds: float) -> None:
    """The pauses that a busy server asks for do not count."""
    counted = connection.paused
    while wait(answers, seconds).not_done and connection.paused > counted:
        seconds, counted = connection.paused - counted, connection.paused


def _started(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread cannot keep the process from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
