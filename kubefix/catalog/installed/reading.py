"""Turns a survey of a repository into the releases and the CRDs that it installs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from kubefix.catalog.apis import KUBERNETES, Api, group_of
from kubefix.catalog.crds import Definition, Malformed, UnusedSource, definitions, read_definition, schemas_of
from kubefix.catalog.installed.documents import Excerpt
from kubefix.catalog.installed.files import RepositoryFiles
from kubefix.catalog.installed.installation import Installed
from kubefix.catalog.installed.releases import oldest, pinned_releases
from kubefix.catalog.installed.signs import Pin, Sign, Via
from kubefix.catalog.installed.survey import survey
from kubefix.tree.nodes import Mapping, entries_of, node_at, text_at

_Name = tuple[str, str]  # a group and a kind


def read_installed(repository: RepositoryFiles, signs: tuple[Sign, ...], apis: Iterable[Api]) -> Installed:
    found, faults = survey(repository, signs), list[UnusedSource]()
    tables = defaultdict(list)
    for api in apis:
        if api.project != KUBERNETES:
            tables[api.project].append(api)
    owners = {(group_of(api.api_version), api.kind): api.project for table in tables.values() for api in table}
    deployed, others = (list(_definitions(each, faults)) for each in (found.crds, found.other_crds))
    of_project = defaultdict(list)
    for crd, node, document in deployed:
        if project := owners.get((crd.group, crd.kind)):
            of_project[project].append(crd)
            found.pins += _labels(document, node, project)
    pinned = pinned_releases(found.pins, signs, faults)
    releases = {name: oldest(pinned.get(name, []), of_project[name], table) for name, table in sorted(tables.items())}
    patched = set(_patched_for_webhooks([*found.crds, *found.other_crds]))
    crds = _by_name((crd for crd, _, _ in others), patched) | _by_name((crd for crd, _, _ in deployed), patched)
    return Installed({name: running for name, running in releases.items() if running}, crds, faults)


def _definitions(documents: list[Excerpt], faults: list[UnusedSource]) -> Iterator[tuple[Definition, Mapping, Excerpt]]:
    for document in documents:
        for index, node in enumerate(definitions(document.root)):
            line = document.line_of(node)
            try:
                crd = read_definition(node, document.path, line)
            except Malformed as error:
                if "{{" not in document.text:  # a template may well render a sound one
                    faults.append(error.fault(document.path, line))
                continue
            if crd:
                schemas = partial(_schemas, document, index)
                yield replace(crd, read_schemas=schemas, is_template=document.has_template_in_spec), node, document


def _schemas(document: Excerpt, index: int) -> dict[str, object]:
    whole = list(definitions(document.whole()))
    return schemas_of(whole[index]) if index < len(whole) else {}


def _labels(document: Excerpt, crd: Mapping, project: str) -> Iterator[Pin]:
    for key in ("labels", "annotations"):
        for entry in entries_of(node_at(crd, "metadata", key)):
            version, line = document.written(entry.value), document.line_of(entry.value)
            yield Pin(Via.LABEL, entry.key or "", version, document.path, line, project)


def _patched_for_webhooks(documents: list[Excerpt]) -> Iterator[str | None]:
    """Kubebuilder adds the webhook to a CRD in a Kustomize patch."""
    for node in (node for document in documents for node in definitions(document.root)):
        if text_at(node, "spec", "conversion", "strategy") == "Webhook" and not node_at(node, "spec", "names"):
            yield text_at(node, "metadata", "name")


def _by_name(crds: Iterable[Definition], patched: set[str | None]) -> dict[_Name, list[Definition]]:
    by_name: dict[_Name, list[Definition]] = {}
    for crd in crds:
        own = replace(crd, has_webhook=True) if crd.name in patched else crd
        by_name.setdefault((crd.group, crd.kind), []).append(own)
    return by_name
