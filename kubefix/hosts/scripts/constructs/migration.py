"""Moves each class to its successor, with its arguments.

Both libraries keep the resource's identity by themselves. Pulumi's classes declare the other versions of their kind
as aliases, and cdk8s names an object after its path of construct IDs.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.routes import Route
from kubefix.engine.scope import Role
from kubefix.findings import TYPED_CLASS, Remark, Safety
from kubefix.hosts.code.guesses import Texts, add_guesses
from kubefix.hosts.code.inline import directives_above
from kubefix.hosts.code.loaders import field_paths, pulumi_replacement
from kubefix.hosts.code.tables import table
from kubefix.hosts.scripts.classes import PULUMI, TypedClass, class_remark, successor
from kubefix.hosts.scripts.constructs import names, ports
from kubefix.hosts.scripts.constructs.arguments import UNREAD, Arguments, CallStyle, unread
from kubefix.plan.causes import with_cause
from kubefix.plan.directives import read_directives
from kubefix.syntax.braces import Span
from kubefix.syntax.code.names import snake_case
from kubefix.syntax.code.parsed import OBJECT_KEYS, ParsedCode
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, apply_edits, line_start, newline_of
from kubefix.tree.nodes import SPREAD, Entry, Mapping, Node, Scalar


class ClassCall(NamedTuple):
    typed: TypedClass
    spans: list[Span]  # of its name and its literals
    remarks: list[Remark]
    left: Remark | None  # the finding if it stays
    destination: str = ""  # if it moves
    edits: tuple[Edit, ...] = ()
    renames: tuple[Edit, ...] = ()
    parts: frozenset[int] = frozenset()  # where the object's mappings start

    def withheld(self, cause: object) -> ClassCall:
        remarks = [with_cause(self.left, f"kubefix cannot convert it: {cause}.")] if self.left else []
        return self._replace(remarks=remarks, destination="", edits=(), renames=())


def migrate_classes(
    engine: Engine,
    code: ParsedCode,
    classes: list[TypedClass],
    is_python: bool,
    has_binding: Callable[[str], bool],
    texts: Texts,
) -> tuple[list[ClassCall], str]:
    """Each call, and the new text. `has_binding` tells whether cdk8s has imported a class."""
    calls = [
        _call(engine, code, each, CallStyle(each.library == PULUMI, is_python), has_binding, texts) for each in classes
    ]
    own = [set(names.names_in(code, call.typed, call.spans)) for call in calls]
    in_calls = {span for spans in own for span in spans}
    kinds = {(each.library, each.api): each for each in classes}
    shared = {key: names.shared_names(engine, code, each, in_calls) for key, each in kinds.items()}
    needs = [spans | shared[each.library, each.api] for spans, each in zip(own, classes, strict=True)]
    earlier = None
    while calls != earlier:  # one that stays holds back those that share an import or a type with it
        wanted = {(span, call.destination) for call, spans in zip(calls, needs, strict=True) for span in spans}
        disputed = {span for span, count in Counter(span for span, _ in wanted).items() if count > 1}
        earlier, calls = calls, [_named(code, *pair, disputed) for pair in zip(calls, needs, strict=True)]
    edits = {edit._replace(text=names.renamed(c.typed, c.destination, edit.text)) for c in calls for edit in c.edits}
    for call in calls:
        edits |= {name for name in call.renames if not any(e.start <= name.start < e.end for e in call.edits)}
    return calls, _with_imports(code.text, apply_edits(code.text, edits), is_python) if edits else code.text


def _named(code: ParsedCode, call: ClassCall, spans: set[Span], disputed: set[Span]) -> ClassCall:
    if not call.destination:
        return call
    if spans & disputed:
        return call.withheld("it shares an import or a type with a class that does not move with it")
    try:
        return call._replace(
            renames=tuple(names.name_edit(code, call.typed, call.destination, s) for s in sorted(spans))
        )
    except Unwritable as error:
        return call.withheld(error)


def _with_imports(old: str, text: str, is_python: bool) -> str:
    if (
        re.search(r"\bpulumi\.[oO]utput", text)
        and not re.search(r"\bpulumi\.[oO]utput", old)
        and not ports.pulumi_name(old)
    ):
        first = re.search(r"(?m)^(?:import\b|from (?!__future__)|.*\brequire\()", text)
        line = 'const pulumi = require("@pulumi/pulumi");' if first and first[0].endswith("(") else ""
        line = "import pulumi" if is_python else line or 'import * as pulumi from "@pulumi/pulumi";'
        start = line_start(text, first.start()) if first else 0
        text = text[:start] + line + newline_of(text) + text[start:]
    return names.with_tidy_imports(text)


def _call(
    engine: Engine,
    code: ParsedCode,
    typed: TypedClass,
    style: CallStyle,
    has_binding: Callable[[str], bool],
    texts: Texts,
) -> ClassCall:
    written = _written(code, typed, style)
    arguments = Arguments(code, written, style) if written else None
    spans = [typed.span, *(arguments.spans if arguments else map(code.span, code.arguments(typed.span[1]) or ()))]
    inside = [code.text[start:end] for start, end in code.comments if written and written.start <= start < written.end]
    comments = directives_above(code, typed.span[0]) + inside
    directives = read_directives(engine, "".join(comments), lambda: comments)
    engine, context = directives.applied_to(
        engine, Context(Role.PATCH if typed.name.endswith("Patch") else Role.OBJECT)
    )
    listed = [replace(remark, position=typed.span[0]) for remark in directives.remarks]
    route, left = engine.router.route(typed.api.api_version, typed.api.kind), class_remark(typed, engine)
    call = ClassCall(typed, spans, listed, None, parts=frozenset(arguments.parts if arguments and route else ()))
    if not (route and left and engine.router.is_on(TYPED_CLASS)) or context.ignored & {TYPED_CLASS, route.remark.rule}:
        return call
    call = call._replace(remarks=[*listed, left], left=left)
    if not route.destination or re.search(r"List(?:V\d\w+)?$", typed.name):
        return call
    if code.text.startswith(".get(", typed.span[1]):  # it only reads an object
        return call._replace(remarks=[*listed, _fix(typed, route, route.remark)], destination=route.destination)
    if arguments is None:
        return call.withheld("its arguments are not written out")
    add_guesses(arguments.root, texts)
    try:
        migration, edits = _migrated(
            engine, arguments, typed, replace(context, caveat=_unbound(typed, route, has_binding))
        )
    except Unwritable as error:
        return call.withheld(error)
    headline, *notes = (replace(remark, position=typed.span[0]) for remark in migration.remarks)
    if headline.safety is Safety.MANUAL:
        cause = headline.message.removeprefix(route.remark.message).strip()
        return call._replace(
            remarks=[*listed, with_cause(left, cause, next_step=f"{left.next_step} {headline.next_step}")]
        )
    remarks = [*listed, _fix(typed, route, headline) if headline.safety is Safety.SAFE else headline, *notes]
    return call._replace(remarks=remarks, destination=route.destination * headline.fixed, edits=tuple(edits))


def _fix(typed: TypedClass, route: Route, headline: Remark) -> Remark:
    """An unsafe fix keeps the ID of its rule, by which the user accepts it."""
    remark = with_cause(headline, f"{typed.name} becomes {successor(typed, route)}.")
    step = "Use a version of the Kubernetes package that has this class. It keeps the resource through an alias."
    subject = remark.subject or typed.api.kind
    step = step * (typed.library == PULUMI)
    return replace(remark, rule=TYPED_CLASS, fixed=True, position=typed.span[0], subject=subject, next_step=step)


def _written(code: ParsedCode, typed: TypedClass, style: CallStyle) -> Node | None:
    """The argument that holds the object's fields. In Python, the call with its keywords."""
    is_static = code.text.startswith(".manifest", typed.span[1])
    end = typed.span[1] + len(".manifest") * is_static
    before, given = 0 if is_static else 1 if style.is_pulumi else 2, code.arguments(end)
    if given is None or code.text.startswith(".get", end):
        return None
    if not style.is_python:
        is_other_library = before and given and code.fields(given[0]) is not None
        return code.read(given[before]) if len(given) > before and not is_other_library else None
    call = code.read(
        next(
            raw
            for (_, last), raw in code.mappings.items()
            if last > end and code.span(getattr(raw, "func", raw))[1] == end
        )
    )
    return call if len(given) <= before and isinstance(call, Mapping) and not call.entry("args") else None


