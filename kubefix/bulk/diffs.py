"""A repository's diff as the fleet report shows it. Reports get passed around, so it leaves secrets out."""

from pathlib import Path

from kubefix.report.text import shown_diff
from kubefix.workspace.diff import masked_diff
from kubefix.workspace.source import Change

_LIMIT_BYTES = 2**20


def diff_for_report(changes: list[Change], root: Path) -> str:
    whole = b"".join(_readable(masked_diff(change, root)) for change in changes)
    if len(whole) > _LIMIT_BYTES:
        whole = whole[:_LIMIT_BYTES].rpartition(b"\n")[0] + b"\n\\ The rest is in the branch or the patch.\n"
    return shown_diff(whole, colour=False)


def _readable(diff: bytes) -> bytes:
    if b"\0" in diff:
        return diff.partition(b"\n@@")[0] + b"\n@@ The file is not UTF-8. See the branch or the patch. @@\n"
    return diff
