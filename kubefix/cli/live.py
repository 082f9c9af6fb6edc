"""`kubefix cluster check` and `kubefix cluster rewrite`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kubefix.cli.commands import ReportFormat
from kubefix.cli.options import with_options
from kubefix.cli.terminal import complain, emit, progress_bar, wants_colour
from kubefix.config import Flags
from kubefix.errors import UsageError
from kubefix.plan.model import Plan
from kubefix.report.formats import render
from kubefix.report.summary import Mode, exit_code
from kubefix.report.text import shown_diff
from kubefix.settings import Format, Settings

app = typer.Typer(help="Check what a cluster itself holds, and free stuck Helm releases.", no_args_is_help=True)
_OPTIONS = ("target", "context", "kubeconfig", "unsafe", "unsafe_rule", "select", "ignore", "rules", "fail_on")


@app.command()
@with_options(*_OPTIONS)
def check(
    flags: Flags,
    namespace: Annotated[
        str | None, Option("--namespace", "-n", metavar="NAME", help="Read only this namespace. Default: all.")
    ] = None,
    report: ReportFormat = None,
) -> None:
    """Report the Helm releases, objects, CRDs and clients on outdated APIs. Write nothing."""
    from kubefix.cluster import commands
    from kubefix.cluster.live import LiveCluster

    plan = commands.check(LiveCluster.open(Settings(**flags), namespace), progress_bar)
    raise typer.Exit(_reported(plan, report, Mode.CHECK))


@app.command()
@with_options(*_OPTIONS, "pin_defaults")
def rewrite(
    flags: Flags,
    releases: Annotated[list[str] | None, Argument(metavar="[RELEASE]...", help="Helm releases, by name.")] = None,
    everything: Annotated[bool, Option("--all", help="Every release, in all namespaces unless one is named.")] = False,
    namespace: Annotated[
        str | None, Option("--namespace", "-n", metavar="NAME", help="Where the releases are. Default: the context's.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the changes instead.")] = False,
    report: ReportFormat = None,
) -> None:
    """Convert the manifests that Helm has stored, as a new revision. No live object changes."""
    if bool(releases) == everything:
        raise UsageError("Name the releases, or pass --all, but not both.")
    from kubefix.cluster import commands
    from kubefix.cluster.live import LiveCluster

    cluster = LiveCluster.open(Settings(**flags), namespace)
    if releases:
        cluster.namespace = namespace or cluster.connection.chosen.namespace
    diffs: list[str] = []
    plan, failures = commands.rewrite(cluster, releases or [], diffs if dry_run else None, progress_bar)
    emit(sys.stdout, shown_diff("".join(diffs).encode(errors="replace"), wants_colour(sys.stdout)))
    code = _reported(plan, report, Mode.DRY_RUN if dry_run else Mode.WRITE)
    for failure in failures:
        complain(failure)
    raise typer.Exit(2 if failures else code)


def _reported(plan: Plan, report: Format | None, mode: Mode) -> int:
    stream = sys.stderr if mode is Mode.DRY_RUN else sys.stdout
    emit(stream, render(report or Format.TEXT, plan, mode, Path.cwd(), wants_colour(stream), verbose=True))
    return exit_code(plan, mode)
