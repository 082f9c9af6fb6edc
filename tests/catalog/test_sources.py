import json

import pytest
import yaml

from tests.catalog.support import crd, manifest, rewrite, snapshot
from tests.support.run import kubefix, write_tree

DOPPLER = crd("secrets.doppler.com", "DopplerSecret", "dopplersecrets", "v1alpha1")
STORED = {**DOPPLER, "metadata": {**DOPPLER["metadata"], "uid": "7c1"}}
TABLE = """\
NAME                                 CREATED AT
dopplersecrets.secrets.doppler.com   2023-02-01T09:15:02Z
policies.shop.example.com            2023-02-01T09:15:09Z
"""
RESOURCES = """\
NAME             SHORTNAMES   APIVERSION                     NAMESPACED   KIND
bindings                      v1                             true         Binding
namespaces       ns           v1                             false        Namespace
dopplersecrets                secrets.doppler.com/v1alpha1   true         DopplerSecret
"""
OLD_RESOURCES = """\
NAME             SHORTNAMES   APIGROUP              NAMESPACED   KIND            VERBS
namespaces       ns                                 false        Namespace       [create delete get list]
deployments      deploy       apps                  true         Deployment      [create delete get list]
dopplersecrets                secrets.doppler.com   true         DopplerSecret   [delete get list]
"""
# Each lists DopplerSecret. The flag says whether it also shows that nothing else is installed.
SOURCES = {
    "snapshot": (snapshot({"secrets.doppler.com/v1alpha1": ["DopplerSecret"]}), True),
    "manifest": (yaml.safe_dump(DOPPLER), False),
    "json manifest": (json.dumps(DOPPLER), False),
    "table": (TABLE, True),
    "table between commands": (f"me@box:~$ k get crd\n{TABLE}me@box:~$ k get pods\nNAME  AGE\nweb.a.b  3d\n$ ", True),
    "table after an alias": (f"PS C:\\> kubectl get ns\nNAME  AGE\nshop  3d\nPS C:\\> kgcrd\n{TABLE}", True),
    "table in markdown": (f"My CRDs:\n```\n# sudo k3s kubectl --context prod get crds -A\n{TABLE}```\n", True),
    "table through grep": ("$ kubectl get crd | grep doppler\n" + TABLE.split("\n")[1], False),
    "table cut short": (TABLE + "...\n", False),
    "one crd by name": ("$ kubectl get crd dopplersecrets.secrets.doppler.com\n" + TABLE, False),
    "-o name": ("customresourcedefinition.apiextensions.k8s.io/dopplersecrets.secrets.doppler.com\n", True),
    "-o yaml": (
        f"[me@box ~]$ kubectl get crd -o yaml\n{yaml.safe_dump({'kind': 'List', 'items': [STORED]})}$ exit\n",
        True,
    ),
    "-o json": (f"$ kubectl get crd -o json\n{json.dumps({'kind': 'List', 'items': [STORED]}, indent=4)}\n$ ", True),
    "api-resources": (RESOURCES, True),
    "api-resources, old and wide": (OLD_RESOURCES, True),
    "api-resources of one group": ("$ kubectl api-resources --api-group=secrets.doppler.com\n" + RESOURCES, False),
    "api-versions": ("apps/v1\nsecrets.doppler.com/v1alpha1\nv1\n", True),
}
DISGUISES = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "colour": lambda text: "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in text.splitlines()).encode(),
}
ISSUER = manifest("cert-manager.io/v1", "Issuer")


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("source", SOURCES)
def test_each_source_confirms_a_repair_and_knows_its_limits(tmp_path, source, disguise):
    text, is_whole = SOURCES[source]
    mistyped = manifest("secrets.com/v1alpha1", "DopplerSecret")

    after, findings = rewrite(tmp_path, f"{mistyped}---\n{ISSUER}", kinds=DISGUISES[disguise](text))

    assert after == manifest("secrets.doppler.com/v1alpha1", "DopplerSecret") + f"---\n{ISSUER}"
    assert [label for label, _ in findings] == ["safe api-typo"] + ["manual api-not-served"] * is_whole


@pytest.mark.parametrize(
    "name",
    [
        ("apps/v1", "ControllerRevision"),
        ("metrics.k8s.io/v1beta1", "PodMetrics"),
        ("projectcalico.org/v3", "IPPool"),
        ("secrets.doppler.com/v1beta7", "DopplerSecret"),
        ("shop.example.com/v1", "Policy"),
    ],
)
def test_a_crd_table_says_nothing_of_built_in_or_aggregated_apis_or_of_versions(tmp_path, name):
    assert rewrite(tmp_path, manifest(*name), kinds=TABLE) == (manifest(*name), [])


def test_a_crd_table_keeps_the_written_version(tmp_path):
    after, _ = rewrite(tmp_path, manifest("shop.exampel.com/v3beta1", "Policy"), kinds=TABLE)
    assert after == manifest("shop.example.com/v3beta1", "Policy")
    _, [(label, _)] = rewrite(tmp_path, manifest("secrets.com/v1alpha", "DopplerSecret"), kinds=TABLE)
    assert label == "unsafe api-typo"


