"""Read-only requests to the cluster that a kubeconfig names, through the official client."""

from __future__ import annotations

import json
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import Any
from urllib.parse import urlsplit

import urllib3
from kubernetes.client import Configuration
from kubernetes.client.rest import RESTClientObject
from kubernetes.config import load_kube_config_from_dict

from kubefix.catalog.kubeconfig import Chosen
from kubefix.errors import UsageError

PARALLEL_REQUESTS = 16
_REFUSALS = {
    401: "refused the credentials, which may have expired (401). Log in again",
    403: "forbids this user to list its APIs (403). Use one who has the role system:discovery",
}


class Connection:
    def __init__(self, chosen: Chosen, seconds: float) -> None:
        self._seconds = seconds
        configuration: Any = Configuration()
        with _logged_errors() as errors:
            try:
                load_kube_config_from_dict(chosen.config, chosen.context, configuration, False)  # type: ignore[no-untyped-call]
            except Exception as error:  # the client raises whatever a faulty kubeconfig provokes
                errors.append(str(error))
        if errors:
            raise UsageError(f"No credentials for context {chosen.context}: {' '.join(errors[0].split())}")
        self._host = configuration.host
        address = urlsplit(self._host)
        self._title = f"The cluster at {address.netloc.rpartition('@')[2]} (context {chosen.context})"
        # As in kubectl, proxy-url always applies, and the environment's proxy never to this machine.
        if chosen.proxy:
            configuration.proxy, configuration.no_proxy = chosen.proxy, ""
        elif re.fullmatch(r"localhost|127\.[\d.]+|::1", address.hostname or ""):
            configuration.proxy = None
        configuration.connection_pool_maxsize = PARALLEL_REQUESTS
        warnings.simplefilter("ignore", urllib3.exceptions.InsecureRequestWarning)
        self._headers = {auth["key"]: auth["value"].strip() for auth in configuration.auth_settings().values()}
        try:
            self._pool = RESTClientObject(configuration).pool_manager
        except (ImportError, ValueError):
            raise self.failure("is behind a proxy that cannot be used. SOCKS needs the package PySocks") from None

    def get(self, path: str, accept: str = "application/json") -> dict[str, Any]:
        headers = {**self._headers, "Accept": accept, "User-Agent": "kubefix"}
        try:
            reply = self._pool.request("GET", self._host + path, headers=headers, timeout=self._seconds, retries=False)
        except urllib3.exceptions.HTTPError as error:
            raise self.failure(f"cannot be reached: {_cause(error)}") from None
        except ValueError:  # its text would hold the header's value
            raise self.failure("cannot be asked: the token has characters that no header may hold") from None
        if reply.status != 200:
            raise self.failure(_REFUSALS.get(reply.status, f"answered {path} with status {reply.status}"))
        try:
            data = json.loads(reply.data)
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise self.failure(f"answered {path} with something that is not Kubernetes' JSON")
        return data

    def failure(self, what: str) -> UsageError:
        return UsageError(f"{self._title} {what}.")


def _cause(error: BaseException) -> str:
    """The innermost words, without the client's wrappers."""
    inner = error.__cause__ or next((each for each in error.args if isinstance(each, BaseException)), None)
    if isinstance(error, urllib3.exceptions.ProxyError) and inner:
        return f"its proxy failed: {_cause(inner)}"
    if inner:
        return _cause(inner)
    words = getattr(error, "verify_message", None)
    if words:
        return f"its certificate is not trusted ({words.rstrip('.')})"
    return str(getattr(error, "strerror", None) or error).lower().rstrip(".")


@contextmanager
def _logged_errors() -> Iterator[list[str]]:
    """The client only logs that a credential plugin failed, and would go on as an anonymous user."""
    handler = BufferingHandler(capacity=100)
    handler.setLevel(logging.ERROR)
    errors: list[str] = []
    logging.root.addHandler(handler)
    try:
        yield errors
    finally:
        logging.root.removeHandler(handler)
        errors += (record.getMessage() for record in handler.buffer)
