import json

import pytest
import yaml

from tests.hosts.test_real_tools import objects, run
from tests.support.run import kubefix, read_tree, write_tree
from tests.support.tools import tool

PREFIX = "nginx.ingress.kubernetes.io/"
OPTIONS = ("--select=ingress-nginx", "--target=gateway-api=1.5", "--format=json")
HTTP = {"name": "http", "protocol": "HTTP", "port": 80, "allowedRoutes": {"namespaces": {"from": "All"}}}


def gateway(name="public", listeners=(HTTP,), **metadata):
    spec = {"gatewayClassName": "a", "listeners": list(listeners)}
    return {
        "apiVersion": "gateway.networking.k8s.io/v1",
        "kind": "Gateway",
        "metadata": {"name": name, **metadata},
        "spec": spec,
    }


def ingress(name="web", path="/", host="a.example", port=80, spec=None, namespace=None, **annotations):
    backend = {"service": {"name": name, "port": {"number" if isinstance(port, int) else "name": port}}}
    rule = {"host": host, "http": {"paths": [{"path": path, "pathType": "Prefix", "backend": backend}]}}
    keys = {key if "/" in key else PREFIX + key.replace("_", "-"): value for key, value in annotations.items()}
    return {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": {"name": name, "annotations": keys} | ({"namespace": namespace} if namespace else {}),
        "spec": {"ingressClassName": "nginx", "rules": [rule], **(spec or {})},
    }


def convert(*manifests, options=()):
    """The new objects, and the text of the findings that are left."""
    result = kubefix("rewrite", "-", *OPTIONS, "--unsafe", *options, stdin=yaml.safe_dump_all(manifests))
    left = [f"{f['message']} {f['next_step']}" for f in result.findings if f["class"] != "note" and not f["fixed"]]
    assert result.code == bool(left)
    return list(yaml.safe_load_all(result.out))[len(manifests) :], left


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("auth-type", "basic"),
        ("whitelist-source-range", "10.0.0.0/8"),
        ("denylist-source-range", "10.0.0.0/8"),
        ("limit-connections", "3"),
        ("auth-tls-secret", "a/b"),
        ("configuration-snippet", "deny all;"),
        ("enable-modsecurity", "true"),
        ("ssl-passthrough", "true"),
        ("not-yet-invented", "x"),
        ("ingress.kubernetes.io/auth-secret", "x"),
        ("nginx.org/basic-auth-secret", "x"),
        ("affinity", "cookie"),
        ("backend-protocol", "HTTPS"),
        ("backend-protocol", "GRPC"),
        ("rewrite-target", "/$2/$1"),
        ("permanent-redirect", "https://b.example/?a=b"),
        ("proxy-read-timeout", "${TIMEOUT}"),
    ],
)
def test_an_annotation_that_cannot_be_kept_blocks_the_route_and_is_named(name, value):
    result = kubefix(
        "rewrite", "-", *OPTIONS, "--unsafe", stdin=yaml.safe_dump_all([gateway(), ingress(**{name: value})])
    )

    assert (result.code, "HTTPRoute\n" in result.out) == (1, False)
    assert json.loads(result.err)["summary"]["ingress_nginx"]["blocked_by"] == {name: 1}


def test_a_protection_that_is_off_and_another_program_s_annotation_block_nothing():
    routes, left = convert(gateway(), ingress(enable_modsecurity="false", **{"example.com/team": "a"}))

    assert (len(routes), left) == (1, [])


@pytest.mark.parametrize(
    ("open_path", "protected", "is_routed"),
    [
        ("/", {"path": "/admin"}, False),
        ("/a", {"path": "/a/admin"}, False),
        ("/a", {"path": "/a"}, False),
        ("/a", {"path": "/(a|b)/admin", "use_regex": "true"}, False),
        ("/a", {"path": "/A/admin", "use_regex": "true"}, False),
        ("/a", {"path": "/admin"}, True),
        ("/oauth2", {"path": "/"}, True),
        ("/", {"path": "/admin", "host": "b.example"}, True),
    ],
)
def test_no_route_takes_the_requests_of_a_protected_ingress(open_path, protected, is_routed):
    routes, _ = convert(gateway(), ingress(path=open_path), ingress("admin", auth_type="basic", **protected))

    assert bool(routes) == is_routed


def test_a_protected_ingress_outside_the_given_paths_counts(tmp_path):
    files = {"a/all.yaml": [gateway(), ingress()], "b/admin.yaml": [ingress("admin", "/admin", auth_type="basic")]}
    write_tree(tmp_path, {name: yaml.safe_dump_all(each) for name, each in files.items()})
    run("git", "init", "-q", tmp_path)

    result = kubefix("rewrite", "a", *OPTIONS, "--unsafe", cwd=tmp_path)

    assert (result.code, len(read_tree(tmp_path))) == (1, 2)


