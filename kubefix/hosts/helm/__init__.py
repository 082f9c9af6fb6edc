"""Helm charts: their templates, values and packed subcharts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.hosts.helm.layout import find_charts
from kubefix.hosts.kustomize.gitops import Overlay
from kubefix.hosts.kustomize.layout import layout_of
from kubefix.hosts.kustomize.rendered import post_rendered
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

    return post_rendered(engine, plan_chart(engine, workspace, chart, files), renderers)


def _data(engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    return Proposal(understood=set(files))


HOST = Host("helm", _claim)
