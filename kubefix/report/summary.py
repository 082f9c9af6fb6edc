"""The counts that every report gives, and the exit code that follows from them."""

from dataclasses import dataclass, field
from enum import Enum, auto

from kubefix.catalog.apis import parse_release
from kubefix.findings import EXCUSED, UNREADABLE, Finding, Safety
from kubefix.plan.inventory import IngressInventory
from kubefix.plan.model import FoundRelease, Plan


class Mode(Enum):
    CHECK = auto()
    DRY_RUN = auto()
    WRITE = auto()


@dataclass(frozen=True)
class Summary:
    target: str
    files: int
    changed_files: int
    fixed: int  # or fixable, where nothing is written
    left: int
    left_unsafe: int
    unreadable: int
    excused: int
    notes: int
    oldest_release: str | None  # that accepts what the fixes write
    set_aside: int  # policies that only older clusters are to get
    skipped: dict[str, int]
    releases: list[FoundRelease]
    read: dict[str, int] = field(default_factory=dict)  # in a cluster
    ingress_nginx: IngressInventory | None = None


def summarize(plan: Plan) -> Summary:
    findings = plan.findings
    left = [finding for finding in findings if finding.is_left and finding.rule != UNREADABLE]
    notes = [finding for finding in findings if finding.safety is Safety.NOTE]
    needs = [release for finding in findings if finding.fixed and (release := parse_release(finding.needs))]
    return Summary(
        target=plan.target,
        files=plan.files,
        changed_files=len(plan.changes),
        fixed=sum(finding.fixed and not finding.kept_in for finding in findings),
        set_aside=sum(finding.fixed and bool(finding.kept_in) for finding in findings),
        skipped=plan.skipped,
        releases=plan.releases,
        read=plan.read,
        ingress_nginx=plan.inventory,
        left=len(left),
        left_unsafe=sum(finding.safety is Safety.UNSAFE for finding in left),
        unreadable=sum(finding.rule == UNREADABLE for finding in findings),
        excused=sum(note.rule == EXCUSED for note in notes),
        notes=sum(note.rule != EXCUSED for note in notes),
        oldest_release=str(max(needs)) if needs else None,
    )


def is_open(finding: Finding, mode: Mode) -> bool:
    """Whether something is still to do about a finding once the command has run."""
    return finding.is_left or (finding.fixed and mode is not Mode.WRITE)


def exit_code(plan: Plan, mode: Mode) -> int:
    return int(any(is_open(finding, mode) and not finding.is_tolerated for finding in plan.findings))
