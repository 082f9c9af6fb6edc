"""Requests to the cluster that a kubeconfig names."""

import json
import os
import time
from collections.abc import Iterator
from http import HTTPStatus
from threading import Lock
from typing import Any
from urllib.parse import quote, urlencode

import urllib3
from urllib3.util import parse_url

from kubefix.catalog.credentials import Credentials, credentials_for, impersonation
from kubefix.catalog.kubeconfig import Chosen, embedded
from kubefix.catalog.transport import cause_of, is_loopback, json_object, pool_for, tls_context
from kubefix.errors import UsageError

PARALLEL_REQUESTS = 16
JSON = "application/json"
_METADATA = f"{JSON};as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,{JSON}"
_ANSWER_SECONDS = 70  # the server gives up on a request after 60
_RETRIES = 10  # kubectl's
_LONGEST_PAUSE = 60
_REFUSALS = {
    401: "refuses the credentials. Log in again, or renew the token",
    403: "does not let these credentials read its APIs. Log in first",
}


class StatusError(UsageError):
    """The cluster answered, and the answer is no."""

    def __init__(self, message: str, status: int, details: dict[str, Any]) -> None:
        super().__init__(message)
        self.status = status
        self.details = details  # the server's Status, whose message may quote what was sent

    @property
    def is_forbidden(self) -> bool:
        return self.status == HTTPStatus.FORBIDDEN

    @property
    def cause(self) -> str:
        return f"the cluster {'does not allow it' if self.is_forbidden else f'answered with status {self.status}'}"


def resource_path(api_version: str, plural: str, namespace: str | None = None, name: str = "") -> str:
    parts = (*(("namespaces", namespace) if namespace else ()), plural, name)
    base = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
    return base + "".join(f"/{quote(part, safe='')}" for part in parts if part)


