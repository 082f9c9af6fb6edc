"""The manual tells the truth: its commands run and print what it shows, and what it names exists."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from kubefix.cli.app import app
from tests.support.run import ROOT, kubefix

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, *sorted(ROOT.glob("docs/rules/*.md")), *sorted(ROOT.glob("rules/**/*.md"))]
# What the prose names of other programs. Their whole command lines need no entry.
FOREIGN_OPTIONS = {"--force-with-lease"}
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
SLUG = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")


@dataclass
class Command:
    line: str
    output: str = ""  # all that it prints, if the page shows any
    diff: str = ""  # its standard output, if a `diff` block follows


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def inlines(page, *types):
    return [child for block in blocks(page) for child in block.children or () if child.type in types]


def commands(page):
    found = []
    tokens = blocks(page)
    for block, following in zip(tokens, [*tokens[1:], None], strict=True):
        if block.info == "console":
            assert block.content.startswith("$ "), f"{name_of(page)}:{block.map[0] + 1}"
            for part in re.split(r"(?m)^\$ ", block.content.replace("\\\n", ""))[1:]:
                found.append(Command(*part.split("\n", 1)))
            if following and following.info == "diff":
                found[-1].diff = following.content
    return [command for command in found if not command.line.startswith("scripts/test")]


@pytest.mark.parametrize("page", [page for page in MANUAL if commands(page)], ids=name_of)
def test_commands_print_what_the_page_shows(page, tmp_path):
    """A page's commands run in order, in one copy of examples/."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    program = tmp_path / "scripts" / "kubefix"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m kubefix "$@"\n')
    program.chmod(0o755)
    variables = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}

    for command in commands(page):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command.line],
            cwd=tmp_path,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if command.diff else subprocess.STDOUT,
            text=True,
        )
        printed = done.stdout + (done.stderr or "")
        may_find = re.search(r"kubefix (check|explain)|--dry-run", command.line)
        assert done.returncode in ((0, 1) if may_find else (0,)), f"{command.line}\n{printed}"
        assert "Traceback" not in printed, command.line
        if command.diff:
            assert done.stdout == command.diff, command.line
        if command.output:
            assert (done.stderr if command.diff else done.stdout) == command.output, command.line


def code_lines(page):
    """The code spans, and the lines of the shell blocks."""
    fences = (block.content for block in blocks(page) if block.info in ("sh", "console"))
    return [span.content for span in inlines(page, "code_inline")] + "".join(fences).splitlines()


def options_by_command(command, words=()):
    own = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
    found = {words: own | {"--help"}}
    for name, child in getattr(command, "commands", {}).items():
        found |= options_by_command(child, (*words, name))
    return found


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_options_exist(page):
    options = options_by_command(get_command(app))
    for line in code_lines(page):
        for call in re.findall(r"(?:^|\$ |\| )(?:scripts/)?kubefix ([a-z-][^|#]*)", line):
            words = tuple(call.split())
            command = max((name for name in options if words[: len(name)] == name), key=len)
            assert command or words[0].startswith("-"), line
            assert set(OPTION.findall(call)) <= options[command], line
        if line.startswith(("-", *(f"{name[0]} " for name in options if name))):
            assert set(OPTION.findall(line)) <= FOREIGN_OPTIONS.union(*options.values()), line


def named_rules(page):
    """Ids after an option that takes them, in a finding, or alone in a code span."""
    text = page.read_text()
    lists = re.findall(r"(?:--select|--ignore|--unsafe-rule|rules show|kubefix: ignore)[ =]([a-z][\w,-]*)", text)
    spans = (span.content for span in inlines(page, "code_inline") if SLUG.fullmatch(span.content))
    return {*",".join(lists).split(","), *re.findall(r": \w+ \[([\w-]+)\]", text)} - {""}, set(spans)


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_rule_ids_exist(page, tmp_path):
    certain, possible = named_rules(page)
    # A word that looks like an id may be a key, a cause or a program. It must then be in the product.
    product = [*ROOT.glob("kubefix/**/*.py"), *ROOT.glob("rules/**/*.*"), ROOT / "action.yml", ROOT / "pyproject.toml"]
    known = {word for path in product for word in SLUG.findall(path.read_text())}
    for name in certain | possible - known:
        result = kubefix("check", f"--select={name}", cwd=tmp_path)
        assert result.code == 0, result.err


def anchors(page):
    tokens = blocks(page)
    titles = (tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def broken_links(page):
    for token in inlines(page, "link_open", "image"):
        link = urlsplit(token.attrs.get("href") or token.attrs["src"])
        target = page.parent / unquote(link.path) if link.path else page
        if not link.scheme and not (target.exists() and (not link.fragment or link.fragment in anchors(target))):
            yield f"{name_of(page)}: {link.geturl()}"


def test_relative_links_resolve():
    assert [link for page in PAGES for link in broken_links(page)] == []


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_named_files_exist(page):
    folders = "benchmarks|docs|examples|golden|kubefix|rules|scripts|tests|tools|\\.ci"
    names = [name for line in code_lines(page) for name in re.findall(rf"(?:^| )((?:{folders})/[\w./-]*)", line)]
    # A branch of `bulk` looks like a path.
    assert [name for name in names if not (ROOT / name).exists() and not name.startswith("kubefix/kubernetes-")] == []
