"""Failures and transports that need no real API server. Every server here is this test's own, on loopback."""

import json
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest

from kubefix.catalog import discovery
from tests.catalog.support import manifest
from tests.support.run import kubefix
from tests.support.tools import tool

PAGES = {
    "/version": {"major": "1", "minor": "29+", "gitVersion": "v1.29.4-eks-036c24b"},
    "/api": {"versions": ["v1"]},
    "/api/v1": {"resources": [{"name": "pods", "kind": "Pod"}]},
    "/apis": {"groups": []},
}


@contextmanager
def serving(pages, tls=None):
    """Yields the port, and the paths that were asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(pages.get(urlsplit(self.path).path, "<html>")).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port, asked
        server.shutdown()


def kubeconfig(folder, cluster, user=None):
    config = {
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": user or {}}],
    }
    (folder / "config").write_text(json.dumps(config))
    return folder / "config"


def failure(path):
    result = kubefix("snapshot", "--kubeconfig", path)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    return result.err


def test_no_cluster_is_asked_without_an_option(tmp_path, monkeypatch):
    with serving(PAGES) as (port, asked):
        monkeypatch.setenv("KUBECONFIG", str(kubeconfig(tmp_path, {"server": f"http://127.0.0.1:{port}"})))
        kubefix("check", "-", stdin=manifest("shop.test/v1", "Basket"))
        kubefix("explain", 'no matches for kind "Basket" in group "shop.test"')
        assert asked == []
        assert "Target: Kubernetes 1.29," in kubefix("check", "-", "--cluster").out


def test_a_client_certificate_and_a_custom_ca(tmp_path):
    key = ["-newkey", "rsa:2048", "-nodes", "-keyout", "key", "-out", "crt"]
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([tool("openssl"), "req", "-x509", *key, *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "crt", tmp_path / "key")
    tls.load_verify_locations(tmp_path / "crt")
    tls.verify_mode = ssl.CERT_REQUIRED
    with serving(PAGES, tls) as (port, _):
        cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "crt"}
        assert "cannot be reached" in failure(kubeconfig(tmp_path, cluster))
        path = kubeconfig(tmp_path, cluster, {"client-certificate": "crt", "client-key": "key"})
        assert kubefix("snapshot", "--kubeconfig", path).code == 0


def test_proxy_url_is_used(tmp_path):
    with serving({}) as (port, direct), serving(PAGES) as (proxy, asked):
        path = kubeconfig(tmp_path, {"server": f"http://127.0.0.1:{port}", "proxy-url": f"http://127.0.0.1:{proxy}"})
        assert kubefix("snapshot", "--kubeconfig", path).code == 0
    assert (direct, asked[0]) == ([], f"http://127.0.0.1:{port}/version")


def test_a_closed_port(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        path = kubeconfig(tmp_path, {"server": f"https://127.0.0.1:{reserved.getsockname()[1]}"})
        assert "(context test) cannot be reached: connection refused." in failure(path)


def test_a_server_that_never_answers(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "PATIENCE", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        error = failure(kubeconfig(tmp_path, {"server": f"https://127.0.0.1:{silent.getsockname()[1]}"}))
    assert "within" in error or "timed out" in error


@pytest.mark.parametrize("pages", [{}, {**PAGES, "/apis": {"groups": [7]}}, {**PAGES, "/api": {}}])
def test_a_server_that_is_no_cluster(tmp_path, pages):
    with serving(pages) as (port, _):
        assert "Kubernetes" in failure(kubeconfig(tmp_path, {"server": f"http://127.0.0.1:{port}"}))


def test_a_failing_plugin_is_quoted_and_nothing_is_asked(tmp_path):
    arguments = ["-c", "raise SystemExit('SSO session\\nhas expired')"]
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable, "args": arguments}
    with serving(PAGES) as (port, asked):
        error = failure(kubeconfig(tmp_path, {"server": f"http://127.0.0.1:{port}"}, {"exec": plugin}))
    assert "SSO session has expired" in error
    assert asked == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "no such file"),
        ("", "no current context"),
        ("- a\n", "not a kubeconfig"),
        ("a: [\n", "config:"),
        ("current-context: a\ncontexts: [{name: a, context: {cluster: b}}]\n", "names no server"),
    ],
)
def test_a_faulty_kubeconfig(tmp_path, content, words):
    if content is not None:
        (tmp_path / "config").write_text(content)
    assert words in failure(tmp_path / "config")
