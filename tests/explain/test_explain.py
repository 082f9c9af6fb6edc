import json
import shlex
import shutil
import textwrap

import pytest
import yaml

from kubefix.explain.errors import find_failures
from tests.catalog.support import crd, manifest, snapshot
from tests.support.golden import GOLDEN
from tests.support.run import kubefix, read_tree, write_tree

NO_MATCH = 'no matches for kind "CronJob" in version "batch/v1beta1"'
ABSENT = "the server could not find the requested resource"
CRON_JOB = ("CronJob", "batch", "v1beta1")
ISSUER = ("Issuer", "cert-manager.io", "v1")
WORDINGS = {
    "kubectl": (f'error: resource mapping not found for name: "a" namespace: "" from "a.yaml": {NO_MATCH}', CRON_JOB),
    "old kubectl": (
        'error: unable to recognize "a.yaml": no matches for batch/, Kind=CronJob',
        ("CronJob", "batch", None),
    ),
    "single quotes": ("no matches for kind 'CronJob' in version 'batch/v1beta1'", CRON_JOB),
    "no quotes": ("no matches for kind CronJob in version batch/v1beta1", CRON_JOB),
    "core group": ('no matches for kind "Job" in version "v1"', ("Job", "", "v1")),
    "several versions": ('no matches for kind "CronJob" in versions ["batch/v1beta1"]', CRON_JOB),
    "client scheme": ('no kind "CronJob" is registered for version "batch/v1beta1" in scheme "x"', CRON_JOB),
    "ansible": (
        '{"msg": "Failed to find exact match for batch/v1beta1.CronJob by [kind, name, singularName, shortNames]"}',
        CRON_JOB,
    ),
    "python": ("No matches found for {'api_version': 'batch/v1beta1', 'kind': 'CronJob'}", CRON_JOB),
    "informer": (f"failed to list *v1beta1.CronJob: {ABSENT}", ("CronJob", None, "v1beta1")),
    "helm": (
        f'Error: unable to build kubernetes objects from release manifest: unable to recognize "": {NO_MATCH}',
        CRON_JOB,
    ),
    "terraform": ('no matches for kind "Issuer" in group "cert-manager.io"', ("Issuer", "cert-manager.io", None)),
    "kubectl provider": ("resource [cert-manager.io/v1/Issuer] isn't valid for cluster, check the APIVersion", ISSUER),
    "argo cd": (
        "The Kubernetes API could not find cert-manager.io/Issuer for requested resource shop/ca. Make sure",
        ("Issuer", "cert-manager.io", None),
    ),
    "argo cd version": (
        'The Kubernetes API could not find version "v1beta1" of batch/CronJob for requested resource shop/a. Version',
        CRON_JOB,
    ),
    "argo cd view": ("Resource not found in cluster: cert-manager.io/v1/Issuer:ca", ISSUER),
    "flux": (
        "Issuer/shop/ca dry-run failed: failed to get API group resources: unable to retrieve the complete list of "
        "server APIs: cert-manager.io/v1: the server could not find the requested resource",
        ISSUER,
    ),
    "controller": ("cert-manager.io/v1: no matches for cert-manager.io/v1, Resource=issuers", ISSUER),
    "kustomize": ("no matches for Id CronJob.v1beta1.batch/a.[noNs]; failed to find unique target for patch", CRON_JOB),
    "old kustomize": ("no matches for OriginalId batch_v1beta1_CronJob|~X|a; no matches for CurrentId", CRON_JOB),
    "gitlab agent": ('"error":"unknown resource types: Issuer.cert-manager.io"', ("Issuer", "cert-manager.io", None)),
}


def wrapped(text, width, prefix=""):
    return "\n".join(
        prefix + line for line in textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False)
    )


