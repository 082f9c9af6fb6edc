"""`kubefix rules`."""

from pathlib import Path
from typing import Annotated

import typer

from kubefix.errors import UsageError, did_you_mean
from kubefix.findings import OWN_RULES
from kubefix.rulebook.load import load_rulebook

app = typer.Typer(help="List and explain the rules.", no_args_is_help=True)
Folders = Annotated[
    list[Path] | None, typer.Option("--rules", metavar="DIR", exists=True, file_okay=False, help="Your own rules.")
]


@app.command("list")
def list_rules(folders: Folders = None) -> None:
    """List every rule with its pack."""
    rules = load_rulebook(tuple(folders or ())).rules.values()
    rows = [(rule.id, rule.project, rule.summary + " (opt-in)" * rule.opt_in) for rule in rules]
    rows += ((name, "kubefix", summary) for name, summary in OWN_RULES.items())
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    for name, pack, summary in sorted(rows, key=lambda row: (row[1], row[0])):
        print(f"{name:{widths[0]}}  {pack:{widths[1]}}  {summary}")


@app.command()
def show(rule_id: Annotated[str, typer.Argument(metavar="ID")], folders: Folders = None) -> None:
    """Explain one rule, with an example."""
    rules = load_rulebook(tuple(folders or ())).rules
    if rule_id in OWN_RULES:
        print(f"{rule_id}: {OWN_RULES[rule_id]}")
        return
    if rule_id not in rules:
        raise UsageError(f"No rule is named {rule_id!r}.{did_you_mean(rule_id, rules)}")
    rule = rules[rule_id]
    print(f"{rule.id}: {rule.summary}\n")
    for label, names in (("Kinds", rule.kinds), ("From", rule.sources), ("To", rule.destinations)):
        if names:
            print(f"{label}: {', '.join(names)}")
    if rule.advice:
        print(f"\n{rule.advice}")
    if rule.example:
        print(f"\nBefore:\n{rule.example.before}\nAfter:\n{rule.example.after}", end="")
