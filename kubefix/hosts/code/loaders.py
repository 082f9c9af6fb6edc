"""Programs that load manifest files: Pulumi's, cdk8s's and plain scripts."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kubefix.catalog.apis import KUBERNETES
from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.hosts.code import is_script
from kubefix.hosts.code.patterns import ANY, SEGMENT, Files, from_glob, shown
from kubefix.hosts.code.tables import table
from kubefix.hosts.kustomize.lookup import NAMES
from kubefix.tree.nodes import Mapping, Node, entries_of, text_at
from kubefix.workspace.workspace import Workspace

_PROJECTS = ("Pulumi.yaml", "Pulumi.yml", "cdk8s.yaml")
_OTHER_LANGUAGES = (".go", ".cs", ".fs", ".java")
_FILE_NAME = re.compile(r"""["'`/]([\w.-]+\.(?:ya?ml|json))["'`]""")
_PATH = re.compile(r"(?<![\w./*${}-])[\w./*${}-]+\.(?:ya?ml|json)\b")
_FOLDER = re.compile(r"""(?i)\bdirectory\s*[:=(]\s*(?:[\w.]+\([\w, ]*)?["'`]?([\w./${}-]+)""")
_PULUMI = re.compile(r"\b(?:New)?Config(?:File|Group)\b|\bkustomize[.:/\w]*Directory\b", re.IGNORECASE)
_CDK8S = re.compile(r"\b(?:New)?Include\(|\bYaml[._][lL]oad\(")


class Program(NamedTuple):
    path: str
    text: str
    tool: str  # empty for a plain script

    def caveat(self, old: Mapping, new: Mapping, route: Route) -> Remark | None:
        from kubefix.hosts.scripts.classes import api_class

        lead = f"{self.path} loads this file"
        if re.search(rf"\b{api_class(route.source)}\b", self.text):
            cause = f"{lead} and calls the old API, which would get the new object."
            return Remark("", Safety.MANUAL, cause, "Change the call, then run kubefix again.")
        if self.tool == "Pulumi" and (caveat := pulumi_caveat(route) or pulumi_replacement(old, new)):
            return Remark("", Safety.UNSAFE, f"{lead}. {caveat.message}", caveat.next_step)
        return reliance(self.path, self.text, old, new, route)

    def loss(self) -> Remark | None:
        if self.tool == "Pulumi":
            cause = f"{self.path} loads this file, so Pulumi would delete an object that leaves it."
            return Remark("", Safety.MANUAL, cause, "run `pulumi state delete` with its URN")
        cause = f"{self.path} loads this file, so an object that leaves it is gone from what cdk8s synthesizes."
        return Remark("", Safety.MANUAL, cause, "see that nothing prunes it") if self.tool else None


def pulumi_caveat(route: Route) -> Remark | None:
    """Pulumi knows that the versions of a built-in kind are one object, and not that those of any other are."""
    if route.rule is None or route.rule.project == KUBERNETES:
        return None
    return Remark(
        "",
        Safety.UNSAFE,
        "With a new apiVersion, Pulumi creates the object anew and deletes the old one, which may be the same.",
        "If it is in the stack, run `pulumi state delete` with its URN, and import it under the new apiVersion.",
    )


def pulumi_replacement(old: Mapping, new: Mapping) -> Remark | None:
    """Pulumi compares with the fields that it was given, so a default that is written out counts as a change."""
    changed = [".".join(path) + "." for path in set(field_paths(old)) ^ set(field_paths(new))]
    for field in table("pulumi-replacements").get(text_at(new, "kind") or "", {}).get("fields", "").split():
        if any(path.startswith(f"{field}.") for path in changed):
            step = "If `pulumi preview` says so, run `pulumi state delete` with its URN, and import it."
            return Remark("", Safety.UNSAFE, f"The fix writes {field}, for which Pulumi may replace the object.", step)
    return None


def reliance(who: str, text: str, old: Mapping, new: Mapping, route: Route) -> Remark | None:
    """The code may pick the object by its apiVersion, or read or set a field that moves."""
    gone = sorted({path[-1] for path in set(field_paths(old)) - set(field_paths(new))})
    # As the apiVersion of an object of the code's own, it says nothing about this one.
    others = re.sub(r"""api_?[vV]ersion["']?\s*[:=](?!=).*""", "", text)
    used = [route.source] if re.search(rf"{re.escape(route.source)}\b", others) else []
    used += (key for key in gone if re.search(rf"""(?:[./]|[\[(]["']){re.escape(key)}\b""", text))
    if not used:
        return None
    cause = f"{who} loads this file, and names what the conversion changes: {', '.join(used)}."
    return Remark("", Safety.UNSAFE, cause, "Change that code with it.")


def field_paths(node: Node, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for entry in entries_of(node):
        path = (*above, entry.key) if isinstance(entry.key, str) else above
        yield from (path, *field_paths(entry.value, path))


def script_loads(workspace: Workspace, files: Files) -> Iterator[tuple[Path, Program]]:
    projects = {path.parent for name in _PROJECTS for path in files.named(name)}
    for path in files.paths:
        is_other = path.name in _PROJECTS or (path.suffix in _OTHER_LANGUAGES and not projects.isdisjoint(path.parents))
        text = workspace.text(path) if is_other or is_script(path) else ""
        is_pulumi = (path.stem == "Pulumi" or "pulumi" in text or "Pulumi" in text) and _PULUMI.search(text)
        tool = "Pulumi" if is_pulumi else "cdk8s" if "cdk8s" in text and _CDK8S.search(text) else ""
        if tool:
            names = [*_PATH.findall(text), *(f"{folder}/{name}" for folder in _FOLDER.findall(text) for name in NAMES)]
            candidates = [_ending_in(files, name) for name in dict.fromkeys(names)]
        else:
            candidates = list(map(files.named, dict.fromkeys(_FILE_NAME.findall(text))))
        # A project's program may compute a path to anywhere.
        if any(candidates) and not (tool and not projects.isdisjoint(path.parents)):
            words = set(re.split("[\"'`/]", text)[1:-1])
            candidates = [[each for each in named if _may_lead_to(path, words, each)] for named in candidates]
        for named in filter(None, candidates):
            program = Program(shown(path), text, tool)
            # The path is often computed, so the nearest files of that name count.
            near = ([each for each in named if each.is_relative_to(folder)] for folder in path.parents)
            yield from ((each, program) for each in next(filter(None, near), named))


def _may_lead_to(script: Path, words: set[str], file: Path) -> bool:
    """A file beside, above or below a script needs only its name. For one further off, the script names the way."""
    here, there = script.parts[:-1], file.parts[:-1]
    shared = len(os.path.commonprefix([here, there]))  # noqa: RUF071 - these are whole parts
    return shared == len(here) or words.issuperset(there[shared:])


def _ending_in(files: Files, name: str) -> list[Path]:
    ending = from_glob(re.sub(r"\$?\{[^}]*\}", SEGMENT, name)).rpartition("./")[2]
    return files.fitting(Path("/", ANY, ending.removeprefix(f"{SEGMENT}/").lstrip("/")))
