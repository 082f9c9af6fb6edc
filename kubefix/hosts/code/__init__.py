"""What the hosts for Terraform and for scripts share."""

from pathlib import Path

_TERRAFORM = (".tf", ".tofu", ".tf.json", ".tofu.json")
_SCRIPTS = (".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


def is_terraform(path: Path) -> bool:
    return path.name.lower().endswith(_TERRAFORM)


def is_script(path: Path) -> bool:
    return path.name.lower().endswith(_SCRIPTS)


def is_jsonnet(path: Path) -> bool:
    return path.name.lower().endswith((".jsonnet", ".libsonnet"))
