"""Typed resources, and the blocks that keep an object in the state."""

import pytest

from tests.hosts.code.support import rewrite, summary, words


def resource(kind="cron_job", metadata='name = "a"', *lines):
    body = "".join(f"  {line}\n" for line in lines)
    return f'resource "kubernetes_{kind}" "a" {{\n  metadata {{\n    {metadata}\n  }}\n{body}}}\n'


def ingress(port):
    return resource(
        "ingress", 'name = "a"', "spec {", "backend {", 'service_name = "a"', f"service_port = {port}", "}", "}"
    )


def needs(version):
    return f'terraform {{\n  required_version = "{version}"\n}}\n'


CALL = 'module "m" {\n  source = "./m"\n%s}\n'
MANIFEST = 'resource "kubernetes_manifest" "a" {\n  manifest = %s\n}\n'
JOB = '{ apiVersion = "batch/v1beta1", kind = "CronJob", metadata = { name = %s, namespace = "b" } }'


@pytest.mark.parametrize(
    ("files", "blocks"),
    [
        ({"a.tf": resource()}, "removed import"),
        ({"a.tf": resource().replace("\n", "\r\n").rstrip().encode()}, "removed import"),
        *(({"a.tf": resource(), "b.tf": needs(v)}, "removed import") for v in (">= 0.13", "~> 1.5", "1.7.0", "< 2")),
        *(({"a.tf": resource(), "b.tf": needs(v)}, "") for v in ("~> 1.5.0", "~> 0.14", "1.6.6", ">= 1, < 1.7")),
        ({"a.tf": resource(), ".terraform-version": "1.5.7\n"}, ""),
        ({"a.tf": resource(metadata="name = var.name")}, "removed"),
        ({"a.tf": resource(metadata='generate_name = "a"')}, "removed"),
        ({"a.tf": resource("cron_job", 'name = "a"', "count = 1")}, "removed"),
        ({"a.tf": resource() + 'variable "for_callers" {}\n'}, "removed"),
        ({"m/a.tf": resource(), "a.tf": CALL % "  count = 2\n"}, "removed"),
        ({"a.tf": resource().replace("resource", "data").replace("cron_job", "ingress")}, ""),
        ({"a.tf": MANIFEST % "local.a" + "locals {\n  a = %s\n}\n" % (JOB % '"a"')}, "removed import"),
        ({"a.tf": MANIFEST % (JOB % "var.name")}, ""),
        ({"a.tf": MANIFEST % (JOB % '"a"'), "b.tf": needs("1.5.7")}, ""),
    ],
)
def test_state_blocks_are_written_only_where_they_work(tmp_path, files, blocks):
    after, findings = rewrite(tmp_path, files, "--unsafe")

    lines = "\n".join(after.values()).splitlines()
    assert [line[:-2] for line in lines if line in ("removed {", "import {")] == blocks.split()
    assert [(each["class"], each["fixed"]) for each in findings] == [("unsafe", True)]
    assert ("terraform state rm" in words(findings)) is not after["a.tf"].startswith("data")
    assert after["a.tf"].count("\r") in (0, after["a.tf"].count("\n"))


@pytest.mark.parametrize(
    ("port", "field"),
    [
        ('"http"', 'name = "http"'),
        ('"${local.port}"', 'number = "${local.port}"'),
        ("kubernetes_service.a.spec.0.port.0.port", "number = kubernetes_service"),
        ("kubernetes_service.a.spec[0].port[0].name", "name = kubernetes_service"),
        ("kubernetes_service.a.spec[0].port[0].target_port", "number = try("),
    ],
)
def test_a_port_goes_to_the_field_for_its_type(tmp_path, port, field):
    assert field in rewrite(tmp_path, {"a.tf": ingress(port) + "locals {\n  port = 80\n}\n"}, "--unsafe")[0]["a.tf"]


def test_dependencies_follow_and_history_stays(tmp_path):
    text = """
        output "a" {
          value      = "kubernetes_cron_job.a is ${kubernetes_cron_job.%s.id}, not ${kubernetes_cron_job.ab.id}"
          depends_on = ["kubernetes_cron_job.%s"]
        }
        moved {
          from = kubernetes_cron_job.b
          to   = kubernetes_cron_job.a
        }
    """

    files, _ = rewrite(tmp_path, {"a.tf": resource(), "b.tf": text % ("a", "a")}, "--unsafe")

    assert files["b.tf"].split() == text.replace("job.%s", "job_v1.a").split()


@pytest.mark.parametrize(
    ("files", "paths", "cause"),
    [
        ({"b.tf": resource("cron_job_v1")}, (), "exists already"),
        ({"b.tf": 'output "b" {\n  value = kubernetes_cron_job.a.id\n}\n'}, ("a.tf",), "b.tf must change"),
        ({"b.tf": "output {{ kubernetes_cron_job.a"}, ("a.tf",), "does not parse"),
        ({"a.tf": resource("pod_disruption_budget", 'name = "a"', "spec {", "selector {}", "}")}, (), "every pod"),
        ({"a.tf": resource("certificate_signing_request", 'name = "a"', "spec {}")}, (), "signer_name"),
        ({"a.tf": ingress("80").replace("service_port", "# port")}, (), "needs a service_name"),
        (
            {"a.tf": ingress("80") + "locals {\n  a = kubernetes_ingress.a.spec.0.backend.0.service_port\n}\n"},
            (),
            "a.tf:13 reads",
        ),
    ],
)
def test_a_resource_changes_everywhere_or_nowhere(tmp_path, files, paths, cause):
    files = {"a.tf": resource()} | files

    after, findings = rewrite(tmp_path, files, "--unsafe", *paths)

    assert (after, summary(findings)) == (files, ["manual terraform-typed-resource"])
    assert cause in words(findings)


def test_the_address_of_provider_1_is_read_from_the_status(tmp_path):
    output = 'output "ip" {\n  value = kubernetes_ingress.a.load_balancer_ingress[0].ip\n}\n'

    after, _ = rewrite(tmp_path, {"a.tf": ingress("80") + output}, "--unsafe")

    assert "kubernetes_ingress_v1.a.status[0].load_balancer[0].ingress[0].ip\n" in after["a.tf"]
