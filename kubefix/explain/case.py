"""One failure, with all that is known about it."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kubefix.catalog.apis import group_of, join_api_version
from kubefix.engine.engine import Engine
from kubefix.explain.model import Client, Failure, Mention, NextStep, Place
from kubefix.explain.places import is_generated
from kubefix.findings import TYPO, Finding, Safety

PASTE = "the paste"  # the origin of a listing that came with the error


@dataclass(frozen=True)
class Case:
    engine: Engine
    failure: Failure
    mentions: tuple[Mention, ...]
    places: tuple[Place, ...]
    findings: tuple[Finding, ...]  # what `kubefix check` says at those places
    roots: tuple[Path, ...]  # --in

    @property
    def kind(self) -> str:
        return self.failure.kind or next((place.kind for place in self.places), "")

    @property
    def group(self) -> str:
        return group_of(self.api_version)

    @property
    def has_version(self) -> bool:
        return bool(self.failure.version or self.places)

    @cached_property
    def api_version(self) -> str:
        """Where neither the error nor a file gives the version, the likeliest stands in."""
        if self.places:
            return self.places[0].api_version
        group, names = self.failure.group or "", self.engine.naming.names
        if self.failure.version:
            return join_api_version(group, self.failure.version)
        exact = names.find(group, self.kind)
        resources = [exact] if exact else names.with_kind(self.kind) or names.in_group(group)
        versions = sorted({version for resource in resources for version in resource.versions}, key=_maturity)
        guesses = [join_api_version(group, version) for version in versions or ["v1"]]
        typos = ((guess, None if exact else self.engine.naming.typo(guess, self.kind)) for guess in guesses)
        kept = (guess for guess, typo in typos if typo and typo.api_version.endswith(guess.removeprefix(group)))
        return next(kept, guesses[0])

    @property
    def client(self) -> Client:
        return next((mention.client for mention in self.mentions if mention.client is not Client.OTHER), Client.OTHER)

    @property
    def crd_name(self) -> str:
        """What kubectl takes for the kind's CRD. Empty where the plural is unknown."""
        names = self.engine.naming.names
        resources = (names.find(self.group, self.kind), *names.local.find(self.group, self.kind))
        return next((f"{each.plural}.{self.group}" for each in resources if each and each.plural), "")

    @property
    def by_hand(self) -> tuple[NextStep, ...]:
        manual = (f for f in self.findings if f.is_left and f.safety is Safety.MANUAL)
        return tuple(NextStep(f"{f.path}:{f.line}: {f.message} {f.next_step}".strip()) for f in manual)

    def rewriting(self, text: str, *options: str, unsafe: tuple[str, ...] = ()) -> tuple[NextStep, ...]:
        """The steps that fix the files: kubefix's command, and whatever that would leave."""
        if self.roots and not self.places:
            return (
                NextStep("Upgrade the chart, base or program that makes the object, or pass its source with --in."),
            )
        known = self.engine.book.conversions(self.api_version, self.kind)
        if known and not any(rule.destinations or rule.set_aside_for for rule in known):
            gone = "Remove it from the policy, or name what has taken its place."
            return self.by_hand or (NextStep(gone if self.client is Client.KYVERNO else known[0].advice),)
        left = [finding for finding in self.findings if finding.is_left]
        rules = dict.fromkeys((*unsafe, *(finding.rule for finding in left if finding.safety is Safety.UNSAFE)))
        has_fix = any(finding.fixed or finding.safety is Safety.UNSAFE for finding in self.findings)
        if (self.by_hand and not (has_fix or unsafe)) or len(self.by_hand) >= len(self.places) > 0:
            return self.by_hand
        risks = dict.fromkeys(NextStep(f.next_step) for f in left if f.safety is Safety.UNSAFE and f.rule != TYPO)
        flags = [*self._target_flags(), *options, *(word for rule in rules for word in ("--unsafe-rule", rule))]
        if any(listing.origin == PASTE for listing in self.engine.catalog.listings):
            text, flags = f"{text} First save the pasted text as kinds.txt.", [*flags, "--kinds", "kinds.txt"]
        steps = (NextStep(text, command("kubefix", "rewrite", *flags, *self._paths())), *risks, *self.by_hand)
        if any(is_generated(mention.file) for mention in self.mentions):
            return (
                *steps,
                NextStep("cdk.tf.json is generated, so fix its source and synthesize it again.", "cdktf synth"),
            )
        return steps

    def _target_flags(self) -> list[str]:
        settings = self.engine.settings
        values = {
            "--target": settings.target,
            "--current": settings.current,
            "--kinds": settings.kinds,
            "--context": (settings.context,),
            "--kubeconfig": (settings.kubeconfig,),
            "--rules": settings.rules,
        }
        pairs = ((flag, str(value)) for flag, given in values.items() for value in given if value)
        words = [word for pair in pairs for word in pair]
        return ["--cluster", *words] if settings.cluster else words

    def _paths(self) -> list[str]:
        """A whole root, because a chart's or an overlay's files change together."""
        roots = [root.as_posix() for root in self.roots] or ["."]
        return [f"./{root}" if root.startswith("-") else root for root in roots]


def command(*words: str) -> str:
    return shlex.join(words)


def _maturity(version: str) -> tuple[bool, bool, str]:
    return "alpha" in version, "beta" in version, version
