"""No route takes the requests of a protected Ingress, wherever that one is written."""

import json

import pytest
import yaml

from tests.hosts.ingress_nginx.test_routes import OPTIONS, PREFIX, convert, gateway, ingress
from tests.support.run import kubefix, write_tree

AUTH = {PREFIX + "auth-url": "http://auth"}
LISTED = "{{- toYaml .Values.ingress.annotations | nindent 4 }}"


def chart(host, values=None, annotations=f"{PREFIX}auth-type: basic", path="/admin"):
    template = (
        f"apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: a\n  annotations:\n    {annotations}\n"
        f"spec:\n  rules:\n  - host: {host}\n    http:\n      paths:\n      - path: {path}\n"
    )
    return {
        "admin/Chart.yaml": "apiVersion: v2\nname: admin\nversion: 1.0.0\n",
        "admin/templates/ingress.yaml": template,
        "admin/values.yaml": yaml.dump(values or {}),
    }


def release(values, name="remote", file="release.yaml"):
    spec = {"chart": {"spec": {"chart": name}}, "values": values}
    head = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "one"}}
    return {file: yaml.dump(head | {"spec": spec})}


def application(**helm):
    head = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "one"}}
    return {"app.yaml": yaml.dump(head | {"spec": {"source": {"chart": "remote", "helm": helm}}})}


def values(*hosts, annotations=AUTH, **more):
    return {"ingress": {"annotations": annotations, "hosts": list(hosts), **more}}


def parameters(host):
    key = "ingress.annotations." + PREFIX.replace(".", "\\.") + "auth-url"
    return application(parameters=[{"name": key, "value": "a"}, {"name": "ingress.hosts[0]", "value": host}])


def routes_in(folder, files, path="/", host="a.example"):
    write_tree(folder, {".git/config": "", "web/all.yaml": yaml.dump_all([gateway(), ingress("web", path, host)])})
    result = kubefix("rewrite", "web", *OPTIONS, "--unsafe", cwd=write_tree(folder, files))
    is_routed = (folder / "web/web-httproute.yaml").exists()
    assert result.code == (not is_routed)
    return is_routed, result


@pytest.mark.parametrize(("host", "is_routed"), [("a.example", False), ("b.example", True)])
@pytest.mark.parametrize(
    "files",
    [
        chart,
        lambda host: chart('"{{ .Values.site }}"', {"site": host}),
        lambda host: chart("{{ .Values.sub }}.{{ $.Values.domain }}", {"sub": host[0], "domain": "example"}),
        lambda host: chart("{{ .host | quote }}", values({"host": host}), LISTED),
        lambda host: chart("{{ . }}", values("c.example"), LISTED) | {"env/prod.yaml": yaml.dump(values(host))},
        lambda host: chart("{{ .Values.site }}", {"site": "c.example"}) | release({"site": host}, "./admin"),
        lambda host: chart("{{ .Values.site }}", {"site": host}, LISTED) | release(values(), "admin"),
        lambda host: chart("{{ .Values.site }}", {"site": "c.example"}) | {"env/prod.yaml": f"site: {host}\n"},
        lambda host: chart(host, annotations="a: b") | {"admin/templates/_a.tpl": f"{PREFIX}auth-type: basic\n"},
        lambda host: release(values(host)),
        lambda host: release(values({"name": host.upper()})),
        lambda host: release(values(host[0] + ".${DOMAIN}")),
        lambda host: release(values("c.example")) | release(values(host, annotations={}), file="prod/patch.yaml"),
        lambda host: application(values=yaml.dump(values(host))),
        lambda host: {"values.json": json.dumps(values(host))},
        lambda host: {"kustomization.yaml": yaml.dump({"helmCharts": [{"name": "a", "valuesInline": values(host)}]})},
        parameters,
    ],
)
def test_a_chart_s_protected_ingress_blocks_its_host_and_no_other(files, host, is_routed, tmp_path):
    assert routes_in(tmp_path, files(host))[0] == is_routed


@pytest.mark.parametrize(
    "files",
    [
        chart('{{ include "admin.host" . }}'),
        chart("{{ .Values.site }}", {"site": ""}),
        chart("{{ .host }}", values({"host": "chart-example.local"})),
        release(values() | {"database": {"host": "db.example"}}),
        release({"a": values(), "b": values("b.example")}),
    ],
)
def test_a_host_that_is_not_known_may_be_any(files, tmp_path):
    is_routed, result = routes_in(tmp_path, files)

    assert not is_routed
    assert "whose host is not known" in result.findings[0]["message"]


@pytest.mark.parametrize(("hosts", "is_routed"), [([], True), (["a.example"], False)])
def test_a_comment_lifts_only_the_doubt(hosts, is_routed, tmp_path):
    files = {"release.yaml": "# kubefix: ignore=ingress-nginx\n" + release(values(*hosts))["release.yaml"]}

    assert routes_in(tmp_path, files)[0] == is_routed


@pytest.mark.parametrize(
    ("files", "path", "is_routed"),
    [
        (chart("a.example"), "/public", True),
        (chart("a.example", path="/"), "/oauth2", True),
        (chart("a.example", path="{{ .Values.path }}"), "/public", False),
        (chart("a.example", annotations=f"{PREFIX}auth-tls-secret: a"), "/public", False),
        (chart("a.example", annotations=f"{PREFIX}proxy-body-size: 1m"), "/", True),
        (chart("a.example", annotations=f"# {PREFIX}auth-type: basic"), "/", True),
        (release(values("a.example", paths=["/admin"])), "/public", True),
        (release(values("a.example")), "/public", False),
    ],
)
def test_only_a_path_that_may_take_protected_requests_is_blocked(files, path, is_routed, tmp_path):
    assert routes_in(tmp_path, files, path)[0] == is_routed


def test_a_wildcard_does_not_take_a_chart_s_protected_host(tmp_path):
    assert not routes_in(tmp_path, chart("a.example"), host="*.example")[0]


@pytest.mark.parametrize(
    ("wide", "is_routed"),
    [
        (ingress(host="*.example"), False),
        (ingress(host="*.example", path="/admin/users"), False),
        (ingress(host="*.other"), True),
        (ingress(host=""), True),
        (ingress("admin", host="") | {"metadata": {"name": "any"}}, False),
    ],
)
def test_a_wildcard_does_not_take_a_protected_host(wide, is_routed):
    routes, _ = convert(gateway(), wide, ingress("admin", "/admin", auth_type="basic"))

    assert bool(routes) == is_routed


def test_an_alias_yields_to_the_ingress_that_has_that_host():
    (route,), _ = convert(gateway(), ingress(host="b.example", server_alias="a.example"), ingress("a", auth_type="x"))

    assert route["spec"]["hostnames"] == ["b.example"]
