"""A value that another tool fills in is moved or copied unread, in any spelling."""

import pytest

from tests.support.run import becomes, kubefix, read_tree, unchanged, write_tree

SPELLINGS = [
    *("#{X}#", "#{a.b}", "##X##", "__X__", "{x}", "@a.b@", "@@X@@", "%X%", "%{x}", "<X>", "<%= x %>", "$(X)", "$X"),
    *("${X}", "${X:-80}", "((x))", "[[x]]", "[[ .x ]]", "REPLACE_ME", "MY_VALUE", "~x~", "a-{x}", "{x}-a"),
]
every_spelling = pytest.mark.parametrize("token", SPELLINGS)
INGRESS = (
    "apiVersion: extensions/v1beta1\nkind: Ingress\nspec:\n  backend:\n    serviceName: a\n    servicePort: TOKEN\n"
)
BUDGET = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nspec:\n  selector: TOKEN\n"
WEBHOOK = "apiVersion: admissionregistration.k8s.io/v1beta1\nkind: MutatingWebhookConfiguration\nwebhooks:"
DEPLOYMENT = "apiVersion: extensions/v1beta1\nkind: Deployment\nspec:\n"
POD = "  template:\n    metadata: {labels: {app: a}}\n    spec: {containers: [{image: a}]}\n"
NEEDED = {
    "port": INGRESS,
    "backend": "apiVersion: extensions/v1beta1\nkind: Ingress\nspec:\n  backend: TOKEN\n",
    "paths": "apiVersion: extensions/v1beta1\nkind: Ingress\nspec:\n  rules:\n  - http:\n      paths: TOKEN\n",
    "selector": BUDGET,
    "strategy": DEPLOYMENT + "  strategy:\n    type: TOKEN\n" + POD,
    "number": DEPLOYMENT + "  minReadySeconds: TOKEN\n" + POD,
    "side effects": WEBHOOK + "\n- clientConfig: {url: a}\n  sideEffects: TOKEN\n",
    "list item": WEBHOOK + "\n- TOKEN\n",
    "address": "apiVersion: discovery.k8s.io/v1alpha1\nkind: EndpointSlice\nendpoints:\n- addresses:\n  - TOKEN\n",
    "boolean": "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nspec:\n"
    "  group: a.io\n  names: {kind: A}\n  version: v1\n  preserveUnknownFields: TOKEN\n",
    "add-on": "apiVersion: cert-manager.io/v1alpha2\nkind: Certificate\nspec:\n"
    "  secretName: a\n  keyAlgorithm: TOKEN\n",
}


@every_spelling
@pytest.mark.parametrize("place", NEEDED)
def test_a_rule_that_needs_the_value_is_manual(place, token):
    text = NEEDED[place].replace("TOKEN", token)
    (finding,) = unchanged(text, "--unsafe", "--target=cert-manager=1.16")
    assert (finding["class"], finding["line"]) == ("manual", NEEDED[place].partition("TOKEN")[0].count("\n") + 1)
    assert "placeholder" in finding["message"]


@every_spelling
def test_it_is_moved_unread(token):
    head = "kind: HorizontalPodAutoscaler\nspec:\n  metrics:\n  - type: Resource\n    resource:\n      name: cpu\n"
    becomes(
        f"apiVersion: autoscaling/v2beta1\n{head}      targetAverageUtilization: {token} # busy\n",
        f"apiVersion: autoscaling/v2\n{head}      target:\n        type: Utilization\n"
        f"        averageUtilization: {token} # busy\n",
    )


@every_spelling
@pytest.mark.parametrize("labels", ["\n        app: TOKEN", " {app: TOKEN}"])
def test_it_is_copied_unread(labels, token):
    labels = labels.replace("TOKEN", token)
    pod = f"  template:\n    metadata:\n      labels:{labels}\n    spec: {{containers: [{{image: a}}]}}\n"
    selector = "  selector:\n    matchLabels:" + labels.replace("  ", "", 1)
    becomes(
        f"apiVersion: apps/v1beta2\nkind: Deployment\nspec:\n{pod}",
        f"apiVersion: apps/v1\nkind: Deployment\nspec:\n{selector}\n{pod}",
    )


@pytest.mark.parametrize("token", ["#{X}#", "__X__", "@x@", "%X%", "<X>", "$(X)", "$X", "${X}", "{x}", "MY_VALUE"])
def test_json_keeps_a_bare_placeholder(tmp_path, token):
    text = (
        f'{{"apiVersion": "batch/v1beta1", "kind": "CronJob", "spec": {{"suspend": {token}, "schedule": "{token}"}}}}'
    )
    assert kubefix("rewrite", write_tree(tmp_path, {"a.json": text})).code == 0
    assert (tmp_path / "a.json").read_text() == text.replace("v1beta1", "v1")


@pytest.mark.parametrize("token", ["#{X}#", "__X__", "@x@", "%X%", "${X}", "$MORE", "((x))"])
def test_a_line_of_its_own_stands_for_fields(token):
    text = f"apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  labels:\n    a: b\n    {token}\n"
    becomes(text, text.replace("v1beta1", "v1"))
    (finding,) = unchanged(INGRESS.replace("servicePort: TOKEN", token))
    assert finding["class"] == "manual"


@pytest.mark.parametrize("comment", ["# later", "#later", "#{app: a}", "# {X}"])
def test_a_comment_is_no_placeholder(comment):
    text = BUDGET.replace("TOKEN", comment)
    becomes(text, text.replace("v1beta1", "v1"))


@pytest.mark.parametrize("value", [" #{X}#", "\n    #{X}#", " __X__", " @x@", " {x}"])
@pytest.mark.parametrize("host", ["kustomize", "chart", "python"])
def test_every_host_leaves_what_it_cannot_know(tmp_path, host, value):
    text = BUDGET.replace(" TOKEN", value).replace("spec:", "metadata:\n  name: a\nspec:")
    files = {
        "kustomize": {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": text},
        "chart": {"Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/a.yaml": text},
        "python": {"a.py": f'BUDGET = """\n{text}"""\n'},
    }[host]
    before = read_tree(write_tree(tmp_path, files))
    (finding,) = kubefix("rewrite", "--unsafe", "--format=json", tmp_path).findings
    assert (finding["rule"], finding["class"]) == ("pdb-v1", "manual")
    assert read_tree(tmp_path) == before
