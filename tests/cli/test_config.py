"""`.kubefix.toml`."""

import pytest

from tests.bulk.repos import NEW, OLD, POLICY, UNSAFE
from tests.support.run import kubefix, write_tree


def target(*arguments, cwd):
    return kubefix("check", "--format=json", *arguments, cwd=cwd).report["summary"]["target"]


def test_it_is_found_upwards_from_the_path_and_flags_win(tmp_path):
    write_tree(tmp_path, {"repo/.kubefix.toml": "version = 1\ntarget = 1.30\n", "repo/a/b/role.yaml": OLD})
    assert target("repo/a/b/role.yaml", cwd=tmp_path) == "Kubernetes 1.30"
    assert target("-", cwd=tmp_path / "repo/a") == "Kubernetes 1.30"
    assert target("repo", "--target=1.25", cwd=tmp_path) == "Kubernetes 1.25"


def test_the_search_ends_at_the_git_root(tmp_path):
    write_tree(tmp_path, {".kubefix.toml": "nonsense", "repo/.git/HEAD": ""})
    assert kubefix("check", "repo", cwd=tmp_path).code == 0


def test_each_path_has_its_own(tmp_path):
    files = {"a/.kubefix.toml": 'target = "1.30"\nexclude = "*"', "b/.kubefix.toml": 'target = "1.25"'}
    write_tree(tmp_path, files | {"a/x.yaml": OLD, "b/x.yaml": OLD})

    run = kubefix("rewrite", "a", "b", "b/x.yaml", cwd=tmp_path)

    assert [(tmp_path / name / "x.yaml").read_text() for name in "ab"] == [OLD, NEW]
    assert "Target: Kubernetes 1.30; Kubernetes 1.25. Read 1 file." in run.out


def test_its_paths_start_from_its_own_folder(tmp_path):
    config = 'psp-dir = "old"\nexclude = ["deploy/legacy", "/kept.yaml"]\nformat = "json"'
    files = {"deploy/legacy/role.yaml": OLD, "deploy/kept.yaml": OLD, "deploy/psp.yaml": POLICY}
    write_tree(tmp_path, files | {".kubefix.toml": config})
    run = kubefix("rewrite", cwd=tmp_path / "deploy")
    assert sorted(run.report["changed_files"]) == ["../old/strict.yaml", "kept.yaml", "psp.yaml"]


@pytest.mark.parametrize("key", ["unsafe = true", "unsafe-rule = '{rule}'"])
def test_no_unsafe_overrides_it(tmp_path, key):
    write_tree(tmp_path, {"hook.yaml": UNSAFE})

    def headline(*options):
        return kubefix("check", "--format=json", *options, cwd=tmp_path).findings[0]

    write_tree(tmp_path, {".kubefix.toml": key.format(rule=headline()["rule"])})
    assert (headline()["fixed"], headline("--no-unsafe")["fixed"]) == (True, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    write_tree(tmp_path, {".kubefix.toml": '# Ours\r\ntarget = "1.25"\r\n'.encode(encoding)})
    assert target(cwd=tmp_path) == "Kubernetes 1.25"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tagret = '1.25'", "unknown key 'tagret'. Did you mean 'target'?"),
        ("fail_on = 'never'", "Did you mean 'fail-on'?"),
        ("[kubefix]", "The keys are target,"),
        ("version = 2\nfuture = 1", "has version 2"),
        *((f"{key} = true", "reaches outside") for key in ("cluster", "context", "kubeconfig", "push", "pr")),
        ("psp-dir = '../up'", "inside the tree"),
        ("psp-dir = 'link/down'", "inside the tree"),
        ("kinds = ['{outside}/kinds.txt']", "inside the tree"),
        ("kinds = 'none.txt'", "names no file"),
        ("rules = '.'", "a link that leaves the tree"),
        ("unsafe = 'yes'", "true or false"),
        ("jobs = 0", "a whole number"),
        ("exclude = [1]", "text in quotes"),
        ("pin-defaults = 'some'", "one of runtime, all, none"),
        ("target = '0.3'", "give a Kubernetes release"),
        ("\ntarget = ", "not valid TOML"),
    ],
)
def test_what_is_refused(tmp_path, text, words):
    write_tree(tmp_path, {"repo/.kubefix.toml": text.format(outside=tmp_path), "repo/x.yaml": OLD, "kinds.txt": ""})
    (tmp_path / "repo/link").symlink_to(tmp_path)

    run = kubefix("rewrite", cwd=tmp_path / "repo")

    assert (run.code, (tmp_path / "repo/x.yaml").read_text()) == (2, OLD)
    assert ".kubefix.toml" in run.err and words in run.err


def test_the_nearest_decides_for_each_file(tmp_path):
    old, new = (f"apiVersion: batch/{version}\nkind: CronJob\n" for version in ("v1beta1", "v1"))
    configs = {
        ".kubefix.toml": 'exclude = "broken/"',
        "broken/.kubefix.toml": "nonsense",
        "legacy/.kubefix.toml": 'target = "1.20"',
        "lab/.kubefix.toml": 'exclude = "kept/"\nfail-on = "never"',
    }
    after = {"a.yaml": new, "legacy/deep/a.yaml": old, "lab/a.yaml": new, "lab/kept/a.yaml": old}
    write_tree(tmp_path, configs | dict.fromkeys(after, old) | {"lab/hook.yaml": UNSAFE})

    assert kubefix("rewrite", cwd=tmp_path).code == 0
    assert {name: (tmp_path / name).read_text() for name in after} == after
    assert kubefix("rewrite", "--target=1.25", "--fail-on=removed", cwd=tmp_path).code == 1
    assert (tmp_path / "legacy/deep/a.yaml").read_text() == new
