"""Adds to a finding why its fix is withheld, or why it is unsafe."""

from dataclasses import replace

from kubefix.findings import Remark, Safety


def with_cause(remark: Remark, cause: str, safety: Safety | None = None, next_step: str | None = None) -> Remark:
    """The remark with one more sentence. It keeps the class and the next step that are not given."""
    return replace(
        remark,
        message=f"{remark.message} {cause}",
        safety=safety or remark.safety,
        next_step=remark.next_step if next_step is None else next_step,
    )


def cannot_edit(error: Exception) -> str:
    """The cause for a fix that is `Unwritable`."""
    return f"kubefix could not edit this safely: {error}."
