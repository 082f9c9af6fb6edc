import json

import pytest
import yaml

from benchmarks.typos import cluster_with, measure, outcome
from kubefix.catalog.apis import group_of
from kubefix.catalog.known import known_kinds
from kubefix.run.engines import build_engine
from kubefix.settings import Settings
from tests.catalog.support import crd, manifest, rewrite, snapshot
from tests.support.run import kubefix, read_tree, write_tree

CLUSTER = snapshot(
    {
        "v1": ["Service", "ConfigMap"],
        "secrets.doppler.com/v1alpha1": ["DopplerSecret"],
        "cert-manager.io/v1": ["Certificate"],
        "acme.cert-manager.io/v1": ["Order"],
        "monitoring.coreos.com/v1": ["PodMonitor"],
        "crd.projectcalico.org/v1": ["IPPool"],
        "secrets-store.csi.x-k8s.io/v1": ["SecretProviderClass"],
        "constraints.gatekeeper.sh/v1beta1": ["K8sRequiredLabels"],
        "sns.services.k8s.aws/v1alpha1": ["Topic"],
        "shop.example.com/v1": ["Basket"],
        "ms.db.example.com/v1": ["Database"],
    }
)


def named(words):
    return manifest(*words.split())


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("app/v1 ControllerRevision", "apps/v1 ControllerRevision"),
        ("Batch/V1 job", "batch/v1 Job"),
        ("v1 Job", "batch/v1 Job"),
        ("core/v1 Service", "v1 Service"),
        ("batch.k8s.io/v1 Job", "batch/v1 Job"),
        ("rbac/v1 Role", "rbac.authorization.k8s.io/v1 Role"),
        ("rbac.k8s.io/v1 Role", "rbac.authorization.k8s.io/v1 Role"),
        ("storage.kubernetes.io/v1 StorageClass", "storage.k8s.io/v1 StorageClass"),
        ("batchv1 Job", "batch/v1 Job"),
        ("batch/vl Job", "batch/v1 Job"),
        ("batch/v1beta1 Job", "batch/v1 Job"),
        ("v1 Configmap", "v1 ConfigMap"),
        ("networking.k8s.io/v1 NetworkPolicies", "networking.k8s.io/v1 NetworkPolicy"),
    ],
)
def test_a_built_in_name_is_repaired_without_a_cluster(tmp_path, written, meant):
    text, findings = rewrite(tmp_path, named(written))
    assert text == named(meant)
    assert [label for label, _ in findings] == ["safe api-typo"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("secrets.com/v1alpha1 DopplerSecret", "secrets.doppler.com/v1alpha1 DopplerSecret"),
        ("secrets.dopler.com/v1alpha1 DopplerSecret", "secrets.doppler.com/v1alpha1 DopplerSecret"),
        ("secrets.doppler/v1alpha1 DopplerSecret", "secrets.doppler.com/v1alpha1 DopplerSecret"),
        ("secrets.doppler.com/v1aplha1 DopplerSecret", "secrets.doppler.com/v1alpha1 DopplerSecret"),
        ("cert-manager/v1 Certificate", "cert-manager.io/v1 Certificate"),
        ("cert-manager.io/v1 Certficate", "cert-manager.io/v1 Certificate"),
        ("secrets-store.csi.x-k8.io/v1 SecretProviderClass", "secrets-store.csi.x-k8s.io/v1 SecretProviderClass"),
    ],
)
def test_an_add_on_is_repaired_safely_only_where_the_cluster_has_it(tmp_path, written, meant):
    assert rewrite(tmp_path, named(written), kinds=CLUSTER)[0] == named(meant)

    text, findings = rewrite(tmp_path, named(written))
    assert (text, [label for label, _ in findings]) == (named(written), ["unsafe api-typo"])
    assert rewrite(tmp_path, named(written), "--unsafe-rule", "api-typo")[0] == named(meant)


def test_a_private_group_is_repaired_from_the_cluster_alone(tmp_path):
    assert rewrite(tmp_path, named("shop.exmaple.com/v1 Basket"), kinds=CLUSTER)[0] == named(
        "shop.example.com/v1 Basket"
    )


