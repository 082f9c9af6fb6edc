"""Turns the paths of an Ingress, and its `rewrite-target`, into matches."""

import re
from typing import NamedTuple

from kubefix.hosts.ingress_nginx.model import CAPTURES_REST, CATCH_ALL, Data, Ingress, IngressPath, NoRoute, VirtualHost

_VALID = re.compile(r"(?!.*(//|/\.\.?(/|$)|%2[fF]))/([-\w/.~!$&'()*+,;=:@]|%[0-9a-fA-F]{2})*", re.ASCII)
_LITERAL = re.compile(r"[-\w/.~@:]*", re.ASCII)
_PCRE_ONLY = re.compile(r"\(\?<?[=!>]|\\[1-9KZhR]|[*+?}]\+")
# How a path ends, and how its target must end for the two to replace a prefix.
_TARGET_ENDS = {
    "(/|$)(.*)": ("/$2",),
    "()(.*)": ("/$2", "$2"),
    "/(.*)": ("/$1",),
    "/(.+)": ("/$1",),
    "/?(.*)": ("/$1",),
    "(/.*)": ("$1",),
    "(.*)": ("/$1", "$1"),
}


class PathMatch(NamedTuple):
    type: str
    value: str
    rewrite: Data | None = None  # the `path` of a URLRewrite filter


def stem(path: str) -> str:
    """What every request for a path starts with, even if it is a regular expression."""
    path = path.removeprefix("^")
    literal = re.split(r"[^-\w/~]", path)[0]
    is_optional = path[len(literal) :].startswith(("?", "*", "{"))
    return "/" if "|" in re.sub(r"\([^()]*\)", "", path) else literal[: len(literal) - is_optional].lower()


def is_literal(path: str) -> bool:
    return _LITERAL.fullmatch(path) is not None


def matches(ingress: Ingress, path: IngressPath, server: VirtualHost, differences: list[str]) -> list[PathMatch]:
    cause, target = server.regex_cause, ingress.target(path)
    above = [(start, other) for start, other in server.rewritten_prefixes.items() if path.path.startswith(start)]
    # ingress-nginx tries the longest text first, and adds a slash to a plain prefix.
    length = len(path.path) + (path.type == "Prefix" and not ingress.is_regex(path) and path.path[-1] != "/")
    if winner := next((other for _, other in above if len(other) > length), None):
        differences.append(f"{path.path} is left out: ingress-nginx gives its requests to the longer {winner}.")
        return []
    beside = server.rewritten_prefixes.get(path.path + "/", "")
    if len(beside) > length and re.search(r"/\(\.|\(/\.", beside):
        differences.append(f"Only {path.path} itself is matched, as the longer {beside} gets the paths below it.")
        rewrite = {"type": "ReplaceFullPath", "replaceFullPath": _checked(target)} if target else None
        return [PathMatch("Exact", _checked(path.path), rewrite)]
    if len(beside) > length:
        differences.append(f"{path.path} is left out: ingress-nginx gives its requests to the longer {beside}.")
        return []
    if target == "/$1" and re.fullmatch(r"\^?/\([^()|]+\.[*+]\)\$?", path.path):  # it writes what it matched
        target = ""
    if "$" in target:
        return _prefix_rewrite(path, target, differences)
    rewrite = None
    if target not in ("", path.path):
        if not _VALID.fullmatch(target):
            raise NoRoute(f"The rewrite-target {target} is more than a path.", "rewrite-target")
        differences.append(f"The whole path becomes {target}, as in ingress-nginx since 0.22: no rest of it is kept.")
        rewrite = {"type": "ReplaceFullPath", "replaceFullPath": target}
    if cause is None:
        return [_plain(path, differences)._replace(rewrite=rewrite)]
    if path.path in ("/", "/*", *CATCH_ALL):
        return [PathMatch("PathPrefix", "/", rewrite)]
    why = "" if ingress.is_regex(path) else f", because of use-regex or rewrite-target on Ingress/{cause.name}"
    # A Gateway may try prefixes before regular expressions, so a path under a rewritten prefix must be one too.
    if is_literal(path.path) and any(start != "/" for start, _ in above):
        differences.append(f"{path.path} matched in any case, and as a plain string prefix{why}.")
        return [PathMatch("PathPrefix", _checked(path.path).rstrip("/"), rewrite)]
    if _PCRE_ONLY.search(path.path):
        raise NoRoute(f"The path {path.path} needs PCRE, which most Gateways lack.", "use-regex")
    differences.append(
        f"The host's paths are regular expressions that ignore case{why}. "
        "Their support and their order depend on the Gateway: ingress-nginx tries the longest first."
    )
    return [PathMatch("RegularExpression", _regex(path), rewrite)]