def test_a_protection_in_the_controller_s_settings_blocks_every_route():
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ingress-nginx-controller"}}

    routes, (left,) = convert(gateway(), ingress(), config | {"data": {"global-auth-url": "http://a"}})

    assert (routes, "global-auth-url" in left) == ([], True)


def test_a_canary_that_cannot_convert_holds_its_main_ingress_back():
    routes, left = convert(gateway(), ingress(), ingress("next", canary="true", canary_by_cookie="a"))

    assert (routes, len(left)) == ([], 2)


OWN = {"name": "http", "protocol": "HTTP", "port": 80}


@pytest.mark.parametrize(
    ("gateways", "options", "parent"),
    [
        ([], [], None),
        ([gateway("a"), gateway("b")], [], None),
        ([gateway("a"), gateway("b")], ["--gateway=default/b"], {"name": "b", "namespace": "default"}),
        (
            [gateway("a", [HTTP | {"hostname": "*.example"}]), gateway("b", [HTTP | {"hostname": "b"}])],
            [],
            {"name": "a"},
        ),
        ([gateway("a", [OWN], namespace="x"), gateway("b", namespace="edge")], [], {"name": "b", "namespace": "edge"}),
        ([], ["--gateway=edge/a"], {"name": "a", "namespace": "edge"}),
    ],
)
def test_the_gateway_is_the_one_that_fits_or_is_named(gateways, options, parent):
    routes, left = convert(*gateways, ingress(), options=options)

    assert [each["spec"]["parentRefs"] for each in routes] == ([[parent]] if parent else [])
    assert ["--gateway" in each for each in left] == ([] if parent else [True])


def test_the_yaml_for_what_a_gateway_lacks_ends_the_findings():
    secure = ingress(namespace="shop", spec={"tls": [{"hosts": ["a.example"], "secretName": "a-tls"}]})

    routes, left = convert(gateway(namespace="edge"), secure)
    listener, grant = (yaml.safe_load(each[each.index("{") :]) for each in left)

    assert listener["tls"] == {"certificateRefs": [{"name": "a-tls", "namespace": "shop"}]}
    assert convert(gateway(listeners=[HTTP, listener], namespace="edge"), grant, secure) == (routes, [])
    assert convert(gateway(namespace="edge"), secure, *routes) == ([], left)


def test_a_listener_without_the_certificate_is_reported():
    https = {"name": "https", "protocol": "HTTPS", "port": 443, "tls": {"certificateRefs": [{"name": "other"}]}}

    _, (left,) = convert(gateway(listeners=[HTTP, https]), ingress(spec={"tls": [{"secretName": "a-tls"}]}))

    assert left.endswith("tls.certificateRefs: {name: a-tls}")


def test_an_ingress_of_a_second_class_needs_its_gateway_named():
    routes, (left,) = convert(
        gateway(), ingress(), ingress("b", host="b.example", spec={"ingressClassName": "nginx-internal"})
    )

    assert (len(routes), "nginx-internal" in left) == (1, True)


@pytest.mark.parametrize(
    ("name", "controller", "count"), [("nginx", "nginx.org/ingress-controller", 0), ("edge", "k8s.io/ingress-nginx", 1)]
)
def test_an_ingress_class_in_the_files_settles_the_controller(name, controller, count):
    own = {"apiVersion": "networking.k8s.io/v1", "kind": "IngressClass", "metadata": {"name": name}}

    routes, _ = convert(gateway(), own | {"spec": {"controller": controller}}, ingress(spec={"ingressClassName": name}))

    assert len(routes) == count


def test_values_beside_an_ingress_are_reported_too():
    values = {"ingress": {"annotations": {PREFIX + "auth-url": "a"}}}
    release = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "spec": {"values": values}}

    routes, (left,) = convert(gateway(), ingress(), release)

    assert (len(routes), "block a route: auth-url" in left) == (1, True)


@pytest.mark.parametrize(
    ("head", "code"),
    [
        ("# kubefix: ignore=ingress-nginx\n", 0),
        ("# kubefix: ignore\n---\n", 0),
        ("# Code generated. DO NOT EDIT.\n", 1),
    ],
)
def test_an_excused_or_generated_ingress_gets_no_route(head, code, tmp_path):
    write_tree(tmp_path, {"a.yaml": head + yaml.safe_dump(ingress()), "b.yaml": yaml.safe_dump(gateway())})

    result = kubefix("rewrite", *OPTIONS, "--unsafe", cwd=tmp_path)

    assert (result.code, len(read_tree(tmp_path))) == (code, 2)


def test_json_on_standard_input_stays_json():
    text = json.dumps(ingress()) + "\n"

    result = kubefix("rewrite", "-", *OPTIONS, "--unsafe", "--gateway=a/b", stdin=text)

    assert json.loads(result.out.removeprefix(text))["kind"] == "HTTPRoute"


def test_a_named_port_needs_its_service():
    assert "Service/web" in convert(gateway(), ingress(port="http"))[1][0]


