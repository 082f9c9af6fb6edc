"""A rule's algorithm can make none, one or several objects of one."""

import json
import sys
from types import SimpleNamespace

import pytest

from kubefix.tree.nodes import build
from tests.support.run import kubefix, read_tree, write_tree

WIDGET = "apiVersion: acme.io/v1\nkind: Widget\nmetadata:\n  name: a # ours\n"
SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: b\n"


def gadget(name):
    return f"apiVersion: acme.io/v2\nkind: Gadget\nmetadata:\n  name: {name}\n".encode()


def gadgets(node, scope, names, keep):
    for name in names:
        scope.add_object(build({"apiVersion": "acme.io/v2", "kind": "Gadget", "metadata": {"name": name}}))
    if not keep:
        scope.remove_object()
    return node


@pytest.fixture
def rewrite(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kubefix.algorithms.gadgets", SimpleNamespace(gadgets=gadgets))
    monkeypatch.setattr("kubefix.rulebook.own._PUBLIC_STEPS", ("gadgets",))

    def run(files, names, keep, *more):
        steps = [{"call": {"name": "gadgets", "names": names, "keep": keep}}, *more]
        rule = {"id": "own", "summary": "A.", "kinds": "Widget", "from": "acme.io/v1", "to": "acme.io/v2"}
        write_tree(tmp_path / "rules", {"a.yaml": json.dumps({"format": 1, "rules": [rule | {"steps": steps}]})})
        tree = write_tree(tmp_path / "tree", files)
        return kubefix("rewrite", f"--rules={tmp_path / 'rules'}", cwd=tree).code, read_tree(tree)

    return run


@pytest.mark.parametrize("names", [[], ["x"], ["x", "z"]])
def test_objects_that_replace_one_get_a_file_each(rewrite, names):
    code, files = rewrite({"all.yaml": f"{SERVICE}---\n{WIDGET}"}, names, False)

    assert (code, files) == (0, {"all.yaml": SERVICE.encode(), **{f"{name}.yaml": gadget(name) for name in names}})


@pytest.mark.parametrize("names", [[], ["x"], ["x", "z"]])
def test_added_objects_follow_the_one_that_stays(rewrite, names):
    licence = "# Copyright 2020 Acme. Licensed under the Apache License.\n"
    code, files = rewrite({"all.yaml": f"{licence}---\n{WIDGET}---\n{SERVICE}"}, names, True)

    documents = [licence.encode(), WIDGET.replace("v1", "v2").encode(), *map(gadget, names), SERVICE.encode()]
    assert (code, files) == (0, {"all.yaml": b"---\n".join(documents)})


def test_a_json_file_takes_no_further_object(rewrite):
    text = json.dumps({"apiVersion": "acme.io/v1", "kind": "Widget", "metadata": {"name": "a"}})

    assert rewrite({"a.json": text}, ["x"], True) == (1, {"a.json": text.encode()})


def test_an_unsafe_fix_adds_nothing(rewrite):
    assert rewrite({"a.yaml": WIDGET}, ["x"], False, {"unsafe": "Risky."}) == (1, {"a.yaml": WIDGET.encode()})


def test_a_host_that_cannot_add_files_leaves_the_object(rewrite):
    script = f'WIDGET = """\n{WIDGET}"""\n'

    assert rewrite({"a.py": script}, ["x"], True) == (1, {"a.py": script.encode()})
