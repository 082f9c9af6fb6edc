"""One branch and one commit in each repository, and nothing else touched."""

from pathlib import Path

import pytest

from kubefix.catalog.listing import LIVE, Extent, Listing
from tests.bulk.repos import (
    BRANCH,
    BROKEN,
    NEW,
    OLD,
    POLICY,
    UNSAFE,
    branches,
    bulk,
    checkout,
    clone,
    commit,
    git,
    only,
    remote,
    results,
)
from tests.support.run import kubefix, read_tree, write_tree


def test_a_dirty_checkout_stays_as_it_is():
    repo = checkout("shop", {"role.yaml": OLD, "notes.txt": "one\n"})
    git(repo, "switch", "--create", "feature")
    commit(repo, {"feature.yaml": OLD})
    git(write_tree(repo, {"notes.txt": "staged\n"}), "add", "notes.txt")
    write_tree(repo, {"role.yaml": OLD + "# edited\n", "untracked.yaml": OLD})
    before = read_tree(repo), (repo / ".git/index").read_bytes(), (repo / ".git/HEAD").read_bytes()

    run = bulk("shop")

    assert (run.code, only(run)["status"], only(run)["branch"]) == (0, "fixed", BRANCH)
    assert (read_tree(repo), (repo / ".git/index").read_bytes(), (repo / ".git/HEAD").read_bytes()) == before
    assert git(repo, "rev-parse", f"{BRANCH}^") == git(repo, "rev-parse", "main")
    assert git(repo, "diff", "--name-only", "main", BRANCH) == "role.yaml"
    assert git(repo, "show", f"{BRANCH}:role.yaml") == NEW.strip()
    assert git(repo, "log", "-1", "--format=%an", BRANCH) == "Tester"


def test_the_output_folder_does_not_dirty_the_checkout_that_it_is_in(monkeypatch):
    monkeypatch.chdir(checkout("shop"))
    assert only(bulk("."))["status"] == "fixed"
    assert Path("kubefix-bulk/report.html").exists()
    assert git(".", "status", "--porcelain") == ""


@pytest.mark.parametrize("through_clone", [False, True])
def test_a_default_branch_that_is_not_main(through_clone):
    bare = remote("shop", branch="production")
    git(bare, "branch", "main")
    place = clone(bare, "shop") if through_clone else bare.as_uri()

    result = only(bulk(place))

    assert result["default_branch"] == "production"
    assert BRANCH in branches(place if through_clone else Path("kubefix-bulk", result["clone"]))
    assert branches(bare) == ["main", "production"]


def test_the_only_branch_is_the_default():
    checkout("shop", branch="live")
    assert [only(bulk("shop"))["default_branch"] for _ in range(2)] == ["live", "live"]


def test_a_checkout_that_was_fetched_but_not_pulled_starts_from_the_newer_commit():
    bare = remote("shop")
    mine, theirs = clone(bare, "mine"), clone(bare, "theirs")
    newest = commit(theirs, {"second.yaml": OLD})
    git(theirs, "push")
    git(mine, "fetch")
    assert only(bulk(mine))["base"] == newest


def test_the_branch_holds_what_rewrite_gives():
    files = {
        "a b/crlf é.yaml": OLD.replace("\n", "\r\n").encode(),
        "bundle.yaml": f"{POLICY}---\n{OLD}",
        "alone.yaml": POLICY.replace("strict", "lone"),
        ".gitattributes": "*.txt text\n",
    }
    repo = checkout("shop", files)
    (repo / "bundle.yaml").chmod(0o755)
    commit(repo, {})

    bulk("shop", "--psp-dir=old", "--branch=upgrade")
    kubefix("rewrite", "--target=1.34", "--psp-dir=old", cwd=repo)

    git(repo, "add", "--all")
    assert git(repo, "write-tree") == git(repo, "rev-parse", "upgrade^{tree}")
    assert sorted(path.name for path in (repo / "old").iterdir()) == ["lone.yaml", "strict.yaml"]


