"""Helm charts: their templates, values and packed subcharts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.hosts.helm.layout import find_charts
from kubefix.hosts.kustomize.gitops import Overlay
from kubefix.hosts.kustomize.layout import layout_of
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.workspace.workspace import Workspace


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    charts = find_charts(workspace, files)
    for chart, sources in charts.sources.items():
        yield Unit(tuple(sources), partial(_propose, chart, layout_of(workspace).post_renderers(chart)))
    yield Unit(tuple(charts.payloads), _data)


def _propose(
    chart: Path, renderers: list[Overlay], engine: Engine, workspace: Workspace, files: tuple[Path, ...]
) -> Proposal:
    from kubefix.hosts.helm.propose import plan_chart
    from kubefix.hosts.kustomize.rendered import post_rendered

    return post_rendered(engine, plan_chart(engine, workspace, chart, files), renderers)


def _data(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    return Proposal(understood=set(files))


def _release_values(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    if not engine.settings.select:  # the `fields` pack is opt-in
        return Proposal()
    from kubefix.hosts.helm.release_values import plan_releases

    return plan_releases(engine, workspace, files)


def _bump(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    if not engine.settings.bump_charts:
        return Proposal()
    from kubefix.hosts.helm.bump import Bump

    return Bump(workspace, files).propose()


HOST = Host("helm", _claim)
RELEASE_VALUES = Host("helm-values", lambda _, files: [Unit(tuple(files), _release_values)])
BUMP = Host("helm-bump", lambda _, files: [Unit(tuple(files), _bump)])
