"""Outdated APIs in text that no host converts."""

import pytest

from tests.support.run import kubefix, read_tree, write_tree

OLD = "apiVersion: batch/v1beta1"
CRON = f"{OLD}\nkind: CronJob\nmetadata:\n  name: a\n"
REFERENCE = f"{OLD}\nkind: CronJob\nname: a\n"
BODY = "spec:\n  schedule: '@daily'\n  jobTemplate: {spec: {template: {spec: {containers: [{name: a}]}}}}\n"
RELEASE = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  values:\n"


def indented(text, spaces):
    return "".join(" " * spaces + line for line in text.splitlines(keepends=True))


def check(folder, files, *options, command="check"):
    write_tree(folder, files)
    return kubefix(command, "--format=json", *(options or ["--target=1.34"]), ".", cwd=folder)


def hits(result):
    return [(f["line"], f["object"]) for f in result.findings if f["rule"] == "api-in-text"]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("cron.yaml.orig", CRON, 1),
        ("take-lock.go", 'import b "k8s.io/api/batch/v1beta1"\nvar a b.CronJob', 1),
        ("a.sh", f"sed -i 's|apiVersion: batch/v1$|{OLD}|' a.yaml", 1),
        ("a.patch", f"--- a/a.yaml\n+++ b/a.yaml\n@@ -1,2 +1,2 @@\n-apiVersion: batch/v2alpha1\n+{OLD}\n", 5),
        ("a.sh", "patch <<END\n--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\nEND\n  curl /apis/batch/v1beta1/cronjobs\n", 8),
        ("values.yaml", "apiVersionOverrides:\n  cronjob: batch/v1beta1\n", 2),
        ("a.env", "CRONJOB_API=batch/v1beta1\n", 1),
        ("values.yaml", "status:\n  owner:\n" + indented(REFERENCE, 4), 3),
        ("cron.yaml", CRON.replace("apiVersion", "apiversion"), 1),
        ("if.cfg", f"kind: CronJob\n%if old\n{OLD}\n%else\napiVersion: batch/v1\n%endif\n", 3),
        ("crlf.bak", ("\n" + CRON).replace("\n", "\r\n").encode(), 2),
        ("wide.ps1", f'$m = @"\r\n{CRON}"@'.encode("utf-16"), 2),
        ("latin.rb", f"# caf\xe9\ncat <<EOF\n{CRON}EOF\n".encode("latin-1"), 3),
        ("deploy", f"rm -r /tmp/*\nkubectl apply -f - <<EOF\n{CRON}EOF\n", 3),
        ("a.sh", 'echo "apiVersion: batch/v1beta1\\nkind: CronJob" | kubectl apply -f -', 1),
        ("a.sh", "KIND=CronJob\nAPI_VERSION=${V:-batch/v1beta1}\n", 2),
        ("a.sh", "kubectl get cronjobs.v1beta1.batch -A", 1),
        ("a.sh", "curl https://$HOST/apis/batch/v1beta1/namespaces/$NS/cronjobs", 1),
        ("a.jsonc", '// nightly\n{"apiVersion": "batch/v1beta1", "kind": "CronJob"}', 2),
        ("a.json", r'{"a": "${yamlencode({\"apiVersion\": \"batch/v1beta1\", \"kind\": \"CronJob\"})}"}', 1),
        ("owners.yaml", f"- {OLD}\n  kind: CronJob\n  name: a\n", 1),
        ("release.yaml", RELEASE + "    owner:\n" + indented(REFERENCE, 6), 7),
        ("policy.yaml", "match:\n  kinds: [apps/v1/Deployment, batch/v1beta1/CronJob]\n", 2),
        ("Pulumi.yaml", "resources:\n  a:\n    type: kubernetes:batch/v1beta1:CronJob\n", 3),
        ("a.jsonnet", "local cron = k.batch.v1beta1.cronJob;", 1),
        ("a.cue", "{\n  apiVersion: 'batch/v1beta1',\n  kind: 'CronJob',\n}", 2),
        ("a.go", 'import (\n\tb "k8s.io/api/batch/v1beta1"\n)\nvar a b.CronJob = c.BatchV1beta1().CronJobs("")', 2),
        ("a.go", "x := f.Batch().V1beta1().CronJobs()", 1),
        ("a.go", 'm := TypeMeta{Kind: "CronJob", APIVersion: "batch/v1beta1"}', 1),
        (
            "a.go",
            'r := GroupVersionResource{\n\tGroup:   "batch",\n\tVersion: "v1beta1",\n\tResource: "cronjobs",\n}',
            2,
        ),
        ("a.go", 'k := schema.FromAPIVersionAndKind("batch/v1beta1", "CronJob")', 1),
        ("A.java", "BatchV1beta1Api api = new BatchV1beta1Api();\nV1beta1CronJob job;", 1),
        ("A.java", "import io.fabric8.kubernetes.api.model.batch.v1beta1.CronJob;", 1),
        ("A.cs", "var job = new V1beta1CronJob();", 1),
        ("a.rs", "use k8s_openapi::api::batch::v1beta1::CronJob;", 1),
        ("a.rb", 'job = { "apiVersion" => "batch/v1beta1", "kind" => "CronJob" }', 1),
        ("a.py", 'jobs = dynamic.resources.get("/apis/batch/v1beta1/cronjobs")', 1),
    ],
)
def test_a_use_is_one_manual_finding(tmp_path, name, text, line):
    result = check(tmp_path, {name: text})
    [finding] = result.findings
    assert (result.code, hits(result), finding["class"]) == (1, [(line, "CronJob")], "manual")
    assert finding["message"] == "batch/v1beta1 was removed in Kubernetes 1.25; batch/v1 replaces it."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", CRON),
        ("Chart.lock", CRON),
        ("notes.txt", f"We used to write\n{CRON}"),
        ("cron.golden", CRON),
        ("a.patch", f"--- a/a.yaml\n+++ b/a.yaml\n@@ -1,2 +1,2 @@\n-{OLD}\n+apiVersion: batch/v1\n"),
        ("versions.yaml", f"- {OLD}\n  kind: CronJob\n  removed-in: v1.25.0\n"),
        ("a.go", f'ok := strings.Contains(text, "{OLD}")'),
        ("a.go", 'import "github.com/acme/operator/apis/batch/v1beta1"'),
        ("audit.json", '{"kind": "Event", "requestURI": "/apis/batch/v1beta1/cronjobs"}'),
        ("image.bin", b"\0" + CRON.encode()),
        ("a.sh", f"# {OLD}\nls # {OLD}\n"),
        ("a.sh", f"sed -i 's|{OLD}|apiVersion: batch/v1|' a.yaml\ngrep -r '{OLD}' .\n"),
        ("a.go", f"// {OLD}\n/*\n{CRON}*/\n"),
        ("a.py", f'def f():\n    """Takes:\n\n    {OLD}\n    """\n'),
        ("a.tpl", "{{/*\n" + CRON + "*/}}\n{# " + OLD + " #}\n<!-- " + OLD + " -->"),
        ("a.rego", 'deny { input.apiVersion == "batch/v1beta1" }'),
        ("a.go", '// Code generated by client-gen. DO NOT EDIT.\nimport "k8s.io/api/batch/v1beta1"'),
        ("a.go", 'import "example.com/api/batch/v1beta1"\nimport "k8s.io/api/batch/v1"'),
        ("swagger.json", '{"swagger": "2.0", "paths": {"/apis/batch/v1beta1/cronjobs": {}}}'),
        ("a.yaml", "apiVersion: v1\ndata:\n  a: |\n" + indented(CRON, 4) + "kind: ConfigMap\n"),
        ("a.json", r'{"apiVersion":"v1","data":{"a":"apiVersion: batch/v1beta1\nkind: CronJob"},"kind":"Secret"}'),
        ("a.sh", "cat <<EOF\napiVersion: v1\nkind: Secret\nstringData:\n  a: |\n" + indented(CRON, 4) + "EOF\n"),
        ("a.hcl", 'resource "kubernetes_config_map" "a" {\n  data = {\n    a = <<EOF\n' + CRON + "EOF\n  }\n}\n"),
        (
            "a.yaml",
            "apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  annotations:\n"
            '    kubectl.kubernetes.io/last-applied-configuration: |\n      {"apiVersion":"batch/v1beta1"}\n'
            f"  managedFields:\n  - {OLD}\n    manager: a\n  selfLink: /apis/batch/v1beta1/cronjobs/a\n",
        ),
        ("schema.yaml", "properties:\n  job:\n    example:\n" + indented(CRON, 6)),
        ("twice.yaml", CRON + BODY + "apiVersion: batch/v1\n"),
        ("list.yaml", "files:\n  - batch/v1beta1/cronjob.yaml\n"),
    ],
)
def test_what_is_no_use_passes(tmp_path, name, text):
    result = check(tmp_path, {name: text})
    assert (result.code, result.findings) == (0, [])


