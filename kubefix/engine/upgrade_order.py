"""Says in which order to upgrade an add-on and to fix its objects."""

from kubefix.catalog.apis import LATEST, Api, Release
from kubefix.catalog.catalog import Catalog


def running(catalog: Catalog, project: str) -> str:
    """A clause on what runs today, and what says so."""
    if found := catalog.found(project):
        return f"{found.path}:{found.line} gives {project} {found.words}"
    return f"--current is {project}={catalog.today(project)}"


def order_of_steps(old: Api, successors: list[Api], today: Release | None) -> str:
    """`successors` has the best first. A step between may be needed, where no release serves the old and the best."""
    project, best, end = old.project, successors[0], old.removed or LATEST
    bridge = next((new for new in successors if (new.introduced or Release(0, 0)) < end), None)
    if bridge is None:
        return (
            f"No release of {project} serves both. Upgrade to {best.introduced or 'a later one'} and fix the objects "
            f"in one change: run kubefix again with --current {project}={best.introduced or 'latest'}."
        )
    if today and bridge is not best and bridge.is_served(today):
        return (
            f"Go by way of {bridge.api_version}, which {project} {today} serves: run kubefix with "
            f"--target {project}={today}, apply that, upgrade to {best.introduced}, and run kubefix again."
        )
    both = "both" if bridge is best else f"both {old.api_version} and {bridge.api_version}"
    last = f"to {end.major}.{end.minor - 1}" if end.minor else f"to before {end}"
    span = "or later" if end == LATEST else "" if last == f"to {bridge.introduced}" else last
    releases = f"{project} {bridge.introduced} {span}".strip()
    return f"{releases} serves {both}. Upgrade to that first, run kubefix again, and apply the result before you go on."