def _migrated(
    engine: Engine, arguments: Arguments, typed: TypedClass, context: Context
) -> tuple[Migration, list[Edit]]:
    """The class sets the apiVersion and the kind, whatever its arguments say."""
    root = arguments.root
    fields = root if isinstance(root, Mapping) else Mapping([Entry(SPREAD, root)])
    old = fields.with_field("apiVersion", Scalar(typed.api.api_version)).with_field("kind", Scalar(typed.api.kind))
    migration, row = engine.migrate(old, context), table("same-fields").get(f"{typed.api.api_version} {typed.api.kind}")
    while row and migration.doubt:  # the new class takes these fields as they are
        known = unread(old, migration.doubt.node, row["fields"].split())
        if known is old or not isinstance(known, Mapping):
            break
        if row["check"]:
            check = Remark("", Safety.UNSAFE, "An expression gives a part of it.", row["check"])
            context = replace(context, caveat=_joined(context.caveat, check))
        old, migration = known, engine.migrate(known, context)
    replacement = pulumi_replacement(old, migration.node) if typed.library == PULUMI else None
    if migration.node is not old and (caveat := replacement or next(_reads(arguments, old, migration.node), None)):
        migration = engine.migrate(old, replace(context, caveat=_joined(context.caveat, caveat)))
    if migration.node is old:
        return migration, []
    new = migration.node.without(*(key for key in OBJECT_KEYS if not fields.entry(key)))
    new = new.with_field("kind", kind) if (kind := fields.get("kind")) else new
    if fields is not root and [getattr(e.value, "sample", e) for e in new.entries] not in ([None], [UNREAD]):
        raise Unwritable("its arguments are not written out")
    return migration, arguments.edits(new) if fields is root else []


