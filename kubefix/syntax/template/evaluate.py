"""Works out what a chart's expressions give with its default values, on the target."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Action, Does
from kubefix.syntax.template.expressions import Call, Expression, Field, Literal, Unknown, parse
from kubefix.syntax.template.functions import FUNCTIONS, to_text
from kubefix.syntax.template.scopes import Assignment, Scope, ValuePath, Variable, either, path_of
from kubefix.syntax.template.structure import Block, Branch, Part, Template, Text

UNKNOWN_TEXT = "${unknown}"
MAX_STEPS = 20_000
MAX_TEXT = 2**20

Result = TypeVar("Result")


@dataclass
class Trace:
    """What a result rests on."""

    cluster: bool = False
    values: bool = False
    paths: list[ValuePath] = field(default_factory=list)  # under .Values
    keys: set[str] = field(default_factory=set)  # each word that may have been looked up, by whatever way


class Evaluator:
    def __init__(
        self,
        values: Any,
        chart: dict[str, Any],
        definitions: dict[str, tuple[Template, Block]],
        release: tuple[int, int],
        serves: Callable[[str], bool | None],
        suffix: str = "",
    ) -> None:
        """A cluster whose version has a `suffix`, such as `-eks-1`, also ends its minor version with a plus."""
        version, minor = f"v{release[0]}.{release[1]}.0{suffix}", f"{release[1]}{'+' if suffix else ''}"
        kubernetes = {"Major": str(release[0]), "Minor": minor, "Version": version, "GitVersion": version}
        self.root = {
            "Values": values,
            "Chart": {key[:1].upper() + key[1:]: value for key, value in chart.items()},
            "Release": {"Name": "release", "Namespace": "default", "Service": "Helm"},
            "Capabilities": {"KubeVersion": kubernetes, "APIVersions": {"Has": serves}},
        }
        self._definitions = definitions
        self.trace = Trace()
        self._steps = 0
        self._scopes: dict[Action, Scope] = {}
        self._walked: set[Template] = set()

    def text(self, template: Template, part: Action | Block) -> str:
        """What a part prints. Like each question below, it starts a new trace."""
        scope = self._start(template, part if isinstance(part, Action) else part.branches[0].action)
        if isinstance(part, Action):
            return _guarded(lambda: self._output(part, scope))
        return _guarded(lambda: self._render_block(template, part, ChainMap(dict(scope))))

    def path(self, template: Template, action: Action, expression: Expression) -> ValuePath | None:
        """The value of the chart that an expression is, if it is no more than that."""
        path = path_of(expression, self._start(template, action))
        return path[1:] if path and path[0] == "Values" else None

    def by_default(self, template: Template, action: Action, expression: Expression | None = None) -> bool | None:
        """A condition's outcome with the chart's values, if it is known."""
        try:
            scope = self._start(template, action)
            return bool(_guarded(lambda: self._value(expression or parse(action.code).expression, scope)))
        except Unknown:
            return None

    def decided(self, template: Template, action: Action, expression: Expression | None = None) -> bool | None:
        """A condition's outcome if the cluster settles it, whatever the user's values are."""
        with suppress(Unknown):
            expression = expression or parse(action.code).expression
        if isinstance(expression, Call) and expression.function in ("and", "or", "not"):
            answers = [self.decided(template, action, argument) for argument in expression.arguments]
            return _combined(str(expression.function), answers)
        answer = self.by_default(template, action, expression)
        return answer if self.trace.cluster else None

    def _start(self, template: Template, action: Action) -> Scope:
        if template not in self._walked:
            self._walked.add(template)
            self._walk(template.parts, self._top_scope(self.root), ())
        self.trace, self._steps = Trace(), 0
        return self._scopes.get(action) or _unknown()

    def _walk(self, parts: list[Part], scope: Scope, guards: tuple[Callable[[], bool], ...]) -> Scope:
        """Records the scope of each action in every branch. Returns the variables that were assigned again."""
        assigned: dict[str, Variable] = {}
        for part in parts:
            changed: dict[str, Variable] = {}
            if isinstance(part, Action):
                self._scopes[part] = scope
                if assignment := self._assignment(part, scope):
                    name, variable, declares = assignment
                    if not declares and name in scope:
                        changed[name] = either(guards, variable, scope[name])
                    scope = {**scope, name: variable}
            elif isinstance(part, Block):
                for branch in part.branches:
                    self._scopes[branch.action] = scope
                    takes: Callable[[], bool] = partial(self._takes, part, branch, scope)
                    inner = {**scope, **self._inside(branch, scope), **changed}
                    changed |= self._walk(branch.parts, inner, (*guards, takes))
                scope = {**scope, **changed}
            assigned |= changed
        return assigned

    def _assignment(self, action: Action, scope: Scope) -> Assignment | None:
        if not action.code.startswith("$"):
            return None
        try:
            statement = parse(action.code)
        except Unknown:
            return None
        if not statement.variables:
            return None
        return Assignment(statement.variables[-1], self._variable(statement.expression, scope), statement.declares)

    def _variable(self, expression: Expression, scope: Scope) -> Variable:
        return Variable(lambda: self._value(expression, scope), path_of(expression, scope))

    def _inside(self, branch: Branch, scope: Scope, item: tuple[Any, Any] | None = None) -> dict[str, Variable]:
        """What a branch declares. A loop stands at `item`, or else at its first one."""
        try:
            statement = parse(branch.action.code)
        except Unknown:
            return {".": Variable(_unknown)} if branch.action.word in ("with", "range") else {}
        whole = self._variable(statement.expression, scope)
        if branch.action.word != "range":
            return dict.fromkeys(statement.variables, whole) | ({".": whole} if branch.action.word == "with" else {})

        def current() -> tuple[Any, Any]:
            return item or next(iter(_items(whole.get())), None) or _unknown()

        key, value = Variable(lambda: current()[0]), Variable(lambda: current()[1])
        return {".": value, **dict(zip(reversed(statement.variables), (value, key), strict=False))}

    def _takes(self, block: Block, branch: Branch, scope: Scope) -> bool:
        return self._taken(block, scope) is branch

    def _taken(self, block: Block, scope: Scope) -> Branch | None:
        for branch in block.branches:
            if not branch.action.word or self._value(parse(branch.action.code).expression, scope):
                return branch
        return None

    def _render(self, template: Template, parts: list[Part], scope: ChainMap[str, Variable]) -> str:
        """An output that is unknown leaves a placeholder, so that the shape of the rest shows. Updates `scope`."""
        printed = []
        for part in parts:
            if isinstance(part, Text):
                printed.append(_trimmed(template.text, part))
            elif isinstance(part, Block):
                printed.append(self._render_block(template, part, scope))
            elif part.does is Does.OUTPUT:
                try:
                    printed.append(self._output(part, scope))
                except Unknown:
                    printed.append(UNKNOWN_TEXT)
            elif part.code.startswith("fail"):
                raise Unknown
            elif assignment := self._assignment(part, dict(scope)):
                homes = [] if assignment.declares else [each for each in scope.maps if assignment.name in each]
                (homes or scope.maps)[0][assignment.name] = assignment.value
        return "".join(printed)

    def _render_block(self, template: Template, block: Block, scope: ChainMap[str, Variable]) -> str:
        branch = None if block.word == "define" else self._taken(block, scope)
        if branch is None:
            return ""
        rounds: Iterable[tuple[Any, Any] | None] = [None]
        if branch.action.word == "range":
            rounds = _items(self._value(parse(branch.action.code).expression, scope))
        inner = (scope.new_child(self._inside(branch, dict(scope), item)) for item in rounds)
        return "".join(self._render(template, branch.parts, each) for each in inner)

    def _output(self, action: Action, scope: Scope) -> str:
        return to_text(self._value(parse(action.code).expression, scope))

    def _value(self, expression: Expression, scope: Scope) -> Any:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Unknown
        if isinstance(expression, Literal):
            self.trace.keys.add(str(expression.value))
            return expression.value
        if isinstance(expression, Field):
            return self._field(expression, scope)
        return self._call(expression, scope)

    def _call(self, expression: Call, scope: Scope) -> Any:
        name = expression.function
        if name in ("and", "or"):
            for argument in expression.arguments:
                if bool(result := self._value(argument, scope)) == (name == "or"):
                    break
            return result if expression.arguments else None
        arguments = [self._value(argument, scope) for argument in expression.arguments]
        if name in ("include", "template", "tpl") and arguments and isinstance(arguments[0], str):
            render = self._tpl if name == "tpl" else self._include
            return render(arguments[0], arguments[-1] if len(arguments) > 1 else None)
        function = FUNCTIONS.get(name) if isinstance(name, str) else self._field(name, scope)
        if not function or UNKNOWN_TEXT in arguments:
            raise Unknown
        try:
            result = function(*arguments)
        except (TypeError, ValueError, LookupError, AttributeError, StopIteration, ArithmeticError):
            raise Unknown from None
        is_unanswered = result is None and isinstance(name, Field)
        if is_unanswered or (isinstance(result, str) and len(result) > MAX_TEXT):
            raise Unknown
        return result

    def _field(self, field: Field, scope: Scope) -> Any:
        value: Any
        base, names = field.base, field.names
        self.trace.keys.update(names)
        if "Capabilities" in names and "Values" not in names:
            # However a named template is handed them, they are the cluster's.
            value, names = self.root, names[names.index("Capabilities") :]
        else:
            value = scope.get(base, Variable(_unknown)).get() if isinstance(base, str) else self._value(base, scope)
        for name in names:
            if value is self.root:
                self.trace.cluster |= name == "Capabilities"
                self.trace.values |= name == "Values"
                value = self.root[name] if name in self.root else _unknown()
            elif isinstance(value, dict):
                value = value.get(name)
            elif value is not None:
                raise Unknown
        if (path := path_of(field, scope)) and path[0] == "Values":
            self.trace.paths.append(path[1:])
        return value

    def _include(self, name: str, dot: Any) -> str:
        template, block = self._definitions.get(name) or _unknown()
        return self._render(template, block.branches[0].parts, ChainMap(self._top_scope(dot)))

    def _tpl(self, text: str, dot: Any) -> str:
        template = Template(text)
        return self._render(template, template.parts, ChainMap(self._top_scope(dot)))

    def _top_scope(self, dot: Any) -> dict[str, Variable]:
        return dict.fromkeys((".", "$"), Variable(lambda: dot, () if dot is self.root else None))


def _unknown() -> Any:
    raise Unknown


def _guarded(work: Callable[[], Result]) -> Result:
    try:
        return work()
    except (RecursionError, ParseError):
        raise Unknown from None


def _combined(operator: str, answers: list[bool | None]) -> bool | None:
    """`and`, `or` or `not` of answers, of which None is unknown."""
    if operator == "or" and True in answers:
        return True
    if operator == "and" and False in answers:
        return False
    if None in answers:
        return None
    return not any(answers) if operator == "not" else operator == "and"


def _items(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        return sorted(value.items(), key=lambda item: str(item[0]))
    if isinstance(value, list):
        return list(enumerate(value))
    return [] if value is None else _unknown()


def _trimmed(text: str, part: Text) -> str:
    content = text[part.start : part.end]
    if text.endswith("-}}", 0, part.start):
        content = content.lstrip()
    return content.rstrip() if text.startswith("{{-", part.end) else content
