"""Compares kubefix's Pod Security level with a real server's, for every workload under a folder of current manifests.

python -m tools.check_pod_security FOLDER
"""

import http.client
import json
import ssl
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import yaml

from tests.support.apiserver import ApiServers
from tests.support.run import kubefix

RELEASE, PREFIX = "1.34", "pod-security.kubernetes.io/"
KINDS = ("Pod", "ReplicationController", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob")


def workloads(folder):
    for path in sorted(each for each in folder.rglob("*") if each.suffix in (".yaml", ".yml", ".json")):
        with suppress(yaml.YAMLError, UnicodeError, OSError):
            for document in filter(lambda each: isinstance(each, dict), yaml.safe_load_all(path.read_text())):
                for each in document.get("items") or [document]:
                    if isinstance(each, dict) and each.get("kind") in KINDS and isinstance(each.get("metadata"), dict):
                        yield path, each


def namespace(name, labels=None):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels or {}}}


def placed(workload, name):
    return json.dumps(workload | {"metadata": workload["metadata"] | {"namespace": name}}, default=str)


def servers_level(server, workload):
    """The tightest level at which a dry run gets no warning. None if the server refuses the workload."""
    context = ssl.create_default_context(cafile=server.certificate)
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}
    for level in ("restricted", "baseline"):
        if not (path := server.path_of(str(workload.get("apiVersion")), workload["kind"], level)):
            return None
        with closing(http.client.HTTPSConnection("127.0.0.1", server.port, context=context)) as connection:
            connection.request("POST", f"{path}?dryRun=All", placed(workload, level), headers)
            reply = connection.getresponse()
        if "would violate PodSecurity" not in reply.getheader("Warning", ""):
            return level if reply.status == 201 else None
    return "privileged"


def own_level(workload):
    text = f"{yaml.safe_dump(namespace('a'))}---\n{placed(workload, 'a')}\n"
    result = kubefix("rewrite", "-", "--select=pod-security", f"--target={RELEASE}", stdin=text)
    return next(yaml.safe_load_all(result.out))["metadata"]["labels"].get(f"{PREFIX}warn")


def main():
    counts = Counter()
    with tempfile.TemporaryDirectory() as scratch, ApiServers(Path(scratch)) as servers:
        server = servers[RELEASE]
        for level in ("restricted", "baseline"):
            server.create(namespace(level, {f"{PREFIX}warn": level}))
        for path, workload in workloads(Path(sys.argv[1])):
            theirs, ours = servers_level(server, workload), own_level(workload)
            outcome = "refused" if not theirs else "not judged" if not ours else theirs if theirs == ours else "wrong"
            counts[outcome] += 1
            if outcome in ("wrong", "not judged", "refused"):
                print(f"{outcome}: {path}: {workload['kind']}: the server says {theirs}, and kubefix {ours}")
    print(dict(counts))
    return bool(counts["wrong"])


if __name__ == "__main__":
    sys.exit(main())