def test_a_long_ingress_is_cut_into_routes_that_the_api_takes():
    paths = [ingress(path=f"/{n}")["spec"]["rules"][0]["http"]["paths"][0] for n in range(20)]

    routes, _ = convert(gateway(), ingress(spec={"rules": [{"host": "a.example", "http": {"paths": paths}}]}))

    assert [(each["metadata"]["name"], len(each["spec"]["rules"])) for each in routes] == [("web", 16), ("web-2", 4)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--unsafe"], "--target gateway-api=VERSION"),
        (["--unsafe", "--target=gateway-api=1.4"], "CORS, which came with Gateway API 1.5"),
        (["--target=gateway-api=1.5"], "HTTPRoute/web"),
    ],
)
def test_a_route_needs_the_api_and_unsafe(options, words):
    text = yaml.safe_dump_all([gateway(), ingress(enable_cors="true")])

    result = kubefix("rewrite", "-", "--select=ingress-nginx", *options, stdin=text)

    assert (result.code, result.out, words in result.err) == (1, text, True)


def test_without_the_flag_one_note_gives_the_count():
    text = yaml.safe_dump_all([ingress(), ingress("b"), ingress("c", spec={"ingressClassName": "traefik"})])

    result = kubefix("rewrite", "-", "--format=json", stdin=text)

    (note,) = result.findings
    assert (result.code, note["message"][:11]) == (0, "2 Ingresses")
    assert "--select default,ingress-nginx" in note["next_step"]


def test_a_gateway_must_have_a_namespace():
    assert kubefix("rewrite", "-", "--gateway=public").code == 2


def test_an_old_ingress_converts_and_gets_its_route_in_one_run(tmp_path):
    old = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata:\n  name: web\n"
    old += "  annotations: {kubernetes.io/ingress.class: nginx}\n"
    files = {
        "kustomization.yaml": "bases:\n- a.json\nresources:\n- web.yaml\n",
        "a.json": json.dumps(gateway()),
        "web.yaml": old + "spec:\n  backend: {serviceName: web, servicePort: 80}\n",
    }
    write_tree(tmp_path, {name: text.replace("\n", "\r\n").encode() for name, text in files.items()})

    result = kubefix("rewrite", *OPTIONS, "--select=default", "--target=kustomize=5.7", "--unsafe", cwd=tmp_path)

    built = objects(run(tool("kustomize"), "build", tmp_path))
    assert (result.code, [each["apiVersion"][-2:] for each in built]) == (0, ["v1"] * 3)
    assert all(b"\n" not in data.replace(b"\r\n", b"") for data in read_tree(tmp_path).values())


def test_a_route_names_the_service_and_the_gateway_as_each_overlay_renames_them(tmp_path):
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": {"ports": [{"port": 80}]}}
    files = {
        "base/all.yaml": yaml.safe_dump_all([gateway(), ingress(), service]),
        "base/kustomization.yaml": "resources: [all.yaml]\n",
    }
    files |= {f"{name}/kustomization.yaml": f"namePrefix: {name}-\nresources: [../base]\n" for name in "ab"}

    assert kubefix("rewrite", *OPTIONS, "--unsafe", cwd=write_tree(tmp_path, files)).code == 0

    for name in "ab":
        spec = objects(run(tool("kustomize"), "build", tmp_path / name))[1]["spec"]
        assert (spec["parentRefs"], spec["rules"][0]["backendRefs"][0]["name"]) == (
            [{"name": f"{name}-public"}],
            f"{name}-web",
        )


@pytest.mark.parametrize(
    "overlay",
    [
        "patches: [{target: {name: web}, patch: '- {op: replace, path: /spec/rules/0/host, value: b.example}'}]",
        f"commonAnnotations: {{{PREFIX}auth-type: basic}}",
        "patches: [{target: {kind: Ingress}, patch: '{$patch: delete, kind: Ingress, metadata: {name: web}}'}]",
        "replacements: [{source: {kind: Gateway},"
        " targets: [{select: {kind: Ingress}, fieldPaths: [spec.rules.0.host]}]}]",
    ],
)
def test_an_overlay_that_protects_or_drops_an_ingress_gets_no_route_from_its_base(overlay, tmp_path):
    files = {
        "base/all.yaml": yaml.safe_dump_all([gateway(), ingress()]),
        "base/kustomization.yaml": "resources: [all.yaml]\n",
    }
    files |= {
        "a/kustomization.yaml": "resources: [../base]\n",
        "b/kustomization.yaml": f"resources: [../base]\n{overlay}\n",
    }

    kubefix("rewrite", *OPTIONS, "--unsafe", cwd=write_tree(tmp_path, files))

    assert ["HTTPRoute" in run(tool("kustomize"), "build", tmp_path / name) for name in "ab"] == [True, False]


@pytest.mark.parametrize("spec", [None, [], {"rules": [None, {"http": {"paths": [1]}}]}, {"rules": {}, "tls": [3]}])
def test_a_broken_ingress_is_a_finding(spec):
    assert len(convert(gateway(), ingress(app_root=5) | {"spec": spec})[1]) == 1
