"""`git apply` of the dry run's diff gives the tree that a rewrite gives."""

import os
import random
import shutil
import subprocess

import pytest

from kubefix.workspace.compare import differences
from tests.support.golden import cases
from tests.support.run import kubefix, read_tree, write_tree
from tests.support.tools import tool

OLD = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: a\n"
POLICY = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata:\n  name: psp\n"


def git(folder, *arguments, stdin=b""):
    isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run([tool("git"), *arguments], cwd=folder, input=stdin, capture_output=True, env=isolated)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "case", [case for case in cases() if case.arguments[0] == "rewrite" and case.before != case.after], ids=str
)
def test_a_golden_diff_applies(case, tmp_path):
    write_tree(tmp_path, case.before)

    result = kubefix(*case.arguments, "--dry-run", cwd=tmp_path)

    assert (result.code, read_tree(tmp_path)) == (1, case.before)
    git(tmp_path, "apply", stdin=result.stdout)
    assert read_tree(tmp_path) == case.after


@pytest.mark.parametrize("applied_in", [".", "sub"])
@pytest.mark.parametrize("options", [(), ("--psp-dir", "old policies")])
def test_a_diff_from_a_subfolder_applies_whatever_the_names_and_bytes(tmp_path, applied_in, options):
    bundle = f"{OLD}---\n{POLICY}"
    contents = {
        "crlf": bundle.replace("\n", "\r\n").encode(),
        "cr": OLD.replace("\n", "\r").encode(),
        "mixed": OLD.replace("\n", "\r\n", 1).encode(),
        "utf16": bundle.encode("utf-16"),
        "bom": bundle.encode("utf-8-sig"),
        "latin": f"# é\n{OLD}".encode("latin-1"),
        "open": bundle.rstrip().encode(),
        "alone": POLICY.encode(),
    }
    names = ["a b", 'q"uo\\te', "tab\t", "new\nline", "ü", "-dash", os.fsdecode(b"\xff")]
    files = {f"sub/{name}.yaml": data for name, data in (contents | dict.fromkeys(names, OLD.encode())).items()}
    patched = write_tree(tmp_path / "patched", files)
    (patched / "sub/alone.yaml").chmod(0o755)
    git(patched, "init")
    rewritten = shutil.copytree(patched, tmp_path / "rewritten")

    diff = kubefix("rewrite", "--dry-run", *options, cwd=patched / "sub").stdout
    git(patched / applied_in, "apply", stdin=diff)
    kubefix("rewrite", *options, cwd=rewritten / "sub")

    after = read_tree(rewritten)
    assert read_tree(patched) == after
    assert all(after.get(name) != data for name, data in files.items())


def patched(old, new):
    lines = list(old)
    for gap in reversed(list(differences(old, new))):
        lines[gap.old_start : gap.old_end] = new[gap.new_start : gap.new_end]
    return tuple(lines)


@pytest.mark.parametrize("seed", range(40))
def test_the_gaps_turn_the_old_lines_into_the_new(seed):
    dice = random.Random(seed)
    words = [b"%d" % number for number in range(dice.choice([2, 30, 5000]))]
    old = dice.choices(words, k=dice.choice([0, 5, 1500]))
    new = list(old)
    for _ in range(dice.randrange(30)):
        start = dice.randint(0, len(new))
        new[start : start + dice.choice([0, 1, 3, 300])] = dice.choices(words, k=dice.choice([0, 1, 3, 300]))

    assert patched(tuple(old), tuple(new)) == tuple(new)


@pytest.mark.parametrize("length", [4, 30])
def test_a_bundle_of_equal_documents_differs_only_where_it_changed(length):
    body = [b"%d" % number for number in range(length)]

    gaps = list(differences((b"old", *body) * 20_000, (b"new", b"more", *body) * 20_000))

    assert [(gap.old_end - gap.old_start, gap.new_end - gap.new_start) for gap in gaps] == [(1, 2)] * 20_000


def test_several_processes_print_the_same_diff(tmp_path, monkeypatch):
    job = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: a{}\n"
    write_tree(tmp_path, {f"{index}.yaml": job.format(index) for index in range(20)})
    alone = kubefix("rewrite", "--dry-run", cwd=tmp_path).out

    monkeypatch.setattr("kubefix.cli.migrate.processes_for", lambda _: 2)

    assert alone.count("diff --git") == 20
    assert kubefix("rewrite", "--dry-run", cwd=tmp_path).out == alone
