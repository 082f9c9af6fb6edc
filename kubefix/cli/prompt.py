"""Asks about each unsafe fix on the terminal, for `rewrite --interactive`."""

import sys
from pathlib import Path

from kubefix.cli.terminal import emit, wants_colour
from kubefix.findings import Safety
from kubefix.report.text import headline, place_of, printable, shown_diff, style
from kubefix.run.review import Question, Reply
from kubefix.workspace.diff import masked_diff

_HELP = """\
y - take this fix
n - skip this fix
a - take this fix, and all later ones of {rule}
d - skip this fix, and all later ones of {rule}
q - skip this fix and all later ones, and write what is taken
Ctrl-C writes nothing.
"""


def ask(root: Path, question: Question) -> Reply:
    colour, rule = wants_colour(sys.stderr), printable(question.rule)
    lines = ["", *(shown_diff(masked_diff(change, root), colour).rstrip("\n") for change in question.changes), ""]
    for fix in question.fixes:
        tag = style("33" if fix.safety is Safety.UNSAFE else "32", f"{fix.safety} [{printable(fix.rule)}]", colour)
        lines.append(f"{place_of(fix)}: {tag} {printable(headline(fix))}")
        lines += [f"  {printable(fix.next_step)}"] if fix.next_step else []
    emit(sys.stderr, "\n".join([*lines, ""]))
    while True:
        emit(sys.stderr, style("1;34", "Take this fix [y,n,a,d,q,?]? ", colour))
        if not (line := sys.stdin.buffer.readline()):
            raise KeyboardInterrupt  # the terminal is gone, or the user typed Ctrl-D
        word = line.strip().lower()
        for reply in Reply:
            if word in (reply.encode(), {"y": b"yes", "n": b"no", "q": b"quit"}.get(reply)):
                return reply
        emit(sys.stderr, _HELP.format(rule=rule))
