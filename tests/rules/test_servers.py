"""The packs on a real API server, and the script that checks them against CRDs."""

import json

import pytest

from tests.engine.test_routing import crd
from tests.support.golden import cases
from tests.support.objects import objects_in
from tests.support.run import write_tree
from tools.check_crds import judge, verdicts
from tools.crd_server import CrdServer, read_crds

BUILT_IN_RESULTS = ["founding/2-openshift-bindings", "field-reports/17-openshift-name-lists", "packs/fields"]
BUILT_IN_RESULTS += ["packs/openshift-rbac", "packs/openshift-deploymentconfig"]
CERTIFICATE = "apiVersion: cert-manager.io/v1alpha2\nkind: Certificate\nmetadata: {{name: {}}}\nspec: {}\n"


def certificates(version, **fields):
    definition = crd("cert-manager.io", "Certificate", version)
    spec = {"type": "object", "properties": {name: {"type": kind} for name, kind in fields.items()}}
    definition["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    return json.dumps(definition)


@pytest.fixture(scope="module")
def crds(servers, tmp_path_factory):
    old = certificates("v1alpha2", csr="string", keySize="integer", secretName="string")
    new = certificates("v1", secretName="string")
    folder = write_tree(tmp_path_factory.mktemp("crds"), {"a.json": old, "b.json": new})
    return CrdServer(servers["1.34"], read_crds(folder))


@pytest.mark.parametrize("name", BUILT_IN_RESULTS)
def test_a_result_in_a_built_in_api_is_accepted(servers, name):
    (case,) = cases(name)
    before = objects_in(case.before["app.yaml"])

    changed = [manifest for manifest in objects_in(case.after["app.yaml"]) if manifest not in before]

    assert changed
    for manifest in changed:
        status, reply = servers["1.34"].create(manifest, dry_run=True)
        assert status == 201, reply["message"]


def test_the_check_tells_new_faults_from_old_ones(crds, tmp_path):
    specs = {
        "fine": "{secretName: a}",
        "missed": "{csr: a}",
        "typo": "{secretNmae: a}",
        "wrong-type": "{secretName: 1}",
    }
    text = "---\n".join(CERTIFICATE.format(*pair) for pair in specs.items())
    write_tree(tmp_path, {"a.yaml": text + "---\napiVersion: helm.fluxcd.io/v1\nkind: HelmRelease\n"})

    assert {name: verdict for _, name, verdict, _ in verdicts(crds, [tmp_path])} == {
        "Certificate/fine": "converted, valid",
        "Certificate/missed": "refused",
        "Certificate/typo": "converted, invalid as before",
        "Certificate/wrong-type": "converted, invalid as before",
        "HelmRelease": "reported",
    }


def test_the_check_notices_a_lost_value_and_a_silent_object(crds):
    (before,) = objects_in(CERTIFICATE.format("a", "{secretName: a, keySize: 256}"))
    after = {**before, "apiVersion": "cert-manager.io/v1", "spec": {"secretName": "a"}}

    assert judge(before, after, [], [], crds) == ("lost a value", "spec.keySize")
    assert judge(before, before, [], [], crds) == ("left in silence", "")
