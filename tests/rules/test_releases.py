"""What an add-on's release no longer takes, and what its conversions must not guess."""

import json

import pytest
import yaml

from tests.support.run import kubefix, unchanged, write_tree


def manifest(api_version, kind, spec=None, name="default"):
    return yaml.safe_dump({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec or {}})


def is_refused(text, target):
    return kubefix("check", "-", f"--target={target}", "--fail-on=removed", stdin=text).code == 1


@pytest.mark.parametrize(
    ("project", "api_version", "kinds", "last", "removed"),
    [
        ("gateway-api", "gateway.networking.k8s.io/v1alpha2", "TLSRoute", "1.4", "1.5"),
        ("gateway-api", "gateway.networking.k8s.io/v1alpha3", "TLSRoute", "1.4", "1.5"),
        ("gateway-api", "gateway.networking.k8s.io/v1alpha2", "TCPRoute UDPRoute", "1.5", "1.6"),
        ("gateway-api", "gateway.networking.k8s.io/v1alpha3", "BackendTLSPolicy", "1.3", "1.4"),
        ("istio", "rbac.istio.io/v1alpha1", "ServiceRole ClusterRbacConfig", "1.5", "1.6"),
        ("cilium", "cilium.io/v2alpha1", "CiliumBGPPeeringPolicy", "1.18", "1.19"),
        ("cilium", "cilium.io/v2alpha1", "CiliumNodeConfig", "1.19", "1.20"),
        ("flux", "image.toolkit.fluxcd.io/v1alpha2", "ImagePolicy ImageUpdateAutomation", "0.36", "0.37"),
        ("metallb", "metallb.io/v1beta1", "AddressPool", "0.13", "0.14"),
        ("cluster-api", "cluster.x-k8s.io/v1alpha3", "Cluster MachineDeployment", "1.4", "1.5"),
        ("cluster-api", "controlplane.cluster.x-k8s.io/v1alpha4", "KubeadmControlPlane", "1.5", "1.6"),
        ("grafana-operator", "integreatly.org/v1alpha1", "Grafana GrafanaDataSource", "4.10", "5.0"),
        ("kyverno", "kyverno.io/v1", "ClusterPolicy Policy", "1.19", "1.20"),
        ("kyverno", "kyverno.io/v2beta1", "ClusterPolicy Policy PolicyException CleanupPolicy", "1.19", "1.20"),
        ("kyverno", "kyverno.io/v2", "PolicyException CleanupPolicy ClusterCleanupPolicy", "1.19", "1.20"),
    ],
)
def test_the_release_that_refuses_an_api(project, api_version, kinds, last, removed):
    for kind in kinds.split():
        text = manifest(api_version, kind)
        assert [is_refused(text, f"{project}={release}") for release in (last, removed)] == [False, True]


@pytest.mark.parametrize("version", ["v2alpha1", "v2beta1", "v2"])
def test_kyverno_does_not_move_to_a_version_that_it_denies(version):
    (finding,) = unchanged(manifest(f"kyverno.io/{version}", "PolicyException"), "--target=kyverno=1.20")

    assert (finding["class"], finding["rule"]) == ("manual", "kyverno-cel")


@pytest.mark.parametrize("version", ["v1alpha1", "v1beta1", "v1"])
@pytest.mark.parametrize(("kind", "provider"), [("SecretStore", "alibaba"), ("ClusterSecretStore", "device42")])
def test_a_dropped_secret_provider_is_manual_from_2_0(version, kind, provider):
    text = manifest(f"external-secrets.io/{version}", kind, {"provider": {provider: {"host": "a"}}})

    (finding,) = unchanged(text, "--target=external-secrets=2.0", "--unsafe")

    assert (finding["class"], finding["severity"]) == ("manual", "removed")
    assert kubefix("rewrite", "-", "--target=external-secrets=1.3", stdin=text).code == 0


