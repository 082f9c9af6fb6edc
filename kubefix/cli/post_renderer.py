"""`kubefix-post-renderer`: the filter that Helm runs between rendering a chart and installing it."""

import sys

from kubefix import cli


def main() -> None:
    # Helm aborts on exit code 1, which for kubefix only means that something is left to do.
    cli.main(["rewrite", "-", "--fail-on=never", *sys.argv[1:]])
