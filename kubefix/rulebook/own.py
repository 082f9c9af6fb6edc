"""Reads a team's own rule files, and refuses a faulty one with its line and a suggestion."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kubefix.catalog.apis import KUBERNETES
from kubefix.catalog.known import BUNDLED
from kubefix.errors import UsageError, did_you_mean
from kubefix.findings import OWN_RULES
from kubefix.rulebook.faults import Fault, schema_faults
from kubefix.rulebook.model import ANY_KIND, Rulebook
from kubefix.rulebook.steps import MODIFIERS, as_tuple
from kubefix.syntax.document import ParseError
from kubefix.syntax.encoding import decode
from kubefix.syntax.yaml.document import YamlDocument, read_yaml
from kubefix.tree.nodes import Collection, Node, plain
from kubefix.tree.paths import first

FORMAT = 1
# Checking takes about a second for this many values, and its recursion ends a little past this depth.
MAX_VALUES, MAX_DEPTH = 50_000, 40
_PUBLIC_STEPS = ("extend-grants",)
Keys = tuple[str | int, ...]


def rule_files(folder: Path) -> list[Path]:
    """Hidden files and folders are passed over."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in (".yaml", ".yml") and not path.is_dir())
    return sorted(path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))


def read_own_files(folders: Iterable[Path], bundled: Rulebook) -> Iterator[tuple[Path, dict[str, Any]]]:
    owners: dict[Any, str] = dict.fromkeys((*bundled.rules, *OWN_RULES, "default"), "kubefix itself")
    owners |= {(api.api_version, api.kind): f"the pack {api.project}" for api in bundled.apis}
    seen: set[Path] = set()
    for folder in folders:
        paths = rule_files(folder)
        if not paths:
            raise UsageError(f"{folder} holds no rule file. Their names end in .yaml or .yml.")
        for path in paths:
            if path.resolve() not in seen and not path.resolve().is_relative_to(BUNDLED.resolve()):
                seen.add(path.resolve())
                yield from ((path, data) for data in _checked(path, owners))


def _checked(path: Path, owners: dict[Any, str]) -> Iterator[dict[str, Any]]:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}.") from None

    def refusal(position: int, message: str) -> UsageError:
        line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
        return UsageError(f"{path}:{line}:{column}: {message}")

    try:
        documents = [document for document in read_yaml(text) if not document.is_empty]
    except ParseError as error:
        hint = " Inside braces or brackets, a path with [] needs quotes." if "flow" in str(error) else ""
        raise refusal(error.position, f"This is not valid YAML: {error}.{hint}") from None
    for document in documents:
        if fault := _spelling_fault(document):
            raise refusal(document.start + fault[0], fault[1])
        data = plain(document.root)
        faults = _format_faults(data) or list(schema_faults(data)) or list(_file_faults(data, path, owners))
        if faults:
            position, message = min((_position(document.root, fault.keys), fault.message) for fault in faults)
            more = f" The file has {len(faults)} faults; this is the first." if len(faults) > 1 else ""
            raise refusal(document.start + position, message + more)
        yield data


def _position(node: Node, keys: Keys) -> int:
    entries = (first(node, keys[:length], lenient=True) for length in range(len(keys), -1, -1))
    return max(0, next(entry for entry in entries if entry).start)


def _spelling_fault(document: YamlDocument) -> tuple[int, str] | None:
    """What plain data no longer shows."""
    for entries in document.parsed.as_written.values():
        for index, entry in enumerate(entries):
            if any(entry.key == earlier.key for earlier in entries[:index]):
                return entry.start, f"The key {entry.key!r} stands twice. Start each step or rule with a dash."
    level, count = [document.root], 0
    for _ in range(MAX_DEPTH):
        level = [entry.value for node in level if isinstance(node, Collection) for entry in node.entries]
        count += len(level)
    if level or count > MAX_VALUES:
        return 0, f"A rule file may hold {MAX_VALUES:,} values, nested {MAX_DEPTH} deep. Split this one."
    return None


def _format_faults(data: Any) -> list[Fault]:
    written = data.get("format") if isinstance(data, dict) else None
    if written is None:
        return [Fault((), f"A rule file starts with `format: {FORMAT}`. Keep other YAML files out of this folder.")]
    if type(written) is int and written > FORMAT:
        return [Fault(("format",), f"This kubefix reads format {FORMAT}, and the file has {written}. Upgrade kubefix.")]
    return []


