"""The built-in golden results and examples, judged by real API servers."""

import subprocess
import time

import pytest

from kubefix.rulebook.load import load_rulebook
from tests.support.golden import cases
from tests.support.objects import objects_in
from tests.support.run import kubefix
from tests.support.tools import tool

# No release that .ci/tools installs takes these as objects.
NEWER_THAN_1_34 = {
    "certificates.k8s.io/v1 ClusterTrustBundle",
    "resource.k8s.io/v1 DeviceTaintRule",
    "storagemigration.k8s.io/v1 StorageVersionMigration",
}
BETWEEN_1_24_AND_1_34 = {"flowcontrol.apiserver.k8s.io/v1beta3 PriorityLevelConfiguration"}
NOT_RESOURCES = {
    "apiserver.config.k8s.io/v1 EncryptionConfiguration",
    "apiserver.config.k8s.io/v1 WebhookAdmissionConfiguration",
    "audit.k8s.io/v1 Policy",
    "policy/v1 Eviction",
}
UNSERVED = NEWER_THAN_1_34 | BETWEEN_1_24_AND_1_34 | NOT_RESOURCES
# The oldest server that takes both versions of these kinds.
BRIDGES = {
    "CertificateSigningRequest": "1.21",
    "CronJob": "1.21",
    "EndpointSlice": "1.21",
    "HorizontalPodAutoscaler": "1.24",
    "Ingress": "1.21",
    "Role": "1.21",
    "ValidatingWebhookConfiguration": "1.21",
}


def identity(item):
    return item["kind"], item.get("metadata", {}).get("name")


def conversions():
    """A label, an object before (if it stayed in its file under its kind) and after."""
    pairs = [
        (f"{case}/{name}", case.before.get(name, b""), data)
        for folder in ("builtin", "field-reports", "founding/1-psp-bundle")
        for case in cases(folder)
        if not any(name.endswith(("Chart.yaml", "kustomization.yaml")) for name in case.before)
        for name, data in case.after.items()
        if name.endswith(".yaml")
    ]
    rules = (rule for rule in load_rulebook().rules.values() if rule.project == "kubernetes" and rule.destinations)
    pairs += ((rule.id, rule.example.before, rule.example.after) for rule in rules)
    for label, before, after in pairs:
        originals = {identity(item): item for item in objects_in(before)}
        for item in objects_in(after):
            if item != (original := originals.get(identity(item))):
                yield f"{label}/{identity(item)[1]}", original, item


CONVERSIONS = list(conversions())


@pytest.fixture(scope="module")
def newest(servers):
    beta = ("--runtime-config=coordination.k8s.io/v1beta1=true", "--feature-gates=CoordinatedLeaderElection=true")
    return servers.start("1.34", *beta)


@pytest.mark.parametrize("result", [pytest.param(new, id=label) for label, _, new in CONVERSIONS])
def test_a_server_creates_the_result_under_strict_validation(result, newest, servers):
    server = servers["1.24"] if result["kind"] == "PodSecurityPolicy" else newest

    status, reply = server.create(result, dry_run=True)

    assert status == (404 if f"{result['apiVersion']} {result['kind']}" in UNSERVED else 201), reply["message"]


def is_bridged(old, new):
    is_newer_than_the_bridge = "containerResource" in str(new) or "timeZone" in str(new)
    return (
        old
        and old["apiVersion"].endswith(("beta1", "beta2"))
        and new["kind"] in BRIDGES
        and not (
            is_newer_than_the_bridge or "'servicePort': '80'" in str(old)  # a quoted port was never valid
        )
    )


@pytest.mark.parametrize(
    ("old", "new"), [pytest.param(old, new, id=label) for label, old, new in CONVERSIONS if is_bridged(old, new)]
)
def test_a_server_stores_the_same_object(old, new, servers):
    server = servers[BRIDGES[new["kind"]]]
    path = f"{server.path_of(new['apiVersion'], new['kind'])}/{new['metadata']['name']}"

    def stored(item):
        status, reply = server.create(item)
        assert status == 201, reply["message"]
        body = server.request("GET", path)[1]
        server.request("DELETE", path)
        return body | {"metadata": [body["metadata"].get(key) for key in ("labels", "annotations")]}

    assert stored(new) == stored(old)


def test_a_converted_definition_prunes_nothing(newest):
    (case,) = cases("builtin/crd")
    (definition,) = objects_in(case.after["repairs.yaml"])
    spec = {"port": "http", "hosts": [{"a": 1}, None], "options": {"a": {"b": 1}}, "weights": {"a": {"b": 1}}, "c": 1}
    route = {"apiVersion": "example.com/v1", "kind": "Route", "metadata": {"name": "a"}, "spec": spec, "data": {"a": 1}}
    assert newest.create(definition)[0] == 201

    for _ in range(300):
        status, reply = newest.create(route, dry_run=True)
        if status != 404:
            break
        time.sleep(0.1)

    assert status == 201, reply["message"]
    assert (reply["spec"], reply["data"]) == (spec, {"a": 1})


def test_kubectl_takes_a_typed_list_only_after_the_rewrite(newest, tmp_path):
    (case,) = cases("lists/typed")
    newest.write_kubeconfig(tmp_path / "config")
    create = [tool("kubectl", "1.34"), "--kubeconfig=config", "--cache-dir=.", "create", "--dry-run=server", "-f-"]

    def created(text):
        return subprocess.run(create, input=text, cwd=tmp_path, capture_output=True, text=True)

    old = case.before["lists.yaml"].decode()
    before, after = created(old), created(kubefix("rewrite", "-", "--target=1.34", "--unsafe", stdin=old).out)

    assert 'no matches for kind "IngressList"' in before.stderr
    assert (after.returncode, after.stdout.count(" created")) == (0, 4), after.stderr
