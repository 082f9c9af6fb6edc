import subprocess
import sys

import pytest

from tests.hosts.code.support import becomes, rewrite, stays, summary, words
from tests.support.golden import GOLDEN, Case

SCRIPTS = Case(GOLDEN / "code/python-client").before
IMPORT = "from kubernetes import client\n"
API = IMPORT + "api = client.BatchV1beta1Api()\n"
BODY = '{"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {}, "spec": {"schedule": "@daily"}}'
HIDDEN = '{"apiVersion": "batch/v1beta1", "kind": "CronJob", "spec": spec}'
CREATE = f"api.create_namespaced_cron_job('a', {BODY})\n"


def migrated(text):
    return text.replace("V1beta1", "V1").replace("v1beta1", "v1")


def python(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_migrated_scripts_create_their_objects_on_a_real_server(servers, tmp_path):
    server = servers["1.34"]
    kubeconfig = server.write_kubeconfig(tmp_path / "kubeconfig")
    (tmp_path / "old.txt").write_bytes(SCRIPTS["cron.py"])
    assert "BatchV1beta1Api" in python(tmp_path, "old.txt", kubeconfig)

    rewrite(tmp_path, SCRIPTS)

    assert python(tmp_path, "cron.py", kubeconfig) == "batch/v1\n"
    stored = server.request("GET", "/apis/batch/v1/namespaces/default/cronjobs/nightly")[1]
    assert stored["spec"]["schedule"] == "0 3 * * *"
    load = f"import kubernetes; kubernetes.config.load_kube_config({str(kubeconfig)!r})"
    assert python(tmp_path, "-c", f"{load}; import ingress; ingress.expose('from-client')") == ""
    stored = server.request("GET", "/apis/networking.k8s.io/v1/namespaces/default/ingresses/from-client")[1]
    backend = stored["spec"]["rules"][0]["http"]["paths"][0]["backend"]
    assert backend == {"service": {"name": "from-client", "port": {"number": 80}}}
    assert python(tmp_path, "-c", f"{load}; import deployment; deployment.deploy()") == ""
    stored = server.request("GET", "/apis/apps/v1/namespaces/default/deployments/from-client")[1]
    assert stored["spec"]["selector"] == {"matchLabels": {"app": "web"}}
    assert stored["spec"]["strategy"]["rollingUpdate"] == {"maxSurge": 1, "maxUnavailable": 1}


@pytest.mark.parametrize(
    "text",
    [
        API + CREATE,
        API + "api.patch_namespaced_cron_job('a', 'b', {'spec': {'suspend': True}})\n",
        API + "job = api.read_namespaced_cron_job('a', 'b')\napi.replace_namespaced_cron_job('a', 'b', body=job)\n",
        API + "for event in watch.stream(api.list_cron_job_for_all_namespaces): pass\n",
        "from kubernetes.client.api.batch_v1beta1_api import BatchV1beta1Api as Batch\napi = Batch()\n" + CREATE,
        IMPORT + "class A:\n  def __init__(self):\n    self.api = client.BatchV1beta1Api()\n"
        f"  def run(self):\n    self.{CREATE}",
    ],
)
def test_visible_uses_move(tmp_path, text):
    findings = becomes(tmp_path, "a.py", text, migrated(text))
    assert "kubernetes>=21" in words(findings)


def test_an_import_names_the_new_class_once(tmp_path):
    use = "\nBatchV1%sApi().list_namespaced_cron_job('a')\n"
    before = "from kubernetes.client import BatchV1Api, BatchV1beta1Api" + use % "beta1"
    becomes(tmp_path, "a.py", before, "from kubernetes.client import BatchV1Api" + use % "")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("helpers.run(api)", "Line 4 hands the API object"),
        ("getattr(api, name)()", "Line 4 hands the API object"),
        ("api.create_namespaced_cron_job('a', load())", "not built in this file"),
        ("mock.patch('kubernetes.client.BatchV1beta1Api')", "names the old API in a string"),
        ("class Mine(client.BatchV1beta1Api): pass", "in another way than to call it"),
        ("client.V1beta1CronJobSpec(colour='red')", "takes no `colour`"),
    ],
)
def test_a_use_that_cannot_move_keeps_the_class_and_the_body(tmp_path, more, cause):
    findings = stays(tmp_path, "a.py", f"{API}{CREATE}{more}\n", "--unsafe")

    assert summary(findings) == ["manual python-client", "manual cronjob-v1"]
    assert cause in words(findings)
    assert "Call BatchV1Api.create_namespaced_cron_job." in words(findings)


