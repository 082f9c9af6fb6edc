"""Finds where text names an API that may be outdated, in the forms of rules/search/forms.toml."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, group_of, version_of
from kubefix.catalog.known import BUNDLED
from kubefix.rulebook.model import Rulebook

_REACH = 160  # characters on each side of a version in which its form must fit
_PARTS = {
    "<group>": r"(?P<group>[a-z][a-z0-9.-]*+(?<!\.))",
    "<label>": r"(?P<label>[A-Za-z]+?)",
    "<version>": r"(?P<version>[vV]\d+(?:(?:[aA]lpha|[bB]eta)\d+)?)",
    "<kind>": r"(?P<kind>[A-Za-z][A-Za-z0-9]*+)",
    "<package>": r"(?P<package>[\w./-]+)",
    "<q>": r"""(?:\\*["'`]|&quot;)""",
}


class TextMatch(NamedTuple):
    start: int  # of the name
    apis: list[Api]  # every kind of the version
    role: str
    kind: str  # as the form spells it, if it does
    qualifier: str  # what stands before the name of a type from this API


@cache
def knowledge() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "search" / "forms.toml").read_text("utf-8"))


@cache
def _forms() -> list[tuple[re.Pattern[str], str]]:
    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(re.sub(r"(?<!\?P)<\w+>", lambda part: _PARTS[part[0]], pattern), re.VERBOSE)

    return [(compiled(form["pattern"]), form["role"]) for form in knowledge()["forms"]]


class Index:
    """The API versions that have an end or a successor. The core group is not one: `v1` is everywhere."""

    def __init__(self, book: Rulebook) -> None:
        families: dict[str, list[Api]] = defaultdict(list)
        for api in book.apis:
            families[api.api_version].append(api)
        self._families = {
            name: apis
            for name, apis in families.items()
            if "/" in name and (re.search(r"(alpha|beta)\d+$", name) or any(api.is_outdated(LATEST) for api in apis))
        }
        stable = "|".join(f"(?<={re.escape(name)})" for name in self._families if re.search(r"/v\d$", name))
        # Each starts with a literal, which is several times faster to scan for than a choice.
        self._anchors = [re.compile(each) for each in (r"eta\d+", r"lpha\d+", rf"/v\d\b(?:{stable or '(?!)'})")]

    def mentions(self, text: str) -> list[TextMatch]:
        ends = sorted(match.end() for anchor in self._anchors for match in anchor.finditer(text))
        return [mention for end in ends for mention in self._at(text, end)]

    def _at(self, text: str, end: int) -> Iterator[TextMatch]:
        start = max(0, end - _REACH)
        word = text[start:end].rsplit(None, 1)[-1]
        if word not in self._families and re.fullmatch(r"(?!.*k8s\.io)[a-z0-9-]+\.[a-z.]+/v\w+", word):
            return  # the usual case: another project's group
        for pattern, role in _forms():
            for match in pattern.finditer(text, start, end + _REACH):
                if match.end("version") == end and (apis := self._named(parts := match.groupdict(""))):
                    first = min(match.start(part) for part, value in parts.items() if value and part in _NAMES)
                    yield TextMatch(first, apis, role, parts.get("kind", ""), parts.get("alias") or parts["version"])
                    return

    def _named(self, parts: dict[str, str]) -> list[Api]:
        version, label = parts["version"].lower(), parts.get("label", "").lower()
        if "label" not in parts:
            group = parts.get("group") or knowledge()["packages"].get(parts["package"])
            return self._families.get(f"{group}/{version}", [])
        fitting = [
            apis
            for name, apis in self._families.items()
            if name.endswith(version) and version_of(name) == version and apis[0].project == KUBERNETES
            if (label in _labels(name) if label else any(_is_model(api, parts["kind"]) for api in apis))
        ]
        return max(fitting, key=lambda apis: (apis[0].use != "config", apis[0].removed or LATEST), default=[])


_NAMES = ("group", "label", "package", "version")


def _labels(api_version: str) -> tuple[str, str]:
    """What code generators call a group."""
    group = group_of(api_version).removesuffix(".k8s.io")
    return group.partition(".")[0], group.replace(".", "")


def _is_model(api: Api, name: str) -> bool:
    return api.use != "config" and name in (api.kind, f"{api.kind}List", f"{api.kind}Spec", f"{api.kind}Builder")


index_of = lru_cache(maxsize=8)(Index)
