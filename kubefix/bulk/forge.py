"""Opens a pull or merge request through `gh` or `glab`, or updates the one that is open."""

import json
import re
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from kubefix.bulk.addresses import forge_url, host_of
from kubefix.bulk.git import Git, RepositoryError, environment, run
from kubefix.bulk.home import Home
from kubefix.bulk.pacing import Pacer

PROGRAMS = {"github": "gh", "gitlab": "glab"}  # by a word in the host's name
_PULL_REQUEST = re.compile(r"https?://([^/]+)/([^/]+/[^/]+)/pull/(\d+)")


@dataclass(frozen=True)
class Request:
    branch: str
    title: str
    body: str

    def differs_from(self, title: object, body: object) -> bool:
        """A rerun must not spend the host's limit on requests that are right."""
        return (title, str(body).split()) != (self.title, self.body.split())


@dataclass(frozen=True)
class _Forge:
    git: Git
    url: str
    base: str  # the default branch
    pacer: Pacer

    def ask(self, *command: str, data: str = "") -> str:
        line = [*command, *("--repo", self.url) * (command[1] != "api")]
        call = partial(run, " ".join(command[:3]), line, self.git.folder, self.git.variables, data.encode())
        return self.pacer.ask(host_of(self.url), command[0], call, is_write=command[2] != "list")

    def listed(self, *command: str) -> list[dict[str, Any]]:
        try:
            return [dict(item) for item in json.loads(self.ask(*command) or "[]") or ()]
        except (ValueError, TypeError):
            raise RepositoryError(f"{' '.join(command[:3])} gave no JSON list. Update {command[0]}.") from None


def open_request(home: Home, request: Request, pacer: Pacer, folder: Path) -> str:
    """Returns its URL. `folder` becomes a repository with one remote: glab chooses among remotes, and adds its own."""
    url = forge_url(home)
    folder.mkdir()
    git = Git(folder, environment())
    git("init", "--quiet", "--template=")
    git("remote", "add", "--", "origin", url)
    forge = _Forge(git, url, home.default_branch, pacer)
    return (_on_github if _program(home, host_of(url)) == "gh" else _on_gitlab)(forge, request)


def _program(home: Home, host: str) -> str:
    fitting = [program for word, program in PROGRAMS.items() if word in host] or list(PROGRAMS.values())
    installed = list(filter(shutil.which, fitting))
    if not installed:
        raise RepositoryError(f"A request on {host} needs {fitting[0]}, which is not on PATH.")
    if host and len(installed) > 1:
        try:
            run("gh auth", ["gh", "auth", "status", "--hostname", host], home.git.folder, home.git.variables)
        except RepositoryError:
            return "glab"
    return installed[0]


def _on_github(forge: _Forge, request: Request) -> str:
    text = ("--title", request.title, "--body-file", "-")
    query = ("--head", request.branch, "--state", "open", "--json", "number,url,isCrossRepository,title,body")
    for found in forge.listed("gh", "pr", "list", *query):
        if found.get("isCrossRepository"):  # a fork may have a branch of the same name
            continue
        if request.differs_from(found.get("title"), found.get("body")):
            # Before 2.82.1, `gh pr edit` asks for a field that GitHub has retired.
            if known := _PULL_REQUEST.fullmatch(str(found["url"])):
                place = (f"repos/{known[2]}/pulls/{known[3]}", "--hostname", known[1], "--method", "PATCH")
                data = json.dumps({"title": request.title, "body": request.body})
                forge.ask("gh", "api", *place, "--input", "-", data=data)
            else:
                forge.ask("gh", "pr", "edit", str(found["number"]), *text, data=request.body)
        return str(found["url"])
    branches = ("--head", request.branch, "--base", forge.base)
    return _last_url(forge.ask("gh", "pr", "create", *branches, *text, data=request.body))


def _on_gitlab(forge: _Forge, request: Request) -> str:
    text = ("--title", request.title, "--description", request.body)
    for found in forge.listed("glab", "mr", "list", "--source-branch", request.branch, "--output", "json"):
        if found.get("source_project_id") == found.get("target_project_id"):
            if request.differs_from(found.get("title"), found.get("description")):
                forge.ask("glab", "mr", "update", str(found["iid"]), *text)
            return str(found["web_url"])
    branches = ("--head", forge.url, "--source-branch", request.branch, "--target-branch", forge.base)
    return _last_url(forge.ask("glab", "mr", "create", *branches, *text, "--yes"))


def _last_url(output: str) -> str:
    return "".join(re.findall(r"https?://\S+", output)[-1:])
