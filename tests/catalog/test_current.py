"""No fix writes what the release that runs today refuses, and none that waits passes in silence."""

import pytest

from tests.catalog.support import manifest, rewrite, snapshot
from tests.support.run import kubefix, read_tree, write_tree

UPGRADE = ("--current=1.18", "--target=1.25")
HELD = "Held back: batch/v1 needs Kubernetes 1.21, and --current is 1.18."
OLD = manifest("batch/v1beta1", "CronJob")
MISTYPED = manifest("v1", "CronJob")
FILES = {
    "group": {"a.yaml": MISTYPED},
    "slip": {"a.yaml": manifest("bacth/v1", "CronJob")},
    "kind": {"a.yaml": manifest("batch/v1", "Cronjob")},
    "slip in the old API": {"a.yaml": manifest("bacth/v1beta1", "CronJob")},
    "typed list": {"a.yaml": "apiVersion: batch/v1beta1\nkind: CronJobList\nitems:\n- metadata: {name: a}\n"},
    "empty list": {"a.yaml": "apiVersion: batch/v1beta1\nkind: CronJobList\nitems: []\n"},
    "marked": {"a.yaml": "# kubefix: target=1.24\n" + OLD},
    "chart": {"Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/a.yaml": MISTYPED},
    "overlay": {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": MISTYPED},
    "python": {"a.py": 'job = {"apiVersion": "v1", "kind": "CronJob", "metadata": {"name": "a"}}\n'},
    "client": {"a.py": "from kubernetes import client\n\nclient.BatchV1beta1Api().list_namespaced_cron_job('a')\n"},
    "pulumi": {"a.ts": 'import * as k8s from "@pulumi/kubernetes";\nnew k8s.batch.v1beta1.CronJob("a", {});\n'},
    "terraform": {"a.tf": 'resource "kubernetes_cron_job" "a" {\n}\n'},
}


@pytest.mark.parametrize("files", FILES.values(), ids=FILES)
def test_a_fix_that_todays_cluster_refuses_is_held_back(tmp_path, files):
    before = read_tree(write_tree(tmp_path, files))
    result = kubefix("rewrite", "--unsafe", "--format=json", *UPGRADE, cwd=tmp_path)

    assert (result.code, read_tree(tmp_path)) == (1, before)
    (finding,) = (finding for finding in result.findings if finding["class"] != "note")
    assert finding["class"] == "manual"
    assert HELD in finding["next_step"]


def test_a_cluster_holds_a_repair_back_too(tmp_path):
    text, [(label, words)] = rewrite(tmp_path, MISTYPED, "--target=1.25", kinds=snapshot({}, "v1.18.2"))

    assert (text, label) == (MISTYPED, "manual api-typo")
    assert HELD in words


def test_a_repair_that_both_releases_serve_is_made_and_names_the_oldest():
    result = kubefix("rewrite", "-", "--current=1.21", "--target=1.25", stdin=MISTYPED)

    assert (result.code, result.out) == (0, manifest("batch/v1", "CronJob"))
    assert "needs Kubernetes 1.21" in result.err
