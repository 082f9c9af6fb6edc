"""docs/commands.md names everything that a script may rely on."""

import re

import pytest
from typer.main import get_command

from kubefix.cli.app import app
from kubefix.cli.options import SHARED
from kubefix.config import KEYS
from tests.bulk.repos import OLD
from tests.support.run import ROOT, kubefix

PAGE = (ROOT / "docs/commands.md").read_text()
NAMED = {word for span in re.findall("`([^`\n]+)`", PAGE) for word in span.split()}
COMMANDS = get_command(app).commands


def test_commands():
    assert {*COMMANDS, *COMMANDS["rules"].commands} <= NAMED


@pytest.mark.parametrize("command", ["check", "rewrite", "bulk"])
def test_options(command):
    names = {name for option in COMMANDS[command].params for name in option.opts + option.secondary_opts}
    assert {name for name in names if name.startswith("-")} <= NAMED


def test_each_shared_option_is_a_key_unless_it_reaches_outside():
    assert {name.replace("_", "-") for name in SHARED} - KEYS.keys() == {"cluster", "context", "kubeconfig"}
    assert KEYS.keys() <= NAMED


def test_fields_of_the_json_reports(tmp_path):
    single = kubefix("check", "-", "--format=json", stdin=OLD).report
    fleet = kubefix("bulk", "gone", "--shard=1/1", "--format=json", cwd=tmp_path).report
    parts = [single, single["summary"], *single["findings"], fleet, fleet["shard"], fleet["summary"]]
    assert {key for part in (*parts, *fleet["repositories"]) for key in part} <= NAMED
