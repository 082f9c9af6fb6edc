"""Exit codes, pipes, colour, progress and completion."""

import os
import pty
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.bulk.repos import BROKEN, NEW, OLD, UNSAFE, script
from tests.support.run import ROOT, kubefix, write_tree

KUBEFIX = [sys.executable, "-m", "kubefix"]
IMPATIENT = "from kubefix.cli import main, terminal; terminal._QUIET_SECONDS = 0; main()"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return write_tree(tmp_path, {"x.yaml": OLD})


def output(*command, **variables):
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables).stdout


def on_a_terminal(*command, **variables):
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | variables):
        os.close(theirs)
        with suppress(OSError):  # how Linux reports the end
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize(
    ("text", "command", "code"),
    [
        (NEW, "check", 0),
        (OLD, "check", 1),
        (OLD, "check --fail-on=never", 0),
        (OLD, "check --fail-on=removed", 1),
        (OLD, "check --target=1.21", 1),
        (OLD, "check --target=1.21 --fail-on=removed", 0),
        (OLD, "rewrite", 0),
        (OLD, "rewrite --dry-run", 1),
        (NEW, "rewrite --dry-run", 0),
        (UNSAFE, "rewrite", 1),
        (UNSAFE, "rewrite --unsafe", 0),
        (BROKEN, "check --fail-on=removed", 1),
        ("# kubefix: ignore\n" + OLD, "check", 0),
        (OLD, "check none.yaml", 2),
        (OLD, "check - x.yaml", 2),
        (OLD, "check --format=xml", 2),
    ],
)
def test_exit_codes(folder, text, command, code):
    write_tree(folder, {"x.yaml": text})
    assert kubefix(*command.split()).code == code


@pytest.mark.parametrize(("text", "result"), [(OLD, NEW), (NEW, NEW), (BROKEN, BROKEN), ("", "")])
def test_a_filter_prints_only_the_manifest(text, result):
    run = kubefix("rewrite", "-", stdin=text)
    assert run.out == result
    assert "Target: " in run.err


def test_a_link_to_itself_is_no_file(folder):
    (folder / "loop.yaml").symlink_to("loop.yaml")
    assert kubefix("check", "loop.yaml").err == "kubefix: loop.yaml: no such file or folder.\n"


def test_colour_only_on_a_terminal():
    assert "\x1b[32mfixable" in on_a_terminal(*KUBEFIX, "check")
    assert "\x1b" not in on_a_terminal(*KUBEFIX, "check", NO_COLOR="1") + output(*KUBEFIX, "check")


def test_a_terminal_gets_a_diff_that_it_cannot_obey(folder):
    write_tree(folder, {"x.yaml": "# \u202eturned\n" + OLD})
    shown = on_a_terminal(*KUBEFIX, "rewrite", "--dry-run")
    assert "\x1b[32m+apiVersion" in shown and "# \\u202eturned" in shown
    assert "# \u202eturned" in kubefix("rewrite", "--dry-run").out


@pytest.mark.parametrize(("arguments", "label"), [(["check"], "Reading"), (["bulk", "gone"], "Repositories")])
def test_a_progress_bar_only_on_a_terminal(arguments, label):
    command = [sys.executable, "-c", IMPATIENT, *arguments]
    shown = on_a_terminal(*command)
    assert label in shown and "1/1" in shown
    assert subprocess.run(command, capture_output=True).stderr == b""


def test_a_plain_run_does_not_import_rich():
    imports = subprocess.run([sys.executable, "-Ximporttime", *KUBEFIX[1:], "check"], capture_output=True, text=True)
    assert " kubefix.report.text" in imports.stderr
    assert " rich" not in imports.stderr


def test_a_closed_pipe_ends_quietly_with_the_code_that_the_run_earned(folder):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*KUBEFIX, "rewrite"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr, (folder / "x.yaml").read_text()) == (0, b"", NEW)


def test_output_that_cannot_be_written_is_an_error(folder):
    with (folder / "x.yaml").open() as read_only:
        done = subprocess.run([*KUBEFIX, "check"], stdout=read_only, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "kubefix: Cannot write the output: bad file descriptor.\n")


@pytest.mark.parametrize("name", ["kubefix", "kubectl-fix"])
def test_help_and_completion_use_the_name_of_the_program(folder, name):
    source = f"import sys; sys.argv[0] = {name!r}; from kubefix.cli import main; main()"
    program = script(folder / name, f'exec {shlex.join([sys.executable, "-c", source])} "$@"')
    variable = f"_{name.upper().replace('-', '_')}_COMPLETE"
    assert f"Usage: {name} bulk" in output(program, "bulk", "--help", TERM="dumb")
    assert f"_completion {name}" in output(program, **{variable: "source_bash"})
    words = {variable: "complete_bash", "COMP_WORDS": f"{name} check --format g", "COMP_CWORD": "3"}
    assert output(program, **words).split() == ["github", "gitlab"]


def test_completion_for_kubectl():
    source = "from kubefix.cli.completion import complete_for_kubectl; complete_for_kubectl()"
    assert output(sys.executable, "-c", source, "bulk", "--sh").split() == ["--shard"]
    assert {"check", "bulk"} <= set(output(sys.executable, "-c", source, "").split())


@pytest.mark.parametrize(
    ("command", "code", "said"),
    [("check >&-", 2, "output"), ("--help >&-", 2, "output"), ("check - <&-", 2, "input"), ("check 2>&- <&-", 1, "")],
)
def test_a_closed_stream_gives_no_traceback(tmp_path, command, code, said):
    line = ["sh", "-c", f'"$0" -m kubefix {command}', sys.executable]
    done = subprocess.run(
        line, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (code, said and f"kubefix: Standard {said} is closed.\n")
