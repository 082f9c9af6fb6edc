"""Manifests that live in Terraform, TypeScript, JavaScript and Python."""

from kubefix.plan.unit import Unit
from kubefix.plan.walk import Found


def code_units(found: Found) -> list[Unit]:
    """The units for source code. Files that none of them claims are tried as YAML or JSON."""
    return []