def test_code_that_reads_a_field_which_is_gone(tmp_path):
    text = IMPORT + "for i in client.ExtensionsV1beta1Api().list_namespaced_ingress('a').items:\n  i.spec.backend\n"
    assert "uses the old field backend" in words(stays(tmp_path, "a.py", text))


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f"api.create_namespaced_custom_object('batch', 'v1beta1', 'a', 'cronjobs', {BODY})"},
        {"a.py": f"post(f'{{host}}/apis/batch/v1beta1/cronjobs', json={BODY})"},
        {"a.py": f"body = {BODY}", "b.py": f"from a import body\n{API}api.create_namespaced_cron_job('a', body)"},
        {"a.py": API + "api.create_namespaced_cron_job('a', load(here / 'a.yaml'))", "k8s/a.yaml": BODY},
        {"a.py": API + CREATE, "b.py": "from a import api\napi.create_namespaced_cron_job('a', load())"},
        {"a.ts": f"const job: k8s.V1beta1CronJob = {BODY}"},
        {"a.js": f"kc.makeApiClient(k8s.BatchV1beta1Api).createNamespacedCronJob('a', {BODY})"},
        {"a.py": f"resources.get(api_version='batch/v1beta1', kind='CronJob').create({HIDDEN})"},
    ],
)
def test_a_new_body_is_never_left_on_an_old_call(tmp_path, files):
    after, findings = rewrite(tmp_path, files, "--unsafe")

    assert after == files
    assert "manual cronjob-v1" in summary(findings)


def test_a_dynamic_lookup_moves_with_its_body(tmp_path):
    text = f"resources.get(api_version='batch/v1beta1', kind='CronJob').create({BODY})"
    becomes(tmp_path, "a.py", text, migrated(text))


def test_classes_that_the_target_and_the_running_cluster_do_not_share_stay(tmp_path):
    findings = stays(tmp_path, "a.py", API + CREATE, "--target=1.25", "--current=1.20")
    assert "Held back" in words(findings)


def test_the_models_of_another_sdk_are_left_alone(tmp_path):
    text = "import kubernetes\nfrom kserve import V1beta1IngressSpec\nV1beta1IngressSpec()\n"
    assert stays(tmp_path, "a.py", text) == []


@pytest.mark.parametrize(
    "build",
    [
        "job = client.V1beta1CronJob()\njob.spec = client.V1beta1CronJobSpec(schedule=when, job_template=t)\n",
        "s = client.V1beta1CronJobSpec(schedule=when)\ns.suspend = True\njob = client.V1beta1CronJob(spec=s)\n",
        "def spec():\n  return client.V1beta1CronJobSpec(schedule=when)\njob = client.V1beta1CronJob(spec=spec())\n",
    ],
)
def test_a_body_that_is_built_in_steps_moves(tmp_path, build):
    text = f"{API}{build}api.create_namespaced_cron_job('a', job)\n"
    becomes(tmp_path, "a.py", text, migrated(text))


@pytest.mark.parametrize(
    "build",
    [
        "rules = []\nrules.append(rule)\nspec = {'rules': rules}\n",
        "spec = {'rules': []}\nspec['rules'] = [{'http': {'paths': [{'path': '/'}]}}]\n",
        "spec = {'backend': {'serviceName': 'a', 'servicePort': 80}}\nother(spec)\n",
        "spec = {'rules': [spec]}\nspec = load()\n",
    ],
)
def test_a_part_that_changes_later_or_is_shared_stays(tmp_path, build):
    create = "client.ExtensionsV1beta1Api().create_namespaced_ingress('a', {'metadata': {}, 'spec': spec})\n"
    assert set(summary(stays(tmp_path, "a.py", IMPORT + build + create))) == {
        "manual python-client",
        "manual ingress-v1",
    }


def test_a_selector_never_takes_a_name_out_of_its_scope(tmp_path):
    text = IMPORT + (
        "def template(app):\n  return {'metadata': {'labels': {'app': app}}}\n"
        "client.AppsV1beta2Api().create_namespaced_deployment('a', {'spec': {'template': template('web')}})\n"
    )
    assert "app may mean something else" in words(stays(tmp_path, "a.py", text))
