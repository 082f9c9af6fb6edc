"""Each built-in golden object, written in every syntax, evaluates after a rewrite to what the YAML rewrite gives."""

import json
import runpy
import subprocess

import pytest
import yaml

from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import plain
from tests.hosts.code.spellings import HCL, JAVASCRIPT, PYTHON, TERRAFORM_JSON
from tests.support.golden import cases
from tests.support.run import kubefix
from tests.support.tools import tool


def run(*command, cwd, stdin=""):
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def objects_of(texts):
    found = (plain(document.root) for text in texts for document in read_yaml(text))
    return [each for each in found if isinstance(each, dict) and each.get("kind") not in (None, "PodSecurityPolicy")]


@pytest.fixture(scope="module")
def groups():
    """For each set of options: the golden objects, and what the YAML rewrite makes of them."""
    by_options = {}
    for case in cases("builtin"):
        options = (*(word for word in case.arguments[1:] if word != "." and word not in case.before), "--unsafe")
        texts = (data.decode("utf-8-sig") for name, data in case.before.items() if name.endswith((".yaml", ".json")))
        by_options.setdefault(options, []).extend(objects_of(texts))
    found = []
    for options, before in by_options.items():
        after = objects_of([kubefix("rewrite", "-", *options, stdin=yaml.safe_dump_all(before, sort_keys=False)).out])
        found.append((options, before, after))
    assert sum(old != new for _, before, after in found for old, new in zip(before, after, strict=True)) > 40
    return found


def rewrite_all(groups, folder, suffix, notations, file_text, prepare=lambda: None):
    """Writes and rewrites one file for each notation and group. Returns the data that each should give, by name."""
    expected = {}
    for index, (_, before, after) in enumerate(groups):
        for notation, spell in notations.items():
            name = f"{notation}_{index}"
            (folder / f"{name}{suffix}").write_text(file_text(name, [spell(each) for each in before]))
            expected[name] = after
    prepare()
    for index, (options, _, _) in enumerate(groups):
        result = kubefix("rewrite", *(f"{notation}_{index}{suffix}" for notation in notations), *options, cwd=folder)
        assert "could not edit" not in result.out + result.err
    return expected


def assert_evaluates_to(evaluated, expected):
    for name, objects in expected.items():
        for value, wanted in zip(evaluated[name], objects, strict=True):
            assert (yaml.safe_load(value) if isinstance(value, str) else value) == wanted, name


def test_python(groups, tmp_path):
    def file_text(_, values):
        return "objects = []\n" + "".join(f"objects.append({value})\n" for value in values)

    def thing(_, api_version, **rest):
        camel = {key.split("_")[0] + key.title().partition("_")[2].replace("_", ""): rest[key] for key in rest}
        return {"apiVersion": api_version, **camel}

    expected = rewrite_all(groups, tmp_path, ".py", PYTHON, file_text)

    evaluated = {name: runpy.run_path(tmp_path / f"{name}.py", {"Thing": thing})["objects"] for name in expected}
    assert_evaluates_to(evaluated, expected)


def test_javascript(groups, tmp_path):
    def file_text(_, values):
        return "".join(f"exports.o{index} = {value};\n" for index, value in enumerate(values))

    expected = rewrite_all(groups, tmp_path, ".cjs", JAVASCRIPT, file_text)

    fields = ", ".join(f"{name}: Object.values(require('./{name}.cjs'))" for name in expected)
    evaluated = run(tool("node"), "-", cwd=tmp_path, stdin=f"console.log(JSON.stringify({{{fields}}}))")
    assert_evaluates_to(json.loads(evaluated), expected)


def tofu_values(folder, expected):
    lists = (
        f"{name} = [{', '.join(f'local.{name}_{i}' for i in range(len(each)))}]" for name, each in expected.items()
    )
    (folder / "out.tf").write_text('output "all" {\n  value = {' + ", ".join(lists) + "}\n}\n")
    run(tool("tofu"), "apply", "-auto-approve", cwd=folder)
    return json.loads(run(tool("tofu"), "output", "-json", "all", cwd=folder))


def test_terraform(groups, tmp_path):
    def file_text(name, values):
        return "locals {\n" + "".join(f"  {name}_{index} = {value}\n" for index, value in enumerate(values)) + "}\n"

    expected = rewrite_all(groups, tmp_path, ".tf", HCL, file_text, lambda: run(tool("tofu"), "fmt", cwd=tmp_path))

    run(tool("tofu"), "fmt", "-check", "-diff", cwd=tmp_path)
    assert_evaluates_to(tofu_values(tmp_path, expected), expected)


def test_terraform_json(groups, tmp_path):
    def file_text(name, values):
        return '{"locals": {\n' + ",\n".join(f'"{name}_{i}": {value}' for i, value in enumerate(values)) + "\n}}\n"

    expected = rewrite_all(groups, tmp_path, ".tf.json", TERRAFORM_JSON, file_text)

    assert_evaluates_to(tofu_values(tmp_path, expected), expected)