@pytest.mark.parametrize(
    "name",
    [
        "azmonitoring.coreos.com/v1 PodMonitor",
        "projectcalico.org/v1 IPPool",
        "monitoring.example.com/v1 PodMonitor",
        "mymonitoring.coreos.com/v1 PodMonitor",
        "apps.example.com/v1 Deployment",
        "networking.aks.io/v1 Ingress",
        "cert-manager.example.io/v1 Certificate",
    ],
)
def test_a_real_or_private_name_is_never_a_typo(tmp_path, name):
    assert rewrite(tmp_path, named(name), "--unsafe") == (named(name), [])

    text, findings = rewrite(tmp_path, named(name), "--unsafe", kinds=CLUSTER)
    assert (text, [label for label, _ in findings]) == (named(name), ["manual api-not-served"])


@pytest.mark.parametrize(
    "name",
    [
        "sms.services.k8s.aws/v1alpha1 Topic",
        "fork.cert-manager.io/v1 Certificate",
        "acme.io/v1 Order",
        "certificates.cert-manager.io/v1 Certificate",
        "api.cert-manager.io/v1 Certificate",
        "coreos.com/v1 PodMonitor",
        "monitoring.com/v1 PodMonitor",
        "doppler.com/v1alpha1 DopplerSecret",
        "secrets.doppler.io/v1alpha1 DopplerSecret",
        "secrets-store.csi.k8s.io/v1 SecretProviderClass",
        "my.db.example.com/v1 Database",
        "storage.io/v1 StorageClass",
        "storage.k8s.aws/v1 StorageClass",
        "apps/v1 Service",
    ],
)
def test_a_likeness_that_proves_nothing_is_unsafe(tmp_path, name):
    text, findings = rewrite(tmp_path, named(name), kinds=CLUSTER)
    assert (text, [label for label, _ in findings]) == (named(name), ["unsafe api-typo"])


@pytest.mark.parametrize(
    "text",
    [
        named("${GROUP}/v1 Deployment"),
        named("apps/VERSION_HERE Deployment"),
        named("<group>/v1 Deployment"),
        named("constraints.gatekeeper.sh/v1beta1 K8sRequiredLabel"),
        named("kustomize.config.k8s.io/v1beta1 Kustomization"),
        named("kubeadm.k8s.io/v1beta3 ClusterConfiguration"),
        named("kind.x-k8s.io/v1alpha4 Cluster"),
        named("skaffold/v4beta6 Config"),
        named("backstage.io/v1alpha1 Component"),
        named("v1 Config"),
        named("fn.example.com/v1 Setter") + "  annotations: {config.kubernetes.io/local-config: 'true'}\n",
        "apiVersion: v2\nname: chart\nkind: Service\n",
        "apiVersion: v1\nkind: ServiceList\nmetadata: {}\nitems: []\n",
    ],
)
def test_placeholders_and_other_tools_files_pass_in_silence(tmp_path, text):
    assert rewrite(tmp_path, text, "--unsafe", kinds=CLUSTER) == (text, [])


def test_a_tie_is_manual_and_ranked(tmp_path):
    text = named("autoscaling/v3 HorizontalPodAutoscaler")
    after, [(label, words)] = rewrite(tmp_path, text, "--unsafe")
    assert (after, label) == (text, "manual api-typo")
    assert words.index("autoscaling/v2") < words.index("autoscaling/v1")


def test_the_cluster_breaks_a_tie(tmp_path):
    text = named("zmonitoring.coreos.com/v1 PodMonitor")
    assert rewrite(tmp_path, text)[1][0][0] == "manual api-typo"
    assert rewrite(tmp_path, text, kinds=CLUSTER)[0] == named("monitoring.coreos.com/v1 PodMonitor")


def test_a_repaired_name_goes_through_the_rules(tmp_path):
    body = "spec:\n  backend: {serviceName: shop, servicePort: 80}\n"
    text, findings = rewrite(tmp_path, named("extension/v1beta1 Ingress") + body)
    assert yaml.safe_load(text)["apiVersion"] == "networking.k8s.io/v1"
    assert yaml.safe_load(text)["spec"] == {"defaultBackend": {"service": {"name": "shop", "port": {"number": 80}}}}
    assert [label for label, _ in findings][:2] == ["safe api-typo", "safe ingress-v1"]


def test_a_typo_stays_where_the_conversion_cannot_follow(tmp_path):
    text = named("extension/v1beta1 Ingress") + "spec:\n  backend: {serviceName: shop, servicePort: '${PORT}'}\n"
    after, [(label, words)] = rewrite(tmp_path, text)
    assert (after, label) == (text, "manual ingress-v1")
    assert "typo of extensions/v1beta1" in words


