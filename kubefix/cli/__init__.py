"""The command line."""

from kubefix.cli.app import main

__all__ = ["main"]
