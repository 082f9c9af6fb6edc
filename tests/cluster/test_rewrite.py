"""Records such as Helm writes, on real servers."""

import gzip
import json
import random
from base64 import b64encode
from bisect import bisect

import pytest

from kubefix.catalog.connection import Connection
from kubefix.cluster.records import MAX_RECORD_BYTES
from tests.cluster.support import JOB, POLICY, packed, release_data, secret_for
from tests.support.run import kubefix

NEW_JOB = JOB.replace("v1beta1", "v1")
INGRESS = """\
---
# Source: shop/templates/ingress.yaml
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: web
  annotations:
    kubernetes.io/ingress.class: hunter2  # hunter2
    a: |
      b: hunter2
      - hunter2
spec:
  rules:
  - http:
      paths:
      - path: "/hunter2"
        backend: {serviceName: aHVudGVyMg, servicePort: 8472}
"""


class Killed(BaseException):
    pass


def around_writes(monkeypatch, act):
    """Calls `act` with the number of writes so far, before each and after it."""
    send, done = Connection.send, []

    def wrapped(*arguments):
        act(len(done))
        done.append(send(*arguments))
        act(len(done))
        return done[-1]

    monkeypatch.setattr(Connection, "send", wrapped)


def test_all_else_in_the_record_survives(new):
    other = "---\n# Source: a.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    apiVersion: batch/v1beta1\n    kind: CronJob\n"  # noqa: E501
    hooks = [
        {"name": "report", "kind": "CronJob", "manifest": JOB.rstrip(), "events": ["test"], "later": 1},
        {"name": "a", "kind": "PodSecurityPolicy", "manifest": POLICY},
    ]
    manifest = f"{other}---\n# kubefix: target=1.24\n{POLICY}---\n{JOB}".replace("\n", "\r\n")
    release = release_data("shop", new.namespace, manifest, hooks=hooks, later={"big": 2**63 + 1, "text": "é😀"})
    release["info"]["later"] = [None]
    secret = secret_for(release)
    secret["metadata"]["annotations"] = {"a": "b"}
    new.create(secret)

    assert new.kubefix("rewrite", "shop").code == 0

    first, second = new.records()
    assert first == release | {"info": release["info"] | {"status": "superseded"}}
    assert second.pop("info").items() >= {"later": [None], "first_deployed": "2022-05-03T10:00:00Z"}.items()
    del release["info"]
    converted = {"manifest": f"{other}---\n{NEW_JOB}".replace("\n", "\r\n"), "version": 2}
    assert second == release | converted | {"hooks": [hooks[0] | {"manifest": NEW_JOB.rstrip()}]}
    assert list(new.live("v1", "Secret", "annotations").values()) == [{"a": "b"}] * 2
    assert (new.kubefix("rewrite", "shop").code, len(new.records())) == (0, 2)


def test_the_diff_shows_no_value_and_writes_nothing(new):
    new.store(f"---\n{NEW_JOB}{INGRESS}", config={"a": "hunter2"})

    result = new.kubefix("rewrite", "shop", "--dry-run")

    assert (result.code, new.statuses()) == (1, ["deployed"])
    assert "@@ -14,6 +14,6 @@\n ---\n # Source: shop/templates/ingress.yaml\n-apiVersion: ext" in result.out
    assert "+        pathType: ImplementationSpecific\n" in result.out
    assert "-        backend: {serviceName: (hidden)" in result.out
    assert not [word for word in ("hunter2", "aHVudGVyMg", "8472") if word in result.out + result.err]
    assert "manifest.yaml:16: fixable [ingress-v1] Ingress/web" in result.err


def test_no_field_rule_edits_the_record(new):
    new.store(INGRESS + "---\n" + NEW_JOB.replace("busybox", "k8s.gcr.io/pause"))

    assert new.kubefix("rewrite", "shop", "--select=default,fields", "--unsafe").code == 0

    assert all(text in new.records()[1]["manifest"] for text in ("ingress.class: hunter2", "k8s.gcr.io"))


