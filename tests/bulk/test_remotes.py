"""Pushes, requests, time limits, and runs that are cut short."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kubefix.bulk import pacing
from tests.bulk.repos import (
    BRANCH,
    OLD,
    Forge,
    branches,
    bulk,
    checkout,
    clone,
    commit,
    git,
    only,
    remote,
    results,
    script,
    wait_until,
)


def is_running(pid_file):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid_file.read_text().strip()], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def hang(hook):
    """Makes a remote's hook hang. Returns the file in which it leaves its process id."""
    pid_file = Path("hanging").absolute()
    script(hook, f"echo $$ > {pid_file}.new && mv {pid_file}.new {pid_file} && exec sleep 600")
    return pid_file


@pytest.mark.parametrize("form", ["url", "path", "clone"])
def test_nothing_is_pushed_without_push(form):
    bare = remote("shop")
    place = {"url": bare.as_uri(), "path": bare, "clone": clone(bare, "shop")}[form]

    assert not only(bulk(place))["pushed"]
    assert branches(bare) == ["main"]
    assert only(bulk(place, "--push"))["pushed"]
    assert git(bare, "rev-list", "--count", f"main..{BRANCH}") == "1"


def test_a_push_publishes_no_commit_that_is_only_local():
    bare = remote("shop")
    commit(clone(bare, "shop"), {"private.txt": "not yet\n"})
    bulk("shop", "--push")
    assert git(bare, "ls-tree", "--name-only", BRANCH) == "role.yaml"


def test_a_rejected_push_is_reported_and_the_rest_go_on():
    locked, other = remote("locked"), remote("open")
    script(locked / "hooks/pre-receive", "echo 'branch names must start with a ticket' >&2; exit 1")
    checkout("lonely")

    run = bulk(locked, other, "lonely", "--push")

    rejected = results(run)["locked.git"]
    assert (run.code, rejected["status"], rejected["pushed"], rejected["summary"]["fixed"]) == (2, "failed", False, 1)
    assert "must start with a ticket" in rejected["problem"]
    assert "no remote" in results(run)["lonely"]["problem"]
    assert (branches(locked), branches(other)) == (["main"], [BRANCH, "main"])


def test_a_run_on_another_machine_keeps_or_replaces_only_kubefixs_commit(monkeypatch):
    bare = remote("shop")
    bulk(bare, "--push", "-o", "first")
    first = git(bare, "rev-parse", BRANCH)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2040-01-01T00:00:00Z")
    bulk(bare, "--push", "-o", "second")
    assert git(bare, "rev-parse", BRANCH) == first

    theirs = clone(bare, "theirs")
    base = commit(theirs, {"second.yaml": OLD})
    git(theirs, "push")
    bulk(bare, "--push", "-o", "third")
    assert git(bare, "rev-parse", f"{BRANCH}^") == base

    git(theirs, "fetch")
    git(theirs, "switch", BRANCH)
    added = commit(theirs, {"review.txt": "fine\n"})
    git(theirs, "push")
    for output in ("first", "fourth"):
        assert "on the remote has commits" in only(bulk(bare, "--push", "-o", output))["problem"]
    assert git(bare, "rev-parse", BRANCH) == added


def test_a_commit_that_arrives_during_the_run_is_not_overwritten():
    bare = remote("shop")
    mine, theirs = clone(bare, "mine"), clone(bare, "theirs")
    added = commit(theirs, {"review.txt": "fine\n"})
    racer = script(Path("racer").absolute(), f'git -C {theirs} push -q origin HEAD:{BRANCH}; git receive-pack "$@"')
    git(mine, "config", "remote.origin.receivepack", racer)

    assert "stale info" in only(bulk(mine, "--push"))["problem"]
    assert git(bare, "rev-parse", BRANCH) == added


@pytest.mark.parametrize("program", ["gh", "glab"])
def test_a_request_is_opened_once_and_then_updated(program):
    forge, bare = Forge(program), remote("shop", branch="trunk")
    url = f"https://{'github' if program == 'gh' else 'gitlab'}.example/team/shop.git"
    git(".", "config", "--global", f"url.{bare}.insteadOf", url)

    runs = [only(bulk(url, "--push", "--pr")) for _ in range(2)]
    commit(clone(bare, "shop"), {"more.yaml": OLD})
    git("shop", "push", "--quiet")
    runs.append(only(bulk(url, "--push", "--pr")))

    (request,) = forge.requests
    assert [run["request"] for run in runs] == [request["url"]] * 3
    assert (request["head_repo"], "`more.yaml:1`" in request["body"]) == (url, True)
    assert (request["repo"], request["head"], request["base"], request["edits"]) == (url, BRANCH, "trunk", 1)
    assert "1.34" in request["title"] and "`role.yaml:1`" in request["body"]


def test_a_branch_that_was_deleted_on_the_remote_is_pushed_again():
    bare = remote("shop")
    for _ in range(2):
        bulk(bare.as_uri(), "--push")
    git(bare, "branch", "--delete", "--force", BRANCH)

    assert only(bulk(bare.as_uri(), "--push"))["problem"] is None
    assert git(bare, "rev-list", "--count", f"main..{BRANCH}") == "1"


