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
from tests.bulk.repos import git
from tests.cluster.support import Site
from tests.support.run import ROOT, kubefix

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("docs/reference/*.md"))]
CLUSTER_GUIDE = ROOT / "docs/fix-the-cluster.md"
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/rules/*.md")), *sorted(ROOT.glob("rules/**/*.md"))]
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


def copy_examples(folder):
    """With clones/, the fleet of the guide to `bulk`."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name, example in {"admin": "legacy", "operators": "own-rules", "platform": "gitops"}.items():
        clone = shutil.copytree(ROOT / "examples" / example, folder / "clones" / name)
        for arguments in (["init", "--initial-branch=main"], ["add", "--all"], ["commit", "--message=Start"]):
            git(clone, "-c", "user.name=Tester", "-c", "user.email=tester@example.com", *arguments)


def with_release(servers, folder):
    """The variables that lead to the cluster of the guide."""
    site = Site(servers["1.21"], folder, "web")
    site.helm("helm3", "install", "shop", ROOT / "examples/chart")
    return {"KUBECONFIG": str(site.kubeconfig)}


def run_commands(page, folder, variables):
    program = folder / "scripts" / "kubefix"
    program.parent.mkdir(exist_ok=True)
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m kubefix "$@"\n')
    program.chmod(0o755)
    paths = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}
    for command in commands(page):
        if re.fullmatch(r"cd \S+", command.line):
            folder /= command.line.removeprefix("cd ")
            continue
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command.line],
            cwd=folder,
            env=os.environ | paths | {"KUBECONFIG": os.devnull} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if command.diff else subprocess.STDOUT,
            text=True,
        )
        yield command, done


def assert_prints_what_it_shows(page, folder, variables):
    for command, done in run_commands(page, folder, variables):
        printed = done.stdout + (done.stderr or "")
        may_find = re.search(r"kubefix (check|explain)|--dry-run", command.line) or command.output
        assert done.returncode in ((0, 1) if may_find else (0,)), f"{command.line}\n{printed}"
        assert "Traceback" not in printed, command.line
        if command.diff:
            assert done.stdout == command.diff, command.line
        if command.output:
            assert (done.stderr if command.diff else done.stdout) == command.output, command.line


@pytest.mark.parametrize("page", [page for page in MANUAL if commands(page) and page != CLUSTER_GUIDE], ids=name_of)
def test_commands_print_what_the_page_shows(page, tmp_path):
    """A page's commands run in order, in one copy of examples/."""
    copy_examples(tmp_path)
    assert_prints_what_it_shows(page, tmp_path, {})


def test_commands_on_a_cluster_print_what_the_page_shows(servers, tmp_path):
    assert_prints_what_it_shows(CLUSTER_GUIDE, tmp_path, with_release(servers, tmp_path))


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


def test_the_readme_lists_every_page():
    linked = {ROOT / urlsplit(link.attrs["href"]).path for link in inlines(MANUAL[0], "link_open")}
    assert [name_of(page) for page in MANUAL[1:] if page not in linked] == []


def test_the_code_names_only_pages_that_exist():
    sources = [
        path
        for pattern in ("kubefix/**/*.py", "rules/**/*.*", "tools/*.py", "benchmarks/*.py")
        for path in ROOT.glob(pattern)
    ]
    named = {name for path in sources for name in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", path.read_text())}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
