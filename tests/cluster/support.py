import gzip
import itertools
import json
import os
import subprocess
import time
from base64 import b64decode, b64encode

from tests.support.run import kubefix
from tests.support.tools import tool

_numbers = itertools.count()
HELMS = {"helm3": "helm3", "helm4": "common"}
JOB = """\
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: report
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: busybox}]
"""
POLICY = """\
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: NAME
spec:
  runAsUser: {rule: RunAsAny}
  seLinux: {rule: RunAsAny}
  supplementalGroups: {rule: RunAsAny}
  fsGroup: {rule: RunAsAny}
"""


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def packed(release):
    return b64encode(gzip.compress(json.dumps(release).encode()))


def release_data(name, namespace, manifest, number=1, status="deployed", **fields):
    chart = {"metadata": {"apiVersion": "v2", "name": "shop", "version": "1.0.0"}, "templates": []}
    info = {"status": status, "first_deployed": "2022-05-03T10:00:00Z", "last_deployed": "2022-05-03T10:00:00Z"}
    release = {"name": name, "namespace": namespace, "version": number, "info": info, "chart": chart}
    return release | {"manifest": manifest} | fields


def secret_for(release, data=None):
    name, number = release["name"], release["version"]
    labels = {"owner": "helm", "name": name, "version": str(number), "status": release["info"]["status"]}
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "type": "helm.sh/release.v1",
        "metadata": {"name": f"sh.helm.release.v1.{name}.v{number}", "labels": labels},
        "data": {"release": b64encode(data or packed(release)).decode()},
    }


class Site:
    """One namespace of one server."""

    def __init__(self, server, folder, namespace=None):
        self.server, self.folder, self.namespace = server, folder, namespace or f"shop-{next(_numbers)}"
        server.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace}})
        self.kubeconfig = server.write_kubeconfig(folder / f"{server.port}.config")
        self.kubeconfig.chmod(0o600)
        self.secrets = f"/api/v1/namespaces/{self.namespace}/secrets"

    def kubefix(self, *arguments):
        return kubefix("cluster", *arguments, "--kubeconfig", self.kubeconfig, "-n", self.namespace)

    def helm(self, which, *arguments, driver="secret", works=True):
        command = [tool("helm", HELMS[which]), *arguments, "--kubeconfig", self.kubeconfig, "-n", self.namespace]
        variables = {"HOME": str(self.folder), "HELM_DRIVER": driver, "PATH": os.environ["PATH"]}
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        assert (done.returncode == 0) == works, done.stdout + done.stderr
        return done.stdout if works else done.stderr

    def create(self, manifest, manager="test"):
        path = self.server.path_of(manifest["apiVersion"], manifest["kind"], self.namespace)
        status, answer = self.server.request("POST", f"{path}?fieldManager={manager}", manifest)
        assert status == 201, answer
        return answer

    def store(self, manifest, name="shop", data=None, **fields):
        """A record such as Helm writes."""
        self.create(secret_for(release_data(name, self.namespace, manifest, **fields), data))

    def records(self, name="shop"):
        items = self.server.request("GET", f"{self.secrets}?labelSelector=owner%3Dhelm,name%3D{name}")[1]["items"]
        releases = [json.loads(gzip.decompress(b64decode(b64decode(item["data"]["release"])))) for item in items]
        assert [item["metadata"]["labels"]["status"] for item in items] == [r["info"]["status"] for r in releases]
        return releases

    def statuses(self, name="shop"):
        return [release["info"]["status"] for release in self.records(name)]

    def live(self, api_version, kind, field="uid"):
        items = self.server.request("GET", self.server.path_of(api_version, kind, self.namespace))[1]["items"]
        return {item["metadata"]["name"]: item["metadata"][field] for item in items}

    def allow(self, user, *rules):
        """From here on, kubefix has only these rights, and only in this namespace."""
        group = "rbac.authorization.k8s.io"
        head = {"apiVersion": f"{group}/v1", "metadata": {"name": user}}
        self.create(head | {"kind": "Role", "rules": rules})
        binding = {"roleRef": {"kind": "Role", "name": user}, "subjects": [{"kind": "User", "name": user}]}
        self.create(head | {"kind": "RoleBinding"} | binding)
        self.acting_as(user)

    def acting_as(self, user):
        config = json.loads(self.kubeconfig.read_text())
        config["users"][0]["user"]["as"] = user
        self.kubeconfig.write_text(json.dumps(config))

    def define(self, crd):
        """Creates or replaces a CRD, and waits until its versions are those that are served."""
        url = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{crd['metadata']['name']}"

        def is_written():
            status, known = self.server.request("GET", url)
            if status == 404:
                return self.create(crd)
            return self.server.request("PUT", url, known | {"spec": crd["spec"]})[0] == 200

        def versions():
            served = json.loads(kubefix("snapshot", "--kubeconfig", self.kubeconfig).out)["served"]
            group, kind = crd["spec"]["group"], crd["spec"]["names"]["kind"]
            return {name.split("/")[1] for name in served if name.startswith(f"{group}/") and kind in served[name]}

        eventually(is_written)
        eventually(lambda: versions() == {each["name"] for each in crd["spec"]["versions"] if each["served"]})
