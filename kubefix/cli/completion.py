"""Completes `kubectl fix …`. kubectl runs `kubectl_complete-fix` with the words typed so far."""

import os
import shlex
import sys

from kubefix.cli.app import app


def complete_for_kubectl() -> None:
    """Asks typer as bash would, since both want one candidate a line."""
    words = ["kubefix", *(sys.argv[1:] or [""])]
    os.environ.update(_KUBEFIX_COMPLETE="complete_bash", COMP_WORDS=shlex.join(words), COMP_CWORD=str(len(words) - 1))
    app([], prog_name="kubefix")