DISGUISES = {
    "plain": lambda text: text,
    "colour": lambda text: " ".join(f"\x1b[31m{word}\x1b[0m" for word in text.split()),
    "json": lambda text: json.dumps({"level": "error", "msg": f"\x1b[1m{wrapped(text, 50)}\n"}),
    "json twice": lambda text: json.dumps({"log": json.dumps({"msg": text})}),
    "yaml status": lambda text: yaml.safe_dump({"conditions": [{"message": text}]}, width=40),
    "box": lambda text: wrapped(text, 30, "shop-prod  │ ").replace("\n", "\r\n"),
    "ci prefix": lambda text: wrapped(f"Run failed with this: {text}", 25, "2024-05-01T10:00:01.1234567Z [deploy] "),
    "quoted": lambda text: wrapped(text, 30, "> "),
    "smart quotes": lambda text: text.replace(' "', " \u201c").replace('" ', "\u201d "),
    "repeated": lambda text: f"{text}\nretrying\n" * 3,
}


def apis(text):
    return [(failure.kind, failure.group, failure.version) for failure in find_failures(text)]


def explain(folder, text, *options):
    result = kubefix("explain", "--format=json", *options, cwd=folder, stdin=text)
    assert result.code == 1, result.err
    return json.loads(result.out)["failures"]


def commands(failure):
    return [step["command"] for step in failure["steps"] if step["command"]]


def refusal(api_version, kind):
    return f'error: no matches for kind "{kind}" in version "{api_version}"\nensure CRDs are installed first\n'


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("tool", WORDINGS)
def test_every_wording_is_read_in_every_disguise(tool, disguise):
    text, api = WORDINGS[tool]
    assert apis(DISGUISES[disguise](text)) == [api]


@pytest.mark.parametrize("tool", ["kubectl", "terraform", "kubectl provider", "gitlab agent"])
def test_a_terminal_may_wrap_within_any_word(tool):
    text, api = WORDINGS[tool]
    assert {tuple(apis(f"{text[:at]}\n{text[at:]}")) for at in range(len(text))} == {(api,)}


def test_failures_are_told_apart_and_repeats_counted(tmp_path):
    text = 'unknown resource types: Issuer.cert-manager.io,Basket.shop.test"\n' + f"{NO_MATCH}\n" * 2
    assert [(each["kind"], each["count"]) for each in explain(tmp_path, text)] == [
        ("Issuer", 1),
        ("Basket", 1),
        ("CronJob", 2),
    ]


@pytest.mark.parametrize(
    "text", ["", "deployment.apps/shop created\n", "Resource not found in cluster: apps/v1/Deployment:a"]
)
def test_text_without_such_an_error_gets_a_plain_answer(text):
    result = kubefix("explain", stdin=text)
    assert (result.code, result.out.startswith("The text holds no error")) == (0, True)


CLUSTER = snapshot({"v1": ["Pod"], "shop.test/v1": ["Basket"]}, "v1.25.3")


@pytest.mark.parametrize(
    ("api_version", "kind", "alone", "with_cluster"),
    [
        ("batch/v1beta1", "CronJob", "removed-api", "removed-api"),
        ("policy/v1beta1", "PodSecurityPolicy", "removed-api", "removed-api"),
        ("app/v1", "Deployment", "mistyped-name", "mistyped-name"),
        ("monitoring.coreos.com/v1", " PodMonitor", "mistyped-name", "mistyped-name"),
        ("shp.test/v1", "Basket", "undecided", "mistyped-name"),
        ("velero.io/v1", "Backup", "undecided", "crd-missing"),
        ("shop.test/v2", "Basket", "undecided", "version-missing"),
        ("shop.test/v1", "Basket", "undecided", "stale-client"),
        ("v1", "Pod", "undecided", "stale-client"),
        ("flowcontrol.apiserver.k8s.io/v1", "FlowSchema", "undecided", "version-missing"),
    ],
)
def test_causes_are_told_apart(tmp_path, api_version, kind, alone, with_cluster):
    write_tree(tmp_path, {"cluster.json": CLUSTER})
    [unaided] = explain(tmp_path, refusal(api_version, kind))
    [aided] = explain(tmp_path, refusal(api_version, kind), "--kinds", "cluster.json")
    assert (unaided["cause"], aided["cause"]) == (alone, with_cluster)
    assert alone != "undecided" or "kubectl api-resources" in unaided["settle"]["command"]


