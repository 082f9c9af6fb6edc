"""`kubefix-post-renderer`: the filter that Helm runs between rendering a chart and installing it."""

import sys

from kubefix import cli


def main() -> None:
    # Helm hides what a renderer says if it exits 0, and aborts otherwise. Only what the target refuses is worth that.
    cli.main(["rewrite", "-", "--fail-on=removed", *sys.argv[1:]])
