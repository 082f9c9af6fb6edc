"""What there is to say about a rule, for `rules show` and for its reference page."""

from kubefix.catalog.apis import KUBERNETES, LATEST, Api
from kubefix.rulebook.model import Rule, Rulebook
from kubefix.rulebook.steps import Say, all_steps

# The verbs that speak, with the heading over what they say.
HEADINGS = {"manual": "Left to you", "unsafe": "Unsafe", "note": "Notes"}


def facts(rule: Rule, book: Rulebook) -> list[tuple[str, str]]:
    """Labels with their texts."""
    rows = [
        ("Pack", rule.project),
        ("Kinds", ", ".join(rule.kinds)),
        ("Groups", ", ".join(group or "the core group" for group in rule.groups)),
        ("From", "; ".join(_dated(name, rule.kinds, book) for name in rule.sources)),
        (
            "To",
            "; ".join(
                _dated(name, (rule.new_kind,) if rule.new_kind else rule.kinds, book) for name in rule.destinations
            ),
        ),
        ("New kind", rule.new_kind),
        ("Goes on with", ", ".join(_following(rule, book))),
        ("Opt-in", f"--select default,{rule.id}" if rule.opt_in else ""),
    ]
    return [(label, text) for label, text in rows if text]


def sayings(rule: Rule, verb: str) -> list[str]:
    """Each thing that the rule's steps of this verb can say, with its next step."""
    verbs = (step.verb for step in all_steps(rule.steps))
    texts = (f"{each.say} {each.next}" for each in verbs if isinstance(each, Say) and each.safety == verb)
    return list(dict.fromkeys(text.replace("{key}", "FIELD").replace("{value}", "VALUE").strip() for text in texts))


def example_command(rule: Rule, book: Rulebook) -> str:
    """The options under which the example gives its result, unsafe fixes aside."""
    options = list(rule.example.options if rule.example else ())
    is_add_on = rule.project in book.versioned and rule.project != KUBERNETES
    if is_add_on and not any("--target" in option for option in options):
        options.append("--target latest")
    if rule.opt_in and not any("--select" in option for option in options):
        options.append(f"--select default,{rule.id}")
    return " ".join(["kubefix rewrite", *options])


def _following(rule: Rule, book: Rulebook) -> list[str]:
    """The rules that take the result further in the same run, where the target allows."""
    names = ((name, rule.new_kind or kind) for name in rule.destinations for kind in rule.kinds)
    rules = (other for name in names for other in book.conversions(*name) if rule.project != KUBERNETES)
    return list(dict.fromkeys(other.id for other in rules if other.destinations and other.id != rule.id))


def _dated(api_version: str, kinds: tuple[str, ...], book: Rulebook) -> str:
    """An apiVersion with the releases that matter, by kind where those differ."""
    by_dates: dict[str, list[str]] = {}
    for api in book.apis:
        if api.api_version == api_version and api.kind in kinds:
            by_dates.setdefault(_dates(api), []).append(api.kind)
    parts = [
        f"{', '.join(names)}: {dates}" if len(by_dates) > 1 else dates for dates, names in by_dates.items() if dates
    ]
    return f"{api_version} ({'; '.join(parts)})" if parts else api_version


def _dates(api: Api) -> str:
    events = (("since", api.introduced), ("removed in", api.removed))
    return ", ".join(f"{event} {release}" for event, release in events if release and release != LATEST)
