"""Checks what was asked for, and migrates every repository."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from kubefix.bulk.forge import PROGRAMS
from kubefix.bulk.git import Git, RepositoryError, environment
from kubefix.bulk.migrate import Job, migrate_repository
from kubefix.bulk.output import workspace
from kubefix.bulk.pacing import Pacer
from kubefix.bulk.repositories import find_repositories, take_shard
from kubefix.bulk.results import Fleet
from kubefix.bulk.workers import run_tasks
from kubefix.config import Flags, settings_from
from kubefix.errors import UsageError
from kubefix.run.engines import build_engine
from kubefix.run.planner import Progress

_MOST_PROCESSES = 8  # by default, to spare the git server


@dataclass(frozen=True)
class Order:
    """The options that only `bulk` has."""

    output: Path
    branch: str | None
    dry_run: bool
    pushes: bool
    opens_request: bool
    shard: str | None
    timeout: float


@contextmanager
def migrated_fleet(names: list[str], flags: Flags, order: Order, progress: Progress) -> Iterator[Fleet]:
    _check(order, flags)
    repositories = find_repositories(names, order.output)
    repositories, shard = take_shard(repositories, order.shard) if order.shard else (repositories, None)
    # Much of a repository's time goes on waiting for its remote.
    processes = flags.get("jobs") or min(_MOST_PROCESSES, 2 * (os.cpu_count() or 1))
    flags = _for_any_folder(flags) | {"jobs": 1}
    engine = build_engine(settings_from(None, flags))
    with workspace(order.output, shard) as folder:
        fleet = Fleet(engine.catalog.describe(), order.dry_run, folder, [each.name for each in repositories], shard)
        run = secrets.token_hex()

        def work(index: int) -> None:
            pacer = Pacer(folder.with_suffix(".writes"), run, shard.of if shard else 1, time.time() + order.timeout)
            job = Job(
                flags, engine, order.output, fleet, order.branch, order.pushes, pacer if order.opens_request else None
            )
            migrate_repository(job, repositories[index])

        with closing(run_tasks(work, len(repositories), processes, order.timeout, progress)) as cut_short:
            for index, cause in cut_short:
                result = fleet.load(repositories[index].name)
                result.fail(cause)
                fleet.save(result)
        yield fleet


def _check(order: Order, flags: Flags) -> None:
    if order.dry_run and (order.pushes or order.opens_request):
        raise UsageError("--dry-run makes no branch, so it does not go with --push or --pr.")
    if order.opens_request and not order.pushes:
        raise UsageError("A request needs its branch on the remote. Pass --push with --pr.")
    if order.opens_request and not any(map(shutil.which, PROGRAMS.values())):
        raise UsageError("--pr needs gh (GitHub) or glab (GitLab) on PATH.")
    if not shutil.which("git"):
        raise UsageError("kubefix bulk needs git on PATH.")
    if (folder := flags.get("psp_dir")) and (folder.is_absolute() or ".." in folder.parts):
        raise UsageError(f"--psp-dir {folder}: give a folder inside each repository, such as policies.")
    if order.branch is not None and not _is_branch_name(order.branch):
        raise UsageError(f"--branch {order.branch}: git takes no such name for a branch.")


def _is_branch_name(name: str) -> bool:
    try:
        Git(Path("/"), environment())("check-ref-format", f"refs/heads/{name}")
    except RepositoryError:
        return False
    return name != "HEAD" and not name.startswith("-")


def _for_any_folder(flags: Flags) -> Flags:
    """Each repository is planned from its own root, where the user's relative paths would name its files."""
    many = {key: tuple(path.absolute() for path in flags[key]) for key in ("kinds", "rules") if key in flags}
    return flags | many | ({"kubeconfig": flags["kubeconfig"].absolute()} if "kubeconfig" in flags else {})
