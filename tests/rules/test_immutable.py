"""A field rule is unsafe exactly where a real server refuses its change to an object that exists."""

import json
from itertools import count

import pytest

from tests.support.run import kubefix, write_tree

LABELS = {"app": "a"}
SPEC = {
    "serviceAccount": "a",
    "nodeSelector": {"beta.kubernetes.io/os": "linux"},
    "tolerations": [{"key": "node-role.kubernetes.io/master", "operator": "Exists"}],
    "containers": [{"name": "a", "image": "k8s.gcr.io/pause"}],
}
TEMPLATE = {"metadata": {"labels": LABELS}, "spec": SPEC}
WORKLOAD = {"selector": {"matchLabels": LABELS}, "template": TEMPLATE}
JOB = {"template": {"spec": {**SPEC, "restartPolicy": "Never"}}}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
ZONE = {"key": "failure-domain.beta.kubernetes.io/zone", "values": ["a"]}
VOLUME = {
    "accessModes": ["ReadWriteOnce"],
    "capacity": {"storage": "1Gi"},
    "hostPath": {"path": "/a"},
    "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [{**ZONE, "operator": "In"}]}]}},
}
ROLE = {"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "a"}}
OBJECTS = {
    "Pod": ("v1", {"spec": SPEC}),
    "Job": ("batch/v1", {"spec": JOB}),
    "CronJob": ("batch/v1", {"spec": {"schedule": "@daily", "jobTemplate": {"spec": JOB}}}),
    **{kind: ("apps/v1", {"spec": WORKLOAD}) for kind in ("Deployment", "DaemonSet", "ReplicaSet")},
    "StatefulSet": (
        "apps/v1",
        {"spec": {**WORKLOAD, "volumeClaimTemplates": [{"metadata": {"name": "a"}, "spec": CLAIM}]}},
    ),
    "PersistentVolumeClaim": ("v1", {"spec": CLAIM}),
    "PersistentVolume": ("v1", {"spec": VOLUME}),
    "StorageClass": (
        "storage.k8s.io/v1",
        {"provisioner": "a", "allowedTopologies": [{"matchLabelExpressions": [ZONE]}]},
    ),
    "CSIDriver": ("storage.k8s.io/v1", {"spec": {}}),
    "RoleBinding": ("rbac.authorization.k8s.io/v1", ROLE),
    "ClusterRoleBinding": ("rbac.authorization.k8s.io/v1", ROLE),
    "IngressClass": ("networking.k8s.io/v1", {"spec": {"controller": "a.io/a"}}),
    "PriorityClass": ("scheduling.k8s.io/v1", {"value": 1}),
    "RuntimeClass": ("node.k8s.io/v1", {"handler": "a"}),
    "EndpointSlice": ("discovery.k8s.io/v1", {"addressType": "IPv4"}),
    "ResourceQuota": ("v1", {"spec": {}}),
    "Service": ("v1", {"spec": {"ports": [{"port": 80}]}}),
    "ConfigMap": ("v1", {"immutable": True}),
    "Secret": ("v1", {}),
}
POD_RULES = ("image-registry", "node-platform-labels", "control-plane-toleration", "service-account-field")
SELECTOR = "spec.selector.matchExpressions", [{"key": "app", "operator": "Exists"}]
CHANGES = [
    *((kind, *SELECTOR) for kind in ("Deployment", "DaemonSet", "ReplicaSet", "StatefulSet")),
    ("Deployment", "spec.replicas", 2),
    ("Pod", "spec.tolerations[0].key", "other"),
    ("Pod", "spec.activeDeadlineSeconds", 5),
    ("Pod", "metadata.labels.a", "b"),
    ("Job", "spec.template.metadata.labels.a", "b"),
    ("Job", "spec.completions", 2),
    ("Job", "spec.backoffLimit", 2),
    ("Job", "spec.suspend", True),
    ("StatefulSet", "spec.volumeClaimTemplates[0].spec.storageClassName", "a"),
    ("StatefulSet", "spec.serviceName", "a"),
    ("StatefulSet", "spec.minReadySeconds", 2),
    ("PersistentVolumeClaim", "spec.accessModes", ["ReadWriteMany"]),
    ("PersistentVolume", "spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].key", "a"),
    ("PersistentVolume", "spec.hostPath.path", "/b"),
    ("PersistentVolume", "spec.storageClassName", "a"),
    ("StorageClass", "parameters.a", "b"),
    ("StorageClass", "reclaimPolicy", "Retain"),
    ("StorageClass", "allowedTopologies[0].matchLabelExpressions[0].key", "a"),
    ("CSIDriver", "spec.attachRequired", False),
    ("RoleBinding", "roleRef.name", "b"),
    ("ClusterRoleBinding", "roleRef.name", "b"),
    ("IngressClass", "spec.controller", "a.io/b"),
    ("PriorityClass", "value", 2),
    ("RuntimeClass", "handler", "b"),
    ("EndpointSlice", "addressType", "IPv6"),
    ("ResourceQuota", "spec.scopes", ["BestEffort"]),
    ("Service", "spec.clusterIP", "None"),
    ("ConfigMap", "data.a", "b"),
    ("Secret", "stringData.a", "b"),
    ("Secret", "type", "a.io/a"),
]
_numbers = count()


def manifest(kind, **metadata):
    api_version, body = OBJECTS[kind]
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata or {"name": f"i{next(_numbers)}"}, **body}


