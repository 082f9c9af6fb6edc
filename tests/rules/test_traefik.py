"""Traefik 3 must give each request to the route that Traefik 2 gave it to."""

import http.client
import json
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest

from tests.support.run import becomes, kubefix, unchanged, write_tree
from tests.support.tools import tool

OLD, NEW, TARGET = "traefik.containo.us", "traefik.io", "--target=traefik=3.0"
# Each is the routes of one object. The last ones change places if their lengths do.
HTTP = [
    ["Host(`a.example`, `b.example`) && Path(`/orders/7`)"],
    ["!Host(`a.example`, `b.example`)"],
    ['hostheader("A.example", "x.a.example") || Method(`post`, `PUT`)'],
    ["ClientIP(`192.0.2.1`, `127.0.0.0/8`) && !(Path(`/`, `/orders/{id}`))"],
    ["Path(`/orders/{id:[0-9]{1,2}}`, `/v1.0/{kind:a|b}`)"],
    ["PathPrefix(`/orders/{id}/`, `/v1.0`)"],
    ["PathPrefix(`/{any:(?i)ORDERS}/x`)"],
    ["Headers(`X-A`, `1`, `X-B`, `2`)"],
    ["!Headers(`X-A`, `1`, `X-B`, `3`)"],
    ["HeadersRegexp(`x-a`, `^1`)"],
    ["Query(`a=1`, `b=2`)"],
    ["Query(`a=`)"],
    ["Query(`a={n:[0-9]+}`) && Query(`b={any}`)"],
    ["HostRegexp(`{sub}.a.example`, `B.example`)"],
    ["HostRegexp(`a.example`)"],
    ["HostRegexp(`{any:.+}`) && Path(`/`)"],
    ["HostRegexp(`{sub:[A-Z]+}.example`)"],
    ["Host(`a.example`, `b.example`)", "Host(`a.example`) && Path(`/`)  "],
    ["Path(`/orders/{a-very-long-name}`)", "PathPrefix(`/orders/7`)    "],
]
TCP = [
    ["HostSNI(`a.example`, `B.example`)"],
    ["HostSNI(`A.example`)"],
    ["HostSNIRegexp(`{sub:[a-z]+}.a.example`, `b.example`)"],
    ["HostSNI(`a.example`) && ALPN(`h3`, `http/1.1`) && ClientIP(`192.0.2.1`, `127.0.0.1`)"],
]
HOSTS = ["a.example", "b.example", "B.EXAMPLE", "x.a.example", "x.y.a.example", "a-example", "a.example.org"]
PATHS = [
    "/orders",
    "/orders/7",
    "/orders/777",
    "/orders/7/",
    "/orders/x",
    "/orders/X",
    "/v1.0/a",
    "/v1x0/a",
    "/v1.0/ab",
]
QUERIES = ["a", "a=", "a=1", "a=x", "b=2", "a=1&b=2", "a=12&b=", "a=1x&b=2"]
HEADERS = [{"X-A": "1"}, {"X-A": "12"}, {"X-A": "21"}, {"X-A": "1", "X-B": "2"}, {"X-A": "1", "X-B": "3"}]
REQUESTS = [
    *(("GET", path, {"Host": host}) for host in (*HOSTS, "x.a.example:8080") for path in ("/", "/orders/7")),
    *(("GET", path, {"Host": "c.test"}) for path in (*PATHS, *(f"/?{query}" for query in QUERIES))),
    *(("GET", "/", {"Host": "c.test", **headers}) for headers in HEADERS),
    ("POST", "/", {"Host": "c.test"}),
]


def manifest(group, spec, kind="IngressRoute"):
    return json.dumps({"apiVersion": f"{group}/v1alpha1", "kind": kind, "metadata": {"name": "a"}, "spec": spec})


def rewritten(kind, routes):
    result = kubefix("rewrite", "-", TARGET, stdin=manifest(OLD, {"routes": routes}, kind))
    assert result.code == 0, result.err
    assert kubefix("check", "-", TARGET, stdin=result.out).code == 0
    return json.loads(result.out)["spec"]["routes"]


