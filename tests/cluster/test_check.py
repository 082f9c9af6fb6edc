"""`kubefix cluster check` on real servers."""

import json
import os
import pty
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from kubefix.catalog.apis import group_of
from kubefix.catalog.connection import Connection
from kubefix.rulebook.load import load_rulebook
from kubefix.settings import Format
from tests.catalog.support import crd
from tests.cluster.support import JOB, Site, eventually
from tests.support.run import ROOT, kubefix
from tests.support.tools import tool

ROLE, CRONJOB = (ROOT / "examples" / "clusters" / f"check-{name}.yaml" for name in ("role", "cronjob"))
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def everywhere(site, *options):
    return kubefix("cluster", "check", "--kubeconfig", site.kubeconfig, "--format=json", *options)


def job(name, api_version="batch/v1beta1", **metadata):
    return yaml.safe_load(JOB) | {"apiVersion": api_version, "metadata": {"name": name, **metadata}}


def kubectl(site, *arguments, manifest=None):
    command = [tool("kubectl", "1.34"), f"--kubeconfig={site.kubeconfig}", f"-n={site.namespace}", *arguments]
    cache = f"--cache-dir={site.folder}"
    subprocess.run([*command, cache], input=json.dumps(manifest), text=True, check=True, capture_output=True)


def test_objects_are_reported_with_who_wrote_them(old):
    apply = ("apply", "--validate=false", "-f", "-")
    kubectl(old, *apply, manifest=job("client-side"))
    kubectl(old, *apply, "--server-side", "--field-manager=argocd", manifest=job("server-side"))
    for api_version in ("batch/v1beta1", "batch/v1"):
        kubectl(old, *apply, manifest=job("moved", api_version))
    old.create(job("created"), "backup-operator")
    old.create(job("built-in"), "kube-controller-manager")
    old.create(job("copy", "batch/v1", annotations={LAST_APPLIED: json.dumps(job("a") | {"kind": "Job"})}))
    old.create(job("current", "batch/v1", annotations={LAST_APPLIED: "{"}))

    result = old.kubefix("check", "--target=1.25", "--format=json")

    assert {each["object"]: each["cluster"]["managers"] for each in result.findings} == {
        "CronJob/client-side": ["kubectl-client-side-apply"],
        "CronJob/server-side": ["argocd"],
        "CronJob/created": ["backup-operator"],
    }
    assert {(each["rule"], each["severity"]) for each in result.findings} == {("cronjob-v1", "removed")}
    options = ([], ["--fail-on=removed"], ["--select=ingress-v1"], ["--select=helm-release"], ["--ignore=api-applied"])
    assert [old.kubefix("check", *each).code for each in options] == [1, 0, 0, 0, 0]


def test_an_object_that_was_applied_through_an_api_that_is_gone(new):
    new.create(job("report", "batch/v1", annotations={LAST_APPLIED: json.dumps(job("report") | {"a": "hunter2"})}))

    result = new.kubefix("check")

    assert (result.code, "hunter2" in result.out) == (1, False)
    assert f"objects/cronjobs.batch/{new.namespace}/report: manual [cronjob-v1]" in result.out


@pytest.mark.parametrize(("operation", "expected"), [("Update", "manual"), ("Apply", "note")])
def test_an_annotation_counts_until_another_manager_applies(new, operation, expected):
    def entry(manager, operation, year, fields):
        head = {"manager": manager, "operation": operation, "apiVersion": "batch/v1", "time": f"{year}-05-03T10:00:00Z"}
        return head | {"fieldsType": "FieldsV1", "fieldsV1": fields}

    created = new.create(job("report", "batch/v1", annotations={LAST_APPLIED: json.dumps(job("report"))}))
    created["metadata"]["managedFields"] = [
        entry("argocd", "Update", 2022, {"f:metadata": {"f:annotations": {f"f:{LAST_APPLIED}": {}}}}),
        entry("flux", operation, 2023, {"f:spec": {"f:schedule": {}}}),
    ]
    url = f"{new.server.path_of('batch/v1', 'CronJob', new.namespace)}/report"
    assert new.server.request("PUT", url, created)[0] == 200

    (finding,) = new.kubefix("check", "--format=json").findings

    assert (finding["class"], "by argocd on 2022-05-03." in finding["message"]) == (expected, True)


