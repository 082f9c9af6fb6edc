"""Manifests that live in Terraform, TypeScript, JavaScript and Python."""

from pathlib import Path

from kubefix.plan.unit import Unit
from kubefix.workspace.walk import Found

_TERRAFORM = (".tf", ".tofu", ".tf.json", ".tofu.json")
_SCRIPTS = (".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


def is_terraform(path: Path) -> bool:
    return path.name.lower().endswith(_TERRAFORM)


def is_script(path: Path) -> bool:
    return path.name.lower().endswith(_SCRIPTS)


def code_units(found: Found) -> list[Unit]:
    """The units for source code. Files that none of them claims are tried as YAML or JSON."""
    terraform = [path for path in found.files if is_terraform(path)]
    scripts = [path for path in found.files if is_script(path)]
    if not terraform and not scripts:
        return []
    from kubefix.hosts.scripts.scripts import plan_script
    from kubefix.hosts.code.surroundings import Surroundings
    from kubefix.hosts.terraform.configuration import connected
    from kubefix.hosts.terraform.planner import plan_terraform

    around = Surroundings(scripts, found)
    configurations = [Unit(plan_terraform, files, around) for files in connected(terraform)]
    return configurations + [Unit(plan_script, (path,), around) for path in scripts]
