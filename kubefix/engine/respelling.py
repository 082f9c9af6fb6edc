"""A route for a mistyped name, so that the patches and targets which repeat the name follow its repair."""

from dataclasses import replace

from kubefix.catalog.apis import KUBERNETES
from kubefix.engine.naming import Verdict
from kubefix.engine.routes import Route
from kubefix.rulebook.model import Rule, Step


def route_from_typo(api_version: str, kind: str, typo: Verdict, onward: Route | None) -> Route:
    """`onward` is the route of the repaired name."""
    if onward and onward.sets_aside:
        return onward
    if onward is None or onward.rule is None or not onward.destination:
        rule = Rule(typo.remark.rule, KUBERNETES, typo.remark.message, (kind,))
        onward = Route(typo.remark, rule, typo.api_version, typo.api_version, typo.kind)
    assert onward.rule is not None
    rule = replace(
        onward.rule,
        kinds=(kind,),
        new_kind=onward.kind if onward.kind != kind else "",
        steps=_also_from(onward.rule.steps, onward.source, api_version),
    )
    return replace(onward, rule=rule, source=api_version)


def _also_from(steps: tuple[Step, ...], source: str, alias: str) -> tuple[Step, ...]:
    return tuple(
        replace(
            step,
            sources=(*step.sources, alias) if source in step.sources else step.sources,
            steps=_also_from(step.steps, source, alias),
            then=_also_from(step.then, source, alias),
        )
        for step in steps
    )
