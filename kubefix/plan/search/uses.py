"""Tells which mentions of an API are uses, and of which kinds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from kubefix.catalog.apis import KUBERNETES, Api
from kubefix.plan.search.forms import TextMatch, knowledge
from kubefix.plan.search.outline import Section, Sections
from kubefix.syntax.text import line_start, next_line

_NEAR = 200
_MOST_COLUMNS = 12
_KIND = re.compile(r"""(?i:kind|resource|plural)\\*["']?\]?\s*(?::=|=>|[:=(,])\s*\\*["']?(\w+)""")
_BRANCH = re.compile(r"\b(?:else|elif|elsif|end|endif|fi)\b")
_HUNK = re.compile(r"(?m)^@@ -.*(?:\n(?:[-+ \\].*|\r?$))*+")
_NOT_ADDED = re.compile(r"(?m)^[^+\n]")
_OPENS_STRUCTURE = re.compile(r"[:={][ \t]*(?:#.*)?\s*\Z")


class Use(NamedTuple):
    start: int
    apis: tuple[Api, ...]  # one, or all of a version if the kind is not told
    is_client: bool
    block: Section
    span: tuple[int, int]  # in which a finding is about it: its object, or else its line

    @property
    def api_version(self) -> str:
        return self.apis[0].api_version


def find_uses(outline: Sections, mentions: list[TextMatch]) -> Iterator[Use]:
    @cache
    def words_after(qualifier: str) -> set[str]:
        return set(re.findall(rf"\b{re.escape(qualifier)}\.(\w+)", outline.text))

    @cache
    def is_called(kind: str) -> bool:
        """As in `listNamespacedCronJob` and `list_namespaced_cron_job`."""
        name = re.sub(r"\B(?=[A-Z])", "_?", kind)
        return (
            re.search(rf"(?i)\.(?:create|list|read|patch|replace|delete)_?(?:namespaced_?)?{name}", outline.text)
            is not None
        )

    hunks = _HUNK.finditer(outline.text) if re.search(r"(?m)^\+\+\+ ", outline.text) else ()
    not_added = {line.start() for hunk in hunks for line in _NOT_ADDED.finditer(outline.text, *hunk.span())}
    for mention in mentions:
        block, key = outline.at(mention.start)
        if mention.role == "none" or (mention.role == "entry" and not re.search("(?i)api_?version", block.key)):
            continue
        line = line_start(outline.text, mention.start), next_line(outline.text, mention.start)
        span = (block.start, block.end) if key.lower() in ("apiversion", "api_version") else line
        if is_inert(outline, mention.start) or line[0] in not_added:
            continue
        apis, kind = mention.apis, mention.kind
        if mention.role == "client":
            names = [kind] if _of_kind(apis, kind, prefix=True) else sorted(words_after(mention.qualifier))
            named = [api for name in names for api in _of_kind(apis, name, prefix=True)]
            named = named or [api for api in apis if not kind and is_called(api.kind)]
        else:
            kind = kind or (_kind_near(outline.text, mention, block) if mention.role == "value" else "")
            named = _of_kind(apis, kind) if kind else _in_keys(apis, key, block.key)
            if kind and not named and (apis[0].project != KUBERNETES or (mention.role == "name" and kind[0].isupper())):
                continue  # the tables lack that kind
        groups: list[tuple[Api, ...]] = [(api,) for api in dict.fromkeys(named)]
        for each in groups or [tuple(apis)]:
            yield Use(mention.start, each, mention.role == "client", block, span)


def is_expectation(key: str) -> bool:
    return re.fullmatch(knowledge()["expectations"], key) is not None


def is_table_row(keys: Collection[str]) -> bool:
    return not {"metadata", "spec"}.intersection(keys) and any(re.fullmatch(knowledge()["columns"], k) for k in keys)


def is_inert(outline: Sections, position: int) -> bool:
    """Whether this is a comment, a record or data."""
    text, known = outline.text, knowledge()
    block, key = outline.at(position)
    lead = text[max(0, position - _NEAR) : position].rpartition("\n")[2]
    if outline.is_comment(position) or re.search(known["seeks"], lead):
        return True
    if len(block.fields) <= _MOST_COLUMNS and is_table_row(block.fields):
        return True
    if key == "apiVersion" and _is_overridden(outline, position, block):
        return True
    is_text = True
    for each in block.chain():
        is_record = key in known["records"] or (key in known["texts"] and (is_text or "kind" in each.fields))
        # In code such a word is a variable's name as often as a field's.
        if is_record and ("." in key or any("kind" in b.fields for b in each.chain()) or each.parent):
            return True
        head = text[max(each.head[0], each.head[1] - _NEAR) : each.head[1]]
        if is_expectation(key) or re.match(known["data-lines"], head):
            return True
        holder = each.fields.get("kind") or head
        if key in known["data"] and re.search(known["data-holders"], holder):
            return True
        key, is_text = each.key, not _OPENS_STRUCTURE.search(head)
    return False


def _is_overridden(outline: Sections, position: int, block: Section) -> bool:
    """Of duplicate keys the last counts, unless they are the branches of a template or belong to two objects."""
    last = block.last.get("apiVersion", 0)
    is_one_object = block.last.get("kind") == block.first.get("kind") and "kind" in block.first
    return last > position and is_one_object and not _BRANCH.search(outline.text, position, last)


def _kind_near(text: str, mention: TextMatch, block: Section) -> str:
    """The `kind` beside it, or else the nearest that the version has. In a string, a line holds a whole object."""
    start = max(0, mention.start - _NEAR)
    near = sorted(_KIND.finditer(text, start, mention.start + _NEAR), key=lambda kind: abs(kind.end() - mention.start))
    fitting = (kind[1] for kind in near if _of_kind(mention.apis, kind[1]) and block.start <= kind.start() < block.end)
    beside = block.fields.get("kind", "")
    is_in_string = "\\" in text[max(0, mention.start - 3) : mention.start + len(mention.apis[0].api_version) + 1]
    return beside if beside[:1].isupper() and not is_in_string else next(fitting, "")


def _in_keys(apis: list[Api], *keys: str) -> list[Api]:
    """The API of a setting such as `ingress.apiVersion`."""
    words = re.sub(r"[\W_]", "", "".join(keys)).lower()
    return sorted((api for api in apis if api.kind.lower() in words), key=lambda api: len(api.kind))[-1:]


def _of_kind(apis: list[Api], name: str, prefix: bool = False) -> list[Api]:
    """The API that a kind, a resource or a list is of. With `prefix` also a type, such as `IngressBackend`."""
    name = name.lower()
    for api in sorted(apis, key=lambda api: -len(api.kind)):
        kind = api.kind.lower()
        if name in (kind, f"{kind}s", f"{kind}es", f"{kind[:-1]}ies", f"{kind}list") or (
            prefix and name.startswith(kind)
        ):
            return [api]
    return []
