"""Chooses a context as kubectl does.

The Python client's loader is not used. It merges files in another way, calls an OIDC issuer without TLS checks,
and rewrites the whole kubeconfig or else drops the refresh token that it gets.
"""

import os
from base64 import b64decode
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kubefix.errors import UsageError, did_you_mean
from kubefix.syntax.document import ParseError
from kubefix.syntax.encoding import decode
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import plain

_PATH_FIELDS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")
SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
Files = list[tuple[Path, dict[str, Any]]]


@dataclass(frozen=True)
class Chosen:
    context: str
    cluster: dict[str, Any]  # its paths are absolute, as are the user's
    user: dict[str, Any]
    user_name: str
    user_file: Path  # where kubectl keeps the user's tokens
    namespace: str = "default"

    def reread(self) -> "Chosen":
        """With the tokens that were saved meanwhile."""
        users = _named([(self.user_file, _read(self.user_file))], "user") if "auth-provider" in self.user else {}
        return replace(self, user=users.get(self.user_name, self.user))


def choose_context(kubeconfig: Path | None, context: str | None) -> Chosen:
    listed = os.environ.get("KUBECONFIG") or "~/.kube/config"
    paths = [kubeconfig] if kubeconfig else [Path(name).expanduser() for name in listed.split(os.pathsep) if name]
    files = [(path, _read(path)) for path in paths if kubeconfig or path.exists()]
    name = context or next((str(data["current-context"]) for _, data in files if data.get("current-context")), None)
    if name is None and not kubeconfig and (pod := _in_cluster()):
        return pod
    if not files:
        raise UsageError(f"No kubeconfig is at {listed}. Pass --kubeconfig, or set KUBECONFIG.")
    if name is None:
        raise UsageError("The kubeconfig has no current context. Pass --context.")
    contexts = _named(files, "context")
    if name not in contexts:
        raise UsageError(f"The kubeconfig has no context {name!r}.{did_you_mean(name, contexts)}")
    cluster, user = (_named(files, part).get(str(contexts[name].get(part)), {}) for part in ("cluster", "user"))
    if not isinstance(server := cluster.get("server"), str) or not server:
        raise UsageError(f"The kubeconfig names no server for context {name}.")
    cluster["server"] = server if "://" in server else f"https://{server}"
    user_name = str(contexts[name].get("user"))
    user_file = next((path for path, data in files if user_name in _named([(path, data)], "user")), files[0][0])
    return Chosen(name, cluster, user, user_name, user_file, str(contexts[name].get("namespace") or "default"))


def _in_cluster() -> Chosen | None:
    """The service account of the pod that this runs in."""
    host, port = (os.environ.get(f"KUBERNETES_SERVICE_{part}") for part in ("HOST", "PORT"))
    token, namespace = SERVICE_ACCOUNT / "token", SERVICE_ACCOUNT / "namespace"
    if not (host and port and os.path.isfile(token)):  # noqa: PTH113 - Path raises where it may not look
        return None
    server = f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"
    cluster = {"server": server, "certificate-authority": str(SERVICE_ACCOUNT / "ca.crt")}
    own = os.environ.get("POD_NAMESPACE") or (namespace.is_file() and namespace.read_text().strip())
    return Chosen("in-cluster", cluster, {"tokenFile": str(token)}, "", token, own or "default")


def _read(path: Path) -> dict[str, Any]:
    try:
        text = decode(path.read_bytes())
        data: Any = next((plain(document.root) for document in read_yaml(text) if not document.is_empty), {})
    except OSError as error:
        raise UsageError(f"{path}: {str(error.strerror).lower()}.") from None
    except ParseError as error:
        raise UsageError(f"{path}:{text.count(chr(10), 0, error.position) + 1}: {error}.") from None
    if not isinstance(data, dict):
        raise UsageError(f"{path}: not a kubeconfig.")
    return data


def _named(files: Files, part: str) -> dict[str, dict[str, Any]]:
    """The clusters, users or contexts by name. The first file that has a name decides."""
    found: dict[str, dict[str, Any]] = {}
    for path, data in files:
        items = data.get(f"{part}s")
        if not isinstance(items, list):
            continue
        for item in items:
            if isinstance(item, dict) and isinstance(item.get(part), dict):
                found.setdefault(str(item.get("name")), _anchored(item[part], path.absolute().parent))
    return found


def _anchored(fields: dict[str, Any], folder: Path) -> dict[str, Any]:
    fields = {key: value for key, value in fields.items() if value not in (None, "")}
    fields |= {key: str(folder / str(fields[key])) for key in _PATH_FIELDS if key in fields}
    plugin = fields.get("exec")
    if isinstance(plugin, dict) and os.sep in str(plugin.get("command")):
        fields["exec"] = {**plugin, "command": str(folder / str(plugin["command"]))}
    return fields


def embedded(fields: dict[str, Any], name: str) -> bytes | None:
    """The bytes of a field such as client-key, which is given as `-data` or as a file."""
    if fields.get(f"{name}-data"):
        try:
            return b64decode("".join(str(fields[f"{name}-data"]).split()), validate=True)
        except ValueError:
            raise UsageError(f"{name}-data is not base64.") from None
    return contents(fields[name]) if fields.get(name) else None


def contents(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {str(error.strerror).lower()}.") from None
