"""Each value of `--format`, read as its consumer reads it."""

import json
import re
from html import unescape
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from kubefix.report.markdown import prose, table
from kubefix.settings import Format
from kubefix.syntax.encoding import decode
from tests.bulk.repos import BROKEN, OLD, POLICY, UNSAFE
from tests.support.golden import cases
from tests.support.run import kubefix, read_tree, write_tree

ODD_NAME = "a, b: 100%#.yaml"


@pytest.fixture
def report(tmp_path):
    """Runs kubefix in a subfolder of a repository."""
    write_tree(tmp_path, {".git/HEAD": ""})

    def run(form, files, *arguments):
        return kubefix(*arguments or ["check"], f"--format={form}", cwd=write_tree(tmp_path / "deploy", files)).out

    return run


def named(name):
    return OLD.replace("reader", json.dumps(name))


def test_text_reads_like_a_compilers(report):
    lines = report("text", {"hook.yaml": UNSAFE, "x.yaml": BROKEN}, "check", "--target=1.34").splitlines()
    assert re.match(r"hook\.yaml:\d+:\d+: unsafe \[[\w-]+\] ValidatingWebhookConfiguration/guard: ", lines[0])
    assert lines[1].startswith("  next: ") and "--unsafe-rule" in lines[1]
    assert lines[-2:] == [
        "Target: Kubernetes 1.34. Read 2 files.",
        "0 fixable, 1 left (1 with an unsafe fix), 1 unreadable, 0 excused, 0 notes.",
    ]


@pytest.mark.parametrize("form", Format)
def test_no_control_character_of_a_file_is_printed(report, form):
    out = report(form, {"\x1b[2J\r.yaml": named("\x1b]0;title\x07\n::error::x\x9b\u202e\x7f")})
    assert "title" in out
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|^::error::", out, re.MULTILINE)


def test_github(report):
    first, second, *_ = report("github", {ODD_NAME: named("50%0A"), "0.yaml": "# kubefix: ignore\n" + OLD}).splitlines()
    properties, message = re.fullmatch("::error (.*?)::(.*)", first).groups()
    assert properties.split(",")[:3] == ["file=deploy/a%2C b%3A 100%25#.yaml", "line=1", "col=1"]
    assert message.startswith("Role/50%250A: ")
    assert second.startswith("::notice file=deploy/0.yaml,")


def test_a_deprecated_api_is_a_warning(report):
    assert report("github", {"x.yaml": OLD}, "check", "--target=1.21").startswith("::warning ")


def test_gitlab(report):
    issues = json.loads(report("gitlab", {ODD_NAME: f"{OLD}---\n{OLD}"}))
    moved = json.loads(report("gitlab", {ODD_NAME: f"# Moved down\n{OLD}---\n{OLD}"}))
    assert set(issues[0]) == {"description", "check_name", "fingerprint", "severity", "location"}
    assert issues[1]["location"] == {"path": f"deploy/{ODD_NAME}", "lines": {"begin": 7}}
    assert issues[0]["severity"] == "critical"
    assert issues[0]["fingerprint"] != issues[1]["fingerprint"]
    assert [issue["fingerprint"] for issue in moved] == [issue["fingerprint"] for issue in issues]


def test_what_rewrite_fixed_is_not_reported_to_ci(report):
    assert json.loads(report("gitlab", {"x.yaml": OLD}, "rewrite")) == []


def test_paths_start_at_the_root_of_the_repository_that_was_named(tmp_path):
    write_tree(tmp_path, {"repo/.git/HEAD": "", "repo/deploy/x.yaml": OLD})
    assert " file=deploy/x.yaml," in kubefix("check", tmp_path / "repo/deploy", "--format=github", cwd=tmp_path).out


