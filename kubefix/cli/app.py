"""Puts the commands together."""

from typing import Annotated

import typer

from kubefix import __version__
from kubefix.cli import bulk, cluster, commands, live, rules

app = typer.Typer(
    help="Repair Kubernetes manifests that a cluster refuses with 'no matches for kind'.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(commands.check)
app.command()(commands.rewrite)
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
