"""The output folder: reports, patches, clones, and the files of a run that is under way."""

import fcntl
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kubefix.bulk.repositories import Shard
from kubefix.errors import UsageError

_LOCK_SECONDS = 3  # for the workers of a killed run to end


def report_stem(shard: Shard | None) -> str:
    """Shards may share one folder."""
    return f"report-{shard.number}-of-{shard.of}" if shard else "report"


@contextmanager
def workspace(output: Path, shard: Shard | None) -> Iterator[Path]:
    """An empty folder that is this run's alone."""
    folder = output / ".work" / report_stem(shard)
    try:
        output.mkdir(parents=True, exist_ok=True)
        if not any(output.iterdir()):  # it may lie in a checkout, which must stay clean
            (output / ".gitignore").write_text("*\n")
        folder.parent.mkdir(exist_ok=True)
        with folder.with_suffix(".lock").open("w") as lock:
            _acquire(lock, output)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise UsageError(f"{error.filename or output}: cannot write: {str(error.strerror).lower()}.") from None


def _acquire(lock: IO[str], output: Path) -> None:
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise UsageError(f"Another run is using {output}. Wait for it, or choose another --output.") from None
            time.sleep(0.05)
