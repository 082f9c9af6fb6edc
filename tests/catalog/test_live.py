"""Real API servers: 1.21 has only the older discovery, and 1.34 the aggregated one."""

import json
import subprocess
import sys
import time

import pytest
import yaml

from kubefix.catalog.connection import Connection
from tests.catalog.support import crd, manifest
from tests.catalog.test_crd_versions import OLD, baskets
from tests.support.run import kubefix, read_tree, write_tree
from tests.support.tools import tool

RIGHT, MISTYPED = manifest("baskets.kubefix.test/v1", "Basket"), manifest("baskets.kubefx.test/v1", "Basket")
BROKEN = {
    "apiVersion": "apiregistration.k8s.io/v1",
    "kind": "APIService",
    "metadata": {"name": "v1.broken.kubefix.test"},
    # No such Service exists, so the server calls nothing.
    "spec": {
        "group": "broken.kubefix.test",
        "version": "v1",
        "service": {"name": "absent", "namespace": "default"},
        "insecureSkipTLSVerify": True,
        "groupPriorityMinimum": 1,
        "versionPriority": 1,
    },
}


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture(scope="module", params=["1.21", "1.34"])
def release(request):
    return request.param


@pytest.fixture(scope="module")
def server(servers, release):
    server = servers[release]
    assert server.create(crd("baskets.kubefix.test", "Basket", "baskets", "v1", "v1beta1"))[0] == 201
    eventually(lambda: "baskets.kubefix.test" in str(server.request("GET", "/apis")))
    eventually(lambda: server.path_of("baskets.kubefix.test/v1", "Basket"))
    return server


@pytest.fixture
def kubeconfig(server, tmp_path_factory):
    return server.write_kubeconfig(tmp_path_factory.mktemp("kube") / "config")


def with_user(kubeconfig, user):
    config = json.loads(kubeconfig.read_text())
    config["users"][0]["user"] = user
    kubeconfig.write_text(json.dumps(config))


def test_a_snapshot_holds_what_the_server_serves_and_no_credentials(server, release, kubeconfig):
    text = kubefix("snapshot", "--kubeconfig", kubeconfig).out

    data = json.loads(text)
    assert data["kubernetes"].startswith(f"v{release}")
    assert data["served"]["baskets.kubefix.test/v1beta1"] == {"Basket": "baskets"}
    assert data["served"]["apps/v1"]["Deployment"] == "deployments"
    assert "Scale" not in data["served"]["apps/v1"]
    assert ("extensions/v1beta1" in data["served"]) == (release == "1.21")
    assert data["crds"]["baskets.baskets.kubefix.test"]["stored"] == ["v1"]
    assert text == kubefix("snapshot", "--kubeconfig", kubeconfig).out
    assert not any(secret in text for secret in (server.token, "127.0.0.1"))


def test_a_snapshot_gives_the_findings_of_its_cluster(release, kubeconfig, tmp_path):
    names = [("baskets.kubefix.test/v2", "Basket"), ("keda.sh/v1alpha1", "ScaledJob"), ("batch/v1beta1", "CronJob")]
    write_tree(tmp_path, {"all.yaml": "---\n".join([RIGHT, MISTYPED, *(manifest(*name) for name in names)])})
    assert kubefix("snapshot", "--kubeconfig", kubeconfig, "-o", "cluster.json", cwd=tmp_path).code == 0

    live = kubefix("check", "--kubeconfig", kubeconfig, "--format=json", cwd=tmp_path)
    saved = kubefix("check", "--kinds", "cluster.json", "--format=json", cwd=tmp_path)

    assert live.report["summary"]["target"].startswith(f"Kubernetes {release},")
    assert [finding["rule"] for finding in live.findings][:3] == ["api-typo", "api-not-served", "api-not-served"]
    assert live.out.replace("The cluster", "cluster.json").replace("the cluster", "cluster.json") == saved.out


def test_the_clusters_crd_converts_an_object_unless_it_may_not_be_read(server, kubeconfig, tmp_path, monkeypatch):
    definition = json.loads(json.dumps(baskets()).replace("shop.example.com", "old.kubefix.test"))
    assert server.create(definition)[0] == 201
    eventually(lambda: "old.kubefix.test/v1beta1" in kubefix("snapshot", "--kubeconfig", kubeconfig).out)
    old = OLD.replace("shop.example.com", "old.kubefix.test")
    write_tree(tmp_path, {"a/fits.yaml": old, "a/misfit.yaml": old.replace("owner", "user")})
    kubefix("snapshot", "--kubeconfig", kubeconfig, "-o", "cluster.json", cwd=tmp_path)
    asked, get = [], Connection.get
    monkeypatch.setattr(Connection, "get", lambda self, path, *rest: asked.append(path) or get(self, path, *rest))

    def classes(*options):
        return [finding["class"] for finding in kubefix("check", "a", "--format=json", *options, cwd=tmp_path).findings]

    assert classes("--kubeconfig", kubeconfig) == classes("--kinds=cluster.json") == ["safe", "manual"]
    assert [path.rpartition("/")[2] for path in asked if "definitions" in path] == ["baskets.old.kubefix.test"]
    assert classes("--kubeconfig", kubeconfig, "--jobs=2") == ["safe", "manual"]
    result = kubefix("rewrite", "-", "--kubeconfig", kubeconfig, stdin=old).out
    assert server.create(yaml.safe_load(result), dry_run=True)[1]["spec"] == yaml.safe_load(old)["spec"]

    with_user(kubeconfig, {"token": server.token, "as": "viewer"})
    assert classes("--kubeconfig", kubeconfig) == []
    refused = kubefix("snapshot", "--kubeconfig", kubeconfig)
    assert (refused.code, json.loads(refused.out)["crds"], "does not let you list CRDs" in refused.err) == (0, {}, True)


