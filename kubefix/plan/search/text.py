"""The findings for one file's text, less what its host has fixed, reported or excused."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from kubefix.catalog.apis import LATEST, Api
from kubefix.engine.engine import Engine
from kubefix.findings import EXCUSED, IN_TEXT, OVERLAYS, PYTHON_CLIENT, TYPED_CLASS, UNREADABLE, Finding, Remark, Safety
from kubefix.plan.directives import read_directives
from kubefix.plan.search.bindings import is_binding
from kubefix.plan.search.forms import index_of, knowledge
from kubefix.plan.search.outline import Section, Sections
from kubefix.plan.search.uses import Use, find_uses
from kubefix.syntax.text import line_starts
from kubefix.workspace.source import Source

_HEAD = 2000  # characters in which bindings say what they are
_API_VERSION = re.compile(r"[\w.-]+/v\d\w*")
_SCRIPT = re.compile(r"\.(?:py|[cm]?[jt]sx?)\Z")
_CLASS_RULES = (TYPED_CLASS, PYTHON_CLIENT)
_UP_TO_CODE = re.compile(r".*(?:\n[ \t]*(?:#|//).*)*\n?")


def search(
    engine: Engine, source: Source, known: Sequence[Finding] = (), after: str | None = None, held: Collection[str] = ()
) -> list[Finding]:
    """`known` is what a host has found in the file, and `after` its text once that host's fixes are made.

    `held` has the kinds that are left in the file's Kustomize tree. Their patches wait with them.
    """
    if not engine.router.is_on(IN_TEXT) or any(finding.rule == UNREADABLE for finding in known):
        return []
    if known and after is None and _is_all_reported(engine, source, known):
        return []
    outline, left = _uses(engine, source.path.name, source.text if after is None else after)
    if outline is None or is_binding(source) or re.search(knowledge()["bindings"], source.text[:_HEAD]):
        return []
    uses = left
    if after is not None:
        outline, uses = _uses(engine, source.path.name, source.text)
    if outline is None:
        return []
    starts = line_starts(source.text)
    said = sorted(((starts[min(f.line, len(starts)) - 1] + f.column - 1, f) for f in known), key=lambda pair: pair[0])
    uses, reported = _unreported(uses, said, starts, held)
    if after is not None:
        uses = _surviving(uses, Counter(use.apis for use in left) - reported, source.text, after)
    directives = _directives(outline, is_yaml=re.search(r"\.ya?ml\b", source.path.name) is not None)
    is_listed = any(finding.rule == EXCUSED for finding in known)
    remarks = (remark for use in _once(uses) for remark in _excusable(engine, outline, use, directives))
    return [source.finding(each) for each in dict.fromkeys(remarks) if not (is_listed and each.rule == EXCUSED)]


def _is_all_reported(engine: Engine, source: Source, known: Sequence[Finding]) -> bool:
    """The usual case for a manifest that is left, which spares reading its structure."""
    lines = {finding.line for finding in known if finding.is_left and finding.column == 1}
    starts = (each.start for each in index_of(engine.book).mentions(source.text))
    return all(source.line_of(at) in lines and source.text.endswith("apiVersion: ", 0, at) for at in starts)


def _uses(engine: Engine, name: str, text: str) -> tuple[Sections | None, list[Use]]:
    mentions = index_of(engine.book).mentions(text)
    mentions = [each for each in mentions if any(engine.router.route(a.api_version, a.kind) for a in each.apis)]
    if not mentions:
        return None, []
    outline = Sections(text, name)
    found = [use for use in find_uses(outline, mentions) if _remark(engine, use)]
    if _SCRIPT.search(name):
        # Their host tells by the import whether a model such as V1beta1Ingress is Kubernetes' own.
        is_on = all(map(engine.router.is_on, _CLASS_RULES))
        classes = (use for use in found if use.is_client and (not is_on or text[use.start] == "V"))
        lines = {text.rfind("\n", 0, use.start) for use in classes}
        found = [use for use in found if text.rfind("\n", 0, use.start) not in lines]
    return outline if found else None, found


def _once(uses: list[Use]) -> Iterator[Use]:
    """A program is bound to an API once for each kind, and to a whole version only where no kind is told."""
    told = {use.api_version for use in uses if use.is_client and len(use.apis) == 1}
    bound = set()
    for use in sorted(uses, key=lambda use: use.start):
        if not use.is_client or (use.apis not in bound and (len(use.apis) == 1 or use.api_version not in told)):
            yield use
        if use.is_client:
            bound.add(use.apis)


def _unreported(
    uses: list[Use], said: list[tuple[int, Finding]], starts: list[int], waiting: Collection[str]
) -> tuple[list[Use], Counter[tuple[Api, ...]]]:
    """The uses that no finding is about, and a count of those that one is about and leaves."""
    places: dict[tuple[str, bool], list[int]] = defaultdict(list)  # by what findings name, and whether they are fixed
    for position, finding in said:
        names = _API_VERSION.findall(finding.message)
        if finding.is_left or finding.once:
            names += [finding.subject.partition("/")[0], finding.rule]
        for name in names:
            places[name, finding.fixed].append(position)

    lines = {finding.line for _, finding in said if finding.is_left and finding.rule in (OVERLAYS, TYPED_CLASS)}

    def is_named(use: Use, fixed: bool) -> bool:
        block, names = use.block, (use.api_version, use.apis[0].kind)
        is_document = not block.parent and use.span == (block.start, block.end)
        if not fixed and (bisect_right(starts, use.start) in lines or (is_document and names[1] in waiting)):
            return True
        if use.is_client:
            return not fixed and any(places[name, fixed] for name in (*names, PYTHON_CLIENT))
        found = (places[name, fixed] for name in names)
        return any(bisect_left(each, use.span[0]) < bisect_left(each, use.span[1]) for each in found)

    held = {use.block for use in uses if use.span == (use.block.start, use.block.end) and is_named(use, fixed=False)}
    rest, reported = [], Counter[tuple[Api, ...]]()
    for use in uses:
        # A reference is a part of the object that holds it.
        is_part = "metadata" not in use.block.fields and not held.isdisjoint(use.block.chain())
        if is_part or is_named(use, fixed=False):
            reported[use.apis] += 1
        elif not is_named(use, fixed=True):
            rest.append(use)
    return rest, reported


def _surviving(uses: list[Use], count: Counter[tuple[Api, ...]], before: str, after: str) -> list[Use]:
    """As many uses of each API as the new text has, and first those whose surroundings it still holds."""
    kept = []
    for use in sorted(
        uses, key=lambda use: count[use.apis] and before[max(0, use.start - 40) : use.start + 60] not in after
    ):
        count[use.apis] -= 1
        if count[use.apis] >= 0:
            kept.append(use)
    return kept


def _directives(outline: Sections, is_yaml: bool) -> dict[Section | int, list[int]]:
    """Where `kubefix:` comments stand, by the object, the YAML document or the start of the line that each is for."""
    text = outline.text
    found: dict[Section | int, list[int]] = defaultdict(list)
    for match in re.finditer("kubefix:", text):
        if not outline.is_comment(at := match.start()):
            continue
        line = text.rfind("\n", 0, at) + 1
        below = _UP_TO_CODE.match(text, at)
        if below and not re.search(r"\w", re.sub(r"(?i)\brem\b", "", text[line:at])):
            line = below.end()
        found[line].append(at)
        chain = list(outline.at(line)[0].chain())
        found[
            chain[-1]
            if is_yaml
            else next((b for b in chain if "apiversion" in b.fields), chain[0].head[0] - len(text) - 1)
        ].append(at)
        if is_yaml and not chain[-1].fields:  # a document of comments speaks for the next
            found[outline.at(chain[-1].end)[0]].append(at)
    return found


def _excusable(engine: Engine, outline: Sections, use: Use, found: dict[Section | int, list[int]]) -> Iterator[Remark]:
    text, chain = outline.text, list(use.block.chain())
    lines = [text.rfind("\n", 0, use.start) + 1, *(b.head[0] for b in chain if b.head[1])] if found else []
    keys: list[Section | int] = [*lines, *chain]
    places = sorted({at for key in keys for at in found.get(key, ())})
    comments = ["# " + re.split(r"\n|-->|\*/|-?#\}|%>", text[at : at + 500])[0] for at in places]
    directives = read_directives(engine, "".join(comments), lambda: comments)
    yield from (replace(each, position=places[0]) for each in directives.remarks)
    engine, context = directives.applied_to(engine)
    remark = _remark(engine, use)
    if remark and context.ignored.isdisjoint((IN_TEXT, remark.rule, *_CLASS_RULES * use.is_client)):
        yield replace(remark, rule=IN_TEXT)


def _remark(engine: Engine, use: Use) -> Remark | None:
    """It still has the id of the rule that converts such objects. With no kind, every kind must be outdated."""
    releases = engine.catalog.targets
    apis = [api for api in use.apis if not api.introduced or api.introduced <= releases.get(api.project, LATEST)]
    routes = [engine.router.route(api.api_version, api.kind) for api in sorted(apis, key=lambda a: a.removed or LATEST)]
    if not routes or not (route := routes[-1]) or None in routes:
        return None
    remark = replace(route.remark, position=use.start, subject=apis[0].kind if len(apis) == 1 else "", needs="")
    if remark.safety is Safety.NOTE:
        return None
    successors = sorted({each.destination for each in routes if each and each.destination})
    step = remark.next_step
    if len(successors) > 1 or (successors and not route.destination):
        step = f"Change it by hand. By kind, the successor is {' or '.join(successors)}."
        remark = replace(remark, message=re.sub(r"; .* replaces it", "", remark.message))
    elif successors:
        step = f"Change it to {route.destination} by hand."
        if len(apis) == 1 and route.rule and route.rule.steps:
            step += f" For the fields that differ, see `kubefix rules show {route.rule.id}`."
    return replace(remark, safety=Safety.MANUAL, next_step=step)