class Connection:
    def __init__(self, chosen: Chosen, seconds: float) -> None:
        """`seconds` is the time for logging in, and for each new connection."""
        self.chosen, self._seconds = chosen, seconds
        self.paused = 0.0  # the seconds that the server has asked to wait, in all
        self._renewing = Lock()
        self._pools: dict[int, urllib3.PoolManager] = {}  # by process, since a worker must not share a socket
        self._connect()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_renewing": None, "_pools": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _renewing=Lock())

    def _connect(self) -> None:
        try:
            self._log_in(self.chosen.cluster)
        except urllib3.exceptions.LocationValueError:  # its text may hold a password
            raise UsageError(f"Context {self.chosen.context}: its server is not a URL.") from None
        except UsageError as error:
            raise UsageError(f"Context {self.chosen.context}: {error}") from None

    def _log_in(self, cluster: dict[str, Any]) -> None:
        self._host = cluster["server"].rstrip("/")
        address = parse_url(self._host)
        self._title = f"The cluster at {address.netloc} (context {self.chosen.context})"
        authority = embedded(cluster, "certificate-authority") if address.scheme == "https" else None
        is_insecure = cluster.get("insecure-skip-tls-verify") is True
        if is_insecure and authority is not None:
            raise UsageError("insecure-skip-tls-verify cannot go with a certificate authority. Remove one of them.")
        is_private = address.scheme == "https" or (is_loopback(self._host) and "proxy-url" not in cluster)
        credentials = credentials_for(self.chosen, self._seconds) if is_private else Credentials()
        headers = [("User-Agent", "kubefix"), *impersonation(self.chosen.user)]
        if credentials.authorization:
            headers.append(("Authorization", credentials.authorization))
        if cluster.get("disable-compression") is not True:
            headers.append(("Accept-Encoding", "gzip"))
        self._has_worked, self._headers = False, headers
        self._tls = authority, credentials.pair, is_insecure
        self._pools[os.getpid()] = self._new_pool()

    @property
    def _pool(self) -> urllib3.PoolManager:
        if os.getpid() not in self._pools:
            self._pools[os.getpid()] = self._new_pool()
        return self._pools[os.getpid()]

    def _new_pool(self) -> urllib3.PoolManager:
        cluster = self.chosen.cluster
        return pool_for(
            self._host,
            tls_context(*self._tls),
            cluster.get("proxy-url") and str(cluster["proxy-url"]),
            server_hostname=cluster.get("tls-server-name") and str(cluster["tls-server-name"]),
            maxsize=PARALLEL_REQUESTS,
            timeout=urllib3.Timeout(connect=self._seconds, read=_ANSWER_SECONDS),
            headers=urllib3.HTTPHeaderDict(self._headers),
        )

    def get(self, path: str, accept: str = JSON) -> dict[str, Any]:
        return self._object(path, self.request("GET", path, accept=accept))

    def send(self, method: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return self._object(path, self.request(method, path, json.dumps(body).encode()))

    def items(self, path: str, *, whole: int = 0, **query: str) -> Iterator[dict[str, Any]]:
        """A list, page by page. Its items have only their metadata, unless `whole` says how many make a page."""
        parameters = {**query, "limit": str(whole or 250)}
        while True:
            try:
                page = self.get(f"{path}?{urlencode(parameters)}", JSON if whole else _METADATA)
            except StatusError as error:
                # The list has outlived its snapshot, and the server offers the rest from a newer one.
                if error.status != HTTPStatus.GONE or not error.details.get("metadata", {}).get("continue"):
                    raise
                page = error.details
            yield from page.get("items") or ()
            if not (token := page.get("metadata", {}).get("continue")):
                return
            parameters["continue"] = token

    def request(self, method: str, path: str, body: bytes | None = None, accept: str = JSON) -> bytes:
        for retries_left in range(_RETRIES, -1, -1):
            pool = self._pool
            reply = self._attempt(pool, method, path, body, accept)
            if HTTPStatus.OK <= reply.status < HTTPStatus.MULTIPLE_CHOICES:
                self._has_worked = True
                return reply.data
            if not retries_left or not (self._has_paused(reply) or self._has_renewed(reply, pool)):
                break
        place = path.partition("?")[0]
        message = str(self.failure(_REFUSALS.get(reply.status, f"answered {place} with status {reply.status}")))
        if reply.status == HTTPStatus.UNAUTHORIZED:  # no other request would fare better
            raise UsageError(message)
        raise StatusError(message, reply.status, json_object(reply.data) or {})

    def _attempt(
        self, pool: urllib3.PoolManager, method: str, path: str, body: bytes | None, accept: str
    ) -> urllib3.BaseHTTPResponse:
        headers = urllib3.HTTPHeaderDict(pool.headers, Accept=accept)
        if body:
            headers["Content-Type"] = JSON
        # A load balancer may have closed an idle connection. Only a read is safe to repeat.
        again = urllib3.Retry(total=1, connect=0, other=0, allowed_methods=["GET"], respect_retry_after_header=False)
        try:
            return pool.request(method, self._host + path, body=body, headers=headers, redirect=False, retries=again)
        except urllib3.exceptions.HTTPError as error:
            raise self.failure(f"cannot be reached: {cause_of(error)}") from None
        except ValueError:  # its text would hold the header's value
            raise self.failure("cannot be asked: the token has characters that no header may hold") from None

    def _has_paused(self, reply: urllib3.BaseHTTPResponse) -> bool:
        seconds = reply.headers.get("Retry-After", "")
        is_busy = reply.status == HTTPStatus.TOO_MANY_REQUESTS or reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        if not is_busy or not seconds.isdecimal() or int(seconds) > _LONGEST_PAUSE:
            return False
        self.paused += int(seconds)
        time.sleep(int(seconds))
        return True

    def _has_renewed(self, reply: urllib3.BaseHTTPResponse, pool: urllib3.PoolManager) -> bool:
        """A plugin's token, or a pod's, may expire during a long run."""
        if reply.status != HTTPStatus.UNAUTHORIZED:
            return False
        with self._renewing:
            if self._pool is pool and self._has_worked:
                self.chosen = self.chosen.reread()
                self._connect()
            return self._pool is not pool

    def _object(self, path: str, data: bytes) -> dict[str, Any]:
        if (value := json_object(data)) is None:
            raise self.failure(f"answered {path.partition('?')[0]} with something that is not Kubernetes' JSON")
        return value

    def failure(self, what: str) -> UsageError:
        return UsageError(f"{self._title} {what}.")
