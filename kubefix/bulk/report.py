"""The fleet report. Each form is made piece by piece, with one repository in memory at a time."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from kubefix.bulk.output import report_stem
from kubefix.bulk.results import Fleet, Result, Status
from kubefix.bulk.totals import AddOnTally, Tally, Totals
from kubefix.report.json import json_pieces
from kubefix.report.markdown import code, prose, table
from kubefix.report.text import printable, style

FORMAT_VERSION = 1
_PAGE = Path(__file__).with_name("page")
_COLOURS: dict[str, str] = {Status.READY: "32", Status.FIXED: "34", Status.NEEDS_PERSON: "33", Status.FAILED: "31"}
_PLAIN_URL = re.compile(r"https?://[\w.:/%~+-]+")


def save_reports(fleet: Fleet, totals: Totals, output: Path) -> Path:
    """Writes every form but the terminal's. Returns the page."""
    for suffix, render in ((".json", as_json), (".md", as_markdown), (".html", as_html)):
        draft = fleet.folder / "draft"
        with draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(render(fleet, totals))
        path = draft.replace(output / f"{report_stem(fleet.shard)}{suffix}")
    return path


def as_text(fleet: Fleet, totals: Totals, colour: bool) -> Iterator[str]:
    widest = max(map(len, ("Repository", *map(printable, fleet.names))))
    heading = f"{'Repository':{widest}}  {'Status':14}  {_fixed(fleet).capitalize():>7}  {'Left':>5}  Where"
    yield style("1", heading, colour) + "\n"
    for result in fleet:
        status = style(_COLOURS[result.status], f"{_status(fleet, result.status):14}", colour)
        fixed, left = _counts(result)
        where = printable(result.request or _where(result, str))
        yield f"{printable(result.name):{widest}}  {status}  {fixed:>7}  {left:>5}  {where}".rstrip() + "\n"
        if result.problem:
            yield f"  {style(_COLOURS[result.status], printable(result.problem), colour)}\n"
    if totals.releases:
        yield "\n" + style("1", f"Breaks in  {_fixed(fleet).capitalize():>7}  {'Left':>5}  Repositories", colour) + "\n"
    for release, tally in totals.releases.items():
        yield f"{printable(release):9}  {tally.fixed:7}  {tally.left:5}  {tally.repositories:12}\n"
    yield f"\n{printable(_overview(fleet, totals))}\n"
    if totals.not_read:
        yield f"{printable(_not_read(totals))}\n"


def as_markdown(fleet: Fleet, totals: Totals) -> Iterator[str]:
    fixed = _fixed(fleet).capitalize()
    yield f"# Fleet report\n\n{prose(_overview(fleet, totals))}\n\n"
    rows = ((code(each.name), _status(fleet, each.status), *_counts(each), _markdown_where(each)) for each in fleet)
    yield from table(("Repository", "Status", fixed, "Left", "Where"), rows)
    sections = (("What breaks when", "Kubernetes", totals.releases), ("By rule", "Rule", totals.rules))
    for title, column, tallies in sections:
        if tallies:
            yield f"\n## {title}\n\n"
            yield from table((column, fixed, "Left", "Repositories"), map(_tally_row, tallies.items()))
    if totals.add_ons:
        yield "\n## Add-ons\n\n"
        add_ons = ((*_tally_row(item), prose(_releases(item[1]))) for item in totals.add_ons.items())
        yield from table(("Add-on", fixed, "Left", "Repositories", "Releases found"), add_ons)
    if totals.not_read:
        yield f"\n{prose(_not_read(totals))}\n"


def as_json(fleet: Fleet, totals: Totals) -> Iterator[str]:
    return json_pieces(_head(fleet, totals), repositories=map(vars, fleet))


def as_html(fleet: Fleet, totals: Totals) -> Iterator[str]:
    """The page carries the JSON report, and its script builds text nodes from it. No other script may run."""
    styles, script = ((_PAGE / name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; base-uri 'none'; style-src {_hash(styles)}; script-src {_hash(script)}"
    page = (_PAGE / "page.html").read_text("utf-8").replace("{policy}", policy).replace("{styles}", styles)
    before, after = page.replace("{script}", script).split("{report}")
    yield before
    yield from (piece.replace("<", "\\u003c") for piece in as_json(fleet, totals))
    yield after


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _head(fleet: Fleet, totals: Totals) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "target": fleet.target,
        "dry_run": fleet.dry_run,
        "shard": fleet.shard._asdict() if fleet.shard else None,
        "summary": {key: value for key, value in asdict(totals).items() if key != "exit_code"},
    }


def _fixed(fleet: Fleet) -> str:
    return "fixable" if fleet.dry_run else "fixed"


def _status(fleet: Fleet, status: str) -> str:
    return _fixed(fleet) if status == Status.FIXED else "needs a person" if status == Status.NEEDS_PERSON else status


def _overview(fleet: Fleet, totals: Totals) -> str:
    shard = f" in shard {fleet.shard.number}/{fleet.shard.of}" if fleet.shard else ""
    counts = ", ".join(f"{_status(fleet, status)}: {number}" for status, number in totals.statuses.items())
    return f"Target: {fleet.target}. Repositories{shard}: {len(fleet.names)} ({counts})."


def _releases(tally: AddOnTally) -> str:
    return ", ".join(f"{release} ({number})" for release, number in tally.releases.items())


def _not_read(totals: Totals) -> str:
    kinds = (f"{kind.replace('_', ' ')}: {unread.count}" for kind, unread in totals.not_read.items())
    return f"Not read ({', '.join(kinds)})."


def _counts(result: Result) -> tuple[str, str]:
    if not result.summary:
        return "-", "-"
    aside = f" ({number} set aside)" if (number := result.summary.get("set_aside")) else ""
    return f"{result.counted('fixed')}{aside}", str(result.counted("left", "unreadable"))


def _where(result: Result, quoted: Callable[[str], str]) -> str:
    if result.branch:
        place = ", pushed" if result.pushed else f" in {quoted(result.clone)}" if result.clone else ""
        return quoted(result.branch) + place
    return quoted(result.patch) if result.patch else ""


def _markdown_where(result: Result) -> str:
    link = f"<{result.request}>" if result.request and _PLAIN_URL.fullmatch(result.request) else ""
    return " ".join(filter(None, (link or _where(result, code), prose(result.problem or ""))))


def _tally_row(item: tuple[str, Tally]) -> tuple[str, ...]:
    name, tally = item
    return code(name), str(tally.fixed), str(tally.left), str(tally.repositories)