def test_a_mistyped_policy_is_set_aside_under_its_right_name(tmp_path):
    write_tree(tmp_path, {"all.yaml": named("v1 Service") + "---\n" + named("polcy/v1beta1 PodSecurityPolicy")})
    assert kubefix("rewrite", cwd=tmp_path).code == 0
    assert b"apiVersion: policy/v1beta1\n" in read_tree(tmp_path)["shop.yaml"]


@pytest.mark.parametrize(
    ("comment", "options"),
    [("", ["--ignore", "api-typo"]), ("# kubefix: ignore=api-typo\n", [])],
    ids=["flag", "comment"],
)
def test_repair_can_be_turned_off(tmp_path, comment, options):
    text = comment + named("app/v1 Deployment")
    assert rewrite(tmp_path, text, *options)[0] == text


@pytest.mark.parametrize(
    "files",
    [
        {"crd.yaml": yaml.safe_dump(crd("networking.k9s.io", "Ingress", "ingresses", "v1"))},
        {"crd.json": json.dumps(crd("networking.k9s.io", "Ingress", "ingresses", "v1"))},
        {"crd.tf": 'crd = { kind = "CustomResourceDefinition", spec = { group = "networking.k9s.io" } }\n'},
    ],
    ids=["yaml", "json", "terraform"],
)
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_crd_among_the_files_makes_its_group_real(tmp_path, files, jobs):
    write_tree(tmp_path, {"object.yaml": named("networking.k9s.io/v1 Ingress"), "other.yaml": "a: 1\n"})
    assert kubefix("check", "--jobs", jobs, cwd=tmp_path).code == 1
    write_tree(tmp_path, files)
    assert kubefix("check", "--jobs", jobs, cwd=tmp_path).code == 0


def test_a_crd_among_the_files_suggests_but_proves_nothing(tmp_path):
    text = (
        yaml.safe_dump(crd("shop.example.com", "Basket", "baskets", "v1"))
        + "---\n"
        + named("shp.example.com/v1 Basket")
    )
    after, [(label, words)] = rewrite(tmp_path, text)
    assert (after, label) == (text, "unsafe api-typo")
    assert "-:1 defines it" in words


def test_the_benchmark_holds_on_another_seed():
    results = {section: [result for _, _, result in rows] for section, rows in measure(seed=2, every=9).items()}
    assert results["single slips"].count("repaired") >= 0.98 * len(results["single slips"]) > 500
    assert not any("wrong" in rows for rows in results.values())


def test_no_real_group_that_the_tables_lack_is_repaired_safely():
    engine = cluster_with(build_engine(Settings()), known_kinds().values())
    pairs = [
        ("cluster.k8s.io/v1beta1", "ClusterClass"),
        ("helm.fluxcd.io/v2", "HelmRelease"),
        ("integreatly.org/v1beta1", "Grafana"),
        ("keycloak.org/v2alpha1", "KeycloakRealmImport"),
        ("pg.percona.com/v1", "PerconaServerMySQL"),
    ]
    engine.naming.names.groups -= {group_of(api_version) for api_version, _ in pairs}

    assert [outcome(engine, pair, None) for pair in pairs] == ["suggested"] * len(pairs)


@pytest.mark.parametrize("written", ["{{ .Values.group }}/v1", "{{ .Values.prefix }}v1", "batch/{{ .Values.version }}"])
def test_a_template_whose_value_is_unset_has_no_typo(tmp_path, written):
    files = {"Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/a.yaml": manifest(written, "Job")}
    result = kubefix("check", "--unsafe", "--format=json", cwd=write_tree(tmp_path, files))
    assert [finding for finding in result.findings if finding["rule"] == "api-typo"] == []


def test_a_repair_and_its_conversion_are_safe_in_terraform(tmp_path):
    body = '{ apiVersion = "rbac.authorization.k8.io/v1beta1", kind = "Role", metadata = { name = "a" } }'
    text = f'resource "kubernetes_manifest" "a" {{\n  manifest = {body}\n}}\n'
    assert kubefix("rewrite", cwd=write_tree(tmp_path, {"main.tf": text})).code == 0
    assert (tmp_path / "main.tf").read_text() == text.replace("k8.io/v1beta1", "k8s.io/v1")
