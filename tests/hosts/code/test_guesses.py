"""Values that a rule must judge, behind a name."""

import pytest

from tests.hosts.code.support import rewrite, summary

TS = "f({ apiVersion: 'batch/v1beta1', kind: 'CronJob', metadata: {}, spec: { schedule: %s } });\n"
PY = "f({'apiVersion': 'batch/v1beta1', 'kind': 'CronJob', 'metadata': {}, 'spec': {'schedule': %s}})\n"
CLASS = "new k8s.batch.v1beta1.CronJob('a', { spec: { schedule: %s } });\n"
TYPED = 'resource "kubernetes_cron_job" "a" {\n  spec {\n    schedule = %s\n  }\n}\n'
MANIFEST = """resource "kubernetes_manifest" "a" {
  manifest = { apiVersion = "batch/v1beta1", kind = "CronJob", metadata = {}, spec = { schedule = %s } }
}
"""
YAML = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {}\nspec:\n  schedule: %s\n"
CLIENT = """from kubernetes import client
WHEN = "@0 3 * * *"
job = client.V1beta1CronJob(spec=client.V1beta1CronJobSpec(schedule=WHEN, job_template=t))
client.BatchV1beta1Api().create_namespaced_cron_job("a", job)
"""


@pytest.mark.parametrize("zone", ["", "CRON_TZ=UTC "])
@pytest.mark.parametrize(
    "files",
    [
        *({"a.ts": "const when = '@0,30 3 * * *';\n" + each % "when"} for each in (TS, CLASS)),
        *({"a.ts": each % "`@${minute} 3 * * *`"} for each in (TS, CLASS)),
        *({"a.ts": "let a: string = '@', b = a + time;\n" + each % "b"} for each in (TS, CLASS)),
        {"a.ts": "import { c } from './b';\n" + CLASS % "c.when", "b.ts": "export const c = { when: '@0 3 * * *' };"},
        {"a.ts": f"const when = '@0 3 * * *';\nf(`\n{YAML % '${when}'}`);"},
        {"a.py": "def g(when='@0 3 * * *'):\n    " + PY % "when"},
        {"a.py": "c = {'when': '@0 3 * * *'}\n" + PY % "c['when']"},
        {"a.py": CLIENT},
        *({"a.tf": each % "local.a", "b.tf": 'locals {\n  a = "@0 3 * * *"\n}\n'} for each in (TYPED, MANIFEST)),
        {"a.tf": TYPED % '"@0 3 * * *"'},
        {"a.tf": TYPED % "var.a" + 'variable "a" {\n  type = string\n  default = "@0 3 * * *"\n}\n'},
        {"a.tf": MANIFEST % "var.a", "prod.tfvars": 'a = "@0 3 * * *"\n'},
        {"m/a.tf": TYPED % "var.a", "a.tf": 'module "m" {\n  source = "./m"\n  a = "@0 3 * * *"\n}\n'},
        {"a.sh": f'WHEN="@0 3 * * *"\nkubectl apply -f - <<EOF\n{YAML % "$WHEN"}EOF\n'},
        {"a.jsonnet": "local when = '@0 3 * * *';\n" + (TS % "when")[2:-3]},
    ],
)
def test_a_time_zone_is_seen_behind_a_name(tmp_path, files, zone):
    files = {name: text.replace("@", zone) for name, text in files.items()}

    after, findings = rewrite(tmp_path, files, "--unsafe", "--target=1.34")

    assert {each.startswith("manual") for each in summary(findings)} == {bool(zone)}
    assert (after == files) is bool(zone)


@pytest.mark.parametrize(("path", "result"), [("/a", "safe"), ("a", "manual")])
def test_a_wildcard_host_behind_a_name_gets_its_checks(tmp_path, path, result):
    rule = f"{{ host, http: {{ paths: [{{ path: '{path}', backend: {{ serviceName: 'a', servicePort: 80 }} }}] }} }}"
    text = f"f({{ apiVersion: 'extensions/v1beta1', kind: 'Ingress', metadata: {{}}, spec: {{ rules: [{rule}] }} }});"

    assert summary(rewrite(tmp_path, {"a.ts": "const host = '*.a.test';" + text})[1]) == [f"{result} ingress-v1"]
