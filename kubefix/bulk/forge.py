"""Opens a pull or merge request through `gh` or `glab`, or updates the one that is open."""

import json
import re
import shutil
from dataclasses import dataclass
from typing import Any

from kubefix.bulk.credentials import without_credentials
from kubefix.bulk.git import RepositoryError, run
from kubefix.bulk.home import Home

PROGRAMS = {"github": "gh", "gitlab": "glab"}  # by a word in the host's name
_HOST = re.compile(r"(?:[\w+.-]+://)?(?:[^/@]*@)?([\w.-]+)[:/]")


@dataclass(frozen=True)
class Request:
    branch: str
    title: str
    body: str


def open_request(home: Home, request: Request) -> str:
    """Returns its URL."""
    return _on_github(home, request) if _program(home) == "gh" else _on_gitlab(home, request)


def _program(home: Home) -> str:
    host = match[1].lower() if (match := _HOST.match(without_credentials(home.url))) else ""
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


def _ask(home: Home, *command: str, data: str = "") -> str:
    repository = ("--repo", without_credentials(home.url))
    return run(" ".join(command[:3]), [*command, *repository], home.git.folder, home.git.variables, data.encode())


def _listed(home: Home, *command: str) -> list[dict[str, Any]]:
    try:
        return [dict(item) for item in json.loads(_ask(home, *command) or "[]") or ()]
    except (ValueError, TypeError):
        raise RepositoryError(f"{' '.join(command[:3])} gave no JSON list. Update {command[0]}.") from None


def _on_github(home: Home, request: Request) -> str:
    text = ("--title", request.title, "--body-file", "-")
    query = ("--head", request.branch, "--state", "open", "--json", "number,url,isCrossRepository")
    for found in _listed(home, "gh", "pr", "list", *query):
        if not found.get("isCrossRepository"):  # a fork may have a branch of the same name
            _ask(home, "gh", "pr", "edit", str(found["number"]), *text, data=request.body)
            return str(found["url"])
    branches = ("--head", request.branch, "--base", home.default_branch)
    return _last_url(_ask(home, "gh", "pr", "create", *branches, *text, data=request.body))


def _on_gitlab(home: Home, request: Request) -> str:
    text = ("--title", request.title, "--description", request.body)
    for found in _listed(home, "glab", "mr", "list", "--source-branch", request.branch, "--output", "json"):
        if found.get("source_project_id") == found.get("target_project_id"):
            _ask(home, "glab", "mr", "update", str(found["iid"]), *text)
            return str(found["web_url"])
    branches = ("--source-branch", request.branch, "--target-branch", home.default_branch)
    return _last_url(_ask(home, "glab", "mr", "create", *branches, *text, "--yes"))


def _last_url(output: str) -> str:
    return "".join(re.findall(r"https?://\S+", output)[-1:])