def test_a_crd_in_the_same_apply_comes_too_late(tmp_path):
    files = {"k8s/crd.yaml": yaml.safe_dump(crd("shop.test", "Basket", "baskets", "v1"))}
    [failure] = explain(write_tree(tmp_path, files), refusal("shop.test/v1", "Basket"), "--in", "k8s")
    assert failure["cause"] == "crd-too-late"
    assert (
        "--filename=k8s/crd.yaml; kubectl wait --for=condition=Established crd/baskets.shop.test"
        in commands(failure)[0]
    )


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("UPGRADE FAILED: unable to build kubernetes objects from current release manifest", "stored-helm-release"),
        ("UPGRADE FAILED: current release manifest contains removed kubernetes api(s)", "stored-helm-release"),
        ("failed to delete release: [unable to build kubernetes objects for delete", "stored-helm-release"),
        ("UPGRADE FAILED: unable to build kubernetes objects from new release manifest", "removed-api"),
    ],
)
def test_a_stored_helm_release_is_told_from_the_chart(tmp_path, heading, cause):
    entry = (
        f'resource mapping not found for name: "a" namespace: "" from "": {NO_MATCH}\nensure CRDs are installed first, '
    )
    [failure] = explain(tmp_path, f"Error: {heading}: [{entry * 30}]")
    assert (failure["cause"], failure["count"]) == (cause, 30)
    assert ("kubefix cluster rewrite RELEASE --namespace NAMESPACE" in commands(failure)) == (cause != "removed-api")


def test_helm_is_asked_for_the_cause_that_it_hides(tmp_path):
    hidden = "Error: failed to delete release: shop\n"
    assert "--debug" in explain(tmp_path, hidden)[0]["settle"]["command"]
    assert "kubefix cluster rewrite shop --namespace NAMESPACE" in commands(explain(tmp_path, hidden)[0])
    debug = f'[debug] [unable to build kubernetes objects for delete: unable to recognize "": {NO_MATCH}]\n'
    assert [failure["cause"] for failure in explain(tmp_path, debug + hidden)] == ["stored-helm-release"]


@pytest.mark.parametrize("file", ["", "a.yaml", r"C:\repo\tools\new.yaml"])
def test_the_name_and_file_of_an_error_are_read(file):
    text = f'resource mapping not found for name: "web" namespace: "" from {json.dumps(file)}: {NO_MATCH}'
    [[mention]] = find_failures(text).values()
    assert (mention.name, mention.file) == ("web", file.replace("\\", "/"))


def test_the_errors_file_and_name_choose_among_objects(tmp_path):
    two = manifest("app/v1", "Deployment", "cart") + "---\n" + manifest("app/v1", "Deployment", "web")
    write_tree(tmp_path, {"prod/apps.yaml": two, "test/apps.yaml": two})
    text = 'resource mapping not found for name: "web" namespace: "" from "/builds/x/prod/apps.yaml": '
    [failure] = explain(tmp_path, text + refusal("app/v1", "Deployment"), "--in", ".")
    assert [(place["path"], place["line"]) for place in failure["places"]] == [("prod/apps.yaml", 6)]


JOB = {"apiVersion": "btach/v1", "kind": "Job", "metadata": {"name": "shop"}}
HCL_JOB = '{ apiVersion = "btach/v1", kind = "Job", metadata = { name = "shop" } }'
CHART = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
TEMPLATE = "kind: Job\nmetadata:\n  name: {{ .Release.Name }}\n"
SYNTAXES = {
    "helm": {"Chart.yaml": CHART, "templates/job.yaml": f"# A job.\napiVersion: btach/v1\n{TEMPLATE}"},
    "kustomize": {"kustomization.yaml": "resources: [job.yaml]\n", "job.yaml": "---\n" + yaml.safe_dump(JOB)},
    "terraform": {"job.tf": f'resource "kubernetes_manifest" "a" {{\n  manifest = {HCL_JOB}\n}}\n'},
    "typescript": {"job.ts": f"// A job.\nnew ApiObject(this, 'a', {json.dumps(JOB)});\n"},
    "python": {"job.py": f"# A job.\njob = {JOB!r}\n"},
}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_an_object_is_found_and_fixed_in_every_syntax(tmp_path, syntax):
    name = list(SYNTAXES[syntax])[-1]
    before = read_tree(write_tree(tmp_path, SYNTAXES[syntax]))
    [failure] = explain(tmp_path, refusal("btach/v1", "Job"), "--in", ".")
    assert [(place["path"], place["line"]) for place in failure["places"]] == [(name, 2)]

    assert kubefix(*shlex.split(commands(failure)[0])[1:], cwd=tmp_path).code == 0

    assert read_tree(tmp_path) == {**before, name: before[name].replace(b"btach", b"batch")}


