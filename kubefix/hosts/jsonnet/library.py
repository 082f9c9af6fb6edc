"""Moves a library path such as `k.policy.v1beta1` to the successor, where that has the same fields."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from kubefix.catalog.apis import Api, Release, group_of, parse_release, version_of
from kubefix.engine.engine import Engine
from kubefix.findings import Remark, Safety
from kubefix.hosts.code.inline import excusable
from kubefix.hosts.embedded.moves import has_same_fields
from kubefix.hosts.jsonnet.project import Project
from kubefix.plan.causes import with_cause
from kubefix.plan.search.forms import index_of
from kubefix.plan.search.outline import Sections
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.text import Edit, apply_edits

_PATH = re.compile(r"(?<=\.)\w+\.(v\d\w*)(?:\s*\.(\w+))?")
_MEMBER = re.compile(r"\w+\s*\.(\w+)")


def move_paths(engine: Engine, code: ParsedCode, path: Path, project: Project) -> tuple[str, list[Remark]]:
    """A path whose fields differ is left to the search."""
    edits, remarks = list[Edit](), list[Remark]()
    matches = index_of(engine.book).mentions(code.text)
    outline = Sections(code.text, path.name) if matches else None
    library = project.library_release(path, code.text) if matches else None
    # The file adds functions to an old version, or calls `new` as only ksonnet and its shims allow.
    is_extended = re.search(r"\bv\d+(?:alpha|beta)\d+\s*\+:|\.new\(\s*\)", code.text)
    for match in () if is_extended else matches:
        found = _PATH.match(code.text, match.start)
        if not found or not outline or outline.is_comment(match.start) or _is_quoted(code.text, match.start):
            continue
        apis = _apis_used(match.apis, [found[2]] if found[2] else list(_members_of_alias(code, found.end())))
        if apis and all(has_same_fields(a.api_version, a.kind, code.text) for a in apis):
            versions: list[str] = []
            said = excusable(engine, code, match.start, partial(_remark, apis, match.start, library, versions))
            remarks += said
            edits += (Edit(*found.span(1), versions[-1]) for each in said if each.fixed)
    return apply_edits(code.text, edits), remarks


def _is_quoted(text: str, position: int) -> bool:
    line = text[max(0, position - 500) : position].rpartition("\n")[2]
    return re.search("[\"']", re.sub(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", "", line)) is not None


def _members_of_alias(code: ParsedCode, end: int) -> Iterator[str]:
    """What is read from `p` after `local p = k.policy.v1beta1`. Empty text stands for any other use."""
    aliases = [b for each in code.bindings.values() for b in each if b.value and code.span(b.value)[1] == end]
    for use in code.uses_of(aliases[0]) if aliases else ():
        yield member[1] if (member := _MEMBER.match(code.text, use)) else ""


def _apis_used(apis: list[Api], members: list[str]) -> list[Api]:
    """A member that is no kind, such as `policyRule`, may belong to any."""
    named = [[api for api in apis if api.kind.lower() == member.lower()] for member in members]
    return list(dict.fromkeys(each[0] for each in named)) if named and all(named) else apis


def _remark(apis: list[Api], at: int, library: Release | None, versions: list[str], engine: Engine) -> Remark | None:
    """Adds the new version to `versions`."""
    routes = [engine.router.route(api.api_version, api.kind) for api in apis]
    destinations = {route.destination if route and not route.caveat else "" for route in routes}
    route, destination = routes[0], destinations.pop()
    if route is None or destinations or group_of(destination) != group_of(apis[0].api_version):
        return None
    versions.append(version_of(destination))
    remark = replace(route.remark, position=at, subject=apis[0].kind if len(apis) == 1 else "")
    if library and (needed := parse_release(remark.needs)) and library < needed:
        step = f"Install k8s-libsonnet {needed} or later, and run kubefix again."
        return with_cause(remark, f"The library is that of Kubernetes {library}, which lacks it.", Safety.MANUAL, step)
    return replace(remark, fixed=True)
