"""The packs whose objects change shape: each result is what the project's own conversion code gives."""

import pytest
import yaml

from tests.support.run import becomes, kubefix, unchanged


def manifest(api_version, kind, spec):
    body = {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": yaml.safe_load(spec)}
    return yaml.safe_dump(body, sort_keys=False)


def spec_after(text, *options):
    result = kubefix("rewrite", "-", *options, stdin=text)
    assert result.code == 0, result.err
    assert kubefix("check", "-", *options, stdin=result.out).code == 0
    return yaml.safe_load(result.out)["spec"]


def left(text, *options):
    (finding,) = unchanged(text, *options, "--unsafe")
    assert finding["class"] == "manual"
    return finding


CLUSTER_API = {
    "Cluster": (
        "{controlPlaneRef: {apiVersion: c.example/v1, kind: C, name: c, namespace: n},"
        " topology: {class: quick, version: v1.33.0,"
        " workers: {machineDeployments: [{class: w, name: w, replicas: 2}]}}}",
        "{controlPlaneRef: {apiGroup: c.example, kind: C, name: c}, topology: {classRef: {name: quick},"
        " version: v1.33.0, workers: {machineDeployments: [{class: w, name: w, replicas: 2}]}}}",
    ),
    "MachineDeployment": (
        "{minReadySeconds: 5, revisionHistoryLimit: 1, progressDeadlineSeconds: 600, strategy: {type: RollingUpdate,"
        " rollingUpdate: {deletePolicy: Oldest}, remediation: {maxInFlight: 2}}, template: {metadata: {},"
        " spec: {nodeDeletionTimeout: 1h0m30s, bootstrap: {configRef: {apiVersion: b.example/v1, kind: B, name: b}}}}}",
        "{deletion: {order: Oldest}, remediation: {maxInFlight: 2}, rollout: {strategy: {type: RollingUpdate}},"
        " template: {spec: {minReadySeconds: 5, deletion: {nodeDeletionTimeoutSeconds: 3630},"
        " bootstrap: {configRef: {apiGroup: b.example, kind: B, name: b}}}}}",
    ),
    "MachineSet": ("{deletePolicy: Newest}", "{deletion: {order: Newest}}"),
    "Machine": ("{nodeDrainTimeout: 0s}", "{deletion: {nodeDrainTimeoutSeconds: 0}}"),
    "MachineHealthCheck": (
        "{maxUnhealthy: 40%, nodeStartupTimeout: 1.5m,"
        " unhealthyConditions: [{type: Ready, status: Unknown, timeout: 300s}]}",
        "{remediation: {triggerIf: {unhealthyLessThanOrEqualTo: 40%}}, checks: {nodeStartupTimeoutSeconds: 90,"
        " unhealthyNodeConditions: [{type: Ready, status: Unknown, timeoutSeconds: 300}]}}",
    ),
}


@pytest.mark.parametrize("version", ["v1alpha4", "v1beta1"])
@pytest.mark.parametrize("kind", CLUSTER_API)
def test_cluster_api_goes_to_v1beta2(kind, version):
    old, new = CLUSTER_API[kind]

    assert spec_after(manifest(f"cluster.x-k8s.io/{version}", kind, old), "--target=latest") == yaml.safe_load(new)


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("Machine", "{nodeDrainTimeout: 1500ms}"),
        ("Machine", "{nodeDrainTimeout: '${DRAIN}'}"),
        ("Machine", "{failureDomain: ''}"),
        ("Cluster", "{topology: {class: a, controlPlane: {machineHealthCheck: {enable: true}}}}"),
        ("Cluster", "{topology: {class: a, workers: {machineDeployments: [{name: a, strategy: {type: OnDelete}}]}}}"),
    ],
)
def test_what_cluster_api_cannot_say_alike_is_left(kind, spec):
    assert left(manifest("cluster.x-k8s.io/v1beta1", kind, spec), "--target=latest")["rule"] == "cluster-api-v1beta2"


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        (
            "Cluster",
            "{paused: false, controlPlaneEndpoint: {host: '', port: 0}, clusterNetwork: {}}",
            "{paused: false}",
        ),
        ("Cluster", "{controlPlaneEndpoint: {host: '', port: 6443}}", "{controlPlaneEndpoint: {port: 6443}}"),
        (
            "Cluster",
            "{topology: {class: a, variables: [], controlPlane: {metadata: {}},"
            " workers: {machinePools: [], machineDeployments: [{name: a, replicas: 0, metadata: {}}]}}}",
            "{topology: {classRef: {name: a}, workers: {machineDeployments: [{name: a, replicas: 0}]}}}",
        ),
        ("MachineDeployment", "{replicas: 0, strategy: {}}", "{replicas: 0}"),
        ("MachineHealthCheck", "{clusterName: a, unhealthyConditions: []}", "{clusterName: a}"),
    ],
)
def test_empty_values_that_v1beta2_refuses_go(kind, old, new):
    assert spec_after(manifest("cluster.x-k8s.io/v1beta1", kind, old), "--target=latest") == yaml.safe_load(new)


def test_a_cilium_peer_names_its_config_by_name_alone():
    spec = "{bgpInstances: [{peers: [{peerConfigRef: {name: a%s}}]}]}"
    old = manifest(
        "cilium.io/v2alpha1", "CiliumBGPClusterConfig", spec % ", group: cilium.io, kind: CiliumBGPPeerConfig"
    )

    assert spec_after(old, "--target=latest") == yaml.safe_load(spec % "")


