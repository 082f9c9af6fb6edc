"""`kubefix rules`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from kubefix.cli.terminal import emit
from kubefix.errors import UsageError, did_you_mean
from kubefix.findings import OWN_RULES
from kubefix.report.text import printable
from kubefix.rulebook.load import load_rulebook

app = typer.Typer(help="List, explain and test rules.", no_args_is_help=True)
Folders = Annotated[
    list[Path] | None, typer.Option("--rules", metavar="DIR", exists=True, file_okay=False, help="Your own rules.")
]


@app.command("list")
def list_rules(folders: Folders = None) -> None:
    """List every rule with its pack."""
    rules = sorted(load_rulebook(tuple(folders or ())).rules.values(), key=lambda rule: (rule.project, rule.id))
    rows = [(rule.id, rule.project, f"{rule.summary} (opt-in)" if rule.opt_in else rule.summary) for rule in rules]
    rows += ((name, "kubefix", summary) for name, summary in OWN_RULES.items())
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    rows.sort(key=lambda row: (row[1], row[0]))
    _print(f"{name:{widths[0]}}  {pack:{widths[1]}}  {summary}" for name, pack, summary in rows)


@app.command()
def show(rule_id: Annotated[str, typer.Argument(metavar="ID")], folders: Folders = None) -> None:
    """Explain one rule, with an example."""
    from kubefix.rulebook.describe import HEADINGS, example_command, facts, sayings

    book = load_rulebook(tuple(folders or ()))
    if rule_id in OWN_RULES:
        print(f"{rule_id}: {OWN_RULES[rule_id]}")
        return
    if rule_id not in book.rules:
        in_pack = [rule.id for rule in book.rules.values() if rule.project == rule_id]
        hint = f" That pack has {', '.join(in_pack)}." if in_pack else did_you_mean(rule_id, [*book.rules, *OWN_RULES])
        raise UsageError(f"No rule is named {rule_id!r}.{hint}")
    rule = book.rules[rule_id]
    lines = [f"{rule.id}: {rule.summary}", "", *(f"{label}: {text}" for label, text in facts(rule, book))]
    lines += ["", rule.advice] if rule.advice else []
    for verb, heading in HEADINGS.items():
        if texts := sayings(rule, verb):
            lines += ["", f"{heading}:", *(f"- {text}" for text in texts)]
    if example := rule.example:
        lines += ["", "Before:" if example.after else "Example:", *_indented(example.before)]
        lines += ["", f"After `{example_command(rule, book)}`:", *_indented(example.after)] if example.after else []
    _print(lines)


@app.command()
def test(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", exists=True, file_okay=False, help="A folder of rule files.")
    ],
) -> None:
    """Run the example of each rule in a folder."""
    from kubefix.run.examples import example_faults

    rules = load_rulebook((folder,)).rules.values()
    tested = [rule for rule in rules if rule.is_own or rule.path.resolve().is_relative_to(folder.resolve())]
    if not tested:
        raise UsageError(f"The files in {folder} hold no rule.")
    passed = failed = 0
    for rule in tested:
        if rule.example is None:
            _print([f"none  {rule.id} has no example ({rule.path})"])
        elif faults := example_faults(rule, rule.example, (folder,)):
            failed += 1
            _print([f"FAIL  {rule.id} ({rule.path})", *(f"      {line}" for line in faults)])
        else:
            passed += 1
            _print([f"ok    {rule.id}"])
    print(f"\n{passed} passed, {failed} failed, {len(tested) - passed - failed} without an example.")
    raise typer.Exit(1 if failed or not passed else 0)


def _indented(text: str) -> list[str]:
    return [f"  {line}".rstrip() for line in text.splitlines()]


def _print(lines: Iterable[str]) -> None:
    emit(sys.stdout, "".join(f"{printable(line)}\n" for line in lines))
