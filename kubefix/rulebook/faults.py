"""Holds a rule file's data to the JSON Schema, and words what it finds for the file's author."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from kubefix.catalog.apis import parse_release
from kubefix.catalog.known import BUNDLED
from kubefix.errors import did_you_mean
from kubefix.tree.paths import Glob, Items, parse_path

SCHEMA = BUNDLED / "schema.json"
_VARIABLES = ("$key", "$patch", "$target", "$current")
_TYPES = {"object": "a mapping", "array": "a list", "string": "text", "boolean": "true or false", "null": "null"}


class Fault(NamedTuple):
    keys: tuple[str | int, ...]  # lead from the document's root to the faulty entry
    message: str


def _matching(pattern: str, example: str) -> Callable[[str], None]:
    def check(text: str) -> None:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"{text!r} is not {example}")

    return check


def _release(text: str) -> None:
    if text == "latest" or parse_release(text) is None:
        raise ValueError(f'{text!r} is not a release: write it like "2.10"')


def _regex(text: str) -> None:
    try:
        re.compile(text)
    except (re.error, OverflowError) as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None


def _place(text: str) -> None:
    if any(isinstance(segment, Items | Glob) for segment in parse_path(text)):
        raise ValueError(f"{text!r} names many fields, and one is needed here: put the step under `each`")


def _destination(text: str) -> None:
    """One `[]` may stand before the end: the field then goes into every item."""
    if parse_path(text)[-1:] == (Items(),):
        raise ValueError(f"{text!r} names no field: to move a value into a list, name the list and add `at: end`")
    _place(text.replace("[]", "[0]", 1))


def _subject(text: str) -> None:
    if not text.startswith("$") or text.startswith("$."):
        parse_path(text.removeprefix("$."))
    elif text not in _VARIABLES:
        raise ValueError(f"{text!r} is none of {', '.join(_VARIABLES)}: write $.spec for a path from the object's top")


_FORMATS: dict[str, Callable[[str], object]] = {
    "name": _matching(r"[a-z0-9][a-z0-9._-]*", "a name: use small letters, digits and dashes"),
    "api-version": _matching(r"([a-z0-9][a-z0-9.-]*/)?[a-z][a-z0-9-]*", "an apiVersion: write it like example.com/v1"),
    "kind": _matching(r"[A-Za-z][A-Za-z0-9-]*", "a kind: write one like Widget, or a list like [Widget, Gadget]"),
    "release": _release,
    "regex": _regex,
    "path": parse_path,
    "place": _place,
    "source": lambda text: _place(text.removeprefix("$.")),
    "destination": _destination,
    "subject": _subject,
}


@cache
def _validator() -> Draft202012Validator:
    def for_text(check: Callable[[str], object]) -> Callable[[object], bool]:
        def conforms(value: object) -> bool:
            if isinstance(value, str):
                check(value)
            return True

        return conforms

    checker = FormatChecker(())
    for name, check in _FORMATS.items():
        checker.checks(name, raises=ValueError)(for_text(check))
    return Draft202012Validator(json.loads(SCHEMA.read_text("utf-8")), format_checker=checker)


def schema_faults(data: Any) -> Iterator[Fault]:
    errors = list(_validator().iter_errors(data))
    # A misspelt key is also a missing one, and the misspelling says more.
    misspelt = {tuple(error.path) for error in errors if error.validator == "additionalProperties"}
    for error in errors:
        if error.validator == "additionalProperties" or tuple(error.path) not in misspelt:
            yield _worded(error)


def _worded(error: ValidationError) -> Fault:
    keys = tuple(error.absolute_path)
    value: Any = error.instance
    wanted: Any = error.validator_value
    schema: Any = error.schema
    name = next((f"`{key}`" for key in reversed(keys) if isinstance(key, str)), "The file")
    name = f"An item of {name}" if keys and isinstance(keys[-1], int) else name
    match error.validator:
        case "additionalProperties":
            known = schema["properties"]
            key = next(key for key in value if key not in known)
            hint = did_you_mean(key, known) or f" The keys here are {', '.join(known)}."
            if value[key] is None and " " in key:
                hint = " Inside braces, text with a comma needs quotes."
            return Fault((*keys, key), f"Unknown key {key!r}.{hint}")
        case "required":
            return Fault(keys, f"{name} lacks `{next(key for key in wanted if key not in value)}`. Add it.")
        case "dependentRequired":
            key = next(key for key, others in wanted.items() if key in value and others[0] not in value)
            return Fault((*keys, key), f"`{key}` needs `{wanted[key][0]}` beside it. Add that, or remove `{key}`.")
        case "type":
            kinds = [_TYPES.get(kind, "a number") for kind in ([wanted] if isinstance(wanted, str) else wanted)]
            hint = " Put it in quotes." if "text" in kinds and isinstance(value, int | float) else ""
            return Fault(keys, f"{name} must be {' or '.join(kinds)}.{hint}")
        case "enum":
            hint = did_you_mean(str(value), wanted) or f" Write one of {', '.join(wanted)}."
            return Fault(keys, f"{name} cannot be {value!r}.{hint}")
        case "format":
            return Fault((*keys, value) if "propertyNames" in error.schema_path else keys, f"{error.cause}.")
        case "oneOf":
            return Fault(keys, f"{name} needs either `value` or `copy`.")
        case "not":
            return Fault(keys, f"{name} must name a field, and `.` names none.")
        case "const":
            return Fault(keys, f"{name} must be {wanted}, without quotes.")
    return Fault(keys, f"{name} is empty. Fill it in, or remove it.")
