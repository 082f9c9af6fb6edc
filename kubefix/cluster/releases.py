"""Plans the repair of each Helm release."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from kubefix.catalog.connection import StatusError
from kubefix.cluster.hiding import hidden_diff, without_values
from kubefix.cluster.live import LiveCluster, found, refused, unread
from kubefix.cluster.manifests import Conversion, convert
from kubefix.cluster.records import DEPLOYED, STORES, UNINSTALLING, CorruptRecord, History, Record, Revision, in_use
from kubefix.cluster.revisions import converted_from, successor
from kubefix.findings import HELM_RELEASE, Finding, Remark, Safety
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import text_at

_AHEAD = 8  # releases that are fetched while one is converted
Fetches = dict[Revision, Future[dict[str, Any]]]


@dataclass
class Draft:
    """One revision, converted."""

    record: Record
    manifest: Conversion
    hooks: list[Conversion]

    @property
    def parts(self) -> list[tuple[str, Conversion]]:
        names = (f"hooks/{hook.get('name')}.yaml" for hook in self.record.hooks)
        return [("manifest.yaml", self.manifest), *zip(names, self.hooks, strict=True)]

    @property
    def changes(self) -> bool:
        return any(conversion.edits for _, conversion in self.parts)

    def fields(self) -> dict[str, Any]:
        """Those of the release that change."""
        fields: dict[str, Any] = {"manifest": self.manifest.result} if self.manifest.edits else {}
        if any(conversion.edits for conversion in self.hooks):
            hooks = zip(self.record.hooks, self.hooks, strict=True)
            fields["hooks"] = [_hook(hook, each) for hook, each in hooks if each.result or not each.edits]
        return fields


@dataclass
class Repair:
    """What one release needs."""

    last: Revision
    findings: list[Finding] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)  # each becomes a new revision
    stale: list[Revision] = field(default_factory=list)  # to be superseded

    def records(self) -> list[Record]:
        numbered = enumerate(self.drafts, self.last.number + 1)
        return [successor(draft.record, number, draft.fields()) for number, draft in numbered]

    def diff(self) -> str:
        return "".join(
            hidden_diff(f"{draft.record.revision.path}/{name}", f"{new.revision.path}/{name}", conversion)
            for draft, new in zip(self.drafts, self.records(), strict=True)
            for name, conversion in draft.parts
        )

    def advised(self, cluster: LiveCluster) -> list[Finding]:
        """The findings, of which the last that can be fixed gives the command for all."""
        words = ("kubefix", "cluster", "rewrite", self.last.release, "--namespace", self.last.namespace)
        command = cluster.command(*words, options=("target", "select", "ignore", "rules", "unsafe", "unsafe_rule"))
        last = max((each for each in self.findings if each.fixed), key=lambda f: (f.path, f.line), default=None)
        return [
            replace(each, next_step=f"{each.next_step} Run `{command}`.".lstrip()) if each is last else each
            for each in self.findings
        ]

    def withheld(self, cause: str, next_step: str) -> "Repair":
        """The same findings, for a release that stays as it is."""
        findings = [
            replace(each, fixed=False, safety=Safety.MANUAL, message=f"{each.message} {cause}", next_step=next_step)
            if each.fixed
            else each
            for each in self.findings
        ]
        return Repair(self.last, findings)


def repairs(cluster: LiveCluster, histories: list[History]) -> Iterator[Repair]:
    """Only a few records are in memory at a time."""
    with ThreadPoolExecutor(_AHEAD) as pool:

        def fetch(history: History) -> tuple[History, Fetches]:
            return history, {each: pool.submit(cluster.connection.get, each.url) for each in in_use(history)}

        inside = lru_cache(maxsize=1)(cluster.inside)  # the releases come by namespace
        coming = map(fetch, histories)
        ahead = deque(islice(coming, _AHEAD))
        while ahead:
            ahead.extend(islice(coming, 1))
            history, fetches = ahead.popleft()
            yield _repair(inside(history[-1].namespace), history, fetches)


def _repair(cluster: LiveCluster, history: History, fetches: Fetches) -> Repair:
    repair, drafts = Repair(history[-1]), []
    deployed = [revision for revision in history if revision.status == DEPLOYED]
    is_resumed = False
    revisions = list(fetches)
    for revision in revisions:
        try:
            holder = fetches[revision].result() if revision in fetches else cluster.connection.get(revision.url)
            record = Record.decoded(revision, holder)
        except (StatusError, CorruptRecord) as error:
            repair.findings.append(_unread(revision, error))
            continue
        source = converted_from(record) if revision in deployed[-1:] else None
        if any(each.number == source for each in deployed):
            is_resumed = True
            if revision == repair.last and history[-2].number != source:  # the failed revision is still to follow
                revisions.append(history[-2])
        drafts.append(_draft(cluster, record))
    is_whole = len(drafts) == len(revisions)
    repair.findings += (finding for draft in drafts for finding in _findings(draft))
    # Once the deployed revision has a successor, the last needs one too, or Helm would forget what it created.
    repair.drafts = drafts if drafts and drafts[0].changes else [draft for draft in drafts if draft.changes]
    if len(revisions) > len(fetches) and not repair.drafts:
        repair.drafts = drafts[1:]
    is_replaced = any(draft.record.revision.status == DEPLOYED for draft in repair.drafts)
    repair.stale = deployed if is_replaced else deployed[:-1] if is_resumed else []
    if is_resumed:
        remark = Remark(HELM_RELEASE, Safety.SAFE, "A rewrite of this release was cut short.", fixed=True)
        repair.findings.append(found(repair.last.path, remark, **_place(repair.last)))
    if not is_whole:
        return repair.withheld("Another revision of the release cannot be read.", "See the finding on that one.")
    return _unless_blocked(cluster, repair, drafts)


def _unless_blocked(cluster: LiveCluster, repair: Repair, drafts: list[Draft]) -> Repair:
    newest = max(drafts, key=lambda draft: draft.record.revision.number)
    last = newest.record.revision
    if last.status.startswith("pending") or (last.status == UNINSTALLING and not newest.manifest.is_stuck):
        command = cluster.command(
            "kubectl", "delete", STORES[last.store].lower(), last.name, "--namespace", last.namespace
        )
        step = f"Wait for Helm to finish. If none is running, remove that revision with `{command}`."
        return repair.withheld(f"Revision {last.number} is {last.status}.", step)
    if newest.record.label != repair.last.status:
        return repair.withheld("Helm has changed the release meanwhile.", "Run kubefix again.")
    if any(conversion.stays_stuck for draft in drafts for _, conversion in draft.parts):
        return repair.withheld("Helm could still not read the release.", "Settle its other objects first.")
    return repair


def _draft(cluster: LiveCluster, record: Record) -> Draft:
    manifest, *hooks = (convert(cluster, each.get("manifest", "")) for each in (record.release, *record.hooks))
    return Draft(record, manifest, hooks)


def _hook(hook: dict[str, Any], conversion: Conversion) -> dict[str, Any]:
    if not conversion.edits:
        return hook
    kind = text_at(YamlDocument(conversion.edits[0].text).root, "kind") or hook.get("kind")
    return {**hook, "manifest": conversion.result, "kind": kind}


def _findings(draft: Draft) -> Iterator[Finding]:
    revision, chart = draft.record.revision, draft.record.chart
    where = f"It is in release {revision.namespace}/{revision.release}, revision {revision.number}, chart {chart}."
    for name, conversion in draft.parts:
        line, position = 1, 0
        for remark in conversion.remarks:
            line, position = line + conversion.text.count("\n", position, remark.position), remark.position
            headline, stop, causes = remark.message.partition(". ")
            causes = causes and without_values(causes, draft.record.values, conversion.text)
            message = f"{headline}{stop}{causes}" + f" {where}" * (remark.safety is not Safety.NOTE)
            yield found(
                f"{revision.path}/{name}", replace(remark, message=message), line, **_place(revision), chart=chart
            )


def _place(revision: Revision) -> dict[str, Any]:
    return {"namespace": revision.namespace, "release": revision.release, "revision": revision.number}


def _unread(revision: Revision, error: StatusError | CorruptRecord) -> Finding:
    what = f"The {STORES[revision.store]} {revision.name}"
    if isinstance(error, StatusError):
        return refused(revision.path, what, error, f"get on {revision.store}", **_place(revision))
    step = "Nothing in it was checked. If Helm cannot read it either, restore it from a backup or delete it."
    return unread(revision.path, what, str(error), step, **_place(revision))
