"""The shortcut must give what the full path gives, for any document."""

import random
import re

import pytest

from kubefix.engine.engine import Context
from kubefix.hosts.manifests import files as manifests
from kubefix.hosts.manifests.shortcut import shortcut
from kubefix.run.engines import build_engine
from kubefix.settings import Settings
from tests.support.golden import cases
from tests.support.run import kubefix, write_tree

ENGINE = build_engine(Settings(target=("1.34",)))
EXAMPLES = [rule.example for rule in ENGINE.book.rules.values() if rule.example]
GOLDEN = [data for case in cases() for tree in (case.before, case.after) for name, data in tree.items() if ".y" in name]
TEXTS = sorted(
    {text for example in EXAMPLES for text in (example.before, example.after) if text}
    | {data.decode("latin-1") for data in GOLDEN if b"apiVersion" in data and len(data) < 3000}
)
SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\n"
TRICKY = [
    SERVICE + "apiVersion: extensions/v1beta1\nkind: Ingress\n",
    SERVICE + '"kind": Deployment\n',
    SERVICE + "spec: *nowhere\n",
    SERVICE + "spec: {{ name }}\n",
    SERVICE + "spec: [\n",
    SERVICE + '  "ownerReference\\x73": [{apiVersion: apps/v1beta1, kind: Deployment}]\n',
    SERVICE + "spec: " + "[" * 200 + "]" * 200 + "\n",
    "apiVersion: v1\n  beta1\nkind: Service\nmetadata: {}\n",
]


def damaged(text, chance):
    """Without one line, or with a slip in one word: a half-migrated object, a typo or a syntax error."""
    lines = text.split("\n")
    index = chance.randrange(min(len(lines), chance.choice([2, 100])))
    slipped = re.sub(r"\w(?=\w\w\W|$)", "", lines[index], count=1)
    return "\n".join(lines[:index] + chance.choice([[], [slipped], [" " + lines[index]]]) + lines[index + 1 :])


@pytest.mark.parametrize("options", [["--target=1.34"], ["--target=latest", "--unsafe", "--select=default,fields"]])
def test_the_shortcut_hides_nothing(options, tmp_path, monkeypatch):
    chance = random.Random(0)
    texts = TEXTS + TRICKY + [damaged(text, chance) for text in TEXTS]
    write_tree(tmp_path, {f"{index}.yaml": text.encode("latin-1", "replace") for index, text in enumerate(texts)})
    command = ["rewrite", "--dry-run", "--format=json", "--jobs=1", *options]

    quick = kubefix(*command, cwd=tmp_path)
    monkeypatch.setattr(manifests, "shortcut", lambda *_: Context())
    full = kubefix(*command, cwd=tmp_path)

    assert quick.findings == full.findings
    assert quick.stdout == full.stdout


def test_current_objects_are_not_parsed():
    job = "apiVersion: batch/v1\nkind: Job\nspec:\n  template:\n    spec:\n      containers:\n      - image: a\n"

    assert [shortcut(ENGINE, text) for text in (SERVICE, job)] == [None, None]
