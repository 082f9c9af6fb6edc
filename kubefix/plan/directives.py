"""The `# kubefix:` comments with which a document excuses itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from kubefix.catalog.apis import Release, parse_release
from kubefix.errors import did_you_mean

_COMMENT = re.compile(r"(?:#|//)\s*kubefix:(.*)")
_KEYWORDS = ("ignore", "target")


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
        return " and ".join([*parts, f"ignores {', '.join(sorted(self.ignored))}"] if self.ignored else parts)


def marker(target: Release) -> str:
    return f"# kubefix: target={target}"


def read_directives(comments: Iterable[str], rule_ids: Iterable[str]) -> Directives:
    ignores_all, ignored = False, set()
    target: Release | None = None
    for word in _words(comments):
        name, _, value = word.partition("=")
        if word == "ignore":
            ignores_all = True
        elif name == "ignore":
            ignored |= set(value.split(","))
        elif name == "target" and (release := parse_release(value)):
            target = min(release, target or release)
        else:
            raise BadDirective(f"`kubefix: {word}` is none of ignore, ignore=RULE and target=1.24.")
    for rule in sorted(ignored.difference(rule_ids)):
        raise BadDirective(f"`kubefix: ignore={rule}` names no rule.{did_you_mean(rule, rule_ids)}")
    return Directives(ignores_all, frozenset(ignored), target)


def _words(comments: Iterable[str]) -> Iterator[str]:
    """A comment may hold several directives, and then any text, such as the reason for them."""
    for match in filter(None, map(_COMMENT.match, comments)):
        first, *rest = re.sub(" ?([=,]) ?", r"\1", " ".join(match[1].split())).split(" ")
        yield first
        yield from takewhile(lambda word: "=" in word and word.startswith(_KEYWORDS), rest)
