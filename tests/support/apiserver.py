"""Real API servers on loopback, each started when a test first asks for it."""

import http.client
import json
import secrets
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack

from tests.support.tools import tool


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class ApiServer:
    def __init__(self, folder, port, token):
        self.folder, self.port, self.token = folder, port, token
        self.url = f"https://127.0.0.1:{port}"
        self.certificate = folder / "server.crt"

    def request(self, method, path, body=None):
        """The status and the decoded reply."""
        context = ssl.create_default_context(cafile=self.certificate)
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=context, timeout=60)
        try:
            headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
            connection.request(method, path, body and json.dumps(body, default=str), headers)
            reply = connection.getresponse()
            text = reply.read().decode()
            return reply.status, json.loads(text) if text.startswith("{") else {"message": text}
        finally:
            connection.close()

    def path_of(self, api_version, kind, namespace="default"):
        """Where objects of a kind are created, or None if it is not served."""
        base = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        for resource in self.request("GET", base)[1].get("resources", ()):
            if resource["kind"] == kind and "/" not in resource["name"]:
                return base + f"/namespaces/{namespace}" * resource["namespaced"] + "/" + resource["name"]
        return None

    def create(self, manifest, dry_run=False):
        """Creates an object, with strict validation where the release has it."""
        namespace = manifest.get("metadata", {}).get("namespace", "default")
        path = self.path_of(manifest["apiVersion"], manifest["kind"], namespace)
        if path is None:
            return 404, {"message": f"no matches for kind {manifest['kind']} in version {manifest['apiVersion']}"}
        return self.request("POST", f"{path}?fieldValidation=Strict" + "&dryRun=All" * dry_run, manifest)

    def write_kubeconfig(self, path, token=None):
        cluster = {"server": self.url, "certificate-authority": str(self.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token or self.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path.write_text(json.dumps(config))
        return path


class ApiServers(ExitStack):
    """`servers["1.34"]` is that release. Leaving the `with` block stops them all."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self._started = {}
        self._etcd = None

    def __getitem__(self, release):
        if release not in self._started:
            self._started[release] = self.start(release)
        return self._started[release]

    def start(self, release, *flags):
        """A further server with storage of its own."""
        program = tool("kube-apiserver", release)
        self._etcd = self._etcd or self._start_etcd()
        server = ApiServer(self.folder, free_port(), secrets.token_hex())
        (self.folder / f"{server.port}.csv").write_text(f"{server.token},admin,admin,system:masters\n")
        process = server.process = self._run(
            f"{server.port}.log",
            program,
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={server.port}"),
            *(f"--etcd-servers={self._etcd}", f"--etcd-prefix=/{server.port}", "--endpoint-reconciler-type=none"),
            *("--tls-cert-file=server.crt", "--tls-private-key-file=server.key", "--cert-dir=."),
            *(f"--token-auth-file={server.port}.csv", "--authorization-mode=RBAC"),
            *("--service-account-key-file=server.key", "--service-account-signing-key-file=server.key"),
            *("--service-account-issuer=test", "--service-cluster-ip-range=10.96.0.0/16", "--allow-privileged"),
            # Without webhook admission, no stored object makes the server call out.
            "--disable-admission-plugins=ValidatingAdmissionWebhook,MutatingAdmissionWebhook,"
            "NamespaceLifecycle,ServiceAccount",
            *flags,
        )
        deadline = time.monotonic() + 180
        while process.poll() is None and time.monotonic() < deadline:
            try:
                if server.request("GET", "/readyz")[0] == 200:
                    return server
            except (OSError, http.client.HTTPException):
                pass
            time.sleep(0.25)
        raise RuntimeError((self.folder / f"{server.port}.log").read_text()[-3000:])

    def upgrade(self, server, release):
        """Stops a server, and starts another release on its storage."""
        server.process.kill()
        return self.start(release, f"--etcd-prefix=/{server.port}")

    def _start_etcd(self):
        key = ["-newkey", "rsa:2048", "-nodes", "-keyout", "server.key", "-out", "server.crt"]
        names = ["-subj", "/CN=kubefix-test", "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(
            [tool("openssl"), "req", "-x509", *key, *names], cwd=self.folder, check=True, capture_output=True
        )
        clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        urls = [f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}", f"--listen-peer-urls={peers}"]
        self._run("etcd.log", tool("etcd"), "--data-dir=etcd", "--unsafe-no-fsync", *urls)
        return clients

    def _run(self, log, *command):
        with (self.folder / log).open("wb") as output:
            process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        self.callback(process.wait)
        self.callback(process.kill)
        return process