def test_a_generators_files_are_data(tmp_path):
    kustomization = "configMapGenerator:\n- name: a\n  files: [a.yaml, b=in/b.tpl]\n  envs: [c.env]\n"
    files = {"a.yaml": CRON, "in/b.tpl": CRON, "c.env": "API_VERSION=batch/v1beta1", "d.tpl": CRON}
    assert [f["path"] for f in check(tmp_path, {"kustomization.yaml": kustomization, **files}).findings] == ["d.tpl"]


def test_the_successor_goes_by_the_kind(tmp_path):
    text = "---\n".join(f"kind: {kind}\napiVersion: extensions/v1beta1\n" for kind in ("Ingress", "Deployment", "$K"))
    ingress, deployment, unknown = (f["next_step"] for f in check(tmp_path, {"a.bak": text}).findings)
    assert ingress.startswith("Change it to networking.k8s.io/v1 by hand.")
    assert deployment.startswith("Change it to apps/v1 by hand.")
    assert "apps/v1 or networking.k8s.io/v1" in unknown


@pytest.mark.parametrize(("target", "severities"), [("1.20", []), ("1.21", ["deprecated"]), ("1.25", ["removed"])])
def test_the_target_decides(tmp_path, target, severities):
    assert [f["severity"] for f in check(tmp_path, {"a.tpl": CRON}, f"--target={target}").findings] == severities


