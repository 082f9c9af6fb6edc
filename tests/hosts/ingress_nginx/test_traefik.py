"""Requests through the routes of a golden case get what ingress-nginx gives, or what the finding names."""

from collections import Counter

import pytest
import yaml

from tests.hosts.ingress_nginx.gateway import traefik
from tests.hosts.ingress_nginx.test_routes import PREFIX, convert
from tests.support.golden import cases

pytestmark = pytest.mark.server


def manifests(name):
    (case,) = cases(f"ingress-nginx/{name}")
    return [each for data in case.after.values() for each in yaml.safe_load_all(data)]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with traefik(tmp_path_factory.mktemp("traefik"), manifests("site"), "https://shop.example.com/cart") as ask:
        yield ask


@pytest.mark.parametrize(
    ("url", "reached"),
    [
        ("https://shop.example.com/cart", "shop:3000 /cart"),
        ("https://shop.example.com/img/a.png", "images:8080 /img/a.png"),
        ("https://shop.example.com/imgx", "shop:3000 /imgx"),  # the finding names this difference
        ("https://shop.example.com/health/readiness-check", "health:80 /health/readiness-check"),
        ("https://shop.example.com/health/readiness-check/x", "shop:3000 /health/readiness-check/x"),
        ("http://shop.example.com/blog/1", "blog:80 /blog/1"),
        ("https://shop.example.com/blog/1", "blog:80 /blog/1"),
        ("http://api.example.com/v1", "api:80 /"),
        ("http://api.example.com/v1/a/b", "api:80 /a/b"),
        ("http://api.example.com/old", "legacy:80 /compat/"),
        ("http://api.example.com/old/a", "legacy:80 /compat/a"),
        ("http://api.example.com/DOCSx", "docs:80 /DOCSx"),
        ("http://api.example.com/v1/docs/a", "api:80 /docs/a"),  # the longer text wins
        ("http://api.example.com/v1/documentation/a", "docs:80 /v1/documentation/a"),
        ("http://api.example.com/status/a", "status:80 /healthz"),
        ("http://items.example.com/Items/12/a", "item:80 /Items/12/a"),
        ("http://items.example.com/items/a", "list:80 /items/a"),
    ],
)
def test_a_request_reaches_its_backend(ask, url, reached):
    assert ask(url)[1]["reached"] == reached


@pytest.mark.parametrize(
    ("url", "answer"),
    [
        ("http://shop.example.com/cart", (301, "https://shop.example.com/cart")),
        ("https://shop.example.com/", (302, "https://shop.example.com/home")),
        ("http://old.example.com/a", (301, "https://shop.example.com/home")),
        ("http://example.org/sale/a", (302, "https://shop.example.com/sale")),
        ("http://www.example.org/a", (301, "http://example.org/a")),
        ("http://api.example.com/v1x", (404, None)),
    ],
)
def test_a_request_is_answered_by_the_gateway(ask, url, answer):
    assert ask(url) == answer


def test_request_headers_are_set(ask):
    headers = ask("http://api.example.com/v1/a")[1]["headers"]

    assert (headers["Host"], headers["X-Forwarded-Prefix"]) == ("api.internal", "/v1")


def test_a_canary_gets_its_share_and_its_header(tmp_path):
    url = "http://app.example.com/"
    given = [each for each in manifests("canaries") if each["kind"] != "HTTPRoute"]
    canary = next(each for each in given if each["metadata"]["name"] == "app-next")
    canary["metadata"]["annotations"][PREFIX + "canary-weight"] = "20"
    with traefik(tmp_path, given + convert(*given)[0], url) as ask:
        shares = [Counter(ask(url, X_Next=value)[1]["reached"] for _ in range(10)) for value in ("", "always", "never")]

    assert shares == [{"app:80 /": 8, "app-next:80 /": 2}, {"app-next:80 /": 10}, {"app:80 /": 10}]


def test_a_backend_is_reached_over_tls_and_verified(tmp_path):
    url = "http://vault.example.com/a"
    with traefik(tmp_path, manifests("backend-tls"), url) as ask:
        assert ask(url)[1]["reached"] == "vault:80 /a"
