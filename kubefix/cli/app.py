"""Puts the commands together, and turns failures into exit codes."""

import os
import sys
from typing import Annotated

import typer

from kubefix import __version__
from kubefix.cli import bulk, cluster, live, migrate, rules
from kubefix.cli.terminal import complain, program_name
from kubefix.errors import UsageError

app = typer.Typer(
    help="Repair Kubernetes manifests that a cluster refuses with 'no matches for kind'.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(migrate.check)
app.command()(migrate.rewrite)
app.command()(cluster.explain)
app.command()(cluster.snapshot)
bulk.register(app)
app.add_typer(live.app, name="cluster")
app.add_typer(rules.app, name="rules")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"kubefix {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def run(arguments: list[str] | None) -> None:
    try:
        app(arguments, prog_name=program_name())
    except UsageError as error:
        complain(str(error))
        sys.exit(2)
    except BrokenPipeError:
        # Python flushes once more on exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
