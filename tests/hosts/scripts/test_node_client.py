"""The classes of @kubernetes/client-node."""

import pytest

from tests.hosts.code.support import becomes, stays, summary, words

HEAD = "import * as k8s from '@kubernetes/client-node';\n"
JOBS = HEAD + "const api = kc.makeApiClient(k8s.Batch%sApi);\nconst job: k8s.%sCronJob = make();\n"
JOBS += "api.createNamespacedCronJob('shop', job);\n"
CLIENT = HEAD + "const api = kc.makeApiClient(k8s.%sApi);\n"
CREATE = "api.createNamespacedIngress('shop', { apiVersion: '%s', kind: 'Ingress', metadata: {}, spec: { %s } });\n"
OLD_CLIENT = CLIENT % "ExtensionsV1beta1"
OLD = OLD_CLIENT + CREATE % ("extensions/v1beta1", "backend: { serviceName: 'a', servicePort: 80 }")
NEW = CLIENT % "NetworkingV1"
NEW += CREATE % ("networking.k8s.io/v1", "defaultBackend: { service: { name: 'a', port: { number: 80 } } }")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (JOBS % ("V1beta1", "V1beta1"), JOBS % ("V1", "V1")),
        (OLD, NEW),
        (
            OLD_CLIENT + "api.deleteNamespacedIngress(a, b);",
            CLIENT % "NetworkingV1" + "api.deleteNamespacedIngress(a, b);",
        ),
    ],
)
def test_the_classes_move_with_their_objects_as_an_unsafe_fix(tmp_path, before, after):
    assert {each.split()[0] for each in summary(stays(tmp_path, "a.ts", before))} == {"unsafe"}
    becomes(tmp_path, "a.ts", before, after, "--unsafe")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OLD_CLIENT + "api.createNamespacedIngress('shop', make());", "does not show the Ingress"),
        (OLD + "log(found.spec.backend.serviceName);", "which moves"),
        (OLD + "api.listNamespacedDeployment('shop');", "no one successor"),
        (OLD + "get('/apis/extensions/v1beta1/ingresses');", "extensions/v1beta1"),
        (JOBS % ("V1beta1", "V1beta1") + "job.spec.schedule = 'TZ=UTC 0 1 * * *';", "does not show the CronJob"),
    ],
)
def test_all_stays_where_other_code_needs_the_old_api(tmp_path, text, cause):
    findings = stays(tmp_path, "a.ts", text, "--unsafe")
    assert {each.split()[0] for each in summary(findings)} == {"manual"}
    assert cause in words(findings)
