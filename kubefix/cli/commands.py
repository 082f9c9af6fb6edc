"""The options of `kubefix check` and `kubefix rewrite`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kubefix.answers import Answers
from kubefix.cli.migrate import migrate
from kubefix.cli.options import with_shared_options
from kubefix.config import Flags
from kubefix.errors import UsageError
from kubefix.report.summary import Mode
from kubefix.settings import Format
from kubefix.workspace.source import STDIN

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Files and folders, or - for standard input. Default: this folder."),
]
ReportFormat = Annotated[Format | None, typer.Option("--format", help="The form of the report. Default: text.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="List every fix, however long the report.")]


@with_shared_options
def check(flags: Flags, paths: Paths = None, report: ReportFormat = None, verbose: Verbose = False) -> None:
    """Report what the target refuses or deprecates. Write nothing."""
    raise typer.Exit(migrate(paths or [Path()], {**flags, "verbose": verbose}, report, Mode.CHECK))


@with_shared_options
def rewrite(
    flags: Flags,
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print a diff for `git apply` instead.")] = False,
    interactive: Annotated[bool, typer.Option("--interactive", "-i", help="Ask about each unsafe fix.")] = False,
    report: ReportFormat = None,
    verbose: Verbose = False,
) -> None:
    """Fix manifests in place, or from standard input to standard output."""
    flags = {**flags, "verbose": verbose}
    if interactive:
        if STDIN in (paths or ()) or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise UsageError("--interactive needs a terminal. In a script, pass --unsafe-rule ID or --unsafe.")
        if flags.get("unsafe"):
            raise UsageError("Pass either --interactive or --unsafe, not both.")
        flags["answers"] = Answers()
    raise typer.Exit(migrate(paths or [Path()], flags, report, Mode.DRY_RUN if dry_run else Mode.WRITE))