def fix(before, rule, *options):
    """The changed object, and whether the fix is safe."""
    options = ("--target=1.34", "--unsafe", "--format=json", f"--select={rule}", *options)
    result = kubefix("rewrite", "-", *options, stdin=json.dumps(before))
    (finding,) = (finding for finding in result.findings if finding["fixed"])
    return json.loads(result.out), finding["class"] == "safe"


def takes(server, before, after):
    status, reply = server.create(before)
    assert status == 201, reply
    path = f"{server.path_of(before['apiVersion'], before['kind'])}/{before['metadata']['name']}"
    if before["kind"] == "Job":  # the server adds these
        after["spec"]["selector"] = reply["spec"]["selector"]
        labels = after["spec"]["template"].setdefault("metadata", {}).setdefault("labels", {})
        labels |= reply["spec"]["template"]["metadata"]["labels"]
    elif before["kind"] == "Pod":
        after["spec"]["tolerations"] += reply["spec"]["tolerations"][1:]
        after["spec"] |= {key: reply["spec"][key] for key in ("priority", "preemptionPolicy")}
    after["metadata"]["resourceVersion"] = reply["metadata"]["resourceVersion"]
    status, reply = server.request("PUT", path, after)
    assert status in (200, 422), reply
    return status == 200


@pytest.mark.parametrize("rule", POD_RULES)
@pytest.mark.parametrize("kind", ["Pod", "Job", "CronJob", "StatefulSet"])
def test_bundled_rules(servers, kind, rule):
    before = manifest(kind)
    after, is_safe = fix(before, rule)
    assert is_safe == takes(servers["1.34"], before, after)


@pytest.mark.parametrize(("kind", "path", "value"), CHANGES)
def test_own_rules(servers, tmp_path, kind, path, value):
    rule = {"id": "own", "summary": "A change.", "kinds": kind, "steps": [{"set": {"path": path, "value": value}}]}
    write_tree(tmp_path, {"acme.yaml": json.dumps({"format": 1, "rules": [rule]})})
    before = manifest(kind)
    after, is_safe = fix(before, "own", f"--rules={tmp_path}")
    assert is_safe == takes(servers["1.34"], before, after)


@pytest.mark.parametrize("release", ["1.21", "1.34"])
@pytest.mark.parametrize("field", [{}, {"storageClassName": "a"}, {"storageClassName": "b"}])
def test_the_class_of_a_claim(servers, release, field):
    before = manifest("PersistentVolumeClaim") | {"spec": CLAIM | field}
    before["metadata"]["annotations"] = {"volume.beta.kubernetes.io/storage-class": "a"}
    after, is_safe = fix(before, "storage-class-field")
    assert is_safe == takes(servers[release], before, after)


@pytest.mark.parametrize("metadata", [{"generateName": "a-"}, {"name": "a", "annotations": {"helm.sh/hook": "test"}}])
def test_a_job_that_is_created_anew_may_change(metadata):
    assert fix(manifest("Job", **metadata), "image-registry")[1]


def test_a_job_stays_without_unsafe():
    text = json.dumps(manifest("Job"))
    result = kubefix("rewrite", "-", "--select=image-registry", stdin=text)
    assert (result.code, result.out) == (1, text)
    assert "immutable" in result.err
