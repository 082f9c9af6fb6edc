"""OpenTofu and the real provider carry a converted configuration across a cluster's upgrade."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.apiserver import ApiServers
from tests.support.golden import GOLDEN, Case
from tests.support.run import write_tree
from tests.support.tools import TOOLS, tool

CASE = Case(GOLDEN / "code" / "terraform-typed-fixed")
PLUGINS = TOOLS / "terraform" / "plugins" / "registry.terraform.io"
OBJECTS = (
    "networking.k8s.io/v1/namespaces/shop/ingresses/web-public",
    "networking.k8s.io/v1/namespaces/default/ingresses/admin",
    "networking.k8s.io/v1/namespaces/default/ingresses/web",
    "batch/v1/namespaces/shop/cronjobs/report",
    "policy/v1/namespaces/default/poddisruptionbudgets/web",
    "autoscaling/v2/namespaces/default/horizontalpodautoscalers/web",
    "storage.k8s.io/v1/csidrivers/disk.example.com",
)
ROLE = "rbac.authorization.k8s.io/v1/namespaces/default/roles/reader"


@pytest.mark.server
def test_every_object_keeps_its_uid_and_its_spec(tmp_path):
    if not PLUGINS.exists():
        pytest.skip("the kubernetes provider is not installed: see .ci/run")
    work, mirror = tmp_path / "work", tmp_path / "mirror"
    shutil.copytree(PLUGINS, mirror / "registry.opentofu.org", copy_function=os.symlink)

    def tofu(*arguments):
        environment = {"HOME": str(tmp_path), "KUBE_CONFIG_PATH": str(tmp_path / "kubeconfig")}
        done = subprocess.run([tool("tofu"), *arguments], cwd=work, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def stored(server, *paths):
        objects = [server.request("GET", f"/apis/{path}")[1] for path in paths]
        return [(each["metadata"]["uid"], each.get("spec"), each.get("rules")) for each in objects]

    with ApiServers(tmp_path) as servers:
        old = servers["1.21"]
        old.write_kubeconfig(tmp_path / "kubeconfig")
        write_tree(work, CASE.before)
        tofu("init", f"-plugin-dir={mirror}")
        tofu("apply", "-auto-approve")
        before = stored(old, ROLE)
        write_tree(work, CASE.after)

        # The findings tell both ways for a kubernetes_manifest: before the upgrade, or with `state rm` after it.
        tofu("apply", "-auto-approve", "-target=kubernetes_manifest.reader", "-target=kubernetes_manifest.reader_v1")
        new = servers.start("1.34", f"--etcd-prefix=/{old.port}")
        before += stored(new, *OBJECTS)
        new.write_kubeconfig(tmp_path / "kubeconfig")
        tofu("state", "rm", "kubernetes_manifest.late")
        tofu("plan", "-out=plan")
        changes = json.loads(tofu("show", "-json", "plan"))["resource_changes"]
        tofu("apply", "plan")

        assert {action for each in changes for action in each["change"]["actions"]} <= {"no-op", "update", "forget"}
        assert sum("importing" in each["change"] for each in changes) == len(OBJECTS)
        assert stored(new, ROLE, *OBJECTS) == before
        tofu("plan", "-detailed-exitcode")