def _joined(one: Remark | None, other: Remark) -> Remark:
    if one is None or other.message in one.message:
        return one or other
    return with_cause(one, other.message, next_step=f"{one.next_step} {other.next_step}")


def _reads(arguments: Arguments, old: Mapping, new: Mapping) -> Iterator[Remark]:
    """For other code that names a field which moves, as an output or a JSON patch may."""
    text = arguments.code.text
    for *_, parent, key in (path for path in sorted(set(field_paths(old)) - set(field_paths(new))) if len(path) > 1):
        step = rf"\b(?:{parent}|{snake_case(parent)})(?:\[\w*\]|/\d+)?[?!]?[./](?:{key}|{snake_case(key)})\b"
        for start in _places(step, text):
            if not arguments.code.is_comment(start) and not any(a <= start < b for a, b in arguments.spans):
                line = text.count("\n", 0, start) + 1
                yield Remark("", Safety.UNSAFE, f"Line {line} names a field that moves.", "Change that code with it.")


@lru_cache(maxsize=64)
def _places(pattern: str, text: str) -> list[int]:
    return [found.start() for found in re.finditer(pattern, text)]


def _unbound(typed: TypedClass, route: Route, has_binding: Callable[[str], bool]) -> Remark | None:
    if typed.library == PULUMI or has_binding(name := successor(typed, route)):
        return None
    message = f"{typed.name} becomes {name}, which kubefix does not find in imports/k8s."
    return Remark("", Safety.UNSAFE, message, "Run `cdk8s import k8s@VERSION` for your cluster, then `cdk8s synth`.")
