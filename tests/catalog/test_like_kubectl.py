"""Certificates, proxies, plugins, busy servers and pods, against servers of the test's own on loopback."""

import datetime
import json
import os
import pickle
import pty
import subprocess
import sys
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kubefix.catalog import discovery
from kubefix.catalog.discovery import connect
from tests.catalog.test_connection import PAGES, failure, kubeconfig
from tests.catalog.test_login import certificate, kubectl_works, kubefix_works, serving
from tests.support.run import kubefix

API = "client.authentication.k8s.io/v1"


@contextmanager
def scripted(answer):
    """`answer` gets each request, and gives its status, headers and data, or None for the usual page."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, data = answer(self) or (200, {}, PAGES.get(urlsplit(self.path).path))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(data).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def plugin(code):
    return {"exec": {"apiVersion": API, "command": sys.executable, "args": ["-c", code]}}


def test_a_certificate_without_key_identifiers(tmp_path):
    """Older EKS and GKE clusters have them, and Python refuses them by default since 3.13."""
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer, subject = (x509.Name.from_rfc4514_string(f"CN={name}") for name in ("kubernetes", "kube-apiserver"))
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    for file, name, own, extension in (
        ("ca", issuer, signer, x509.BasicConstraints(True, None)),
        ("crt", subject, key, x509.SubjectAlternativeName([x509.DNSName("localhost")])),
    ):
        builder = x509.CertificateBuilder(issuer, name, own.public_key(), len(file), now - day, now + day)
        signed = builder.add_extension(extension, critical=False).sign(signer, hashes.SHA256())
        (tmp_path / file).write_bytes(signed.public_bytes(serialization.Encoding.PEM))
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "key").write_bytes(key.private_bytes(*form))

    with serving(tmp_path / "crt") as site:
        path = kubeconfig(tmp_path, {"server": site.url, "certificate-authority": "ca"}, {"token": "a"})
        assert (kubefix_works(path), kubectl_works(path)) == (True, True)


def test_a_proxy_gets_its_user_and_password(tmp_path):
    login = f"Basic {b64encode(b'me:p@ss').decode()}"
    with (
        scripted(lambda _: (500, {}, {})) as server,
        scripted(lambda request: None if request.headers["Proxy-Authorization"] == login else (407, {}, {})) as proxy,
    ):
        path = kubeconfig(tmp_path, {"server": server, "proxy-url": proxy.replace("//", "//me:p%40ss@")})
        assert (kubefix_works(path), kubectl_works(path)) == (True, True)
        assert "407" in failure(kubeconfig(tmp_path, {"server": server, "proxy-url": proxy}))


def test_a_plugin_prompts_and_may_wait_while_the_output_goes_to_a_file(tmp_path):
    code = "import json, sys, time; print('Code?', file=sys.stderr); time.sleep(1.5)\n"
    code += "print(json.dumps({'status': {'token': input()}}))"
    impatient = "from kubefix.catalog import discovery; discovery.PATIENCE = 1; from kubefix.cli import main; main()"
    terminal, theirs = pty.openpty()
    with scripted(lambda request: None if request.headers["Authorization"] == "Bearer 42" else (401, {}, {})) as url:
        path = kubeconfig(tmp_path, {"server": url}, plugin(code))
        os.write(terminal, b"42\n")
        command = [sys.executable, "-c", impatient, "snapshot", "--kubeconfig", path]
        done = subprocess.run(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE)
    shown = os.read(terminal, 999)
    for descriptor in (terminal, theirs):
        os.close(descriptor)

    assert (done.returncode, b"Code?" in shown, b"kubefix_snapshot" in done.stdout) == (0, True, True)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_given_the_time_that_it_asks_for(tmp_path, monkeypatch, status):
    monkeypatch.setattr(discovery, "PATIENCE", 0.9)
    refusals = [(status, {"Retry-After": "1"}, {})]
    with scripted(lambda _: refusals and refusals.pop()) as url:
        assert (kubefix_works(kubeconfig(tmp_path, {"server": url})), refusals) == (True, [])


def test_a_server_that_stays_busy(tmp_path):
    with scripted(lambda _: (429, {"Retry-After": "0"}, {})) as url:
        assert "status 429" in failure(kubeconfig(tmp_path, {"server": url}))


def test_a_token_that_expires_during_a_run_is_renewed(tmp_path):
    (token := tmp_path / "token").write_text("first")

    def answer(request):
        is_valid = request.headers["Authorization"] == f"Bearer {token.read_text()}"
        token.write_text("second")
        return None if is_valid else (401, {}, {})

    with scripted(answer) as url:
        assert kubefix_works(kubeconfig(tmp_path, {"server": url}, {"tokenFile": "token"}))


def test_a_list_goes_on_after_its_snapshot_has_expired(tmp_path):
    pages = [(200, [1], "a"), (410, None, "b"), (200, [2], "")]
    asked = []

    def answer(request):
        asked.append(request.path)
        status, items, token = pages.pop(0)
        return status, {}, {"items": items, "metadata": {"continue": token}}

    with scripted(answer) as url:
        connection = pickle.loads(pickle.dumps(connect(kubeconfig(tmp_path, {"server": url}), None)))
        assert list(connection.items("/things", whole=1)) == [1, 2]
    assert asked == ["/things?limit=1", "/things?limit=1&continue=a", "/things?limit=1&continue=b"]


def test_impersonation(tmp_path):
    seen = []
    user = {"as": "me", "as-groups": ["a", "b"], "as-uid": "1", "as-user-extra": {"x.test/scope": ["c"]}}

    def answer(request):
        seen.append(sorted((key.lower(), value) for key, value in request.headers.items() if "Impersonate" in key))

    with scripted(answer) as url:
        path = kubeconfig(tmp_path, {"server": url}, user)
        assert (kubefix_works(path), kubectl_works(path)) == (True, True)
    assert (seen[0], len(seen[0])) == (seen[-1], 5)


def test_a_pod_uses_its_service_account_unless_there_is_a_kubeconfig(tmp_path, monkeypatch):
    with serving(certificate(tmp_path, "DNS:localhost")) as site:
        (tmp_path / "ca.crt").write_bytes(site.crt.read_bytes())
        (tmp_path / "token").write_text("pod\n")
        monkeypatch.setattr("kubefix.catalog.kubeconfig.SERVICE_ACCOUNT", tmp_path)
        monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
        monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "localhost")
        monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(urlsplit(site.url).port))

        assert (kubefix("snapshot").code, set(site.logins)) == (0, {"Bearer pod"})
        assert kubefix("snapshot", "--context=other").code == 2
        kubeconfig(tmp_path, {"server": site.url, "certificate-authority": "crt"}, {"token": "mine"})
        assert (kubefix("snapshot").code, site.logins[-1]) == (0, "Bearer mine")
