"""Credentials stay secret, and a repository's contents stay data."""

import base64
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kubefix.bulk.credentials import redact, without_credentials
from tests.bulk.repos import BRANCH, OLD, POLICY, Forge, branches, bulk, checkout, commit, git, only, remote, script
from tests.support.run import read_tree, write_tree

PASSWORD = "correct-horse-battery"


class GitServer(BaseHTTPRequestHandler):
    """Serves the current folder's repositories to whoever knows the password."""

    def do_GET(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"bot:{PASSWORD}".encode()).decode():
            self.wfile.write(b"HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic\r\n\r\n")
            return
        path, _, query = self.path.partition("?")
        request = {"REQUEST_METHOD": self.command, "PATH_INFO": path, "QUERY_STRING": query, "REMOTE_USER": "bot"}
        request |= {"GIT_PROJECT_ROOT": str(Path.cwd()), "GIT_HTTP_EXPORT_ALL": "1"}
        request["CONTENT_TYPE"] = self.headers["Content-Type"] or ""
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        answer = subprocess.run(["git", "http-backend"], env=os.environ | request, input=body, capture_output=True)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer.stdout)

    do_POST = do_GET


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), GitServer) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_credentials_in_a_url_work_and_are_stored_nowhere(host):
    forge, bare = Forge("gh"), remote("shop")
    urls = [f"http://bot:{PASSWORD}@{host}/shop.git", f"http://bot:{PASSWORD}@{host}/gone.git"]

    run = bulk(*urls, f"http://bot:{PASSWORD}-wrong@{host}/other.git", "--push", "--pr")

    assert [result["status"] for result in run.report["repositories"]] == ["failed", "failed", "fixed"]
    assert BRANCH in branches(bare)
    assert forge.requests[0]["repo"] == f"http://{host}/shop.git"
    stored = read_tree(Path("kubefix-bulk"))
    assert any(name.endswith("/config") for name in stored)
    assert not [name for name, data in stored.items() if PASSWORD.encode() in name.encode() + data]
    assert PASSWORD not in run.out + run.err


def test_git_never_prompts_but_asks_the_users_credential_helper(host, monkeypatch):
    remote("shop")
    monkeypatch.setenv("GIT_ASKPASS", str(script(Path("ask").absolute(), f"touch {Path.cwd()}/asked")))
    assert "terminal prompts disabled" in only(bulk(f"http://{host}/shop.git"))["problem"]
    assert not Path("asked").exists()

    helper = script(Path("helper").absolute(), f"echo username=bot; echo password={PASSWORD}")
    git(".", "config", "--global", "credential.helper", helper)
    assert only(bulk(f"http://{host}/shop.git"))["status"] == "fixed"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://s3cr3t@git.example/a.git", "https://git.example/a.git"),
        ("https://me:s3cr3t/x@y@git.example:8443/a.git", "https://git.example:8443/a.git"),
        ("https://me@corp.example:s3cr3t/x@git.example/a.git", "https://git.example/a.git"),
        ("https://git.example/a.git?token=s3cr3t", "https://git.example/a.git"),
        ("ssh://git:s3cr3t@git.example/a.git", "ssh://git@git.example/a.git"),
        ("https://git.example:8443/a@b.git", "https://git.example:8443/a@b.git"),
        ("git@git.example:team/a.git", "git@git.example:team/a.git"),
    ],
)
def test_forms_of_credentials(url, shown):
    assert without_credentials(url) == shown
    assert ("s3cr3t" in redact(f"fatal: '{url}': bad port s3cr3t", url)) == (url == shown)


