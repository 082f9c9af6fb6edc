"""Proposes the routes, and reports on each Ingress and on all of them."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Safety
from kubefix.hosts.ingress_nginx.files import RouteFiles
from kubefix.hosts.ingress_nginx.gateways import Gateways
from kubefix.hosts.ingress_nginx.model import NoRoute
from kubefix.hosts.ingress_nginx.planner import Routed, RoutePlanner
from kubefix.hosts.ingress_nginx.read import read_objects
from kubefix.hosts.ingress_nginx.templates import names_nginx, template_remarks
from kubefix.plan.inventory import IngressInventory
from kubefix.plan.model import Proposal
from kubefix.workspace.workspace import Workspace, absolute


def propose(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    objects, given = read_objects(engine, workspace), {absolute(path): path for path in files}
    known = objects.by_kind
    near = [each for each in known["Gateway"] if absolute(each.path) in given and not engine.settings.gateway]
    gateways = Gateways(near or known["Gateway"], known["Namespace"], known["ReferenceGrant"], engine.settings.gateway)
    planner, writer = RoutePlanner(engine, objects, gateways), RouteFiles(engine, workspace, given)
    results = planner.results()
    mains = {
        canary: each for each, it in results.items() if isinstance(it, Routed) for canary in it.translation.canaries
    }
    findings: list[Finding] = []
    causes: list[tuple[str, ...]] = []  # for each Ingress
    for ingress in objects.ingresses:
        if absolute(ingress.path) not in given or ingress.document in objects.excused:
            continue
        result = results.get(ingress) or NoRoute("No Ingress with this canary's host and path gets a route.", "canary")
        said: list[Finding] = []
        try:
            if ingress in mains:
                said = [
                    writer.finding(
                        ingress, Safety.NOTE, f"This canary is part of the route for Ingress/{mains[ingress].name}."
                    )
                ]
            elif isinstance(result, NoRoute):
                raise result
            else:
                said = writer.add(ingress, result)
            causes.append(())
        except NoRoute as error:
            if route := planner.existing(ingress):
                step = "Check that the route, or a policy for it, does the same."
                said = [writer.finding(ingress, Safety.NOTE, f"{route.path.name} has a route for it. {error}", step)]
            else:
                said = [writer.finding(ingress, Safety.MANUAL, f"It gets no route. {error}", error.next_step)]
            causes.append(() if route else error.causes)
        findings += said
    reported = []
    for path in (path for path in objects.templates if absolute(path) in given):
        charts = (each.parent for each in absolute(path).parents if each.name == "templates")
        is_nginx = any(names_nginx(workspace.text(chart / "values.yaml")) for chart in charts)
        source = workspace.read(path)
        remarks = template_remarks(source.text, is_nginx, values_only=objects.templates[path])
        reported += [(source.finding(remark), names) for remark, names in remarks]
    findings += (finding for finding, _ in reported)
    inventory = IngressInventory(
        ingresses=len(causes),
        convert=causes.count(()),
        blocked_by=dict(Counter(cause for each in causes for cause in dict.fromkeys(each))),
        in_charts=len(reported),
        charts_blocked_by=dict(Counter(name for _, names in reported for name in names)),
    )
    return Proposal(findings, writer.changes(), inventory=inventory if causes or reported else None)
