"""However the golden inputs are written, the results hold the same data and every comment."""

import json
from operator import itemgetter

import pytest
import yaml

from tests.support.golden import cases
from tests.support.objects import objects_in
from tests.support.restyle import Style
from tests.support.run import kubefix, read_tree

SEEDS = range(6)
SAMPLES = [
    pytest.param(case.arguments, objects_in(data), objects_in(case.after[name]), id=f"{case}/{name}")
    for folder in ("builtin", "field-reports", "founding")
    for case in cases(folder)
    for name, data in case.before.items()
    if len(case.after) == len(case.before) and case.arguments[0] == "rewrite" and case.after[name] != data
    if all(
        name.endswith(".yaml") and b"{{" not in data and "kustomization" not in name
        for name, data in case.before.items()
    )
]


def decoded(data):
    return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8")


def filtered(arguments, data):
    """The result's text, once it is clear that it keeps the file's form and that a second run keeps it."""
    result = kubefix(*arguments, "-", "--format=json", stdin=data)
    assert not [
        finding for finding in result.findings if "safely" in finding["message"] or finding["rule"] == "unreadable"
    ]
    assert kubefix(*arguments, "-", stdin=result.stdout).stdout == result.stdout
    before, after = decoded(data), decoded(result.stdout)
    assert after.startswith("\ufeff") == before.startswith("\ufeff")
    assert after.endswith("\n") == before.endswith("\n")
    assert after.count("\r\n") == (after.count("\n") if "\r\n" in before else 0)
    return after.removeprefix("\ufeff")


@pytest.mark.parametrize(("arguments", "before", "after"), SAMPLES)
def test_yaml_in_any_style(arguments, before, after, request):
    for seed in SEEDS:
        style = Style(f"{request.node.name} {seed}")
        text, extras = style.stream(before)

        result = filtered(arguments, style.encode(text))

        expected = [item | extra for item, extra in zip(after, extras, strict=True)]
        assert list(yaml.load_all(result, yaml.CSafeLoader)) == expected, text
        assert [comment for comment in style.comments if result.count(comment) != 1] == [], text


@pytest.mark.parametrize(("arguments", "before", "after"), SAMPLES)
def test_a_list_in_any_style(arguments, before, after, request):
    for seed in SEEDS[:2]:
        style = Style(f"{request.node.name} {seed}")
        wrapper = {"apiVersion": "v1", "kind": "List"}
        text, (extra,) = style.stream([wrapper | {"items": before}])

        as_yaml = filtered(arguments, style.encode(text))
        as_json = filtered(arguments, style.encode(style.json(wrapper | {"items": before})))

        assert yaml.load(as_yaml, yaml.CSafeLoader) == wrapper | {"items": after} | extra, text
        assert [comment for comment in style.comments if as_yaml.count(comment) != 1] == [], text
        assert json.loads(as_json) == wrapper | {"items": after}


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("is_list", [False, True])
def test_a_split_in_any_style(seed, is_list, tmp_path):
    (case,) = cases("field-reports/18-psp-beside-pdb")
    style = Style(seed)
    objects = style.random.sample(objects_in(case.before["bundle.yaml"]), 3)
    text, _ = style.stream([{"apiVersion": "v1", "kind": "List", "items": objects}] if is_list else objects)
    (tmp_path / "bundle.yaml").write_bytes(style.encode(text))

    assert kubefix(*case.arguments, cwd=tmp_path).code == 0, text

    after = {name: decoded(data).removeprefix("\ufeff") for name, data in read_tree(tmp_path).items()}
    for name, data in case.after.items():
        found = ({key: item[key] for key in item if not key.startswith("x-")} for item in objects_in(after[name]))
        assert sorted(found, key=itemgetter("kind")) == sorted(objects_in(data), key=itemgetter("kind")), text
    assert [comment for comment in style.comments if comment not in "".join(after.values())] == [], text
