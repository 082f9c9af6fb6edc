"""The steps of a rule as typed values, and what each reads and writes. See docs/reference/writing-rules.md."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from kubefix.catalog.apis import Release, parse_release
from kubefix.findings import Safety
from kubefix.tree.paths import Path, parse_path

# Paths with the tests that must all hold there, or a list of such mappings of which one must.
Condition: TypeAlias = dict[str, Any] | list[dict[str, Any]]
# The keys of a step that are not its verb.
MODIFIERS = frozenset({"steps", "then", "if", "unless", "from", "to", "whole", "since", "strict"})


class Each(NamedTuple):
    paths: tuple[Path, ...]


class CloneItems(NamedTuple):
    path: Path


class Convert(NamedTuple):
    """Runs the nested steps as a conversion between these apiVersions. It joins rules, and no file can name it."""

    source: str
    destination: str


class MoveField(NamedTuple):
    source: Path
    to: Path
    at: str = ""  # the start or the end of a list
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class RenameKeys(NamedTuple):
    names: dict[str, str]


class Distribute(NamedTuple):
    source: Path
    prefix: str
    among: tuple[Path, ...]
    to: Path


class DropFields(NamedTuple):
    paths: tuple[Path, ...]


class SetField(NamedTuple):
    path: Path
    value: Any = None
    copy: str = ""  # a path, which may start at the top of the object
    why: str = "runtime"
    at: str = ""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    selects: str = ""  # the path of the labels that the live object's selector, which is then the value, must match


class PinDefault(SetField):
    """Sets an old default, if `why` it matters is wanted."""


class AddItem(SetField):
    """Adds the value to a list, `at` its start or end."""


class MapValues(NamedTuple):
    path: Path
    values: dict[str, Any]


class ReplaceText(NamedTuple):
    path: Path
    pattern: str
    replacement: str | None = None
    as_type: str = ""


class EmbedYaml(NamedTuple):
    path: Path


class NeedsRelease(NamedTuple):
    release: str


class Say(NamedTuple):
    safety: Safety
    say: str
    next: str = ""
    at: Path | None = None


class CallAlgorithm(NamedTuple):
    name: str
    arguments: dict[str, Any]


Edits: TypeAlias = MoveField | RenameKeys | Distribute | DropFields | SetField | MapValues | ReplaceText | EmbedYaml
Verb: TypeAlias = Each | CloneItems | Convert | Edits | NeedsRelease | Say | CallAlgorithm


class Step(NamedTuple):
    verb: Verb
    steps: tuple["Step", ...] = ()
    when: Condition | None = None
    unless: Condition | None = None
    sources: tuple[str, ...] = ()  # only for objects from these apiVersions
    destinations: tuple[str, ...] = ()  # only when converting to these
    whole: bool = False  # a patch replaces these nodes whole, so they take defaults even there
    then: tuple["Step", ...] = ()  # run only if this step changed something
    since: Release | None = None  # only once the rule's project is known to have reached this release
    strict: bool = False  # even in a field rule, an expression in the way leaves the object

    def reads(self) -> tuple[Path, ...]:
        """The step does nothing unless one of these fields is there. The empty path always is."""
        match self.verb:
            case Each(paths) | DropFields(paths):
                return paths
            case MoveField(path) | Distribute(path) | CloneItems(path) | MapValues(path) | ReplaceText(path):
                return (path,)
            case RenameKeys(names):
                return tuple((key,) for key in names)
        return ((),)

    def writes(self) -> list[str] | None:
        """The keys and strings that the verb may add to an object. None if they may be any."""
        match self.verb:
            case MoveField(to=data) | Distribute(to=data):
                return list(_strings(data))
            case RenameKeys(table) | MapValues(values=table):
                return list(_strings(list(table.values())))
            case SetField(path, value):
                return list(_strings([path, value]))
            case CallAlgorithm() | ReplaceText(replacement=str()):
                return None
        return []


def all_steps(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from all_steps((*step.steps, *step.then))


def as_tuple(value: Any) -> tuple[Any, ...]:
    """Wherever a rule file takes a list, one item may stand alone."""
    return () if value is None else tuple(value) if isinstance(value, list) else (value,)


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for part in data.items() if isinstance(data, dict) else data:
            yield from _strings(part)


def compile_steps(written: Iterable[dict[str, Any]]) -> tuple[Step, ...]:
    return tuple(
        Step(
            # Steps under a condition alone run where they stand.
            next((VERBS[key](data[key]) for key in data if key not in MODIFIERS), Each(((),))),
            steps=compile_steps(data.get("steps", ())),
            then=compile_steps(data.get("then", ())),
            when=data.get("if"),
            unless=data.get("unless"),
            sources=as_tuple(data.get("from")),
            destinations=as_tuple(data.get("to")),
            whole=data.get("whole", False),
            since=parse_release(data.get("since", "")),
            strict=data.get("strict", False),
        )
        for data in written
    )


def _paths(texts: str | list[str]) -> tuple[Path, ...]:
    return tuple(map(parse_path, as_tuple(texts)))


def _with_fields(verb: Callable[..., Verb]) -> Callable[[dict[str, Any]], Verb]:
    def compiled(data: dict[str, Any]) -> Verb:
        return verb(
            **{_NAMES.get(key, key): _READERS[key](data[key]) if key in _READERS else data[key] for key in data}
        )

    return compiled


def _saying(safety: Safety) -> Callable[[Any], Verb]:
    def compiled(data: Any) -> Verb:
        if isinstance(data, str):
            return Say(safety, data)
        return Say(safety, data["say"], data.get("next", ""), parse_path(data["at"]) if "at" in data else None)

    return compiled


def _call(data: Any) -> Verb:
    arguments = {key.replace("-", "_"): value for key, value in data.items()} if isinstance(data, dict) else {}
    return CallAlgorithm(arguments.pop("name", data), arguments)


_NAMES = {"from": "source", "with": "replacement", "as": "as_type"}  # Python keeps these words for itself
_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("from", "to", "path"), parse_path),
    **dict.fromkeys(("before", "after"), as_tuple),
    "among": _paths,
}
VERBS: dict[str, Callable[[Any], Verb]] = {
    "each": lambda texts: Each(_paths(texts)),
    "clone": lambda text: CloneItems(parse_path(text)),
    "move": _with_fields(MoveField),
    "rename": RenameKeys,
    "distribute": _with_fields(Distribute),
    "drop": lambda texts: DropFields(_paths(texts)),
    "set": _with_fields(SetField),
    "pin": _with_fields(PinDefault),
    "add": _with_fields(AddItem),
    "map": _with_fields(MapValues),
    "replace": _with_fields(ReplaceText),
    "embed": lambda text: EmbedYaml(parse_path(text)),
    "follow": lambda keys: _call({"name": "follow", **keys}),
    "needs": NeedsRelease,
    "call": _call,
    **{safety.value: _saying(safety) for safety in (Safety.NOTE, Safety.UNSAFE, Safety.MANUAL)},
}
