"""Files that a tool wrote, whose fix belongs in their source."""

from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import GENERATED, Finding, Safety
from kubefix.hosts.code.surroundings import Surroundings
from kubefix.plan.guards import says_generated
from kubefix.plan.model import Proposal
from kubefix.workspace.source import Source

_SOURCE_OF = {".js": ".ts", ".mjs": ".mts", ".cjs": ".cts", ".jsx": ".tsx"}


def point_to_source(engine: Engine, source: Source, outcome: Proposal, around: Surroundings) -> Proposal:
    """The same outcome for a file that is not generated or was named, and otherwise only its findings."""
    if source.path in around.named or not outcome.findings or not is_generated(source):
        return outcome
    findings = [finding for finding in outcome.findings if finding.safety is not Safety.NOTE]
    pointed = [_pointed(finding, source, around) for finding in findings if engine.router.is_on(GENERATED)]
    return Proposal(pointed + [finding for finding in outcome.findings if finding.safety is Safety.NOTE])


def is_generated(source: Source) -> bool:
    return bool(_is_synthesized(source) or _typescript(source) or says_generated(source.path, source.text))


def _is_synthesized(source: Source) -> bool:
    return source.path.name in ("cdk.tf.json", "cdk.tf") or "cdktf.out" in source.path.parts


def _typescript(source: Source) -> Path | None:
    """What a JavaScript file was compiled from."""
    suffix = _SOURCE_OF.get(source.path.suffix)
    return path if suffix and (path := source.path.with_suffix(suffix)).is_file() else None


def _pointed(finding: Finding, source: Source, around: Surroundings) -> Finding:
    origin = _typescript(source)
    if _is_synthesized(source):
        folders = source.path.resolve().parents
        project = next((folder for folder in folders if (folder / "cdktf.json").is_file()), Path())
        kind = finding.subject.partition("/")[0]
        paths = around.mentioning(kind, project) if kind else []
        names = " or ".join(path.as_posix() for path in paths if not _typescript(Source(path, b"")))
        step = f"Fix {names or 'the cdktf app'}, then run `cdktf synth` again."
    else:
        step = f"Fix {origin.as_posix() if origin else 'its source'}, then generate it again."
    return replace(
        finding,
        rule=GENERATED,
        safety=Safety.MANUAL,
        fixed=False,
        replacement=None,
        message=f"{finding.message} This file is generated.",
        next_step=f"{step} To edit the file itself, name it on the command line.",
    )