def test_add_ons_and_exec_plugins(tmp_path):
    versions = "".join(f"- helm.toolkit.fluxcd.io/{each}/HelmRelease\n" for each in ("v2", "v2beta2", "v2beta1"))
    files = {
        "a.yaml": f"kinds:\n{versions}",
        "b.go": 'import helm "github.com/fluxcd/helm-controller/api/v2beta1"',
        "c.tf": 'provider "helm" {\n  exec {\n    api_version = "client.authentication.k8s.io/v1alpha1"\n  }\n}\n',
    }
    result = check(tmp_path, files, "--target=flux=2.8")
    assert hits(result) == [(3, "HelmRelease"), (4, "HelmRelease"), (1, "HelmRelease"), (3, "ExecCredential")]


@pytest.mark.parametrize("command", ["check", "rewrite"])
def test_only_what_the_host_passed_over_is_added(tmp_path, command):
    left = (
        "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: a}\nspec:\n  backend:\n    servicePort: $P\n"
    )
    scaler = (
        "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {name: a}\nspec:\n"
        "  scaleTargetRef:\n    apiVersion: apps/v1beta1\n    kind: Deployment\n"
    )
    text = "---\n".join([CRON + BODY, left, scaler, RELEASE + indented(REFERENCE, 4)])
    result = check(tmp_path, {"a.yaml": text}, command=command)
    assert (result.code, hits(result)) == (1, [(29, "CronJob")])
    assert read_tree(tmp_path)["a.yaml"].decode().endswith(indented(REFERENCE, 4))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tpl", "# kubefix: ignore\n" + CRON),
        ("a.bak", CRON + "{{/* kubefix: ignore=api-in-text */}}\n"),
        ("a.tpl", "{# kubefix: target=1.20 #}\n" + CRON),
        ("a.bak", "# kubefix: target=1.24\napiVersion: policy/v1beta1\nkind: PodSecurityPolicy\n"),
        ("a.erb", "<%# kubefix: ignore %>\n" + CRON),
        ("a.yaml", "# kubefix: ignore\n---\n" + RELEASE + indented(CRON, 4)),
        ("a.sh", f"# kubefix: target=1.20 for the old cluster\ncat <<EOF\n{CRON}EOF\n"),
        ("a.go", 'import b "k8s.io/api/batch/v1beta1" // kubefix: ignore\nvar a = c.BatchV1beta1()'),
        ("a.go", "/* kubefix: ignore */\nfunc f() {\n\tc.BatchV1beta1()\n}"),
        ("a.lua", '-- kubefix: ignore\nget("/apis/batch/v1beta1/cronjobs")'),
        ("a.xml", "<!-- kubefix: ignore -->\n<apiVersion>batch/v1beta1</apiVersion>"),
    ],
)
def test_a_comment_excuses(tmp_path, name, text):
    result = check(tmp_path, {name: text})
    assert (result.code, [f["rule"] for f in result.findings]) == (0, ["excused"])


