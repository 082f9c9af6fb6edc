"""Decides whether an object in a named template may convert, by what its callers do with it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.document import DocumentPlan
from kubefix.hosts.helm.layout import HOLDS_DATA
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Does
from kubefix.syntax.template.origins import Code, origins
from kubefix.syntax.template.structure import Template

_PRINTS = re.compile(r'(?:include|template)\s+"([^"]+)"\s*([^|]*?)(?:\s*\|\s*(?:trim|n?indent 0))*')
_COMPUTED_NAME = re.compile(r"\binclude\s+(?!\"|\(print \$?\.Template)")
_UNUSED = re.compile(r"^/\*|\| *sha\d+sum\b")  # a comment, or a checksum
_NO_FIELDS = re.compile(r"(?s)\{\{.*?\}\}|#[^\n]*|---|\s")


def check_callers(chart: Chart, name: str, plan: DocumentPlan) -> None:
    """A caller that adds or merges fields would write them for the old API."""
    if not plan.remarks:
        return
    text, calls = plan.branches.mask.text, list(_calls(chart, name, ()))
    is_data = [context is None and bool(HOLDS_DATA.search(_document(code).text)) for code, context in calls]
    if calls and all(is_data):
        plan.withhold("")
        plan.remarks.clear()
    if not plan.is_fixed:
        return
    rules = (plan.branches.engine.book.rules.get(remark.rule) for remark in plan.remarks if remark.fixed)
    moves_fields = any(rule and rule.steps for rule in rules)
    merging = next((code for code, context in calls if context is None), None)
    if merging and (moves_fields or any(is_data)):
        line = merging.template.text.count("\n", 0, merging.start) + 1
        place = f"{merging.template.path.name}:{line}"
        plan.withhold(f"It stands in a named template, whose output is changed or added to at {place}.")
    elif any(edit.end > text.rfind("\n") + 1 and "\n" in edit.text for edit in plan.edits):
        plan.withhold("It stands in a named template that ends within its last line.")
    elif any(".Capabilities" in edit.text for edit in plan.edits) and any(c not in (".", "$") for _, c in calls):
        plan.withhold("It stands in a named template that is not given the chart's `.Capabilities`.")
    elif moves_fields and (chart.about.get("type") == "library" or (not calls and _computes_names(chart))):
        cause = "It stands in a named template, and kubefix cannot see all that include it."
        plan.make_unsafe(cause, "Check that none adds fields of the old API to it.")


def is_included(chart: Chart, name: str) -> bool:
    """Whether a file that Helm renders draws on a named template."""
    rendered = (each for each in _templates(chart, '"') if not each.path.name.startswith("_"))
    definitions = chart.outermost.definitions
    code = (code for each in rendered for code in origins(Code(each, 0, len(each.text)), definitions))
    return any(f'"{name}"' in each.text for each in code)


def _calls(chart: Chart, name: str, inner: tuple[str, ...]) -> Iterator[tuple[Code, str | None]]:
    """Each use of a named template, with the context that it gets. None unless it prints a whole document."""
    for template in _templates(chart, f'"{name}"'):
        for action in template.actions:
            if f'"{name}"' not in action.code or action.word == "define" or _UNUSED.search(action.code):
                continue
            call, scope = _PRINTS.fullmatch(action.code), template.scope_at(action.start)
            code = Code(template, action.start, action.end)
            if not call or call[1] != name or action.does is not Does.OUTPUT or not _is_alone(chart, code):
                yield code, None
                continue
            yield code, "" if call[2] == "." and re.search(r"\[(with|range) ", scope) else call[2]
            for outer, block in template.definitions.items():
                if block.start < action.start < block.end and outer not in (name, *inner):
                    yield from _calls(chart, outer, (name, *inner))


def _document(call: Code) -> Code:
    """The one around a call, within its file or named template."""
    template, text = call.template, call.template.text
    outer = next((block for block, _ in template.around(call.start) if block.word == "define"), None)
    first, last = (outer.start, outer.end) if outer else (0, len(text))
    end = text.find("\n---", call.end, last)
    return Code(template, max(first, text.rfind("\n---", first, call.start)), end if end >= 0 else last)


def _is_alone(chart: Chart, call: Code) -> bool:
    """Whether the document around a call has no fields of its own, and prints nothing but whole objects."""
    document = _document(call)
    actions = call.template.actions_in(document.start, document.end)
    others = (a.code for a in actions if a.does is Does.OUTPUT and a.start != call.start and "---" not in a.code)
    names = (match[1] if match else None for match in map(_PRINTS.fullmatch, others))
    return not _NO_FIELDS.sub("", document.text) and all(_prints_objects(chart, name) for name in names)


def _prints_objects(chart: Chart, name: str | None) -> bool:
    found = chart.definitions.get(name or "")
    return found is not None and "\nkind:" in found[0].text[found[1].start : found[1].end]


def _computes_names(chart: Chart) -> bool:
    return any(_COMPUTED_NAME.search(template.text) for template in _templates(chart, "include"))


def _templates(chart: Chart, word: str) -> Iterator[Template]:
    chart = chart.outermost
    for path in chart.template_files:
        with suppress(ParseError):
            yield from [chart.template(path)] if word in chart.text(path) else []