def test_no_hook_filter_or_monitor_runs():
    repo = checkout("shop", {"role.yaml": OLD, ".gitattributes": "* filter=trap diff=trap\n"})
    trap = script(Path("trap").absolute(), f"touch {Path.cwd()}/ran")
    git(repo, "remote", "add", "origin", remote("shop", read_tree(repo)))
    for key in ("core.fsmonitor", "filter.trap.smudge", "filter.trap.clean", "diff.trap.textconv"):
        git(repo, "config", key, trap)
    for hook in ("pre-commit", "post-checkout", "post-index-change", "reference-transaction", "pre-push"):
        script(repo / ".git/hooks" / hook, str(trap))

    assert only(bulk(repo, "--push"))["pushed"]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("config", "problem"),
    [
        ("", None),
        ('psp-dir = "away"', "inside the tree"),
        ('psp-dir = "../../../../../outside"', "inside the tree"),
        ('psp-dir = ".git/hooks"', "inside the tree"),
        ('rules = "away"', "inside the tree"),
    ],
)
def test_links_and_paths_do_not_lead_outside(config, problem):
    outside = write_tree(Path("outside").absolute(), {"private.yaml": OLD.replace("reader", "private")})
    before = read_tree(outside)
    repo = checkout("shop", {"bundle.yaml": f"{POLICY}---\n{OLD}", ".kubefix.toml": config})
    (repo / "away").symlink_to(outside)
    (repo / "link.yaml").symlink_to(outside / "private.yaml")
    (repo / "loop").symlink_to("loop")
    commit(repo, {"kustomization.yaml": f"resources:\n- link.yaml\n- away/private.yaml\n- {outside}/private.yaml\n"})

    run = bulk(repo)

    assert problem in only(run)["problem"] if problem else only(run)["branch"] == BRANCH
    assert read_tree(outside) == before
    assert "Role/private" not in run.out


def test_a_kustomization_cannot_reach_a_file_outside():
    write_tree(Path("outside"), {"private.yaml": OLD.replace("reader", "private"), "broken.yaml": "kind: [\n"})
    up = f"{'../' * 30}{Path('outside').absolute().relative_to('/')}"
    resources = f"resources: [role.yaml, {up}/private.yaml, {up}/broken.yaml]\n"
    checkout("shop", {"role.yaml": OLD, "kustomization.yaml": resources})

    result = only(bulk("shop"))

    assert {finding["path"] for finding in result["findings"]} <= {"role.yaml", "kustomization.yaml"}
    assert "Role/private" not in str(result)


def test_a_path_that_climbs_out_of_the_tree_is_refused():
    repo = checkout("shop")
    tree = git(repo, "mktree", data=f"040000 tree {git(repo, 'rev-parse', 'HEAD^{tree}')}\t..\n")
    git(repo, "update-ref", "refs/heads/main", git(repo, "commit-tree", "-m", "Climb", tree))
    assert "'../role.yaml'" in only(bulk(repo))["problem"]


def test_a_secret_line_that_changes_is_in_the_patch_alone():
    job = '{"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"annotations": {"token": "hunter2"}}}\n'
    checkout("shop", {"job.json": job})

    result = only(bulk("shop", "--dry-run"))

    assert f"-{job}" in Path("kubefix-bulk", result["patch"]).read_text()
    assert result["diff"].endswith("@@\n-(hidden)\n+(hidden)\n")
    assert not [path for path in Path("kubefix-bulk").glob("report.*") if "hunter2" in path.read_text()]


def test_a_secret_beside_a_fix_stays_out_of_the_reports():
    secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: hunter2\n"
    checkout("shop", {"all.yaml": f"{secret}---\n{OLD}", "wide.yaml": f"{secret}---\n{OLD}".encode("utf-16")})

    result = only(bulk("shop", "--dry-run"))

    assert b"hunter2" not in Path("kubefix-bulk", result["patch"]).read_bytes().replace(b"\0", b"")
    assert "@@\n ---\n-apiVersion" in result["diff"]
    assert result["diff"].endswith("not UTF-8. See the branch or the patch. @@\n")
    assert not [path for path in Path("kubefix-bulk").glob("report.*") if "hunter2" in path.read_text()]
