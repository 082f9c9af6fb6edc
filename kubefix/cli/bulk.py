"""`kubefix bulk`."""

import os
import sys
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kubefix.cli.options import with_shared_options
from kubefix.cli.terminal import complain, emit, progress_bar, wants_colour
from kubefix.config import Flags
from kubefix.errors import UsageError
from kubefix.report.text import printable


class FleetFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def _option(name: str, description: str, metavar: str | None = None, *short: str, **more: Any) -> Any:
    return typer.Option(name, *short, help=description, metavar=metavar, **more)


def register(app: typer.Typer) -> None:
    app.command()(bulk)


@with_shared_options
def bulk(
    flags: Flags,
    repositories: Annotated[
        list[str] | None, typer.Argument(metavar="[REPO]...", help="Local repositories, git URLs or folders of clones.")
    ] = None,
    lists: Annotated[list[Path] | None, _option("--from", "A file with one repository a line, or -.", "FILE")] = None,
    branch: Annotated[str | None, _option("--branch", "Default: kubefix/kubernetes-RELEASE.", "NAME")] = None,
    dry_run: Annotated[bool, _option("--dry-run", "Make no branch. Save a patch for each repository.")] = False,
    push: Annotated[bool, _option("--push", "Push each branch.")] = False,
    pr: Annotated[bool, _option("--pr", "With --push: open or update a request, through gh or glab.")] = False,
    timeout: Annotated[float, _option("--timeout", "The time limit for one repository.", "SECONDS", min=0.1)] = 300,
    shard: Annotated[str | None, _option("--shard", "Do only part I of N, counted from 1.", "I/N")] = None,
    merge: Annotated[bool, _option("--merge", "Take the shards' JSON reports as arguments, and join them.")] = False,
    output: Annotated[Path, _option("--output", "For reports, patches and clones.", "DIR", "-o")] = Path(
        "kubefix-bulk"
    ),
    report: Annotated[FleetFormat, _option("--format", "The form of the report that is printed.")] = FleetFormat.TEXT,
) -> None:
    """Make a branch with the fixes in each of many repositories, and report on the fleet."""
    if os.name != "posix":
        raise UsageError("kubefix bulk needs Linux or macOS. On Windows, run it in WSL.")
    from kubefix.bulk import report as forms
    from kubefix.bulk.fleet import Order, migrated_fleet
    from kubefix.bulk.repositories import read_list
    from kubefix.bulk.totals import add_up

    if merge and (not repositories or any((flags, lists, branch, dry_run, push, pr, shard))):
        raise UsageError("--merge takes the shards' JSON reports, and no option but --output and --format.")
    names = [*(repositories or ()), *(name for path in lists or () for name in read_list(path))]
    if not names:
        raise UsageError("Name a repository, a git URL or a folder of clones, or list some in --from FILE.")
    order = Order(Path(os.path.realpath(output)), branch, dry_run, push, pr, shard, timeout)
    with ExitStack() as stack:
        if merge:
            from kubefix.bulk.merge import merged_fleet

            fleet = stack.enter_context(merged_fleet([Path(name) for name in names], order.output))
        else:
            try:
                with progress_bar("Repositories") as progress:
                    fleet = stack.enter_context(migrated_fleet(names, flags, order, progress))
            except KeyboardInterrupt:
                complain("Interrupted. Run the same command again to finish.")
                raise
        totals = add_up(fleet)
        page = output / forms.save_reports(fleet, totals, order.output).name
        pieces = {
            FleetFormat.TEXT: forms.as_text(fleet, totals, wants_colour(sys.stdout)),
            FleetFormat.JSON: forms.as_json(fleet, totals),
            FleetFormat.MARKDOWN: forms.as_markdown(fleet, totals),
            FleetFormat.HTML: forms.as_html(fleet, totals),
        }
        for piece in pieces[report]:
            emit(sys.stdout, piece)
    if report is FleetFormat.TEXT:
        emit(sys.stdout, f"Every finding and diff is in {printable(str(page))}, with JSON and Markdown beside it.\n")
    raise typer.Exit(totals.exit_code)
