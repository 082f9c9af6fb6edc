import json

from tests.support.run import kubefix, write_tree


def manifest(api_version, kind, name="shop"):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\n"


def crd(group, kind, plural, *versions):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": "Namespaced",
            "versions": [
                {"name": version, "served": True, "storage": version == versions[0], "schema": schema}
                for version in versions
            ],
        },
    }


def snapshot(served, release="v1.29.4-eks-036c24b", unavailable=()):
    """`served` maps an apiVersion to its kinds."""
    kinds = {name: {kind: f"{kind.lower()}s" for kind in kinds} for name, kinds in served.items()}
    return json.dumps({"kubefix_snapshot": 1, "kubernetes": release, "served": kinds, "unavailable": list(unavailable)})


def rewrite(folder, text, *options, kinds=None):
    """The new text, and each finding as `class rule` with its words."""
    if kinds is not None:
        options = (*options, "--kinds", write_tree(folder, {"kinds.txt": kinds}) / "kinds.txt")
    result = kubefix("rewrite", "-", "--format=json", *options, stdin=text)
    assert result.code < 2, result.err
    return result.out, [(f"{f['class']} {f['rule']}", f"{f['message']} {f['next_step']}") for f in result.findings]