def test_the_items_of_a_list(new):
    items = "".join("- " + text.replace("\n", "\n  ").rstrip(" ") for text in (POLICY, JOB))
    new.store(f"apiVersion: v1\nkind: List\nitems:\n{items}")

    assert new.kubefix("rewrite", "shop").code == 0

    manifest = new.records()[1]["manifest"]
    assert ("- apiVersion: batch/v1\n" in manifest, "Policy\n" in manifest) == (True, False)


def test_only_apis_that_are_served_now_are_written(old):
    schema = "apiVersion: flowcontrol.apiserver.k8s.io/v1beta1\nkind: FlowSchema\nmetadata: {name: a}\n"
    old.store(manifest := f"{JOB}---\n{POLICY}---\n{schema}")

    result = old.kubefix("rewrite", "shop", "--target=1.34", "--format=json")

    assert old.records()[1]["manifest"] == manifest.replace("batch/v1beta1", "batch/v1")
    assert (result.code, [each["class"] for each in result.findings]) == (1, ["safe", "manual", "manual"])


def test_what_no_rule_converts_holds_the_release_back_until_it_is_accepted(new):
    hook = "apiVersion: admissionregistration.k8s.io/v1beta1\nkind: ValidatingWebhookConfiguration\n"
    hook += "metadata: {name: a}\nwebhooks: [{name: a.b.c, sideEffects: Some, clientConfig: {}}]\n"
    new.store(manifest := f"{JOB}---\n{hook}")

    held = new.kubefix("rewrite", "shop", "--format=json")
    assert (held.code, new.statuses()) == (1, ["deployed"])
    assert [(each["class"], each["fixed"]) for each in held.findings] == [("manual", False), ("unsafe", False)]

    assert new.kubefix("rewrite", "shop", f"--unsafe-rule={held.findings[1]['rule']}").code == 0
    assert new.records()[1]["manifest"] == manifest.replace("v1beta1", "v1")


@pytest.mark.parametrize(
    ("status", "manifest"),
    [("pending-install", JOB), ("pending-upgrade", NEW_JOB), ("pending-rollback", JOB), ("uninstalling", NEW_JOB)],
)
def test_an_operation_that_may_be_running_is_refused(new, status, manifest):
    new.store(JOB)
    new.store(manifest, number=2, status=status)

    result = new.kubefix("rewrite", "--all")

    assert (result.code, new.statuses(), f"Revision 2 is {status}." in result.out) == (1, ["deployed", status], True)


def test_a_failed_revision_that_was_labelled_deployed_by_hand(new):
    secret = secret_for(release_data("shop", new.namespace, JOB, status="failed"))
    secret["metadata"]["labels"]["status"] = "deployed"
    new.create(secret)

    assert (new.kubefix("rewrite", "shop").code, new.statuses()) == (0, ["superseded", "deployed"])


def test_a_record_that_would_outgrow_its_secret(new):
    def record(size):
        return release_data("shop", new.namespace, JOB, notes=b64encode(random.Random(1).randbytes(size)).decode())

    size = bisect(range(700_000, 800_000), 2**20, key=lambda size: len(packed(record(size))))
    new.create(secret_for(record(700_000 + size - 10)))

    result = new.kubefix("rewrite", "shop")

    assert (result.code, "larger than the 1 MB" in result.err, new.statuses()) == (2, True, ["deployed"])


def test_only_the_revisions_that_helm_reads_count(new):
    new.store(JOB, status="superseded")
    new.store(NEW_JOB, number=2)
    new.store(JOB, name="gone", status="uninstalled")

    assert (new.kubefix("check").code, new.kubefix("rewrite", "--all").code, len(new.records())) == (0, 0, 2)


