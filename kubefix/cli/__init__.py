"""The command line."""

import atexit
import gc


def main(arguments: list[str] | None = None) -> None:
    # Trees hold no cycles. The collector's passes over them, and over the modules as they load and at exit, would take
    # a tenth of any run.
    gc.set_threshold(100_000, 50, 100)
    atexit.register(gc.freeze)
    from kubefix.cli.app import run

    run(arguments)
