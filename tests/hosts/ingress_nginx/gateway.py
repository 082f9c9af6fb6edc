"""A real Traefik that serves Gateway API objects from a stand-in for the API server, all on loopback."""

import base64
import http.client
import json
import re
import socket
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin, urlsplit

from tests.support.apiserver import free_port
from tests.support.tools import tool

GROUP = "gateway.networking.k8s.io"


class Quiet(BaseHTTPRequestHandler):
    def reply(self, status, data):
        body = json.dumps(data).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serve(stack, handler, context=None):
    server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
    if context:
        server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    stack.callback(server.shutdown)
    return server.server_port


def backend(name):
    class Echo(Quiet):
        def do_GET(self):
            self.reply(200, {"reached": f"{name} {self.path}", "headers": dict(self.headers)})

    return Echo


def api_server(objects, stopped):
    class Lists(Quiet):
        def do_GET(self):
            if "sendInitialEvents" in self.path:  # so that the client lists instead
                return self.reply(400, {})
            if "watch=true" in self.path:
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                return stopped.wait()
            plural = urlsplit(self.path).path.rpartition("/")[2]
            items = [each for each in objects if re.fullmatch(each["kind"].lower().rstrip("y") + "(s|i?es|ys)", plural)]
            return self.reply(200, {"metadata": {"resourceVersion": "1"}, "items": items})

        def do_PUT(self):
            self.reply(200, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    return Lists


def with_defaults(data, key=""):
    """What the CRDs would fill in."""
    if isinstance(data, list):
        return [with_defaults(item, key) for item in data]
    defaults = {
        "metadata": {"namespace": "default"},
        "parentRefs": {"group": GROUP, "kind": "Gateway"},
        "backendRefs": {"group": "", "kind": "Service", "weight": 1},
        "certificateRefs": {"group": "", "kind": "Secret"},
        "listeners": {"allowedRoutes": {"namespaces": {"from": "Same"}}},
        "rules": {"matches": [{"path": {"type": "PathPrefix", "value": "/"}}]},
        "tls": {"mode": "Terminate"},
    }
    if not isinstance(data, dict):
        return data
    return defaults.get(key, {}) | {name: with_defaults(value, name) for name, value in data.items()}


def stand_ins(stack, folder, objects):
    """The class, the certificates and the Services that the objects name."""
    controller = {"controllerName": "traefik.io/gateway-controller"}
    yield {"kind": "GatewayClass", "metadata": {"name": "traefik", "namespace": ""}, "spec": controller}
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "tls.key", "-out", "tls.crt"]
    key += ["-addext", "subjectAltName=DNS:vault.internal"]
    subprocess.run(
        [tool("openssl"), "req", "-x509", *key, "-subj", "/CN=a"], cwd=folder, check=True, capture_output=True
    )
    pair = {name: base64.b64encode((folder / name).read_bytes()).decode() for name in ("tls.crt", "tls.key")}
    for listener in (listener for each in objects for listener in each["spec"].get("listeners", ())):
        for reference in listener.get("tls", {}).get("certificateRefs", ()):
            yield {"kind": "Secret", "metadata": {"name": reference["name"]}, "data": pair}
    context, secured = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), set()
    context.load_cert_chain(folder / "tls.crt", folder / "tls.key")
    for policy in (each["spec"] for each in objects if each["kind"] == "BackendTLSPolicy"):
        secured.update(each["name"] for each in policy["targetRefs"])
        for reference in policy["validation"]["caCertificateRefs"]:
            yield {"kind": "Secret", "metadata": {"name": reference["name"]}, "data": {"ca.crt": pair["tls.crt"]}}
    rules = [rule for each in objects for rule in each["spec"].get("rules", ())]
    for name, port in {(each["name"], each["port"]) for rule in rules for each in rule.get("backendRefs", ())}:
        metadata = {"name": name, "labels": {"kubernetes.io/service-name": name}}
        yield {
            "kind": "Service",
            "metadata": metadata,
            "spec": {"ports": [{"name": "a", "port": port, "protocol": "TCP"}]},
        }
        yield {
            "kind": "EndpointSlice",
            "metadata": metadata,
            "addressType": "IPv4",
            "ports": [{"name": "a", "port": serve(stack, backend(f"{name}:{port}"), name in secured and context)}],
            "endpoints": [{"addresses": ["127.0.0.1"], "conditions": {"ready": True}}],
        }


@contextmanager
def traefik(folder, manifests, ready_at):
    """Yields a function that sends a request, once the URL `ready_at` has a route."""
    objects = [each for each in manifests if each["apiVersion"].startswith(GROUP)]
    ports, stopped = {"http": free_port(), "https": free_port()}, threading.Event()
    for listener in (listener for each in objects for listener in each["spec"].get("listeners", ())):
        listener["port"] = ports[listener["protocol"].lower()]

    def ask(url, **headers):
        """The status, and the backend's report or where a redirect leads."""
        parts = urlsplit(url)
        connection = http.client.HTTPConnection(parts.hostname, timeout=10)
        connection.sock = socket.create_connection(("127.0.0.1", ports[parts.scheme]), timeout=10)
        if parts.scheme == "https":
            context = ssl.create_default_context(cafile=folder / "tls.crt")
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            connection.sock = context.wrap_socket(connection.sock, server_hostname=parts.hostname)
        with connection.sock:
            connection.request("GET", parts.path, headers={name.replace("_", "-"): v for name, v in headers.items()})
            reply = connection.getresponse()
            location = reply.getheader("Location")
            return reply.status, json.load(reply) if reply.status == 200 else location and urljoin(url, location)

    with ExitStack() as stack:
        everything = with_defaults([*objects, *stand_ins(stack, folder, objects)])
        port = serve(stack, api_server(everything, stopped))
        stack.callback(stopped.set)
        command = [tool("traefik", "traefik3"), "--global.checkNewVersion=false"]
        command += [f"--providers.kubernetesGateway.endpoint=http://127.0.0.1:{port}"]
        command += [f"--entryPoints.{name}.address=127.0.0.1:{number}" for name, number in ports.items()]
        process = stack.enter_context(subprocess.Popen(command, cwd=folder, env={}))
        stack.callback(process.kill)
        for _ in range(600):
            with suppress(OSError):
                if ask(ready_at)[0] != 404:
                    break
            time.sleep(0.1)
        time.sleep(0.3)  # the ports take their routes one by one
        yield ask