def answer(port, method="GET", path="/", headers=None, server_name=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.connect()
        if server_name:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # Traefik makes up its certificate
            context.set_alpn_protocols(["http/1.1"])
            connection.sock = context.wrap_socket(connection.sock, server_hostname=server_name)
        connection.request(method, path, headers=headers or {})
        return connection.getresponse()


@contextmanager
def traefik(release, folder, objects, *options, middleware=None):
    """Gives each object's routes a port of their own, and yields the ports. A response names its route."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(len(objects) + 1)]
        *ports, backend = [each.getsockname()[1] for each in sockets]
    routers, middlewares = {"IngressRoute": {}, "IngressRouteTCP": {}}, {}
    everything = [*objects, ("IngressRoute", [{"match": "PathPrefix(`/`)"}])]
    for port, (kind, routes) in zip([*ports, backend], everything, strict=True):
        for index, route in enumerate(routes):
            name = f"r{index}"
            router = {{"match": "rule", "syntax": "ruleSyntax"}.get(key, key): value for key, value in route.items()}
            middlewares[name] = middleware or {"headers": {"customResponseHeaders": {"Route": name}}}
            ending = {"service": "noop@internal", "middlewares": [name]}
            ending = ending if kind == "IngressRoute" else {"service": "backend", "tls": {}}
            routers[kind][f"{name}-{port}"] = {**router, **ending, "entryPoints": [f"p{port}"]}
    services = {"backend": {"loadBalancer": {"servers": [{"address": f"127.0.0.1:{backend}"}]}}}
    tcp = {"services": services} | ({"routers": routers["IngressRouteTCP"]} if routers["IngressRouteTCP"] else {})
    file = folder / "routes.yaml"
    file.write_text(json.dumps({"http": {"routers": routers["IngressRoute"], "middlewares": middlewares}, "tcp": tcp}))
    command = [tool("traefik", f"traefik{release}"), "--global.checkNewVersion=false", *options]
    command += [f"--entryPoints.p{port}.address=127.0.0.1:{port}" for port in (*ports, backend)]
    with subprocess.Popen([*command, f"--providers.file.filename={file}"], cwd=folder) as process:
        try:
            for _ in range(600):
                with suppress(OSError):
                    if answer(backend).status != 404:
                        break
                time.sleep(0.1)
            time.sleep(0.3)  # the ports take their routes one by one
            yield ports
        finally:
            process.kill()


def served(release, folder, objects, *options):
    with traefik(release, folder, objects, *options) as ports:
        return [
            [answer(port, *request).getheader("Route") for request in REQUESTS]
            if kind == "IngressRoute"
            else [answer(port, server_name=host).getheader("Route") for host in HOSTS]
            for port, (kind, _) in zip(ports, objects, strict=True)
        ]


@pytest.mark.server
def test_real_servers_route_alike(tmp_path):
    cases = [*(("IngressRoute", rules) for rules in HTTP), *(("IngressRouteTCP", rules) for rules in TCP)]
    before = [(kind, [{"match": rule} for rule in rules]) for kind, rules in cases]
    after = [(kind, rewritten(kind, routes)) for kind, routes in before]

    wanted = served(2, tmp_path, before)

    assert [case for case, routes in zip(cases, wanted, strict=True) if {"r0", None} - set(routes)] == []
    for options in ([], ["--core.defaultRuleSyntax=v2"]):
        got = served(3, tmp_path, after, *options)
        assert [each for each in zip(after, wanted, got, strict=True) if each[1] != each[2]] == []


@pytest.mark.parametrize(
    ("headers", "lost"),
    [
        ({"sslRedirect": True}, "Location"),
        ({"sslForceHost": True, "sslHost": "b.example", "sslRedirect": True}, "Location"),
        ({"featurePolicy": "camera 'none'"}, "Feature-Policy"),
    ],
)
@pytest.mark.server
def test_an_option_that_traefik_3_ignores_stays_a_finding(tmp_path, headers, lost):
    for release in (2, 3):
        with traefik(
            release, tmp_path, [("IngressRoute", [{"match": "Path(`/`)"}])], middleware={"headers": headers}
        ) as ports:
            assert bool(answer(ports[0]).getheader(lost)) == (release == 2)
    for group in (OLD, NEW):
        text = manifest(group, {"headers": headers}, "Middleware")
        assert kubefix("rewrite", "-", TARGET, "--unsafe", "--fail-on=removed", stdin=text).code == 1


def test_an_option_that_is_off_is_no_finding():
    assert (
        unchanged(manifest(NEW, {"headers": {"sslRedirect": False, "featurePolicy": ""}}, "Middleware"), TARGET) == []
    )


def route(match, more="", group=NEW):
    return f"apiVersion: {group}/v1alpha1\nkind: IngressRoute\nspec:\n  routes:\n    - match: {match}\n{more}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Path(`/orders/{number}`)", "PathRegexp(`^/orders/[^/]+$`)"),
        ("Headers(`X-Canary`, `yes`) # beta", "Header(`X-Canary`, `yes`) # beta"),
        ("HostRegexp(`{a:[a-z]{2}}.example`)", r"HostRegexp(`^[a-z]{2}\.example$`)"),
    ],
)
def test_a_route_in_the_new_group_is_rewritten_for_traefik_3_only(old, new):
    more = "      syntax: v3\n      priority: 5\n"

    assert becomes(route(old, more), route(new, more), TARGET)[0]["severity"] == "removed"
    assert unchanged(route(old), "--target=traefik=2.11") == []
    assert unchanged(route(old, "      syntax: v2\n"), TARGET) == []


@pytest.mark.parametrize(
    "match",
    [
        "HostRegexp(`example.com`) && Query(`a`, `b=c`) && Query(`mobile`)",
        r"HostRegexp(`^\p{L}{2,3}\.example$`) && PathRegexp(`/a{2}`) && Header(`A`, `Headers(x)`)",
        "Host(`${HOST}`) && PathPrefix(`/${APP}`, ) && Path(`/#{Name}#`) && Path(`/{{ name }}`)",
    ],
)
def test_a_rule_of_traefik_3_stays(match):
    assert unchanged(route(json.dumps(match)), TARGET) == []


@pytest.mark.parametrize("group", [OLD, NEW])
@pytest.mark.parametrize(
    "match",
    ["Host(`${A}`, `b`)", "Path(`/__APP__/{id}`)", "Headers(`A`)", "HostRegexp(`{a}.example:80`)", "Path(`/{a:(}`)"],
)
def test_what_has_no_certain_counterpart_is_left(match, group):
    (finding,) = unchanged(route(match, group=group), TARGET, "--unsafe")

    assert (finding["class"], finding["line"], finding["severity"]) == ("manual", 5, "removed")


@pytest.mark.parametrize(
    ("match", "code"), [("Host(`{{ .Values.a }}`, `b`)", 1), ("Host(`a`) && Path(`/{{ .Values.a }}`)", 0)]
)
def test_a_chart_is_judged_by_what_its_expressions_leave_visible(tmp_path, match, code):
    chart = {"Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "values.yaml": "a: x\n"}
    write_tree(tmp_path, {**chart, "templates/route.yaml": route(match, group=OLD)})

    assert kubefix("rewrite", TARGET, cwd=tmp_path).code == code
    assert (tmp_path / "templates/route.yaml").read_text() == route(match, group=OLD if code else NEW)
