"""Input that is too large, too deep or secret."""

import json
import os
import random
import resource
import subprocess
import sys

import pytest

from kubefix.settings import Format
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.syntax.yaml.parse import MAX_DEPTH
from kubefix.workspace.source import MAX_FILE_BYTES
from tests.support.golden import cases
from tests.support.run import ROOT, kubefix, unchanged, write_tree

OLD = "apiVersion: batch/v1beta1\nkind: CronJob\n"
CRD = "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\n"


def chain(count, link):
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} {link.replace('@', f'*a{n}')}\n" for n in range(count))


HOSTILE = {
    "flow.yaml": (OLD + "a: " + "[" * 1_000_000, "nesting is deeper"),
    "block.yaml": (OLD + "a:\n" + "- " * 1_000_000, "nesting is deeper"),
    "deep.json": ('{"apiVersion": ' + "[" * 1_000_000, "nested too deeply"),
    "laughs.yaml": (OLD + chain(40, "[@, @, @, @]"), "aliases expand"),
    "merges.yaml": (OLD + chain(40, "{<<: {b: @}, c: @, d: @}"), "aliases expand"),
    "tower.yaml": (OLD + chain(40, "[" * 50 + "@" + "]" * 50), "nesting is deeper"),
    "strings.yaml": (f"{OLD}a: &a {'x' * 1_000_000}\nb: [{'*a, ' * 10_000}]\n", "aliases expand"),
    "cycle.yaml": (OLD + "a: &a [*a]\n", "no earlier anchor"),
    "large.yaml": (OLD, "larger than the limit"),
}


def test_input_past_the_limits_is_refused_under_a_cap_on_memory_and_processor_time(tmp_path):
    write_tree(tmp_path, {name: text.encode() for name, (text, _) in HOSTILE.items()} | {"data.json": b"[1, "})
    for name in ("large.yaml", "data.json"):
        os.truncate(tmp_path / name, 100 * MAX_FILE_BYTES)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, "-m", "kubefix", "rewrite", "--format=json", "--jobs=1", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, preexec_fn=cap)

    assert (done.returncode, done.stderr) == (1, "")
    messages = {
        finding["path"].rpartition("/")[2]: finding["message"] for finding in json.loads(done.stdout)["findings"]
    }
    assert messages.keys() == HOSTILE.keys()
    for name, (_, words) in HOSTILE.items():
        assert words in messages[name]


@pytest.mark.parametrize("style", ["flow", "block"])
def test_a_document_at_the_nesting_limit_converts(style):
    levels = range(MAX_DEPTH - 8)
    schema = "".join(f"\n{' ' * (6 + level)}items:" for level in levels) + " {}"
    schema = " " + "{items: " * len(levels) + "{}" + "}" * len(levels) if style == "flow" else schema
    spec = "spec:\n  group: a.b\n  names: &names {}\n  versions: [{name: v1}, {name: v2}]\n  validation:\n"

    result = kubefix("rewrite", "-", "--format=json", stdin=f"{CRD}{spec}    openAPIV3Schema:{schema}\n")

    assert [finding["fixed"] for finding in result.findings] == [True]


@pytest.mark.parametrize("text", [f"{OLD}a: [{'1,' * 2000}]\n", f"{OLD}---\n" * 200])
def test_a_file_with_too_many_fields_is_refused(text, monkeypatch):
    monkeypatch.setattr("kubefix.syntax.yaml.parse.MAX_ENTRIES", 1000)

    with pytest.raises(ParseError, match="limit of 1,000 lines, fields and items"):
        list(read_yaml(text))


def test_folders_that_nest_too_deeply_are_named(tmp_path):
    write_tree(tmp_path, {"a/" * 210 + "a.yaml": OLD})

    assert "folders nest deeper" in kubefix("check", cwd=tmp_path).out


@pytest.mark.parametrize("report", Format)
def test_no_report_shows_a_secret(tmp_path, report):
    job = {"apiVersion": "batch/v1beta1", "kind": "CronJob"}
    secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"key": "hunter2"}}
    listed = {"apiVersion": "v1", "kind": "List", "items": [job, secret, job]}
    head = "apiVersion: v1\nkind: Secret\nstringData:\n  key: "
    broken = {
        f"{index}.yaml": head + value
        for index, value in enumerate(['"hunter2', "*hunter2", "hunter2: a", "!hunter2! a"])
    }
    write_tree(
        tmp_path,
        broken | {"list.json": json.dumps(listed, indent=2), "line.json": json.dumps(job) + json.dumps(secret)},
    )

    result = kubefix("check", f"--format={report}", cwd=tmp_path)

    assert "list.json" in result.out
    assert "hunter2" not in result.out + result.err


def test_no_control_character_reaches_the_terminal():
    result = kubefix("check", "-", stdin=OLD + 'metadata: {name: "a\\e[2J\\u009b\\rb"}\n')

    assert "CronJob/a\\x1b[2J\\x9b\\rb" in result.out


def test_a_document_that_sops_signed_is_reported_and_not_edited():
    (finding,) = unchanged(OLD + "sops:\n  mac: ENC[AES256_GCM,data:a]\n")

    assert (finding["class"], "SOPS" in finding["message"]) == ("manual", True)


@pytest.mark.parametrize("case", cases("builtin"), ids=str)
def test_damaged_input_gives_findings_and_no_traceback(case):
    dice = random.Random(str(case))
    scraps = [
        "null",
        "[]",
        "{}",
        "[a]",
        "{a: b}",
        "[[]]",
        "[null]",
        "0",
        "true",
        "''",
        "${A}",
        "|",
        "&a",
        "*a",
        "- a",
        "? a",
        "\t",
    ]
    for data in list(case.before.values()) * 15:
        lines = data.decode().splitlines()
        index = dice.randrange(len(lines))
        key, depth = lines[index].partition(":")[0], len(lines[index]) - len(lines[index].lstrip(" -"))
        end = index + 1
        while end < len(lines) and lines[end].startswith((" " * (depth + 1), " " * depth + "- ")):
            end += 1
        lines[index:end] = [f"{key}: {dice.choice(scraps)}"]

        assert kubefix(*case.arguments, "-", "--unsafe", stdin="\n".join(lines)).code in (0, 1)


@pytest.mark.parametrize(
    "body", ["a: [" + "1," * 3_000_000 + "]\n", "---\n" * 400_000, "a:\n" + "- 1\n" * 3_000_000], ids=len
)
def test_a_file_past_the_limit_of_items_is_refused_before_it_is_parsed(body, monkeypatch):
    monkeypatch.delattr("kubefix.syntax.yaml.parse.CParser")

    with pytest.raises(ParseError, match="limit of 3,000,000"):
        next(read_yaml(OLD + body))
