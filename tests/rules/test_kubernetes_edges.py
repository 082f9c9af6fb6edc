"""Zero and null values, fields that an old API ignored, and schemas of odd shapes."""

import pytest
import yaml

from kubefix.algorithms.go_regexp import go_refuses
from tests.support.run import kubefix

KEEP = "x-kubernetes-preserve-unknown-fields"
POD = "template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}"
SCALED = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3"
BEHAVIOR = 'metadata: {annotations: {autoscaling.alpha.kubernetes.io/behavior: \'{"ScaleUp":{"SelectPolicy":"Min"}}\'}}'
CRD = "apiextensions.k8s.io/v1beta1 CustomResourceDefinition"
NAMES = "group: example.com, names: {kind: A, plural: as}"


def rewritten(api, body, *options):
    """The object afterwards, and its findings that are no notes."""
    api_version, kind = api.split()
    manifest = f"apiVersion: {api_version}\nkind: {kind}\n{body}\n"
    result = kubefix("rewrite", "-", "--format=json", "--target=1.34", *options, stdin=manifest)
    findings = [finding for finding in result.findings if finding["class"] != "note"]
    assert result.out == manifest or all(finding["fixed"] for finding in findings)
    return yaml.safe_load(result.out), findings


def with_schema(schema):
    return f"spec: {{{NAMES}, version: v1, validation: {{openAPIV3Schema: {schema}}}}}"


def with_field(schema):
    return with_schema(f"{{properties: {{spec: {schema}}}}}")


