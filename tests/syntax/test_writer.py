"""Where new text goes, and what becomes of the comments and anchors around it."""

from textwrap import dedent, indent

import pytest

from kubefix.syntax.document import verified_text
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Entry, Scalar, plain
from kubefix.tree.paths import parse_path, put, select
from tests.support.run import becomes, kubefix, unchanged

OLD, NEW = "apiVersion: extensions/v1beta1\nkind: Ingress\n", "apiVersion: networking.k8s.io/v1\nkind: Ingress\n"


def ingress(before, after):
    becomes(OLD + dedent(before).lstrip("\n"), NEW + dedent(after).lstrip("\n"))


def test_comments_travel_with_their_fields():
    ingress(
        """
        spec:
            # Was extensions/v1beta1.
            backend:  # the rest
                # The port first.
                servicePort: 80  # plain HTTP
                serviceName: web
        """,
        """
        spec:
            # Was extensions/v1beta1.
            defaultBackend:  # the rest
                service:
                    name: web
                    port:
                        # The port first.
                        number: 80  # plain HTTP
        """,
    )


def test_an_alias_stays_where_its_anchor_changes_alike():
    ingress(
        """
        spec:
          backend: &web {serviceName: web, servicePort: 80}
          rules:
          - http:
              paths:
              - {pathType: Exact, path: /, backend: *web}
        """,
        """
        spec:
          defaultBackend: &web {service: {name: web, port: {number: 80}}}
          rules:
          - http:
              paths:
              - {pathType: Exact, path: /, backend: *web}
        """,
    )


def test_another_user_of_an_anchor_sees_what_it_saw():
    ingress(
        """
        spec:
          backend: &web
            serviceName: web
        x-copy: *web
        """,
        """
        spec:
          defaultBackend: &web
            service:
              name: web
        x-copy:
          serviceName: web
        """,
    )


def test_an_inherited_field_is_overridden_beside_its_merge_key():
    before = "<<:\n  apiVersion: policy/v1beta1\n  kind: PodDisruptionBudget\n"
    becomes(before, before + "apiVersion: policy/v1\n")


def test_a_long_key_keeps_its_question_mark():
    labels = f"? example.com/{'a' * 130}\n: b\nc: d\n"
    body = f"spec:\n  template:\n    metadata:\n      labels:\n{indent(labels, ' ' * 8)}"
    body += "    spec: {containers: [{image: a}]}\n  selector: {matchLabels: {c: d}}\n"
    becomes(*(f"apiVersion: {api}\nkind: ReplicaSet\n{body}" for api in ("apps/v1beta2", "apps/v1")))


def test_the_rest_of_a_stream_keeps_its_bytes():
    stream = "%YAML 1.1\n--- # one\napiVersion:   'batch/{}'  \nkind: CronJob\n...\n\n---\n---\n# two\na: ${{B}}\t\n"
    becomes(stream.format("v1beta1"), stream.format("v1"))


def test_a_manifest_inside_a_block_scalar_is_only_text():
    assert not unchanged("apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n" + indent(OLD, "    "))


def test_a_colon_inside_a_plain_scalar_between_brackets_is_text():
    review = (
        'apiVersion: authorization.k8s.io/%s\nkind: SubjectAccessReview\nspec: {%s: [system:masters, a://b], "uid":c}\n'
    )

    becomes(review % ("v1beta1", "group"), review % ("v1", "groups"))
    assert plain(YamlDocument("{a:b: [--c=:80, 'd:e']}").root) == {"a:b": ["--c=:80", "d:e"]}


def test_json_values_in_a_row_are_each_converted():
    stream = '{{"apiVersion":"batch/{0}","kind":"CronJob"}}\n{{ "kind" : "CronJob", "apiVersion" : "batch\\/{0}" }}'
    becomes(stream.format("v1beta1"), stream.format("v1").replace("\\", ""))


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_encoding_and_the_line_ends_stay(codec, newline):
    before, after = (
        f"# Grüße\n{head}spec:\n  {body}".replace("\n", newline).encode(codec)
        for head, body in ((OLD, "backend:\n    serviceName: a"), (NEW, "defaultBackend:\n    service:\n      name: a"))
    )

    assert kubefix("rewrite", "-", stdin=before).stdout == after


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("patch", "patch: |-  # why\n      a: old\n   \n      b: 1\nnext: 1\n"),
        ("list[0].patch", "list:\r\n- patch: &p |\r\n     a: old\r\n\r\n  next: 1\r\n"),
        ("list[0]", "list:\n  - |+\n    a: old\n\n  - next\n"),
        ("patch", "patch: |2\n    a: old\n  b: 1"),
    ],
)
def test_a_block_scalar_changes_only_in_the_lines_that_differ(path, text):
    document = YamlDocument(text)
    (old,) = select(document.root, parse_path(path))

    root = put(document.root, parse_path(path), Entry(None, Scalar(old.value.value.replace("old", "new"))))

    assert verified_text(document, root) == text.replace("old", "new")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a:\n\tb: c", "not a tab"), ("a: @b", "needs quotes"), ("a:\n  b:\xa0c\n  d: e", "no-break space")],
)
def test_a_parse_error_names_its_cause(text, cause):
    assert cause in unchanged(OLD + text)[0]["message"]


def test_a_block_scalar_that_comes_to_end_the_file_keeps_its_line_break():
    budget = "apiVersion: policy/%s\nkind: PodDisruptionBudget\nspec:\n  note: |\n    text\n"

    becomes(budget % "v1beta1" + "  selector: {}", budget % "v1")


def test_nothing_is_appended_to_a_block_scalar_that_ends_the_file():
    text = "apiVersion: admissionregistration.k8s.io/v1alpha1\nkind: ValidatingAdmissionPolicyBinding\n"

    assert "Add a final newline" in unchanged(text + "spec:\n  policyName: |\n    a")[0]["message"]