def _plain(path: IngressPath, differences: list[str]) -> PathMatch:
    value = _checked(path.path)
    if path.type == "Exact":
        return PathMatch("Exact", value)
    prefix = value.rstrip("/") or "/"
    if path.type != "Prefix" and prefix != "/":
        change = f"{prefix}x no longer matches" if prefix == value else f"{prefix} now matches too"
        differences.append(f"The ImplementationSpecific path {value} was a plain string prefix: {change}.")
    return PathMatch("PathPrefix", prefix)


def _checked(path: str) -> str:
    if not _VALID.fullmatch(path):
        raise NoRoute(f"An HTTPRoute cannot have the path {path}.", "an invalid path")
    return path


def _regex(path: IngressPath) -> str:
    """nginx anchors a path at its start, and a Gateway may anchor it at both ends."""
    pattern = path.path.removeprefix("^")
    if "|" in re.sub(r"\([^()]*\)", "", pattern):
        return f"(?i)^(?:{pattern}).*"
    return f"(?i)^{pattern}" + ("" if pattern.endswith(("$", ".*", "(.*)")) else ".*")


def _prefix_rewrite(path: IngressPath, target: str, differences: list[str]) -> list[PathMatch]:
    found = CAPTURES_REST.fullmatch(path.path.replace("\\/", "/"))
    end = next((end for end in _TARGET_ENDS.get(found["rest"], ()) if target.endswith(end)), "") if found else ""
    new = target.removesuffix(end)
    if not found or not end or not _LITERAL.fullmatch(new) or (new and not _VALID.fullmatch(new)):
        raise NoRoute(f"The rewrite of {path.path} to {target} does more than replace a prefix.", "rewrite-target")
    prefix, rest = _checked(found["prefix"] or "/"), found["rest"]
    if rest == "(/|$)(.*)" and found["prefix"].endswith("/"):
        differences.append(f"{path.path} matched only {prefix} itself, in any case, and a doubled slash after it.")
        return [PathMatch("Exact", prefix, {"type": "ReplaceFullPath", "replaceFullPath": new + "/"})]
    rest = rest.removeprefix("()")
    if prefix == "/" and rest == "/(.+)":
        differences.append(f"{path.path} did not match / alone.")
    if prefix != "/":
        change = {"(/|$)(.*)": "", "/?(.*)": f", and {prefix}x matched", "(.*)": f", and {prefix}x matched"}
        differences.append(f"{path.path} matched in any case{change.get(rest, f', and {prefix} alone did not match')}.")
    if rest == "(.*)" and end.startswith("/") and prefix != "/":
        differences.append(f"The rewrite of {path.path} no longer doubles the slash.")
    result = [PathMatch("PathPrefix", prefix, {"type": "ReplacePrefixMatch", "replacePrefixMatch": new or "/"})]
    if new and prefix != "/" and rest in ("(/|$)(.*)", "/?(.*)"):  # nginx leaves a slash after the new prefix
        result.append(PathMatch("Exact", prefix, {"type": "ReplaceFullPath", "replaceFullPath": new + "/"}))
    if prefix == "/":  # some Gateways would drop the slash that follows the new prefix
        return [
            PathMatch(
                "PathPrefix", "/", {"type": "ReplacePrefixMatch", "replacePrefixMatch": new + "/"} if new else None
            )
        ]
    return result
