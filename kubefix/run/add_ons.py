"""What a run as a whole says about add-ons: the releases that it found, and the objects that wait for one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from kubefix.catalog.apis import KUBERNETES, Release, group_of, version_of
from kubefix.catalog.installed.files import RepositoryFiles
from kubefix.catalog.installed.installation import Installation, Installed
from kubefix.catalog.local import LocalCrds
from kubefix.engine.engine import Engine
from kubefix.findings import SOURCE, UNSERVED, Finding, Safety, Severity
from kubefix.plan.model import FoundRelease
from kubefix.rulebook.model import Rulebook
from kubefix.workspace.workspace import Workspace


def local_files(engine: Engine, workspace: Workspace) -> LocalCrds:
    """A run on a part of a repository reads the rest only if it meets an add-on."""
    files = RepositoryFiles(workspace, engine.settings)
    installation = Installation(partial(_read_installed, files, engine.book))
    if files.is_the_run:
        installation.read()
    return LocalCrds(workspace, installation)


def _read_installed(files: RepositoryFiles, book: Rulebook) -> Installed:
    from kubefix.catalog.installed.reading import read_installed

    return read_installed(files, book.signs, book.apis)


def releases_found(engines: list[Engine]) -> list[FoundRelease]:
    installed = engines[0].catalog.installation.found if engines else None
    return [
        FoundRelease(project, found.words, found.path, found.line, found.is_oldest_of_several)
        for project, found in (installed.releases.items() if installed else ())
        if any(engine.catalog.found(project) for engine in engines)
    ]


def notes_on_sources(engines: list[Engine]) -> list[Finding]:
    notes: list[Finding] = []
    for engine in engines:
        installed = engine.catalog.installation.found
        faults = [fault for source in filter(None, (installed, *engine.catalog.listings)) for fault in source.faults]
        if engine.router.is_on(SOURCE):
            notes += (Finding(path, line, 1, SOURCE, Safety.NOTE, text, step) for path, line, text, step in faults)
        if engine.router.is_on(UNSERVED):
            notes += _stored_versions(engine)
    return list(dict.fromkeys(notes))


def _stored_versions(engine: Engine) -> Iterator[Finding]:
    """The server refuses a CRD that lacks a version in which objects may still be stored."""
    catalog = engine.catalog
    for api in engine.book.apis if catalog.listings else ():
        if api.project == KUBERNETES or not api.is_removed(catalog.targets.get(api.project, Release(0, 0))):
            continue
        group, version = group_of(api.api_version), version_of(api.api_version)
        is_used = any(each.is_live for each in catalog.listings) and engine.naming.names.local.mentions(group, api.kind)
        live = [crd for source in catalog.definitions(group, api.kind)[:1] for crd in source] if is_used else []
        for crd in (*live, *(crd for listing in catalog.listings for crd in listing.crds)):
            if (crd.group, crd.kind) == (group, api.kind) and version in crd.stored:
                message = (
                    f"The CRD {crd.name} has {version} in `status.storedVersions`, so the cluster may refuse "
                    f"the CRD of {api.project} {api.removed}, which no longer serves it."
                )
                advice = "Before that upgrade, store every object anew and trim the list, as the project's notes say."
                yield Finding(crd.path, crd.line or 1, 1, UNSERVED, Safety.NOTE, message, advice)


def counted_by_add_on(findings: list[Finding]) -> list[Finding]:
    """One finding for each project, at its first object. Until here each is a note, so that it blocks no other fix."""
    waiting: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.add_on:
            waiting[finding.add_on].append(finding)
    kept = (each for each in findings if not each.add_on or each is waiting[each.add_on][0])
    return [_with_count(waiting[each.add_on]) if each.add_on else each for each in kept]


def _with_count(findings: list[Finding]) -> Finding:
    first = findings[0]
    objects, files = len({(each.path, each.line) for each in findings}), len({each.path for each in findings})
    where = f" in {files} files" if files > 1 else ""
    what = "1 object uses an old API" if objects == 1 else f"{objects} objects{where} use old APIs"
    return replace(
        first,
        safety=Safety.MANUAL,
        severity=Severity.DEPRECATED,
        subject=first.subject if objects == 1 else "",
        message=f"{what} of {first.add_on}, and kubefix does not know which release you run.",
    )
