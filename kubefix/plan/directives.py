"""The `# kubefix:` comments with which a document excuses itself."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kubefix.catalog.apis import Release, parse_release
from kubefix.errors import did_you_mean

_DIRECTIVE = re.compile(r"(?:#|//)\s*kubefix:\s*(\S*(?:,\s*\S+)*)")


class BadDirective(Exception):
    pass


@dataclass(frozen=True)
class Directives:
    ignores_all: bool = False
    ignored: frozenset[str] = frozenset()
    target: Release | None = None

    def __bool__(self) -> bool:
        return self.ignores_all or bool(self.ignored) or self.target is not None

    def describe(self) -> str:
        if self.ignores_all:
            return "is ignored"
        parts = [f"is meant for Kubernetes {self.target}"] if self.target else []
        return " and ".join(parts + [f"ignores {', '.join(sorted(self.ignored))}"] * bool(self.ignored))


def marker(target: Release) -> str:
    return f"# kubefix: target={target}"


def read_directives(comments: Iterable[str], rule_ids: Iterable[str]) -> Directives:
    ignores_all, ignored, target = False, set(), None
    for match in filter(None, map(_DIRECTIVE.match, comments)):
        name, _, value = match[1].partition("=")
        if match[1] == "ignore":
            ignores_all = True
        elif name == "ignore":
            ignored |= {rule.strip() for rule in value.split(",")}
        elif name == "target" and parse_release(value):
            target = parse_release(value)
        else:
            raise BadDirective(f"`kubefix: {match[1]}` is none of ignore, ignore=RULE and target=1.24.")
    for rule in sorted(ignored.difference(rule_ids)):
        raise BadDirective(f"`kubefix: ignore={rule}` names no rule.{did_you_mean(rule, rule_ids)}")
    return Directives(ignores_all, frozenset(ignored), target)
