"""Keeps the credentials in a URL out of everything that kubefix prints or stores."""

import re
from urllib.parse import unquote

from kubefix.sensitive import URL_QUERY, URL_USER, without_url_credentials

_SHORTEST_SECRET = 6  # to hide a shorter one wherever it stands would garble the message, and give it away


def without_credentials(url: str) -> str:
    """Over SSH the user's name is part of the address. Elsewhere it may be a token."""

    def kept(match: re.Match[str]) -> str:
        return f"{match[0][:-1].partition(':')[0]}@" if "ssh" in url.partition("://")[0] else ""

    return URL_QUERY.sub(r"\1", URL_USER.sub(kept, url))


def redact(text: str, url: str) -> str:
    """A program's message, without the credentials of this URL or of any other."""
    user_info = match[0][:-1] if (match := URL_USER.search(url)) else ""
    values = [pair.partition("=")[2] for pair in url.partition("?")[2].split("&")]
    secrets = {form for part in (*re.split("[:/@]", user_info), *values) for form in (part, unquote(part))}
    text = without_url_credentials(text)
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***") if len(secret) >= _SHORTEST_SECRET else text
    return text
