"""docs/reference/ names everything that a script may rely on."""

import re

from typer.main import get_command

from kubefix.cli.app import app
from kubefix.cli.options import SHARED
from kubefix.config import KEYS
from tests.bulk.repos import OLD
from tests.support.run import kubefix
from tools.reference_pages import FOLDER, TABLES, filled, leaves, tables_in

TEXTS = {page.name: page.read_text("utf-8") for page in FOLDER.glob("*.md")}


def named_in(page):
    return {word for span in re.findall("`([^`\n]+)`", TEXTS[page]) for word in span.split()}


def test_the_generated_tables_are_current():
    """If not, run `python -m tools.reference_pages`."""
    assert sorted(name for text in TEXTS.values() for name in tables_in(text)) == sorted(TABLES)
    assert [name for name, text in TEXTS.items() if filled(text) != text] == []


def test_every_option_of_every_command_is_listed():
    parameters = [each for command in leaves(get_command(app)).values() for each in command.params]
    names = {name for each in parameters for name in each.opts + each.secondary_opts if name.startswith("-")}
    assert "--dry-run" in names
    assert names <= named_in("commands.md")


def test_each_shared_option_is_a_key_unless_it_reaches_outside():
    assert {name.replace("_", "-") for name in SHARED} - KEYS.keys() == {"cluster", "context", "kubeconfig"}
    assert KEYS.keys() <= named_in("configuration.md")


def test_fields_of_the_json_reports(tmp_path):
    single = kubefix("check", "-", "--format=json", stdin=OLD).report
    fleet = kubefix("bulk", "gone", "--shard=1/1", "--format=json", cwd=tmp_path).report
    parts = [single, single["summary"], *single["findings"], fleet, fleet["shard"], fleet["summary"]]
    assert {key for part in (*parts, *fleet["repositories"]) for key in part} <= named_in("reports.md")
