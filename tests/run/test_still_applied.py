"""A policy that is set aside is left to do while the target still gets it."""

import pytest

from tests.bulk.repos import NEW, POLICY
from tests.support.run import kubefix, write_tree

FLUX = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: a}}\nspec:\n  path: {}\n"
ARGO = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a}}\nspec:\n  source:\n    path: {}\n"
SOURCED = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: {0}
spec:
  url: https://git.example.com/team/charts.git
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: a}}
spec:
  sourceRef: {{kind: GitRepository, name: {0}}}
"""
TASK = "- kubernetes.core.k8s:\n    definition: \"{{ lookup('template', item) }}\"\n  loop:\n    - strict.yaml\n"


def runs(folder, files, *options):
    """The first run splits the policy off, and the second finds it marked."""
    write_tree(folder, {"apps/web/all.yaml": f"{NEW}---\n{POLICY}", ".git/HEAD": ""} | files)
    return [kubefix("rewrite", "apps/web", "--format=json", *options, cwd=folder) for _ in range(2)]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("deploy.sh", "set -e\nkubectl apply -f apps/web/strict.yaml\n", 2),
        ("ci/deploy.sh", 'kubectl apply -n "$NS" \\\n  -f "$ROOT/apps/web/"\n', 2),
        ("Makefile", "deploy:\n\tkubectl apply -R -f apps\n", 2),
        ("deploy.sh", "for f in apps/web/*.yaml; do\n", 1),
        ("apps/web/up.sh", "oc apply -f .\n", 1),
        ("apps/tasks/main.yml", TASK, 4),
        ("clusters/prod.yaml", FLUX.format("./apps"), 5),
        ("clusters/prod.yaml", SOURCED.format("flux-system"), 7),
        ("clusters/prod.yaml", ARGO.format("apps/web"), 6),
        ("clusters/prod.yaml", ARGO.format("apps\n    directory: {recurse: true}"), 6),
    ],
)
def test_what_still_applies_it(tmp_path, name, text, line):
    for run in runs(tmp_path, {name: text}):
        (left,) = (finding for finding in run.findings if finding["class"] == "manual")
        assert (run.code, left["severity"]) == (1, "removed")
        assert f"{name}:{line} still applies apps/web/strict.yaml" in left["message"]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"README.md": "kubectl apply -f apps/web/strict.yaml"},
        {"deploy.sh": "# kubectl apply -f apps/web\nkubectl apply -f apps/web/all.yaml -f apps\n"},
        {"deploy.sh": "kubectl delete -f apps/web/strict.yaml\n"},
        {"deploy.sh": "kubectl apply -f apps/web/strict.yaml # kubefix: target=1.24\n"},
        {"other/tasks/main.yml": TASK, "other/templates/strict.yaml": NEW},
        {"clusters/old.yaml": "# kubefix: target=1.24\n" + FLUX.format("./apps")},
        {"clusters/prod.yaml": FLUX.format("./infrastructure")},
        {"clusters/prod.yaml": SOURCED.format("charts")},
        {"clusters/prod.yaml": ARGO.format("apps")},
        {"clusters/prod.yaml": ARGO.format("apps/web\n    directory: {exclude: '{strict.yaml,x}'}")},
    ],
)
def test_what_does_not(tmp_path, files):
    first, second = runs(tmp_path, files)

    assert (first.code, second.code) == (0, 0)
    assert (first.report["summary"]["fixed"], first.report["summary"]["set_aside"]) == (0, 1)


@pytest.mark.parametrize(("current", "code"), [("1.24", 0), ("1.25", 1)])
@pytest.mark.parametrize("options", [(), ("--psp-dir=apps/web/old",)])
def test_a_cluster_that_is_past_it_already(tmp_path, current, code, options):
    assert [run.code for run in runs(tmp_path, {}, "--current", current, *options)] == [code, code]
