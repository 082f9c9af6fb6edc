"""Fixes that are unsafe in general are safe where the files settle the doubt."""

import json
import time

import pytest

from tests.support.run import kubefix

RBAC = "rbac.authorization.k8s.io"


def fix(before, *options):
    """The object with every fix, and whether all were safe."""
    result = kubefix("rewrite", "-", "--unsafe", "--format=json", *options, stdin=json.dumps(before))
    classes = {finding["class"] for finding in result.findings if finding["fixed"]}
    assert classes
    return json.loads(result.out), classes == {"safe"}


def grant(group, resource, *verbs, **more):
    return {"apiGroups": [group], "resources": [resource], "verbs": list(verbs), **more}


def role(*rules):
    return {"apiVersion": f"{RBAC}/v1", "kind": "Role", "metadata": {"name": "settled"}, "rules": list(rules)}


@pytest.mark.parametrize(
    ("rules", "options", "is_safe"),
    [
        ([grant("extensions", "ingresses", "get")], [], True),
        ([grant("extensions", "deployments/scale", "*")], [], True),
        ([grant("extensions", "deployments", "get"), grant("extensions", "deployments", "patch")], [], True),
        ([grant("extensions", "ingresses", "get")], ["--current=1.21"], True),
        ([grant("extensions", "ingresses", "get")], ["--current=1.22"], False),
        ([grant("extensions", "deployments", "get")], ["--current=1.21"], False),
        ([grant("extensions", "*", "get")], [], False),
        ([grant("extensions", "deployments/finalizers", "update")], [], False),
        ([grant("extensions", "deployments", "*"), grant("apps", "deployments", "get")], [], False),
        ([grant("extensions", "deployments", "get"), grant("apps", "*", "get", resourceNames=["a"])], [], False),
    ],
)
def test_a_grant_is_safe_unless_it_may_give_new_access(rules, options, is_safe):
    assert fix(role(*rules), *options)[1] == is_safe


def test_the_added_grant_reaches_the_same_objects_and_no_more(servers):
    server = servers["1.21"]
    rules = (
        grant("extensions", "ingresses", "list"),
        grant("extensions", "ingresses/status", "patch", resourceNames=["a"]),
    )
    before = role(*rules)
    after, is_safe = fix(before)
    for user, each in (("before", before), ("after", after)):
        names = {"metadata": {"name": f"settled-{user}"}}
        binding = {"roleRef": {"kind": "Role", **names["metadata"]}, "subjects": [{"kind": "User", "name": user}]}
        assert server.create(each | names)[0] == 201
        assert server.create({"apiVersion": f"{RBAC}/v1", "kind": "RoleBinding", **names, **binding})[0] == 201

    def allowed(user, group):
        found = set()
        for resource, subresource in (("ingresses", ""), ("ingresses", "status"), ("networkpolicies", "")):
            for verb, name in (("list", ""), ("create", ""), ("patch", "a"), ("patch", "b"), ("delete", "a")):
                asked = {"group": group, "resource": resource, "subresource": subresource, "verb": verb, "name": name}
                spec = {"user": user, "resourceAttributes": {**asked, "namespace": "default"}}
                reply = server.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", {"spec": spec})[1]
                found |= {(resource, subresource, verb, name)} if reply["status"]["allowed"] else set()
        return found

    deadline = time.monotonic() + 30
    while not allowed("after", "extensions") and time.monotonic() < deadline:
        time.sleep(0.1)
    spec = {"backend": {"serviceName": "a", "servicePort": 80}}
    old = server.create(
        {"apiVersion": "extensions/v1beta1", "kind": "Ingress", "metadata": {"name": "s"}, "spec": spec}
    )
    new = server.request("GET", "/apis/networking.k8s.io/v1/namespaces/default/ingresses/s")

    assert is_safe
    assert old[1]["metadata"]["uid"] == new[1]["metadata"]["uid"]
    assert not allowed("before", "networking.k8s.io")
    assert allowed("after", "networking.k8s.io") == allowed("before", "extensions") != set()


@pytest.mark.parametrize(
    ("kind", "name", "is_safe"),
    [
        ("Deployment", "a-v2", True),
        ("Deployment", "a", False),
        ("Deployment", "av2", False),
        ("StatefulSet", "a", True),
    ],
)
def test_a_version_label_is_safe_where_it_could_never_change(kind, name, is_safe):
    pod = {"metadata": {"labels": {"version": "v2"}}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    before = {"apiVersion": "apps/v1beta1", "kind": kind, "metadata": {"name": name}, "spec": {"template": pod}}

    after, found = fix(before)

    assert (found, after["spec"]["selector"]) == (is_safe, {"matchLabels": {"version": "v2"}})


@pytest.mark.parametrize(("group", "is_safe"), [("keda.k8s.io", True), ("a.keda.k8s.io", False)])
def test_a_group_that_was_never_approved_is_safe(servers, group, is_safe):
    spec = {"group": group, "version": "v1", "scope": "Cluster", "names": {"kind": "Settled", "plural": "settleds"}}
    names = {"kind": "CustomResourceDefinition", "metadata": {"name": f"settleds.{group}"}}
    before = {"apiVersion": "apiextensions.k8s.io/v1beta1", **names, "spec": spec}

    after, found = fix(before)

    assert found == is_safe
    assert servers["1.21"].create(before, dry_run=True)[0] == servers["1.34"].create(after, dry_run=True)[0] == 201
