"""A repository's diff as the fleet report shows it. Reports get passed around, so it leaves Secrets out."""

import re
from collections.abc import Iterator

from kubefix.plan.model import Change
from kubefix.report.text import shown_diff

_LIMIT_BYTES = 2**20
_SECRET_KIND = re.compile(rb"""\b[kK]ind["']?\s*[:=]\s*["']?Secret\b|kubernetes_secret""")
_DATA_KEY = re.compile(rb"""(?:^|[{,])[\s-]*["']?(?:data|stringData|string_data)["']?\s*[:=]""")


def diff_for_report(changes: list[Change], diffs: list[bytes]) -> str:
    whole = b"".join(_without_secrets(change, diff) for change, diff in zip(changes, diffs, strict=True))
    if len(whole) > _LIMIT_BYTES:
        whole = whole[:_LIMIT_BYTES].rpartition(b"\n")[0] + b"\n\\ The rest is in the branch or the patch.\n"
    return shown_diff(whole, colour=False)


def _without_secrets(change: Change, diff: bytes) -> bytes:
    """A diff's context may reach into a Secret beside the fixed object."""
    if b"\0" in diff:
        return diff.partition(b"\n@@")[0] + b"\n@@ The file is not UTF-8. See the branch or the patch. @@\n"
    texts = [text for text in (change.before, change.after) if text and _SECRET_KIND.search(text)]
    hidden = {line for text in texts for line in _data_lines(text)}
    if not hidden:
        return diff
    return b"\n".join(line[:1] + b"(hidden)" if line[1:] in hidden else line for line in diff.split(b"\n"))


def _data_lines(text: bytes) -> Iterator[bytes]:
    """By indentation alone, which holds in every syntax. It hides a ConfigMap's data in the same file too."""
    depth = None
    for line in filter(bytes.strip, text.split(b"\n")):
        indent = len(line) - len(line.lstrip())
        if depth is not None and (indent > depth or line.lstrip().startswith((b"#", b"{{"))):
            yield line
        elif key := _DATA_KEY.search(line):
            depth = indent
            if line[key.end() :].strip(b" {\r"):
                yield line
        else:
            depth = None
