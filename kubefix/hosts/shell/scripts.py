"""Converts the manifests in a script, be it a file or a CI step."""

import re
from dataclasses import replace
from functools import partial

from kubefix.engine.engine import Context, Engine
from kubefix.engine.objects import api_of
from kubefix.engine.scope import Role
from kubefix.findings import Remark, Safety
from kubefix.hosts.code.editing import rewrite_code
from kubefix.hosts.code.inline import InlineManifest, find_manifests
from kubefix.hosts.code.variables import changed_variable, fill_in
from kubefix.hosts.embedded.inner import Converted
from kubefix.hosts.embedded.moves import moved_fields, paths_into
from kubefix.plan.search.outline import Sections
from kubefix.plan.search.uses import is_inert
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.code.shell import Shell
from kubefix.syntax.document import ParseError
from kubefix.syntax.text import line_start, next_line
from kubefix.syntax.yaml.scalars import resolve
from kubefix.tree.nodes import Mapping, Scalar
from kubefix.workspace.source import Source

_PATCHES = re.compile(r"(?i)(?<![a-z])patch(?:es)?(?![a-z])")


def convert_script(engine: Engine, source: Source, may_be_sourced: bool = False) -> Converted:
    """A script or a heredoc that does not parse is left to the search."""
    try:
        code = Shell(source.text)
    except ParseError:
        return Converted(source.text, [])
    rewrite = rewrite_code(engine, code, partial(_manifests, engine), lambda _: may_be_sourced, {})
    return Converted(rewrite.text, rewrite.findings(source))


def _manifests(engine: Engine, code: ParsedCode) -> list[InlineManifest]:
    outline = Sections(code.text, "")
    found = (each for each in find_manifests(engine, code)[0] if not is_inert(outline, _first_field(each)))
    for each in find_manifests(engine, code)[0]:
        fill_in(each, partial(_word_in, code, each.span[0]))
    # A heredoc starts at its command, above which a comment may excuse it.
    commands = (replace(each, span=(line_start(code.text, max(0, each.span[0] - 1)), each.span[1])) for each in found)
    return [
        replace(each, blocker=partial(_dependent_command, code.text, each), context=_context(code.text, each))
        for each in commands
    ]


def _context(text: str, manifest: InlineManifest) -> Context:
    """A patch may look whole, and must get no selector and no defaults."""
    start = manifest.span[0]
    while text.endswith("\\\n", 0, start):
        start = line_start(text, start - 1)
    if not _PATCHES.search(text, start, next_line(text, manifest.span[0])):
        return manifest.context
    caveat = Remark("", Safety.UNSAFE, "Its command makes it a patch.", "Check that its target converts too.")
    return Context(Role.PATCH, caveat=caveat)


def _word_in(code: ParsedCode, position: int, expansion: str) -> Scalar | None:
    """Only a number or a short name, which is what a port is."""
    name = re.fullmatch(r"\$(\w+)|\$\{(\w+)\}", expansion)
    constant = code.constant(name[1] or name[2], position) if name else None
    return Scalar(resolve(constant.value)) if constant and re.fullmatch(r"[a-z0-9-]+", constant.value) else None


def _first_field(manifest: InlineManifest) -> int:
    return manifest.document.start + manifest.document.locate(manifest.document.root.start)


def _dependent_command(text: str, manifest: InlineManifest, old: Mapping, new: Mapping) -> str:
    """A request to the old API needs the old object, and a patch or a query the old fields."""
    api_version, gone = api_of(old)[0], moved_fields(old, new)
    if api_version != api_of(new)[0] and f"/apis/{api_version}" in text:
        return "The script also calls the old API by its URL."
    command = text[manifest.span[0] : next_line(text, manifest.span[0])]
    edited = (keys[-1] for keys in gone if re.search(rf"\|.*\b(?:sed|awk|yq|jq)\b.*\b{re.escape(keys[-1])}\b", command))
    path = next(edited, None) or next(paths_into(text, gone), None)
    return f"A command in the script uses `{path}`, which moves." if path else changed_variable(old, new)
