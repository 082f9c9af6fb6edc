"""The level that kubefix gives a pod is the one that a real server's admission gives it."""

import pytest
import yaml

from kubefix.catalog.apis import parse_release
from kubefix.hosts.kustomize.patches import merged
from kubefix.hosts.pod_security.standards import fit, standards
from kubefix.tree.nodes import build
from kubefix.tree.paths import Uncertain

LEVELS = standards()["levels"]
CONTEXT = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
CONTAINER = {"name": "a", "image": "a", "securityContext": CONTEXT}
SPEC = {"securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}}
# Each changes a pod that is restricted. `c` is its container, `i` an init container, and `s` and `cs` their contexts.
CHANGES = [
    "{}",
    "{spec: {hostNetwork: true}}",
    "{spec: {hostPID: true}}",
    "{spec: {hostIPC: true}}",
    "{spec: {hostNetwork: false, hostPID: false}}",
    "{cs: {privileged: true, allowPrivilegeEscalation: true}}",
    "{cs: {privileged: false}}",
    "{cs: {allowPrivilegeEscalation: null}}",
    "{cs: {allowPrivilegeEscalation: true}}",
    "{cs: {capabilities: {add: [NET_BIND_SERVICE]}}}",
    "{cs: {capabilities: {add: [CHOWN, SYS_CHROOT]}}}",
    "{cs: {capabilities: {add: [NET_RAW]}}}",
    "{cs: {capabilities: {add: [CAP_CHOWN]}}}",
    "{cs: {capabilities: {drop: [all]}}}",
    "{cs: {capabilities: null}}",
    "{spec: {volumes: [{name: a, hostPath: {path: /a}}]}}",
    "{spec: {volumes: [{name: a, nfs: {server: a, path: /a}}]}}",
    "{spec: {volumes: [{name: a}, {name: b, secret: {secretName: a}}, {name: c, csi: {driver: a.example}}]}}",
    "{c: {ports: [{containerPort: 80, hostPort: 80}]}}",
    "{c: {ports: [{containerPort: 80, hostPort: 0}]}}",
    "{c: {livenessProbe: {httpGet: {host: a.example, port: 80}}}}",
    "{c: {lifecycle: {preStop: {httpGet: {host: a.example, port: 80}}}}}",
    '{c: {readinessProbe: {tcpSocket: {host: "", port: 80}}}}',
    "{annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}",
    "{annotations: {container.apparmor.security.beta.kubernetes.io/a: localhost/a}}",
    "{annotations: {container.seccomp.security.alpha.kubernetes.io/a: unconfined}}",
    "{s: {seccompProfile: {type: Unconfined}}, cs: {seccompProfile: {type: RuntimeDefault}}}",
    "{s: {seccompProfile: null}}",
    "{s: {seccompProfile: null}, cs: {seccompProfile: {type: Localhost, localhostProfile: a}}}",
    '{s: {seLinuxOptions: {type: container_t, level: "s0:c1"}}}',
    "{s: {seLinuxOptions: {type: container_engine_t}}}",
    "{cs: {seLinuxOptions: {type: spc_t}}}",
    "{cs: {seLinuxOptions: {user: a}}}",
    "{s: {seLinuxOptions: {role: a}}}",
    '{s: {sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]}}',
    '{s: {sysctls: [{name: net.ipv4.ip_local_reserved_ports, value: "1"}]}}',
    '{s: {sysctls: [{name: net.ipv4.tcp_fin_timeout, value: "1"}]}}',
    '{s: {sysctls: [{name: net.ipv4.tcp_rmem, value: "1"}]}}',
    '{s: {sysctls: [{name: net.core.somaxconn, value: "1"}]}}',
    "{s: {runAsNonRoot: null}}",
    "{s: {runAsNonRoot: null}, cs: {runAsNonRoot: true}}",
    "{s: {runAsNonRoot: false}, cs: {runAsNonRoot: true}}",
    "{cs: {runAsNonRoot: false}}",
    "{s: {runAsUser: 0}}",
    "{cs: {runAsUser: 1}}",
    "{i: {securityContext: null}}",
    "{s: {runAsNonRoot: null}, cs: {runAsNonRoot: true}, i: {}}",
    "{spec: {hostNetwork: true}, s: {windowsOptions: {hostProcess: true}}}",
]
# The older server drops these fields.
NEWER = [
    "{cs: {appArmorProfile: {type: Unconfined}}}",
    "{s: {appArmorProfile: {type: RuntimeDefault}}}",
    "{spec: {hostUsers: false}, cs: {procMount: Unmasked}}",
    "{spec: {hostUsers: false}, s: {runAsNonRoot: null}}",
    "{spec: {os: {name: windows}}, s: {seccompProfile: null}, c: {securityContext: null}}",
]


def pod(text):
    change = yaml.safe_load(text)
    container = merged(merged(CONTAINER, {"securityContext": change.get("cs", {})}), change.get("c", {}))
    spec = merged(SPEC, {"securityContext": change.get("s", {})}) | change.get("spec", {}) | {"containers": [container]}
    spec |= {"initContainers": [merged(CONTAINER, {"name": "i", **change["i"]})]} if "i" in change else {}
    metadata = {"name": "a", "annotations": change.get("annotations", {})}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def admitted_level(server, manifest, version):
    for level in LEVELS[:0:-1]:
        name = f"{level}-{version.replace('.', '-')}"
        labels = {
            f"pod-security.kubernetes.io/enforce{key}": value for key, value in (("", level), ("-version", version))
        }
        server.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
        server.create(
            {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": name}}
        )
        status, reply = server.create(merged(manifest, {"metadata": {"namespace": name}}), dry_run=True)
        if status == 201:
            return level
        assert "violates PodSecurity" in reply["message"]
    return LEVELS[0]


@pytest.mark.parametrize(("release", "version"), [("1.24", "v1.24"), ("1.34", "v1.28"), ("1.34", "v1.34")])
def test_a_real_server_agrees(servers, release, version):
    pods = {text: pod(text) for text in CHANGES + NEWER * (release != "1.24")}

    wanted = {text: admitted_level(servers[release], each, version) for text, each in pods.items()}

    assert {text: LEVELS[fit(build(each), parse_release(version)).rank] for text, each in pods.items()} == wanted
    assert set(wanted.values()) == set(LEVELS)


@pytest.mark.parametrize(
    ("change", "level"),
    [
        ("{spec: {hostUsers: false}, s: {runAsNonRoot: null, runAsUser: 0}}", "restricted"),
        ("{spec: {hostUsers: false}, cs: {procMount: Unmasked}}", "baseline"),
    ],
)
def test_user_namespaces_count_from_1_35(change, level):
    assert LEVELS[fit(build(pod(change)), parse_release("1.35")).rank] == level


@pytest.mark.parametrize(
    "change",
    [
        "{spec: {hostPID: '${A}'}}",
        "{s: {runAsUser: UID}}",
        "{cs: {capabilities: {add: [__A__]}}}",
        "{spec: {volumes: '${A}'}}",
    ],
)
def test_a_placeholder_decides_nothing(change):
    with pytest.raises(Uncertain):
        fit(build(pod(change)), parse_release("1.34"))
