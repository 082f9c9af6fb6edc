"""The protected Ingresses that only Helm makes, with the hosts and the paths that each may have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from kubefix.hosts.ingress_nginx.annotations import PROTECTING, table, with_effect
from kubefix.hosts.ingress_nginx.values import ACTION, HelmDocument, Keys, helm_documents
from kubefix.workspace.workspace import Workspace

ANY = "*"
_ANNOTATION = re.compile(r"""(nginx\.ingress\.kubernetes\.io/[\w-]+)["']?(?:[ \t]*[:=][ \t]*["']?([^"'\s,}]*))?""")
_HOST_KEY = re.compile(r"(?i)(host(name)?|domain|fqdn)s?$")
_PATH_KEY = re.compile(r"(?i)paths?$")
_FIELD = r"""\b{}["']?[ \t]*[:=][ \t]*["']?((?:\{{\{{.*?\}}\}}|\$\{{.*?\}}|[^\s"',{{}}])*)"""
_VALUE = re.compile(r"\{\{-?\s*(\$\w*)?((?:\.\w+)*|\.)\s*(\|\s*s?quote\s*)?-?\}\}")
_STARTER_HOST = "chart-example.local"  # from `helm create`: the real one is given elsewhere
_MOST = 200  # spellings of one field


class ProtectedIngress(NamedTuple):
    document: HelmDocument
    annotations: list[str]
    hosts: set[str]  # patterns, with `*` for what is not known
    paths: set[str]  # or ANY

    def may_have(self, hostname: str) -> bool:
        """Whether a route for this hostname may get requests for one of its hosts."""
        for host in self.hosts:
            tails = hostname.rpartition("*")[2], host.rpartition("*")[2]
            if fnmatchcase(hostname, host) or ("*" in hostname and tails[1].endswith(tails[0])):
                return True
            if "*" in hostname and "*" in host and tails[0].endswith(tails[1]):
                return True
        return False


def protected_ingresses(workspace: Workspace, files: list[Path], patches: set[Path]) -> Iterator[ProtectedIngress]:
    documents = helm_documents(workspace, files, patches)
    for document in documents:
        annotations = dict(_ANNOTATION.findall(document.text.replace("\\", "")))
        if not (names := with_effect(annotations, PROTECTING)):
            continue
        tied = [each for each in documents if each is document or each.ties & document.ties]
        loose = [each for each in documents if each.is_loose]
        hosts, paths = (_spellings(document, tied, loose, *each) for each in (("host", _HOST_KEY), ("path", _PATH_KEY)))
        if document.is_loose:  # it may be for any chart of the repository
            hosts |= {host for each in documents for host in _in_template(each, "host", _HOST_KEY, [document])} - {ANY}
        if with_effect(annotations, PROTECTING, whole_host=True):
            paths = {ANY}
        hosts = {host.lower() for host in hosts} - ({ANY} if document.is_excused else set())
        yield ProtectedIngress(document, names, hosts, paths)


def _spellings(
    document: HelmDocument, tied: list[HelmDocument], loose: list[HelmDocument], field: str, key: re.Pattern[str]
) -> set[str]:
    """What the chart's templates give with the values, and what stands beside the annotations in values."""
    templates = [document] if document.is_template and "kind" in document.text else tied
    found = {each for template in templates for each in _in_template(template, field, key, [*tied, *loose])}
    if document.is_template and not found:
        found = _in_template(document, field, key, [], is_ingress=True)
    for section in _sections(document):
        near = (each for other in tied for each in other.values if _is_under(each[0], section))
        own = {ACTION.sub(ANY, value) for keys, value in near if _is_for(keys, key) and value} - {_STARTER_HOST}
        found |= own or (set() if any(each.is_template for each in tied) else {ANY})
    return found or {ANY}


def _sections(document: HelmDocument) -> set[Keys]:
    """Where the values of each protected Ingress start."""
    own = (each for each in document.values if each[0] and each[0][-1].startswith(table()["prefix"]))
    return {keys[:-2] for keys, value in own if with_effect({keys[-1]: value}, PROTECTING)}


def _is_under(keys: Keys, section: Keys) -> bool:
    """A parent chart has a subchart's values one key deeper."""
    return section in (keys[: len(section)], keys[1 : len(section) + 1])


def _is_for(keys: Keys, key: re.Pattern[str]) -> bool:
    return any(map(key.search, keys[-2:-1] if keys[-1:] == ("name",) else keys[-1:]))


def _in_template(
    template: HelmDocument, field: str, key: re.Pattern[str], given: list[HelmDocument], is_ingress: bool = False
) -> set[str]:
    if not is_ingress and not (template.is_template and re.search(r"""kind: *["']?Ingress\b""", template.text)):
        return set()
    found: set[str] = set()
    for written in re.findall(_FIELD.format(field), template.text):
        parts = [_values(part, key, given) if ACTION.fullmatch(part) else {part} for part in ACTION.split(written)]
        spellings = {"".join(each) or ANY for each in islice(product(*parts), _MOST)}
        found |= spellings if len(spellings) < _MOST else {ANY}
    return found or (set() if is_ingress else {ANY})


def _values(action: str, key: re.Pattern[str], given: list[HelmDocument]) -> set[str]:
    """What an action may print, if it only names a value."""
    named = _VALUE.fullmatch(action)
    names = tuple(named[2].strip(".").split(".")) if named else ()
    leaves = [each for document in given for each in document.values]
    if names[:1] == ("Values",):
        found = {value for keys, value in leaves if keys[1 - len(names) :] == names[1:]}
    elif named and names[0] not in ("Release", "Chart"):  # an item of a list
        found = {value for keys, value in leaves if _is_for(keys, key) and "ingress" in "".join(keys).lower()}
    else:
        found = set()
    return {ACTION.sub(ANY, value) for value in found - {"", _STARTER_HOST}} or {ANY}
