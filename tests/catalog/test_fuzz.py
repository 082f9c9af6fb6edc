"""Damaged and oversized text may be misunderstood, but never brings a traceback or a hang."""

import faulthandler
import random
import sys
from contextlib import suppress

import pytest

from kubefix.catalog.sources import read_listings
from kubefix.errors import UsageError
from kubefix.explain.errors import find_failures
from kubefix.explain.explainer import explain
from kubefix.explain.render import as_json, as_text
from kubefix.run.engines import build_engine
from kubefix.settings import Settings
from tests.catalog.test_sources import SOURCES
from tests.explain.test_explain import DISGUISES, WORDINGS

PIECES = [
    *"\"'\\/.,:[]{}|│\n\r\t \0\x1b-1é\ud800",
    "\\u0022",
    "\\ud800",
    "Error:",
    "kind",
    "v1",
    "---\n",
    "null",
    "&a",
    "*a",
]
ERRORS = [disguise(text) for text, _ in WORDINGS.values() for disguise in DISGUISES.values()]
PASTES = [text for text, _ in SOURCES.values()]


@pytest.fixture(autouse=True)
def no_hang():
    """A runaway pattern cannot be interrupted, so this ends the process, with a traceback that shows where."""
    faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


def damaged(seed, samples, count):
    chance = random.Random(seed)
    for _ in range(count):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 4)):
            start = chance.randint(0, len(text))
            piece = chance.choice(["", chance.choice(PIECES), chance.choice(samples)[start:]])
            text = text[:start] + piece + text[start + chance.choice([0, 1, 5, 20]) :]
        yield text


def test_damaged_errors():
    engine = build_engine(Settings())
    answers = [explain(engine, text, ()) for text in damaged(1, ERRORS + PASTES, 400)]
    assert all(as_text(answer, ()) and as_json(answer) for answer in answers)
    assert 100 < sum(map(bool, answers)) < 400


def test_damaged_pastes():
    read = 0
    for text in damaged(2, PASTES, 3000):
        with suppress(UsageError):
            read += bool(read_listings(text, "paste"))
    assert 1000 < read < 3000


@pytest.mark.parametrize(
    "unit",
    [" ", "\n", "\\", "a", "a.", '"', "[", '{"', "│", "\x1b[", "get ", "with a.", "no matches for ", "resource ["],
)
def test_long_runs_hide_nothing(unit):
    run = unit * (100_000 // len(unit))
    assert [failure.kind for failure in find_failures(f"{run}\n{WORDINGS['kubectl'][0]}\n{run}")] == ["CronJob"]
    assert read_listings(f"{run}\n$ kubectl get crd\n{SOURCES['table'][0]}", "paste")[-1].resources