@pytest.mark.parametrize(
    "head",
    [
        "{{- if .Values.new }}\napiVersion: batch/v1\n{{- else }}\napiVersion: batch/v2alpha1\n{{- end }}\n",
        '\n\n\napiVersion: {{ .Values.api | default "batch/v2alpha1" }}\n',
    ],
    ids=["branch", "value"],
)
def test_a_template_is_found_by_the_api_that_it_may_give(tmp_path, head):
    write_tree(tmp_path, {"Chart.yaml": CHART, "templates/job.yaml": (head + TEMPLATE).encode()})
    [failure] = explain(tmp_path, refusal("batch/v2alpha1", "Job"), "--in", ".")
    assert [(place["path"], place["line"]) for place in failure["places"]] == [("templates/job.yaml", 4)]


@pytest.mark.parametrize("problem", [refusal("btach/v1", "Job"), "cannot select exact GV from REST mapper"])
def test_terraforms_address_and_file_choose_among_resources(tmp_path, problem):
    text = "".join(f'resource "kubernetes_manifest" "{name}" {{\n  manifest = {HCL_JOB}\n}}\n' for name in "ab")
    write_tree(tmp_path, {"modules/cart/main.tf": text, "modules/web/main.tf": text})
    error = f"""Error: Failed to determine GroupVersionResource for manifest
      with module.web["eu"].kubernetes_manifest.b[0],
      on ../modules/web/main.tf line 4, in resource "kubernetes_manifest" "b":
    {problem}"""
    [failure] = explain(tmp_path, error, "--in", ".")
    assert [(place["path"], place["line"]) for place in failure["places"]] == [("modules/web/main.tf", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "failed to discover server resources for group version btach/v1: the server could not find the resource",
        "btach  Job   default  shop  OutOfSync  Missing        the server could not find the requested resource",
        "message: 'the server could not find the requested resource'\" application=shop kind=Job name=shop",
    ],
)
def test_the_files_complete_an_error_that_gives_half_a_name(tmp_path, text):
    write_tree(tmp_path, {"a.yaml": manifest("btach/v1", "Job")})
    assert explain(tmp_path, text)[0]["cause"] == "undecided"
    assert [(each["kind"], each["cause"]) for each in explain(tmp_path, text, "--in", ".")] == [
        ("Job", "mistyped-name")
    ]


@pytest.mark.parametrize(
    ("api_version", "kind", "extra"),
    [
        ("batch/v1beta1", "CronJob", ""),
        ("secrets.com/v1alpha1", "DopplerSecret", ""),
        ("shp.test/v1", "Basket", "NAME  CREATED AT\nbaskets.shop.test  2023-02-01T09:15:02Z\n"),
    ],
)
def test_the_command_fixes_the_file(tmp_path, api_version, kind, extra):
    before = read_tree(
        write_tree(tmp_path, {"my $(dir)/a.yaml": manifest(api_version, kind) + "spec: {jobTemplate: {}}\n"})
    )
    [failure] = explain(tmp_path, refusal(api_version, kind) + extra, "--in", "my $(dir)")
    assert read_tree(tmp_path) == before
    (tmp_path / "kinds.txt").write_text(extra)

    assert kubefix(*shlex.split(commands(failure)[0])[1:], cwd=tmp_path).code == 0

    assert api_version not in (tmp_path / "my $(dir)/a.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "group"),
    [
        (
            f"reflector.go:138] Failed to watch *v1beta1.Ingress: failed to list *v1beta1.Ingress: {ABSENT}",
            "networking",
        ),
        (f"failed to list extensions/v1beta1, Resource=ingresses: {ABSENT}", "extensions"),
        (f"Failed to list *v1beta1.Ingress: {ABSENT} (get ingresses.extensions)", "extensions"),
        (f'"Failed to watch" err="failed to list *v1beta1.Ingress: {ABSENT}" type="*v1beta1.Ingress"', "networking"),
    ],
)
def test_a_program_that_asks_for_a_removed_api_must_be_upgraded(tmp_path, text, group):
    write_tree(tmp_path, {"a.yaml": manifest("extensions/v1beta1", "Ingress")})

    [failure] = explain(tmp_path, text, "--in", ".")

    assert (failure["cause"], failure["kind"], failure["group"].split(".")[0]) == ("removed-api", "Ingress", group)
    assert (failure["places"], any(commands(failure))) == ([], False)
    assert "Upgrade the program" in failure["steps"][0]["text"]


