"""Runs `kubefix check` and `kubefix rewrite`."""

import os
import sys
from functools import partial
from pathlib import Path

from kubefix.cli.terminal import complain, emit, progress_bar, wants_colour
from kubefix.config import Flags, find_config
from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.plan.model import Plan
from kubefix.report.formats import render
from kubefix.report.summary import Mode, exit_code
from kubefix.report.text import shown_diff
from kubefix.run.engines import engine_for
from kubefix.run.planner import make_plan, write_plan
from kubefix.run.review import Review
from kubefix.run.workers import in_processes, processes_for
from kubefix.settings import Format
from kubefix.workspace.commit import finish_interrupted
from kubefix.workspace.diff import unified_diff
from kubefix.workspace.ignores import git_root
from kubefix.workspace.source import STDIN
from kubefix.workspace.workspace import Memory, Workspace


def migrate(paths: list[Path], flags: Flags, report: Format | None, mode: Mode) -> int:
    """Runs either command, and returns its exit code."""
    is_filter = STDIN in paths
    if is_filter and len(paths) > 1:
        raise UsageError("Pass either - or paths, not both.")
    for path in paths:
        if not is_filter and not os.path.exists(path):  # noqa: PTH110 - Path raises for a name that is too long
            raise UsageError(f"{path}: no such file or folder.")
    flags = {**flags, "format": report} if report else flags
    engine = engine_for(find_config(paths[0]), flags)
    root = _root(paths)
    piped = sys.stdin.buffer.read() if is_filter else b""
    plan = make_plan(engine, Memory({STDIN: piped})) if is_filter else _plan(engine, paths, mode, root)
    failures: list[str] = []
    if mode is Mode.DRY_RUN:
        _print_diff(plan, root, engine.settings.jobs)
    elif mode is Mode.WRITE:
        plan, failures = write_plan(plan)
        if is_filter:
            emit(sys.stdout, next((change.after or b"" for change in plan.changes if change.path == STDIN), piped))
    stream = sys.stderr if mode is Mode.DRY_RUN or (is_filter and mode is Mode.WRITE) else sys.stdout
    emit(stream, render(engine.settings.format, plan, mode, root, wants_colour(stream), engine.settings.verbose))
    for failure in failures:
        complain(failure)
    return 2 if failures else exit_code(plan, mode)


def _plan(engine: Engine, paths: list[Path], mode: Mode, root: Path) -> Plan:
    if mode is Mode.WRITE:
        finish_interrupted([*paths, *filter(None, [engine.settings.psp_dir])])
    if engine.settings.answers:
        from kubefix.cli.prompt import ask

        return make_plan(engine, Workspace(paths), review=Review(engine.settings.answers, partial(ask, root)))
    with progress_bar("Reading") as progress:
        return make_plan(engine, Workspace(paths), progress)


def _root(paths: list[Path]) -> Path:
    """Where the paths in diffs and CI reports start: at the git root, or else in the current folder."""
    here = git_root(Path())
    if here and all(path.resolve().is_relative_to(here) for path in paths):
        return here
    roots = {git_root(path) for path in paths}
    return (roots.pop() if len(roots) == 1 else None) or here or Path.cwd()


def _print_diff(plan: Plan, root: Path, jobs: int | None) -> None:
    processes = processes_for(len(plan.changes) // 5)  # a diff takes a fifth of the time that its fix does
    for diff in in_processes(partial(unified_diff, root=root), plan.changes, min(processes, jobs or processes)):
        emit(sys.stdout, shown_diff(diff, wants_colour(sys.stdout)) if sys.stdout.isatty() else diff)
