"""Works out what a chart's expressions give with its default values, on the target."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Action, Does
from kubefix.syntax.template.expressions import Call, Expression, Field, Literal, Unknown, parse
from kubefix.syntax.template.functions import FUNCTIONS, to_text
from kubefix.syntax.template.structure import Block, Branch, Part, Template, Text

UNKNOWN_TEXT = "${unknown}"
_MAX_STEPS = 20_000
_MAX_TEXT = 2**20
ValuePath = tuple[str, ...]


@dataclass(frozen=True)
class Lazy:
    """A variable or the dot. It is evaluated at each use, so that a trace shows all that a result rests on."""

    get: Callable[[], Any]
    path: ValuePath | None = None  # from the root, if it is no more than a field


Scope = dict[str, Lazy]


@dataclass
class Trace:
    cluster: bool = False
    values: bool = False
    definitions: set[str] = field(default_factory=set)
    paths: list[ValuePath] = field(default_factory=list)  # under .Values


class Evaluator:
    def __init__(
        self,
        values: Any,
        chart: dict[str, Any],
        definitions: dict[str, tuple[Template, Block]],
        release: tuple[int, int],
        serves: Callable[[str], bool | None],
    ) -> None:
        version = f"v{release[0]}.{release[1]}.0"
        kubernetes = {"Major": str(release[0]), "Minor": str(release[1]), "Version": version, "GitVersion": version}
        self.root = {
            "Values": values,
            "Chart": {key[:1].upper() + key[1:]: value for key, value in chart.items()},
            "Release": {"Name": "release", "Namespace": "default", "Service": "Helm"},
            "Capabilities": {"KubeVersion": kubernetes, "APIVersions": {"Has": serves}},
        }
        self.definitions = definitions
        self.trace = Trace()
        self._steps = 0
        self._scopes: dict[Action, Scope] = {}
        self._walked: set[Template] = set()

    def text(self, template: Template, part: Action | Block) -> str:
        """What a part prints. Like `value`, it starts a new trace."""
        scope = self._start(template, part if isinstance(part, Action) else part.branches[0].action)
        return self._guarded(lambda: self._render(template, [part], dict(scope), is_strict=True))  # type: ignore[no-any-return]

    def value(self, template: Template, action: Action, expression: Expression | None = None) -> Any:
        scope = self._start(template, action)
        return self._guarded(lambda: self._value(expression or parse(action.code).expression, scope))

    def path(self, template: Template, action: Action, expression: Expression) -> ValuePath | None:
        """The value of the chart that an expression is, if it is no more than that."""
        path = _path(expression, self._start(template, action))
        return path[1:] if path and path[0] == "Values" else None

    def decided(self, template: Template, action: Action, expression: Expression | None = None) -> bool | None:
        """A condition's outcome if the cluster settles it, whatever the user's values are."""
        try:
            expression = expression or parse(action.code).expression
            if isinstance(expression, Call) and expression.function in ("and", "or", "not"):
                answers = [self.decided(template, action, argument) for argument in expression.arguments]
                if expression.function == "not":
                    return None if None in answers else not any(answers)
                settling = expression.function == "or"
                return settling if settling in answers else None if None in answers else not settling
            answer = bool(self.value(template, action, expression))
        except Unknown:
            return None
        return answer if self.trace.cluster else None

    def _guarded(self, work: Callable[[], Any]) -> Any:
        try:
            return work()
        except (RecursionError, ParseError):
            raise Unknown from None

    def _start(self, template: Template, action: Action) -> Scope:
        if template not in self._walked:
            self._walked.add(template)
            root = Lazy(lambda: self.root, ())
            self._walk(template.parts, {".": root, "$": root}, ())
        self.trace, self._steps = Trace(), 0
        if action not in self._scopes:
            raise Unknown
        return self._scopes[action]

    def _walk(self, parts: list[Part], scope: Scope, guards: tuple[Callable[[], bool], ...]) -> Scope:
        """Records the scope of each action in every branch. Returns the variables that were assigned again."""
        assigned: Scope = {}
        for part in parts:
            changed: Scope = {}
            if isinstance(part, Action):
                self._scopes[part] = scope
                for name, lazy, declares in self._bindings(part, scope):
                    if not declares and name in scope:
                        changed[name] = _either(guards, lazy, scope[name])
                    scope = {**scope, name: lazy}
            elif isinstance(part, Block) and part.word != "define":
                for branch in part.branches:
                    self._scopes[branch.action] = scope
                    takes: Callable[[], bool] = partial(self._takes, part, branch, scope)
                    changed |= self._walk(branch.parts, {**self._inside(branch, scope), **changed}, (*guards, takes))
                scope = {**scope, **changed}
            assigned |= changed
        return assigned

    def _bindings(self, action: Action, scope: Scope) -> Iterator[tuple[str, Lazy, bool]]:
        try:
            statement = parse(action.code) if action.code.startswith("$") else None
        except Unknown:
            return
        for name in statement.variables[-1:] if statement else ():
            assert statement is not None
            expression = statement.expression
            yield name, Lazy(lambda: self._value(expression, scope), _path(expression, scope)), statement.declares  # noqa: B023

    def _inside(self, branch: Branch, scope: Scope, item: tuple[Any, Any] | None = None) -> Scope:
        """The scope within a branch. A loop stands at `item`, or else at its first one."""
        try:
            statement = parse(branch.action.code)
        except Unknown:
            return {**scope, ".": Lazy(_unknown)} if branch.action.word in ("with", "range") else scope
        whole = Lazy(lambda: self._value(statement.expression, scope), _path(statement.expression, scope))
        if branch.action.word != "range":
            return {**scope, **dict.fromkeys(statement.variables + (".",) * (branch.action.word == "with"), whole)}

        def current() -> tuple[Any, Any]:
            return item or next(iter(_items(whole.get())), None) or _unknown()

        key, value = Lazy(lambda: current()[0]), Lazy(lambda: current()[1])
        return {**scope, ".": value, **dict(zip(reversed(statement.variables), (value, key), strict=False))}

    def _takes(self, block: Block, branch: Branch, scope: Scope) -> bool:
        return self._taken(block, scope) is branch

    def _taken(self, block: Block, scope: Scope) -> Branch | None:
        for branch in block.branches:
            if not branch.action.word or self._value(parse(branch.action.code).expression, scope):
                return branch
        return None

    def _render(self, template: Template, parts: list[Part], scope: Scope, is_strict: bool = False) -> str:
        """Unless `is_strict`, an output that is unknown leaves a placeholder, so that the shape of the rest shows."""
        printed = []
        for part in parts:
            if isinstance(part, Text):
                printed.append(_trimmed(template.text, part))
            elif isinstance(part, Block):
                branch = self._taken(part, scope) if part.word != "define" else None
                is_loop = branch is not None and branch.action.word == "range"
                for item in (
                    _items(self._value(parse(part.branches[0].action.code).expression, scope)) if is_loop else [None]
                ):
                    inner = dict(self._inside(branch, scope, item)) if branch else {}
                    printed.append(self._render(template, branch.parts if branch else [], inner))
                    scope |= {name: inner[name] for name in _reassigned(branch) if name in scope and name in inner}
            elif part.does is Does.OUTPUT:
                try:
                    printed.append(to_text(self._value(parse(part.code).expression, scope)))
                except Unknown:
                    if is_strict:
                        raise
                    printed.append(UNKNOWN_TEXT)
            elif part.code.startswith("fail"):
                raise Unknown
            else:
                scope |= {name: lazy for name, lazy, _ in self._bindings(part, dict(scope))}
        return "".join(printed)

    def _value(self, expression: Expression, scope: Scope) -> Any:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise Unknown
        if isinstance(expression, Literal):
            return expression.value
        if isinstance(expression, Field):
            return self._field(expression, scope)
        name = expression.function
        if name in ("and", "or"):
            for argument in expression.arguments:
                if bool(result := self._value(argument, scope)) == (name == "or"):
                    break
            return result if expression.arguments else None
        arguments = [self._value(argument, scope) for argument in expression.arguments]
        if name in ("include", "template", "tpl") and arguments and isinstance(arguments[0], str):
            return self._include(name == "tpl", arguments[0], arguments[-1] if len(arguments) > 1 else None)
        function = FUNCTIONS.get(name) if isinstance(name, str) else self._field(name, scope)
        try:
            result = function(*arguments) if function and UNKNOWN_TEXT not in arguments else _unknown()
        except (TypeError, ValueError, LookupError, AttributeError, StopIteration, ArithmeticError):
            raise Unknown from None
        is_unanswered = result is None and isinstance(name, Field)
        return _unknown() if is_unanswered or (isinstance(result, str) and len(result) > _MAX_TEXT) else result

    def _field(self, field: Field, scope: Scope) -> Any:
        base = field.base
        value = scope.get(base, Lazy(_unknown)).get() if isinstance(base, str) else self._value(base, scope)
        for name in field.names:
            if value is self.root:
                self.trace.cluster |= name == "Capabilities"
                self.trace.values |= name == "Values"
                value = self.root[name] if name in self.root else _unknown()
            else:
                value = value.get(name) if isinstance(value, dict) else None if value is None else _unknown()
        if (path := _path(field, scope)) and path[0] == "Values":
            self.trace.paths.append(path[1:])
        return value

    def _include(self, is_text: bool, name: str, dot: Any) -> str:
        lazy = Lazy(lambda: dot, () if dot is self.root else None)
        if is_text:
            template = Template(name)
            return self._render(template, template.parts, {".": lazy, "$": lazy})
        template, block = self.definitions.get(name) or _unknown()
        self.trace.definitions.add(name)
        return self._render(template, block.branches[0].parts, {".": lazy, "$": lazy})


def _unknown() -> Any:
    raise Unknown


def _either(guards: tuple[Callable[[], bool], ...], new: Lazy, old: Lazy) -> Lazy:
    return Lazy(lambda: new.get() if all(guard() for guard in guards) else old.get())


def _reassigned(branch: Branch | None) -> Iterator[str]:
    for part in branch.parts if branch else ():
        if isinstance(part, Block):
            yield from (name for inner in part.branches for name in _reassigned(inner))
        elif isinstance(part, Action) and part.code.startswith("$") and ":=" not in part.code:
            yield part.code.partition("=")[0].strip()


def _path(expression: Expression, scope: Scope) -> ValuePath | None:
    if isinstance(expression, Field) and isinstance(expression.base, str) and expression.base in scope:
        base = scope[expression.base].path
        return None if base is None else base + expression.names
    return None


def _items(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        return sorted(value.items(), key=lambda item: str(item[0]))
    return list(enumerate(value)) if isinstance(value, list) else [] if value is None else _unknown()


def _trimmed(text: str, part: Text) -> str:
    content = text[part.start : part.end]
    if text.endswith("-}}", 0, part.start):
        content = content.lstrip()
    return content.rstrip() if text.startswith("{{-", part.end) else content