def test_an_object_of_an_add_on_that_only_its_crd_knows(new):
    new.define(definition := crd("till.kubefix.test", "Till", "tills", "v1", "v1beta1"))
    till = {"apiVersion": "till.kubefix.test/v1beta1", "kind": "Till", "metadata": {"name": "a"}, "spec": {}}
    kubectl(new, "apply", "--validate=false", "-f-", manifest=till)
    definition["spec"]["versions"][1]["served"] = False
    new.define(definition)

    (finding,) = (each for each in everywhere(new).findings if each["object"] == "Till/a")

    assert (finding["class"], finding["severity"]) == ("manual", "removed")


def test_requests_count_unless_kubernetes_makes_them_itself(old):
    for path in ("/apis/batch/v1beta1/cronjobs", "/apis/policy/v1beta1/podsecuritypolicies"):
        assert old.server.request("GET", path)[0] == 200

    findings = {each["path"]: each for each in everywhere(old, "--target=1.25", "--select=api-requested").findings}

    called, watched = findings["metrics/batch/v1beta1/cronjobs"], findings["metrics/policy/v1beta1/podsecuritypolicies"]
    assert (called["class"], called["severity"], watched["class"]) == ("manual", "removed", "note")


def test_a_stored_version_blocks_until_the_steps_are_taken(new):
    def blocking(*options):
        findings = everywhere(new, "--select=crd-stored-version", *options).findings
        return [each for each in findings if each["path"] == f"crds/{name}"]

    names = ("helm.toolkit.fluxcd.io", "HelmRelease", "helmreleases")
    name = f"{names[2]}.{names[0]}"
    new.define(crd(*names, "v2beta1", "v2"))
    new.create({"apiVersion": f"{names[0]}/v2beta1", "kind": names[1], "metadata": {"name": "a"}})
    assert "First upgrade" in blocking("--target=flux=2.7")[0]["next_step"]
    new.define(crd(*names, "v2", "v2beta1"))

    (finding,) = blocking("--target=flux=2.7")
    assert (finding["severity"], blocking()[0]["severity"]) == ("removed", "deprecated")
    assert "lists v2beta1. The cluster will refuse the CRD of flux 2.7" in finding["message"]

    assert f"`flux migrate --kubeconfig={new.kubeconfig}`" in finding["next_step"]

    program = shlex.join([tool("kubectl", "1.34"), f"--cache-dir={new.folder}"])
    for command in finding["next_step"].split("`")[1::2]:
        if command.startswith("kubectl"):
            assert all(f"--kubeconfig={new.kubeconfig}" in part for part in command.split("|"))
            subprocess.run(command.replace("kubectl", program), shell=True, check=True, capture_output=True)
    assert blocking("--target=flux=2.7") == []
    new.define(crd(*names, "v2"))


def test_what_may_not_be_read_is_named_and_is_not_clean(new):
    new.acting_as("nobody")

    result = everywhere(new)

    paths = {each["path"] for each in result.findings if each["rule"] == "unreadable"}
    assert result.code == everywhere(new, "--fail-on=removed").code == 1
    assert paths >= {"releases/secrets", "releases/configmaps", "objects/cronjobs.batch", "crds", "metrics"}