def _file_faults(data: dict[str, Any], path: Path, owners: dict[Any, str]) -> Iterator[Fault]:
    """What the schema cannot say. `owners` gains the ids and the APIs of this file."""
    if data.get("project", path.stem.lower()) == KUBERNETES:
        yield Fault(("project",), f"The pack {KUBERNETES} is kubefix's own. Choose another `project`.")
    if "newest" in data:
        yield Fault(("newest",), "`newest` is for bundled rules only. Remove it.")
    for index, row in enumerate(data.get("apis", ())):
        for name in ((api, kind) for api in as_tuple(row["api"]) for kind in as_tuple(row["kinds"])):
            if name in owners:
                yield Fault(("apis", index), f"{' '.join(name)} has a row in {owners[name]} already. Keep one.")
            owners[name] = str(path)
    for index, rule in enumerate(data.get("rules", ())):
        if rule["id"] in owners:
            yield Fault(("rules", index, "id"), f"{owners[rule['id']]} uses the id {rule['id']!r}. Choose another.")
        owners[rule["id"]] = str(path)
        yield from _rule_faults(rule, ("rules", index))
        yield from _step_faults(rule, ("rules", index), rule)


def _rule_faults(rule: dict[str, Any], keys: Keys) -> Iterator[Fault]:
    sources, destinations = as_tuple(rule.get("from")), as_tuple(rule.get("to"))
    if "set-aside-for" in rule:
        yield Fault((*keys, "set-aside-for"), "`set-aside-for` is for bundled rules only. Remove it.")
    if not sources and not rule.get("steps"):
        yield Fault(keys, "The rule does nothing. Give it `from` and `to`, or `steps`.")
    if sources and not destinations and "advice" not in rule:
        yield Fault(keys, "The rule has `from` alone. Add `to`, or `advice` on what to do by hand.")
    if sources and not destinations and "steps" in rule:
        yield Fault((*keys, "steps"), "Without `to`, the object stays as it is. Add `to`, or remove the steps.")
    if sources and ANY_KIND in as_tuple(rule["kinds"]):
        yield Fault((*keys, "kinds"), "Only a rule without `from` takes every kind. List the kinds.")
    if sources and "groups" in rule:
        yield Fault((*keys, "groups"), "`from` names the groups already. Remove `groups`.")
    if destinations and destinations[0] in sources and "to-kind" not in rule:
        yield Fault((*keys, "to"), "`to` repeats `from`. To edit fields alone, remove both and set `groups`.")


def _step_faults(parent: dict[str, Any], above: Keys, rule: dict[str, Any]) -> Iterator[Fault]:
    for key in ("steps", "then"):
        for index, step in enumerate(parent.get(key, ())):
            keys = (*above, key, index)
            yield from (Fault((*keys, *at), message) for at, message in _faults_of(step, rule))
            yield from _step_faults(step, keys, rule)


def _faults_of(step: dict[str, Any], rule: dict[str, Any]) -> Iterator[Fault]:
    verbs = [key for key in step if key not in MODIFIERS]
    nests = not verbs or verbs[0] in ("each", "clone")
    if len(verbs) > 1:
        yield Fault((verbs[1],), f"A step has one verb, and this has `{verbs[0]}` too. Start a new step with a dash.")
    elif nests and not step.get("steps"):
        yield Fault((), "The step does nothing. Give it a verb such as `move`, or `steps`.")
    elif not nests and "steps" in step:
        yield Fault(("steps",), f"`{verbs[0]}` takes no `steps`. Did you mean 'then'?")
    for side in ("from", "to"):
        listed = as_tuple(rule.get(side))
        for name in (name for name in as_tuple(step.get(side)) if name not in listed):
            hint = did_you_mean(name, listed) or " To move a field, write `move: {from: a, to: b}`."
            yield Fault((side,), f"The rule's `{side}` does not list {name}.{hint}")
    if "call" in step and (not isinstance(step["call"], dict) or step["call"]["name"] not in _PUBLIC_STEPS):
        yield Fault(("call",), f"Your own rules can call only {', '.join(_PUBLIC_STEPS)}. Rule files run no code.")
    if "move" in step and step["move"]["from"] == step["move"]["to"]:
        yield Fault(("move",), "`from` and `to` are the same. Correct one.")
    if "replace" in step:
        try:
            re.sub(step["replace"]["pattern"], step["replace"].get("with", ""), "")
        except (re.error, IndexError) as error:
            yield Fault(("replace", "with"), f"`with` does not fit the pattern: {error}. Write a group as \\1.")
