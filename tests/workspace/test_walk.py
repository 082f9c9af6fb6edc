"""Which files a run reads, and which documents excuse themselves."""

import os
import subprocess

import pytest

from tests.support.run import becomes, kubefix, read_tree, unchanged, write_tree

OLD, NEW = (f"apiVersion: batch/{version}\nkind: CronJob\n" for version in ("v1beta1", "v1"))


def reported(folder, *arguments):
    return sorted({finding["path"] for finding in kubefix("check", "--format=json", *arguments, cwd=folder).findings})


def test_ignore_files_count_from_the_repository_root_down(tmp_path):
    names = ["a.yaml", "app/a.gen.yaml", "app/keep.gen.yaml", "app/out/a.yaml", "app/own.yml", "app/B.YAML"]
    ignores = {".gitignore": "*.gen.yaml\nout/\n!\n", "app/.gitignore": "!keep.*\n", ".git/info/exclude": "own.yml\n"}
    write_tree(tmp_path, dict.fromkeys([*names, "app/node_modules/a.yaml", "app/a.log"], OLD) | ignores)

    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)

    assert reported(tmp_path) == ["a.yaml", "app/B.YAML", "app/keep.gen.yaml"]
    assert reported(tmp_path / "app") == ["B.YAML", "keep.gen.yaml"]
    assert reported(tmp_path, "app/out", "app/a.log") == ["app/a.log", "app/out/a.yaml"]


@pytest.mark.parametrize("pattern", ["vendor", "vendor/", "app/vendor/**", "b.yaml"])
def test_exclude(tmp_path, pattern):
    write_tree(tmp_path, {"app/a.yaml": OLD, "app/vendor/b.yaml": OLD})

    for paths in ([], ["app"], ["app/a.yaml", "app/vendor/b.yaml"]):
        assert reported(tmp_path, "--exclude", pattern, *paths) == ["app/a.yaml"]


def test_a_file_that_is_named_twice_is_read_once(tmp_path):
    write_tree(tmp_path, {"app/a.yaml": OLD})

    assert len(kubefix("check", ".", "app", "app/../app/a.yaml", "--format=json", cwd=tmp_path).findings) == 1


def test_a_broken_file_is_named_with_its_line_and_the_run_goes_on(tmp_path):
    broken = OLD + "---\na: b\n c: d\n"
    write_tree(tmp_path, {"a.yaml": broken, "b.yaml": OLD, "c.yaml": "not: [a manifest", "d.json": "{"})

    result = kubefix("rewrite", "--format=json", cwd=tmp_path)

    assert [(f["path"], f["line"], f["rule"]) for f in result.findings] == [
        ("a.yaml", 5, "unreadable"),
        ("b.yaml", 1, "cronjob-v1"),
    ]
    assert (result.code, (tmp_path / "a.yaml").read_text(), (tmp_path / "b.yaml").read_text()) == (1, broken, NEW)


def test_links_loops_pipes_binaries_and_odd_names_do_no_harm(tmp_path):
    odd = os.fsdecode(b"\xff\x1b[31m.yaml")
    outside = write_tree(tmp_path / "outside", {"a.yaml": OLD})
    tree = write_tree(tmp_path / "tree", {"binary.yaml": b"\0\xfe" + OLD.encode(), "real.yaml": OLD, odd: OLD})
    links = {
        "out.yaml": outside / "a.yaml",
        "out": outside,
        "loop.yaml": "loop.yaml",
        "up": ".",
        "in.yaml": "real.yaml",
    }
    for name, target in links.items():
        (tree / name).symlink_to(target)
    os.mkfifo(tree / "pipe.yaml")
    os.mkfifo(tree / ".gitignore")

    result = kubefix("rewrite", cwd=tree)

    assert (result.code, read_tree(outside)) == (1, {"a.yaml": OLD.encode()})
    assert "Skipped 3 links" in result.out
    assert [(tree / name).read_bytes() for name in ("real.yaml", odd, "binary.yaml")] == [NEW.encode()] * 2 + [
        b"\0\xfe" + OLD.encode()
    ]
    assert all((tree / name).is_symlink() for name in links)
    assert "\x1b" not in result.out
    assert [kubefix("check", name, cwd=tree).code for name in ("pipe.yaml", "loop.yaml")] == [2, 2]


def test_a_named_link_is_followed_only_inside_the_tree(tmp_path):
    write_tree(tmp_path, {"outside.yaml": OLD, "tree/real/a.yaml": OLD})
    (tmp_path / "tree/in.yaml").symlink_to("real/a.yaml")
    (tmp_path / "tree/out.yaml").symlink_to("../outside.yaml")

    result = kubefix("rewrite", "in.yaml", "out.yaml", cwd=tmp_path / "tree")

    assert [(tmp_path / name).read_text() for name in ("tree/real/a.yaml", "outside.yaml")] == [NEW, OLD]
    assert (tmp_path / "tree/in.yaml").is_symlink()
    assert (result.code, "leads out of the tree" in result.out) == (1, True)


@pytest.mark.parametrize(
    "comment",
    [
        "# kubefix: ignore\n",
        "#kubefix: ignore (we delete this soon)\n---\n",
        "# kubefix: ignore=pdb-v1, cronjob-v1\n",
        "# kubefix: target = 1.20\n",
        "# kubefix: ignore=pdb-v1 target=1.20\n",
    ],
)
def test_a_directive_excuses_its_own_document(comment):
    findings = becomes(f"{comment}{OLD}---\n{OLD}", f"{comment}{OLD}---\n{NEW}")

    assert [finding["rule"] for finding in findings] == ["excused", "cronjob-v1"]


@pytest.mark.parametrize(
    "text", ["# kubefix: ignore = pdb-v1\n", "a: '# kubefix: ignore'\n", "a: |\n  # kubefix: ignore\n"]
)
def test_what_excuses_nothing(text):
    becomes(text + OLD, text + NEW)


@pytest.mark.parametrize(
    ("word", "hint"), [("ignroe", "none of"), ("ignore=cronjob", "cronjob-v1"), ("target=old", "none of")]
)
def test_a_mistyped_directive_leaves_the_document_and_says_so(word, hint):
    (finding,) = unchanged(f"# kubefix: {word}\n{OLD}")

    assert (finding["class"], hint in finding["message"]) == ("manual", True)
