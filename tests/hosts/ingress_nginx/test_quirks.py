"""Routes answer as ingress-nginx's source does, also where its manual is silent."""

import pytest
import yaml

from tests.hosts.ingress_nginx.test_routes import OPTIONS, convert, gateway, ingress
from tests.support.run import kubefix

BACKEND = {"service": {"name": "web", "port": {"number": 80}}}
HTTPS = {"name": "https", "protocol": "HTTPS", "port": 443, "tls": {"certificateRefs": [{"name": "a"}]}}
SECURE = gateway(listeners=[{"name": "http", "protocol": "HTTP", "port": 80}, HTTPS])
TLS = {"tls": [{"secretName": "a"}]}


def rules(*manifests, name="web"):
    routes, _ = convert(gateway(), *manifests)
    return [rule for each in routes if each["metadata"]["name"] == name for rule in each["spec"]["rules"]]


def paths(*manifests):
    """Each match, with what the rewrite makes of it."""
    return [
        (*rule["matches"][0]["path"].values(), *(list(f["urlRewrite"]["path"].values())[1] for f in filters))
        for rule in rules(*manifests)
        for filters in [rule.get("filters", [])]
    ]


@pytest.mark.parametrize(
    ("path", "target", "expected"),
    [
        ("/?(.*)", "", [("PathPrefix", "/")]),
        ("/()(.*)", "/$2", [("PathPrefix", "/")]),
        (r"/api(\/|$)(.*)", "/$2", [("PathPrefix", "/api", "/")]),
        ("/(/|$)(.*)", "/$2", [("Exact", "/", "/")]),
        ("/api/(/|$)(.*)", "/v1/$2", [("Exact", "/api/", "/v1/")]),
        ("/(.*)", "/$2", [("PathPrefix", "/", "/")]),
        ("/api", "/$1", [("RegularExpression", "(?i)^/api.*", "/")]),
        ("/(api/.*)", "/$1", [("RegularExpression", "(?i)^/(api/.*).*")]),
    ],
)
def test_a_common_rewrite_converts(path, target, expected):
    assert paths(ingress(path=path, rewrite_target=target, use_regex="true")) == expected


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (ingress("b", "/api(/|$)(.*)", rewrite_target="/$2"), []),
        (ingress("b", "/api/(.*)", rewrite_target="/$1"), [("Exact", "/api")]),
        (ingress("b", "/?(.*)", use_regex="true"), []),
        (ingress("b", "/.*", use_regex="true"), [("RegularExpression", "(?i)^/api.*")]),
    ],
)
def test_the_longer_text_keeps_its_requests(other, expected):
    assert paths(ingress(path="/api", use_regex="true"), other) == expected


def test_the_catch_all_backend_is_neither_rewritten_nor_redirected():
    web = ingress(rewrite_target="/a", app_root="/a", force_ssl_redirect="true", permanent_redirect="http://b.example")

    (route,), _ = convert(SECURE, web | {"spec": {"defaultBackend": BACKEND}})

    assert [list(rule) for rule in route["spec"]["rules"]] == [["matches", "backendRefs"]]


def test_a_host_without_paths_is_redirected():
    (rule,) = rules(ingress(permanent_redirect="https://b.example/", spec={"rules": [{"host": "a.example"}]}))

    assert rule["filters"][0]["requestRedirect"]["hostname"] == "b.example"


@pytest.mark.parametrize(("port", "number"), [(8080, 80), (80, 80), ("web", 81), ("second", 81), (9, 9)])
def test_a_backend_may_name_a_target_port(port, number):
    ports = [{"port": 80, "targetPort": 8080}, {"port": 81, "name": "second", "targetPort": "web"}]
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": {"ports": ports}}

    assert rules(service, ingress(port=port))[0]["backendRefs"] == [{"name": "web", "port": number}]


def test_the_forwarded_prefix_is_sent_only_with_a_rewrite():
    assert "filters" not in rules(ingress(x_forwarded_prefix="/a"))[0]


def test_a_canary_of_another_path_type_gets_no_requests():
    canary = ingress("next", canary="true", canary_weight="50")
    canary["spec"]["rules"][0]["http"]["paths"][0]["pathType"] = "Exact"

    assert rules(ingress(), canary)[0]["backendRefs"] == [{"name": "web", "port": 80}]


@pytest.mark.parametrize(
    ("settings", "web", "is_redirected"),
    [
        ({}, ingress(spec=TLS, ssl_redirect="no"), True),
        ({"ssl-redirect": "false"}, ingress(spec=TLS), False),
        ({"ssl-redirect": "false"}, ingress(spec=TLS, ssl_redirect="true"), True),
        ({"force-ssl-redirect": "true"}, ingress(), True),
    ],
)
def test_the_controller_s_settings_are_the_defaults_for_the_redirect(settings, web, is_redirected):
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ingress-nginx"}, "data": settings}

    assert len(convert(SECURE, config, web)[0]) == 1 + is_redirected


@pytest.mark.parametrize(
    ("annotations", "is_routed"),
    [
        ({"session_cookie_name": "a", "affinity_mode": "persistent"}, True),
        ({"proxy_redirect_from": "off"}, True),
        ({"ingress.kubernetes.io/proxy-body-size": "0"}, True),
        ({"ingress.kubernetes.io/ssl-redirect": "false", "ssl_redirect": "false"}, True),
        ({"ingress.kubernetes.io/ssl-redirect": "true", "ssl_redirect": "false"}, False),
    ],
)
def test_an_annotation_that_changes_nothing_blocks_nothing(annotations, is_routed):
    assert bool(rules(ingress(**annotations))) == is_routed


@pytest.mark.parametrize(
    ("manifests", "words"),
    [
        ([ingress(host="*.example")], "matched only one label"),
        ([ingress(spec=TLS)], "Strict-Transport-Security"),
        ([ingress(), ingress("b")], "Ingress/b has the path / too"),
        (
            [ingress(), ingress(path="/a"), ingress("next", canary="true", canary_weight="5")],
            "also served every other path to Service/web",
        ),
    ],
)
def test_a_difference_is_named(manifests, words):
    assert words in kubefix("rewrite", "-", *OPTIONS, stdin=yaml.safe_dump_all([SECURE, *manifests])).err
