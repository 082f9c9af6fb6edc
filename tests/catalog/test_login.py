"""Logins and TLS checks beside kubectl's, against an issuer and a cluster of the test's own on loopback."""

import json
import ssl
import subprocess
import sys
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from kubefix.catalog import discovery
from tests.catalog.test_connection import PAGES, failure, kubeconfig
from tests.support.run import kubefix
from tests.support.tools import tool

CONFIG = """\
# mine
current-context: test
contexts: [{{name: test, context: {{cluster: test, user: me}}}}]
clusters: [{{name: test, cluster: {{server: "{url}", certificate-authority: {crt}}}}}]
users:
- name: other
  user: {{token: keep}}
- name: me
  user:
    auth-provider:
      name: oidc
      config:
        client-id: cli
        idp-issuer-url: {url}
        idp-certificate-authority: {crt}
        id-token: {token}
        refresh-token: "refresh-0"  # from the portal
"""


def jwt(expiry):
    return f"e30.{urlsafe_b64encode(json.dumps({'exp': expiry}).encode()).decode().rstrip('=')}.c2ln"


FRESH, EXPIRED = jwt(2**32), jwt(1)


def certificate(folder, *names):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key", "-out", "crt"]
    extension = ["-addext", f"subjectAltName={','.join(names)}"] if names else []
    command = [tool("openssl"), "req", "-x509", *key, "-subj", "/CN=localhost", *extension]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "crt"


