"""The `# kubefix:` comments with which a document excuses itself."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from kubefix.catalog.apis import Release, parse_release
from kubefix.engine.engine import Context, Engine
from kubefix.errors import did_you_mean
from kubefix.findings import EXCUSED, OWN_RULES, Remark, Safety

_COMMENT = re.compile(r"(?:#|//)\s*kubefix:(.*)")
_KEYWORDS = ("ignore", "target")


@dataclass(frozen=True)
class Directives:
    ignored: frozenset[str] = frozenset()
    target: Release | None = None
    remarks: tuple[Remark, ...] = ()  # that list the document as excused, or name a mistake

    @property
    def ignores_all(self) -> bool:
        return self.ignored >= OWN_RULES.keys()

    def applied_to(self, engine: Engine, context: Context = Context()) -> tuple[Engine, Context]:  # noqa: B008
        engine = engine.at(self.target) if self.target else engine
        return engine, replace(context, ignored=context.ignored | self.ignored) if self.ignored else context


_NONE = Directives()


def marker(target: Release) -> str:
    return f"# kubefix: target={target}"


def read_directives(engine: Engine, text: str, comments: Callable[[], Iterable[str]]) -> Directives:
    """`comments` gives those of the document `text`, and is called only if one may be a directive."""
    position = text.find("kubefix:")
    if position < 0:
        return _NONE
    rules = frozenset((*engine.book.rules, *OWN_RULES))

    def mistake(message: str) -> Directives:
        remark = Remark(EXCUSED, Safety.MANUAL, message, "Correct it. The document was left alone.", position)
        return Directives(rules, remarks=(remark,))

    ignores_all, ignored = False, set[str]()
    target: Release | None = None
    for word in _words(comments()):
        name, _, value = word.partition("=")
        if word == "ignore":
            ignores_all = True
        elif name == "ignore":
            ignored |= set(value.split(","))
        elif name == "target" and (release := parse_release(value)):
            target = min(release, target or release)
        else:
            return mistake(f"`kubefix: {word}` is none of ignore, ignore=RULE and target=1.24.")
    for rule in sorted(ignored - rules):
        return mistake(f"`kubefix: ignore={rule}` names no rule.{did_you_mean(rule, sorted(rules))}")
    said = [f"is meant for Kubernetes {target}"] if target else []
    said += [f"ignores {', '.join(sorted(ignored))}"] if ignored else []
    what = "is ignored" if ignores_all else " and ".join(said)
    remarks = (Remark(EXCUSED, Safety.NOTE, f"The document {what}.", position=position),) if what else ()
    return Directives(rules, None, remarks) if ignores_all else Directives(frozenset(ignored), target, remarks)


def _words(comments: Iterable[str]) -> Iterator[str]:
    """A comment may hold several directives, and then any text, such as the reason for them."""
    for match in filter(None, map(_COMMENT.match, comments)):
        first, *rest = re.sub(" ?([=,]) ?", r"\1", " ".join(match[1].split())).split(" ")
        yield first
        yield from takewhile(lambda word: "=" in word and word.startswith(_KEYWORDS), rest)
