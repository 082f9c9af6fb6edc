"""Runs kubefix in this process, as a user would run it in a folder."""

import contextlib
import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from kubefix.cli import main
from kubefix.run.workers import INTERNAL_ERROR

ROOT = Path(__file__).parents[2]


@dataclass
class Result:
    code: int
    stdout: bytes
    stderr: bytes

    @property
    def out(self):
        return self.stdout.decode()

    @property
    def err(self):
        return self.stderr.decode()

    @property
    def report(self):
        """The output of `--format json`."""
        return json.loads(self.stdout if self.stdout.startswith(b'{\n  "version"') else self.stderr)

    @property
    def findings(self):
        return self.report["findings"]


def kubefix(*arguments, cwd=".", stdin=b"", may_crash=False):
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    streams = [io.TextIOWrapper(io.BytesIO(data), "utf-8", write_through=True) for data in (stdin, b"", b"")]
    saved = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = streams
    code = 0
    try:
        with contextlib.chdir(cwd):
            main([str(argument) for argument in arguments])
    except SystemExit as stop:
        code = stop.code or 0
    finally:
        sys.stdin, sys.stdout, sys.stderr = saved
    result = Result(code, streams[1].buffer.getvalue(), streams[2].buffer.getvalue())
    # A run survives a crash in one file, which must still fail the test.
    assert may_crash or INTERNAL_ERROR.encode() not in result.stdout + result.stderr, result.stdout + result.stderr
    return result


def write_tree(folder, files):
    """Text is dedented, and bytes are written as they are."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
    return folder


def read_tree(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def becomes(before, after, *options):
    """Filters a manifest, and checks the result and that a second run keeps it."""
    before, after = (dedent(text).lstrip("\n") for text in (before, after))
    result = kubefix("rewrite", "-", "--format=json", *options, stdin=before)
    assert result.out == after, result.err
    assert kubefix("rewrite", "-", *options, stdin=after).out == after
    return json.loads(result.stderr)["findings"]


def unchanged(text, *options):
    return becomes(text, text, *options)
