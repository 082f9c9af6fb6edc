"""Golden cases. A case is a folder under golden/, at any depth, that holds:

args      the command line after `kubefix`, run inside a copy of input/
input/    the tree before
expected/ the files that change or appear; the others must stay as they are
removed   the files that go away, one a line (optional)
findings  one line a finding: place, class, rule, `fixed` or `left`, and optionally words from its text after ` | `
"""

import shlex
from dataclasses import dataclass
from pathlib import Path

from tests.support.run import ROOT, read_tree

GOLDEN = ROOT / "golden"


@dataclass(frozen=True)
class Case:
    folder: Path

    def __str__(self):
        return self.folder.relative_to(GOLDEN).as_posix()

    @property
    def arguments(self):
        return shlex.split((self.folder / "args").read_text())

    @property
    def before(self):
        return read_tree(self.folder / "input")

    @property
    def after(self):
        removed = self._lines("removed")
        files = self.before | read_tree(self.folder / "expected")
        return {name: data for name, data in files.items() if name not in removed}

    @property
    def findings(self):
        """Pairs of a finding's line and the words that its text must hold."""
        return [tuple(part.strip() for part in line.partition(" | ")[::2]) for line in self._lines("findings")]

    def _lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []


def cases(under=""):
    return [Case(path.parent) for path in sorted((GOLDEN / under).rglob("args")) if (path.parent / "input").is_dir()]


def finding_line(finding):
    state = "fixed" if finding["fixed"] else "left"
    words = [f"{finding['path']}:{finding['line']}", finding["class"], finding["rule"]]
    return " ".join(words if finding["class"] == "note" else [*words, state])
