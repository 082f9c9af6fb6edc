"""PodSecurityPolicies leave for files of their own."""

import json

import pytest

from tests.support.objects import objects_in
from tests.support.run import kubefix, read_tree, write_tree

MARK = "# kubefix: target=1.24\n"
SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n"
LICENCE = "# Copyright 2020 Example\n\n# Licensed under the MIT licence.\n"


def policy(name="web", api="policy/v1beta1", spec="  privileged: false # never\n"):
    return f"apiVersion: {api}\nkind: PodSecurityPolicy\nmetadata:\n  name: {name}\nspec:\n{spec}"


def bundle(*documents):
    return "---\n".join(documents)


def split(folder, files, *options, codec="utf-8"):
    """The tree after a run, which a second run must keep."""
    write_tree(folder, {name: text.encode(codec) for name, text in files.items()})
    result = kubefix("rewrite", *options, cwd=folder)
    assert result.code == 0, result.out
    after = read_tree(folder)
    assert kubefix("rewrite", *options, cwd=folder).code == 0
    assert read_tree(folder) == after
    return {name: data.decode(codec) for name, data in after.items()}


def messages(result):
    return " ".join(f"{finding['message']} {finding['next_step']}" for finding in result.findings)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_policy_takes_its_comments_and_a_copy_of_the_licence(tmp_path, codec, newline):
    before = LICENCE + "\n" + bundle("# Why.\n" + policy(api="extensions/v1beta1"), SERVICE)

    after = split(tmp_path, {"all.yaml": before.replace("\n", newline)}, codec=codec)

    assert after == {
        "all.yaml": bundle(LICENCE, SERVICE).replace("\n", newline),
        "web.yaml": f"{LICENCE}\n# Why.\n{MARK}{policy()}".replace("\n", newline),
    }


def test_a_repeated_licence_moves_with_its_policy(tmp_path):
    after = split(tmp_path, {"all.yaml": bundle(LICENCE + SERVICE, LICENCE + policy())})

    assert after == {"all.yaml": LICENCE + SERVICE, "web.yaml": LICENCE + MARK + policy()}


@pytest.mark.parametrize("form", ["{0}--- # next\n{1}...\n{0}", "{0}...\n---\n{1}...\n{0}", "{1}...\n{0}---\n{0}"])
def test_the_documents_around_a_policy_stay_apart(tmp_path, form):
    after = split(tmp_path, {"all.yaml": form.format(SERVICE, policy())})

    assert after["all.yaml"].replace("...", "---") == bundle(SERVICE, SERVICE)
    assert objects_in(after["web.yaml"]) == objects_in(policy())


@pytest.mark.parametrize("text", [policy(), f"apiVersion: v1\nkind: List\nitems: {objects_in(policy())}\n"])
def test_a_policy_that_is_alone_is_only_marked(tmp_path, text):
    assert split(tmp_path, {"psp.yaml": text}) == {"psp.yaml": MARK + text}


def test_policies_that_share_a_file_part(tmp_path):
    files = {"a/all.yaml": bundle(policy("one"), policy("two")), "b/one.yaml": bundle(policy("one"), policy("two"))}

    after = split(tmp_path, files)

    assert after == {f"{folder}/{name}.yaml": MARK + policy(name) for folder in "ab" for name in ("one", "two")}


def test_psp_dir_takes_every_policy(tmp_path):
    files = {"app/all.yaml": bundle(SERVICE, policy()), "app/psp.yaml": LICENCE + "\n" + policy("db")}

    after = split(tmp_path, files, "--psp-dir", "old/psp")

    assert after == {
        "app/all.yaml": SERVICE,
        "old/psp/db.yaml": f"{LICENCE}\n{MARK}{policy('db')}",
        "old/psp/web.yaml": MARK + policy(),
    }
    assert "Argo CD" not in messages(kubefix("check", "--psp-dir", "old/psp", "--format=json", cwd=tmp_path))


