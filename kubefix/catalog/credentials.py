"""The credentials of a kubeconfig's user, chosen as kubectl chooses them."""

import json
import os
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from kubefix.catalog.kubeconfig import Chosen, contents, embedded
from kubefix.catalog.oidc import id_token
from kubefix.catalog.transport import json_object
from kubefix.errors import UsageError

_PLUGINS = {"gcp": "gke-gcloud-auth-plugin", "azure": "kubelogin"}
_CLUSTER_INFO = ("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression")


class Credentials(NamedTuple):
    authorization: str | None = None
    pair: bytes | None = None  # a certificate and its key, as PEM


def credentials_for(chosen: Chosen, seconds: float) -> Credentials:
    user = chosen.user
    certificate = embedded(user, "client-certificate")
    pair = certificate and b"%s\n%s" % (certificate, embedded(user, "client-key") or b"")
    if "tokenFile" in user and ("token" not in user or os.access(user["tokenFile"], os.R_OK)):
        return Credentials(_bearer(contents(user["tokenFile"]).decode(errors="replace")), pair)
    if "token" in user:
        return Credentials(_bearer(user["token"]), pair)
    if "username" in user:
        login = f"{user['username']}:{user.get('password', '')}"
        return Credentials(f"Basic {b64encode(login.encode()).decode()}", pair)
    if isinstance(provider := user.get("auth-provider"), dict):
        if (name := str(provider.get("name"))) != "oidc":
            raise UsageError(f"kubectl has no auth provider {name} now. Use {_PLUGINS.get(name, 'an exec plugin')}.")
        return Credentials(_bearer(id_token(chosen, seconds)), pair)
    if isinstance(user.get("exec"), dict) and not pair:
        return _from_plugin(user["exec"], chosen.cluster, seconds)
    return Credentials(None, pair)


def impersonation(user: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The headers for `as` and the fields that go with it."""
    extra = user.get("as-user-extra")
    fields = {"User": user.get("as"), "Uid": user.get("as-uid"), "Group": user.get("as-groups")}
    fields |= {f"Extra-{quote(key, safe='')}": extra[key] for key in extra} if isinstance(extra, dict) else {}
    for name, values in fields.items():
        for value in filter(None, values if isinstance(values, list) else [values]):
            yield f"Impersonate-{name}", str(value)


def _bearer(token: object) -> str:
    return f"Bearer {str(token).strip()}"


def _from_plugin(plugin: dict[str, Any], cluster: dict[str, Any], seconds: float) -> Credentials:
    is_interactive = plugin.get("interactiveMode") != "Never" and bool(sys.stdin and sys.stdin.isatty())
    spec: dict[str, Any] = {"interactive": is_interactive}
    if plugin.get("provideClusterInfo"):
        spec["cluster"] = _cluster_info(cluster)
    request = {"apiVersion": plugin.get("apiVersion"), "kind": "ExecCredential", "spec": spec}
    status = (json_object(_run(plugin, request, seconds)) or {}).get("status")
    status = status if isinstance(status, dict) else {}
    token, certificate = status.get("token"), status.get("clientCertificateData")
    if not token and not certificate:
        raise UsageError(f"{plugin.get('command')} gave no token and no certificate.")
    pair = f"{certificate}\n{status.get('clientKeyData')}".encode() if certificate else None
    return Credentials(_bearer(token) if token else None, pair)


def _cluster_info(cluster: dict[str, Any]) -> dict[str, Any]:
    info = {key: cluster[key] for key in _CLUSTER_INFO if key in cluster}
    if authority := embedded(cluster, "certificate-authority"):
        info["certificate-authority-data"] = b64encode(authority).decode()
    info["config"] = _by_name(cluster.get("extensions"), "extension").get("client.authentication.k8s.io/exec")
    return info


def _by_name(items: object, field: str) -> dict[str, Any]:
    listed = items if isinstance(items, list) else []
    return {str(item.get("name")): item.get(field, "") for item in listed if isinstance(item, dict)}


def _run(plugin: dict[str, Any], request: dict[str, Any], seconds: float) -> bytes:
    """The plugin's output. With a person to see its prompts, it may take as long as they do."""
    name, arguments = str(plugin.get("command")), plugin.get("args")
    variables = {key: str(value) for key, value in _by_name(plugin.get("env"), "value").items()}
    is_watched = sys.stderr.isatty()
    try:
        process = subprocess.Popen(
            [name, *map(str, arguments if isinstance(arguments, list) else ())],
            stdin=None if request["spec"]["interactive"] else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=None if is_watched else subprocess.PIPE,
            env=os.environ | variables | {"KUBERNETES_EXEC_INFO": json.dumps(request)},
        )
        # A slow one is left to finish: killed between spending a refresh token and saving the next, it would log out.
        output, errors = process.communicate(timeout=None if is_watched else seconds)
    except OSError as error:
        hint = " ".join(str(plugin.get("installHint") or "").split())
        raise UsageError(f"cannot run {name}: {str(error.strerror).lower()}. {hint}".strip()) from None
    except subprocess.TimeoutExpired:
        raise UsageError(f"{name} gave no credentials within {seconds:.0f} seconds.") from None
    if process.returncode:
        words = " ".join((errors or b"").decode(errors="replace").split())
        raise UsageError(f"{name} failed with exit code {process.returncode}. {words}".strip())
    return output
