"""What the target serves."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, Release, parse_release
from kubefix.errors import UsageError, did_you_mean

OLDEST = Release(1, 8)


@dataclass(frozen=True)
class Catalog:
    apis: dict[tuple[str, str], Api]  # by apiVersion and kind
    newest: Release  # later dates in the table are projections
    targets: dict[str, Release] = field(default_factory=dict)  # by project
    current: Release | None = None

    @property
    def target(self) -> Release:
        return self.targets[KUBERNETES]

    def api(self, api_version: str, kind: str) -> Api | None:
        return self.apis.get((api_version, kind))

    def serves(self, api_version: str, kind: str) -> bool | None:
        """None where nothing tells."""
        api = self.api(api_version, kind)
        if api is None or api.project not in self.targets:
            return None
        return api.is_served(self.targets[api.project])

    def serves_today(self, api_version: str, kind: str) -> bool:
        """False only for a built-in API that `--current` lacks."""
        api = self.api(api_version, kind)
        return api is None or api.project != KUBERNETES or self.current is None or api.is_served(self.current)

    def at(self, target: Release) -> Catalog:
        """The catalog for a document that is meant for another release."""
        return replace(self, targets={**self.targets, KUBERNETES: target}, current=None)

    def describe(self) -> str:
        add_ons = {project: release for project, release in self.targets.items() if project != KUBERNETES}
        named = [f"{project} {release}" for project, release in sorted(add_ons.items()) if release != LATEST]
        latest = [project for project, release in sorted(add_ons.items()) if release == LATEST]
        rest = [f"{project} latest" for project in latest] if len(latest) <= 3 else ["latest add-ons"]
        return ", ".join([f"Kubernetes {self.target}", *named, *rest])


def build_catalog(apis: Iterable[Api], newest: Release, targets: Iterable[str], current: str | None) -> Catalog:
    """A catalog for the values of `--target` and `--current`."""
    table = {(api.api_version, api.kind): api for api in apis}
    projects = {api.project for api in table.values()}
    furthest = max(api.removed or newest for api in table.values() if api.project == KUBERNETES)
    chosen: dict[str, Release] = {}
    everything: dict[str, Release] = {KUBERNETES: newest}
    for target in targets:
        project, _, version = target.rpartition("=")
        project = project.strip().lower() or KUBERNETES
        if target == "latest":
            everything = {**dict.fromkeys(projects, LATEST), KUBERNETES: newest}
        elif project == KUBERNETES:
            chosen[project] = _kubernetes_release("--target", version, newest, furthest)
        elif project not in projects:
            raise UsageError(f"--target {target}: no rule pack is named {project!r}.{did_you_mean(project, projects)}")
        elif release := parse_release(version):
            chosen[project] = release
        else:
            raise UsageError(f"--target {target}: {version!r} is not a release such as 2.10, or latest.")
    today = _kubernetes_release("--current", current, newest, furthest) if current else None
    catalog = Catalog(table, newest, everything | chosen, today)
    if today and today > catalog.target:
        raise UsageError(f"--current {today} is newer than the target, {catalog.target}. kubefix never downgrades.")
    return catalog


def _kubernetes_release(option: str, text: str, newest: Release, furthest: Release) -> Release:
    release = newest if text == "latest" else parse_release(text)
    if release is None or not OLDEST <= release <= furthest:
        add_on = " For an add-on, write NAME=VERSION." if option == "--target" else ""
        raise UsageError(f"{option} {text}: give a Kubernetes release from {OLDEST} to {newest}.{add_on}")
    return release
