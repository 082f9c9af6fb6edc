"""Reads pasted output of `kubectl get crd`, `api-resources`, `api-versions` and `version`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kubefix.catalog.apis import group_of, version_of
from kubefix.catalog.known import kind_of_plural
from kubefix.catalog.listing import Extent, Listing, Resource, merged
from kubefix.catalog.terminal import plain_lines

_GROUP = r"[a-z0-9][a-z0-9.-]{0,252}"
_VERSION = r"v\d[a-z0-9]{0,30}"
_CRD_NAME = re.compile(rf"(customresourcedefinitions?(?:\.apiextensions\.k8s\.io)?/)?([a-z][a-z0-9-]*)\.({_GROUP})")
_CREATED = re.compile(r"\d{4}-\d\d-\d\dT[\d:]+Z")
_API_VERSION = re.compile(rf"(?:{_GROUP}/)?{_VERSION}")
_RESOURCE_ROW = re.compile(r"([a-z][a-z0-9-]*) (?:(\S+) )?(?:(\S+) )?(true|false) ([A-Za-z][A-Za-z0-9]*)(?: .*)?")
_COMMAND = re.compile(
    r"(?:^|\s)(?:get (?:-\S+ (?:\S+ )?)?(?P<what>[a-zA-Z][\w.,/-]*)|api-resources|api-versions)(?: |$)"
)
_ASKS_FOR_CRDS = re.compile(r"crds?|customresourcedefinitions?(?:\.\S+)?", re.IGNORECASE)
_HARMLESS = re.compile(
    r"(?:-o|--(?:output|context|kubeconfig|sort-by|namespace)|-n)[= ]?\S+|--no-headers|-A|\| ?sort|>.*"
)
_FAILURE = re.compile(rf"({_GROUP}/{_VERSION}): ")
_SERVER = re.compile(r'Server Version: (?:version\.Info\{.{0,80}?GitVersion:")?(v\d+\.\d+[\w.+-]*)')
_ELISION = re.compile(r"[\[(<]?(?:\.\.\.+|…|snip)[\])>]?")
# Every cluster serves these, so a paste that lacks one was cut.
_EVERYWHERE = {"", "apps", "authentication.k8s.io", "authorization.k8s.io", "batch", "policy", "storage.k8s.io"}
_LONGEST_LINE = 1000


def read_paste(text: str, origin: str) -> list[Listing]:
    """A listing for each command's output. Whatever else the text holds is passed over."""
    lines = [" ".join(line[:_LONGEST_LINE].split()) for line in plain_lines(text)]
    complaints = (line for line in lines if "server APIs" in line or "get resource list" in line)
    failed = frozenset(name for line in complaints for name in _FAILURE.findall(line))
    listings = []
    for command, output in _sections(lines):
        is_cut = _is_filtered(command) or any(map(_ELISION.fullmatch, output))
        for read in (_crd_table, _api_resources, _api_versions):
            if listing := read(origin, command, output):
                listings.append(replace(listing, extent=Extent.SOME if is_cut else listing.extent, failed=failed))
    servers = (match[1] for match in map(_SERVER.match, lines) if match)
    return listings + [Listing(origin, Extent.SOME, server_version=version) for version in servers]


def _sections(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each command, from its verb on, with the lines below it. It is empty if it was an alias, or not copied."""
    command, start, has_table = "", 0, False
    for index, line in enumerate(lines):
        match = _COMMAND.search(line)
        if match and not _RESOURCE_ROW.fullmatch(line) and "get resource list" not in line:
            yield command, lines[start:index]
            command, start, has_table = line[match.start() :].strip(), index + 1, False
        elif line.startswith(("NAME ", "NAMESPACE ")):
            if has_table:
                yield command, lines[start:index]
                command, start = "", index
            has_table = True
    yield command, lines[start:]


def _is_filtered(command: str) -> bool:
    """Whether names, selectors or a pipe may have kept rows out."""
    return bool(_HARMLESS.sub("", _COMMAND.sub("", command, count=1)).strip())


def _crd_table(origin: str, command: str, lines: list[str]) -> Listing | None:
    asked = _COMMAND.match(command)
    is_asked = bool(asked and _ASKS_FOR_CRDS.fullmatch(asked["what"] or ""))
    rows = list(filter(None, map(str.split, lines)))
    # Cluster roles have the same columns, but few of their names have a CRD's form.
    dated = (row[0] for row in rows if len(row) == 2 and _CREATED.fullmatch(row[1]))
    may_be_crds = is_asked or (not command and all(map(_CRD_NAME.fullmatch, dated)))
    resources = []
    is_whole = is_asked
    header: list[str] | None = None
    for first, *rest in rows:
        name = _CRD_NAME.fullmatch(first)
        if first in ("NAME", "NAMESPACE"):
            header = rest
        elif name and "." in name[3]:
            is_dated = bool(rest and _CREATED.fullmatch(rest[-1]))
            # Other kinds have dotted names too, so a row needs a sign that it is a CRD's.
            if name[1] or (is_dated and may_be_crds) or (is_asked and header in (None, [], ["AGE"])):
                is_whole = is_whole or bool(name[1]) or header is not None
                resources.append(Resource(name[3], kind_of_plural(name[3], name[2]), name[2]))
    if resources or (is_asked and any(line.startswith("No resources found") for line in lines)):
        return Listing(origin, Extent.CRDS if is_whole else Extent.SOME, merged(resources))
    return None


def _api_resources(origin: str, command: str, lines: list[str]) -> Listing | None:
    rows = [row for row in map(_RESOURCE_ROW.fullmatch, lines) if row]
    resources = merged(filter(None, map(_api_resource, rows)))
    if not resources:
        return None
    groups = {resource.group for resource in resources}
    # Without the command, the rows must show that neither --api-group nor --namespaced was given.
    is_whole = command.startswith("api-resources") or ("" in groups and len({row[4] for row in rows}) == 2)
    return Listing(origin, _extent(groups) if is_whole else Extent.SOME, resources)


def _api_resource(row: re.Match[str]) -> Resource | None:
    """Short names may be blank, and so may the group in the columns from before kubectl 1.20."""
    plural, kind, last = row[1], row[5], row[3] or row[2] or ""
    if kind.lower()[:2] != plural[:2] and "/" not in last:
        return None
    if _API_VERSION.fullmatch(last):
        return Resource(group_of(last), kind, plural, frozenset([version_of(last)]))
    is_group = row[3] or "." in last or last in ("apps", "autoscaling", "batch", "extensions", "policy")
    return Resource(last if is_group else "", kind, plural)


def _api_versions(origin: str, command: str, lines: list[str]) -> Listing | None:
    names = frozenset(filter(_API_VERSION.fullmatch, lines))
    if not any("/" in name for name in names) or (command.startswith("get") and "v1" not in names):
        return None
    is_whole = command.startswith("api-versions") or "v1" in names
    return Listing(origin, _extent(set(map(group_of, names))) if is_whole else Extent.SOME, api_versions=names)


def _extent(groups: set[str]) -> Extent:
    return Extent.ALL if groups >= _EVERYWHERE else Extent.ADD_ONS
