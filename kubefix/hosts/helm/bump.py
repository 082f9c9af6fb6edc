"""Raises the version of each chart that the plan changes, and of what pins it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.findings import CHART, Remark, Safety
from kubefix.hosts.helm.layout import CHART_FILE
from kubefix.hosts.helm.lock import LOCKS, with_digest
from kubefix.plan.model import Proposal
from kubefix.plan.search.files import is_searched
from kubefix.plan.search.outline import Section, Sections
from kubefix.syntax.text import Edit, apply_edits
from kubefix.workspace.workspace import Workspace, absolute

_VALUE = r"""["']?[ \t]*[:=][ \t]*["']?"""
_NAME = re.compile(rf"(?m)^[\"']?name{_VALUE}([\w.-]+)")
_VERSION = re.compile(rf"(?m)^[\"']?version{_VALUE}v?((\d+)(?:\.(\d+))?(?:\.(\d+))?([-+][\w.+-]*)?)(?![^\s\"'])")


class Bump:
    def __init__(self, workspace: Workspace, files: tuple[Path, ...]) -> None:
        self._workspace = workspace
        self._given = {absolute(path): path for path in files}
        self._edits: dict[Path, list[Edit]] = {}
        self._proposal = Proposal()

    def propose(self) -> Proposal:
        changed, done = [absolute(change.path) for change in self._workspace.changes or ()], set()
        for path in changed:  # grows, since a chart changes with its pins
            for folder in path.parents:
                if folder not in done and self._workspace.is_file(folder / CHART_FILE):
                    changed += self._raise(folder)
                done.add(folder)
        texts = {path: apply_edits(self._workspace.text(path), edits) for path, edits in self._edits.items()}
        for lock in (path for path in texts if path.name in LOCKS):
            listing = lock.with_name(LOCKS[lock.name])
            before = self._workspace.text(listing), self._workspace.text(lock)
            texts[lock] = with_digest(before, (texts.get(listing, before[0]), texts[lock]))
        for path, text in texts.items():
            self._proposal.changes += self._workspace.read(self._given[path]).change(text)
        return self._proposal

    def _raise(self, folder: Path) -> list[Path]:
        """Returns the files that pin the chart."""
        path, text = folder / CHART_FILE, self._workspace.text(folder / CHART_FILE)
        name, version = _NAME.search(text), _VERSION.search(text)
        if not name or not version or not any(int(part or 0) for part in version.group(2, 3, 4)):
            self._say(path, Remark(CHART, Safety.NOTE, "This chart's version is a placeholder, so it stays."))
            return []
        old, new = version[1], f"{version[2]}.{version[3] or 0}.{int(version[4] or 0) + 1}{version[5] or ''}"
        pins = list(self._pins(folder, name[1], old))
        if folder.parent.name == "charts" and any(p.parent == folder.parents[1] and remote for p, _, remote in pins):
            return []  # a copy of a published chart, which has no such version
        self._edit(path, Edit(*version.span(1), new), f"The chart {name[1]} changes, so {old} becomes {new}.")
        for pin, start, is_remote in pins if path in self._given else ():
            step = "Publish the chart before this takes effect." if is_remote else ""
            self._edit(pin, Edit(start, start + len(old), new), f"This pins {name[1]}, which is now {new}.", step)
        return [pin for pin, _, _ in pins if pin in self._edits]

    def _pins(self, folder: Path, name: str, version: str) -> Iterator[tuple[Path, int, bool]]:
        """Where the repository asks for just this version, and whether it asks a chart repository."""
        pattern = re.compile(
            rf"\b(?:version|targetRevision|tag|semver){_VALUE}(?:= ?)?v?({re.escape(version)})(?![\w.+-])"
        )
        project = self._workspace.walk(self._workspace.project_of(folder))
        for path in dict.fromkeys((*self._given, *project)):
            may_pin = is_searched(self._workspace, path) or path.name in LOCKS
            text = self._workspace.text(path, follows_link=False) if may_pin else ""
            if name not in text or not pattern.search(text):
                continue
            sections = Sections(text, path.name)
            for match in pattern.finditer(text):
                section = sections.at(match.start())[0]
                key = next((each.key for each in section.chain() if each.key), "")
                chart, source = (_field(text, section, each) for each in ("chart", "repository"))
                chart = chart or (_field(text, section, "name") if key in ("dependencies", "helmCharts") else "")
                if match[0].startswith(("tag", "semver")):
                    chart = _oci_chart(text, section)
                elif not chart and (url := _field(text, section, "repoURL")).startswith("oci://"):
                    chart = url
                is_elsewhere = source.startswith("file://") and absolute(path.parent / source[7:]) != folder
                if chart.rpartition("/")[2] == name and not is_elsewhere and not sections.is_comment(match.start()):
                    is_local = chart[0] in ".$" or (key == "dependencies" and source[:5] in ("", "file:"))
                    yield path, match.start(1), not is_local

    def _edit(self, path: Path, edit: Edit, message: str, step: str = "") -> None:
        if path in self._given:
            self._edits.setdefault(path, []).append(edit)
            self._say(path, Remark(CHART, Safety.SAFE, message, step, edit.start, fixed=True))
        else:
            step = "Make the change by hand, or name this file too."
            self._say(path, Remark(CHART, Safety.MANUAL, message, step, edit.start))

    def _say(self, path: Path, remark: Remark) -> None:
        self._proposal.findings.append(
            self._workspace.read(self._given.get(path) or Path(os.path.relpath(path))).finding(remark)
        )


def _oci_chart(text: str, section: Section) -> str:
    """The URL of the OCIRepository whose `ref` this is."""
    url = next(filter(None, (_field(text, each, "url") for each in section.chain())), "")
    return url if section.key == "ref" and url.startswith("oci://") else ""


def _field(text: str, section: Section, key: str) -> str:
    value = re.compile(rf"""{key}{_VALUE}([^\s"',]*[^\s"',/}}])?""").search(text, section.first.get(key, len(text)))
    return value[1] or "" if value else ""