@pytest.mark.parametrize("release", ["1.24", "1.34"])
def test_the_example_role_is_enough_and_only_reads_are_sent(servers, tmp_path, monkeypatch, release):
    site = Site(servers[release], tmp_path)
    site.store(JOB)
    for manifest in (yaml.safe_load(ROLE.read_text()), *yaml.safe_load_all(CRONJOB.read_text())):
        assert site.server.create(manifest)[0] == 201
    site.acting_as("system:serviceaccount:kubefix:kubefix")
    eventually(lambda: site.kubefix("check", "--format=json").report["summary"]["unreadable"] == 0)
    request, methods = Connection.request, set()
    monkeypatch.setattr(Connection, "request", lambda it, *a, **k: methods.add(a[0]) or request(it, *a, **k))

    findings = everywhere(site, "--target=latest").findings

    assert not [each for each in findings if "does not allow" in each["message"] and ".test" not in each["path"]]
    assert (site.namespace in {each["cluster"].get("namespace") for each in findings}, methods) == (True, {"GET"})


def test_the_example_role_reads_only_and_names_every_add_on():
    role = yaml.safe_load(ROLE.read_text())
    groups = {group for rule in role["rules"] for group in rule.get("apiGroups", ())}
    apis = (api for api in load_rulebook(()).apis if api.use == "stored" and api.project != "kubernetes")

    assert {verb for rule in role["rules"] for verb in rule["verbs"]} == {"get", "list"}
    assert {group_of(api.api_version) for api in apis if api.removed or api.deprecated} <= groups


@pytest.mark.parametrize("report", Format)
def test_every_format(new, report):
    new.store(JOB, config={"a": "hunter2"})

    result = new.kubefix("check", f"--format={report}")

    assert (result.code, "hunter2" in result.out) == (1, False)
    assert f"releases/{new.namespace}/shop.v1/manifest.yaml" in result.out


def test_a_list_of_several_pages(new):
    for number in range(260):
        new.store(JOB if number == 259 else "", name=f"shop-{number:03}")

    report = new.kubefix("check", "--format=json").report

    assert report["summary"]["read"]["releases"] == 260
    assert [each["cluster"]["release"] for each in report["findings"]] == ["shop-259"]
    assert new.server.request("DELETE", new.secrets)[0] == 200


def test_a_target_that_the_cluster_has_passed(new):
    new.store(JOB)

    assert "Target: Kubernetes 1.34" in new.kubefix("check", "--target=1.20").out


def test_the_suggested_command_goes_to_the_same_cluster_and_that_release_alone(new):
    new.store(f"{JOB}---\n{JOB.replace('report', 'later')}")
    new.store(JOB, name="other")
    new.kubeconfig = new.kubeconfig.rename(new.folder / "my config")

    result = new.kubefix("check", "--context=test", "--target=1.35")

    _, command = re.findall(r"`(kubefix [^`]+)`", result.out)
    words = shlex.split(command)
    place = ["--namespace", new.namespace, "--context=test", f"--kubeconfig={new.kubeconfig}"]
    assert words == ["kubefix", "cluster", "rewrite", "shop", *place, "--target=1.35"]
    assert (kubefix(*words[1:]).code, len(new.records()), len(new.records("other"))) == (0, 2, 1)


def test_a_mistyped_namespace_is_not_clean(new):
    result = kubefix("cluster", "check", "--kubeconfig", new.kubeconfig, "-n", "shpo")

    assert (result.code, "has no namespace 'shpo'" in result.err) == (2, True)


def test_progress_shows_on_a_terminal_only(new):
    new.store(JOB)
    eager = "from kubefix.cli import main, terminal; terminal._QUIET_SECONDS = 0; main()"
    command = [sys.executable, "-c", eager, "cluster", "check", "--kubeconfig", new.kubeconfig, "-n", new.namespace]
    command.append("--select=helm-release")
    terminal, theirs = pty.openpty()

    shown = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    piped = subprocess.run(command, capture_output=True)

    os.close(theirs)
    assert (b"Reading releases" in os.read(terminal, 9999), piped.stderr, piped.stdout) == (True, b"", shown.stdout)
    os.close(terminal)
