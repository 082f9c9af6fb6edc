"""Real Helm installs on 1.24, the cluster goes to 1.34, and kubefix frees the release."""

import json

import pytest

from tests.catalog.support import crd
from tests.cluster.support import HELMS, JOB, POLICY, Site
from tests.support.run import kubefix, write_tree

CHART = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
TEMPLATES = {
    "job.yaml": JOB,
    "budget.yaml": """
        # kubefix: ignore=api-typo
        apiVersion: policy/v1beta1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec:
          minAvailable: 1
          selector: {matchLabels: {app: web}}
        """,
    "scaler.yaml": """
        apiVersion: autoscaling/v2beta1
        kind: HorizontalPodAutoscaler
        metadata:
          name: web
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
          maxReplicas: {{ .Values.most }}
          metrics:
            - type: Resource
              resource:
                name: cpu
                targetAverageUtilization: 60
        """,
    "secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {a: {{ .Values.login }} }\n",
    "hook.yaml": JOB.replace("name: report\n", "name: farewell\n  annotations: {helm.sh/hook: pre-delete}\n"),
}
STORES = [("helm3", "secret"), ("helm4", "secret"), ("helm3", "configmap")]
KINDS = [("batch/v1", "CronJob"), ("policy/v1", "PodDisruptionBudget"), ("autoscaling/v2", "HorizontalPodAutoscaler")]


def chart(folder, templates):
    files = {"Chart.yaml": CHART, "values.yaml": "most: 5\nlogin: hunter2\n"}
    return write_tree(folder / "chart", files | {f"templates/{name}": text for name, text in templates.items()})


def live(site, field="uid"):
    return [site.live(*names, field) for names in KINDS]


@pytest.fixture(scope="module")
def upgraded(servers, tmp_path_factory):
    """Each case's namespace on 1.34, with its uids and kubefix's report from when the cluster ran 1.24."""
    server, cases = servers.start("1.24"), {}
    for helm, driver in [*STORES, *((helm, None) for helm in HELMS)]:
        old = Site(server, tmp_path_factory.mktemp("helm"))
        templates = TEMPLATES | {"policy.yaml": POLICY.replace("NAME", old.namespace)} if driver else {"job.yaml": JOB}
        old.helm(helm, "install", "shop", chart(old.folder, templates), "--labels=team=shop", driver=driver or "secret")
        cases[helm, driver] = old, live(old), old.kubefix("check", "--target=1.34", "--format=json")
    server = servers.upgrade(server, "1.34")
    yield {case: (Site(server, old.folder, old.namespace), *rest) for case, (old, *rest) in cases.items()}
    server.process.kill()


@pytest.mark.parametrize(("helm", "driver"), STORES)
def test_a_release_outlives_the_upgrade(upgraded, helm, driver):
    new, uids, before = upgraded[helm, driver]
    folder, versions = new.folder / "chart", live(new, "resourceVersion")
    (folder / "templates/policy.yaml").unlink()
    assert kubefix("rewrite", folder, "--target=1.34").code == 0
    assert "no matches for kind" in new.helm(helm, "upgrade", "shop", folder, driver=driver, works=False)

    stuck, dry = new.kubefix("check", "--format=json"), new.kubefix("rewrite", "shop", "--dry-run")
    done = new.kubefix("rewrite", "shop")

    assert (before.code, stuck.code, dry.code, done.code, new.kubefix("check").code) == (1, 1, 1, 0, 0), done.out
    objects = {"CronJob/report", "CronJob/farewell", "PodDisruptionBudget/web", "HorizontalPodAutoscaler/web"}
    for report in (before, stuck):
        assert {each["object"] for each in report.findings} == {*objects, f"PodSecurityPolicy/{new.namespace}"}
    place = {"namespace": new.namespace, "release": "shop", "revision": 1, "chart": "shop-1.0.0"}
    assert all(each["cluster"] == place for each in stuck.findings)
    assert "-apiVersion: batch/v1beta1\n+apiVersion: batch/v1\n" in dry.out
    assert not [run for run in (before, stuck, dry, done) if "hunter2" in run.out + run.err]
    assert live(new, "resourceVersion") == versions
    history = json.loads(new.helm(helm, "history", "shop", "-ojson", driver=driver))
    assert [each["status"] for each in history] == ["superseded", "deployed"]
    assert "shop" in new.helm(helm, "list", "-q", "--selector=team=shop", driver=driver)

    new.helm(helm, "upgrade", "shop", folder, "--set=most=7", driver=driver)
    assert live(new) == uids
    new.helm(helm, "rollback", "shop", "2", driver=driver)
    assert live(new) == uids
    scaler = new.server.request("GET", f"{new.server.path_of(*KINDS[2], new.namespace)}/web")[1]["spec"]
    assert (scaler["maxReplicas"], scaler["metrics"][0]["resource"]["target"]["averageUtilization"]) == (5, 60)
    assert new.kubefix("check").code == 0
    new.helm(helm, "uninstall", "shop", driver=driver)
    assert [list(names) for names in live(new)] == [["farewell"], [], []]