@pytest.mark.parametrize("failed", [[], [JOB], [NEW_JOB]], ids=["deployed", "failed", "failed on a served API"])
@pytest.mark.parametrize("writes", [1, 2])
def test_a_rerun_finishes_after_a_kill(new, monkeypatch, failed, writes):
    def kill(done):
        if done == writes:
            raise Killed

    new.store(JOB)
    for manifest in failed:
        new.store(manifest.replace("report", "later"), number=2, status="failed")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        around_writes(patch, kill)
        new.kubefix("rewrite", "shop")
    new.helm("helm3", "uninstall", "shop", "--dry-run")
    assert [each["manifest"] for each in new.records() if each["info"]["status"] == "deployed"][-1] == NEW_JOB

    assert new.kubefix("rewrite", "shop").code == 0

    assert new.statuses() == (["superseded", "failed", "deployed", "failed"] if failed else ["superseded", "deployed"])
    assert new.records()[-1]["manifest"] == NEW_JOB.replace("report", "later" if failed else "report")
    assert new.kubefix("check").code == 0


def test_an_upgrade_that_starts_meanwhile_wins(new, monkeypatch):
    new.store(JOB)
    around_writes(monkeypatch, lambda _: new.store("# theirs", number=2, status="pending-upgrade"))

    result = new.kubefix("rewrite", "shop")

    assert (result.code, "changed the release meanwhile" in result.out) == (1, True)
    assert (new.statuses(), new.records()[1]["manifest"]) == (["deployed", "pending-upgrade"], "# theirs")


def test_an_uninstall_that_runs_meanwhile_leaves_no_record(old, monkeypatch):
    old.store(JOB)
    around_writes(monkeypatch, lambda done: done or old.helm("helm3", "uninstall", "shop"))

    assert (old.kubefix("rewrite", "shop").code, old.records()) == (1, [])


def test_a_bad_record_is_named_and_the_run_goes_on(new):
    whole = packed(release_data("shop", new.namespace, JOB))
    bad = {
        "text": (b"hunter2!", "not gzipped JSON"),
        "cut": (whole[:120], "cut off"),
        "list": (packed([]), "no Helm release"),
        "hooks": (packed(release_data("hooks", new.namespace, JOB, hooks=[1])), "no Helm release"),
        "copy": (whole, "another release"),
        "large": (b64encode(gzip.compress(b" " * (MAX_RECORD_BYTES + 1))), "limit of 16 MB"),
    }
    for name, (data, _) in bad.items():
        new.store(JOB, name=name, data=data)
    new.store("a: [hunter2\n", name="yaml")
    new.store(JOB)

    for command in (["check"], ["rewrite", "--all"]):
        result = new.kubefix(*command, "--format=json")
        said = {each["cluster"]["release"]: each["message"] for each in result.findings}
        assert (result.code, result.report["summary"]["unreadable"], "hunter2" in result.out) == (1, 7, False)
        assert all(cause in said[name] and f"v1.{name}.v1" in said[name] for name, (_, cause) in bad.items())
    assert new.statuses() == ["superseded", "deployed"]


def test_a_write_that_is_not_allowed(new):
    new.store(JOB)
    new.allow("reader", {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list"]})

    result = new.kubefix("rewrite", "shop", "--format=json")

    assert (result.code, result.report["summary"]["fixed"], new.statuses()) == (2, 0, ["deployed"])
    assert "needs create and update on secrets" in result.err


def test_a_release_is_named_in_the_namespace_of_the_context(new):
    new.store(JOB)
    config = json.loads(new.kubeconfig.read_text())
    config["contexts"][0]["context"]["namespace"] = new.namespace
    new.kubeconfig.write_text(json.dumps(config))
    command = ("cluster", "rewrite", "--kubeconfig", new.kubeconfig)

    assert "has no Helm release 'shpo'. Did you mean 'shop'?" in kubefix(*command, "shop", "shpo").err
    assert (kubefix(*command).code, kubefix(*command, "shop", "--all").code, len(new.records())) == (2, 2, 1)
    assert (kubefix(*command, "shop").code, len(new.records())) == (0, 2)
