"""Migrates one repository, from its default branch to its request."""

import shutil
from contextlib import AbstractContextManager, chdir, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path

from kubefix.bulk import wording
from kubefix.bulk.branch import Taken, commit_to, push
from kubefix.bulk.credentials import redact
from kubefix.bulk.diffs import diff_for_report
from kubefix.bulk.forge import Request, open_request
from kubefix.bulk.home import Home, open_checkout, open_clone
from kubefix.bulk.pacing import Pacer
from kubefix.bulk.repositories import Repository
from kubefix.bulk.results import Fleet, Result, Status
from kubefix.bulk.tree import SUBMODULE, changed_tree, export, name_changes
from kubefix.catalog.apis import KUBERNETES
from kubefix.config import Flags, settings_for
from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.findings import CRD_VERSION, OWN_RULES, Finding
from kubefix.plan.model import Plan
from kubefix.report.json import finding_data
from kubefix.report.summary import Mode, exit_code, summarize
from kubefix.run.engines import build_engine
from kubefix.run.planner import make_plan
from kubefix.workspace.diff import unified_diff
from kubefix.workspace.workspace import Workspace


@dataclass(frozen=True)
class Job:
    """What is the same for every repository. Paths are absolute."""

    flags: Flags
    engine: Engine  # for a repository without options of its own
    output: Path
    fleet: Fleet
    branch: str | None
    pushes: bool
    pacer: Pacer | None  # if requests are to be opened


def migrate_repository(job: Job, repository: Repository) -> None:
    """Saves its result, whatever happens."""
    result, url = Result(repository.name), repository.url
    scratch = job.fleet.folder / repository.slug
    try:
        scratch.mkdir()
        if job.fleet.dry_run:
            (job.output / _patch_name(repository)).unlink(missing_ok=True)
        if repository.problem:
            raise UsageError(repository.problem)
        with _opened(job, repository, scratch) as home:
            url = home.url
            _migrate(job, repository, home, scratch, result)
    except Exception as error:  # even a fault in kubefix must not stop the other repositories
        cause = str(error) if isinstance(error, UsageError | OSError) else f"kubefix has a fault: {error!r}"
        result.fail(redact(cause.replace(f"{scratch}/tree/", ""), url))
    job.fleet.save(result)
    shutil.rmtree(scratch, ignore_errors=True)


def _patch_name(repository: Repository) -> str:
    return f"patches/{repository.slug}.patch"


def _opened(job: Job, repository: Repository, scratch: Path) -> AbstractContextManager[Home]:
    if repository.checkout:
        return nullcontext(open_checkout(repository.checkout, job.pushes))
    kept = job.output / "clones" / f"{repository.slug}.git"
    return open_clone(repository.url, scratch / "clone" if job.fleet.dry_run else kept)


def _migrate(job: Job, repository: Repository, home: Home, scratch: Path, result: Result) -> None:
    result.default_branch, result.base = home.default_branch, home.base
    root = scratch / "tree"
    modes = export(home.git, home.base, root)
    with chdir(root):
        settings = settings_for(root, job.flags)
        engine = job.engine if settings == job.engine.settings else build_engine(settings, job.engine)
        plan = make_plan(engine, Workspace([Path()]))
        if submodules := list(modes.values()).count(SUBMODULE):
            plan.skipped["submodules"] = submodules
        changes = name_changes(plan.changes, modes, root)
        diffs = [unified_diff(change, root) for change in plan.changes]
        result.diff = diff_for_report(plan.changes, root)
    _record(result, plan, exit_code(plan, Mode.DRY_RUN if job.fleet.dry_run else Mode.WRITE))
    if changes and job.fleet.dry_run:
        result.patch = _patch_name(repository)
        (job.output / result.patch).parent.mkdir(exist_ok=True)
        (scratch / "patch").write_bytes(b"".join(diffs))
        (scratch / "patch").replace(job.output / result.patch)
    elif changes:
        tree = changed_tree(home.git, home.base, changes, modes, scratch)
        try:
            _publish(job, home, engine, plan, tree, scratch, result)
        except Taken as error:  # so the fixes are still to be made
            result.status, result.problem = Status.NEEDS_PERSON, str(error)
            result.exit_code = exit_code(plan, Mode.DRY_RUN)


def _record(result: Result, plan: Plan, code: int) -> None:
    result.summary = asdict(summarize(plan))
    result.findings = [finding_data(finding) | {"add_on": _add_on(plan, finding)} for finding in plan.findings]
    result.exit_code = code
    is_left = any(finding.is_left for finding in plan.findings)
    result.status = Status.NEEDS_PERSON if is_left else Status.FIXED if plan.changes else Status.READY


def _add_on(plan: Plan, finding: Finding) -> str | None:
    """The pack that a finding comes from. For one from a CRD alone, the API group, with which its message starts."""
    if finding.rule == CRD_VERSION:
        return finding.message.partition("/")[0]
    for book in plan.books if finding.rule not in OWN_RULES else ():
        if (rule := book.rules.get(finding.rule)) and rule.project != KUBERNETES and rule.project in book.versioned:
            return rule.project
    return finding.add_on or None


def _publish(job: Job, home: Home, engine: Engine, plan: Plan, tree: str, scratch: Path, result: Result) -> None:
    branch = job.branch or wording.branch_name(engine)
    commit = commit_to(home, branch, tree, wording.commit_message(engine, plan))
    result.branch = branch
    result.clone = home.git.folder.relative_to(job.output).as_posix() if home.is_clone else None
    # Before each step that may hang, so that the report keeps what is known.
    if job.pushes:
        job.fleet.save(result)
        push(home, branch, commit)
        result.pushed = True
    if job.pacer:
        job.fleet.save(result)
        request = Request(branch, wording.title(engine), wording.request_body(plan))
        result.request = open_request(home, request, job.pacer, scratch / "forge") or None