@pytest.mark.parametrize("helm", HELMS)
def test_after_a_rollback_and_an_uninstall_have_failed(upgraded, helm):
    new, uids, _ = upgraded[helm, None]
    folder = new.folder / "chart"
    new.helm(helm, "rollback", "shop", "1", works=False)
    refused = new.kubefix("rewrite", "shop")
    assert (refused.code, new.statuses()) == (1, ["deployed", "pending-rollback"])
    assert f"kubectl delete secret sh.helm.release.v1.shop.v2 --namespace {new.namespace} --kubeconfig=" in refused.out
    new.helm(helm, "uninstall", "shop", works=False)

    assert new.kubefix("rewrite", "shop").code == 0

    assert new.statuses() == ["superseded", "uninstalling", "deployed", "failed"]
    assert kubefix("rewrite", folder).code == 0
    new.helm(helm, "upgrade", "shop", folder)
    assert live(new) == uids
    new.helm(helm, "uninstall", "shop")
    assert (live(new), new.statuses()) == ([{}, {}, {}], [])


@pytest.mark.parametrize(
    ("helm", "group", "kind", "plural", "spec"),
    [
        ("helm3", "external-secrets.io", "SecretStore", "secretstores", "{provider: {fake: {data: []}}}"),
        ("helm4", "external-secrets.io", "ExternalSecret", "externalsecrets", "{secretStoreRef: {name: a}}"),
        ("helm4", "shop.kubefix.test", "Basket", "baskets", "{size: 1}"),  # no rule knows it
    ],
)
def test_an_add_on_version_that_is_no_longer_served(new, tmp_path, helm, group, kind, plural, spec):
    new.define(definition := crd(group, kind, plural, "v1", "v1beta1"))
    text = f"apiVersion: {group}/v1beta1\nkind: {kind}\nmetadata:\n  name: a\nspec: {spec}\n"
    new.helm(helm, "install", "shop", chart(tmp_path, {"a.yaml": text}))
    uids = new.live(f"{group}/v1", kind)
    definition["spec"]["versions"][1]["served"] = False
    new.define(definition)
    folder = chart(tmp_path, {"a.yaml": text.replace("v1beta1", "v1")})
    assert "no matches for kind" in new.helm(helm, "upgrade", "shop", folder, works=False)

    assert (new.kubefix("check").code, new.kubefix("rewrite", "--all").code, new.kubefix("check").code) == (1, 0, 0)

    for command in (("upgrade", "shop", folder), ("rollback", "shop", "2")):
        new.helm(helm, *command)
        assert new.live(f"{group}/v1", kind) == uids
    new.helm(helm, "uninstall", "shop")
    assert new.live(f"{group}/v1", kind) == {}