AWS = {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass"}
AZURE = {"group": "karpenter.azure.com", "kind": "AKSNodeClass"}


@pytest.mark.parametrize(
    ("reference", "label", "classes", "wanted"),
    [
        ({}, "karpenter.azure.com/sku-family", [], AZURE),
        ({}, "karpenter.k8s.aws/instance-family", [(AZURE, "default")], AWS),
        ({"kind": "AKSNodeClass"}, "a", [], AZURE),
        ({"apiVersion": "karpenter.azure.com/v1alpha2"}, "a", [], AZURE),
        ({"apiVersion": "b.example/v1", "kind": "B"}, "a", [], {"group": "b.example", "kind": "B"}),
        ({}, "a", [(AZURE, "default"), (AWS, "other")], AZURE),
        ({}, "a", [(AWS, "default")], AWS),
        ({}, "a", [(AZURE, "default"), (AWS, "default")], None),
        ({"apiVersion": "b.example/v1"}, "a", [(AWS, "default")], None),
        ({}, "a", [], None),
    ],
)
def test_a_pool_gets_the_class_of_its_own_cloud(tmp_path, reference, label, classes, wanted):
    spec = {"nodeClassRef": {**reference, "name": "default"}, "requirements": [{"key": label, "operator": "Exists"}]}
    pool = manifest("karpenter.sh/v1beta1", "NodePool", {"template": {"spec": spec}})
    others = "---\n".join(manifest(f"{each['group']}/v1", each["kind"], name=name) for each, name in classes)
    write_tree(tmp_path, {"pool.yaml": pool, "classes.yaml": others})

    result = kubefix("rewrite", "--target=karpenter=1.1", "--unsafe", cwd=tmp_path)

    after = yaml.safe_load((tmp_path / "pool.yaml").read_text())["spec"]["template"]["spec"]["nodeClassRef"]
    assert (result.code, after) == (0 if wanted else 1, {**(wanted or reference), "name": "default"})


STRICT = {
    "allowPrivilegeEscalation": False,
    "requiredDropCapabilities": ["ALL"],
    "volumes": ["secret"],
    "runAsUser": {"rule": "MustRunAsNonRoot"},
    "seLinux": {"rule": "RunAsAny"},
}


@pytest.mark.parametrize(
    ("change", "level", "words"),
    [
        (
            {},
            "restricted",
            "it limits SELinux options to the container types with no user or role, forbids unconfined App",
        ),
        ({"hostPorts": [{"min": 0, "max": 0}]}, "restricted", "needs a seccompProfile"),
        ({"runAsUser": {"rule": "MustRunAs", "ranges": [{"min": 1, "max": 9}]}}, "restricted", "needs runAsNonRoot"),
        ({"readOnlyRootFilesystem": True}, "restricted", "lacks the policy's limits on: a writable root filesystem."),
        ({"hostNetwork": "${HOST}"}, "restricted", "may need a looser level: hostNetwork."),
        ({"runAsUser": {"rule": "MustRunAs", "ranges": [{"min": 0, "max": 9}]}}, "baseline", "forced by: runAsUser."),
        ({"volumes": ["nfs"], "allowPrivilegeEscalation": None}, "baseline", "by: volumes, allowPrivilegeEscalation."),
        (
            {"requiredDropCapabilities": []},
            "baseline",
            "limits on: running as root, privilege escalation, volume types.",
        ),
        ({"allowedCapabilities": ["NET_RAW"]}, "privileged", "only the namespaces whose pods use allowedCapabilities"),
        ({"hostPorts": [{"min": 0, "max": 80}]}, "privileged", "forced by: hostPorts. That level enforces nothing."),
    ],
)
def test_the_nearest_pod_security_level(change, level, words):
    text = manifest("policy/v1beta1", "PodSecurityPolicy", STRICT | change)

    said = json.dumps(kubefix("check", "-", "--format=json", stdin=text).findings)

    assert [each for each in ("restricted", "baseline", "privileged") if f"enforce={each}" in said] == [level]
    assert words in said