def collector(version, config):
    return f"apiVersion: opentelemetry.io/{version}\nkind: OpenTelemetryCollector\nspec:\n  config:{config}  mode: a\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            " | # shared\n    # first\n    exporters:\n      debug:\n\n",
            " # shared\n    # first\n    exporters:\n      debug: {}\n\n",
        ),
        (" |-\n      exporters: {a: {key: '${env:KEY}'}}\n", "\n      exporters: {a: {key: '${env:KEY}'}}\n"),
        (' "exporters: {debug: }"\n', "\n    exporters:\n      debug: {}\n"),
        # The operator reads `on` as text, and kubectl as true.
        (" |\n    exporters:\n      a:\n        b: on\n", '\n    exporters:\n      a:\n        b: "on"\n'),
    ],
)
def test_a_collectors_config_keeps_its_text(old, new, newline):
    before, after = collector("v1alpha1", old), collector("v1beta1", new)

    becomes(before.replace("\n", newline), after.replace("\n", newline), "--target=latest")


@pytest.mark.parametrize(
    "config", ["a: &a {}\n    b: *a", "${CONFIG}", "a: [", "exporters: {a: {b: }}", "a: 2024-01-01"]
)
def test_a_config_that_would_change_is_left(config):
    assert "by hand" in left(collector("v1alpha1", f" |\n    {config}\n"), "--target=latest")["next_step"]


def test_a_target_allocator_selects_the_same_monitors():
    old = "{config: 'a: {}', targetAllocator: {prometheusCR: {enabled: true, podMonitorSelector: {team: a}}}}"

    spec = spec_after(manifest("opentelemetry.io/v1alpha1", "OpenTelemetryCollector", old), "--target=latest")

    wanted = {"enabled": True, "podMonitorSelector": {"matchLabels": {"team": "a"}}, "serviceMonitorSelector": {}}
    assert spec["targetAllocator"]["prometheusCR"] == wanted


def test_an_alertmanager_config_stays_in_its_stored_version():
    text = manifest("monitoring.coreos.com/v1alpha1", "AlertmanagerConfig", "{route: {receiver: a}}")

    assert unchanged(text, "--target=latest") == unchanged(text) == []


@pytest.mark.parametrize(
    ("last", "old", "new"),
    [
        (
            11,
            "{type: prometheus, metadata: {cortexOrgID: a}}",
            "{type: prometheus, metadata: {customHeaders: X-Scope-OrgID=a}}",
        ),
        (11, "{type: prometheus, metadata: {cortexOrgID: a, customHeaders: B=c}}", None),
        (
            17,
            "{type: memory, metadata: {type: AverageValue, value: 1Gi}}",
            "{type: memory, metricType: AverageValue, metadata: {value: 1Gi}}",
        ),
        (17, "{type: cpu, metricType: Utilization, metadata: {type: AverageValue}}", None),
        (17, "{type: ibmmq, metadata: {tls: 'true'}}", "{type: ibmmq, metadata: {unsafeSsl: 'true'}}"),
        (18, "{type: stan}", None),
        (
            19,
            "{type: gcp-pubsub, metadata: {subscriptionSize: '5'}}",
            "{type: gcp-pubsub, metadata: {mode: SubscriptionSize, value: '5'}}",
        ),
    ],
)
def test_a_trigger_follows_the_release_that_refuses_it(last, old, new):
    text, target = manifest("keda.sh/v1alpha1", "ScaledObject", f"triggers: [{old}]"), f"--target=keda=2.{last + 1}"

    assert unchanged(text, f"--target=keda=2.{last}") == []
    if new:
        assert spec_after(text, target)["triggers"] == [yaml.safe_load(new)]
    else:
        assert left(text, target)["severity"] == "removed"


def test_a_trigger_that_no_release_refuses_asks_for_none():
    assert (
        unchanged(manifest("keda.sh/v1alpha1", "ScaledJob", "triggers: [{type: kafka, metadata: {tls: enable}}]")) == []
    )


@pytest.mark.parametrize(
    ("volume", "target", "classes"), [("rbd", 30, []), ("rbd", 31, ["manual"]), ("cinder", 26, ["note"])]
)
@pytest.mark.parametrize("kind", ["Pod", "PersistentVolume", "StorageClass"])
def test_volume_plugins_that_are_gone(kind, volume, target, classes):
    text = {
        "Pod": manifest("v1", kind, f"volumes: [{{name: a, {volume}: {{a: b}}}}]"),
        "PersistentVolume": manifest("v1", kind, f"{volume}: {{a: b}}"),
        "StorageClass": f"apiVersion: storage.k8s.io/v1\nkind: StorageClass\nprovisioner: kubernetes.io/{volume}\n",
    }[kind]

    assert [each["class"] for each in unchanged(text, "--select=volume-plugins", f"--target=1.{target}")] == classes


@pytest.mark.parametrize(
    "registry", ["gcr.io/google_containers", "eu.gcr.io/google-containers", "gcr.io/google-samples"]
)
def test_the_oldest_registry(registry):
    spec = spec_after(manifest("v1", "Pod", f"containers: [{{image: '{registry}/pause:2.0'}}]"), "--select=fields")

    assert spec["containers"][0]["image"] == f"{registry if 'samples' in registry else 'registry.k8s.io'}/pause:2.0"
