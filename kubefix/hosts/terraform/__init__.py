"""Terraform and OpenTofu configurations."""

from collections.abc import Iterator
from pathlib import Path

from kubefix.hosts.code import is_terraform
from kubefix.hosts.code.projects import project_files, with_resources
from kubefix.plan.consumers import Consumer
from kubefix.plan.model import Host, Unit
from kubefix.workspace.workspace import Workspace


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    if own := list(filter(is_terraform, files)):
        from kubefix.hosts.terraform.configuration import connected
        from kubefix.hosts.terraform.planner import plan_terraform

        yield from (Unit(group, plan_terraform) for group in connected(workspace, own))


def _loads(workspace: Workspace) -> Iterator[tuple[Path, Consumer]]:
    if any(map(is_terraform, (files := project_files(workspace)).paths)):
        from kubefix.hosts.terraform.loads import terraform_loads

        yield from with_resources(workspace, terraform_loads(workspace, files))


HOST = Host("terraform", _claim, _loads)