def test_a_sha256_repository(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DEFAULT_HASH", "sha256")
        bare = remote("shop")

    assert [only(bulk(bare.as_uri(), "--push"))["status"] for _ in range(2)] == ["fixed"] * 2
    assert len(git(bare, "rev-parse", BRANCH)) == 64


@pytest.mark.parametrize("is_checkout", [False, True])
@pytest.mark.parametrize("written", ["work:team/shop.git", "git@job:team/shop.git"])
def test_a_request_goes_to_the_host_behind_a_short_name(written, is_checkout, monkeypatch):
    forge, bare = Forge("gh"), remote("team/shop")
    # Tells its settings as ssh does, and runs git's command here.
    body = (
        f'[ "$1" = -G ] && echo "hostname github.example" && exit\nfor last; do :; done; cd {Path.cwd()}; eval "$last"'
    )
    monkeypatch.setenv("GIT_SSH_COMMAND", str(script(Path("bin/ssh").absolute(), body)))
    git(".", "config", "--global", "url.git@job:.insteadOf", "work:")
    if is_checkout:
        git(clone(bare, "shop"), "remote", "set-url", "origin", written)

    assert only(bulk("shop" if is_checkout else written, "--push", "--pr"))["problem"] is None
    assert [request["repo"] for request in forge.requests] == ["git@github.example:team/shop.git"]


def test_requests_are_paced_and_a_rerun_goes_on_where_the_hours_limit_stopped(monkeypatch):
    forge, fleet = Forge("gh"), [remote(f"shop-{number}") for number in range(3)]
    monkeypatch.setattr(pacing, "WRITES_AN_HOUR", {"gh": 2})

    for _ in range(2):
        run = bulk(*fleet, "--push", "--pr", "--jobs=3")
        (late,) = [result for result in results(run).values() if result["problem"]]
        assert (run.code, late["pushed"], "again in 60 min" in late["problem"], len(forge.requests)) == (
            2,
            True,
            True,
            2,
        )
    first, second = json.loads(Path("kubefix-bulk/.work/report.writes").read_text())[""]["writes"]
    assert second - first >= pacing.SECONDS_APART

    monkeypatch.setattr(pacing, "WRITES_AN_HOUR", {"gh": 3})
    assert bulk(*fleet, "--push", "--pr").code == 0
    assert [request["edits"] for request in forge.requests] == [0] * 3


@pytest.mark.parametrize(("refusals", "creates", "opened"), [(1, 4, 3), (99, 2, 0)])
def test_a_refusal_for_rate_is_waited_out_once_and_then_left_for_the_rerun(monkeypatch, refusals, creates, opened):
    forge, log = Forge("gh"), Path("creates").absolute()
    fake = Path("bin/gh").rename("fake").absolute()
    refuse = "{ echo 'pull request create failed: GraphQL: was submitted too quickly' >&2; exit 1; }"
    script(
        Path("bin/gh"),
        f'[ $2 = create ] && echo >> {log} && [ $(wc -l < {log}) -le {refusals} ] && {refuse}\nexec {fake} "$@"',
    )
    monkeypatch.setattr(pacing, "PAUSE_SECONDS", 0.2)
    monkeypatch.setattr(pacing, "SECONDS_APART", 0)

    run = bulk(*(remote(f"shop-{number}") for number in range(3)), "--push", "--pr", "--jobs=1")

    assert (len(log.read_text()), len(forge.requests)) == (creates, opened)
    assert sum("rate limit" in (result["problem"] or "") for result in results(run).values()) == 3 - opened


def test_a_request_that_fails_keeps_the_push():
    script(Path("bin/gh"), "echo 'To get started, run gh auth login' >&2; exit 4")
    result = only(bulk(remote("shop"), "--push", "--pr"))
    assert (result["status"], result["pushed"]) == ("failed", True)
    assert "gh auth login" in result["problem"]


def test_a_hanging_repository_is_stopped_and_the_rest_go_on():
    slow, quick = remote("a-slow"), remote("b-quick")
    pid_file = hang(slow / "hooks/pre-receive")

    run = bulk(slow, quick, "--push", "--timeout=8", "--jobs=1")

    late = results(run)["a-slow.git"]
    assert (run.code, late["status"], late["summary"]["fixed"]) == (2, "failed", 1)
    assert "more than 8 s" in late["problem"]
    assert results(run)["b-quick.git"]["pushed"]
    assert not is_running(pid_file)


@pytest.mark.parametrize(
    ("stop", "hook"), [(signal.SIGKILL, "post-receive"), (signal.SIGINT, "pre-receive")], ids=["kill", "ctrl-c"]
)
def test_a_second_run_finishes_one_that_was_cut_short(stop, hook):
    forge, bares = Forge("gh"), [remote(name) for name in "abc"]
    pid_file = hang(bares[1] / "hooks" / hook)
    arguments = [*bares, "--push", "--pr", "--jobs=1"]
    command = [sys.executable, "-m", "kubefix", "bulk", "--target=1.34", *arguments]
    # A shell starts background jobs with Ctrl-C ignored.
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **default) as process:
        try:
            wait_until(pid_file.exists)
            assert "Another run" in bulk(*arguments).err
        finally:
            os.kill(process.pid, stop)
        said = process.stderr.read()
    wait_until(lambda: not is_running(pid_file))
    assert said == ("kubefix: Interrupted. Run the same command again to finish.\n" if stop == signal.SIGINT else "")
    first = git(bares[0], "rev-parse", BRANCH)
    assert (len(forge.requests), branches(bares[2])) == (1, ["main"])
    (bares[1] / "hooks" / hook).unlink()
    for kept in Path("kubefix-bulk/clones").iterdir():
        (kept / "config.lock").touch()

    assert bulk(*arguments).code == 0

    assert [git(bare, "rev-list", "--count", f"main..{BRANCH}") for bare in bares] == ["1"] * 3
    assert git(bares[0], "rev-parse", BRANCH) == first
    assert sorted(request["repo"] for request in forge.requests) == list(map(str, bares))
