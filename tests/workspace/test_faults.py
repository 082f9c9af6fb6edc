"""Kills, full disks and other faults: each file is wholly old or wholly new, and the next run finishes the job."""

import base64
import hashlib
import itertools
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kubefix.plan.model import Plan
from kubefix.run.engines import build_engine
from kubefix.run.planner import make_plan, write_plan
from kubefix.settings import Settings
from kubefix.workspace.scratch import JOURNAL, TEMPORARY, is_scratch, scratch_beside
from kubefix.workspace.source import Change
from kubefix.workspace.workspace import Workspace
from tests.support.run import ROOT, kubefix, read_tree, write_tree
from tests.support.tools import tool

OLD, NEW = (f"apiVersion: batch/{version}\nkind: CronJob\n".encode() for version in ("v1beta1", "v1"))
POLICY = b"apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata:\n  name: psp\n"
BUNDLE = OLD + b"---\n" + POLICY
# No rule would finish this group by itself.
GROUP = [
    Change(Path("a/1.txt"), b"1", b"one"),
    Change(Path("b/2.txt"), b"2", b"two"),
    Change(Path("3.txt"), b"3", None),
]


def plan_of(*groups):
    return Plan("", 0, [], list(groups))


def is_killed_at(step, folder, action):
    """Runs an action in a child process, which dies just before its n-th change to the file system."""
    steps = itertools.count()

    def die(event, arguments):
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        is_change = is_write or event in ("os.rename", "os.remove", "os.link", "os.chmod", "os.mkdir")
        if is_change and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    if (child := os.fork()) == 0:
        try:
            os.chdir(folder)
            sys.addaudithook(die)
            action()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def visible(folder):
    return {name: data for name, data in read_tree(folder).items() if not is_scratch(Path(name).name)}


def command(folder, *arguments, **options):
    """kubefix as a process of its own. As root, it gives up the right to pass over file modes."""
    modest = [tool("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment, "text": True} | options
    return subprocess.run([*modest, sys.executable, "-m", "kubefix", *arguments], cwd=folder, **options)


@pytest.mark.parametrize("arguments", [(), ("--psp-dir", "old"), ("app/all.yaml", "app/b.yaml", "app/c.yaml")])
def test_a_kill_at_any_moment_of_a_split(tmp_path, arguments):
    before = {"app/all.yaml": BUNDLE, "app/b.yaml": OLD, "app/c.yaml": POLICY.replace(b"psp", b"alone")}
    kubefix("rewrite", *arguments, cwd=write_tree(tmp_path / "whole", before))
    after = read_tree(tmp_path / "whole")

    for step in itertools.count():
        folder = write_tree(tmp_path / str(step), before)
        if not is_killed_at(step, folder, lambda: kubefix("rewrite", *arguments)):
            break
        files = visible(folder)
        assert all(data in (before.get(name), after.get(name)) for name, data in files.items())
        assert all(any(name in data for data in files.values()) for name in (b"name: psp", b"name: alone"))
        assert kubefix("rewrite", *arguments, cwd=folder).code == 0
        assert read_tree(folder) == after
    assert step > 10


def test_a_kill_at_any_moment_of_a_group(tmp_path):
    before = {str(change.path): change.before for change in GROUP}
    after = {str(change.path): change.after for change in GROUP if change.after}
    rolled_forward = 0

    for step in itertools.count():
        folder = write_tree(tmp_path / str(step), before)
        if not is_killed_at(step, folder, lambda: write_plan(plan_of(GROUP))):
            break
        files = visible(folder)
        assert kubefix("rewrite", cwd=folder).code == 0
        assert read_tree(folder) == (before if files == before else after)
        rolled_forward += files not in (before, after)
    assert (read_tree(folder), rolled_forward) == (after, 2)


def write_journal(folder, path, before, version=1):
    """The journal of a run that changed done.yaml, and was about to change `path`."""
    pairs = [("done.yaml", OLD), (path, before)]
    files = [
        {"path": p, "before": hashlib.sha256(b).hexdigest(), "after": base64.b64encode(NEW).decode()} for p, b in pairs
    ]
    (folder / "done.yaml").write_bytes(NEW)
    scratch_beside(folder / "done.yaml", JOURNAL).write_text(json.dumps({"version": version, "files": files}))


@pytest.mark.parametrize(
    "path", ["../outside.txt", "{}/outside.txt", "link/outside.txt", "link.txt", ".git/config", "new.txt"]
)
def test_a_journal_from_a_repository_touches_nothing_outside_the_tree(tmp_path, path):
    write_tree(tmp_path, {"outside.txt": b"mine", "tree/.git/config": b"mine"})
    (tmp_path / "tree/link").symlink_to(tmp_path)
    (tmp_path / "tree/link.txt").symlink_to(tmp_path / "outside.txt")
    write_journal(tmp_path / "tree", path.format(tmp_path), b"mine")

    result = kubefix("rewrite", cwd=tmp_path / "tree")

    assert (result.code, "not among the files of this run" in result.err) == (2, True)
    assert {(tmp_path / name).read_bytes() for name in ("outside.txt", "tree/.git/config")} == {b"mine"}


@pytest.mark.parametrize(
    ("digest_of", "version", "words"), [(b"other", 1, "has changed since"), (OLD, 2, "newer kubefix")]
)
def test_a_journal_that_does_not_fit_is_refused(tmp_path, digest_of, version, words):
    write_journal(write_tree(tmp_path, {"a.yaml": OLD}), "a.yaml", digest_of, version)

    result = kubefix("rewrite", cwd=tmp_path)

    assert (result.code, words in result.err, (tmp_path / "a.yaml").read_bytes()) == (2, True, OLD)


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "files": [{"path": 1}]}', "[" * 100_000])
def test_a_damaged_journal_is_refused(tmp_path, text):
    scratch_beside(tmp_path / "a.yaml", JOURNAL).write_text(text)

    assert "It is damaged" in kubefix("rewrite", cwd=tmp_path).err


def test_leftovers_go_even_if_git_ignores_them_but_not_those_of_another_run(tmp_path):
    write_tree(tmp_path, {"a.yaml": OLD, "b.yaml": OLD, ".gitignore": ".*\n"})
    own, other = (scratch_beside(tmp_path / name, TEMPORARY) for name in ("a.yaml", "b.yaml"))
    own.touch()
    other.touch()

    kubefix("rewrite", "a.yaml", cwd=tmp_path)
    assert (own.exists(), other.exists()) == (False, True)
    kubefix("rewrite", cwd=tmp_path)
    assert not other.exists()


def test_a_full_disk_leaves_a_split_undone_and_the_run_goes_on(tmp_path):
    before = {"all.yaml": b"#" * 5000 + b"\n" + BUNDLE, "b.yaml": OLD}
    write_tree(tmp_path, before)

    done = command(tmp_path, "rewrite", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))

    assert (done.returncode, done.stderr) == (2, "kubefix: all.yaml: cannot write: file too large.\n")
    assert read_tree(tmp_path) == before | {"b.yaml": NEW}
    assert "1 fixed in 1 file" in done.stdout