def test_the_message_says_what_changed_and_what_needs_review():
    repo = checkout("shop", {"role.yaml": OLD, "hook.yaml": UNSAFE, "fixes #12 [skip ci].yaml": BROKEN})

    run = bulk("shop", "--unsafe")

    subject, _, changed, review, left, *_ = git(repo, "log", "-1", "--format=%B", BRANCH).split("\n\n")
    assert (run.code, only(run)["status"]) == (1, "needs-person")
    assert subject == "Migrate manifests to Kubernetes 1.34"
    assert changed.startswith("Changed:") and "1 in role.yaml" in changed
    assert review.startswith("Review these unsafe fixes:\n- hook.yaml:") and "sideEffects" in review
    assert left.startswith("Left for a person:\n- fixes \\x2312 \\x5bskip ci].yaml:")


def test_a_dry_run_saves_a_patch_and_makes_no_branch():
    repo = checkout("shop", {"bundle.yaml": f"{POLICY}---\n{OLD}"})
    objects = git(repo, "count-objects")

    run = bulk("shop", remote("cart").as_uri(), checkout("done", {"role.yaml": NEW}), "--dry-run")

    assert run.code == 1
    assert (branches(repo), git(repo, "count-objects")) == (["main"], objects)
    assert not Path("kubefix-bulk/clones").exists()
    assert len(list(Path("kubefix-bulk/patches").iterdir())) == 2
    patch = Path("kubefix-bulk", results(run)["shop"]["patch"]).absolute()
    git(repo, "apply", patch)
    commit(repo, {})
    assert only(bulk("shop", "--dry-run"))["status"] == "ready"
    assert not patch.exists()


def test_a_second_run_keeps_the_commit_and_follows_the_default_branch(monkeypatch):
    repo = checkout("shop")
    bulk("shop")
    first = git(repo, "rev-parse", BRANCH)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2040-01-01T00:00:00Z")
    bulk("shop")
    assert git(repo, "rev-parse", BRANCH) == first

    base = commit(repo, {"second.yaml": OLD})
    bulk("shop")
    assert git(repo, "rev-parse", f"{BRANCH}^") == base


@pytest.mark.parametrize("how", [["--message=Mine"], ["--amend", "--no-edit"]], ids=["added", "amended"])
def test_somebody_elses_commit_is_never_overwritten(how):
    repo = checkout("shop")
    bulk("shop")
    git(repo, "switch", BRANCH)
    git(write_tree(repo, {"role.yaml": NEW + "# reviewed\n"}), "commit", "--all", *how)
    theirs = git(repo, "rev-parse", "HEAD")
    git(repo, "switch", "main")
    commit(repo, {"second.yaml": OLD})

    run = bulk("shop")

    assert (run.code, only(run)["status"]) == (1, "needs-person")
    assert "did not make" in only(run)["problem"]
    assert git(repo, "rev-parse", BRANCH) == theirs


def test_a_branch_that_is_checked_out_does_not_move():
    repo = checkout("shop")
    bulk("shop")
    commit(repo, {"second.yaml": OLD})
    git(repo, "switch", BRANCH)
    assert "checked out" in only(bulk("shop"))["problem"]
    assert git(repo, "status", "--porcelain") == ""


def test_the_default_branch_is_never_the_branch():
    repo = checkout("shop")
    git(repo, "switch", "--detach")
    assert "default branch" in only(bulk("shop", "--branch=main"))["problem"]
    assert git(repo, "rev-list", "--count", "main") == "1"


def test_each_repository_has_its_own_options_and_flags_win():
    checkout("old", {"role.yaml": OLD, "x/role.yaml": OLD, ".kubefix.toml": 'target = "1.22"\nexclude = ["x"]\n'})
    checkout("plain")
    checkout("wrong", {"role.yaml": OLD, ".kubefix.toml": "push = true\n"})

    found = results(kubefix("bulk", ".", "--format=json"))

    assert (found["old"]["branch"], found["old"]["summary"]["fixed"]) == ("kubefix/kubernetes-1.22", 1)
    assert found["plain"]["status"] == "fixed" and found["plain"]["branch"] != found["old"]["branch"]
    assert found["wrong"]["problem"].startswith(".kubefix.toml: 'push' reaches outside")
    assert only(bulk("old"))["branch"] == BRANCH


