"""Joins the JSON reports of shards into the report of the whole fleet."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

from kubefix.bulk.output import workspace
from kubefix.bulk.report import FORMAT_VERSION
from kubefix.bulk.results import Fleet, Result, Status
from kubefix.errors import UsageError
from kubefix.syntax.encoding import decode

_TEXT, _NUMBER, _FLAG, _MAYBE_TEXT = ({"type": kind} for kind in ("string", "integer", "boolean", ["string", "null"]))


def _record(may_be_null: bool = False, /, **properties: Any) -> dict[str, Any]:
    return {
        "type": ["object", "null"] if may_be_null else ["object"],
        "required": list(properties),
        "properties": properties,
    }


_FINDING = _record(path=_TEXT, line=_NUMBER, rule=_TEXT, fixed=_FLAG, removed_in=_MAYBE_TEXT, **{"class": _TEXT})
_SUMMARY = _record(True, target=_TEXT, fixed=_NUMBER, left=_NUMBER, unreadable=_NUMBER)
# Earlier reports of this version lack these.
_FINDING["properties"]["add_on"] = _MAYBE_TEXT
_SUMMARY["properties"]["skipped"] = {"type": "object", "additionalProperties": _NUMBER}
_SUMMARY["properties"]["releases"] = {"type": "array", "items": _record(project=_TEXT, release=_TEXT, path=_TEXT)}
_REPOSITORY = _record(
    name=_TEXT,
    status={"enum": list(Status)},
    exit_code={"enum": [0, 1, 2]},
    summary=_SUMMARY,
    findings={"type": "array", "items": _FINDING},
    diff=_TEXT,
    pushed=_FLAG,
    **dict.fromkeys(("problem", "default_branch", "base", "branch", "request", "clone", "patch"), _MAYBE_TEXT),
)
_REPORT = _record(
    target=_TEXT,
    dry_run=_FLAG,
    shard=_record(True, number=_NUMBER, of={**_NUMBER, "maximum": 10**6}, fleet=_TEXT),
    repositories={"type": "array", "items": _REPOSITORY},
)


@contextmanager
def merged_fleet(paths: list[Path], output: Path) -> Iterator[Fleet]:
    """Refuses shards that would not add up to one whole run."""
    with workspace(output, None) as folder:
        fleet = Fleet("", False, folder, [])
        given: dict[int, Path] = {}
        first: dict[str, Any] = {}
        for path in paths:
            report = _read(path)
            shard = report["shard"] or {"number": 1, "of": 1, "fleet": ""}
            run = {"target": report["target"], "--dry-run": report["dry_run"], "number of shards": shard["of"]}
            run["list of repositories"] = shard["fleet"]
            first = first or run
            for what in (what for what in run if run[what] != first[what]):
                raise UsageError(f"{path} and {paths[0]} are not shards of one run: they differ in their {what}.")
            if shard["number"] in given:
                raise UsageError(f"{path} and {given[shard['number']]} are both shard {shard['number']}.")
            given[shard["number"]] = path
            fleet.target, fleet.dry_run = report["target"], report["dry_run"]
            for item in report["repositories"]:
                fleet.save(Result(**{field.name: item[field.name] for field in fields(Result)}))
                fleet.names.append(item["name"])
        total = first["number of shards"]
        if missing := [f"{number}/{total}" for number in range(1, total + 1) if number not in given]:
            raise UsageError(f"No report was given for shard {', '.join(missing[:20])}.")
        yield fleet


def _read(path: Path) -> dict[str, Any]:
    try:
        report: dict[str, Any] = json.loads(decode(path.read_bytes()))
    except OSError as error:
        raise UsageError(f"{path}: cannot read: {str(error.strerror).lower()}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON: {error}.") from None
    if not isinstance(report, dict) or "repositories" not in report:
        raise UsageError(f"{path}: not a JSON report of kubefix bulk.")
    if (version := report.get("version")) != FORMAT_VERSION:
        raise UsageError(f"{path}: it has version {version!r}, and this kubefix reads version {FORMAT_VERSION}.")
    for fault in Draft202012Validator(_REPORT).iter_errors(report):
        raise UsageError(f"{path}: the report is damaged at {fault.json_path}: {fault.message[:200]}.")
    return report
