"""Keeps a chart's lock file in step with its dependencies. `helm dependency build` refuses one that is not."""

import json
from contextlib import suppress
from hashlib import sha256

from kubefix.hosts.helm.chart import value_at
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import plain

LOCKS = {"Chart.lock": "Chart.yaml", "requirements.lock": "requirements.yaml"}
_FIELDS = ("name", "version", "repository", "condition", "tags", "enabled", "import-values", "alias")


def with_digest(before: tuple[str, str], after: tuple[str, str]) -> str:
    """Each pair is the file that lists the dependencies, and its lock. A digest that was stale stays so."""
    with suppress(ParseError, TypeError):
        return after[1].replace(_digest(before), _digest(after))
    return after[1]


def _digest(texts: tuple[str, str]) -> str:
    """As `HashReq` in Helm's resolver: over both lists, in Go's JSON."""
    lists = (value_at(plain(Parsed(text).root), ("dependencies",)) for text in texts)
    written = json.dumps([list(map(_as_in_go, each)) for each in lists], separators=(",", ":"), ensure_ascii=False)
    return sha256(written.translate({ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&"}).encode()).hexdigest()


def _as_in_go(dependency: object) -> dict[str, object]:
    """A struct has its own order of fields, and a map is sorted."""
    fields = {key: json.loads(json.dumps(value_at(dependency, (key,)), sort_keys=True)) for key in _FIELDS}
    return {key: value or "" for key, value in fields.items() if value or key == "repository"}
