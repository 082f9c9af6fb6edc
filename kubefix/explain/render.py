"""An explanation for people, and for programs."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from kubefix.explain.model import Explanation, NextStep
from kubefix.report.text import printable
from kubefix.sensitive import without_url_credentials

FORMAT_VERSION = 1
NOTHING = (
    "The text holds no error about an API that a cluster does not serve, such as 'no matches for kind'.\n"
    "To check manifests themselves, run `kubefix check`.\n"
)
_MOST_PLACES = 10


def as_text(explanations: list[Explanation], roots: Iterable[Path]) -> str:
    searched = ", ".join(map(str, roots))
    return (
        "\n".join("".join(f"{printable(line)}\n" for line in _lines(each, searched)) for each in explanations)
        or NOTHING
    )


def _lines(explanation: Explanation, searched: str) -> Iterator[str]:
    failure, diagnosis, times = explanation.failure, explanation.diagnosis, len(explanation.mentions)
    title = " in ".join(filter(None, (failure.kind, failure.api))) or "An API that the error does not name"
    yield f"{title} ({times} times)" if times > 1 else title
    sections = {
        "cause": [diagnosis.summary],
        "evidence": list(diagnosis.evidence),
        "where": _where(explanation, searched),
        "settle": _steps([diagnosis.settle] if diagnosis.settle else []),
        "fix": _steps(diagnosis.steps),
    }
    for label, lines in sections.items():
        for index, line in enumerate(lines):
            yield f"  {'' if index else label + ':':10}{line}"


def _where(explanation: Explanation, searched: str) -> list[str]:
    places = explanation.places
    if places:
        names = (place.address or "/".join(filter(None, (place.kind, place.name))) for place in places)
        lines = [f"{place.path}:{place.line} ({name})" for place, name in zip(places, names, strict=True)]
    else:
        hints = ((f"{m.file}:{m.line}" if m.line else m.file, m.address or m.name) for m in explanation.mentions)
        lines = [f"The error names {', '.join(filter(None, hint))}." for hint in dict.fromkeys(hints) if any(hint)]
        lines = [without_url_credentials(line) for line in lines]  # kubectl names a URL that it read in full
    lines[_MOST_PLACES:] = [f"and {len(lines) - _MOST_PLACES} more"] if len(lines) > _MOST_PLACES else []
    absent = f"No file under {searched} has it. It may come from a remote chart or base, or be fixed already."
    return lines if places else [*lines, absent if searched else "Pass --in PATH to find the file and line."]


def _steps(steps: Iterable[NextStep]) -> list[str]:
    return [line for step in steps for line in (step.text, step.command and f"  $ {step.command}") if line]


def as_json(explanations: list[Explanation]) -> str:
    failures = [
        {
            "kind": each.failure.kind,
            "group": each.failure.group,
            "version": each.failure.version,
            "count": len(each.mentions),
            **asdict(each.diagnosis),
            "places": [asdict(place) for place in each.places],
        }
        for each in explanations
    ]
    return json.dumps({"version": FORMAT_VERSION, "failures": failures}, indent=2) + "\n"
