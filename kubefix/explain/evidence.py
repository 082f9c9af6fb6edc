"""What the tables know of a failure's API, in sentences."""

from kubefix.catalog.apis import KUBERNETES
from kubefix.explain.case import Case


def history(case: Case) -> tuple[str, ...]:
    """A sentence on when the API went, if it did."""
    api = case.engine.catalog.api(case.api_version, case.kind)
    if api is None or not (api.removed or api.deprecated):
        return ()
    project = "Kubernetes" if api.project == KUBERNETES else api.project
    rules = case.engine.book.conversions(case.api_version, case.kind)
    route = case.engine.router.route(case.api_version, case.kind)
    pairs = ((name, rule.new_kind or case.kind) for rule in rules for name in rule.destinations)
    homes = (name for name, kind in pairs if case.engine.catalog.api(name, kind))
    successor = (route and route.destination) or next(homes, "")
    fate = f"removed it in {api.removed}" if api.removed else f"deprecated it in {api.deprecated}"
    sequel = f"{successor} replaces it" if successor else "kubefix has no conversion for it"
    if route and route.sets_aside:
        sequel = "it has no successor"
    return (f"{case.kind} in {case.api_version}: {project} {fate}, and {sequel}.",)


def provenance(case: Case) -> tuple[str, ...]:
    project = case.engine.naming.names.provider(case.group, case.kind)
    if project and case.engine.naming.names.find(case.group, case.kind):
        return (f"The name is right: the project {project} provides {case.kind} in {case.group}.",)
    return (f"The group {case.group} belongs to the project {project}.",) if project else ()
