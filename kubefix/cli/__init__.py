"""The command line."""

import atexit
import gc
import os
import sys


def main(arguments: list[str] | None = None) -> None:
    # Trees hold no cycles. The collector's passes over them, and over the modules as they load and at exit, would take
    # a tenth of any run.
    gc.set_threshold(100_000, 50, 100)
    atexit.register(gc.freeze)
    if None in (sys.stdin, sys.stdout, sys.stderr):
        from kubefix.cli.streams import replace_closed

        replace_closed()
    from kubefix.cli.migrate import migrate
    from kubefix.cli.quick import read_quickly
    from kubefix.cli.terminal import complain, program_name
    from kubefix.errors import UsageError

    try:
        if common := read_quickly(sys.argv[1:] if arguments is None else arguments):
            sys.exit(migrate(*common))
        from kubefix.cli.app import app

        app(arguments, prog_name=program_name())
    except KeyboardInterrupt:
        sys.exit(130)
    except UsageError as error:
        complain(str(error))
        sys.exit(2)
    except BrokenPipeError:
        # Python flushes once more on exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
