"""Mutated and random rule files: each is refused with a place, or runs without a crash and writes valid YAML."""

import copy
import json
import random
import re

import pytest
import yaml

from kubefix.rulebook.load import load_rulebook
from kubefix.rulebook.steps import CallAlgorithm, all_steps
from tests.support.run import kubefix

ODD_VALUES = [
    None,
    True,
    0,
    -1,
    2.5,
    "",
    ".",
    "*",
    "[]",
    "[0]",
    "a[0]",
    "a[]",
    "$.",
    "$key",
    "(",
    "\\9",
    "spec",
    "kind",
]
ODD_VALUES += ["apiVersion", "metadata.name", [], {}, [[]], [{}], {"is": "list"}, "latest", "9" * 30, "é\n\0"]
SEEDS = [
    rule
    for rule in load_rulebook().rules.values()
    if rule.steps
    and rule.example
    and all(step.verb.name == "follow" for step in all_steps(rule.steps) if isinstance(step.verb, CallAlgorithm))
]


def places(data):
    """Each container with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from places(data[key])


def mutated(rule, chance):
    source = next(each for each in yaml.load(rule.path.read_text(), yaml.CSafeLoader)["rules"] if each["id"] == rule.id)
    own = {key: value for key, value in source.items() if key not in ("example", "opt-in")}
    data = {"format": 1, "rules": [{**own, "id": "mutant"}]}
    for _ in range(chance.randint(1, 2)):
        everywhere = list(places(data))
        (container, key), (other, other_key) = chance.choice(everywhere), chance.choice(everywhere)
        match chance.randrange(4):
            case 0:
                container[key] = copy.deepcopy(chance.choice(ODD_VALUES))
            case 1:
                container[key] = copy.deepcopy(other[other_key])
            case 2 if isinstance(container, dict):
                container[str(other_key)] = container.pop(key)
            case _:
                del container[key]
    text = yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False).encode()
    cut = chance.randrange(len(text))
    return text[:cut] + bytes([chance.randrange(256)]) + text[cut + 1 :] if chance.random() < 0.1 else text


@pytest.mark.parametrize("seed", range(3))
def test_no_rule_file_crashes_a_run(seed, tmp_path):
    chance = random.Random(seed)
    codes = set()
    for _ in range(60):
        rule = chance.choice(SEEDS)
        (tmp_path / "team.yaml").write_bytes(mutated(rule, chance))

        options = ("--target=latest", "--unsafe", "--select=team", f"--rules={tmp_path}")
        result = kubefix("rewrite", "-", *options, stdin=rule.example.before)

        codes.add(result.code)
        if result.code == 2:
            assert re.search(r"team\.yaml:\d+:\d+: .+\.|No rule or pack is named 'team'", result.err), result.err
        else:
            assert all(isinstance(document, dict) for document in yaml.safe_load_all(result.out))
    assert {0, 2} <= codes


WIDGET = """\
apiVersion: acme.io/v1
kind: Widget
metadata: {name: a, labels: {a.b/c: d}}
spec:
  size: 3 # zones
  empty:
  name: ${NAME}
  shared: &shared {size: 1}
  again: *shared
  ports:
    - name: a
      size: [1, 2]
    - plain
"""
PLACES = [
    ".",
    "spec",
    "size",
    "name",
    "kind",
    "apiVersion",
    "metadata",
    "spec.size",
    "spec.size.deep",
    "spec.empty",
    "[0]",
]
PLACES += [
    "spec.name",
    "spec.name.x",
    "spec.shared",
    "spec.again.size",
    "spec.ports",
    "spec.ports[1]",
    "spec.ports[7].x",
]
PATHS = [*PLACES, "*", "[]", "spec.*", "spec.ports[]", "spec.ports[].size[]", "*.*"]
VALUES = [None, 1, "a", [], {}, [{"a": 1}], {"size": 2}]
TESTS = [
    {"is": "empty"},
    {"contains": 1},
    {"repeats": "name"},
    {"at-least": 1},
    {"same-as": "$.spec"},
    {"matches": "a"},
    3,
]


def random_step(chance, depth=0):
    def one(choices=PLACES):
        return chance.choice(choices)

    verbs = {
        "move": {"from": one(), "to": one([*PLACES, "spec.ports[].x"]), **one([{}, {}, {"at": "end"}])},
        "rename": {one(["size", "spec", "kind"]): one(["name", "x"])},
        "distribute": {"from": one(), "prefix": one(["", "n"]), "among": one(), "to": "x"},
        "drop": one(PATHS),
        one(["set", "pin", "add"]): {"path": one(), **one([{"value": one(VALUES)}, {"copy": one()}])},
        "map": {"path": one(PATHS), "values": {"a": one(VALUES), "Widget": one(VALUES)}},
        "replace": {"path": one(PATHS), "pattern": ".+", "with": one(["", "7"]), "as": "integer"},
        "embed": one(PATHS),
        "follow": {one(["api-version", "group"]): one(["apiVersion", "name"])},
        "note": {"say": "{key} {value}", "at": one(PATHS)},
    }
    if depth < 2 and chance.random() < 0.3:
        return {one(["each", "clone"]): one(PATHS), "steps": [random_step(chance, depth + 1)]}
    verb = one(list(verbs))
    return {verb: verbs[verb], **one([{}, {}, {"if": {one(PATHS): one(TESTS)}}, {"strict": True}])}


@pytest.mark.parametrize("seed", range(2))
def test_no_sequence_of_steps_crashes_a_run_or_loses_a_comment(seed, tmp_path):
    chance = random.Random(seed)
    changed = 0
    for _ in range(100):
        versions = chance.choice([{}, {"from": "acme.io/v1", "to": "acme.io/v2"}])
        steps = [random_step(chance) for _ in range(chance.randint(1, 3))]
        rule = {"id": "random", "summary": "Random.", "kinds": "Widget", "steps": steps, **versions}
        (tmp_path / "team.yaml").write_text(json.dumps({"format": 1, "rules": [rule]}))

        result = kubefix("rewrite", "-", f"--rules={tmp_path}", stdin=WIDGET)

        if result.code != 2:
            assert isinstance(yaml.safe_load(result.out), dict), steps
            assert "# zones" in result.out, steps
            changed += result.out != WIDGET
    assert changed > 20
