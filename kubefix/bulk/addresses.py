"""The address by which a forge knows a repository, which may not be the one that git was given."""

import re
from contextlib import suppress

from kubefix.bulk.credentials import without_credentials
from kubefix.bulk.git import RepositoryError, run
from kubefix.bulk.home import Home

_HOST = re.compile(r"(?:([\w+.-]+)://)?(?:[^/@]*@)?(\w[\w.-]*)(?(1)[:/]|:(?!//))")
_ONLY_FOR_SSH = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}


def host_of(url: str) -> str:
    return match[2].lower() if (match := _HOST.match(url)) else ""


def forge_url(home: Home) -> str:
    """Where a push goes, after `insteadOf` and SSH aliases. A mirror on the disk is no forge."""
    written = without_credentials(home.url)
    url = without_credentials(home.git("remote", "get-url", "--push", "--", "origin" if home.is_clone else home.remote))
    url = url if host_of(url) else written
    match = _HOST.match(url)
    if match is None or "ssh" not in (match[1] or "ssh"):
        return url
    return url[: match.start(2)] + _behind_alias(home, match[2]) + url[match.end(2) :]


def _behind_alias(home: Home, alias: str) -> str:
    ssh = home.git.variables.get("GIT_SSH_COMMAND") or home.git.config.get("core.sshcommand") or "ssh"
    host = alias
    if re.match(r"(?:\S*/)?ssh(?:\s|$)", ssh):  # another program may take -G for something else
        with suppress(RepositoryError):
            settings = run("ssh", ["sh", "-c", f'{ssh} -G -- "$0"', alias], home.git.folder, home.git.variables)
            host = next(iter(re.findall(r"(?m)^hostname (\S+)$", settings)), alias)
    is_only_a_route = "." in alias and re.fullmatch(r"[\d.]+|.*:.*|localhost", host)  # the API goes by the name
    return alias if is_only_a_route else _ONLY_FOR_SSH.get(host, host)