def test_an_unknown_group_that_a_crd_table_lacks_may_be_aggregated(tmp_path):
    _, [(label, words)] = rewrite(tmp_path, manifest("other.test/v1", "Thing"), kinds=TABLE)
    assert label == "note api-not-served"
    assert "--api-group=other.test" in words


def test_api_resources_gives_only_the_preferred_version(tmp_path):
    assert rewrite(tmp_path, manifest("secrets.doppler.com/v1", "DopplerSecret"), kinds=RESOURCES)[1] == []


def test_a_finding_tells_a_missing_version_from_a_missing_crd(tmp_path):
    text = manifest("secrets.doppler.com/v1", "DopplerSecret") + f"---\n{ISSUER}"
    _, [(_, version), (_, whole)] = rewrite(tmp_path, text, kinds=SOURCES["snapshot"][0])
    assert "Only that version is missing: it has secrets.doppler.com/v1alpha1" in version
    assert "its CRD is not installed. The project cert-manager provides it" in whole


def test_api_versions_shows_that_only_a_version_is_missing(tmp_path):
    _, [(_, words)] = rewrite(tmp_path, manifest("secrets.doppler.com/v1", "Other"), kinds=SOURCES["api-versions"][0])
    assert "Only that version is missing: it has secrets.doppler.com/v1alpha1" in words


def test_a_crd_table_converts_to_a_kind_that_has_had_one_version(tmp_path):
    table = (
        TABLE + "ingressroutes.traefik.io  2023-02-01T09:15:02Z\ncertificates.cert-manager.io  2023-02-01T09:15:02Z\n"
    )
    after, _ = rewrite(tmp_path, manifest("traefik.containo.us/v1alpha1", "IngressRoute"), kinds=table)
    assert after == manifest("traefik.io/v1alpha1", "IngressRoute")

    _, [(_, words)] = rewrite(tmp_path, manifest("certmanager.k8s.io/v1alpha1", "Certificate"), kinds=table)
    assert "the cluster has cert-manager.io, in versions that are not listed" in words


def test_a_failed_group_is_unknown(tmp_path):
    complaint = "error: unable to retrieve the complete list of server APIs: cert-manager.io/v1: unavailable\n"
    assert rewrite(tmp_path, ISSUER, kinds=RESOURCES + complaint)[1] == []
    assert rewrite(tmp_path, ISSUER, kinds=snapshot({}, unavailable=["cert-manager.io/v1"]))[1] == []


def test_sources_add_up(tmp_path):
    write_tree(tmp_path, {"crds/issuer.yaml": yaml.safe_dump(crd("cert-manager.io", "Issuer", "issuers", "v1"))})
    assert rewrite(tmp_path, ISSUER, "--kinds", tmp_path / "crds", kinds=TABLE)[1] == []


CRON_JOB = manifest("batch/v1beta1", "CronJob") + "spec: {jobTemplate: {}}\n"


@pytest.mark.parametrize(
    ("release", "served", "options", "target", "is_converted"),
    [
        ("v1.29.4-eks-036c24b", "batch/v1", [], "1.29", True),
        ("v1.20.9-gke.1001", "batch/v1beta1", [], "1.20", False),
        ("v1.20.9+k3s1", "batch/v1beta1", ["--target", "1.25"], "1.25", False),
        ("v1.20.9+k3s1", "batch/v1beta1", ["--target", "1.25", "--current", "1.22"], "1.25", True),
        ("v1.60.0", "batch/v1", [], "1.60", True),
    ],
)
def test_the_cluster_sets_the_target_and_the_current_release(tmp_path, release, served, options, target, is_converted):
    write_tree(tmp_path, {"cluster.json": snapshot({served: ["CronJob"]}, release), "job.yaml": CRON_JOB})
    report = kubefix("rewrite", "--kinds", "cluster.json", "--format=json", *options, cwd=tmp_path).report
    assert report["summary"]["target"].startswith(f"Kubernetes {target},")
    assert report["changed_files"] == ["job.yaml"] * is_converted


def test_a_target_decides_built_in_apis_and_the_cluster_add_ons(tmp_path):
    text = manifest("networking.k8s.io/v1", "IPAddress") + f"---\n{ISSUER}"
    assert len(rewrite(tmp_path, text, kinds=snapshot({}))[1]) == 2
    [(_, words)] = rewrite(tmp_path, text, "--target", "latest", kinds=snapshot({}))[1]
    assert "cert-manager" in words


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("hello\n", "it holds no snapshot"),
        ("NAME  READY\nweb.shop.example  1/1\n", "it holds no snapshot"),
        ("NAME  CREATED AT\nadmin  2023-02-01T09:15:02Z\na.b.io-edit  2023-02-01T09:15:02Z\n", "it holds no snapshot"),
        ('{"kubefix_snapshot": 3}', "newer than this kubefix"),
        ('{"kubefix_snapshot": 1, "served": []}', "damaged"),
        ('{"kubefix_snapshot": 1, "served": {', "cut off"),
        ("kind: CustomResourceDefinition\nspec: [\n  a: {\n", "kinds.txt:"),
    ],
)
def test_a_file_that_tells_nothing_is_refused(tmp_path, content, words):
    result = kubefix("check", "--kinds", "kinds.txt", cwd=write_tree(tmp_path, {"kinds.txt": content}))
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert words in result.err