def test_the_cluster_is_asked_once(monkeypatch):
    def discover(*_):
        with asked.open("a") as log:  # a worker would write here too
            log.write("asked")
        return Listing(LIVE, Extent.SOME, server_version="v1.29.4")

    asked = Path("asked").absolute()
    monkeypatch.setattr("kubefix.catalog.discovery.discover", discover)
    checkout("plain")
    checkout("own", {"role.yaml": OLD, ".kubefix.toml": "unsafe = true"})

    run = kubefix("bulk", ".", "--cluster", "--format=json")

    assert all(result["summary"]["target"].startswith("Kubernetes 1.29") for result in results(run).values())
    assert asked.read_text() == "asked"


def test_your_rules_and_kinds_come_from_your_folder_and_not_the_repositorys():
    write_tree(Path(), {"kinds.txt": "NAME  CREATED AT\nwidgets.example.com  2024-01-01T00:00:00Z\n"})
    checkout("shop", {"role.yaml": OLD, "kinds.txt": b"\0", "own/x.yaml": "[", ".kubefix.toml": "unsafe = true"})
    write_tree(Path("own"), {"team.yaml": "format: 1\nproject: team\nrules: []\n"})
    assert only(bulk("shop", "--kinds=kinds.txt", "--rules=own"))["status"] == "fixed"


def test_without_an_identity_the_commit_is_kubefixs():
    repo = checkout("shop")
    Path("gitconfig").write_text("")
    bulk("shop")
    assert git(repo, "log", "-1", "--format=%an <%ae>", BRANCH) == "kubefix <kubefix@localhost>"


def test_the_environment_of_a_hook_does_not_redirect_git(monkeypatch):
    repo, other = checkout("shop"), checkout("other")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(other / ".git"))
        bulk("shop")
    assert (branches(repo), branches(other)) == ([BRANCH, "main"], ["main"])


def test_repositories_come_from_lists_and_folders_each_once():
    checkout("clones/team/a")
    git(checkout("clones/b"), "worktree", "add", "../b-hotfix")
    url = remote("c").as_uri()
    Path("list.txt").write_bytes(f"# The fleet\r\n\r\n  {url}  # new\r\n./clones/b/\r\n".encode("utf-16"))

    run = bulk("clones", "--from=list.txt")

    assert [result["name"] for result in run.report["repositories"]] == ["clones/b", "clones/team/a", url]


def test_missing_and_empty_repositories_are_reported_and_the_rest_go_on():
    git(".", "init", "empty")
    git(".", "init", "--bare", "void.git")
    Path("plain").mkdir()
    checkout("shop")

    run = bulk("gone", Path("lost.git").absolute().as_uri(), "empty", "void.git", "plain", "shop")

    problems = {name: result["problem"] for name, result in results(run).items()}
    assert (run.code, problems.pop("shop"), results(run)["shop"]["status"]) == (2, None, "fixed")
    words = {"gone": "No such", "lost.git": "ls-remote failed", "empty": "empty", "void.git": "empty", "plain": "root"}
    assert {name: word for name, word in words.items() if word in problems[name]} == words
    assert not list(Path("kubefix-bulk").glob("clones/*"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Name a repository"),
        (["x", "--pr"], "Pass --push"),
        (["x", "--push", "--dry-run"], "makes no branch"),
        (["x", "--branch=a..b"], "no such name"),
        (["x", "--shard=0/2"], "counts from 1"),
        (["x", "--psp-dir=../up"], "inside each repository"),
        (["--from=none.txt"], "no such file"),
        (["x", "--output=gitconfig"], "cannot write"),
    ],
)
def test_wrong_usage(arguments, words):
    run = bulk(*arguments)
    assert (run.code, run.out) == (2, "")
    assert words in run.err
