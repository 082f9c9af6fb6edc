"""The template functions that charts use to choose versions and build labels."""

import json
import operator
import re
from collections.abc import Callable
from typing import Any

from kubefix.syntax.template.expressions import Unknown
from kubefix.tree.dump import to_yaml

_VERSION = r"v?(\d+|[xX*])(?:\.(\d+|[xX*]))?(?:\.(\d+|[xX*]))?(-\w[\w.-]*)?(?:\+[\w.-]*)?"
_CONSTRAINT = re.compile(rf"(>=|<=|=>|=<|!=|~>|[<>=~^]?)\s*{_VERSION}")
_COMPARISONS = {
    ">=": operator.ge,
    "=>": operator.ge,
    "<=": operator.le,
    "=<": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "!=": operator.ne,
}
_MAX_INDENT = 200


def to_text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise Unknown
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)


def _indent(width: int, text: str) -> str:
    margin = " " * min(width, _MAX_INDENT)
    return margin + text.replace("\n", "\n" + margin)


def semver_compare(constraints: str, version: str) -> bool:
    found = re.fullmatch(_VERSION, version)
    if found is None:
        raise Unknown
    actual = tuple(int(part or 0) for part in found.groups()[:3])
    ranges = [re.sub(r"(\S+)\s+-\s+(\S+)", r">=\1,<=\2", part) for part in constraints.split("||")]
    # A pre-release fails each bound that is none itself. Only recent releases of Helm let one bound speak for all.
    bounds = (_CONSTRAINT.finditer(each) for each in ranges)
    return any(all((bound[5] or not found[4]) and _satisfies(actual, bound) for bound in each) for each in bounds)


def with_pre_releases(constraints: str) -> str:
    """Adds `-0` to each bound for which that changes no answer about a plain version."""

    def widened(bound: re.Match[str]) -> str:
        is_alike = bound[1] in (">=", "=>", "<", "^", "~", "~>") or not (bound[1] == "!=" or (bound[4] or "").isdigit())
        return bound[0] + "-0" * (is_alike and not bound[5] and "+" not in bound[0])

    return _CONSTRAINT.sub(widened, constraints)


def _satisfies(actual: tuple[int, ...], constraint: re.Match[str]) -> bool:
    """A bound with parts left out stands for all the versions that start like it."""
    sign, *parts, _ = constraint.groups()
    bound = tuple(int(part) for part in parts if part and part.isdigit())
    head = actual[: len(bound)]
    if sign in ("^", "~", "~>"):
        fixed = min(len(bound), 1 if sign == "^" else 2)
        return head >= bound and actual[:fixed] == bound[:fixed]
    return bool(_COMPARISONS.get(sign, operator.eq)(head, bound))


def _printf(pattern: str, *arguments: Any) -> str:
    texts = iter(map(to_text, arguments))
    return re.sub(r"%[svdq]", lambda verb: json.dumps(next(texts)) if verb[0] == "%q" else next(texts), pattern)


def _index(value: Any, *keys: Any) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else value[key]
    return value


def _omit(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}


def _kind(value: Any) -> str:
    kinds = {dict: "map", list: "slice", str: "string", bool: "bool", type(None): "invalid"}
    return kinds.get(type(value), "float64")


def _integer(value: Any) -> int:
    return int(value) if isinstance(value, int | float) or str(value).isdecimal() else 0


def _without_class(pattern: str, text: str, replacement: str = "") -> str:
    """Only a single character class is run: a chart's own patterns could take any time."""
    if not re.fullmatch(r"(\[[^\]]*\]|\\\W|\\[dD])\+?(\.\*)?\$?", pattern):
        raise Unknown
    return re.sub(pattern, lambda _: replacement, text)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "atoi": _integer,
    "coalesce": lambda *values: next(filter(None, values), None),
    "contains": lambda part, text: part in text,
    "default": lambda fallback, value=None: value or fallback,
    "dict": lambda *items: dict(zip(items[::2], items[1::2], strict=False)),
    "empty": operator.not_,
    "eq": lambda one, *others: one in others,
    "ge": operator.ge,
    "gt": operator.gt,
    "has": lambda item, items: item in (items or ()),
    "hasKey": lambda mapping, key: key in mapping,
    "hasPrefix": lambda prefix, text: text.startswith(prefix),
    "hasSuffix": lambda suffix, text: text.endswith(suffix),
    "indent": _indent,
    "index": _index,
    "int": _integer,
    "int64": _integer,
    "kindIs": lambda kind, value: _kind(value) == kind,
    "le": operator.le,
    "len": len,
    "list": lambda *items: list(items),
    "lower": str.lower,
    "lt": operator.lt,
    "ne": operator.ne,
    "nindent": lambda width, text: "\n" + _indent(width, text),
    "not": operator.not_,
    "omit": _omit,
    "print": lambda *values: "".join(map(to_text, values)),
    "printf": _printf,
    "quote": lambda value: json.dumps(to_text(value)),
    "regexReplaceAll": _without_class,
    "replace": lambda old, new, text: text.replace(old, new),
    "required": lambda _, value: value,
    "semverCompare": semver_compare,
    "squote": lambda value: f"'{to_text(value)}'",
    "ternary": lambda yes, no, test: yes if test else no,
    "toJson": json.dumps,
    "toString": to_text,
    "toYaml": to_yaml,
    "trim": str.strip,
    "trimPrefix": lambda prefix, text: text.removeprefix(prefix),
    "trimSuffix": lambda suffix, text: text.removesuffix(suffix),
    "trunc": lambda length, text: text[:length],
    "typeIs": lambda kind, value: _kind(value) == kind,
    "unset": _omit,
    "upper": str.upper,
}
