"""A workload without a selector gets the one that the cluster has for it."""

import pytest
import yaml

from tests.support.run import kubefix, write_tree

OLD = """\
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: NAME
spec:
  template:
    metadata:
      labels:
        app: web
        version: "blue"
    spec:
      containers: [{name: web, image: nginx}]
"""


def deploy(site, name, **labels):
    manifest = yaml.safe_load(OLD.replace("NAME", name)) | {"apiVersion": "apps/v1"}
    manifest["spec"]["selector"] = {"matchLabels": labels}
    manifest["spec"]["template"]["metadata"]["labels"] |= labels
    site.create(manifest)


def rewrite(site, text):
    return kubefix("rewrite", "-", "--kubeconfig", site.kubeconfig, "--format=json", stdin=text)


@pytest.mark.parametrize("labels", [{"app": "web", "version": "blue"}, {"app": "web"}])
@pytest.mark.parametrize("names_namespace", [True, False])
def test_the_live_selector_makes_the_fix_safe(new, labels, names_namespace):
    deploy(new, name := new.namespace, **labels)
    text = OLD.replace("NAME", name + f"\n  namespace: {new.namespace}" * names_namespace)
    assert kubefix("rewrite", "-", stdin=text).code == 1

    result = rewrite(new, text)

    manifest = yaml.safe_load(result.out)
    assert (result.code, manifest["spec"]["selector"]) == (0, {"matchLabels": labels})
    url = f"{new.server.path_of('apps/v1', 'Deployment', new.namespace)}/{name}"
    assert new.server.request("PUT", url, manifest)[0] == 200


def test_a_label_that_has_changed_since(new):
    deploy(new, new.namespace, app="site")

    (finding,) = rewrite(new, OLD.replace("NAME", new.namespace).replace("version", "tier")).findings

    assert (finding["class"], "another value of the label app" in finding["message"]) == ("unsafe", True)


@pytest.mark.parametrize("cause", ["absent", "elsewhere", "forbidden", "placeholder"])
def test_without_a_live_selector_the_fix_stays_unsafe(new, cause):
    text = OLD.replace("NAME", f"web\n  namespace: {'kube-public' if cause == 'elsewhere' else new.namespace}")
    if cause != "absent":
        deploy(new, "web", app="web", version="blue")
    if cause == "forbidden":
        new.acting_as("nobody")

    (finding,) = rewrite(new, text.replace('"blue"', "${VERSION}") if cause == "placeholder" else text).findings

    assert (finding["class"], "must repeat the label version" in finding["message"]) == ("unsafe", True)


def test_each_process_reads_for_itself(new, tmp_path):
    for name in "abcd":
        deploy(new, name, app="web")
    files = {f"{name}.yaml": OLD.replace("NAME", f"{name}\n  namespace: {new.namespace}") for name in "abcd"}

    result = kubefix("rewrite", write_tree(tmp_path / "tree", files), "--kubeconfig", new.kubeconfig, "--jobs=2")

    assert (result.code, "4 fixed" in result.out) == (0, True)


def test_a_stored_release_gets_the_selector_of_its_own_namespace(new):
    deploy(new, "web", app="web")
    new.store(OLD.replace("NAME", "web"))

    assert new.kubefix("rewrite", "shop").code == 0

    assert yaml.safe_load(new.records()[1]["manifest"])["spec"]["selector"] == {"matchLabels": {"app": "web"}}