@pytest.mark.parametrize(
    ("path", "mode", "code"), [("app/all.yaml", 0o444, 2), ("app", 0o555, 2), ("app/all.yaml", 0, 1), ("app", 0, 1)]
)
def test_a_read_only_or_closed_file_or_folder_is_named_and_left(tmp_path, path, mode, code):
    before = {"app/all.yaml": BUNDLE, "b.yaml": OLD}
    (write_tree(tmp_path, before) / path).chmod(mode)

    done = command(tmp_path, "rewrite")

    (tmp_path / path).chmod(0o755)
    assert (done.returncode, read_tree(tmp_path)) == (code, before | {"b.yaml": NEW})
    assert "cannot write" in done.stderr or "permission denied" in done.stdout


@pytest.mark.parametrize("name", ["all.yaml", "psp.yaml"])
def test_a_file_that_changes_or_appears_between_read_and_write_is_kept(tmp_path, name):
    plan = make_plan(build_engine(Settings()), Workspace([write_tree(tmp_path, {"all.yaml": BUNDLE})]))
    (tmp_path / name).write_bytes(b"edited")

    written, (failure,) = write_plan(plan)

    assert read_tree(tmp_path) == {"all.yaml": BUNDLE, name: b"edited"}
    assert "while kubefix ran" in failure
    assert not any(finding.fixed for finding in written.findings)


def test_many_files_are_written_with_their_modes_and_owners(tmp_path):
    modes = {f"{'é' * 120}{number}.yaml": 0o600 | number for number in range(0o100)}
    write_tree(tmp_path, dict.fromkeys(modes, OLD))
    owner = (1234, 1234) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    for name, mode in modes.items():
        os.chown(tmp_path / name, *owner)
        (tmp_path / name).chmod(mode)

    assert kubefix("rewrite", cwd=tmp_path).code == 0

    assert read_tree(tmp_path) == dict.fromkeys(modes, NEW)
    for name, mode in modes.items():
        status = (tmp_path / name).stat()
        assert (status.st_mode & 0o777, status.st_uid, status.st_gid) == (mode, *owner)


@pytest.mark.parametrize("arguments", [["check"], ["rewrite", "--dry-run"]])
def test_a_closed_pipe_ends_quietly(tmp_path, arguments):
    write_tree(tmp_path, {"a.yaml": OLD})
    reader, writer = os.pipe()
    os.close(reader)

    done = command(tmp_path, *arguments, stdout=writer)

    os.close(writer)
    assert "pipe" not in done.stderr.lower()
    assert done.returncode != 0
