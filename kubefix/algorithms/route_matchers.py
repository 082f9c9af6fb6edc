"""Rewrites the `match` of a Traefik 2 route so that Traefik 3 gives it the same requests."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kubefix.algorithms.go_regexp import go_refuses
from kubefix.engine.conditions import holds
from kubefix.engine.scope import Scope
from kubefix.engine.values import set_value
from kubefix.rulebook.steps import SetField
from kubefix.tree.nodes import Node, Opaque, Scalar, text_at
from kubefix.tree.paths import first
from kubefix.tree.placeholders import has_placeholder

_STRING = r'`[^`]*`|"(?:[^"\\]|\\.)*"'
_CALL = re.compile(rf"\b(\w+)\s*\(\s*((?:{_STRING})(?:\s*,\s*(?:{_STRING}))*)\s*(?:,\s*)?\)")
# What another tool fills in. Braces alone are Traefik's own, except in Python's format strings.
_FILLED = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|[$#%]\{.*?\}|\$\(.*?\)|\$[A-Z_]\w+|(__|[@%])[A-Za-z][\w.]+\1|<[A-Z_]+>")
_VARIABLE = re.compile(r"\{[\w.-]+\}")
_FORMATTED = re.compile(r"""^\(?\s*r?fr?["']|\.format\(""")
_ONLY_REGEXP = re.compile(r"\\[pPx]\{\w+\}|\\.|\{\d+(?:,\d*)?\}")
_HOST = re.compile(r"[\w.-]+")
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")
_BY_HAND = "Write the rule in the syntax of Traefik 3, or keep the old one with `syntax: v2` on the route."


class Matcher(NamedTuple):
    name: str  # as the table spells it
    values: list[str]
    row: dict[str, Any]  # of the table


def route_matchers(node: Node, scope: Scope, matchers: dict[str, dict[str, Any]]) -> Node:
    """`matchers` has a row for each matcher of Traefik 2: see the rule for its keys."""
    entry = first(node, ("match",), lenient=True)
    if entry is None or text_at(node, "syntax") == "v2":
        return node
    old = text_at(entry.value) or (entry.value.text if isinstance(entry.value, Opaque) else "")
    visible = _FILLED.sub("x", old)
    if isinstance(entry.value, Opaque) and entry.value.sample is None:
        visible = re.sub(r'\\([`"])', r"\1", re.sub(r"\{.*?\}", "x", visible) if _FORMATTED.search(old) else visible)
    try:
        calls = [call for found in _CALL.finditer(visible) if (call := _call(found, matchers))]
        # Some rules are valid in both syntaxes, with two meanings. In the old group, the old one holds.
        if not any(_is_old(call) or (scope.source and _is_ambiguous(call)) for call in calls):
            return node
        if visible != old or not isinstance(entry.value, Scalar) or has_placeholder(_VARIABLE.sub("x", old)):
            raise ValueError("an expression or placeholder hides part of it")
        new = _CALL.sub(lambda found: _rewritten(found, matchers), old)
    except ValueError as cause:
        scope.manual(f"Traefik 3 does not read this rule as Traefik 2 did, and {cause}.", _BY_HAND, entry.start)
    node = set_value(node, scope, SetField(("match",), new))
    # A rule's length in bytes is its default priority.
    if len(new) != len(old) and holds({"priority": [None, 0]}, node, scope):
        node = set_value(node, scope, SetField(("priority",), len(old.encode()), after=("match",)))
    if any(name not in matchers or name == call.row.get("regexp") for call in calls for name, *_ in _successors(call)):
        # Traefik's own guide has users set the default syntax to v2 first.
        node = set_value(node, scope, SetField(("syntax",), "v3", after=("match",)))
        scope.note("Only Traefik 3 reads the rewritten rule.", "Apply it with the upgrade, not before.", entry.start)
    return node


def _call(found: re.Match[str], matchers: dict[str, dict[str, Any]]) -> Matcher | None:
    name = next((name for name in matchers if name.lower() == found[1].lower()), None)
    return Matcher(name, list(map(_unquoted, re.findall(_STRING, found[2]))), matchers[name]) if name else None


def _unquoted(literal: str) -> str:
    """An escape that JSON lacks is kept as it is written."""
    try:
        return literal[1:-1] if literal[0] == "`" else str(json.loads(literal))
    except ValueError:
        return literal[1:-1]


def _is_old(call: Matcher) -> bool:
    """Whether only Traefik 2 makes sense of it."""
    if "separator" in call.row:
        return len(call.values) > 2 or call.row["separator"] in call.values[0] or _has_variable(call)
    return "to" in call.row or len(call.values) > 1 or _has_variable(call)


def _is_ambiguous(call: Matcher) -> bool:
    value = call.values[0]
    is_name = call.row.get("regexp") == call.name and _HOST.fullmatch(value) is not None
    return is_name or ("lower" in call.row and value != value.lower())


def _has_variable(call: Matcher) -> bool:
    is_regexp = call.row.get("regexp") == call.name
    texts = (_ONLY_REGEXP.sub("", value) if is_regexp else value for value in call.values)
    return "variable" in call.row and any(re.search(r"\{.+\}", text) for text in texts)


def _rewritten(found: re.Match[str], matchers: dict[str, dict[str, Any]]) -> str:
    call = _call(found, matchers)
    successors = list(_successors(call)) if call else []
    if call is None or successors == [(call.name, *call.values)]:
        return found[0]
    parts = [f"{name}({', '.join(_quoted(value, found[2][0]) for value in values)})" for name, *values in successors]
    joined = (" && " if "pairs" in call.row else " || ").join(parts)
    before, after = found.string[: found.start()].rstrip()[-1:], found.string[found.end() :].lstrip()[:1]
    return joined if len(parts) == 1 or before + after in ("", "()") else f"({joined})"


def _quoted(value: str, quote: str) -> str:
    return (
        json.dumps(value, ensure_ascii=False) if "`" in value or (quote == '"' and "\\" not in value) else f"`{value}`"
    )


def _successors(call: Matcher) -> Iterator[tuple[str, ...]]:
    """The matchers of Traefik 3 that stand for one of Traefik 2, each as its name and its values."""
    row, name = call.row, call.row.get("to", call.name)
    if "pairs" not in row:
        for value in call.values:
            if row.get("regexp") == name and not _has_variable(call) and not _HOST.fullmatch(value):
                yield name, value  # a regular expression already
            elif row.get("regexp") == name or ("variable" in row and "{" in value):
                yield row["regexp"], _regexp(value, row)
            else:
                yield name, value.lower() if row.get("lower") else value
        return
    values = (
        [part for value in call.values for part in value.split(row["separator"], 1)]
        if "separator" in row
        else call.values
    )
    if len(values) % 2:
        raise ValueError(f"{call.name} has a key without a value")
    for key, value in zip(values[::2], values[1::2], strict=True):
        if "variable" in row and not value:  # any value would do
            yield row["regexp"], key, ".*"
        elif "variable" in row and "{" in value:
            yield row["regexp"], key, _regexp(value, row)
        else:
            yield name, key, value


def _regexp(template: str, row: dict[str, Any]) -> str:
    """The regular expression for a text with `{name}` or `{name:pattern}` in it."""
    pieces, depth = [""], 0  # literal text and variables in turn
    for letter in template:
        depth += (letter == "{") - (letter == "}")
        if (letter, depth) in (("{", 1), ("}", 0)):
            pieces.append("")
        else:
            pieces[-1] += letter
    is_host = row.get("host")
    if is_host and ":" in "".join(pieces[::2]):
        raise ValueError("it cannot match a port")
    pattern = ""
    for index, piece in enumerate(pieces):
        if index % 2:
            own = piece.partition(":")[2] or row["variable"]
            pattern += f"(?:{own})" if "|" in own or "(?" in own else own
        else:
            pattern += _SPECIAL.sub(r"\\\g<0>", piece)
    if depth or go_refuses(pattern):
        raise ValueError("one of its patterns is not valid")
    # Traefik 3 compares hosts in lower case.
    return "(?i)" * bool(is_host and pattern != pattern.lower()) + f"^{pattern}" + "$" * (not row.get("prefix"))