def test_sarif(report):
    log = json.loads(report("sarif", {ODD_NAME: named("{0} [here](1)"), "x.yaml": BROKEN}))
    (run,) = log["runs"]
    result = run["results"][0]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert (log["version"], result["level"]) == ("2.1.0", "error")
    assert re.fullmatch(r"[\w/.%]+", uri) and unquote(uri) == f"deploy/{ODD_NAME}"
    assert result["message"]["text"].startswith(r"Role/{{0}} \[here\](1): ")
    rules = [run["tool"]["driver"]["rules"][result["ruleIndex"]] for result in run["results"]]
    assert [rule["id"] for rule in rules] == [result["ruleId"] for result in run["results"]]
    assert all(rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help"))
    assert "```yaml" in rules[0]["help"]["markdown"]


def test_sarif_past_githubs_limit_keeps_the_gravest_and_says_how_many_are_left_out(report, monkeypatch):
    monkeypatch.setattr("kubefix.report.sarif.MOST_RESULTS", 1)
    excused = f"# kubefix: ignore\n{OLD}"
    (run,) = json.loads(report("sarif", {"a.yaml": excused, "b.yaml": excused, "z.yaml": OLD}))["runs"]

    assert [result["level"] for result in run["results"]] == ["error"]
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].startswith("2 of 3 findings")


def test_sarif_offers_no_fix_that_would_drop_a_policy(report):
    assert '"fixes"' not in report("sarif", {"bundle.yaml": f"{POLICY}---\n{OLD}"})


def with_fixes(text, replacements):
    """Section 3.30 of the standard: a region with no end column stops before the line's end."""
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    for replacement in sorted(replacements, key=lambda each: -each["deletedRegion"]["startLine"]):
        region = replacement["deletedRegion"]
        last = starts[region["endLine"] - 1]
        end = (
            last + region["endColumn"] - 1 if "endColumn" in region else re.compile("[^\r\n]*").match(text, last).end()
        )
        inserted = replacement.get("insertedContent", {"text": ""})["text"]
        text = text[: starts[region["startLine"] - 1]] + inserted + text[end:]
    return text


@pytest.mark.parametrize("case", cases(), ids=str)
def test_sarif_fixes_give_what_rewrite_gives(case, tmp_path):
    log = json.loads(kubefix("check", *case.arguments[1:], "--format=sarif", cwd=write_tree(tmp_path, case.before)).out)
    by_file = {}
    for result in log["runs"][0]["results"]:
        for change in (change for fix in result.get("fixes", ()) for change in fix["artifactChanges"]):
            by_file.setdefault(unquote(change["artifactLocation"]["uri"]), []).extend(change["replacements"])

    assert read_tree(tmp_path) == case.before
    for name, replacements in by_file.items():
        assert with_fixes(decode(case.before[name]), replacements) == decode(case.after[name])


@pytest.mark.parametrize("text", [OLD, OLD.replace("\n", "\r\n"), "kind: Role\n" + OLD.split("\n")[0]])
def test_a_sarif_fix_keeps_the_line_ends(report, text):
    (fix,) = json.loads(report("sarif", {"x.yaml": text.encode()}))["runs"][0]["results"][0]["fixes"]
    assert with_fixes(text, fix["artifactChanges"][0]["replacements"]) == text.replace("v1beta1", "v1")


def test_markdown_sorts_findings_by_what_they_ask_of_the_reader(report):
    files = {"hook.yaml": UNSAFE, "a|b.yaml": OLD, "x.yaml": BROKEN}
    html = MarkdownIt().enable("table").render(report("markdown", files, "rewrite", "--unsafe"))
    assert re.findall("<h3>(.*)</h3>", html)[:3] == ["Needs a person (1)", "Unsafe fixes to review (1)", "Fixes (1)"]
    assert "<td><code>deploy/a|b.yaml:1</code></td>" in html


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> **bold** [link](x) ![image](x) ~~gone~~ &amp; $x$",
        "a | b `c | d` e",
        "ask @team about #12, see https://x.example or www.x.example :smile:",
        "one ` tick @team <b>",
        "`` <b> `` `a`@team",
        "back\\`<b>`slash\\",
    ],
)
def test_text_stays_text_in_markdown(text):
    html = MarkdownIt().enable(["table", "strikethrough"]).render("".join(table(["x", "y"], [[prose(text), "end"]])))
    cell, end = re.findall("<td>(.*)</td>", html)
    assert (unescape(re.sub("</?code>", "", cell)).replace("`", ""), end) == (text.replace("`", ""), "end")
    assert not re.search(r"[<@]|#1|://|www\.|:smile:", re.sub("<code>.*?</code>", "", cell))
