"""Reports the Ingresses in chart templates and in a release's values, for which nothing is written."""

import re
from collections.abc import Iterator

from kubefix.findings import INGRESS_NGINX, Remark, Safety
from kubefix.hosts.ingress_nginx.annotations import BLOCKING, with_effect
from kubefix.syntax.yaml.document import document_spans

_COMMENT = re.compile(r"(?m)(^|[ \t])#.*")
_ANNOTATION = re.compile(r"""(nginx\.ingress\.kubernetes\.io/[\w-]+)["']?:[ \t]*["']?([^"'\s]*)""")
_CLASS = re.compile(r"""(ingress\.class|[cC]lassName)["']?:[ \t]*["']?[\w-]*nginx""")
_KIND = re.compile(r"""(?m)^kind:[ \t]*["']?(\w+)""")
_PLAIN = re.compile(r"""\bkind["']?:[ \t]*["']?Ingress\b""")
_VALUE = r"""[ \t]*["']?((?:\{\{.*?\}\}|[^\s"',{}\[\]])+)"""
_HOST = re.compile(rf"""\bhost(?:name)?["']?:{_VALUE}|\bhosts:\s*[-\[][ \t]*["']?([\w*-]+(?:\.[\w-]+)+)""")
_PATH = re.compile(rf"""\bpath["']?:{_VALUE}""")
_NEXT = (
    "Turn on the chart's HTTPRoute if it has one, or convert its output: "
    "helm template CHART | kubefix rewrite - --select ingress-nginx"
)
RELEASES = ("Ingress", "HelmRelease", "Application", "ApplicationSet", "HelmChart", "HelmChartConfig")


def template_remarks(text: str, default_is_nginx: bool, values_only: bool) -> Iterator[tuple[Remark, list[str]]]:
    """Each with the annotations that block it. `default_is_nginx` is what the values of a template's chart say."""
    for start, end in document_spans(text):
        body = without_comments(text[start:end])
        kind = _KIND.search(body)
        sign = _ANNOTATION.search(body) or _CLASS.search(body)
        is_ingress = kind is not None and kind[1] == "Ingress"
        place = kind if is_ingress and (sign or default_is_nginx) else sign
        if place is None or "kubefix: ignore" in text[start:end]:
            continue
        if (kind and kind[1] not in RELEASES) or (values_only and _PLAIN.search(body)):
            continue
        annotations = dict(_ANNOTATION.findall(body))
        blocking = with_effect(annotations, BLOCKING)
        lists = {
            "Hosts": ["".join(each) for each in _HOST.findall(body)],
            "Paths": _PATH.findall(body),
            "Annotations that convert": with_effect(annotations, ["converts"]),
            "Tuning with no counterpart": with_effect(annotations, ["tuning"]),
            "Annotations that block a route": blocking,
        }
        what = "This template renders" if is_ingress else "These values configure"
        said = (f"{label}: {', '.join(dict.fromkeys(items))}." for label, items in lists.items() if items)
        message = " ".join((f"{what} an Ingress for ingress-nginx.", *said))
        yield Remark(INGRESS_NGINX, Safety.MANUAL, message, _NEXT, start + place.start()), blocking


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), text)


def kind_of(text: str) -> str:
    kind = _KIND.search(text) or (text.lstrip().startswith("{") and re.search(r""""kind": *"(\w+)""", text))
    return kind[1] if kind else ""


def names_nginx(values: str) -> bool:
    body = _COMMENT.sub("", values)
    return bool(_ANNOTATION.search(body) or _CLASS.search(body))