@contextmanager
def serving(crt):
    """A cluster, and an issuer that takes each refresh token once."""
    site = SimpleNamespace(crt=crt, spent=0, delay=0, id_token=FRESH, is_public=False, logins=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/.well-known"):
                return self.answer(200, {"token_endpoint": f"{site.url}/token"})
            site.logins.append(self.headers["Authorization"])
            return self.answer(200, PAGES.get(urlsplit(self.path).path))

        def do_POST(self):
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            if form["refresh_token"] != [f"refresh-{site.spent}"] or site.is_public != ("client_id" in form):
                return self.answer(400, {"error": "invalid_grant"})
            site.spent += 1
            time.sleep(site.delay)
            return self.answer(
                200, {"access_token": "a", "id_token": site.id_token, "refresh_token": f"refresh-{site.spent}"}
            )

        def answer(self, status, data):
            body = json.dumps(data).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(crt, crt.with_name("key"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        site.url = f"https://localhost:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        server.shutdown()


@pytest.fixture
def site(tmp_path_factory):
    with serving(certificate(tmp_path_factory.mktemp("tls"), "DNS:localhost", "DNS:api.test")) as site:
        yield site


@pytest.fixture
def config(site, tmp_path):
    (tmp_path / "config").write_text(CONFIG.format(url=site.url, crt=site.crt, token=EXPIRED))
    return tmp_path / "config"


def without(config, key):
    config.write_text("".join(line for line in config.read_text().splitlines(True) if f"  {key}:" not in line))


def kubectl_works(path):
    command = [tool("kubectl", "1.34"), f"--kubeconfig={path}", "get", "--raw", "/version"]
    return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).returncode == 0


def kubefix_works(path):
    return kubefix("snapshot", "--kubeconfig", path).code == 0


@pytest.mark.parametrize("is_public", [False, True])
def test_renewed_tokens_are_saved_and_nothing_else_changes(site, config, is_public):
    site.is_public = is_public
    before = config.read_text()
    config.chmod(0o640)
    (link := config.with_name("link")).symlink_to(config)

    assert kubefix_works(link)
    assert kubefix_works(link)

    assert config.read_text() == before.replace(EXPIRED, FRESH).replace("refresh-0", "refresh-1")
    assert (site.spent, set(site.logins)) == (1, {f"Bearer {FRESH}"})
    assert (config.stat().st_mode & 0o777, link.is_symlink()) == (0o640, True)
    assert sorted(config.parent.iterdir()) == [config, link]


def test_kubectl_and_kubefix_renew_in_turn(site, config):
    site.id_token = EXPIRED
    without(config, "id-token")

    assert [works(config) for works in (kubefix_works, kubectl_works) * 2] == [True] * 4
    assert site.spent >= 4


def test_tokens_go_to_the_file_that_has_the_user(site, config, monkeypatch):
    (first := config.with_name("first")).write_text("current-context: test\n")
    monkeypatch.setenv("KUBECONFIG", f"{first}:{config}")

    assert kubefix("snapshot").code == 0
    assert (first.read_text(), "refresh-1" in config.read_text()) == ("current-context: test\n", True)


def test_a_slow_answer_is_still_saved(site, config, monkeypatch):
    monkeypatch.setattr(discovery, "PATIENCE", 1)
    site.delay = 1.5

    kubefix_works(config)

    assert "refresh-1" in config.read_text()


def test_a_refresh_token_without_an_id_token_is_saved(site, config):
    site.id_token = None

    assert "gave no id-token" in failure(config)
    assert "refresh-1" in config.read_text()


def test_no_token_is_spent_that_could_not_be_saved(site, config):
    config.with_name("config.lock").touch()

    assert "another program is writing it" in failure(config)
    assert (site.spent, config.with_name("config.lock").exists()) == (0, True)


def test_the_issuer_is_verified_without_an_authority_of_its_own(site, config):
    without(config, "idp-certificate-authority")
    before = config.read_text()

    assert "issuer cannot be reached: its certificate is not trusted" in failure(config)
    assert not kubectl_works(config)
    assert (site.spent, config.read_text(), list(config.parent.iterdir())) == (0, before, [config])


@pytest.mark.parametrize(
    ("fields", "works"),
    [
        ({}, False),
        ({"certificate-authority": "CRT"}, True),
        ({"certificate-authority": "CRT", "tls-server-name": "api.test"}, True),
        ({"certificate-authority": "CRT", "tls-server-name": "other.test"}, False),
        ({"insecure-skip-tls-verify": True}, True),
        ({"insecure-skip-tls-verify": "false"}, False),
        ({"insecure-skip-tls-verify": True, "certificate-authority": "CRT"}, False),
        ({"certificate-authority-data": "bm8="}, False),
    ],
)
def test_the_tls_checks_are_those_of_kubectl(site, tmp_path, fields, works):
    cluster = {"server": site.url} | {key: str(site.crt) if value == "CRT" else value for key, value in fields.items()}
    path = kubeconfig(tmp_path, cluster, {"token": "a"})

    assert (kubefix_works(path), kubectl_works(path)) == (works, works)


def test_a_common_name_does_not_name_a_server(tmp_path):
    with serving(certificate(tmp_path)) as site:
        path = kubeconfig(tmp_path, {"server": site.url, "certificate-authority": "crt"}, {"token": "a"})

        assert "not trusted" in failure(path)
        assert not kubectl_works(path)


@pytest.mark.parametrize(("name", "plugin"), [("gcp", "gke-gcloud-auth-plugin"), ("azure", "kubelogin")])
def test_a_provider_that_kubectl_dropped_is_refused(site, tmp_path, name, plugin):
    cluster = {"server": site.url, "certificate-authority": str(site.crt)}
    path = kubeconfig(tmp_path, cluster, {"auth-provider": {"name": name, "config": {"access-token": "a"}}})

    assert f"Use {plugin}." in failure(path)
    assert (kubectl_works(path), site.logins) == (False, [])


def test_a_plugin_is_told_what_kubectl_tells_it(site, tmp_path):
    api = "client.authentication.k8s.io/v1"
    answer = json.dumps({"apiVersion": api, "kind": "ExecCredential", "status": {"token": "a"}})
    code = f"import os; print(os.environ['KUBERNETES_EXEC_INFO'], file=open(os.environ['LOG'], 'a')); print({answer!r})"
    plugin = {"apiVersion": api, "command": sys.executable, "args": ["-c", code], "provideClusterInfo": True}
    plugin |= {"interactiveMode": "IfAvailable", "env": [{"name": "LOG", "value": str(tmp_path / "log")}]}
    path = kubeconfig(tmp_path, {"server": site.url, "certificate-authority": str(site.crt)}, {"exec": plugin})

    assert (kubefix_works(path), kubectl_works(path)) == (True, True)

    ours, theirs = map(json.loads, filter(None, (tmp_path / "log").read_text().splitlines()))
    assert ours == theirs
    assert ours["spec"]["cluster"]["certificate-authority-data"] == b64encode(site.crt.read_bytes()).decode()
    assert set(site.logins) == {"Bearer a"}
