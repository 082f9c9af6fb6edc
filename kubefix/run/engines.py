"""Builds the engine for each `.kubefix.toml` of a run."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from kubefix.catalog.catalog import build_catalog
from kubefix.config import Flags, settings_from
from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.rulebook.load import load_rulebook
from kubefix.settings import Settings
from kubefix.workspace.ignores import Patterns, matches, patterns
from kubefix.workspace.walk import Found
from kubefix.workspace.workspace import Workspace


def build_engine(settings: Settings, earlier: Engine | None = None) -> Engine:
    """An `earlier` engine for the same cluster lends its answer, so that the cluster is asked once."""
    if settings.gateway is not None and not re.fullmatch(r"[a-z0-9][-a-z0-9]*/[a-z0-9][-a-z0-9.]*", settings.gateway):
        raise UsageError(f"--gateway takes NAMESPACE/NAME, and {settings.gateway!r} is not that.")
    book = load_rulebook(settings.rules)
    listings = [listing for listing in earlier.catalog.listings if listing.is_live] if earlier else []
    if not listings and (settings.cluster or settings.context or settings.kubeconfig):
        from kubefix.catalog.discovery import discover

        listings.append(discover(settings.kubeconfig, settings.context))
    if settings.kinds:
        from kubefix.catalog.sources import read_kinds

        listings += (listing for path in settings.kinds for listing in read_kinds(path))
    return Engine(book, build_catalog(book.apis, book.newest, settings.target, settings.current, listings), settings)


def engine_for(config: Path | None, flags: Flags, earlier: Engine | None = None) -> Engine:
    settings = settings_from(config, flags)
    try:
        return build_engine(settings, earlier)
    except UsageError as error:
        raise UsageError(f"{error} (Options also come from {config}.)" if config else str(error)) from None


def by_config(engine: Engine, workspace: Workspace) -> Iterator[tuple[Engine, Found]]:
    """The nearest `.kubefix.toml` decides for each file. What one excludes is excluded below it too."""

    @cache
    def engine_of(config: Path | None) -> Engine:
        if config == engine.settings.config:
            return engine
        other = engine_for(config, {**engine.settings.flags, "format": engine.settings.format}, engine)
        return type(engine)(other.book, other.catalog, other.settings)

    config_in = cache(partial(workspace.config_for, given=engine.settings.config))
    paths = workspace.found.paths
    named = {path.resolve() for path in paths}
    walks: dict[Path | None, list[Path]] = {}
    for path in paths:  # a path inside another goes with it, so that it is read once
        real = path.resolve()
        outermost = next((folder for folder in reversed(real.parents) if folder in named), real)
        walks.setdefault(config_in(outermost), []).append(path)
    for outer, own in walks.items():
        found = workspace.find(own, engine_of(outer).settings)
        inner = [config_in(folder) for folder in found.nested]
        if not any(config != outer for config in inner):
            yield engine_of(outer), found
            continue
        excluded: Patterns = ()
        for config in dict.fromkeys([outer, *inner]):
            if config and matches(excluded, str(config)):
                continue
            settings = engine_of(config).settings
            excluded += patterns(settings.exclude_from, settings.exclude) if settings.exclude_from else ()
            part = found.only(partial(_is_under, config, config_in, excluded))
            if part.files or part.closed or config == outer:
                yield engine_of(config), part


def _is_under(config: Path | None, config_in: Callable[[Path], Path | None], excluded: Patterns, path: Path) -> bool:
    return config_in(path.parent) == config and not matches(excluded, f"{path.parent.resolve()}/{path.name}")
