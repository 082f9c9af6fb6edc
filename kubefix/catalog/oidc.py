"""The `oidc` auth provider. An issuer may take each refresh token only once, so the next one must reach the disk."""

import os
import stat
import time
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import Any
from urllib.parse import quote_plus, urlencode

import urllib3

from kubefix.catalog.kubeconfig import Chosen, embedded
from kubefix.catalog.transport import cause_of, json_object, pool_for, tls_context
from kubefix.errors import UsageError
from kubefix.syntax.document import ParseError, Unwritable, verified_text
from kubefix.syntax.encoding import decode, encode
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, plain, text_at
from kubefix.tree.paths import parse_path, update

_MARGIN_SECONDS = 10  # kubectl's
_ANSWER_SECONDS = 60  # the token is spent once it is sent, so the answer is worth a long wait
_CONFIG = parse_path("user.auth-provider.config")


def id_token(chosen: Chosen, seconds: float) -> str:
    config = chosen.user["auth-provider"].get("config")
    config = config if isinstance(config, dict) else {}
    if _is_fresh(token := str(config.get("id-token"))):
        return token
    if missing := next((key for key in ("refresh-token", "idp-issuer-url", "client-id") if not config.get(key)), None):
        raise UsageError(f"the id-token has expired, and there is no {missing} to renew it. Log in again.")
    try:
        with _locked(chosen.user_file):
            tokens = _renewed(chosen, config, seconds)
    except (OSError, ParseError, Unwritable) as error:
        cause = str(getattr(error, "strerror", None) or error).lower()
        raise UsageError(
            f"the id-token has expired, and {chosen.user_file} cannot take a new one: {cause}. Run kubectl first."
        ) from None
    if "id-token" not in tokens:
        raise UsageError("the OIDC issuer gave no id-token. Log in again, with the scope openid.")
    return tokens["id-token"]


def _is_fresh(token: str) -> bool:
    try:
        claims = json_object(urlsafe_b64decode(token.split(".")[1] + "==")) or {}
        return float(claims.get("exp", 0)) > time.time() + _MARGIN_SECONDS
    except (IndexError, TypeError, ValueError):
        return False


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """With the lock that kubectl takes."""
    lock = Path(f"{path}.lock")
    try:
        lock.touch(0, exist_ok=False)
    except FileExistsError:
        raise Unwritable(f"{lock.name} shows that another program is writing it") from None
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)


def _renewed(chosen: Chosen, config: dict[str, Any], seconds: float) -> dict[str, str]:
    """Whatever could keep new tokens from being saved is tried before the refresh token is spent."""
    real = chosen.user_file.resolve()
    with real.open("r+b") as file:
        data, status = file.read(), os.fstat(file.fileno())
    if not stat.S_ISREG(status.st_mode) or str(config["refresh-token"]) not in decode(data):
        raise Unwritable("it changed meanwhile")
    trial = _with_tokens(data, chosen.user_name, dict.fromkeys(("id-token", "refresh-token"), "x" * 8192))
    descriptor, name = mkstemp(dir=real.parent, prefix=f".{real.name}.")
    with ExitStack() as cleanup:
        cleanup.callback((temporary := Path(name)).unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as file:
            file.write(trial)
            file.flush()
            tokens = _refresh(config, seconds)
            file.seek(0)
            file.write(data := _with_tokens(data, chosen.user_name, tokens))
            file.truncate()
            os.fsync(descriptor)
        with suppress(OSError, AttributeError):  # only root may give a file away, and Windows has no owners
            os.chown(temporary, status.st_uid, status.st_gid)
        temporary.chmod(stat.S_IMODE(status.st_mode))
        try:
            if status.st_nlink > 1:
                raise OSError
            temporary.replace(real)
        except OSError:  # a file that is mounted alone or has hard links is written in place, as kubectl writes all
            real.write_bytes(data)
    return tokens


def _with_tokens(data: bytes, user: str, tokens: dict[str, str]) -> bytes:
    """Every other byte of the kubeconfig stays."""

    def renew(entry: Entry) -> Entry:
        config: Node = entry.value
        for key, token in tokens.items():
            if isinstance(config, Mapping) and plain(config.get(key)) != token:
                config = config.with_field(key, Scalar(token))
        return entry.with_value(config)

    def of_user(entry: Entry) -> Entry:
        return entry.with_value(update(entry.value, _CONFIG, renew)) if text_at(entry.value, "name") == user else entry

    text = decode(data, "surrogateescape")
    document = next(each for each in read_yaml(text) if not each.is_empty)
    edited = verified_text(document, update(document.root, parse_path("users[]"), of_user))
    if not all(token in edited for token in tokens.values()):
        raise Unwritable("the user's tokens have no place in it")
    return encode(text[: document.start] + edited + text[document.start + len(document.text) :], data)


def _refresh(config: dict[str, Any], seconds: float) -> dict[str, str]:
    tls = tls_context(embedded(config, "idp-certificate-authority"))

    def ask(method: str, url: str, **options: Any) -> tuple[int, dict[str, Any]]:
        try:
            reply = pool_for(url, tls).request(method, url, **options)
        except urllib3.exceptions.HTTPError as error:
            raise UsageError(f"the OIDC issuer cannot be reached: {cause_of(error)}.") from None
        return reply.status, json_object(reply.data) or {}

    page = f"{str(config['idp-issuer-url']).rstrip('/')}/.well-known/openid-configuration"
    redirects = urllib3.Retry(total=None, connect=False, read=False, other=False, redirect=5)
    status, metadata = ask("GET", page, timeout=seconds, retries=redirects)
    if not isinstance(endpoint := metadata.get("token_endpoint"), str):
        raise UsageError(f"the OIDC issuer names no token endpoint (status {status}).")
    client, secret = str(config["client-id"]), str(config.get("client-secret") or "")
    grant = {"grant_type": "refresh_token", "refresh_token": config["refresh-token"]}
    basic = urllib3.make_headers(basic_auth=f"{quote_plus(client)}:{quote_plus(secret)}")
    in_body = {"client_id": client} | ({"client_secret": secret} if secret else {})
    for headers, fields in ((basic, grant), ({}, grant | in_body)):  # issuers differ in where they want the client
        headers = {**headers, "Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}
        timeout = urllib3.Timeout(connect=seconds, read=_ANSWER_SECONDS)
        status, answer = ask("POST", endpoint, headers=headers, body=urlencode(fields), timeout=timeout, redirect=False)
        if status == 200:
            names = ("id_token", "refresh_token")
            return {name.replace("_", "-"): str(answer[name]) for name in names if answer.get(name)}
    raise UsageError(f"the OIDC issuer refused the refresh token (status {status}). Log in again.")