def test_the_server_refuses_a_mistyped_manifest_before_and_accepts_it_after(server, kubeconfig, tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(kubeconfig))
    write_tree(tmp_path, {"basket.yaml": MISTYPED})
    create = [tool("kubectl", "1.34"), f"--cache-dir={kubeconfig.parent}", "create", "--dry-run=server", "-f", "."]
    refusal = subprocess.run(create, cwd=tmp_path, capture_output=True, text=True)
    assert refusal.returncode == 1

    answer = kubefix("explain", "--cluster", "--in", ".", cwd=tmp_path, stdin=refusal.stderr).out
    assert "basket.yaml:1" in answer
    assert "$ kubefix rewrite --cluster .\n" in answer
    assert kubefix("rewrite", "--cluster", ".", cwd=tmp_path).code == 0

    assert read_tree(tmp_path) == {"basket.yaml": RIGHT.encode()}
    assert subprocess.run(create, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "command",
    ["get crd", "get crd -o name", "get crd -o yaml", "get crd -o json", "api-resources", "api-resources -o wide"],
)
def test_what_kubectl_prints_is_read(kubeconfig, tmp_path, command):
    kubectl = [tool("kubectl", "1.34"), f"--kubeconfig={kubeconfig}", f"--cache-dir={kubeconfig.parent}"]
    output = subprocess.run([*kubectl, *command.split()], capture_output=True, check=True).stdout
    others = [manifest("velero.io/v1", "Backup"), manifest("v1", "Service"), manifest("autoscaling/v1", "Scale")]
    write_tree(tmp_path, {"kinds.txt": output, "all.yaml": "---\n".join([MISTYPED, *others])})

    findings = kubefix("check", "--kinds", "kinds.txt", "--format=json", cwd=tmp_path).findings

    assert [(f["class"], f["rule"]) for f in findings] == [("safe", "api-typo"), ("manual", "api-not-served")]


def test_an_unavailable_api_service_is_unknown_and_not_absent(server, kubeconfig):
    assert server.create(BROKEN)[0] == 201
    try:
        eventually(lambda: "broken.kubefix.test/v1" in kubefix("snapshot", "--kubeconfig", kubeconfig).err)
        text = manifest("broken.kubefix.test/v1", "Basket") + "---\n" + manifest("absent.kubefix.test/v1", "Thing")
        findings = kubefix("check", "-", "--kubeconfig", kubeconfig, "--format=json", stdin=text).findings
        assert [finding["object"] for finding in findings] == ["Thing/shop"]
    finally:
        server.request("DELETE", "/apis/apiregistration.k8s.io/v1/apiservices/v1.broken.kubefix.test")
        eventually(lambda: "broken" not in kubefix("snapshot", "--kubeconfig", kubeconfig).out)


@pytest.mark.parametrize(
    ("user", "words"), [({"token": "expired-secret"}, "refuses the credentials"), ({}, "does not let")]
)
def test_a_refusal_is_one_line_and_changes_nothing(kubeconfig, tmp_path, user, words):
    with_user(kubeconfig, user)
    before = read_tree(write_tree(tmp_path, {"job.yaml": manifest("btach/v1", "Job")}))

    result = kubefix("rewrite", "--kubeconfig", kubeconfig, cwd=tmp_path)

    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert words in result.err
    assert "expired-secret" not in result.err
    assert read_tree(tmp_path) == before


def test_an_exec_plugin_gives_the_token(server, kubeconfig):
    api = "client.authentication.k8s.io/v1"
    credential = json.dumps({"apiVersion": api, "kind": "ExecCredential", "status": {"token": server.token}})
    with_user(
        kubeconfig, {"exec": {"apiVersion": api, "command": sys.executable, "args": ["-c", f"print({credential!r})"]}}
    )
    assert kubefix("snapshot", "--kubeconfig", kubeconfig).code == 0


def test_a_list_of_kubeconfigs_merges_as_in_kubectl(server, kubeconfig, tmp_path, monkeypatch):
    config = json.loads(kubeconfig.read_text())
    users = [{"name": "test", "user": {"tokenFile": "token"}}]
    files = {
        "empty": "",
        "me/config": yaml.safe_dump({"current-context": "test", "users": users}),
        "me/token": f"{server.token}\n",
        "team": yaml.safe_dump({**config, "current-context": "other", "users": [{"name": "test", "user": {}}]}),
    }
    write_tree(tmp_path, files)
    monkeypatch.setenv("KUBECONFIG", "missing:empty:me/config:team")
    assert kubefix("snapshot", cwd=tmp_path).code == 0
    assert "no context 'tset'. Did you mean 'test'?" in kubefix("snapshot", "--context", "tset", cwd=tmp_path).err


def test_an_untrusted_certificate_is_named(kubeconfig):
    config = json.loads(kubeconfig.read_text())
    del config["clusters"][0]["cluster"]["certificate-authority"]
    kubeconfig.write_text(json.dumps(config))
    assert "its certificate is not trusted" in kubefix("snapshot", "--kubeconfig", kubeconfig).err
