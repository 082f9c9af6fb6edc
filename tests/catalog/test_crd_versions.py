"""Conversion from the CRD alone."""

import json

import pytest
import yaml

from tests.catalog.support import crd, manifest, snapshot
from tests.support.run import kubefix, read_tree, write_tree

OLD = manifest("shop.example.com/v1beta1", "Basket") + "spec:\n  size: 3  # items\n  owner: ann\n"
NEW = OLD.replace("v1beta1", "v1")
FIELDS = {"size": {"type": "integer"}, "owner": {"type": "string"}, "color": {"type": "string"}}


def schema(**spec):
    return {
        "openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": FIELDS} | spec}}
    }


def fields(**changed):
    return {"properties": {name: each for name, each in (FIELDS | changed).items() if each}}


def baskets(old=None, new=None, flags=None, **spec):
    data = crd("shop.example.com", "Basket", "baskets", "v1", "v1beta1")
    data["spec"]["versions"][0]["schema"] = schema(**new or {})
    data["spec"]["versions"][1] |= {"schema": schema(**old or {})} | (flags or {"deprecated": True})
    data["spec"] |= spec
    return data


def dump(data):
    return yaml.safe_dump(json.loads(json.dumps(data)), sort_keys=False)


def rewrite(folder, definition, *options, text=OLD):
    write_tree(folder, {"crd.yaml": dump(definition), "basket.yaml": text})
    findings = kubefix("rewrite", "--format=json", *options, cwd=folder).findings
    return (folder / "basket.yaml").read_text(), findings


@pytest.mark.parametrize(("flags", "severity"), [({"deprecated": True}, "deprecated"), ({"served": False}, "removed")])
def test_an_object_that_fits_converts_safely(tmp_path, flags, severity):
    text, (finding,) = rewrite(tmp_path, baskets(flags=flags))
    assert (text, finding["rule"], finding["class"], finding["severity"]) == (NEW, "crd-version", "safe", severity)


def test_a_version_that_is_served_and_not_deprecated_stays(tmp_path):
    assert rewrite(tmp_path, baskets(flags={"deprecated": False})) == (OLD, [])


UNSAFE = {
    "a webhook converts": baskets(conversion={"strategy": "Webhook"}),
    "default differs for `spec.color`": baskets(new=fields(color={"type": "string", "default": "red"})),
    "The default differs for `spec.color`": baskets(old=fields(color={"type": "string", "default": "red"})),
    "CEL rules on `spec`": baskets(new={"x-kubernetes-validations": [{"rule": "self.size < 9"}]}),
    "old version ignores `spec.owner`": baskets(old=fields(owner=None)),
    "new format of `spec.owner`": baskets(new=fields(owner={"type": "string", "format": "email"})),
    "no CRD at hand has the schema": baskets(versions=baskets()["spec"]["versions"][:1]),
}
MANUAL = {
    "`spec.owner` is unknown": baskets(new=fields(owner=None)),
    "`spec.size` must be of type string": baskets(new=fields(size={"type": "string"})),
    "`spec.color` is required": baskets(new={"required": ["color"]}),
    "`spec.owner` must be one of bob": baskets(new=fields(owner={"type": "string", "enum": ["bob"]})),
    "`spec.owner` fails `pattern": baskets(new=fields(owner={"type": "string", "pattern": r"^\p{Lu}"})),
    "`spec.size` fails `maximum: 2`": baskets(new=fields(size={"type": "integer", "maximum": 2})),
    "schema of v1 is faulty at `properties.spec.properties`": baskets(new={"properties": ["size"]}),
    "schema of v1 is faulty at `properties.spec.$ref`": baskets(new={"$ref": "#/definitions/spec"}),
}


@pytest.mark.parametrize("words", UNSAFE)
def test_unsafe(tmp_path, words):
    text, (finding,) = rewrite(tmp_path, UNSAFE[words])
    assert (text, finding["class"], words in finding["message"]) == (OLD, "unsafe", True)
    assert rewrite(tmp_path, UNSAFE[words], "--unsafe-rule=crd-version")[0] == NEW


@pytest.mark.parametrize("words", MANUAL)
def test_manual_names_the_fields(tmp_path, words):
    text, (finding,) = rewrite(tmp_path, MANUAL[words], "--unsafe")
    assert (text, finding["class"], words in finding["message"]) == (OLD, "manual", True)


def test_a_default_for_a_field_that_is_written_does_not_matter(tmp_path):
    assert rewrite(tmp_path, baskets(new=fields(size={"type": "integer", "default": 1})))[0] == NEW


def test_a_placeholder_passes_only_where_both_schemas_agree(tmp_path):
    text = OLD.replace("3", "${SIZE}")
    assert rewrite(tmp_path, baskets(), text=text)[0] == text.replace("v1beta1", "v1")
    assert rewrite(tmp_path, MANUAL["`spec.size` fails `maximum: 2`"], "--unsafe", text=text)[0] == text


