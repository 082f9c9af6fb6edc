"""Says what a cluster lacks of an API whose name is right, and who provides it."""

from kubefix.catalog.apis import KUBERNETES, LATEST, group_of, join_api_version, version_of
from kubefix.catalog.known import Nature, has_nature
from kubefix.catalog.listing import Extent
from kubefix.catalog.names import Names
from kubefix.engine.routes import Router
from kubefix.findings import UNSERVED, Remark, Safety, Severity


def absence(router: Router, names: Names, api_version: str, kind: str) -> Remark | None:
    """None unless a source shows that something is missing."""
    catalog, group = names.catalog, group_of(api_version)
    served, listing = catalog.answer(api_version, kind)
    if served is None:
        return _missing_unless_aggregated(names, group, kind)
    is_for_clusters = "." in group or group in catalog.built_in_groups or names.with_kind(kind)
    if served or listing is None or not is_for_clusters:
        return None
    lacks = f"{listing.title} does not list {kind} in {api_version}"
    versions = ", ".join(_listed_versions(names, group, kind))
    if successor := listed_successor(router, api_version, kind):
        return _remark(
            f"{lacks}. That is an old API, and the cluster has {successor}, in versions that are not listed.",
            f"Pass --target {names.provider(group, kind)}=VERSION, a snapshot or --cluster.",
        )
    if group in catalog.built_in_groups:
        return _built_in_absence(names, api_version, kind, f"{lacks}{f', only in {versions}' * bool(versions)}.")
    if has_other_version(names, group, kind):
        return _remark(
            f"{lacks}. Only that version is missing{f': it has {versions}' * bool(versions)}. "
            + provision(names, group, kind),
            "Install the release that serves this version, or write the object for one that is served.",
        )
    part = "API server" if has_nature(Nature.AGGREGATED, group, kind) else "CRD"
    return _remark(
        f"{lacks}: its {part} is not installed. {provision(names, group, kind)}", _install(names, group, kind)
    )


def unknown_version(names: Names, api_version: str, kind: str) -> Remark | None:
    """For a kind whose versions a table has, in one that neither it, nor a cluster, nor a CRD in the files has."""
    catalog, group, version = names.catalog, group_of(api_version), version_of(api_version)
    resource = names.find(group, kind)
    if resource is None or version in resource.versions or catalog.serves(api_version, kind):
        return None
    apis = [api for api in catalog.apis.values() if (group_of(api.api_version), api.kind) == (group, kind)]
    if not apis or any(version in crd.versions for crd in names.local.find(group, kind)):
        return None
    project = apis[0].project
    release = catalog.targets.get(project, LATEST)
    usable = [api for api in apis if api.is_served(release)]
    lasting = [api for api in usable if not api.is_outdated(LATEST)]
    served = _listed_versions(names, group, kind) or sorted(api.api_version for api in lasting or usable)
    title = "Kubernetes" if project == KUBERNETES else project
    return _remark(
        f"No release of {title} that kubefix knows has {kind} in {api_version}. "
        f"Its versions are {', '.join(sorted(resource.versions))}.",
        f"Write the object for {' or '.join(served) or 'another API'}. "
        "If a newer release has this version, pass --cluster or --kinds FILE.",
    )


def listed_successor(router: Router, api_version: str, kind: str) -> str:
    """The group that a rule moves this API to, if a source lists the kind there without its versions."""
    for rule in router.book.conversions(api_version, kind):
        for destination in rule.destinations:
            group, new_kind = group_of(destination), rule.new_kind or kind
            if (
                router.catalog.serves(destination, new_kind) is None
                and router.catalog.lists_kind(group, new_kind).value
            ):
                return group
    return ""


def has_other_version(names: Names, group: str, kind: str) -> bool:
    is_listed = names.catalog.lists_kind(group, kind).value
    return bool(_listed_versions(names, group, kind)) if is_listed is None else is_listed


def provision(names: Names, group: str, kind: str) -> str:
    """Sentences on who provides a kind, as far as that is known."""
    project, defined = names.provider(group, kind), names.local.find(group, kind)
    sentences = [f"The project {project} provides it."] if project else []
    return " ".join(sentences + [f"{crd.provider} defines it." for crd in defined[:1]])


def _listed_versions(names: Names, group: str, kind: str) -> list[str]:
    listings = names.catalog.listings
    found = filter(None, (listing.find(group, kind) for listing in listings))
    exact = {join_api_version(group, version) for resource in found for version in resource.versions}
    of_group = (name for listing in listings for name in listing.api_versions if group_of(name) == group)
    return sorted(exact or set(of_group))


def _built_in_absence(names: Names, api_version: str, kind: str, message: str) -> Remark:
    api = names.catalog.api(api_version, kind)
    if api is None:
        return _remark(
            f"{message} No release of Kubernetes that kubefix knows has it.", "Check the apiVersion and kind."
        )
    if api.project != KUBERNETES:
        return _remark(f"{message} It is an old API of {api.project}.", f"Apply it to a cluster with {api.project}.")
    return _remark(message, f"It needs Kubernetes {api.introduced}, and in alpha or beta the flag --runtime-config.")


def _missing_unless_aggregated(names: Names, group: str, kind: str) -> Remark | None:
    """A list of CRDs cannot rule out that an aggregated API serves an unknown group."""
    listing = next((each for each in names.catalog.listings if each.extent is Extent.CRDS), None)
    if listing is None or "." not in group or group in names.groups or has_nature(Nature.AGGREGATED, group, kind):
        return None
    message = f"{listing.title} lists no CRD for {kind} in {group}."
    if source := provision(names, group, kind):
        return _remark(f"{message} {source}", _install(names, group, kind))
    next_step = f"Install it, unless `kubectl api-resources --api-group={group}` shows that an aggregated API has it."
    return _remark(message, next_step, Safety.NOTE)


def _install(names: Names, group: str, kind: str) -> str:
    project = names.provider(group, kind) or "the project that provides it"
    if names.local.find(group, kind):
        return "Apply the CRD first, and wait until it is established."
    if any(group in listing.groups for listing in names.catalog.listings):
        return f"The cluster has other kinds of {group}: install a release of {project} that has this one."
    return f"Install {project} first."


def _remark(message: str, next_step: str, safety: Safety = Safety.MANUAL) -> Remark:
    return Remark(UNSERVED, safety, message.strip(), next_step, severity=Severity.REMOVED)
