"""`kubefix check` and `kubefix rewrite`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from kubefix.cli.options import with_shared_options
from kubefix.cli.terminal import complain, emit, progress_bar, wants_colour
from kubefix.config import Flags, find_config, settings_from
from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.plan.aside import STDIN
from kubefix.plan.diff import unified_diff
from kubefix.plan.model import Plan
from kubefix.plan.planner import build_engine, make_plan, plan_stream
from kubefix.plan.walk import git_root
from kubefix.plan.write import finish_interrupted, write_plan
from kubefix.report.formats import render
from kubefix.report.summary import Mode, exit_code
from kubefix.report.text import shown_diff
from kubefix.settings import Format

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Files and folders, or - for standard input. Default: this folder."),
]
ReportFormat = Annotated[Format | None, typer.Option("--format", help="The form of the report. Default: text.")]


@with_shared_options
def check(flags: Flags, paths: Paths = None, report: ReportFormat = None) -> None:
    """Report what the target refuses or deprecates. Write nothing."""
    raise typer.Exit(migrate(paths or [Path()], flags, report, Mode.CHECK))


@with_shared_options
def rewrite(
    flags: Flags,
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print a diff for `git apply` instead.")] = False,
    report: ReportFormat = None,
) -> None:
    """Fix manifests in place, or from standard input to standard output."""
    raise typer.Exit(migrate(paths or [Path()], flags, report, Mode.DRY_RUN if dry_run else Mode.WRITE))


def migrate(paths: list[Path], flags: Flags, report: Format | None, mode: Mode) -> int:
    """Runs either command, and returns its exit code."""
    is_filter = STDIN in paths
    if is_filter and len(paths) > 1:
        raise UsageError("Pass either - or paths, not both.")
    for path in paths:
        if not is_filter and not os.path.exists(path):  # noqa: PTH110 - Path raises for a name that is too long
            raise UsageError(f"{path}: no such file or folder.")
    flags = {**flags, "format": report} if report else flags
    parts = [(_engine(config, flags), own) for config, own in _by_config(paths).items()]
    engines = [engine for engine, _ in parts]
    piped = sys.stdin.buffer.read() if is_filter else b""
    plans = [plan_stream(engine, piped) if is_filter else _plan(engine, own, mode) for engine, own in parts]
    root = _root(paths)
    failures: list[str] = []
    if mode is Mode.DRY_RUN:
        _print_diff(_joined(plans), root)
    elif mode is Mode.WRITE:
        written = [write_plan(plan) for plan in plans]
        plans, failures = [plan for plan, _ in written], [failure for _, own in written for failure in own]
        if is_filter:
            emit(sys.stdout, next((change.after or b"" for change in plans[0].changes if change.path == STDIN), piped))
    stream = sys.stderr if mode is Mode.DRY_RUN or (is_filter and mode is Mode.WRITE) else sys.stdout
    books = [engine.book for engine in engines]
    emit(stream, render(engines[0].settings.format, _joined(plans), mode, root, books, wants_colour(stream)))
    for failure in failures:
        complain(failure)
    codes = (exit_code(plan, mode, engine.settings.fail_on) for plan, engine in zip(plans, engines, strict=True))
    return 2 if failures else max(codes)


def _by_config(paths: list[Path]) -> dict[Path | None, list[Path]]:
    """The paths that each `.kubefix.toml` governs. One inside another goes with it, so that it is read once."""
    named = {path.resolve() for path in paths}
    groups: dict[Path | None, list[Path]] = {}
    for path in paths:
        real = path.resolve()
        outermost = next((folder for folder in reversed(real.parents) if folder in named), real)
        groups.setdefault(find_config(outermost), []).append(path)
    return groups


def _engine(config: Path | None, flags: Flags) -> Engine:
    settings = settings_from(config, flags)
    try:
        return build_engine(settings)
    except UsageError as error:
        raise UsageError(f"{error} (Options also come from {config}.)" if config else str(error)) from None


def _plan(engine: Engine, paths: list[Path], mode: Mode) -> Plan:
    if mode is Mode.WRITE:
        finish_interrupted([*paths, *filter(None, [engine.settings.psp_dir])])
    with progress_bar("Reading") as progress:
        return make_plan(engine, paths, progress)


def _joined(plans: list[Plan]) -> Plan:
    if len(plans) == 1:
        return plans[0]
    return Plan(
        target="; ".join(dict.fromkeys(plan.target for plan in plans)),
        files=sum(plan.files for plan in plans),
        findings=[finding for plan in plans for finding in plan.findings],
        groups=[group for plan in plans for group in plan.groups],
    )


def _root(paths: list[Path]) -> Path:
    """Where the paths in diffs and CI reports start: at the git root, or else in the current folder."""
    here = git_root(Path())
    if here and all(path.resolve().is_relative_to(here) for path in paths):
        return here
    roots = {git_root(path) for path in paths}
    return (roots.pop() if len(roots) == 1 else None) or here or Path.cwd()


def _print_diff(plan: Plan, root: Path) -> None:
    for change in plan.changes:
        diff = unified_diff(change, root)
        emit(sys.stdout, shown_diff(diff, wants_colour(sys.stdout)) if sys.stdout.isatty() else diff)