def test_a_list_item_leaves_with_its_comments_and_without_its_aliases(tmp_path):
    head = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Service, metadata: {name: &name web}}\n"
    item = "# Why.\n- apiVersion: policy/v1beta1\n  kind: PodSecurityPolicy\n  metadata:\n    name: *name # same\n"

    after = split(tmp_path, {"all.yaml": head + item})

    own = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata:\n  name: web # same\n"
    assert after == {"all.yaml": head, "web.yaml": "# Why.\n" + MARK + own}


def test_a_policy_leaves_json_since_that_cannot_be_marked(tmp_path):
    service, one, two = objects_in(bundle(SERVICE, policy("one"), policy("two")))
    listed = {"apiVersion": "v1", "kind": "List", "items": [service, one]}

    after = split(tmp_path, {"all.json": json.dumps(listed, indent=2), "two.json": json.dumps(two)})

    assert after.pop("all.json") == json.dumps(listed | {"items": [service]}, indent=2)
    assert {name: objects_in(text) for name, text in after.items()} == {"one.yaml": [one], "two.yaml": [two]}
    assert all(text.startswith(MARK) for text in after.values())


def test_no_file_is_overwritten_and_no_policy_dropped(tmp_path):
    other = policy(spec="  privileged: true\n")
    (tmp_path / "web-2.yaml").symlink_to(".")
    files = {"a.yaml": bundle(SERVICE, policy()), "b.yaml": bundle(SERVICE, other), "web.yaml": SERVICE}

    after = split(tmp_path, files)

    assert after == dict.fromkeys(files, SERVICE) | {"web-3.yaml": MARK + policy(), "web-4.yaml": MARK + other}


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("../../etc/x", "etc-x.yaml"),
        ("/abs", "abs.yaml"),
        ('".."', "policy.yaml"),
        (r'"a\\b\0\nc"', "a-b-c.yaml"),
        ("kustomization", "kustomization-2.yaml"),
        ("x" * 300, "x" * 200 + ".yaml"),
    ],
)
def test_a_name_stays_in_its_folder(tmp_path, name, file):
    after = split(tmp_path, {"a/b/all.yaml": bundle(SERVICE, policy(name))})

    assert after == {"a/b/all.yaml": SERVICE, f"a/b/{file}": MARK + policy(name)}


def test_from_standard_input_a_policy_passes_through_with_a_finding(tmp_path):
    result = kubefix("rewrite", "-", "--format=json", stdin=bundle(SERVICE, policy()), cwd=tmp_path)

    assert (result.code, result.out, read_tree(tmp_path)) == (1, bundle(SERVICE, policy()), {})
    assert "Pass --psp-dir" in messages(result)


def test_from_standard_input_psp_dir_takes_the_policy(tmp_path):
    result = kubefix("rewrite", "-", "--psp-dir", "old", stdin=bundle(SERVICE, policy()), cwd=tmp_path)

    assert (result.code, result.out) == (0, SERVICE)
    assert read_tree(tmp_path) == {"old/web.yaml": (MARK + policy()).encode()}


def test_nothing_moves_for_a_target_that_serves_policies(tmp_path):
    files = {"all.yaml": bundle(SERVICE, policy())}

    assert split(tmp_path, files, "--target", "1.24") == files


def test_a_signed_policy_stays(tmp_path):
    files = read_tree(write_tree(tmp_path, {"all.yaml": bundle(SERVICE, policy() + "sops:\n  mac: ENC[a]\n")}))

    result = kubefix("rewrite", "--format=json", cwd=tmp_path)

    assert (result.code, read_tree(tmp_path)) == (1, files)
    assert "SOPS" in messages(result)


def test_the_user_hears_what_the_split_means_and_later_runs_recall_the_folder(tmp_path):
    spec = "  hostNetwork: true\n  runAsUser: {rule: MustRunAs}\n"
    write_tree(tmp_path, {"all.yaml": bundle(SERVICE, policy(spec=spec))})

    first, second = (messages(kubefix("rewrite", "--format=json", cwd=tmp_path)) for _ in range(2))

    for words in ("or pods are refused", "no longer enforces", "hostNetwork", "enforce=privileged", ": runAsUser"):
        assert words in first
    assert all("`kubectl apply -f DIR` and Argo CD" in text and "--psp-dir" in text for text in (first, second))