def test_a_comment_excuses_nothing_else(tmp_path):
    script = f"# kubefix: ignore\ncat <<EOF\n{CRON}EOF\ncat <<EOF\n{CRON}EOF\n"
    files = {"a.rb": script, "b.bak": f"# kubefix: ignore\n{CRON}---\n{CRON}"}
    assert hits(check(tmp_path, files)) == [(9, "CronJob"), (7, "CronJob")]


def test_the_rule_can_be_ignored(tmp_path):
    assert check(tmp_path, {"a.bak": CRON}, "--ignore=api-in-text").code == 0


@pytest.mark.parametrize("form", ["text", "json", "sarif", "markdown", "github", "gitlab"])
def test_a_line_is_never_quoted(tmp_path, form):
    write_tree(tmp_path, {"a.sh": "curl -u me:hunter2 https://a/apis/batch/v1beta1/hunter2"})
    result = kubefix("check", f"--format={form}", ".", cwd=tmp_path)
    assert result.code == 1
    assert "hunter2" not in result.out + result.err


def test_standard_input_is_searched(tmp_path):
    result = kubefix("check", "--format=json", "-", cwd=tmp_path, stdin=RELEASE + "    a: [batch/v1beta1/CronJob]\n")
    assert (result.code, hits(result)) == (1, [(6, "CronJob")])


@pytest.mark.parametrize("command", ["check", "rewrite"])
def test_a_fix_nearby_hides_no_use(tmp_path, command):
    script = f"kubectl get cronjobs.v1beta1.batch\nkubectl apply -f - <<EOF\n{CRON}{BODY}EOF\n"
    assert hits(check(tmp_path, {"a.sh": script}, command=command)) == [(1, "CronJob")]


def test_a_template_is_searched_unless_it_may_test_the_cluster(tmp_path):
    hook = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}\nargs: [get, cronjobs.v1beta1.batch]\n"
    guarded = '{{- if not (.Capabilities.APIVersions.Has "batch/v1/CronJob") }}\n' + hook + "{{- end }}\n"
    files = {
        "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
        "templates/a.yaml": hook,
        "templates/b.yaml": guarded,
    }
    assert [(f["path"], f["line"]) for f in check(tmp_path, files).findings] == [("templates/a.yaml", 5)]


def test_a_program_that_is_named_is_searched(tmp_path):
    write_tree(tmp_path, {"a.go": f"package a\n\nconst job = `\n{CRON}`\n"})
    assert hits(kubefix("check", "--format=json", "a.go", cwd=tmp_path)) == [(4, "CronJob")]


@pytest.mark.parametrize("name", ["cron.txt", "cron-lock.yaml.tpl"])
def test_a_manifest_converts_whatever_its_name_suggests(tmp_path, name):
    assert check(tmp_path, {name: CRON + BODY}, command="rewrite").code == 0
    assert read_tree(tmp_path)[name].decode() == (CRON + BODY).replace("v1beta1", "v1")


def test_a_setting_names_its_kind(tmp_path):
    result = check(tmp_path, {"values.yaml": "ingress:\n  apiVersion: extensions/v1beta1\n"})
    assert hits(result) == [(2, "Ingress")]
