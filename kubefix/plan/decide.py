"""The one way from a host's proposal to the plan."""

from kubefix.engine.engine import Engine
from kubefix.findings import UNREADABLE, Finding, Safety
from kubefix.plan.consumers import Consumers
from kubefix.plan.guards import GUARDS
from kubefix.plan.model import Proposal, Unit, unreadable
from kubefix.plan.search.files import passed_over
from kubefix.workspace.source import Unreadable
from kubefix.workspace.workspace import Workspace


def decide(engine: Engine, workspace: Workspace, consumers: Consumers, unit: Unit) -> Proposal:
    """Has the host propose until no guard objects. A file that one protects holds back what depends on it."""
    is_follow_up = workspace.changes is not None  # its unit is the whole run, which has been searched
    workspace, searched = workspace.trial(() if is_follow_up else unit.files), unit.files
    proposal = _propose(engine, workspace, unit)
    if any(finding.safety is not Safety.NOTE for finding in proposal.findings):
        aware = consumers.engine_for(engine, unit.files)
        engine, proposal = (aware, _propose(aware, workspace, unit)) if aware else (engine, proposal)
    held: list[Finding] = []
    while objections := dict(each for guard in GUARDS for each in guard(engine, workspace, unit, proposal)):
        own = {path.as_posix(): objection for path, objection in objections.items()}
        files = tuple(path for path in unit.files if path not in objections)
        is_hopeless = len(files) == len(unit.files)  # it would only propose the same again
        for finding in proposal.findings:
            objection = own.get(finding.path) or (next(iter(own.values())) if is_hopeless and finding.fixed else None)
            if objection and finding.safety is not Safety.NOTE and finding.rule != UNREADABLE:
                held.append(objection.worded(finding))
            elif objection is None and is_hopeless:
                held.append(finding)
        unit, understood = unit._replace(files=() if is_hopeless else files), proposal.understood
        proposal = _propose(engine, workspace, unit)
        proposal.understood |= understood
    held = [finding for finding in held if finding.rule not in engine.settings.ignore]
    proposal.findings[:0] = held
    if not is_follow_up:
        proposal.findings += passed_over(engine, workspace, proposal, searched)
    return proposal


def _propose(engine: Engine, workspace: Workspace, unit: Unit) -> Proposal:
    try:
        return unit.propose(engine, workspace.trial(), unit.files) if unit.files else Proposal()
    except Unreadable as error:
        return unreadable(unit.files[0], str(error))
