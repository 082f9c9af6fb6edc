"""`kubefix check` and `kubefix rewrite`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kubefix.cli.options import Flags, with_shared_options
from kubefix.cli.terminal import emit, progress_bar, wants_colour
from kubefix.errors import UsageError
from kubefix.plan.aside import STDIN
from kubefix.plan.diff import unified_diff
from kubefix.plan.planner import build_engine, make_plan, plan_stream
from kubefix.plan.walk import git_root
from kubefix.plan.write import finish_interrupted, write_plan
from kubefix.report.formats import Format, render
from kubefix.report.summary import Mode, exit_code
from kubefix.report.text import printable
from kubefix.settings import Settings

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Files and folders, or - for standard input. Default: this folder."),
]
ReportFormat = Annotated[Format, typer.Option("--format", help="The form of the report.")]


@with_shared_options
def check(flags: Flags, paths: Paths = None, report: ReportFormat = Format.TEXT) -> None:
    """Report what the target refuses or deprecates. Write nothing."""
    _run(paths or [Path()], flags, report, Mode.CHECK)


@with_shared_options
def rewrite(
    flags: Flags,
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print a diff for `git apply` instead.")] = False,
    report: ReportFormat = Format.TEXT,
) -> None:
    """Fix manifests in place, or from standard input to standard output."""
    _run(paths or [Path()], flags, report, Mode.DRY_RUN if dry_run else Mode.WRITE)


def _run(paths: list[Path], flags: Flags, report: Format, mode: Mode) -> None:
    is_filter = STDIN in paths
    if is_filter and len(paths) > 1:
        raise UsageError("Pass either - or paths, not both.")
    settings = Settings(**flags)
    engine = build_engine(settings)
    if mode is Mode.WRITE and not is_filter:
        finish_interrupted(paths)
    piped = sys.stdin.buffer.read() if is_filter else b""
    with progress_bar("Reading") as progress:
        plan = plan_stream(engine, piped) if is_filter else make_plan(engine, paths, progress)
    failures: list[str] = []
    if mode is Mode.DRY_RUN:
        root = git_root(Path()) or Path.cwd()
        for change in plan.changes:
            emit(sys.stdout, unified_diff(change, root))
    elif mode is Mode.WRITE:
        plan, failures = write_plan(plan)
        if is_filter:
            emit(sys.stdout, next((change.after or b"" for change in plan.changes if change.path == STDIN), piped))
    stream = sys.stderr if mode is Mode.DRY_RUN or (is_filter and mode is Mode.WRITE) else sys.stdout
    emit(stream, render(report, plan, mode, wants_colour(stream)))
    for failure in failures:
        print(f"kubefix: {printable(failure)}", file=sys.stderr)
    raise typer.Exit(2 if failures else exit_code(plan, mode, settings.fail_on))
