"""Turns annotations into the filters and timeouts of a rule."""

import re

from kubefix.hosts.ingress_nginx.model import Data, Ingress, IngressPath, NoRoute

HOSTNAME = r"[a-z0-9]([-a-z0-9.]*[a-z0-9])?"
_URL = re.compile(
    rf"(?P<scheme>https?|\$scheme)://((?P<hostname>{HOSTNAME})|\$host)(:(?P<port>\d{{1,5}}))?"
    r"((?P<path>/[-\w/.~%]*)?|(?P<uri>\$request_uri))",
    re.ASCII,
)
_ORIGIN = r"\*|https?://(\*\.)?[-a-zA-Z0-9.]+(:\d{1,5})?"
_METHOD = r"\*|GET|HEAD|POST|PUT|DELETE|CONNECT|OPTIONS|TRACE|PATCH"
_HEADER = r"\*|[-\w]+"
_HEADERS = {"x-forwarded-prefix": "X-Forwarded-Prefix", "connection-proxy-header": "Connection"}
_LONGEST_TIMEOUT = 99999


def checked(ingress: Ingress, name: str, pattern: str) -> str:
    value = ingress.get(name)
    if value and not re.fullmatch(pattern, value, re.ASCII):
        raise NoRoute(f"Gateway API cannot say the value of {name}.", name)
    return value


def redirect(code: int, path: str = "", **fields: object) -> Data:
    location = {"path": {"type": "ReplaceFullPath", "replaceFullPath": path}} if path else {}
    present = {key: value for key, value in fields.items() if value}
    return {"type": "RequestRedirect", "requestRedirect": {**present, **location, "statusCode": code}}


def own_redirect(ingress: Ingress, differences: list[str]) -> Data | None:
    """The filter for an Ingress that answers every request with a redirect."""
    name = next((name for name in ("temporal-redirect", "permanent-redirect") if ingress.get(name)), None)
    if name is None:
        return None
    url = _URL.fullmatch(ingress.get(name))
    if url is None:
        raise NoRoute(f"Gateway API cannot say the URL of {name}.", name)
    code = ingress.number(f"{name}-code")
    common = 301 if code in (301, 308) else 302
    if code != common:
        differences.append(f"The redirect has the code {common} for {code}, which not every Gateway takes.")
    if not url["uri"]:
        differences.append("The redirect may keep a request's query, which ingress-nginx dropped.")
    scheme, path = url["scheme"].replace("$scheme", ""), "" if url["uri"] else url["path"] or "/"
    return redirect(common, path, scheme=scheme, hostname=url["hostname"], port=int(url["port"] or 0))


def proxy_filters(ingress: Ingress, path: IngressPath, rewrite: Data | None, differences: list[str]) -> list[Data]:
    filters: list[Data] = []
    changes = {"hostname": checked(ingress, "upstream-vhost", HOSTNAME), "path": rewrite}
    if changes := {key: value for key, value in changes.items() if value}:
        filters.append({"type": "URLRewrite", "urlRewrite": changes})
    values = {header: checked(ingress, name, r"[-\w/.~ ,]+") for name, header in _HEADERS.items()}
    if ingress.get("rewrite-target") in ("", path.path):  # ingress-nginx sets it as a part of the rewrite
        del values[_HEADERS["x-forwarded-prefix"]]
    if headers := [{"name": header, "value": value} for header, value in values.items() if value]:
        filters.append({"type": "RequestHeaderModifier", "requestHeaderModifier": {"set": headers}})
    if ingress.is_on("enable-cors"):
        differences.append("The CORS filter is an extended feature, and a Gateway that lacks it refuses the route.")
        filters.append({"type": "CORS", "cors": _cors(ingress)})
    return filters


def _cors(ingress: Ingress) -> Data:
    def items(name: str, pattern: str) -> list[str]:
        found = re.findall(r"[^\s,]+", checked(ingress, name, rf"(({pattern})(\s*,\s*|\Z))+"))
        return ["*"] if "*" in found else list(dict.fromkeys(found))

    origins = items("cors-allow-origin", _ORIGIN)
    cors = {
        "allowOrigins": origins,
        # Browsers refuse credentials with nginx's `*`. A Gateway would echo the origin, and so allow them to any site.
        "allowCredentials": ingress.is_on("cors-allow-credentials") and origins != ["*"],
        "allowMethods": items("cors-allow-methods", _METHOD),
        "allowHeaders": items("cors-allow-headers", _HEADER),
        "exposeHeaders": items("cors-expose-headers", _HEADER),
        "maxAge": max(1, ingress.number("cors-max-age")),
    }
    return {key: value for key, value in cors.items() if value}


def timeouts(ingress: Ingress, differences: list[str]) -> Data:
    seconds = max(ingress.number("proxy-read-timeout"), ingress.number("proxy-send-timeout"))
    if not seconds:
        return {}
    differences.append(f"The timeout of {seconds}s limits a whole request, where ingress-nginx limited each pause.")
    return {"timeouts": {"request": f"{seconds if seconds <= _LONGEST_TIMEOUT else 0}s"}}
