"""The manual's first rule, in every syntax."""

import pytest

from tests.support.run import ROOT, kubefix, read_tree, write_tree

CHART = {"Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n", "values.yaml": "size: 3\n"}
# A file's name, its text, and the part of it that changes, before and after.
SOURCES = [
    (
        "widget.yaml",
        "apiVersion: acme.internal/v1alpha1\nkind: Widget\nmetadata:\n  name: a\nspec:\n@\n",
        "  size: 3 # zones",
        "  scale:\n    replicas: 3 # zones",
    ),
    (
        "templates/widget.yaml",
        "apiVersion: acme.internal/v1alpha1\nkind: Widget\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n@\n",
        "  size: {{ .Values.size }}",
        "  scale:\n    replicas: {{ .Values.size }}",
    ),
    (
        "main.tf",
        'resource "kubernetes_manifest" "a" {\n  manifest = {\n    apiVersion = "acme.internal/v1alpha1"\n'
        '    kind       = "Widget"\n    metadata   = { name = "a" }\n    spec = {\n@\n    }\n  }\n}\n',
        "      size = var.size",
        "      scale = {\n        replicas = var.size\n      }",
    ),
    (
        "stack.ts",
        'new Manifest(this, "a", {\n  manifest: {\n    apiVersion: "acme.internal/v1alpha1",\n    kind: "Widget",\n'
        "    metadata: { name },\n    spec: {\n@\n    },\n  },\n});\n",
        "      size: props.size,",
        "      scale: {\n        replicas: props.size,\n      },",
    ),
    (
        "deploy.py",
        'widget = {\n    "apiVersion": "acme.internal/v1alpha1",\n    "kind": "Widget",\n'
        '    "metadata": {"name": name},\n    "spec": {\n@\n    },\n}\n',
        '        "size": size,',
        '        "scale": {\n            "replicas": size,\n        },',
    ),
]


@pytest.mark.parametrize(("name", "text", "old", "new"), SOURCES, ids=[source[0] for source in SOURCES])
def test_one_rule_works_in_every_syntax(tmp_path, name, text, old, new):
    write_tree(tmp_path, {name: text.replace("@", old)} | (CHART if name.startswith("templates/") else {}))

    # Terraform replaces a resource whose apiVersion changes, whatever the rule.
    options = ["--unsafe-rule=widget-v1"] if name == "main.tf" else []

    result = kubefix("rewrite", "--rules", ROOT / "examples" / "own-rules" / "rules", *options, cwd=tmp_path)

    assert result.code == 0, result.out
    expected = text.replace("@", new).replace("acme.internal/v1alpha1", "widgets.acme.io/v1")
    assert read_tree(tmp_path)[name].decode() == expected


def test_a_field_does_not_move_into_what_a_chart_takes_from_its_values(tmp_path):
    pod = """
        apiVersion: v1
        kind: Pod
        metadata:
          name: a
          annotations:
            seccomp.security.alpha.kubernetes.io/pod: runtime/default
        spec:
          securityContext: {{ toYaml .Values.security | nindent 4 }}
          containers:
            - name: a
              image: k8s.gcr.io/pause:{{ .Values.size }}
        """
    before = read_tree(write_tree(tmp_path, {**CHART, "templates/pod.yaml": pod}))

    result = kubefix("rewrite", "--select=seccomp-fields,image-registry", "--unsafe", "--format=json", cwd=tmp_path)

    assert read_tree(tmp_path) == before
    assert [(finding["line"], finding["class"]) for finding in result.findings] == [(8, "manual"), (11, "note")]
