"""`kubefix explain` and `kubefix snapshot`."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kubefix.cli.terminal import complain, emit
from kubefix.config import settings_for
from kubefix.errors import UsageError
from kubefix.run.engines import build_engine
from kubefix.syntax.encoding import decode

Cluster = Annotated[bool, Option("--cluster", help="Ask the cluster of the current context what it serves.")]
KubeContext = Annotated[str | None, Option(metavar="NAME", help="Ask the cluster of this kubeconfig context.")]
Kubeconfig = Annotated[Path | None, Option(metavar="FILE", help="Ask the cluster that this kubeconfig names.")]


class AnswerFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def explain(
    text: Annotated[str, Argument(metavar="[TEXT]", help="The error, a log file, or - for standard input.")] = "-",
    roots: Annotated[
        list[Path] | None, Option("--in", metavar="PATH", help="Where to look for the object. Repeatable.")
    ] = None,
    target: Annotated[list[str] | None, Option(metavar="RELEASE", help="As for check. Repeatable.")] = None,
    kinds: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A snapshot, CRDs or pasted kubectl output. Repeatable.")
    ] = None,
    cluster: Cluster = False,
    context: KubeContext = None,
    kubeconfig: Kubeconfig = None,
    answer: Annotated[AnswerFormat, Option("--format", help="The form of the answer.")] = AnswerFormat.TEXT,
) -> None:
    """Give the cause, place and fix of a pasted 'no matches for kind' error."""
    from kubefix.explain import explainer, render

    paths = tuple(roots or ())
    flags = {"target": tuple(target or ()), "kinds": tuple(kinds or ())}
    given = {**flags, "cluster": cluster, "context": context, "kubeconfig": kubeconfig}
    settings = settings_for(paths[0] if paths else Path(), {name: value for name, value in given.items() if value})
    explanations = explainer.explain(build_engine(settings), _pasted(text), paths)
    emit(
        sys.stdout, render.as_json(explanations) if answer is AnswerFormat.JSON else render.as_text(explanations, paths)
    )
    raise typer.Exit(1 if explanations else 0)


def _pasted(text: str) -> str:
    if text == "-" and sys.stdin.isatty():
        complain("Paste the error, then press Ctrl-D.")
    elif text != "-" and not os.path.isfile(text):  # noqa: PTH113 - Path raises on a long text
        return text
    try:
        return decode(sys.stdin.buffer.read() if text == "-" else Path(text).read_bytes())
    except OSError as error:
        raise UsageError(f"{text}: {str(error.strerror).lower()}.") from None


def snapshot(
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Where to write it. Default: standard output.")
    ] = None,
    cluster: Annotated[bool, Option("--cluster", help="Ask the cluster of the current context. The default.")] = True,
    context: KubeContext = None,
    kubeconfig: Kubeconfig = None,
) -> None:
    """Save what a cluster serves, for --kinds. The file holds no credentials."""
    from kubefix.catalog.cluster_crds import every_crd
    from kubefix.catalog.discovery import discover
    from kubefix.catalog.snapshot import write_snapshot

    listing = discover(kubeconfig, context)
    crds = every_crd(listing)
    text = write_snapshot(listing, crds or ())
    if output is None or output == Path("-"):
        emit(sys.stdout, text)
    else:
        try:
            output.write_bytes(text.encode())
        except OSError as error:
            raise UsageError(f"{output}: {str(error.strerror).lower()}.") from None
    if crds is None:
        complain("The cluster does not let you list CRDs, so the snapshot lacks their schemas and deprecations.")
    if listing.failed:
        complain(f"Discovery failed for {', '.join(sorted(listing.failed))}, whose kinds count as unknown.")
