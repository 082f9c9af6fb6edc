"""Evaluates the `if` and `unless` of a step."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from kubefix.catalog.apis import parse_release
from kubefix.engine.scope import Scope
from kubefix.rulebook.steps import Condition
from kubefix.tree.nodes import NOWHERE, Collection, Entry, Mapping, Node, Opaque, Scalar, Sequence, is_text, plain, same
from kubefix.tree.paths import Glob, Items, Path, Uncertain, first, is_passed_over, parse_path, select
from kubefix.tree.placeholders import TOKEN

ROOT = "$."
_TYPES = {"integer": int, "string": str, "boolean": bool}


class Guessed(Uncertain):
    """Other lines of the code suggest that an expression passes a test."""


def holds(condition: Condition, node: Node, scope: Scope) -> bool:
    """Raises `Uncertain` if an expression decides it."""
    if isinstance(condition, list):
        return _any(holds, condition, node, scope)
    return not _any(_fails, condition.items(), node, scope)


def answer(condition: Condition, node: Node, scope: Scope) -> bool | None:
    """None if an expression decides it."""
    try:
        return holds(condition, node, scope)
    except Uncertain:
        return None


def field_at(text: str, node: Node, scope: Scope) -> Entry | None:
    """The field at a path, which may start at the top of the object."""
    return first(scope.root if text.startswith(ROOT) else node, parse_path(text.removeprefix(ROOT)))


def is_unset(node: Node | None) -> bool:
    """Whether an API server would fill in a default here."""
    if isinstance(node, Collection):
        return not node.entries
    return node is None or (isinstance(node, Scalar) and node.value in (None, ""))


def takes_default(node: Node | None) -> bool:
    """Like `is_unset`, but an expression counts as what it gives by default."""
    if isinstance(node, Opaque):
        return node.is_blank if node.sample is None else is_unset(node.sample)
    return is_unset(node)


def _any(question: Callable[..., bool], cases: Iterable[Any], *more: Any) -> bool:
    """One yes settles it, whatever the uncertain answers would be."""
    doubt = None
    for case in cases:
        try:
            if question(case, *more):
                return True
        except Uncertain as error:
            doubt = doubt or error
    if doubt:
        raise doubt
    return False


def _fails(part: tuple[str, Any], node: Node, scope: Scope) -> bool:
    """A path through a list holds if it does for any item."""
    text, test = part
    if text[0] == "$" and not text.startswith(ROOT):
        return not _passes(test, Scalar(scope.variable(text[1:])), node, scope)
    start = scope.root if text[0] == "$" else node
    items, rest = _at_last_wildcard(text)
    found = (entry.value for entry in select(start, items))
    parents = (each for each in found if not (rest and is_passed_over(items[-1], each))) if items else (start,)
    return not _any(_passes_under, parents, rest, test, node, scope)


@cache
def _at_last_wildcard(text: str) -> tuple[Path, Path]:
    path = parse_path(text.removeprefix(ROOT))
    split = max((index + 1 for index, segment in enumerate(path) if isinstance(segment, Items | Glob)), default=0)
    return path[:split], path[split:]


def _passes_under(parent: Node, path: Path, test: Any, node: Node, scope: Scope) -> bool:
    entry = first(parent, path)
    return _passes(test, entry.value if entry else None, node, scope)


def _passes(test: Any, found: Node | None, node: Node, scope: Scope) -> bool:
    if not isinstance(test, dict):
        choices = test if isinstance(test, list) else [test]
        if all(choice in (None, "") for choice in choices) and isinstance(found, Scalar):
            return found.value in choices  # a placeholder stands for something
        if isinstance(found, Scalar) and isinstance(found.value, str) and found.value in choices:
            return True
        takes_text = any(isinstance(choice, str) for choice in choices)
        value = plain(_known(found, test, scope, takes_text))
        return any(type(value) is type(choice) and value == choice for choice in choices)
    return all(_check(name, argument, found, node, scope) for name, argument in test.items())


def _check(name: str, argument: Any, found: Node | None, node: Node, scope: Scope) -> bool:
    test = {name: argument}
    match name:
        case "not":
            return not _passes(argument, found, node, scope)
        case "is":
            return _is(argument, found, scope)
        case "mentions":
            return found is not None and _mentions(argument, found)
        case "matches":
            if isinstance(found, Scalar) and isinstance(found.value, str):
                written = re.sub(TOKEN, "\0", found.value) if found.is_placeholder else found.value
                is_match = re.search(argument, written) is not None
                if is_match or found.start == NOWHERE:  # such as a key
                    return is_match
            value = plain(_known(found, test, scope))
            return isinstance(value, str) and re.search(argument, value) is not None
        case "at-least":
            value = plain(_known(found, test, scope, takes_text=isinstance(argument, str)))
            if isinstance(argument, str):
                release, least = parse_release(str(value)), parse_release(argument)
                return release is not None and least is not None and release >= least
            return isinstance(value, int | float) and value >= argument
        case "suffix-of":
            other = field_at(argument, node, scope)
            if other is None or not (_is("literal", found, scope) and _is("literal", other.value, scope)):
                return False
            return str(plain(other.value)).endswith(f"-{plain(found)}")
        case "same-as":
            other = field_at(argument, node, scope)
            return found is not None and other is not None and same(found, other.value)
    known = _known(found, test, scope, takes_text=False)
    items = [entry.value for entry in known.entries] if isinstance(known, Collection) else []
    match name:
        case "longer-than":
            return len(items) > int(argument)
        case "contains":
            return _any(partial(_passes, argument), items, node, scope)
        case "repeats":
            keys = [str(plain(entry.value)) for item in items for entry in select(item, parse_path(argument), True)]
            return len(set(keys)) < len(keys)
    raise KeyError(name)


def _mentions(pattern: str, found: Node) -> bool:
    """Looks at an expression's text too, and in code at what it may give."""
    if re.search(pattern, str(plain(found))):
        return True
    if isinstance(found, Opaque) and found.guesses:
        if isinstance(found.sample, Scalar):
            return _mentions(pattern, found.sample)
        if any(re.search(pattern, guess) for guess in found.guesses()):
            raise Guessed(found)
    return False


def _is(what: str, found: Node | None, scope: Scope) -> bool:
    if what in ("present", "absent"):
        found = found.sample or found if isinstance(found, Opaque) else found
        return (found is None or (isinstance(found, Scalar) and found.value is None)) == (what == "absent")
    if what == "set":
        return not takes_default(found)
    if what == "literal":
        return isinstance(found, Scalar) and not scope.is_placeholder(found)
    if what == "empty":
        return is_unset(found if isinstance(found, Scalar) else _known(found, {"is": what}, scope))
    known = _known(found, {"is": what}, scope)
    if what in _TYPES:
        return isinstance(known, Scalar) and type(known.value) is _TYPES[what]
    return isinstance(known, {"mapping": Mapping, "list": Sequence}[what])


def _known(node: Node | None, test: Any, scope: Scope, takes_text: bool = True) -> Node | None:
    value = node.sample or node if isinstance(node, Opaque) else node
    is_misplaced = not takes_text and is_text(node)
    if node and (isinstance(value, Opaque) or is_misplaced or scope.is_placeholder(value)):
        raise Uncertain(node, test)
    return value
