"""Runs the rules on every variant of one templated document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse, islice

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of, map_objects
from kubefix.findings import Remark, Safety
from kubefix.hosts.helm.defaults import Defaults, ValueTest
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.evaluate import Evaluator
from kubefix.syntax.template.lists import Attempt, Lists
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.merge import BranchEdits, IfTest
from kubefix.syntax.template.structure import Block, Choices
from kubefix.syntax.template.view import View
from kubefix.tree.nodes import Mapping, Node, Opaque, same
from kubefix.tree.paths import Uncertain

MAX_VARIANTS = 400


@dataclass(frozen=True)
class Variant:
    """A view, and what the rules made of it."""

    view: View
    root: Node
    migrations: list[Migration]

    @property
    def remarks(self) -> list[Remark]:
        return [remark for migration in self.migrations for remark in migration.remarks]

    @property
    def is_left(self) -> bool:
        return any(remark.is_left for remark in self.remarks)

    @property
    def doubt(self) -> Uncertain | None:
        return next((migration.doubt for migration in self.migrations if migration.doubt), None)

    @property
    def changes_body(self) -> bool:
        old, new = self.view.root, self.root
        if not isinstance(old, Mapping) or not isinstance(new, Mapping):
            return False
        return not same(old.without("apiVersion"), new.without("apiVersion"))

    def edits(self) -> BranchEdits:
        return BranchEdits(self.view.choices, [] if self.root is self.view.root else self.view.edits(self.root))


@dataclass
class Branches:
    """Visits each branch at least once, and both answers to each question that the rules ask of a user's value."""

    engine: Engine
    defaults: Defaults
    start: int
    end: int
    context: Context
    answers: dict[int, Node | ValueTest] = field(default_factory=dict)  # by where the expression starts
    error: ParseError | None = None  # of a branch that no variant could read

    @property
    def mask(self) -> Mask:
        return self.defaults.mask

    @cached_property
    def blocks(self) -> list[Block]:
        return [block for block in self.mask.blocks_in(self.start, self.end) if block.word != "define"]

    @cached_property
    def _lists(self) -> Lists:
        return Lists(self.mask.text, self.start, self.end)

    @property
    def _value_tests(self) -> dict[int, ValueTest]:
        return {start: answer for start, answer in self.answers.items() if isinstance(answer, ValueTest)}

    def tests(self) -> list[IfTest]:
        """The conditions that a merge may ask again."""
        items = self._lists.items
        tests = [replace(asked.test, item=items.get(start)) for start, asked in self._value_tests.items()]
        for block in self.blocks:
            if self.defaults.chart and (condition := block.branches[0].condition):
                tests.append(IfTest(condition.key, condition.code, block.start, item=items.get(block.start)))
        return tests

    def settled(self) -> dict[str, bool]:
        """The conditions that the target decides, and those that choose the apiVersion."""
        choosing = filter(self.chooses_version, self.blocks)
        return self._answers(choosing, Evaluator.by_default) | self._answers(self.blocks, Evaluator.decided)

    def by_default(self) -> dict[str, bool]:
        """What the conditions give with the chart's own values, but for those that choose the apiVersion."""
        return self._answers(filterfalse(self.chooses_version, self.blocks), Evaluator.by_default)

    def _answers(self, blocks: Iterable[Block], ask: Callable[..., bool | None]) -> dict[str, bool]:
        evaluator, template = self.mask.evaluator, self.mask.template
        return {
            branch.condition.key: answer == branch.condition.holds
            for branch in (branch for block in blocks for branch in block.branches)
            if evaluator and branch.condition and (answer := ask(evaluator, template, branch.action)) is not None
        }

    def chooses_version(self, block: Block) -> bool:
        keys = set(re.findall(r"(?m)^(apiVersion|kind):", self.mask.text[block.start : block.end]))
        return keys == {"apiVersion"}

    def migrate(self) -> list[Variant]:
        """Starts again while the rules ask new questions, since each may matter in every branch."""
        while True:
            known = set(self._value_tests)
            variants = self._migrate_all()
            if self._value_tests.keys() <= known:
                return variants

    def _migrate_all(self) -> list[Variant]:
        variants, failures = list[Variant](), list[tuple[int, ParseError]]()
        self.error = None
        tries = list(islice(self._distinct(), MAX_VARIANTS + 1))
        for choices, positions in tries:
            try:
                variants.append(self.variant(choices))
            except ParseError as error:
                failures += ((position, error) for position in positions)
            if len(variants) == 1 and self._is_plain(variants[0]):
                return variants
            if len(tries) > MAX_VARIANTS:
                self.error = ParseError(f"it has more than the limit of {MAX_VARIANTS} branches", 0)
                return variants
        for position, failure in failures:
            # Branches that no values lead to together need not make sense.
            if not any(position < 0 or self.mask.template.reaches(position, v.view.choices) for v in variants):
                self.error = failure
        return variants

    def _distinct(self) -> Iterator[tuple[Choices, list[int]]]:
        """Each choice of branches with yes to all of the rules' questions, and then with no to each."""
        value_tests, seen = self._value_tests, set[object]()
        for taken, positions in self._structural(self.settled()):
            asked = {at: each for at, each in value_tests.items() if self.mask.template.reaches(at, taken)}
            refusals = self._lists.batches(Attempt(at, at, {each.test.key: False}) for at, each in asked.items())
            for refused in (frozenset[str](), *(frozenset(keys) for keys, _ in refusals)):
                choices = dict(taken)
                for each in asked.values():
                    choices |= each.choices(each.test.key not in refused)
                view = self.mask.view(self.start, self.end, choices)
                if view.strip() and (view, refused) not in seen:
                    seen.add((view, refused))
                    yield choices, positions

    def _is_plain(self, variant: Variant) -> bool:
        """Whether no other branch can matter, as in most Services and ConfigMaps."""
        text = self.mask.text[self.start : self.end]
        api_version, kind = api_of(variant.root)
        book = self.engine.book
        own_rules = [rule for rule in self.engine.router.field_rules(api_version, kind) if kind in rule.kinds]
        is_single = text.count("apiVersion") == 1 and len(re.findall(r"(?m)^kind:", text)) == 1
        has_rules = book.repairs(api_version, kind) or own_rules
        return is_single and not has_rules and not variant.remarks

    def _structural(self, settled: Choices) -> Iterator[tuple[Choices, list[int]]]:
        """Choices, each with the positions that it is meant to reach, if any."""
        template = self.mask.template
        first = re.compile(r"(?m)^[^\s#-]").search(self.mask.text, self.start, self.end)
        reach = template.choices_at(first.start()) if first else {}
        yield {**reach, **settled}, [-1]
        attempts = []
        for block in self.blocks:
            for branch in (*block.branches, None):
                own = template.choices_at(block.start) | block.choices_for(branch)
                if not branch or all(settled.get(key, answer) == answer for key, answer in own.items()):
                    attempts.append(Attempt(block.start, block.end, own, branch.action.end if branch else -1))
        for choices, positions in self._lists.batches(attempts):
            yield {**reach, **choices, **settled}, positions
        nothing = {key: value for block in self.blocks for key, value in block.choices_for(None).items()}
        yield {**nothing, **reach, **settled}, [-1]
        # With this one, any two conditions have met in all four ways, also where one is negated.
        yield {**dict.fromkeys(nothing, False), **reach, **settled}, [-1]

    def variant(self, choices: Choices, samples: dict[int, Node | None] | None = None) -> Variant:
        """`samples` stand in for those of the expressions that start there."""

        def sample(start: int, end: int, key: str | None) -> Node | None:
            if samples and start in samples:
                return samples[start]
            answer = self.answers.get(start)
            if isinstance(answer, ValueTest):
                return answer.yes if choices.get(answer.test.key, True) else answer.no
            return answer or self.defaults(start, end, key)

        asked: tuple[int, Node] | None = None  # the last value that was made up, with the chart's own
        while True:
            variant = self._migrated(View(self.mask, self.start, self.end, choices, sample))
            doubt = variant.doubt
            if doubt is None and asked is not None and any(each.safety is Safety.MANUAL for each in variant.remarks):
                # No fix suits the value that was made up, so the chart's own decides.
                self.answers[asked[0]], asked = asked[1], None
                continue
            if doubt is None or samples or not isinstance(doubt.node, Opaque) or doubt.node.sample is not None:
                return variant
            start, end = self.start + doubt.node.start, self.start + doubt.node.end
            answer = None if start in self.answers else self.defaults.settle(start, end, doubt.test)
            if answer is None:
                return variant
            self.answers[start] = answer
            if isinstance(doubt.test, dict):
                self._settle_alike(variant.view, start, doubt.test)
            default = self.defaults.default(start, end)
            is_made_up = isinstance(answer, ValueTest) and isinstance(doubt.test, str)
            asked = (start, default) if is_made_up and default else None

    def _settle_alike(self, view: View, start: int, test: object) -> None:
        """The rule will ask the same of each further item of a list, which need not cost a run each."""
        path = self._lists.place(start, start)[0]
        for each in view.expressions:
            at = self.start + each.start
            is_alike = at not in self.answers and each.sample is None and self._lists.place(at, at)[0] == path
            if is_alike and (answer := self.defaults.settle(at, self.start + each.end, test)):
                self.answers[at] = answer

    def _migrated(self, view: View) -> Variant:
        migrations: list[Migration] = []

        def visit(node: Mapping, _: str) -> Mapping:
            migrations.append(self.engine.migrate(node, self.context))
            return migrations[-1].node

        return Variant(view, map_objects(view.root, self.engine.book.holders, visit) or view.root, migrations)
