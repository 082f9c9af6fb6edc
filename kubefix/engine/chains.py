"""The ways from one API to newer ones, through one rule or through several in a row."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from kubefix.catalog.apis import KUBERNETES, Api
from kubefix.catalog.catalog import Catalog
from kubefix.rulebook.model import Rule
from kubefix.rulebook.steps import Convert, Step


class Hop(NamedTuple):
    rule: Rule
    old: Api
    new: Api


Chain = tuple[Hop, ...]


def chains(
    catalog: Catalog, rules_for: Callable[[Api], list[Rule]], api: Api, rule: Rule, behind: Chain = ()
) -> Iterator[Chain]:
    """Every chain that goes on with this rule, the best first. The APIs in between need not be served."""
    kind = rule.new_kind or api.kind
    newer = rule.destinations
    if api.api_version in newer and kind == api.kind:
        newer = newer[: newer.index(api.api_version)]
    for destination in newer:
        successor = catalog.api(destination, kind)
        if successor is None or any(hop.old == successor for hop in behind):
            continue
        chain = (*behind, Hop(rule, api, successor))
        # A built-in rule lists every destination itself.
        if rule.project != KUBERNETES:
            for following in rules_for(successor):
                if all(hop.rule is not following for hop in chain):
                    yield from chains(catalog, rules_for, successor, following, chain)
        yield chain


def as_one_rule(chain: Chain) -> Rule:
    """It goes by the name of the rule that the user opted into, or else of the first."""
    rules = [hop.rule for hop in chain]
    if len(rules) == 1:
        return rules[0]
    return replace(
        next((rule for rule in rules if rule.opt_in), rules[0]),
        steps=tuple(Step(Convert(old.api_version, new.api_version), rule.steps) for rule, old, new in chain),
        complete=next((rule.complete for rule in rules if rule.complete), None),
    )
