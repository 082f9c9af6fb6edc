"""`rewrite --interactive`, on a pseudo-terminal."""

import fcntl
import os
import pty
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.bulk.repos import NEW, OLD, UNSAFE
from tests.support.run import ROOT, kubefix, read_tree, write_tree

PROMPT = b"[y,n,a,d,q,?]? "
VERSIONED = """\
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      labels: {app: web, version: v1}
    spec:
      containers: [{name: web, image: web}]
"""


def hook(name):
    return UNSAFE.replace("name: guard\n", f"name: {name}\n")


def wait_until_it_reads(process):
    """Python notices a Ctrl-C that comes just before a read only once that read ends."""
    while Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[0] in "RD":
        time.sleep(0.005)


def session(folder, keys, *options):
    """The exit code, and what was shown before each answer and after the last. No file may change meanwhile."""
    ours, theirs = pty.openpty()
    before, keys, screens = read_tree(folder), list(keys), [b""]
    with subprocess.Popen(
        [sys.executable, "-m", "kubefix", "rewrite", "--interactive", *options],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT), "NO_COLOR": "1"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # so that Ctrl-C reaches it
    ) as process:
        os.close(theirs)
        try:
            with suppress(OSError):  # how Linux reports the end
                while chunk := os.read(ours, 65536):
                    screens[-1] += chunk
                    if screens[-1].endswith(PROMPT):
                        assert read_tree(folder) == before
                        key = keys.pop(0)
                        wait_until_it_reads(process)
                        os.write(ours, (key + "\n" * key.isprintable()).encode())
                        screens.append(b"")
            process.wait()
        finally:
            os.close(ours)
    assert keys == []
    return process.returncode, [screen.decode() for screen in screens]


def old_files(folder):
    return "".join(
        name[0] for name, data in read_tree(folder).items() if b"apiVersion: " in data and b"/v1beta1" in data
    )


@pytest.mark.parametrize(
    ("keys", "left"),
    [("yyyy", ""), ("ynyn", "bd"), ("an", "c"), ("ndy", "abd"), ("yq", "bcd"), ("?yq", "bcd"), ("aq", "c")],
)
def test_answers(tmp_path, keys, left):
    files = {"a.yaml": hook("a"), "b.yaml": hook("b"), "c.yaml": VERSIONED, "d.yaml": hook("d"), "safe.yaml": OLD}
    write_tree(tmp_path, files)

    code, _ = session(tmp_path, keys)

    assert (code, old_files(tmp_path), (tmp_path / "safe.yaml").read_text()) == (int(bool(left)), left, NEW)


@pytest.mark.parametrize("key", ["\x03", "\x04"])
def test_ctrl_c_writes_nothing(tmp_path, key):
    before = read_tree(write_tree(tmp_path, {"a.yaml": hook("a"), "b.yaml": hook("b"), "safe.yaml": OLD}))

    code, screens = session(tmp_path, ["y", key])

    assert (code, read_tree(tmp_path), "Traceback" in screens[-1]) == (130, before, False)


def test_each_object_of_a_file_is_shown_alone_with_its_reason(tmp_path):
    write_tree(tmp_path, {"all.yaml": "---\n".join((OLD, hook("first"), hook("second")))})

    _, (first, second, _) = session(tmp_path, "ny")

    assert [screen.count("+    sideEffects: None") for screen in (first, second)] == [1, 1]
    assert "/first:" in first and "/second:" in second and "dry" in first and "+apiVersion: rbac" not in first
    assert ["sideEffects" in text for text in (tmp_path / "all.yaml").read_text().split("---")] == [False, False, True]


@pytest.mark.parametrize(("key", "left"), [("y", ""), ("n", "hp")])
def test_an_object_and_its_patch_are_one_question(tmp_path, key, left):
    patch = UNSAFE.partition("webhooks:")[0] + "  labels: {env: prod}\n"
    kustomization = "resources: [hook.yaml]\npatches: [{path: patch.yaml}]\n"
    write_tree(tmp_path, {"hook.yaml": UNSAFE, "patch.yaml": patch, "kustomization.yaml": kustomization})

    _, (question, _) = session(tmp_path, key)

    assert ("+++ b/hook.yaml" in question, "+++ b/patch.yaml" in question, old_files(tmp_path)) == (True, True, left)


def test_objects_that_share_a_patch_are_one_question(tmp_path):
    patch = '[{"op": "add", "path": "/metadata/labels", "value": {"a": "b"}}]'
    target = "{group: admissionregistration.k8s.io, version: v1beta1, kind: ValidatingWebhookConfiguration}"
    kustomization = f"resources: [a.yaml, b.yaml]\npatches:\n  - target: {target}\n    patch: '{patch}'\n"
    write_tree(tmp_path, {"a.yaml": hook("a"), "b.yaml": hook("b"), "kustomization.yaml": kustomization})

    assert (session(tmp_path, "y")[0], old_files(tmp_path)) == (0, "")


def test_a_chart_and_a_dry_run(tmp_path):
    chart = {"Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/a.yaml": hook("a")}
    before = read_tree(write_tree(tmp_path, chart | {"templates/b.yaml": hook("b")}))

    code, (_, _, diff) = session(tmp_path, "ny", "--dry-run")

    assert (code, read_tree(tmp_path)) == (1, before)
    assert ("+++ b/templates/a.yaml" in diff, "+++ b/templates/b.yaml" in diff) == (False, True)


def test_with_no_terminal_it_is_an_error(tmp_path):
    before = read_tree(write_tree(tmp_path, {"a.yaml": OLD}))

    run = kubefix("rewrite", "--interactive", cwd=tmp_path, stdin="y\n")

    assert (run.code, "needs a terminal" in run.err, read_tree(tmp_path)) == (2, True, before)