@pytest.mark.parametrize(
    ("others", "best"), [(["v1alpha1", "v1", "v2alpha1"], "v1"), (["v1beta2", "v1beta10"], "v1beta10")]
)
def test_the_best_served_version_is_taken(tmp_path, others, best):
    current, old = baskets()["spec"]["versions"]
    versions = [old | {"storage": True}, *(current | {"name": name, "storage": False} for name in others)]
    assert rewrite(tmp_path, baskets(versions=versions))[0] == OLD.replace("v1beta1", best)


def test_a_version_that_is_newer_than_the_crd_is_never_downgraded(tmp_path):
    text = OLD.replace("v1beta1", "v2")
    assert rewrite(tmp_path, baskets(), "--unsafe", text=text)[0] == text


def test_a_kustomize_patch_follows_and_one_that_adds_a_webhook_counts(tmp_path):
    patch = manifest("shop.example.com/v1beta1", "Basket") + "spec: {color: red}\n"
    tree = "resources: [crd.yaml, basket.yaml]\npatches:\n- path: patch.yaml\n"
    write_tree(tmp_path, {"patch.yaml": patch, "kustomization.yaml": tree})
    assert rewrite(tmp_path, baskets(old={"required": ["size"]}, new={"required": ["size"]}))[0] == NEW
    assert read_tree(tmp_path)["patch.yaml"].decode() == patch.replace("v1beta1", "v1")

    hook = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "baskets.shop.example.com")
    write_tree(tmp_path, {"patch.yaml": hook + "spec: {conversion: {strategy: Webhook}}\n"})
    assert rewrite(tmp_path, baskets())[0] == OLD


def test_a_chart_converts_with_its_expressions_kept(tmp_path):
    template = OLD.replace("3", "{{ .Values.size }}")
    files = {"Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n", "values.yaml": "size: 3\n"}
    write_tree(tmp_path, files | {"crds/crd.yaml": dump(baskets()), "templates/basket.yaml": template})
    assert kubefix("rewrite", cwd=tmp_path).code == 0
    assert (tmp_path / "templates/basket.yaml").read_text() == template.replace("v1beta1", "v1")


@pytest.mark.parametrize("form", [dump, json.dumps, lambda data: json.dumps({"kind": "List", "items": [data]})])
def test_kinds_come_before_the_files(tmp_path, form):
    write_tree(tmp_path, {"kinds.txt": form(MANUAL["`spec.owner` is unknown"])})
    text, (finding,) = rewrite(tmp_path / "repo", baskets(), "--kinds=../kinds.txt")
    assert (text, "`spec.owner` is unknown" in finding["message"]) == (OLD, True)


def test_a_snapshot_of_version_1_still_opens(tmp_path):
    write_tree(
        tmp_path, {"kinds.txt": snapshot({"shop.example.com/v1": ["Basket"], "shop.example.com/v1beta1": ["Basket"]})}
    )
    assert kubefix("check", "-", "--kinds=kinds.txt", stdin=OLD, cwd=tmp_path).code == 0


@pytest.mark.parametrize("versions", ["v1", [{"served": True}], [{"name": "v1", "served": "maybe"}], [{"name": "V 1"}]])
@pytest.mark.parametrize("options", [[], ["--kinds=crd.yaml", "--exclude=crd.yaml"]])
def test_a_malformed_crd_is_named_and_ignored(tmp_path, versions, options):
    text, (note,) = rewrite(tmp_path, baskets(versions=versions), "--ignore=crd-v1", *options)
    assert (text, note["rule"], note["path"], note["class"]) == (OLD, "unused-source", "crd.yaml", "note")


def test_a_pack_comes_first_and_so_does_ignoring_it(tmp_path):
    definition = json.loads(
        json.dumps(baskets()).replace("shop.example.com", "cert-manager.io").replace("Basket", "Issuer")
    )
    text = OLD.replace("shop.example.com", "cert-manager.io").replace("Basket", "Issuer")

    def rules(*options):
        return [finding["rule"] for finding in rewrite(tmp_path, definition, *options, text=text)[1]]

    assert (rules(), rules("--ignore=cert-manager"), rules("--select=crd-version")) == (
        ["cert-manager-issuer-v1"],
        [],
        ["crd-version"],
    )


def test_a_typo_repair_is_safe_only_if_the_body_fits(tmp_path):
    typo = NEW.replace("example", "exmaple")
    assert rewrite(tmp_path, baskets(), "--kinds=crd.yaml", text=typo)[0] == NEW

    text, (finding,) = rewrite(tmp_path, MANUAL["`spec.owner` is unknown"], "--kinds=crd.yaml", text=typo)
    assert (text, finding["class"], "`spec.owner` is unknown" in finding["message"]) == (typo, "unsafe", True)


def test_a_stored_version_that_the_target_drops_is_noted(tmp_path):
    definition = crd("cert-manager.io", "Issuer", "issuers", "v1", "v1alpha2") | {
        "status": {"storedVersions": ["v1alpha2"]}
    }
    (note,) = rewrite(tmp_path, definition, "--kinds=crd.yaml", "--target=cert-manager=1.7", text="")[1]
    assert "v1alpha2 in `status.storedVersions`" in note["message"]
