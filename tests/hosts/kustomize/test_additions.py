"""Objects that a rule adds reach every build that the old object was in, or nothing changes."""

import pytest
import yaml

from tests.hosts.test_real_tools import run
from tests.support.run import kubefix, read_tree, write_tree
from tests.support.tools import tool

OPTIONS = ("--target=metallb=0.14", "--unsafe")
POOL = """apiVersion: metallb.io/v1beta1
kind: AddressPool
metadata:
  name: edge
  labels: {team: net}
spec:
  protocol: bgp
  addresses: [192.0.2.0/24] # ours
  bgpAdvertisements:
  - {localPref: 100, communities: ["64500:1"]}
  - aggregationLength: 24
"""
FILES = {
    "base/kustomization.yaml": "resources:\n- pools/edge.yaml # first\n- space.yaml\n",
    "base/pools/edge.yaml": POOL,
    "base/space.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: lb}\n",
    "prod/kustomization.yaml": "namespace: lb\nresources: [../base]\n",
}
SPECS = {
    ("IPAddressPool", "edge"): {"addresses": ["192.0.2.0/24"]},
    ("BGPAdvertisement", "edge-bgp"): {"ipAddressPools": ["edge"], "localPref": 100, "communities": ["64500:1"]},
    ("BGPAdvertisement", "edge-bgp-2"): {"ipAddressPools": ["edge"], "aggregationLength": 24},
}


def specs(text):
    return {
        (each["kind"], each["metadata"]["name"]): each["spec"] for each in yaml.safe_load_all(text) if "spec" in each
    }


def test_new_objects_join_the_kustomization(tmp_path):
    write_tree(tmp_path, FILES)

    assert kubefix("rewrite", *OPTIONS, cwd=tmp_path).code == 0

    listed = b"resources:\n- pools/edge.yaml # first\n- pools/edge-bgp.yaml\n- pools/edge-bgp-2.yaml\n- space.yaml\n"
    assert read_tree(tmp_path)["base/kustomization.yaml"] == listed
    built = run(tool("kustomize"), "build", tmp_path / "prod")
    assert specs(built) == SPECS
    pools = [each["metadata"] for each in yaml.safe_load_all(built) if "spec" in each]
    assert [(each["namespace"], each["labels"]) for each in pools] == [("lb", {"team": "net"})] * 3
    assert kubefix("check", *OPTIONS, cwd=tmp_path).code == 0


def test_a_kustomization_that_changes_too_lists_them_once_for_each_pool(tmp_path):
    pools = POOL + "---\n" + POOL.replace("edge", "core")
    write_tree(tmp_path, {"kustomization.yaml": "commonLabels: {a: b}\nresources: [z.yaml]\n", "z.yaml": pools})

    assert kubefix("rewrite", *OPTIONS, "--select=default,kustomize", cwd=tmp_path).code == 0

    assert b"commonLabels" not in read_tree(tmp_path)["kustomization.yaml"]
    assert len(specs(run(tool("kustomize"), "build", tmp_path))) == 6


@pytest.mark.parametrize(
    ("overlay", "paths", "cause"),
    [
        ("namePrefix: prod-\n", [], "renames the object"),
        ("patches:\n- target: {kind: AddressPool}\n  patch: '[{op: add, path: /spec/a, value: 1}]'\n", [], "may patch"),
        ("patches:\n- target: {kind: BGP.*}\n  patch: '[{op: add, path: /spec/a, value: 1}]'\n", [], "would start"),
        ("", ["base/pools"], "must list them"),
    ],
)
def test_what_a_build_would_lose_leaves_the_object(tmp_path, overlay, paths, cause):
    write_tree(tmp_path, FILES | {"prod/kustomization.yaml": FILES["prod/kustomization.yaml"] + overlay})
    before = read_tree(tmp_path)

    result = kubefix("rewrite", *OPTIONS, *paths, cwd=tmp_path)

    assert (result.code, read_tree(tmp_path)) == (1, before)
    assert cause in result.out


def test_on_standard_input_they_follow_the_object():
    result = kubefix("rewrite", "-", *OPTIONS, stdin=POOL + "---\n" + FILES["base/space.yaml"])

    assert (result.code, specs(result.out)) == (0, SPECS)


def test_a_file_that_terraform_loads_gets_no_further_objects(tmp_path):
    code = 'resource "kubernetes_manifest" "a" {\n  manifest = yamldecode(file("${path.module}/a.yaml"))\n}\n'
    before = read_tree(write_tree(tmp_path, {"a.yaml": POOL, "main.tf": code}))

    result = kubefix("rewrite", *OPTIONS, cwd=tmp_path)

    assert (result.code, read_tree(tmp_path)) == (1, before)
    assert "would not load" in result.out