@pytest.mark.parametrize(
    ("strategy", "limits"),
    [
        ("null", (1, 1)),
        ("{}", (1, 1)),
        ("{type: '', rollingUpdate: null}", (1, 1)),
        ("{rollingUpdate: {maxSurge: 0}}", (0, 1)),
        ("{rollingUpdate: {maxSurge: null, maxUnavailable: 50%}}", (1, "50%")),
    ],
)
def test_a_default_is_pinned_where_the_value_is_null_but_not_where_it_is_zero(strategy, limits):
    result, _ = rewritten("extensions/v1beta1 Deployment", f"spec: {{strategy: {strategy}, {POD}}}")

    assert result["spec"]["strategy"]["rollingUpdate"] == {"maxSurge": limits[0], "maxUnavailable": limits[1]}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("null", {KEEP: True, "nullable": True}),
        ("{nullable: false}", {KEEP: True, "nullable": False}),
        ("{type: array, items: null}", {"type": "array", "items": {KEEP: True, "nullable": True}}),
        ("{type: object, additionalProperties: false}", {"type": "object", KEEP: True, "additionalProperties": False}),
        ("{anyOf: [{type: string, format: a}, {type: string}]}", {"type": "string", "anyOf": [{"format": "a"}, {}]}),
        ("{type: integer, anyOf: [{type: integer, minimum: 1}]}", {"type": "integer", "anyOf": [{"minimum": 1}]}),
    ],
)
def test_a_schema_becomes_structural(before, after):
    result, _ = rewritten(CRD, with_field(before))

    assert result["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] == after


@pytest.mark.parametrize(
    ("api", "body", "words"),
    [
        (CRD, with_field("{anyOf: [{type: string}, {type: object}]}"), "no `type` inside"),
        (CRD, with_field("{oneOf: [{pattern: '(?!a)'}]}"), "Go cannot compile"),
        (CRD, with_field("{$schema: a}"), "refuses `$schema`"),
        (CRD, with_schema("{additionalProperties: false}"), "no additionalProperties at the root"),
        (CRD, with_schema("{anyOf: [{properties: {a: {}}}]}"), "declared outside"),
        (CRD, with_field("{not: {properties: {metadata: {}}}}"), "no field named metadata"),
        (
            "extensions/v1beta1 Ingress",
            "spec: {rules: [{host: '*.a.com', http: {paths: [{path: /a//b, pathType: Exact}]}}]}",
            "wildcard",
        ),
        (CRD, with_schema("{properties: {metadata: {required: [name]}}}"), "constrains metadata"),
        (CRD, f"spec: {{{NAMES}, version: v1, validation: {{openAPISchema: {{}}}}}}", "ignored openAPISchema"),
        (
            "extensions/v1beta1 DaemonSet",
            f"spec: {{updateStrategy: {{rollingUpdate: {{maxSurge: 1}}}}, {POD}}}",
            "maxSurge",
        ),
        ("extensions/v1beta1 Ingress", "spec: {defaultBackend: {serviceName: a}}", "ignored spec.defaultBackend"),
        ("extensions/v1beta1 Ingress", "spec: {backend: {serviceName: a, servicePort: '${PORT}'}}", "placeholder"),
        ("extensions/v1beta1 Ingress", "spec: {backend: {servicePort: 80, service: {port: {name: a}}}}", "port twice"),
        ("extensions/v1beta1 Ingress", "spec: {tls: [{secretName: My_Key}]}", "secretName"),
        ("extensions/v1beta1 Ingress", "spec: {rules: [{host: '*.a.com', http: {paths: [{path: a}]}}]}", "wildcard"),
        ("autoscaling/v2beta1 HorizontalPodAutoscaler", f"spec: {{{SCALED}, behavior: {{}}}}", "ignored spec.behavior"),
        ("autoscaling/v2beta1 HorizontalPodAutoscaler", f"{BEHAVIOR}\nspec: {{{SCALED}}}", "fill with defaults"),
        ("autoscaling/v2beta2 HorizontalPodAutoscaler", f"{BEHAVIOR}\nspec: {{{SCALED}}}", "discarded"),
        ("discovery.k8s.io/v1beta1 EndpointSlice", "endpoints: [{addresses: [10.0.0.1], zone: a}]", "ignored `zone`"),
    ],
)
def test_what_cannot_stay_the_same_object_is_manual(api, body, words):
    _, (finding,) = rewritten(api, body, "--unsafe")

    assert (finding["class"], finding["fixed"]) == ("manual", False)
    assert words in finding["message"]


@pytest.mark.parametrize(
    ("api", "body", "words"),
    [
        ("apps/v1beta1 StatefulSet", f"spec: {{ordinals: {{start: 1}}, {POD}}}", "ignored ordinals"),
        ("policy/v1beta1 PodDisruptionBudget", "spec: {unhealthyPodEvictionPolicy: AlwaysAllow}", "now takes effect"),
        ("autoscaling/v2 HorizontalPodAutoscaler", f"{BEHAVIOR}\nspec: {{{SCALED}}}", "takes effect as a field"),
        (CRD, with_field("{type: string, default: a}"), "takes effect in v1"),
    ],
)
def test_a_field_that_starts_to_take_effect_is_unsafe(api, body, words):
    (held,), (applied,) = rewritten(api, body)[1], rewritten(api, body, "--unsafe")[1]

    assert (held["class"], held["fixed"], applied["fixed"]) == ("unsafe", False, True)
    assert words in held["message"]


def test_an_autoscaler_gets_the_group_of_its_workload():
    body = "spec: {scaleTargetRef: {kind: Deployment, name: a}, maxReplicas: 3}"

    result, _ = rewritten("autoscaling/v2beta1 HorizontalPodAutoscaler", body, "--unsafe")

    assert result["spec"]["scaleTargetRef"]["apiVersion"] == "apps/v1"


def test_a_working_v1_definition_keeps_pruning_when_a_stray_field_goes():
    versions = [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}]
    body = f"spec: {{{NAMES}, scope: Cluster, version: v1, versions: {versions}}}"

    result, _ = rewritten(CRD.replace("v1beta1", "v1"), body)

    assert result["spec"] == yaml.safe_load(f"{{{NAMES}, scope: Cluster, versions: {versions}}}")


def test_a_webhook_without_rules_is_no_patch():
    body = "webhooks: [{name: a.b.c, sideEffects: None, clientConfig: {service: {name: a, namespace: b}}}]"

    result, _ = rewritten("admissionregistration.k8s.io/v1beta1 MutatingWebhookConfiguration", body)

    assert result["webhooks"][0]["admissionReviewVersions"] == ["v1beta1"]


@pytest.mark.parametrize("pattern", ["(?!a)", "(?<=a)b", r"(a)\1", "*a", "a++", "a{1,2000}", r"\u0041", r"a\Z", "(a"])
def test_go_refuses_a_pattern(pattern):
    assert go_refuses(pattern)


@pytest.mark.parametrize(
    "pattern", [r"^\p{L}[\w-.]+(?i)\z", r"^(\+|-)?[(*]+?\(\?!$", "(?P<a>b){1,1000}", "[[:alpha:]]*"]
)
def test_go_takes_a_pattern(pattern):
    assert not go_refuses(pattern)