def test_a_watch_that_fails_for_another_cause_is_not_explained():
    assert find_failures("failed to list *v1beta1.CronJob: cronjobs.batch is forbidden") == {}


@pytest.mark.parametrize(
    "text", [manifest("batch/v1", "CronJob"), "# kubefix: target=1.20\n" + manifest("batch/v1beta1", "CronJob")]
)
def test_no_command_is_given_that_would_change_nothing(tmp_path, text):
    write_tree(tmp_path, {"a.yaml": text})

    [failure] = explain(tmp_path, NO_MATCH, "--in", ".")

    assert (failure["cause"], any(commands(failure))) == ("removed-api", False)


def test_a_terminal_does_not_obey_pasted_text():
    assert "\x07" not in kubefix("explain", 'no matches for kind "A\x07B" in version "x.test/v1"').out


@pytest.mark.parametrize(
    ("case", "options", "phrases"),
    [
        ("3-mistyped-group-yaml", [], ["probably mistyped", "secrets.doppler.com/v1alpha1", "secret.yaml:2"]),
        ("3-mistyped-group-yaml", ["--kinds", "crds.txt"], ["is mistyped", "$ kubefix rewrite --kinds crds.txt .\n"]),
        ("3-cdktf-typo", ["--kinds", "crds.txt"], ["is mistyped", "where:    main.ts:10", "cdktf synth"]),
        ("5-crd-in-same-apply", [], ["installed too late", "main.tf:16", "-target=helm_release.cert_manager"]),
        ("5-crd-in-same-apply", ["--kinds", "crds.txt"], ["--kinds crds.txt --unsafe-rule terraform-crd-order ."]),
        ("4-unknown-crd", [], ["(3 times)", "project secrets-store-csi", "is stale, or it may not list CRDs"]),
        ("4-unknown-crd", ["--kinds", "crds.txt"], ["provider.yaml:1", "Install secrets-store-csi first."]),
        (
            "5-crd-too-late-yaml",
            [],
            ["The name is right", "depends_on does not help", "kubectl_manifest", "two applies"],
        ),
    ],
)
def test_founding_errors(tmp_path, case, options, phrases):
    shutil.copytree(GOLDEN / "founding" / case / "input", tmp_path, dirs_exist_ok=True)
    answer = kubefix("explain", "error.txt", "--in", ".", *options, cwd=tmp_path).out
    assert [phrase for phrase in phrases if phrase not in answer] == []


def test_a_typed_list_is_explained_by_its_items(tmp_path):
    write_tree(tmp_path, {"a.yaml": "apiVersion: batch/v1beta1\nkind: CronJobList\nitems:\n- metadata: {name: a}\n"})

    answer = kubefix("explain", "--in=.", stdin=NO_MATCH.replace("CronJob", "CronJobList"), cwd=tmp_path).out

    assert "Kubernetes removed this API" in answer
    assert "a.yaml:4" in answer


def test_an_unknown_kind_in_a_built_in_group_is_no_missing_crd():
    answer = kubefix("explain", stdin='no matches for kind "Frobnicator" in version "apps/v1"').out

    assert "The group is built in, and has no such kind." in answer


def test_the_successor_is_the_one_that_has_the_kind():
    assert "route.openshift.io/v1 replaces it" in kubefix("explain", 'no matches for kind "Route" in version "v1"').out
