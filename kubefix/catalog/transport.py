"""HTTP with kubectl's TLS checks and proxies."""

import json
import re
import ssl
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.util import parse_url

from kubefix.errors import UsageError


def tls_context(authority: bytes | None, pair: bytes | None = None, is_insecure: bool = False) -> ssl.SSLContext:
    """An `authority` takes the place of the system's. `pair` is a client's certificate and key."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.hostname_checks_common_name = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # as in Go, the authority need not be a root
    if is_insecure:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        warnings.simplefilter("ignore", urllib3.exceptions.InsecureRequestWarning)
    try:
        if authority is None:
            context.load_default_certs()
        else:
            context.load_verify_locations(cadata=authority.decode("ascii", "ignore"))
    except (ssl.SSLError, ValueError):
        raise UsageError("The certificate authority is not a PEM certificate.") from None
    if pair:
        with TemporaryDirectory() as folder:  # ssl takes a key only from a file
            (path := Path(folder, "pair")).write_bytes(pair)
            try:
                context.load_cert_chain(path, password="")
            except ssl.SSLError:
                raise UsageError("The client certificate and key are not a PEM pair.") from None
    return context


def is_loopback(url: str) -> bool:
    return bool(re.fullmatch(r"localhost|127\.[\d.]+|\[::1\]", parse_url(url).host or ""))


def pool_for(url: str, tls: ssl.SSLContext, proxy: str | None = None, **options: Any) -> urllib3.PoolManager:
    """As in kubectl, a `proxy` always applies, and the environment's never to this machine."""
    address = parse_url(url)
    if not proxy and not is_loopback(url) and not proxy_bypass(address.netloc or ""):
        proxy = getproxies().get(address.scheme or "")
    options |= {"ssl_context": tls, "cert_reqs": tls.verify_mode, "retries": False}
    if not proxy:
        return urllib3.PoolManager(**options)
    try:
        if proxy.startswith("socks"):
            from urllib3.contrib.socks import SOCKSProxyManager

            return SOCKSProxyManager(proxy.replace("socks5:", "socks5h:", 1), **options)
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        login = parse_url(proxy).auth
        headers = urllib3.make_headers(proxy_basic_auth=unquote(login)) if login else {}
        return urllib3.ProxyManager(proxy, proxy_headers=headers, proxy_ssl_context=tls, **options)
    except (ImportError, ValueError):
        raise UsageError("The proxy cannot be used. SOCKS needs the package PySocks.") from None


def json_object(data: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def cause_of(error: BaseException) -> str:
    """The innermost words, without the client's wrappers."""
    inner = error.__cause__ or next((each for each in error.args if isinstance(each, BaseException)), None)
    if isinstance(error, urllib3.exceptions.ProxyError) and inner:
        return f"its proxy failed: {cause_of(inner)}"
    if inner:
        return cause_of(inner)
    words = getattr(error, "verify_message", None)
    if words:
        return f"its certificate is not trusted ({words.rstrip('.')})"
    return str(getattr(error, "strerror", None) or error).lower().rstrip(".")
