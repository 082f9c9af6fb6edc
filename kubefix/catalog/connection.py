"""Read-only requests to the cluster that a kubeconfig names."""

from typing import Any

import urllib3
from urllib3.util import parse_url

from kubefix.catalog.credentials import Credentials, credentials_for
from kubefix.catalog.kubeconfig import Chosen, embedded
from kubefix.catalog.transport import cause_of, is_loopback, json_object, pool_for, tls_context
from kubefix.errors import UsageError

PARALLEL_REQUESTS = 16
_REFUSALS = {
    401: "refused the credentials, which may have expired (401). Log in again",
    403: "forbids this user to list its APIs (403). Use one who has the role system:discovery",
}


class Connection:
    def __init__(self, chosen: Chosen, seconds: float) -> None:
        try:
            self._connect(chosen, seconds)
        except urllib3.exceptions.LocationValueError:  # its text may hold a password
            raise UsageError(f"Context {chosen.context}: its server is not a URL.") from None
        except UsageError as error:
            raise UsageError(f"Context {chosen.context}: {error}") from None

    def _connect(self, chosen: Chosen, seconds: float) -> None:
        cluster = chosen.cluster
        self._host = cluster["server"].rstrip("/")
        address = parse_url(self._host)
        self._title = f"The cluster at {address.netloc} (context {chosen.context})"
        authority = embedded(cluster, "certificate-authority") if address.scheme == "https" else None
        is_insecure = cluster.get("insecure-skip-tls-verify") is True
        if is_insecure and authority is not None:
            raise UsageError("insecure-skip-tls-verify cannot go with a certificate authority. Remove one of them.")
        is_private = address.scheme == "https" or (is_loopback(self._host) and "proxy-url" not in cluster)
        credentials = credentials_for(chosen, seconds) if is_private else Credentials()
        self._headers = {"Authorization": credentials.authorization} if credentials.authorization else {}
        self._pool = pool_for(
            self._host,
            tls_context(authority, credentials.pair, is_insecure),
            cluster.get("proxy-url") and str(cluster["proxy-url"]),
            server_hostname=cluster.get("tls-server-name") and str(cluster["tls-server-name"]),
            maxsize=PARALLEL_REQUESTS,
            timeout=seconds,
        )

    def get(self, path: str, accept: str = "application/json") -> dict[str, Any]:
        headers = {**self._headers, "Accept": accept, "User-Agent": "kubefix"}
        try:
            reply = self._pool.request("GET", self._host + path, headers=headers, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            raise self.failure(f"cannot be reached: {cause_of(error)}") from None
        except ValueError:  # its text would hold the header's value
            raise self.failure("cannot be asked: the token has characters that no header may hold") from None
        if reply.status != 200:
            raise self.failure(_REFUSALS.get(reply.status, f"answered {path} with status {reply.status}"))
        if (data := json_object(reply.data)) is None:
            raise self.failure(f"answered {path} with something that is not Kubernetes' JSON")
        return data

    def failure(self, what: str) -> UsageError:
        return UsageError(f"{self._title} {what}.")
